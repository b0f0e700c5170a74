// The environment as a glossy surface reflects it.

import package::common::brdf::ggx_distribution;
import package::common::lights::{SUN_IN_MAP, environment_irradiance, environment_radiance, lighting};
import package::common::math::luminance;

// About how much of the map's light round a direction is the sun's.
fn sun_share(direction: vec3f, roughness: f32) -> f32 {
    let alpha = min(length(vec2f(roughness * roughness, max(lighting.sun_spread, 0.02))), 1.0);
    let halfway = sqrt(saturate(0.5 + 0.5 * dot(direction, lighting.sun_direction)));
    let sun = luminance(lighting.sun_illuminance) * ggx_distribution(halfway, alpha);
    return sun / max(sun + luminance(environment_irradiance(direction)), 1e-9);
}

// A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers 2014, "Moving Frostbite
// to Physically Based Rendering", 4.9.3).
fn reflection(to_eye: vec3f, normal: vec3f, roughness: f32, sun_visible: f32) -> vec3f {
    let alpha = roughness * roughness;
    let direction = mix(reflect(-to_eye, normal), normal, alpha * alpha);
    var radiance = environment_radiance(direction, roughness);
    if SUN_IN_MAP {
        radiance *= 1.0 - (1.0 - sun_visible) * sun_share(normalize(direction), roughness);
    }
    return radiance;
}

// The occlusion of a lobe narrower than the hemisphere (Lagarde and de Rousiers 2014, 4.10.2).
fn lobe_occlusion(n_dot_v: f32, roughness: f32, occlusion: f32) -> f32 {
    let narrowness = exp2(-16.0 * roughness * roughness - 1.0);
    return saturate(pow(n_dot_v + occlusion, narrowness) - 1.0 + occlusion);
}
