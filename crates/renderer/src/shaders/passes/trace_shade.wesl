// Shades each hit: gathers its emission, queues a shadow ray towards one light, and scatters the path on.

import package::common::material_data::UNLIT;
import package::common::math::max3;
import package::common::surface::{HAS_DIFFUSE_TRANSMISSION, HAS_DISPERSION, HAS_TRANSMISSION};
import package::common::tone_curve::lift_shadows;
import package::common::view::{along_view_axes, view};
import package::trace::bindings::{has_flag, record_position, wave};
import package::trace::bsdf::{
    Bsdf, Glass, Scatter, bsdf_albedo, dispersed_ior, evaluate_bsdf, make_bsdf, sample_bsdf,
    spectrum_color, wavelength_nm,
};
import package::trace::hit_point::{HitPoint, hit_point, is_back};
import package::trace::light_sampling::{EMITTERS, emitter_pdf, sample_light};
import package::trace::materials::{TracedMaterial, crossing_tint, load_material, traced_layers, traced_surface};
import package::trace::path::{
    BOUNCES, CERTAIN, DIFFUSED, DIRECTION_PAIR, DISPERSED, LIGHT_CHOICE_PAIR, LIGHT_POINT_PAIR, LOBE_PAIR, NEEDS_GUIDE,
    NO_MEDIUM, Path, SEES_BACKGROUND, WAVELENGTH_PAIR, bounces_of, clamp_radiance, gathered, load_path, path_random,
    queue_lengths, stream_of,
};
import package::trace::queues::{hits, push_shadow_ray, store_first_hit, store_guide, store_path};
import package::trace::sampling::{power_heuristic, random_pair};
import package::trace::textures::read_textures;
import package::trace::traversal::{Hit, ONE_SIDED, TAKES_NO_LIGHT};

// After a wide bounce no surface is smoother than this, so that light sampling can find its highlights (Kaplanyan and
// Dachsbacher 2013, "Path Space Regularization").
const DIFFUSED_ROUGHNESS: f32 = 0.25;
// A direction with a lower pdf comes from a wide bounce.
const WIDE_PDF: f32 = 2.0;
// A surface that is smoother than this shows others clearly enough for them to guide the denoiser.
const CLEAR_ROUGHNESS: f32 = 0.12;

// Where in the spectrum a dispersed path lies. It is the same at every bounce.
fn spectrum_place(path: Path) -> f32 {
    return random_pair(path.sample, stream_of(path, WAVELENGTH_PAIR) & ~BOUNCES).x;
}

fn bsdf_at(path: Path, hit: Hit, point: HitPoint, material: TracedMaterial) -> Bsdf {
    let to_eye = -path.direction;
    let texels = read_textures(material.first_texture, material.texture_count, point.attributes.uvs);
    var surface = traced_surface(material, texels, point, to_eye);
    var layers = traced_layers(material, texels, point, surface.normal, to_eye);
    let has_volume = material.thickness > 0.0;
    let is_exit = has_volume & is_back(hit) & (layers.transmission * (1.0 - surface.metallic) > 0.01);
    var glass = Glass(crossing_tint(material, surface.base_color), surface.roughness, material.ior, has_volume, is_exit);
    if HAS_DISPERSION {
        glass.ior = dispersed_ior(material.ior, material.dispersion, wavelength_nm(spectrum_place(path)));
    }
    let least_roughness = select(0.0, DIFFUSED_ROUGHNESS, has_flag(path.flags, DIFFUSED));
    surface.roughness = max(surface.roughness, least_roughness);
    layers.clearcoat_roughness = max(layers.clearcoat_roughness, least_roughness);
    return make_bsdf(surface, layers, glass, to_eye);
}

// The light that a surface gives off along a path, less the share that light sampling has already counted.
fn emitted(path: Path, hit: Hit, point: HitPoint, material: TracedMaterial, bsdf: Bsdf) -> vec3f {
    let is_dark_side = is_back(hit) & has_flag(point.attributes.instance_flags, ONE_SIDED);
    var weight = wave.exposure * (1.0 - bsdf.response.clearcoat_albedo) * f32(!is_dark_side);
    if EMITTERS {
        let cosine = abs(dot(point.face_normal, path.direction));
        let pdf = emitter_pdf(material.emitter_weight, path.travelled + hit.distance, cosine);
        weight *= power_heuristic(path.pdf, path.light_shares.y * pdf);
    }
    return bsdf.surface.emission * weight;
}

// Returns how likely the point was to sample the environment, and the emitters.
fn queue_light(path: Path, point: HitPoint, bsdf: Bsdf) -> vec2f {
    let normal = select(bsdf.surface.normal, vec3f(0.0), HAS_DIFFUSE_TRANSMISSION && bsdf.translucent_share > 0.0);
    let choices = path_random(path, LIGHT_CHOICE_PAIR);
    let light = sample_light(point.position, normal, choices, path_random(path, LIGHT_POINT_PAIR));
    let value = evaluate_bsdf(bsdf, light.direction);
    let reflected = value.rgb * light.illuminance * power_heuristic(light.pdf, value.a);
    let radiance = clamp_radiance(path.throughput * reflected, bounces_of(path) + 1u);
    if (max3(radiance) > 0.0) & !(HAS_TRANSMISSION && bsdf.glass.is_exit) {
        let cosine = dot(point.face_normal, light.direction);
        // Near the terminator the ray starts on the curved surface, or the flat triangles would shadow each other.
        let in_front = point.face_normal * point.offset + point.bulge * saturate(1.0 - 4.0 * cosine);
        let is_behind = HAS_DIFFUSE_TRANSMISSION && dot(bsdf.surface.normal, light.direction) < 0.0;
        let offset = select(in_front, -point.face_normal * point.offset, is_behind);
        let distance = light.distance - length(offset) / max(abs(cosine), 0.1);
        push_shadow_ray(path, point.position + offset, light.shadow_direction, distance, radiance, light.pdf == CERTAIN);
    }
    return light.shares;
}

