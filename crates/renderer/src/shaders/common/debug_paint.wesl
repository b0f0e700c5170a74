// Tests a debug shape against the scene's depth.

import package::common::view::{distance_from_depth, pixel_size_at};

@group(1) @binding(0) var scene_depth: texture_2d<f32>;

// The premultiplied colour. `slack_px` lets a shape that lies on a surface win against it.
fn paint(color: vec4f, pixel: vec2f, distance: f32, slack_px: f32, hidden_opacity: f32) -> vec4f {
    let depth = textureLoad(scene_depth, vec2i(pixel), 0).r;
    let is_hidden = depth > 0.0 && distance - slack_px * pixel_size_at(distance) > distance_from_depth(depth);
    return vec4f(color.rgb, 1.0) * color.a * select(1.0, hidden_opacity, is_hidden);
}
