// Encodes the average of the samples so far for the screen. Until there are enough of them, edges are smoothed along
// their direction, after Lottes 2009, "FXAA".

import package::common::math::max3;
import package::common::screen::vertex_screen;
import package::common::view::view;

override SMOOTH_EDGES: bool;
override TRANSPARENT: bool;

@group(1) @binding(0) var average: texture_2d<f32>;
@group(1) @binding(1) var smooth_sampler: sampler;

fn color_at(pixel: vec2f) -> vec4f {
    return textureSampleLevel(average, smooth_sampler, pixel / view.size_px, 0.0);
}

fn lightness(color: vec4f) -> f32 {
    // A transparent pixel counts as grey, so that dark things keep an edge against it.
    return sqrt(dot(color.rgb, vec3f(0.3, 0.55, 0.15)) + 0.2 * saturate(1.0 - color.a));
}

fn smooth_edge(pixel: vec2f, centre: vec4f) -> vec4f {
    let corners = vec4f(
        lightness(color_at(pixel + vec2f(-0.5, -0.5))),
        lightness(color_at(pixel + vec2f(0.5, -0.5))),
        lightness(color_at(pixel + vec2f(-0.5, 0.5))),
        lightness(color_at(pixel + vec2f(0.5, 0.5))),
    );
    let darkest = min(lightness(centre), -max(max3(-corners.xyz), -corners.w));
    let lightest = max(lightness(centre), max(max3(corners.xyz), corners.w));
    if lightest - darkest < max(0.03, 0.1 * lightest) {
        return centre;
    }
    let along = vec2f(dot(corners, vec4f(-1.0, -1.0, 1.0, 1.0)), dot(corners, vec4f(1.0, -1.0, 1.0, -1.0)));
    let direction = along / max(length(along), 1e-6);
    // An edge that is nearly level or upright has long steps, and needs a longer reach.
    let reach = direction * min(0.35 / max(min(abs(direction.x), abs(direction.y)), 1e-3), 2.5);
    let near = (color_at(pixel - 0.5 * direction) + color_at(pixel + 0.5 * direction)) / 2.0;
    let wide = near / 2.0 + (color_at(pixel - reach) + color_at(pixel + reach)) / 4.0;
    return select(wide, near, lightness(wide) < darkest || lightness(wide) > lightest);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var mean = textureLoad(average, vec2i(pixel.xy), 0);
    if SMOOTH_EDGES {
        mean = smooth_edge(pixel.xy, mean);
    }
    // The picture has straight alpha.
    let color = select(mean.rgb, mean.rgb / max(mean.a, 1e-4), TRANSPARENT);
    let encoded = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color < vec3f(0.0031308));
    // Breaks up banding, yet by less than half a step, so an exact colour stays exact.
    let dither = fract(dot(pixel.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(encoded + dither * 0.6 / 255.0, select(1.0, mean.a, TRANSPARENT));
}
