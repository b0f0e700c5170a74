//! A scene camera's lens.

use std::sync::Arc;

use egui::Ui;
use maquette_editor::LensValues;
use maquette_scene::CameraProjection;

use super::fields::Fields;
use super::section;
use super::subject::Subject;
use crate::state::AppState;
use crate::ui::layout::Section;
use crate::ui::widgets::Quantity;
use crate::ui::{commands, edits};

pub(super) fn show(ui: &mut Ui, state: &mut AppState, subject: &Subject) {
    let scene = state.editor.scene();
    let values_of = |lens: &Option<Arc<CameraProjection>>| lens.as_deref().map(LensValues::of);
    let lenses = subject.cameras.iter().filter_map(|&id| {
        let source = scene.source_node(id).and_then(|source| values_of(&source.lens));
        Some((values_of(&scene.get(id)?.details.lens)?, source))
    });
    let Some(mut fields) = Fields::new(lenses) else { return };
    section(ui, state, Section::Camera, |ui, state| {
        rows(ui, &mut fields);
        commands::wide_button(ui, state, "view-camera");
        commands::wide_button(ui, state, "camera-to-view");
    });
    let Some((label, change)) = fields.change else { return };
    edits::details(state, &label, &subject.cameras, change, |details, source, set| {
        if let Some(mut values) = values_of(&details.lens) {
            set(&mut values, source.and_then(|source| values_of(&source.lens)));
            details.lens = Some(Arc::new(values.lens()));
        }
    });
}

fn rows(ui: &mut Ui, fields: &mut Fields<LensValues>) {
    const USUAL_FAR: f64 = LensValues::USUAL_FAR;
    fields.choice(ui, "Projection", &[(false, "Perspective"), (true, "Ortho")], |lens| &mut lens.orthographic);
    let orthographic = fields.first().orthographic;
    if orthographic {
        fields.number(ui, "Half width", Quantity::Metres, 0.001..=f64::MAX, |lens| &mut lens.half_width);
        fields.number(ui, "Half height", Quantity::Metres, 0.001..=f64::MAX, |lens| &mut lens.half_height);
    } else {
        fields.angle(ui, "Field of view", 1.0..=179.0, |lens| &mut lens.fov_y);
        fields.optional(ui, ("Aspect ratio", "Fits the view"), (Quantity::Factor, 0.01, 16.0 / 9.0), |lens| {
            &mut lens.aspect
        });
    }
    fields.number(ui, "Near", Quantity::Metres, 0.0..=f64::MAX, |lens| &mut lens.near);
    if orthographic {
        fields.number(ui, "Far", Quantity::Metres, 0.001..=f64::MAX, |lens| lens.far.get_or_insert(USUAL_FAR));
    } else {
        fields.optional(ui, ("Far", "Unlimited"), (Quantity::Metres, 0.001, USUAL_FAR), |lens| &mut lens.far);
    }
}
