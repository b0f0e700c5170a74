// Draws directions from the material model. Its value comes from `direct_light`, exactly as in the viewport.

import package::common::brdf::{ggx_distribution, schlick};
import package::common::math::{PI, max3};
import package::common::punctual::Incidence;
import package::common::response::{Response, direct_light, respond, under_sheen};
import package::common::surface::{
    HAS_ANISOTROPY, HAS_CLEARCOAT, HAS_DIFFUSE_TRANSMISSION, HAS_SHEEN, HAS_TRANSMISSION, Layers, MIN_ROUGHNESS, Surface,
};
import package::trace::bindings::{albedo_table, linear_sampler};
import package::trace::sampling::{cosine_direction, frame_round, visible_normal};

// What happens to light that goes through the surface.
struct Glass {
    // The tint of one crossing.
    tint: vec3f,
    // The glass has its own roughness, since paths that make reflections rougher still refract sharply.
    roughness: f32,
    ior: f32,
    has_volume: bool,
    // The ray is inside the volume.
    is_exit: bool,
}

struct Bsdf {
    surface: Surface,
    layers: Layers,
    response: Response,
    glass: Glass,
    // Tangent, bitangent and normal of the specular lobe, and its roughness along the first two.
    frame: mat3x3f,
    alphas: vec2f,
    // The albedo of the lobe that goes through the surface.
    refracted: vec3f,
    // How likely each lobe is to be sampled. Refraction takes the rest.
    diffuse_share: f32,
    translucent_share: f32,
    specular_share: f32,
    clearcoat_share: f32,
}

struct Scatter {
    direction: vec3f,
    // The BSDF times the cosine, over the pdf.
    weight: vec3f,
    pdf: f32,
    // It ends up on the far side of the surface.
    crosses: bool,
    // Light sampling has no part in it: it was refracted, or reflected inside a volume.
    is_glass: bool,
}

fn make_bsdf(surface: Surface, layers: Layers, glass: Glass, to_eye: vec3f) -> Bsdf {
    var bsdf: Bsdf;
    bsdf.surface = surface;
    bsdf.layers = layers;
    bsdf.glass = glass;
    bsdf.response = respond(surface, layers, to_eye, albedo_table, linear_sampler);
    bsdf.frame = frame_round(surface.normal);
    bsdf.alphas = vec2f(surface.roughness * surface.roughness);
    if HAS_ANISOTROPY && layers.anisotropy > 0.0 {
        bsdf.frame = mat3x3f(layers.anisotropy_tangent, cross(surface.normal, layers.anisotropy_tangent), surface.normal);
        bsdf.alphas.x = mix(bsdf.alphas.x, 1.0, layers.anisotropy * layers.anisotropy);
    }
    let uncovered = under_sheen(vec3f(1.0 - bsdf.response.clearcoat_albedo), layers, bsdf.response).x;
    if HAS_TRANSMISSION {
        bsdf.refracted = glass.tint * (uncovered * bsdf.response.below_specular * layers.transmission);
    }
    let sheen = max3(layers.sheen_color) * bsdf.response.sheen_albedo;
    // The faint reflection on glass is most of what shows its shape, so it gets more than its share.
    let specular = max3(bsdf.response.specular) * uncovered * (1.0 + 2.0 * max3(bsdf.refracted));
    let diffuse = max3(bsdf.response.diffuse) * uncovered + select(0.0, sheen, HAS_SHEEN);
    let translucent = max3(bsdf.response.translucency) * uncovered;
    let weights = vec4f(diffuse + 1e-6, translucent, specular, bsdf.response.clearcoat_albedo);
    let shares = weights / (dot(weights, vec4f(1.0)) + max3(bsdf.refracted));
    bsdf.diffuse_share = shares.x;
    bsdf.translucent_share = shares.y;
    bsdf.specular_share = shares.z;
    bsdf.clearcoat_share = shares.w;
    return bsdf;
}

// The colour that the surface would have under even white light.
fn bsdf_albedo(bsdf: Bsdf) -> vec3f {
    let sheen = bsdf.layers.sheen_color * bsdf.response.sheen_albedo;
    return bsdf.response.diffuse + bsdf.response.specular + sheen + bsdf.refracted + bsdf.response.translucency;
}

// Turns a density of microfacet normals into that of the directions which the visible ones reflect.
fn reflection_pdf(distribution: f32, to_eye: vec3f, alphas: vec2f) -> f32 {
    return distribution / (2.0 * (to_eye.z + length(to_eye * vec3f(alphas, 1.0))));
}

