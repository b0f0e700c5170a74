// Chooses each row's level of detail, or drops it, and sorts the survivors into indirect draws. `cull/on_cpu.rs` makes
// the same choice and is the test oracle.

import package::common::math::max3;
import package::common::row::{InstanceRow, NO_BATCH, eye_from_local, rows};
import package::common::view::{SHADING_WIREFRAME, along_view_axes, distance_from_depth, pixel_size_at, view};

override PHASE: u32 = 0u;

const ALL_ROWS: u32 = 0u;
const MARKED_ROWS: u32 = 1u;
const SEEN_LAST_FRAME: u32 = 2u;
const NEWLY_SEEN: u32 = 3u;
const DROPPED: u32 = 0xffffffffu;
const WORKGROUP: u32 = 256u;
// The rasteriser moves a vertex by up to this much.
const SNAP_PX: f32 = 1.0 / 256.0;

struct Batch {
    centre: vec3f,
    first_command: u32,
    half_size: vec3f,
    lod_count: u32,
    errors: array<f32, 11>,
    min_size_px: f32,
}

struct Command {
    index_count: u32,
    instance_count: atomic<u32>,
    first_index: u32,
    base_vertex: i32,
    first_instance: u32,
}

struct CullParams {
    row_count: u32,
    command_count: u32,
    error_px: f32,
}

struct Totals {
    instances: atomic<u32>,
    triangles: atomic<u32>,
}

@group(1) @binding(0) var<uniform> params: CullParams;
@group(1) @binding(1) var<storage> batches: array<Batch>;
// For each row, its mark, or else whether it was seen last frame.
@group(1) @binding(2) var<storage, read_write> flags: array<u32>;
// For each row, its command and its place among that command's instances.
@group(1) @binding(3) var<storage, read_write> choices: array<vec2u>;
@group(1) @binding(4) var<storage, read_write> commands: array<Command>;
@group(1) @binding(5) var<storage, read_write> instances: array<u32>;
@group(1) @binding(6) var<storage, read_write> totals: Totals;
@group(1) @binding(7) var farthest_depths: texture_2d<f32>;

// Whether the depth pyramid hides a box, given along the view's axes.
fn is_occluded(low: vec3f, high: vec3f) -> bool {
    if low.z <= view.near {
        return false;
    }
    let sizes = vec2f(pixel_size_at(low.z), pixel_size_at(high.z));
    let least = min(low.xy / sizes.x, low.xy / sizes.y) - 1.0;
    let most = max(high.xy / sizes.x, high.xy / sizes.y) + 1.0;
    let first = clamp(vec2f(least.x, -most.y) + 0.5 * view.size_px, vec2f(0.0), view.size_px - 1.0);
    let last = clamp(vec2f(most.x, -least.y) + 0.5 * view.size_px, vec2f(0.0), view.size_px - 1.0);
    // At this level the rectangle spans at most two texels each way. Level 0 is half the picture's size.
    let span = max(last.x - first.x, last.y - first.y);
    let level = min(u32(ceil(log2(max(span, 2.0)))) - 1u, textureNumLevels(farthest_depths) - 1u);
    let a = vec2u(first) >> vec2u(level + 1u);
    let b = vec2u(last) >> vec2u(level + 1u);
    let farthest = min(
        min(textureLoad(farthest_depths, a, level).r, textureLoad(farthest_depths, vec2(b.x, a.y), level).r),
        min(textureLoad(farthest_depths, b, level).r, textureLoad(farthest_depths, vec2(a.x, b.y), level).r),
    );
    return farthest > 0.0 && low.z - sizes.x > distance_from_depth(farthest);
}

// Whether a box, given along the view's axes, reaches the covered pixels.
fn is_in_frustum(low: vec3f, high: vec3f) -> bool {
    let first = vec2f(view.covered_corner) - 0.5 * view.size_px - 1.0;
    let last = vec2f(view.covered_end) - 0.5 * view.size_px + 1.0;
    let least = vec2f(first.x, -last.y);
    let most = vec2f(last.x, -first.y);
    let sizes = vec2f(pixel_size_at(low.z), pixel_size_at(high.z));
    return high.z >= view.near && low.z <= view.far && all(high.xy >= min(least * sizes.x, least * sizes.y))
        && all(low.xy <= max(most * sizes.x, most * sizes.y));
}

