// Finds the depth of the nearest blended surface behind the layer before (Everitt 2001, "Interactive
// Order-Independent Transparency").

import package::common::material::{base_color, is_cut_out};
import package::common::mesh::{Varyings, vertex_plain, vertex_rich};

// Whether this is the nearest layer, which has none before it.
override IS_FIRST: bool;

@group(2) @binding(0) var layer_before: texture_2d<f32>;
@group(2) @binding(1) var opaque_depth: texture_2d<f32>;

@fragment
fn fragment(in: Varyings) {
    let pixel = vec2i(in.clip.xy);
    let is_peeled = !IS_FIRST & (in.clip.z >= textureLoad(layer_before, pixel, 0).r);
    let is_hidden = in.clip.z < textureLoad(opaque_depth, pixel, 0).r;
    if is_cut_out(in.position, base_color(in).a, 1e-3) | is_peeled | is_hidden {
        discard;
    }
}
