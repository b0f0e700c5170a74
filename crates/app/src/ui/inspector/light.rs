//! A light's values, in glTF's physical units.

use std::sync::Arc;

use egui::Ui;
use maquette_editor::{LightType, LightValues};
use maquette_scene::Light;

use super::fields::Fields;
use super::section;
use super::subject::Subject;
use crate::state::AppState;
use crate::ui::edits;
use crate::ui::layout::Section;
use crate::ui::widgets::Quantity;

pub(super) fn show(ui: &mut Ui, state: &mut AppState, subject: &Subject) {
    let scene = state.editor.scene();
    let values_of = |light: &Option<Arc<Light>>| light.as_deref().map(LightValues::of);
    let lights = subject.lights.iter().filter_map(|&id| {
        let source = scene.source_node(id).and_then(|source| values_of(&source.light));
        Some((values_of(&scene.get(id)?.details.light)?, source))
    });
    let Some(mut fields) = Fields::new(lights) else { return };
    section(ui, state, Section::Light, |ui, _| rows(ui, &mut fields));
    let Some((label, change)) = fields.change else { return };
    edits::details(state, &label, &subject.lights, change, |details, source, set| {
        if let Some(mut values) = values_of(&details.light) {
            set(&mut values, source.and_then(|source| values_of(&source.light)));
            details.light = Some(Arc::new(values.light()));
        }
    });
}

fn rows(ui: &mut Ui, fields: &mut Fields<LightValues>) {
    let kind = fields.first().kind;
    let kinds = [(LightType::Point, "Point"), (LightType::Spot, "Spot"), (LightType::Sun, "Sun")];
    fields.choice(ui, "Type", &kinds, |light| &mut light.kind);
    fields.color(ui, "Colour", |light| light.color.as_mut());
    let unit = Quantity::Open(if kind == LightType::Sun { " lux" } else { " cd" });
    fields.number(ui, "Intensity", unit, 0.0..=f64::MAX, |light| &mut light.intensity);
    if kind != LightType::Sun {
        fields.optional(ui, ("Range", "Unlimited"), (Quantity::Metres, 0.001, 10.0), |light| &mut light.range);
    }
    if kind == LightType::Spot {
        fields.angle(ui, "Inner angle", 0.0..=90.0, |light| &mut light.inner_angle);
        fields.angle(ui, "Outer angle", 0.1..=90.0, |light| &mut light.outer_angle);
    }
}
