// The one shading function, shared by the lighting pass and the forward pass.

import package::common::lights::{
    albedo_table, bin_word, bins_of, environment_irradiance, environment_radiance, lighting, lights, screen_occlusion,
    smooth_sampler,
};
import package::common::math::{MAX_RADIANCE, unit};
import package::common::punctual::{Incidence, incidence};
import package::common::response::{Response, direct_light, respond, under_sheen};
import package::common::sun_shadow::sun_visibility;
import package::common::surface::{HAS_ANISOTROPY, HAS_CLEARCOAT, HAS_SHEEN, Layers, Surface};
import package::common::tone_curve::lift_shadows;
import package::common::view::{SHADING_LIT, toward_eye, view};

// Whether there are shadow maps to read, and lights besides the sun.
override SHADOWS: bool;
override PUNCTUAL_LIGHTS: bool;

// A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers 2014, "Moving Frostbite
// to Physically Based Rendering", 4.9.3).
fn reflection(to_eye: vec3f, normal: vec3f, roughness: f32) -> vec3f {
    let alpha = roughness * roughness;
    return environment_radiance(mix(reflect(-to_eye, normal), normal, alpha * alpha), roughness);
}

fn ambient_light(surface: Surface, layers: Layers, response: Response, occlusion: f32) -> vec3f {
    var mirror_normal = surface.normal;
    if HAS_ANISOTROPY {
        // Stretched reflections by a bent normal (McAuley 2015, "Rendering the World of Far Cry 4").
        let grain = cross(surface.normal, layers.anisotropy_tangent);
        let across_grain = unit(cross(cross(grain, response.to_eye), grain));
        let kept = 1.0 - layers.anisotropy * (1.0 - surface.roughness);
        mirror_normal = unit(mix(across_grain, surface.normal, kept * kept * kept * kept));
    }
    // Occlusion of a lobe narrower than the hemisphere (Lagarde and de Rousiers 2014, 4.10.2).
    let narrowness = exp2(-16.0 * surface.roughness * surface.roughness - 1.0);
    let specular_occlusion = saturate(pow(response.n_dot_v + occlusion, narrowness) - 1.0 + occlusion);
    // Light that is blocked is partly bounced back in, by surroundings taken to be of the same colour.
    let bounced = occlusion / (1.0 - 0.6 * response.diffuse * (1.0 - occlusion));
    let irradiance = environment_irradiance(surface.normal);
    var radiance = response.diffuse * irradiance * bounced + response.through * layers.transmitted
        + response.specular * reflection(response.to_eye, mirror_normal, surface.roughness) * specular_occlusion;
    if HAS_SHEEN {
        let sheen = layers.sheen_color * response.sheen_albedo * irradiance * occlusion;
        radiance = under_sheen(radiance, layers, response) + sheen;
    }
    if HAS_CLEARCOAT {
        let coat = reflection(response.to_eye, layers.clearcoat_normal, layers.clearcoat_roughness);
        radiance = mix(radiance, coat * specular_occlusion, response.clearcoat_albedo);
    }
    return radiance;
}

fn shade(surface: Surface, layers: Layers, pixel: vec2f) -> vec3f {
    if surface.roughness == 0.0 {
        // glTF shows points and lines without normals as base colour plus emission. An unlit material emits nothing.
        let exposed = min((surface.base_color + surface.emission) * lighting.exposure, vec3f(MAX_RADIANCE));
        return select(surface.base_color, lift_shadows(exposed), view.shading == SHADING_LIT);
    }
    let response = respond(surface, layers, toward_eye(surface.position), albedo_table, smooth_sampler);
    let distance = dot(surface.position, view.forward);
    let occlusion = min(surface.occlusion, screen_occlusion(pixel, distance));
    var radiance = surface.emission * lighting.exposure * (1.0 - response.clearcoat_albedo);
    radiance += ambient_light(surface, layers, response, occlusion);

    var sun = Incidence(lighting.sun_direction, lighting.sun_illuminance);
    if SHADOWS {
        sun.illuminance *= sun_visibility(surface.position, surface.normal);
    }
    radiance += direct_light(surface, layers, response, sun);

    let bins = bins_of(pixel, distance);
    for (var at = bins; PUNCTUAL_LIGHTS & (at.x < bins.x + lighting.bin_words); at += 1u) {
        var reaching = bin_word(at.x) & bin_word(at.y) & bin_word(at.z);
        for (; reaching != 0u; reaching &= reaching - 1u) {
            let light = lights[(at.x - bins.x) * 32u + firstTrailingBit(reaching)];
            radiance += direct_light(surface, layers, response, incidence(light, surface.position));
        }
    }
    return clamp(radiance, vec3f(0.0), vec3f(MAX_RADIANCE));
}