// Whether a box is smaller than a pixel and lies between the samples, so that nothing in it leaves a fragment.
// `pixel` is the size of one at its near side.
fn misses_samples(centre: vec3f, half_edges: mat3x3f, pixel: f32) -> bool {
    let grid = (0.5 * view.size_px - view.jitter_px - 0.5) * vec2f(1.0, -1.0);
    let nearest = round(centre.xy / pixel_size_at(centre.z) + grid) - grid;
    // Seen along that sample's ray, the box is a hexagon whose sides are parallel to its edges.
    let slope = nearest * view.pixel_size * view.perspective;
    let edges = mat3x2f(vec2f(1.0, 0.0), vec2f(0.0, 1.0), -slope) * half_edges * (1.0 / pixel);
    let offset = (centre.xy - nearest * pixel_size_at(centre.z)) / pixel;
    var is_outside = false;
    for (var side = 0; side < 3; side++) {
        let normal = vec2f(-edges[side].y, edges[side].x);
        is_outside |= abs(dot(normal, offset)) > dot(abs(normal * edges), vec3f(1.0)) + SNAP_PX * length(normal);
    }
    return is_outside && all(abs(edges[0]) + abs(edges[1]) + abs(edges[2]) < vec2f(0.5));
}

fn command_for(row: InstanceRow) -> u32 {
    if row.batch == NO_BATCH {
        return DROPPED;
    }
    let batch = &batches[row.batch];
    let centre = along_view_axes(eye_from_local(row, batch.centre));
    let half_edges = mat3x3f(
        along_view_axes(row.x.xyz) * batch.half_size.x,
        along_view_axes(row.y.xyz) * batch.half_size.y,
        along_view_axes(row.z.xyz) * batch.half_size.z,
    );
    let reach = abs(half_edges[0]) + abs(half_edges[1]) + abs(half_edges[2]);
    let low = centre - reach;
    let high = centre + reach;
    let pixel = pixel_size_at(max(low.z, view.near));
    let is_filled = (batch.min_size_px > 0.0) & (view.shading != SHADING_WIREFRAME) & (low.z > view.near);
    let is_wanted = batch.lod_count > 0u && is_in_frustum(low, high)
        && 2.0 * length(reach) >= batch.min_size_px * pixel && !(is_filled && misses_samples(centre, half_edges, pixel));
    if !is_wanted || (PHASE == NEWLY_SEEN && is_occluded(low, high)) {
        return DROPPED;
    }
    let scale = max3(vec3f(length(row.x.xyz), length(row.y.xyz), length(row.z.xyz)));
    var level = 0u;
    while level + 1u < batch.lod_count && batch.errors[level + 1u] * scale < params.error_px * pixel {
        level++;
    }
    return batch.first_command + level;
}

@compute @workgroup_size(WORKGROUP)
fn choose(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= params.row_count {
        return;
    }
    var command = command_for(rows[id.x]);
    let is_flagged = PHASE != ALL_ROWS && flags[id.x] != 0u;
    if PHASE == NEWLY_SEEN {
        flags[id.x] = u32(command != DROPPED);
    }
    if PHASE != ALL_ROWS && is_flagged == (PHASE == NEWLY_SEEN) {
        command = DROPPED;
    }
    var place = 0u;
    if command != DROPPED {
        place = atomicAdd(&commands[command].instance_count, 1u);
    }
    choices[id.x] = vec2u(command, place);
}

@compute @workgroup_size(WORKGROUP)
fn allocate(@builtin(global_invocation_id) id: vec3u) {
    if id.x < params.command_count {
        let count = atomicLoad(&commands[id.x].instance_count);
        if count > 0u {
            commands[id.x].first_instance = atomicAdd(&totals.instances, count);
            atomicAdd(&totals.triangles, count * (commands[id.x].index_count / 3u));
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
    if id.x < params.row_count && choices[id.x].x != DROPPED {
        instances[commands[choices[id.x].x].first_instance + choices[id.x].y] = id.x;
    }
}
