// What the passes before and after the denoiser share.

import package::trace::film::FilmPixel;

// `DevelopUniform` in `trace/denoise.rs`.
struct Develop {
    corner: vec2u,
    end: vec2u,
    samples: f32,
}

// Keeps the light on black surfaces finite once it is divided by their albedo.
const ALBEDO_FLOOR: f32 = 0.03;

@group(0) @binding(0) var<uniform> develop: Develop;
@group(0) @binding(1) var film_sums: texture_storage_2d_array<rgba32uint, read>;

// What the light is divided by for filtering, so that textures stay sharp.
fn albedo_sum(sums: FilmPixel) -> vec3f {
    return sums.albedo + ALBEDO_FLOOR * max(sums.hits, 1.0);
}

// The share of the ground's light that is blocked.
fn ground_shadow(sums: FilmPixel) -> f32 {
    return saturate((sums.ground_light.y - sums.ground_light.x) / max(sums.ground_light.y, 1e-20));
}