// The path as it leaves a surface.
fn scattered(before: Path, hit: Hit, point: HitPoint, material: TracedMaterial, scatter: Scatter, shares: vec2f) -> Path {
    var path = before;
    let side = point.face_normal * select(1.0, -1.0, scatter.crosses);
    // A shading normal can send a ray to the wrong side of the triangle. Mirroring it back keeps its energy.
    path.direction = normalize(scatter.direction + side * (2.0 * max(-dot(scatter.direction, side), 0.0)));
    path.origin = point.position + side * point.offset;
    path.throughput *= scatter.weight;
    path.flags += 1u;
    path.flags &= ~select(SEES_BACKGROUND, 0u, scatter.is_glass & scatter.crosses);
    if scatter.is_glass {
        // Shadow rays pass through glass, so the path still competes with the light sample that it had before.
        path.travelled += hit.distance;
    } else {
        path.pdf = scatter.pdf;
        path.travelled = 0.0;
        path.light_shares = shares;
        path.flags |= select(0u, DIFFUSED, scatter.pdf < WIDE_PDF);
    }
    let is_refracted = scatter.is_glass & scatter.crosses & (material.thickness > 0.0);
    if is_refracted {
        path.medium = select(point.attributes.material, NO_MEDIUM, is_back(hit));
    }
    if HAS_DISPERSION && (scatter.is_glass & (min(material.dispersion, material.thickness) > 0.0) & !has_flag(path.flags, DISPERSED)) {
        path.throughput *= spectrum_color(spectrum_place(path));
        path.flags |= DISPERSED;
    }
    return path;
}

// Whether the surface mostly shows other surfaces, and sharply.
fn is_clear(bsdf: Bsdf) -> bool {
    return (bsdf.surface.roughness < CLEAR_ROUGHNESS) & (bsdf.diffuse_share + bsdf.translucent_share < 0.1);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= atomicLoad(&queue_lengths.hits) {
        return;
    }
    let links = textureLoad(hits, record_position(thread.x, 0u));
    let place = bitcast<vec4f>(textureLoad(hits, record_position(thread.x, 1u)));
    let hit = Hit(links.y, links.z, place.z, place.xy);
    var path = load_path(links.x);
    let point = hit_point(hit);
    let material = load_material(point.attributes.material);
    let bsdf = bsdf_at(path, hit, point, material);
    if HAS_TRANSMISSION {
        let medium = select(path.medium, point.attributes.material, bsdf.glass.is_exit);
        let absorption = load_material(select(medium, 0u, medium == NO_MEDIUM)).absorption;
        path.throughput *= exp(-absorption * select(hit.distance, 0.0, medium == NO_MEDIUM));
    }

    let is_unlit = has_flag(material.flags, UNLIT) | has_flag(point.attributes.instance_flags, TAKES_NO_LIGHT);
    let own_color = lift_shadows((bsdf.surface.base_color + bsdf.surface.emission) * wave.exposure);
    let emission = select(emitted(path, hit, point, material, bsdf), own_color, is_unlit);
    let radiance = clamp_radiance(path.throughput * emission, bounces_of(path));
    if bounces_of(path) == 0u {
        store_first_hit(path, radiance, max(hit.distance * dot(path.direction, view.forward), 1e-20));
    } else if max3(radiance) > 0.0 {
        gathered[path.number] += vec4f(radiance, 0.0);
    }
    if has_flag(path.flags, NEEDS_GUIDE) {
        let glow = select(min(emission, vec3f(1.0)), vec3f(0.0), bounces_of(path) == 0u);
        // Hue tells what is seen through glass. Brightness mostly tells which lobe was chosen, which is noise.
        let hue = select(path.throughput / max(max3(path.throughput), 1e-6), vec3f(1.0), has_flag(path.flags, DISPERSED));
        let albedo = clamp_radiance(hue * (bsdf_albedo(bsdf) * f32(!is_unlit) + glow), 2u);
        store_guide(path, albedo, along_view_axes(bsdf.surface.normal).xy);
    }
    if is_unlit {
        return;
    }

    let shares = queue_light(path, point, bsdf);
    let choices = path_random(path, LOBE_PAIR);
    let scatter = sample_bsdf(bsdf, choices.x, path_random(path, DIRECTION_PAIR));
    path = scattered(path, hit, point, material, scatter, shares);
    path.flags &= ~select(NEEDS_GUIDE, 0u, is_clear(bsdf));
    // Russian roulette: a dim path goes on less often, and counts for more when it does.
    let survival = min(max3(path.throughput) * select(1.5, 10.0, bounces_of(path) == 1u), 1.0);
    if choices.y < survival {
        path.throughput /= survival;
        store_path(atomicAdd(&queue_lengths.paths, 1u), path);
    }
}
