//! The sections for the selection's lights, cameras and visibility.

use egui::Ui;
use maquette_editor::{LensValues, LightValues};
use maquette_scene::NodeProperties;

use super::inspected::InspectedNodes;
use super::property_rows::PropertyRows;
use super::section;
use crate::config::Section;
use crate::state::AppState;
use crate::ui::{commands, edits, widgets};

pub(super) fn light(ui: &mut Ui, state: &mut AppState, inspected: &InspectedNodes) {
    if let Some(rows) = PropertyRows::<LightValues>::new(state.editor.scene(), &inspected.lights) {
        section(ui, state, Section::Light, |ui, state| rows.show(ui, state, false));
    }
}

pub(super) fn camera(ui: &mut Ui, state: &mut AppState, inspected: &InspectedNodes) {
    let Some(rows) = PropertyRows::<LensValues>::new(state.editor.scene(), &inspected.cameras) else { return };
    section(ui, state, Section::Camera, |ui, state| {
        rows.show(ui, state, false);
        commands::wide_button(ui, state, "view-camera");
        commands::wide_button(ui, state, "camera-to-view");
    });
}

/// Shows the switch for `KHR_node_visibility`, which is part of the model, unlike the outliner's eye.
pub(super) fn visibility(ui: &mut Ui, state: &mut AppState, inspected: &InspectedNodes) {
    let scene = state.editor.scene();
    let samples = &inspected.visibility_samples;
    let Some(rows) = PropertyRows::<NodeProperties>::sampled(scene, &inspected.nodes, samples) else { return };
    let is_parent_invisible = scene.parent(samples[0]).is_some_and(|parent| scene.is_invisible(parent));
    section(ui, state, Section::Visibility, |ui, state| {
        rows.row(ui, state, edits::property("visible"));
        let remark = if is_parent_invisible {
            "A parent is not visible, so this is not drawn either."
        } else {
            "Exported with the model, unlike the outliner's eye."
        };
        widgets::remark(ui, remark);
    });
}
