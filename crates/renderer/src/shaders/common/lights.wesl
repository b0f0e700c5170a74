// Everything that lights the scene. Intensities have the exposure multiplied in.

import package::common::punctual::Light;
import package::common::view::{pixel_size_at, view};

// Whether the sun has shadow maps.
override SHADOWS: bool = false;
// Whether the sun is the brightest part of the environment map, whose reflections then already show it.
override SUN_IN_MAP: bool = false;
// Whether there are other lights with shadow maps, and others without.
override SHADOWED_LIGHTS: bool = false;
override UNSHADOWED_LIGHTS: bool = false;

const MAX_LIGHTS: u32 = 1024u;
const MAX_SHADOWED_LIGHTS: u32 = 32u;
const CASCADES: u32 = 4u;
const BINS: u32 = 32u;
// `environment/prefilter.rs` has the same number.
const LEVELS_PER_OCTAVE: f32 = 1.25;

struct Cascade {
    // Rows that take an eye-space position to the shadow map's u, v and depth.
    u: vec4f,
    v: vec4f,
    depth: vec4f,
    texel_size: f32,
}

// How a punctual light's tiles of the shadow atlas see the scene.
struct LightShadow {
    origin: vec3f,
    first_tile: u32,
    // The direction of its one tile, or zero for the six faces of a cube.
    axis: vec3f,
    // Half the width of a tile's view, at a distance of one if it is in perspective.
    half_width: f32,
    // The near plane, which is negative for a directional light.
    near: f32,
    far: f32,
}

struct Lighting {
    irradiance: array<vec4f, 9>,
    environment_from_world: mat3x3f,
    // Coarsest first. The unused ones are zero, and so hold no point.
    cascades: array<Cascade, CASCADES>,
    // The lights that have a shadow come first in `lights`.
    light_shadows: array<LightShadow, MAX_SHADOWED_LIGHTS>,
    sun_direction: vec3f,
    // The sun's angular radius, which sets how fast its shadows soften.
    sun_spread: f32,
    sun_illuminance: vec3f,
    exposure: f32,
    background_top: vec3f,
    background_blur: f32,
    background_bottom: vec3f,
    environment_intensity: f32,
    roughest_level: f32,
    // Words in the bit mask of one bin.
    bin_words: u32,
    // The distance at which the first slice starts, and the slices' density.
    slice_start: f32,
    slice_scale: f32,
    // A bit for each of the first lights that has a shadow.
    shadowed_mask: u32,
    // The tiles along one side of an atlas layer, and the layer of `shadow_maps` where the atlas starts.
    atlas_grid: u32,
    atlas_layer: u32,
}

@group(2) @binding(0) var<uniform> lighting: Lighting;
@group(2) @binding(1) var<uniform> lights: array<Light, MAX_LIGHTS>;
// Which lights reach each column, then each row, then each slice of the view.
@group(2) @binding(2) var<uniform> light_bins: array<vec4u, 3u * BINS * MAX_LIGHTS / 128u>;
@group(2) @binding(3) var environment_texture: texture_cube<f32>;
@group(2) @binding(4) var albedo_table: texture_2d<f32>;
@group(2) @binding(5) var shadow_maps: texture_depth_2d_array;
@group(2) @binding(6) var ambient_occlusion: texture_2d<f32>;
@group(2) @binding(7) var smooth_sampler: sampler;
@group(2) @binding(8) var shadow_sampler: sampler_comparison;

fn environment_radiance(direction: vec3f, roughness: f32) -> vec3f {
    let level = lighting.roughest_level + LEVELS_PER_OCTAVE * log2(max(roughness, 1e-3));
    let turned = lighting.environment_from_world * direction;
    return textureSampleLevel(environment_texture, smooth_sampler, turned, level).rgb * lighting.environment_intensity;
}

// The irradiance over π, without the sun: the radiance of a white matte surface.
fn environment_irradiance(normal: vec3f) -> vec3f {
    let n = lighting.environment_from_world * normal;
    let sum = lighting.irradiance[0]
        + lighting.irradiance[1] * n.x + lighting.irradiance[2] * n.y + lighting.irradiance[3] * n.z
        + lighting.irradiance[4] * (n.x * n.y) + lighting.irradiance[5] * (n.y * n.z)
        + lighting.irradiance[6] * (n.z * n.x) + lighting.irradiance[7] * (3.0 * n.z * n.z - 1.0)
        + lighting.irradiance[8] * (n.x * n.x - n.y * n.y);
    return max(sum.rgb, vec3f(0.0)) * lighting.environment_intensity;
}

// Where the masks of a point's column, row and slice start.
fn bins_of(pixel: vec2f, distance: f32) -> vec3u {
    let logarithmic = log2(max(distance / lighting.slice_start, 1.0));
    let slice = select(distance - lighting.slice_start, logarithmic, view.perspective > 0.0) * lighting.slice_scale;
    let bins = vec3u(clamp(vec3f(pixel / view.size_px * f32(BINS), slice), vec3f(0.0), vec3f(f32(BINS - 1u))));
    return (bins + vec3u(0u, BINS, 2u * BINS)) * lighting.bin_words;
}

fn bin_word(index: u32) -> u32 {
    return light_bins[index / 4u][index % 4u];
}

// A bit for each of 32 lights that reaches a cluster, given one word of its column, row and slice.
fn lights_in(words: vec3u) -> u32 {
    return bin_word(words.x) & bin_word(words.y) & bin_word(words.z);
}

// Upsamples the half-size occlusion from the texels that lie at this distance. With none, as on glass, it is 1.
fn screen_occlusion(pixel: vec2f, distance: f32) -> f32 {
    let centre = (pixel - 0.5) * 0.5;
    let last = vec2i(textureDimensions(ambient_occlusion)) - 1;
    let tolerance = 4.0 * pixel_size_at(distance);
    var sum = vec2f(1e-5);
    for (var corner = 0; corner < 4; corner++) {
        let at = floor(centre) + vec2f(vec2(corner & 1, corner >> 1u));
        let texel = textureLoad(ambient_occlusion, min(vec2i(at), last), 0);
        let nearness = 1.05 - abs(at - centre);
        let gap = min(abs(texel.y - distance) / tolerance, 1e4);
        sum += vec2f(texel.x, 1.0) * (nearness.x * nearness.y / (1.0 + gap * gap * gap));
    }
    return sum.x / sum.y;
}
