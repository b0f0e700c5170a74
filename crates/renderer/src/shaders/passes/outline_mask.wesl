// Writes the nearest highlighted object's mark, and in the lowest bit whether the scene leaves it in sight.

import package::common::material::{base_color, is_cut_out};
import package::common::mesh::{Varyings, vertex_plain, vertex_rich};
import package::common::view::{distance_from_depth, pixel_size_at};

@group(2) @binding(0) var<storage> marks: array<u32>;
@group(2) @binding(1) var scene_depth: texture_2d<f32>;

@fragment
fn fragment(in: Varyings) -> @location(0) u32 {
    let distance = distance_from_depth(in.clip.z);
    let scene = distance_from_depth(textureLoad(scene_depth, vec2i(in.clip.xy), 0).r);
    let in_sight = distance <= scene + 0.5 * pixel_size_at(distance);
    if is_cut_out(in.position, base_color(in).a, 0.02) {
        discard;
    }
    return (marks[in.row] << 1u) | u32(in_sight);
}
