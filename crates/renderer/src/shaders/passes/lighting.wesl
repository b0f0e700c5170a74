// Shades each pixel of the G-buffer.

import package::common::shade::shade;
import package::common::surface::{Layers, unpack_surface};
import package::common::view::{distance_from_depth, position_at, view};

@group(1) @binding(0) var depth_texture: texture_2d<f32>;
@group(1) @binding(1) var gbuffer: texture_2d<u32>;
@group(1) @binding(2) var radiance_texture: texture_storage_2d<rgba16float, write>;

// Alpha is coverage: the background goes in after tone mapping, so that its colour is exact.
@compute @workgroup_size(8, 8)
fn light(@builtin(global_invocation_id) thread: vec3u) {
    let id = view.covered_corner + thread.xy;
    if any(id >= textureDimensions(depth_texture)) {
        return;
    }
    let depth = textureLoad(depth_texture, id, 0).r;
    var radiance = vec4f(0.0);
    if depth > 0.0 {
        let pixel = vec2f(id) + 0.5;
        let surface = unpack_surface(textureLoad(gbuffer, id, 0), position_at(pixel, distance_from_depth(depth)));
        radiance = vec4f(shade(surface, Layers(), pixel), 1.0);
    }
    textureStore(radiance_texture, id, radiance);
}
