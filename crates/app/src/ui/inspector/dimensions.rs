//! The size of the selection: along a single node's own axes, or along the world's.

use egui::Ui;
use glam::DVec3;
use maquette_editor::{Editor, Refusal};
use maquette_geom::Aabb;
use maquette_scene::{NodeId, Scene};

use super::contents::Contents;
use super::incremental::{self, Incremental, NODES_PER_STEP};
use super::inspected::InspectedNodes;
use super::vector;
use crate::state::AppState;
use crate::ui::edits;
use crate::ui::widgets::Quantity;

/// The most vertices to measure in each frame of a drag, since measuring a turned mesh reads every one.
const MANY_VERTICES: u64 = 500_000;
/// A size of zero or less scales by this instead, because a node of no size could never be resized again.
const MIN_FACTOR: f64 = 0.01;

#[derive(Default)]
pub(super) struct Dimensions {
    is_uneven: bool,
    bounds: Incremental<(Option<u64>, bool), Option<Aabb>>,
}

impl Dimensions {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState, inspected: &InspectedNodes, in_world: bool) {
        let only = inspected.nodes.first().copied().filter(|_| inspected.nodes.len() == 1);
        let own_axes = only.filter(|_| !in_world);
        let editor = &state.editor;
        let contents = inspected.contents.get();
        if inspected.contents.is_up_to_date() {
            let of = ((inspected.selection, in_world), editor.scene().revision());
            self.bounds
                .update(ui, editor, of, |bounds, step| measure_in_steps(editor, contents, own_axes, bounds, step));
        }
        let Some(bounds) = self.bounds.value().filter(|bounds| !bounds.is_empty() && !contents.meshes.is_empty())
        else {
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
        let sides = bounds.size().to_array().map(Some);
        let Some((axis, change)) = vector::fields(ui, "Dimensions", Quantity::Metres, sides) else { return };
        edits::transact(state, "Set dimensions", change, |editor, entry| {
            let before = measure(editor, &contents.meshes, own_axes);
            let old = before.size()[axis];
            if before.is_empty() || old <= 0.0 {
                return Ok(());
            }
            let factor = Some(entry.applied_to(old) / old).filter(|factor| *factor > 0.0).unwrap_or(MIN_FACTOR);
            let mut factors = DVec3::splat(if is_even { factor } else { 1.0 });
            factors[axis] = factor;
            match only {
                Some(id) => preview_resized(editor, id, factors),
                None => editor.preview_selection_scaled(factor),
            }
        });
    }
}

fn preview_resized(editor: &mut Editor, id: NodeId, factors: DVec3) -> Result<(), Refusal> {
    let resized = editor.dimensions(id).and_then(|size| editor.transform_with_dimensions(id, size * factors));
    editor.preview_transforms(resized.map(|transform| (id, transform)).into_iter().collect())
}

/// Returns whether `bounds` is complete.
fn measure_in_steps(
    editor: &Editor,
    contents: &Contents,
    own_axes: Option<NodeId>,
    bounds: &mut Option<Aabb>,
    step: usize,
) -> bool {
    // Costly work starts with an idle step, which keeps it out of the frame of the click.
    let is_costly = contents.vertices > MANY_VERTICES || contents.meshes.len() > NODES_PER_STEP;
    let Some(step) = step.checked_sub(is_costly.into()) else { return false };
    // Only the world's box can be measured in chunks, and a model's root mostly has the world's axes.
    let own_axes = own_axes.filter(|&id| !has_world_axes(editor.scene(), id));
    let (meshes, is_last) = incremental::chunk(&contents.meshes, step);
    *bounds = Some(bounds.unwrap_or(Aabb::EMPTY).union(measure(editor, meshes, own_axes)));
    is_last || own_axes.is_some()
}

fn has_world_axes(scene: &Scene, id: NodeId) -> bool {
    let axes = scene.world(id).matrix3;
    (0..3).all(|axis| axes.col(axis).try_normalize() == Some(DVec3::AXES[axis]))
}

/// The world's box round `meshes`, or a box of the size of a whole subtree along its `own_axes`.
fn measure(editor: &Editor, meshes: &[NodeId], own_axes: Option<NodeId>) -> Aabb {
    match own_axes {
        Some(id) => editor.dimensions(id).map_or(Aabb::EMPTY, |size| Aabb::new(DVec3::ZERO, size)),
        None => editor.scene().exact_bounds(meshes.iter().copied()),
    }
}
