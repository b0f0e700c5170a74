// One level of the edge-avoiding à-trous filter (Dammertz et al. 2010), steered by each pixel's variance (Schied et al.
// 2017, "Spatiotemporal Variance-Guided Filtering"). As the samples add up the variance falls, and the filter fades
// out.

import package::common::math::luminance;
import package::common::view::{pixel_size_at, view};

// `DenoiseLevel` in `trace/denoise.rs`.
struct DenoiseLevel {
    corner: vec2u,
    end: vec2u,
    // The distance between taps, in pixels.
    stride: i32,
    // How many standard deviations apart two pixels may be and still be mixed.
    tolerance: f32,
}

@group(1) @binding(0) var<uniform> level: DenoiseLevel;
// The normal across the screen, the depth and the albedo's luminance. A depth of zero marks an empty pixel.
@group(1) @binding(1) var guide: texture_storage_2d<rgba32float, read>;
// Light over albedo, and its standard deviation.
@group(1) @binding(2) var noisy: texture_storage_2d<rgba16float, read>;
@group(1) @binding(3) var filtered: texture_storage_2d<rgba16float, write>;

const NORMAL_SHARPNESS: f32 = 24.0;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = level.corner + thread.xy;
    if any(pixel >= level.end) {
        return;
    }
    let here = textureLoad(guide, pixel);
    let centre = textureLoad(noisy, pixel);
    // The depth that this surface gains from one tap to the next, were it flat.
    let slope = inverseSqrt(max(1.0 - dot(here.xy, here.xy), 0.01));
    let depth_step = pixel_size_at(here.z + view.near) * f32(level.stride) * slope * 3.0;
    var sum = vec4f(centre.rgb, centre.a * centre.a);
    var total = 1.0;
    for (var tap = 0; tap < 8; tap++) {
        let cell = tap + i32(tap >= 4);
        let offset = vec2i(cell % 3, cell / 3) - 1;
        let at = vec2u(vec2i(pixel) + offset * level.stride);
        let inside = clamp(at, level.corner, level.end - 1u);
        let there = textureLoad(guide, inside);
        let other = textureLoad(noisy, inside);
        let deviation = sqrt(centre.a * centre.a + other.a * other.a);
        let gaps = vec4f(
            NORMAL_SHARPNESS * dot(there.xy - here.xy, there.xy - here.xy),
            (there.z - here.z) / depth_step,
            (there.w - here.w) / (there.w + here.w + 0.05),
            luminance(abs(other.rgb - centre.rgb)) / (level.tolerance * deviation + 1e-4),
        );
        let is_usable = all(at == inside) & (there.z > 0.0);
        let kernel = select(0.25, 0.5, offset.x * offset.y == 0);
        let weight = select(0.0, kernel * exp(-gaps.x - dot(gaps.yzw, gaps.yzw)), is_usable);
        sum += vec4f(other.rgb * weight, other.a * other.a * weight * weight);
        total += weight;
    }
    textureStore(filtered, pixel, vec4f(sum.rgb, sqrt(sum.a)) / total);
}
