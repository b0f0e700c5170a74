// The ground that catches shadows. It is black, and as opaque as the share of its light that the scene blocks.

import package::common::lights::{
    SHADOWED_LIGHTS, SHADOWS, UNSHADOWED_LIGHTS, bins_of, environment_irradiance, lighting, lights, lights_in,
    screen_occlusion,
};
import package::common::math::{PI, luminance};
import package::common::punctual::{Incidence, incidence};
import package::common::shadow::{light_visibility, soft_sun_visibility};
import package::common::view::{NOWHERE, ground_distance, position_at, view};

const UP: vec3f = vec3f(0.0, 1.0, 0.0);
const GROUND_TAPS: u32 = 16u;
// Less occlusion than this is the error of the horizon search.
const MIN_OCCLUSION: f32 = 0.03;

@group(1) @binding(0) var depth_texture: texture_2d<f32>;
@group(1) @binding(1) var radiance_texture: texture_storage_2d<rgba16float, write>;

fn on_ground(light: Incidence) -> f32 {
    return luminance(light.illuminance) * saturate(light.direction.y);
}

fn blocked_share(pixel: vec2f, distance: f32) -> f32 {
    let position = position_at(pixel, distance);
    let sky = PI * luminance(environment_irradiance(UP));
    let sun = on_ground(Incidence(lighting.sun_direction, lighting.sun_illuminance));
    var unblocked = sky + sun;
    var blocked = sky * saturate((1.0 - screen_occlusion(pixel, distance) - MIN_OCCLUSION) / (1.0 - MIN_OCCLUSION));
    if SHADOWS {
        blocked += sun * (1.0 - soft_sun_visibility(position, UP, pixel, GROUND_TAPS));
    }
    let bins = bins_of(pixel, distance);
    if SHADOWED_LIGHTS {
        for (var reaching = lights_in(bins) & lighting.shadowed_mask; reaching != 0u; reaching &= reaching - 1u) {
            let index = firstTrailingBit(reaching);
            let light = incidence(lights[index], position);
            blocked += on_ground(light) * (1.0 - light_visibility(index, position, UP, light.direction));
        }
    }
    if SHADOWED_LIGHTS | UNSHADOWED_LIGHTS {
        for (var at = bins; at.x < bins.x + lighting.bin_words; at += 1u) {
            for (var reaching = lights_in(at); reaching != 0u; reaching &= reaching - 1u) {
                unblocked += on_ground(incidence(lights[(at.x - bins.x) * 32u + firstTrailingBit(reaching)], position));
            }
        }
    }
    return saturate(blocked / max(unblocked, 1e-9));
}

// Everything lies above the ground, so it shows only where nothing was drawn.
@compute @workgroup_size(8, 8)
fn catch_shadows(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2f(id.xy) + 0.5;
    let distance = ground_distance(pixel);
    if all(pixel < view.size_px) && distance < NOWHERE && textureLoad(depth_texture, id.xy, 0).r == 0.0 {
        textureStore(radiance_texture, id.xy, vec4f(0.0, 0.0, 0.0, blocked_share(pixel, distance)));
    }
}
