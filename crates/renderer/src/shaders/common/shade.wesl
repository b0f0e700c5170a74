// The one shading function, shared by the lighting pass and the forward pass.

import package::common::lights::{
    SHADOWED_LIGHTS, SHADOWS, SUN_IN_MAP, UNSHADOWED_LIGHTS, albedo_table, bins_of, environment_irradiance, lighting,
    lights, lights_in, screen_occlusion, smooth_sampler,
};
import package::common::math::{MAX_RADIANCE, PI, unit};
import package::common::punctual::{Incidence, incidence};
import package::common::reflection::{lobe_occlusion, reflection};
import package::common::response::{Response, direct_light, respond, under_sheen};
import package::common::shadow::{light_visibility, soft_sun_visibility, sun_visibility};
import package::common::surface::{HAS_ANISOTROPY, HAS_CLEARCOAT, HAS_DIFFUSE_TRANSMISSION, HAS_SHEEN, Layers, Surface};
import package::common::tone_curve::lift_shadows;
import package::common::view::{SHADING_LIT, toward_eye, view};

// The light of the sun that is part of the map, over π, on a side of a surface.
fn sun_irradiance(normal: vec3f, sun_visible: f32) -> vec3f {
    let facing = saturate(dot(normal, lighting.sun_direction));
    return lighting.sun_illuminance * (f32(SUN_IN_MAP) * sun_visible * facing / PI);
}

fn ambient_light(surface: Surface, layers: Layers, response: Response, occlusion: f32, sun_visible: f32) -> vec3f {
    var mirror_normal = surface.normal;
    if HAS_ANISOTROPY {
        // Stretched reflections by a bent normal (McAuley 2015, "Rendering the World of Far Cry 4").
        let grain = cross(surface.normal, layers.anisotropy_tangent);
        let across_grain = unit(cross(cross(grain, response.to_eye), grain));
        let kept = 1.0 - layers.anisotropy * (1.0 - surface.roughness);
        mirror_normal = unit(mix(across_grain, surface.normal, kept * kept * kept * kept));
    }
    let specular_occlusion = lobe_occlusion(response.n_dot_v, surface.roughness, occlusion);
    // Light that is blocked is partly bounced back in, by surroundings taken to be of the same colour.
    let bounced = occlusion / (1.0 - 0.6 * response.diffuse * (1.0 - occlusion));
    let irradiance = environment_irradiance(surface.normal);
    let sunlight = sun_irradiance(surface.normal, sun_visible);
    let mirrored = reflection(response.to_eye, mirror_normal, surface.roughness, sun_visible);
    var radiance = response.diffuse * (irradiance * bounced + sunlight) + response.through * layers.transmitted
        + response.specular * mirrored * specular_occlusion;
    if HAS_DIFFUSE_TRANSMISSION {
        let from_behind = environment_irradiance(-surface.normal) + sun_irradiance(-surface.normal, sun_visible);
        radiance += response.translucency * from_behind;
    }
    if HAS_SHEEN {
        let sheen = layers.sheen_color * response.sheen_albedo * (irradiance * occlusion + sunlight);
        radiance = under_sheen(radiance, layers, response) + sheen;
    }
    if HAS_CLEARCOAT {
        let coat = reflection(response.to_eye, layers.clearcoat_normal, layers.clearcoat_roughness, sun_visible);
        radiance = mix(radiance, coat * specular_occlusion, response.clearcoat_albedo);
    }
    return radiance;
}

// The normal of the side that a light falls on. Only a translucent surface shows light from behind.
fn lit_side(normal: vec3f, to_light: vec3f) -> vec3f {
    return select(normal, -normal, HAS_DIFFUSE_TRANSMISSION & (dot(normal, to_light) < 0.0));
}

fn punctual_light(surface: Surface, layers: Layers, response: Response, bins: vec3u) -> vec3f {
    var radiance = vec3f(0.0);
    // Lights with a shadow have a loop of their own, so that the others never pay for the lookups.
    if SHADOWED_LIGHTS {
        for (var reaching = lights_in(bins) & lighting.shadowed_mask; reaching != 0u; reaching &= reaching - 1u) {
            let index = firstTrailingBit(reaching);
            let light = incidence(lights[index], surface.position);
            let side = lit_side(surface.normal, light.direction);
            if dot(side, light.direction) > 0.0 {
                let visible = light_visibility(index, surface.position, side, light.direction);
                radiance += direct_light(surface, layers, response, light) * visible;
            }
        }
    }
    if UNSHADOWED_LIGHTS {
        for (var at = bins; at.x < bins.x + lighting.bin_words; at += 1u) {
            var reaching = lights_in(at) & ~select(0u, lighting.shadowed_mask, at.x == bins.x);
            for (; reaching != 0u; reaching &= reaching - 1u) {
                let light = lights[(at.x - bins.x) * 32u + firstTrailingBit(reaching)];
                radiance += direct_light(surface, layers, response, incidence(light, surface.position));
            }
        }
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
    var sun_visible = 1.0;
    let sunny_side = lit_side(surface.normal, lighting.sun_direction);
    if SHADOWS & SUN_IN_MAP {
        sun_visible = soft_sun_visibility(surface.position, sunny_side, pixel, 8u);
    } else if SHADOWS {
        sun_visible = sun_visibility(surface.position, sunny_side);
    }

    var radiance = surface.emission * lighting.exposure * (1.0 - response.clearcoat_albedo);
    radiance += ambient_light(surface, layers, response, occlusion, sun_visible);
    if !SUN_IN_MAP {
        let sun = Incidence(lighting.sun_direction, lighting.sun_illuminance * sun_visible);
        radiance += direct_light(surface, layers, response, sun);
    }
    radiance += punctual_light(surface, layers, response, bins_of(pixel, distance));
    return clamp(radiance, vec3f(0.0), vec3f(MAX_RADIANCE));
}