// The BSDF times the cosine, and the pdf of drawing that direction. Refraction is in neither.
fn evaluate_bsdf(bsdf: Bsdf, direction: vec3f) -> vec4f {
    let to_eye = bsdf.response.to_eye;
    let halfway = to_eye + direction;
    let h = halfway * inverseSqrt(max(dot(halfway, halfway), 1e-12));
    let cosine = dot(bsdf.surface.normal, direction);
    var distribution = ggx_distribution(saturate(dot(bsdf.surface.normal, h)), bsdf.alphas.y);
    if HAS_ANISOTROPY && bsdf.layers.anisotropy > 0.0 {
        let stretched = (h * bsdf.frame) / vec3f(bsdf.alphas, 1.0);
        let spread = dot(stretched, stretched);
        distribution = 1.0 / max(PI * bsdf.alphas.x * bsdf.alphas.y * spread * spread, 1e-12);
    }
    var pdf = bsdf.diffuse_share * saturate(cosine) / PI
        + bsdf.specular_share * reflection_pdf(distribution, to_eye * bsdf.frame, bsdf.alphas);
    if HAS_CLEARCOAT {
        let normal = bsdf.layers.clearcoat_normal;
        let alpha = bsdf.layers.clearcoat_roughness * bsdf.layers.clearcoat_roughness;
        let coat = ggx_distribution(saturate(dot(normal, h)), alpha);
        pdf += bsdf.clearcoat_share * reflection_pdf(coat, to_eye * frame_round(normal), vec2f(alpha));
    }
    let value = direct_light(bsdf.surface, bsdf.layers, bsdf.response, Incidence(direction, vec3f(1.0)));
    if HAS_DIFFUSE_TRANSMISSION {
        pdf += bsdf.translucent_share * saturate(-cosine) / PI;
    }
    return vec4f(value, pdf);
}

// Crosses the surface at the microfacet `h`. From inside a volume, Fresnel's share is reflected instead.
fn scatter_through(bsdf: Bsdf, h: vec3f, share: f32, random: f32) -> Scatter {
    let glass = bsdf.glass;
    let mirrored = reflect(-bsdf.response.to_eye, h);
    let bent = refract(-bsdf.response.to_eye, h, select(1.0 / glass.ior, glass.ior, glass.is_exit));
    // A thin wall bends light back as it leaves, so only the blur remains.
    let direction = select(reflect(mirrored, bsdf.surface.normal), bent, glass.has_volume);
    let fresnel = mix(max3(bsdf.surface.dielectric_f0), bsdf.surface.dielectric_f90, schlick(saturate(-dot(bent, h))));
    if glass.is_exit & ((dot(bent, bent) == 0.0) | (random < fresnel)) {
        return Scatter(mirrored, vec3f(1.0), 0.0, false, true);
    }
    return Scatter(direction, select(bsdf.refracted / max(share, 1e-6), glass.tint, glass.is_exit), 0.0, true, true);
}

fn sample_bsdf(bsdf: Bsdf, choice: f32, random: vec2f) -> Scatter {
    let diffuse_end = bsdf.diffuse_share + bsdf.translucent_share;
    let specular_end = diffuse_end + bsdf.specular_share;
    let clearcoat_end = specular_end + bsdf.clearcoat_share;
    let is_glass = HAS_TRANSMISSION && ((choice >= clearcoat_end) | bsdf.glass.is_exit);
    let is_translucent = HAS_DIFFUSE_TRANSMISSION && (choice >= bsdf.diffuse_share) && (choice < diffuse_end);

    var frame = bsdf.frame;
    var alphas = bsdf.alphas;
    if is_glass {
        // The least roughness is there for highlights, and would haze clear glass.
        let alpha = bsdf.glass.roughness * bsdf.glass.roughness - MIN_ROUGHNESS * MIN_ROUGHNESS;
        alphas = vec2f(max(alpha * select(saturate(bsdf.glass.ior - 1.0), 1.0, bsdf.glass.has_volume), 1e-6));
    } else if HAS_CLEARCOAT && choice >= specular_end {
        frame = frame_round(bsdf.layers.clearcoat_normal);
        alphas = vec2f(bsdf.layers.clearcoat_roughness * bsdf.layers.clearcoat_roughness);
    }
    let h = frame * visible_normal(bsdf.response.to_eye * frame, alphas, random);
    if is_glass {
        return scatter_through(bsdf, h, 1.0 - clearcoat_end, choice);
    }
    let diffuse = frame * cosine_direction(random) * select(1.0, -1.0, is_translucent);
    let direction = normalize(select(reflect(-bsdf.response.to_eye, h), diffuse, choice < diffuse_end));
    let value = evaluate_bsdf(bsdf, direction);
    // A reflection that points into the surface is lost. The specular lobe's compensation makes up for it.
    let is_lost = !is_translucent & (dot(direction, frame[2]) <= 0.0);
    return Scatter(direction, value.rgb * f32(!is_lost) / max(value.a, 1e-12), value.a, is_translucent, false);
}

// The index of refraction that KHR_materials_dispersion gives for a wavelength.
fn dispersed_ior(ior: f32, dispersion: f32, wavelength_nm: f32) -> f32 {
    return max(ior + (ior - 1.0) * dispersion / 20.0 * (523655.0 / (wavelength_nm * wavelength_nm) - 1.5168), 1.0);
}

// The wavelength at a place in the spectrum, from 0 to 1.
fn wavelength_nm(place: f32) -> f32 {
    return mix(420.0, 660.0, place);
}

// The colour at a place in the spectrum. Each channel averages 1 over all of it.
fn spectrum_color(place: f32) -> vec3f {
    let red = saturate(3.0 * place - 1.5);
    let blue = saturate(1.5 - 3.0 * place);
    return 3.0 * vec3f(red, 1.0 - red - blue, blue);
}
