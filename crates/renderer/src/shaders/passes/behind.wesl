// What transmissive surfaces see through themselves: the opaque scene over the background, and its blurred levels.

import package::common::background::background;
import package::common::lights::smooth_sampler;
import package::common::screen::vertex_screen;
import package::common::tone_curve::lift_shadows;

@group(1) @binding(0) var source: texture_2d<f32>;

@fragment
fn compose(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let scene = textureLoad(source, vec2i(pixel.xy), 0);
    let behind = background(pixel.xy);
    return scene + vec4f(lift_shadows(behind.rgb), behind.a) * (1.0 - scene.a);
}

// Four bilinear taps make a tent, which hides the blocks that plain halving leaves.
@fragment
fn halve(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let size = vec2f(max(textureDimensions(source) / 2u, vec2u(1u)));
    var sum = vec4f(0.0);
    for (var tap = 0; tap < 4; tap++) {
        let offset = vec2f(vec2(tap & 1, tap >> 1u)) - 0.5;
        sum += textureSampleLevel(source, smooth_sampler, (pixel.xy + offset) / size, 0.0);
    }
    return sum / 4.0;
}
