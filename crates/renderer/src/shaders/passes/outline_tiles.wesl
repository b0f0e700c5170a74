// Flags the tiles within reach of more than one mark.

import package::common::outline_area::{TILE, mask_at, outline, tile_corner};

@group(1) @binding(2) var<storage, read_write> has_edge: array<u32>;

@compute @workgroup_size(8, 8)
fn flag(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= outline.tiles) {
        return;
    }
    let tile = id.y * outline.tiles.x + id.x;
    let reach = ceil(2.0 * outline.tap_spacing);
    let corner = vec2f(tile_corner(tile)) - reach;
    let side = f32(TILE) + 2.0 * reach;
    let first = mask_at(corner);
    var differing_bits = 0u;
    for (var y = corner.y; y < corner.y + side; y += 1.0) {
        for (var x = corner.x; x < corner.x + side; x += 1.0) {
            differing_bits |= mask_at(vec2f(x, y)) ^ first;
        }
    }
    has_edge[tile] = u32(differing_bits > 1u);
}
