// Draws a line where one mark meets another. The mask is blurred and a band of the result is kept, which smooths both
// sides of the line though the mask has hard edges. Only the tiles that `outline_tiles.wesl` has flagged are drawn.

import package::common::outline_area::{TILE, mask_at, outline, tile_corner};
import package::common::view::clip_from_pixel;

const KIND_SHIFT: u32 = 29u;
const EDGE_OPACITY: f32 = 0.5;
const HIDDEN_OPACITY: f32 = 0.35;

@group(1) @binding(2) var<storage> has_edge: array<u32>;

@vertex
fn vertex_tile(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let tile = index / 6u;
    let corner = (vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u);
    let pixel = tile_corner(tile) + corner * TILE * has_edge[tile];
    return clip_from_pixel(vec2f(pixel));
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var strongest = 0u;
    // Weight on the strongest mark, and on the part of it that is in sight.
    var weights = vec2f(0.0);
    var total = 0.0;
    for (var tap = 0; tap < 25; tap++) {
        let offset = vec2f(vec2(tap % 5, tap / 5) - 2);
        let weight = max(2.6 - length(offset), 0.0);
        let texel = mask_at(pixel.xy + offset * outline.tap_spacing);
        let mark = select(0u, texel >> 1u, weight > 0.0);
        weights *= f32(mark <= strongest);
        strongest = max(strongest, mark);
        weights += vec2f(1.0, f32(texel & 1u)) * weight * f32(mark == strongest);
        total += weight;
    }
    let coverage = weights.x / total;
    let line = smoothstep(0.07, 0.3, coverage) * (1.0 - smoothstep(0.66, 0.92, coverage));
    // A dark edge on both sides keeps the line legible on its own colour.
    let edge = EDGE_OPACITY * smoothstep(0.0, 0.07, min(coverage, 1.0 - coverage));
    let color = outline.colors[strongest >> KIND_SHIFT];
    return vec4f(color.rgb * line, mix(edge, 1.0, line)) * color.a * mix(HIDDEN_OPACITY, 1.0, weights.y / max(weights.x, 1e-6));
}
