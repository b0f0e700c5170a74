//! A scene camera's lens.

use std::sync::Arc;

use egui::Ui;
use maquette_scene::Lens;

use super::fields::Fields;
use super::subject::Subject;
use crate::state::AppState;
use crate::ui::widgets::{self, Quantity};
use crate::ui::{commands, edits};

const USUAL_FAR: f64 = 1000.0;

/// A lens laid flat, with usual values for what its kind lacks.
#[derive(Clone)]
struct Values {
    orthographic: bool,
    fov_y: f64,
    aspect: Option<f64>,
    half_width: f64,
    half_height: f64,
    near: f64,
    far: Option<f64>,
}

impl Values {
    fn of(lens: &Lens) -> Self {
        match *lens {
            Lens::Perspective { fov_y, aspect, near, far } => {
                let half_width = 2.0 * aspect.unwrap_or(16.0 / 9.0);
                Self { orthographic: false, fov_y, aspect, half_width, half_height: 2.0, near, far }
            }
            Lens::Orthographic { half_width, half_height, near, far } => Self {
                orthographic: true,
                fov_y: 40_f64.to_radians(),
                aspect: None,
                half_width,
                half_height,
                near,
                far: Some(far),
            },
        }
    }

    /// glTF wants the far plane beyond the near one, and a perspective's near plane in front of the eye.
    fn lens(&self) -> Lens {
        let Self { fov_y, aspect, half_width, half_height, .. } = *self;
        let near = if self.orthographic || self.near > 0.0 { self.near } else { 0.001 };
        let beyond_near = |far: f64| if far > near { far } else { near * 2.0 + 0.001 };
        if self.orthographic {
            Lens::Orthographic { half_width, half_height, near, far: beyond_near(self.far.unwrap_or(USUAL_FAR)) }
        } else {
            Lens::Perspective { fov_y, aspect, near, far: self.far.map(beyond_near) }
        }
    }
}

pub(super) fn show(ui: &mut Ui, state: &mut AppState, subject: &Subject) {
    let scene = state.editor.scene();
    let Some(&first) = subject.cameras.first() else { return };
    let values = subject.cameras.iter().filter_map(|&id| scene.get(id)?.details.lens.as_deref()).map(Values::of);
    let source = scene.source_node(first).and_then(|source| source.lens.as_deref()).map(Values::of);
    let Some(mut fields) = Fields::new(values.collect(), source) else { return };
    widgets::section(ui, "Camera", true, |ui| {
        rows(ui, &mut fields);
        commands::wide_button(ui, state, "view-camera");
        commands::wide_button(ui, state, "camera-to-view");
    });
    let Some((label, change)) = fields.change else { return };
    edits::details(state, &label, &subject.cameras, change, |details, set| {
        if let Some(mut values) = details.lens.as_deref().map(Values::of) {
            set(&mut values);
            details.lens = Some(Arc::new(values.lens()));
        }
    });
}

fn rows(ui: &mut Ui, fields: &mut Fields<Values>) {
    fields.choice(ui, "Projection", &[(false, "Perspective"), (true, "Ortho")], |lens| &mut lens.orthographic);
    let orthographic = fields.first().orthographic;
    if orthographic {
        fields.number(ui, "Half width", Quantity::Metres, 0.001..=f64::MAX, |lens| &mut lens.half_width);
        fields.number(ui, "Half height", Quantity::Metres, 0.001..=f64::MAX, |lens| &mut lens.half_height);
    } else {
        fields.angle(ui, "Field of view", 1.0..=179.0, |lens| &mut lens.fov_y);
        fields.optional(ui, ("Aspect", "The window's"), (Quantity::Factor, 0.01, 16.0 / 9.0), |lens| &mut lens.aspect);
    }
    fields.number(ui, "Near", Quantity::Metres, 0.0..=f64::MAX, |lens| &mut lens.near);
    if orthographic {
        fields.number(ui, "Far", Quantity::Metres, 0.001..=f64::MAX, |lens| lens.far.get_or_insert(USUAL_FAR));
    } else {
        fields.optional(ui, ("Far", "Unlimited"), (Quantity::Metres, 0.001, USUAL_FAR), |lens| &mut lens.far);
    }
}
