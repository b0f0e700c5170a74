//! Materials dragged onto an object from the materials panel, and images dropped on one from outside.

use egui::{DragAndDrop, Pos2, Ui};

use super::pane::Pane;
use crate::document::NodePrimitive;
use crate::state::AppState;
use crate::ui::drawer::DraggedMaterial;
use crate::ui::{commands, image_drop, widgets};

pub(super) fn receive(ui: &Ui, state: &mut AppState, panes: &[Pane]) {
    let dragged = DragAndDrop::payload::<DraggedMaterial>(ui).map(|dragged| dragged.0);
    let Some(pointer) = ui.pointer_interact_pos().filter(|_| dragged.is_some() || !state.dropped_images.is_empty())
    else {
        return;
    };
    let target = primitive_under(state, panes, pointer);
    let Some(material) = dragged else {
        return target.into_iter().for_each(|target| image_drop::on_primitive(state, target));
    };
    let scene = state.editor.scene();
    let name = scene.material_label(material);
    let Some((id, primitive)) = target else { return widgets::drag_label(ui, &name) };
    // Dropped on one of several selected objects, it is for all of them.
    let is_for_selection = state.editor.selection().contains(id) && state.editor.selection().nodes().len() > 1;
    if ui.input(|input| input.pointer.primary_released()) {
        DragAndDrop::clear_payload(ui);
        let outcome = state.editor.assign_material(material, (!is_for_selection).then_some((id, primitive)));
        return commands::report(state, outcome);
    }
    let target = if is_for_selection { "the selection".to_owned() } else { scene.label(id) };
    let variant = scene.shown_variant(id).map(|variant| format!(" in {variant}")).unwrap_or_default();
    widgets::drag_label(ui, &format!("Give {name} to {target}{variant}"));
}

fn primitive_under(state: &mut AppState, panes: &[Pane], pointer: Pos2) -> Option<NodePrimitive> {
    let pane = panes.iter().find(|pane| pane.rect.contains(pointer))?;
    state.editor.activate_viewport(pane.index);
    let offset = pointer - pane.rect.min;
    state.editor.primitive_under(glam::dvec2(offset.x.into(), offset.y.into()))
}
