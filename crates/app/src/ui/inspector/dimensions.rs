//! The size of the selection: along a single node's own axes, or along the world's.

use egui::Ui;
use glam::DVec3;
use maquette_editor::Editor;
use maquette_scene::NodeId;

use super::lagging::Lagging;
use super::subject::Subject;
use super::vector;
use crate::state::AppState;
use crate::ui::edits;
use crate::ui::widgets::Quantity;

const MANY_MESHES: usize = 10_000;

#[derive(Default)]
pub(super) struct Dimensions {
    is_uneven: bool,
    size: Lagging<(Option<u64>, bool), Option<DVec3>>,
}

impl Dimensions {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState, subject: &Subject, in_world: bool) {
        let only = subject.active.filter(|_| subject.nodes.len() == 1);
        let own_axes = only.filter(|_| !in_world);
        let (editor, key) = (&state.editor, (subject.selection, in_world));
        if subject.meshes.len() > MANY_MESHES {
            self.size.put_off(ui, key, editor.scene().revision());
        }
        let Some(size) = self.size.get(ui, key, editor, || measure(editor, subject, own_axes)) else {
            return;
        };
        // A scale is along the node's own axes, so along any others it can only be even.
        let mut is_even = !self.is_uneven || own_axes.is_none();
        vector::label(ui, "Dimensions", |ui| {
            if own_axes.is_some() {
                vector::proportions_toggle(ui, "dimensions", &mut is_even);
                self.is_uneven = !is_even;
            }
        });
        let fields = ui.add_enabled_ui(only.is_some(), |ui| {
            vector::fields(ui, "Dimensions", Quantity::Metres, size.to_array().map(Some))
        });
        let (Some(id), Some((axis, change))) = (only, fields.inner) else { return };
        edits::transact(state, "Set dimensions", change, |editor, entry| {
            let old = measure(editor, subject, own_axes).map_or(0.0, |size| size[axis]);
            let Some(own) = editor.dimensions(id).filter(|_| old > 0.0) else { return Ok(()) };
            // A size of nothing could never be typed back.
            let factor = Some(entry.applied_to(old) / old).filter(|factor| *factor > 0.0).unwrap_or(0.01);
            let mut factors = DVec3::splat(if is_even { factor } else { 1.0 });
            factors[axis] = factor;
            let resized = editor.transform_with_dimensions(id, own * factors).map(|transform| (id, transform));
            editor.preview_transforms(resized.into_iter().collect())
        });
    }
}

fn measure(editor: &Editor, subject: &Subject, own_axes: Option<NodeId>) -> Option<DVec3> {
    if let Some(id) = own_axes {
        return editor.dimensions(id);
    }
    let bounds = editor.scene().exact_bounds(subject.meshes.iter().copied());
    (!bounds.is_empty()).then(|| bounds.size())
}
