// Spreads the light that is brighter than white over a chain of ever smaller images, and gathers it back (after
// Jimenez 2014, "Next Generation Post Processing in Call of Duty: Advanced Warfare").

import package::common::math::max3;
import package::common::screen::vertex_screen;

const THRESHOLD: f32 = 1.0;
// A limit on each pixel, so that a tiny highlight does not make the whole picture flicker.
const MAX_EXCESS: f32 = 60.0;
// The share of the excess that is spread.
const STRENGTH: f32 = 0.25;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var filtering: sampler;
@group(0) @binding(2) var<uniform> target_size: vec2f;

// One of four bilinear taps round a pixel of the target, which together make a tent.
fn tent_tap(pixel: vec2f, tap: i32, radius: f32) -> vec3f {
    let offset = (vec2f(vec2(tap & 1, tap >> 1u)) * 2.0 - 1.0) * radius;
    return textureSampleLevel(source, filtering, (pixel + offset) / target_size, 0.0).rgb / 4.0;
}

fn tent(pixel: vec2f, radius: f32) -> vec3f {
    return tent_tap(pixel, 0, radius) + tent_tap(pixel, 1, radius)
        + tent_tap(pixel, 2, radius) + tent_tap(pixel, 3, radius);
}

@fragment
fn extract(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = tent(pixel.xy, 0.5);
    let peak = max(max3(color), 1e-6);
    return vec4f(color * (STRENGTH * clamp(peak - THRESHOLD, 0.0, MAX_EXCESS) / peak), 1.0);
}

@fragment
fn halve(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(tent(pixel.xy, 0.5), 1.0);
}

// The result is blended over the next larger image, which keeps a quarter of its own light.
@fragment
fn enlarge(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return vec4f(tent(pixel.xy, 1.0), 1.0) * 0.75;
}
