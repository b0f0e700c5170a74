// The part of the picture that may have outlines, cut into tiles.

import package::common::view::view;

const TILE: u32 = 16u;

struct Outline {
    // By kind of mark: none, hovered, selected, active.
    colors: array<vec4f, 4>,
    corner: vec2u,
    tiles: vec2u,
    tap_spacing: f32,
}

@group(1) @binding(0) var mask: texture_2d<u32>;
@group(1) @binding(1) var<uniform> outline: Outline;

fn tile_corner(tile: u32) -> vec2u {
    return outline.corner + vec2(tile % outline.tiles.x, tile / outline.tiles.x) * TILE;
}

fn mask_at(pixel: vec2f) -> u32 {
    return textureLoad(mask, vec2i(clamp(pixel, vec2f(0.0), view.size_px - 0.5)), 0).r;
}
