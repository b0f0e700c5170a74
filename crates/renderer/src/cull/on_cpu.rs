//! Frustum and size culling and the choice of detail, decided exactly as in `cull.wesl`.

use glam::{Mat3, Vec3, Vec3Swizzles};

use super::{CullStats, VisibleSet};
use crate::gpu_scene::{DrawBatch, InstanceRow, RenderQueue};
use crate::passes::PassInput;
use crate::view::ViewUniform;

struct CulledRow {
    row: u32,
    command: u32,
    distance: f32,
}

/// In the plan's order, and within a command from near to far, which spares shading what is then covered.
pub(super) fn cull(input: &PassInput, rows: impl Iterator<Item = u32>) -> (VisibleSet, CullStats) {
    let mut choices = choose(input, rows);
    choices.sort_unstable_by_key(|choice| (choice.command, choice.distance.max(0.0).to_bits(), choice.row));
    let triangles = |choice: &CulledRow| u64::from(input.tables.plan.commands[choice.command as usize].index_count / 3);
    let drawn =
        CullStats { instances: choices.len() as u64, triangles: choices.iter().map(triangles).sum(), on_gpu: false };
    (list(input, &choices), drawn)
}

/// The transmissive and blended rows, farthest first, and the triangles of the blended ones if any is in view.
pub(crate) fn back_to_front(input: &PassInput) -> (VisibleSet, Option<u64>) {
    let mut choices = choose(input, input.tables.plan.sorted_rows.iter().copied());
    choices.sort_by(|a, b| b.distance.total_cmp(&a.distance));
    let plan = &input.tables.plan;
    let is_blended = |command: &usize| {
        plan.runs[plan.run_of_command[*command] as usize].state.variant.material.queue == RenderQueue::Blended
    };
    let blended = choices.iter().map(|choice| choice.command as usize).filter(is_blended);
    // A draw call costs about as much as this many triangles, and sorted rows seldom share one.
    const DRAW_COST: u64 = 100;
    let triangles =
        blended.map(|command| u64::from(plan.commands[command].index_count / 3).max(DRAW_COST)).reduce(|a, b| a + b);
    (list(input, &choices), triangles)
}

fn list(input: &PassInput, choices: &[CulledRow]) -> VisibleSet {
    let rows: Vec<u32> = choices.iter().map(|choice| choice.row).collect();
    let mut next = 0;
    let draws = choices.chunk_by(|a, b| a.command == b.command).map(|same| {
        next += same.len() as u32;
        (same[0].command, next - same.len() as u32..next)
    });
    VisibleSet::listed(input.gpu.buffer_of("visible rows", wgpu::BufferUsages::VERTEX, &rows), draws.collect())
}

fn choose(input: &PassInput, rows: impl Iterator<Item = u32>) -> Vec<CulledRow> {
    let view = input.view.uniform();
    let axes = Mat3::from_cols(view.right, view.up, view.forward).transpose();
    let choice = |index: u32| {
        let row = &input.scene.rows()[index as usize];
        let batch = &input.tables.plan.batches[row.batch()? as usize];
        let centre = axes * row.eye_from_local(&view, batch.centre);
        let reach = (axes * row.linear_part()).abs() * batch.half_size;
        let lod = lod_of(&view, row, batch, [centre, reach], input.view.error_px)?;
        Some(CulledRow { row: index, command: batch.first_command + lod, distance: centre.z })
    };
    rows.filter_map(choice).collect()
}

/// `centre` and `reach` give the row's box along the view's axes.
fn lod_of(
    view: &ViewUniform,
    row: &InstanceRow,
    batch: &DrawBatch,
    [centre, reach]: [Vec3; 2],
    error_px: f32,
) -> Option<u32> {
    let window = (0.5 * view.size_px + 1.0) * view.pixel_size_at(centre.z + reach.z);
    let pixel = view.pixel_size_at((centre.z - reach.z).max(view.near));
    let is_wanted = batch.lod_count > 0
        && centre.z + reach.z >= view.near
        && centre.z - reach.z <= view.far
        && (centre.xy().abs() - reach.xy()).cmple(window).all()
        && 2.0 * reach.length() >= batch.min_size_px * pixel;
    is_wanted.then(|| {
        let linear = row.linear_part();
        let scale = linear.x_axis.length().max(linear.y_axis.length()).max(linear.z_axis.length());
        let coarser = &batch.errors[1..batch.lod_count as usize];
        coarser.iter().take_while(|&&error| error * scale < error_px * pixel).count() as u32
    })
}
