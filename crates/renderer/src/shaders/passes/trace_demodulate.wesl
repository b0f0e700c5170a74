// Makes the denoiser's input from the film: light divided by albedo, how noisy that is, and the guides.

import package::common::math::{MAX_RADIANCE, luminance};
import package::trace::develop::{albedo_sum, develop, film_sums, ground_shadow};
import package::trace::film::{FilmPixel, load_film};

// Whether to prepare the ground's shadow instead of the surfaces' light.
override GROUND: bool;

@group(0) @binding(2) var guide: texture_storage_2d<rgba32float, write>;
@group(0) @binding(3) var noisy: texture_storage_2d<rgba16float, write>;

// A pixel's luminance, the variance of that from its own samples, and how many of those there are.
fn moments(sums: FilmPixel) -> vec3f {
    if GROUND {
        let shadow = ground_shadow(sums);
        let count = develop.samples - sums.hits;
        // A few samples that all agree do not prove that there is no noise.
        let likely = mix(shadow, 0.5, 1.0 / (count + 1.0));
        return vec3f(shadow, likely * (1.0 - likely) / max(count - 1.0, 1.0), count);
    }
    let light = luminance(sums.light);
    let albedo = luminance(albedo_sum(sums));
    let scatter = max(sums.squares * sums.hits - light * light, 0.0) / max(sums.hits - 1.0, 1.0);
    return vec3f(light / albedo, scatter / (albedo * albedo), sums.hits);
}

// A pixel's few samples may all have missed the light, so its neighbours' variance counts too. With hardly any samples,
// so does their spread.
fn deviation_at(pixel: vec2u, own: vec3f) -> f32 {
    var sum = vec3f(0.0);
    var count = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let at = clamp(vec2i(pixel) + vec2i(tap % 3, tap / 3) - 1, vec2i(develop.corner), vec2i(develop.end) - 1);
        let other = moments(load_film(film_sums, vec2u(at), false));
        sum += vec3f(other.x, other.x * other.x, other.y) * f32(other.z > 0.0);
        count += f32(other.z > 0.0);
    }
    let mean = sum / max(count, 1.0);
    let spread = max(mean.y - mean.x * mean.x, 0.0) + 0.1 * mean.x * mean.x;
    return sqrt(mix(mean.z, own.y, 0.25) + spread / max(own.z * own.z * own.z, 1.0));
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let pixel = develop.corner + thread.xy;
    if any(pixel >= develop.end) {
        return;
    }
    let sums = load_film(film_sums, pixel, false);
    let own = moments(sums);
    let deviation = deviation_at(pixel, own);
    if GROUND {
        textureStore(guide, pixel, vec4f(0.0, 0.0, f32(sums.ground_light.y > 0.0), 1.0));
        textureStore(noisy, pixel, vec4f(own.xxx, deviation));
    } else {
        let albedo = albedo_sum(sums);
        textureStore(guide, pixel, vec4f(unpack2x16snorm(sums.normal), sums.depth, luminance(albedo) / max(sums.hits, 1.0)));
        textureStore(noisy, pixel, min(vec4f(sums.light / albedo, deviation), vec4f(MAX_RADIANCE)));
    }
}
