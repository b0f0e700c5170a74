// One row for each instance of each primitive. `gpu_scene/row.rs` explains the split translation.

import package::common::view::view;

const CELL_SIZE: f32 = 16.0;
const NO_BATCH: u32 = 0xffffffffu;

struct InstanceRow {
    // The columns of the linear part, each followed by one coordinate of the translation within the cell.
    x: vec4f,
    y: vec4f,
    z: vec4f,
    cell: vec3i,
    batch: u32,
}

@group(0) @binding(1) var<storage> rows: array<InstanceRow>;

fn linear_part(row: InstanceRow) -> mat3x3f {
    return mat3x3f(row.x.xyz, row.y.xyz, row.z.xyz);
}

fn eye_from_local(row: InstanceRow, point: vec3f) -> vec3f {
    let coarse = linear_part(row) * point + vec3f(row.cell - view.eye_cell) * CELL_SIZE;
    return coarse + (vec3f(row.x.w, row.y.w, row.z.w) - view.eye_remainder);
}
