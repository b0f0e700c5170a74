// Makes the picture's radiance from the film, with the denoised light in place of the film's own if there is any.

import package::common::math::{MAX_RADIANCE, max3};
import package::trace::develop::{albedo_sum, develop, film_sums, ground_shadow};
import package::trace::film::load_film;

override DENOISED: bool;
override GROUND: bool;

// The faintest shadow that is kept. Without a limit, the shadow would reach every edge of the picture.
const MIN_SHADOW: f32 = 0.015;

@group(0) @binding(2) var filtered_light: texture_storage_2d<rgba16float, read>;
@group(0) @binding(3) var filtered_shadow: texture_storage_2d<rgba16float, read>;
// Premultiplied by coverage.
@group(0) @binding(4) var radiance_texture: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = develop.corner + thread.xy;
    if any(pixel >= develop.end) {
        return;
    }
    let sums = load_film(film_sums, pixel, false);
    var light = sums.light;
    var shadow = ground_shadow(sums);
    if DENOISED {
        light = textureLoad(filtered_light, pixel).rgb * albedo_sum(sums) * f32(sums.hits > 0.0);
        shadow = textureLoad(filtered_shadow, pixel).r;
    }
    let radiance = min((light + sums.emission) / develop.samples, vec3f(MAX_RADIANCE));
    let solid = sums.hits / develop.samples;
    // Straight alpha can show a reflection on clear glass only by covering as much as it is bright.
    var coverage = min(max(sums.coverage / develop.samples, max3(radiance)), solid);
    if GROUND {
        coverage += (1.0 - solid) * saturate((shadow - MIN_SHADOW) / (1.0 - MIN_SHADOW));
    }
    textureStore(radiance_texture, pixel, vec4f(radiance, coverage));
}
