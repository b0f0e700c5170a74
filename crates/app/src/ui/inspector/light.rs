//! A light's values, in glTF's physical units.

use std::f64::consts::FRAC_PI_4;
use std::sync::Arc;

use egui::Ui;
use glam::DVec3;
use maquette_scene::{Light, LightKind};

use super::fields::Fields;
use super::subject::Subject;
use crate::state::AppState;
use crate::ui::edits;
use crate::ui::widgets::{self, Quantity};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Point,
    Spot,
    Sun,
}

/// A light laid flat, so that every row has a field of its own.
#[derive(Clone)]
struct Values {
    kind: Kind,
    color: DVec3,
    intensity: f64,
    range: Option<f64>,
    inner_angle: f64,
    outer_angle: f64,
}

impl Values {
    fn of(light: &Light) -> Self {
        let (kind, inner_angle, outer_angle) = match light.kind {
            LightKind::Spot { inner_angle, outer_angle } => (Kind::Spot, inner_angle, outer_angle),
            LightKind::Point => (Kind::Point, 0.0, FRAC_PI_4),
            LightKind::Directional => (Kind::Sun, 0.0, FRAC_PI_4),
        };
        Self { kind, color: light.color, intensity: light.intensity, range: light.range, inner_angle, outer_angle }
    }

    fn light(&self) -> Light {
        // glTF wants the inner cone strictly inside the outer one.
        let inner_angle = if self.inner_angle < self.outer_angle { self.inner_angle } else { self.outer_angle * 0.99 };
        let kind = match self.kind {
            Kind::Point => LightKind::Point,
            Kind::Spot => LightKind::Spot { inner_angle, outer_angle: self.outer_angle },
            Kind::Sun => LightKind::Directional,
        };
        Light {
            kind,
            color: self.color,
            intensity: self.intensity,
            range: self.range.filter(|_| self.kind != Kind::Sun),
        }
    }
}

pub(super) fn show(ui: &mut Ui, state: &mut AppState, subject: &Subject) {
    let scene = state.editor.scene();
    let Some(&first) = subject.lights.first() else { return };
    let values = subject.lights.iter().filter_map(|&id| scene.get(id)?.details.light.as_deref()).map(Values::of);
    let source = scene.source_node(first).and_then(|source| source.light.as_deref()).map(Values::of);
    let Some(mut fields) = Fields::new(values.collect(), source) else { return };
    widgets::section(ui, "Light", true, |ui| rows(ui, &mut fields));
    let Some((label, change)) = fields.change else { return };
    edits::details(state, &label, &subject.lights, change, |details, set| {
        if let Some(mut values) = details.light.as_deref().map(Values::of) {
            set(&mut values);
            details.light = Some(Arc::new(values.light()));
        }
    });
}

fn rows(ui: &mut Ui, fields: &mut Fields<Values>) {
    let kind = fields.first().kind;
    fields.choice(ui, "Type", &[(Kind::Point, "Point"), (Kind::Spot, "Spot"), (Kind::Sun, "Sun")], |light| {
        &mut light.kind
    });
    fields.color(ui, "Colour", |light| &mut light.color);
    let unit = Quantity::Open(if kind == Kind::Sun { " lux" } else { " cd" });
    fields.number(ui, "Intensity", unit, 0.0..=f64::MAX, |light| &mut light.intensity);
    if kind != Kind::Sun {
        fields.optional(ui, ("Range", "Unlimited"), (Quantity::Metres, 0.001, 10.0), |light| &mut light.range);
    }
    if kind == Kind::Spot {
        fields.angle(ui, "Inner angle", 0.0..=90.0, |light| &mut light.inner_angle);
        fields.angle(ui, "Outer angle", 0.1..=90.0, |light| &mut light.outer_angle);
    }
}
