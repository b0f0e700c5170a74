//! Frustum and size culling and the choice of detail, decided exactly as in `cull.wesl`.

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use maquette_geom::Shading;

use super::{CullStats, VisibleSet};
use crate::gpu_scene::{DrawBatch, InstanceRow, RenderQueue};
use crate::passes::PassInput;
use crate::view::ViewUniform;

/// The rasteriser moves a vertex by up to this much.
const SNAP_PX: f32 = 1.0 / 256.0;

struct CulledRow {
    row: u32,
    command: u32,
    distance: f32,
}

/// Culls and sorts in the plan's order, and within a command from near to far, which spares shading what is then
/// covered.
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
    let mut draws = Vec::new();
    let mut start = 0;
    for same in choices.chunk_by(|a, b| a.command == b.command) {
        let end = start + same.len() as u32;
        draws.push((same[0].command, start..end));
        start = end;
    }
    VisibleSet::listed(input.gpu.buffer_of("visible rows", wgpu::BufferUsages::VERTEX, &rows), draws)
}

fn choose(input: &PassInput, rows: impl Iterator<Item = u32>) -> Vec<CulledRow> {
    let view = input.view.uniform();
    let axes = Mat3::from_cols(view.right, view.up, view.forward).transpose();
    let fills_faces = input.view.shading != Shading::Wireframe;
    let choice = |index: u32| {
        let row = &input.scene.rows()[index as usize];
        let batch = &input.tables.plan.batches[row.batch()? as usize];
        let centre = axes * row.eye_from_local(&view, batch.centre);
        let half_edges = axes * row.linear_part() * Mat3::from_diagonal(batch.half_size);
        let reach = half_edges.abs() * Vec3::ONE;
        let (low, high) = (centre - reach, centre + reach);
        let pixel = view.pixel_size_at(low.z.max(view.near));
        let is_filled = batch.min_size_px > 0.0 && fills_faces && low.z > view.near;
        let is_wanted = batch.lod_count > 0
            && is_in_frustum(&view, low, high)
            && 2.0 * reach.length() >= batch.min_size_px * pixel
            && !(is_filled && misses_samples(&view, centre, half_edges, pixel));
        let command = || batch.first_command + lod_of(row, batch, input.view.error_px * pixel);
        is_wanted.then(|| CulledRow { row: index, command: command(), distance: centre.z })
    };
    rows.filter_map(choice).collect()
}

/// Whether a box, given along the view's axes, reaches the covered pixels.
fn is_in_frustum(view: &ViewUniform, low: Vec3, high: Vec3) -> bool {
    let first = view.covered_corner.as_vec2() - 0.5 * view.size_px - 1.0;
    let last = view.covered_end.as_vec2() - 0.5 * view.size_px + 1.0;
    let (least, most) = (first.with_y(-last.y), last.with_y(-first.y));
    let (near, far) = (view.pixel_size_at(low.z), view.pixel_size_at(high.z));
    high.z >= view.near
        && low.z <= view.far
        && high.xy().cmpge((least * near).min(least * far)).all()
        && low.xy().cmple((most * near).max(most * far)).all()
}

/// Whether a box is smaller than a pixel and lies between the samples. `pixel` is the size of one at its near side.
fn misses_samples(view: &ViewUniform, centre: Vec3, half_edges: Mat3, pixel: f32) -> bool {
    let grid = (0.5 * view.size_px - view.jitter_px - 0.5) * Vec2::new(1.0, -1.0);
    let nearest = (centre.xy() / view.pixel_size_at(centre.z) + grid).round() - grid;
    // Seen along that sample's ray, the box is a hexagon whose sides are parallel to its edges.
    let slope = nearest * view.pixel_size_at(1.0) * view.perspective;
    let edges = [0, 1, 2].map(|axis| half_edges.col(axis)).map(|edge| (edge.xy() - slope * edge.z) / pixel);
    let offset = (centre.xy() - nearest * view.pixel_size_at(centre.z)) / pixel;
    let width = |side: Vec2| edges.iter().map(|&edge| side.perp_dot(edge).abs()).sum::<f32>();
    let separates = |&side: &Vec2| side.perp_dot(offset).abs() > width(side) + SNAP_PX * side.length();
    edges.iter().map(|edge| edge.abs()).sum::<Vec2>().max_element() < 0.5 && edges.iter().any(separates)
}

/// The coarsest level that strays by less than `max_error` in the world.
fn lod_of(row: &InstanceRow, batch: &DrawBatch, max_error: f32) -> u32 {
    let linear = row.linear_part();
    let scale = linear.x_axis.length().max(linear.y_axis.length()).max(linear.z_axis.length());
    batch.errors[1..batch.lod_count as usize].iter().take_while(|&&error| error * scale < max_error).count() as u32
}
