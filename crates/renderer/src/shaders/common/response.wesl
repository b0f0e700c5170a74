// The layered material model: how a surface answers light from one direction. It has no bindings, so the albedo table
// comes as an argument.

import package::common::brdf::{
    anisotropic_ggx, equivalent_f0, ggx_distribution, ggx_visibility, schlick, sheen_lobe, specular_albedo, thin_film,
};
import package::common::math::{PI, max3};
import package::common::punctual::Incidence;
import package::common::surface::{
    HAS_ANISOTROPY, HAS_CLEARCOAT, HAS_DIFFUSE_TRANSMISSION, HAS_IRIDESCENCE, HAS_SHEEN, Layers, Surface,
};

const CLEARCOAT_F0: f32 = 0.04;

// What a surface does to light from any direction, worked out once.
struct Response {
    to_eye: vec3f,
    n_dot_v: f32,
    f0: vec3f,
    f90: f32,
    // The share of light that gets past the specular lobe.
    below_specular: f32,
    diffuse: vec3f,
    // The tint of light that passes through.
    through: vec3f,
    // The albedo for light that is scattered through from the other side.
    translucency: vec3f,
    specular: vec3f,
    // Makes up the energy that a single bounce loses.
    compensation: vec3f,
    sheen_albedo: f32,
    clearcoat_albedo: f32,
}

// The weights of f0 and f90 in the specular lobe's albedo, and the sheen lobe's albedo.
fn albedo_weights(table: texture_2d<f32>, filtering: sampler, n_dot_v: f32, roughness: f32) -> vec3f {
    return textureSampleLevel(table, filtering, vec2f(n_dot_v, roughness), 0.0).rgb;
}

fn with_film(f0: vec3f, n_dot_v: f32, layers: Layers) -> vec3f {
    let film = thin_film(f0, n_dot_v, layers.iridescence_ior, layers.iridescence_thickness_nm);
    return mix(f0, equivalent_f0(film, n_dot_v), layers.iridescence);
}

fn respond(surface: Surface, layers: Layers, to_eye: vec3f, table: texture_2d<f32>, filtering: sampler) -> Response {
    var out: Response;
    out.to_eye = to_eye;
    out.n_dot_v = clamp(abs(dot(surface.normal, out.to_eye)), 1e-3, 1.0);
    var dielectric_f0 = surface.dielectric_f0;
    var metal_f0 = surface.base_color;
    if HAS_IRIDESCENCE {
        dielectric_f0 = with_film(dielectric_f0, out.n_dot_v, layers);
        metal_f0 = with_film(metal_f0, out.n_dot_v, layers);
    }
    let weights = albedo_weights(table, filtering, out.n_dot_v, surface.roughness).xy;
    let dielectric = specular_albedo(dielectric_f0, surface.dielectric_f90, weights);
    out.f0 = mix(dielectric_f0, metal_f0, surface.metallic);
    out.f90 = mix(surface.dielectric_f90, 1.0, surface.metallic);
    out.specular = mix(dielectric, specular_albedo(metal_f0, 1.0, weights), surface.metallic);
    out.compensation = out.specular / max(out.f0 * weights.x + out.f90 * weights.y, vec3f(1e-5));
    out.below_specular = (1.0 - surface.metallic) * (1.0 - max3(dielectric));
    out.diffuse = surface.base_color * out.below_specular;
    out.through = out.diffuse * layers.transmission;
    out.diffuse -= out.through;
    if HAS_DIFFUSE_TRANSMISSION {
        let share = out.below_specular * (1.0 - layers.transmission);
        out.translucency = layers.diffuse_transmission_color * layers.diffuse_transmission * share;
        out.diffuse *= 1.0 - layers.diffuse_transmission;
    }
    if HAS_SHEEN {
        out.sheen_albedo = albedo_weights(table, filtering, out.n_dot_v, layers.sheen_roughness).z;
    }
    if HAS_CLEARCOAT {
        let coat_cosine = abs(dot(layers.clearcoat_normal, out.to_eye));
        let coat = albedo_weights(table, filtering, coat_cosine, layers.clearcoat_roughness);
        out.clearcoat_albedo = layers.clearcoat * (CLEARCOAT_F0 * coat.x + coat.y);
    }
    return out;
}

fn under_sheen(radiance: vec3f, layers: Layers, response: Response) -> vec3f {
    return radiance * (1.0 - max3(layers.sheen_color) * response.sheen_albedo);
}

fn direct_light(surface: Surface, layers: Layers, response: Response, light: Incidence) -> vec3f {
    let halfway = response.to_eye + light.direction;
    let h = halfway * inverseSqrt(max(dot(halfway, halfway), 1e-12));
    let n_dot_l = saturate(dot(surface.normal, light.direction));
    let n_dot_h = saturate(dot(surface.normal, h));
    let grazing = schlick(saturate(dot(response.to_eye, h)));
    let alpha = surface.roughness * surface.roughness;
    var lobe = ggx_distribution(n_dot_h, alpha) * ggx_visibility(response.n_dot_v, n_dot_l, alpha);
    if HAS_ANISOTROPY && layers.anisotropy > 0.0 {
        let bitangent = cross(surface.normal, layers.anisotropy_tangent);
        let frame = mat3x3f(layers.anisotropy_tangent, bitangent, surface.normal);
        let alphas = vec2f(mix(alpha, 1.0, layers.anisotropy * layers.anisotropy), alpha);
        lobe = anisotropic_ggx(response.to_eye * frame, light.direction * frame, h * frame, alphas);
    }
    let fresnel = mix(response.f0, vec3f(response.f90), grazing);
    var reflected = (response.diffuse / PI + fresnel * response.compensation * lobe) * n_dot_l;
    if HAS_DIFFUSE_TRANSMISSION {
        reflected += response.translucency / PI * saturate(-dot(surface.normal, light.direction));
    }
    if HAS_SHEEN {
        let sheen = sheen_lobe(response.n_dot_v, n_dot_l, n_dot_h, layers.sheen_roughness * layers.sheen_roughness);
        reflected = under_sheen(reflected, layers, response) + layers.sheen_color * sheen * n_dot_l;
    }
    if HAS_CLEARCOAT {
        let coat_alpha = layers.clearcoat_roughness * layers.clearcoat_roughness;
        let cosines = saturate(layers.clearcoat_normal * mat3x3f(response.to_eye, light.direction, h));
        let coat = ggx_distribution(cosines.z, coat_alpha) * ggx_visibility(cosines.x, cosines.y, coat_alpha);
        reflected = reflected * (1.0 - response.clearcoat_albedo)
            + layers.clearcoat * mix(CLEARCOAT_F0, 1.0, grazing) * coat * cosines.y;
    }
    return reflected * light.illuminance;
}
