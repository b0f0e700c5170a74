// Turns a material's record and a hit into the `Surface` and `Layers` that the viewport shades too.

import package::common::brdf::schlick;
import package::common::material_data::{BLENDED, SPECULAR_GLOSSINESS};
import package::common::math::{max3, unit};
import package::common::surface::{HAS_TRANSMISSION, Layers, MIN_ROUGHNESS, Surface};
import package::trace::bindings::{has_flag, scene_texel, wave};
import package::trace::hit_point::{HitAttributes, HitPoint};
import package::trace::textures::{Texels, read_textures};

// Whether any material is masked or blended.
override CUTOUTS: bool = false;

// `MaterialRecord` in `trace/materials.rs`.
const MATERIAL_TEXELS: u32 = 12u;

struct TracedMaterial {
    base_color: vec4f,
    emission: vec3f,
    alpha_cutoff: f32,
    dielectric_f0: vec3f,
    specular: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    sheen_color: vec3f,
    sheen_roughness: f32,
    absorption: vec3f,
    thickness: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal_scale: f32,
    transmission: f32,
    anisotropy_direction: vec2f,
    anisotropy: f32,
    ior: f32,
    iridescence_thickness_nm: vec2f,
    iridescence: f32,
    iridescence_ior: f32,
    diffuse_transmission_color: vec3f,
    diffuse_transmission: f32,
    dispersion: f32,
    flags: u32,
    // How likely its triangles are to be sampled as lights, for their area. It is zero if they never are.
    emitter_weight: f32,
    // The texel where the descriptions of its textures start.
    first_texture: u32,
    texture_count: u32,
    // How many of the first textures decide what passes through it.
    coverage_texture_count: u32,
}

fn material_floats(index: u32, part: u32) -> vec4f {
    return bitcast<vec4f>(scene_texel(4u * wave.materials + index * MATERIAL_TEXELS + part));
}

// The compiler drops the fetches whose values a kernel does not use.
fn load_material(index: u32) -> TracedMaterial {
    let emission = material_floats(index, 1u);
    let dielectric = material_floats(index, 2u);
    let finish = material_floats(index, 3u);
    let sheen = material_floats(index, 4u);
    let volume = material_floats(index, 5u);
    let coat = material_floats(index, 6u);
    let grain = material_floats(index, 7u);
    let film = material_floats(index, 8u);
    let translucency = material_floats(index, 9u);
    let extras = scene_texel(4u * wave.materials + index * MATERIAL_TEXELS + 10u);
    let words = scene_texel(4u * wave.materials + index * MATERIAL_TEXELS + 11u);
    return TracedMaterial(
        material_floats(index, 0u), emission.rgb, emission.a, dielectric.rgb, dielectric.a, finish.x, finish.y, finish.z,
        sheen.rgb, sheen.a, volume.rgb, volume.a, coat.x, coat.y, coat.z, coat.w, grain.xy, grain.z, grain.w,
        film.xy, film.z, film.w, translucency.rgb, translucency.a, bitcast<f32>(extras.x), extras.y,
        bitcast<f32>(words.x), 4u * wave.materials + words.y, words.z, words.w,
    );
}

fn base_color_of(material: TracedMaterial, texels: Texels, attributes: HitAttributes) -> vec4f {
    return saturate(material.base_color * texels.base_color * attributes.color);
}

// An opaque material has a cutoff of zero.
fn opacity_of(material: TracedMaterial, alpha: f32) -> f32 {
    return select(f32(alpha >= material.alpha_cutoff), alpha, has_flag(material.flags, BLENDED));
}

fn opacity_at(attributes: HitAttributes) -> f32 {
    let material = load_material(attributes.material);
    let texels = read_textures(material.first_texture, min(material.coverage_texture_count, 1u), attributes.uvs);
    return opacity_of(material, base_color_of(material, texels, attributes).a);
}

// The tint of one crossing of the surface. A volume has two, which together give the base colour.
fn crossing_tint(material: TracedMaterial, base_color: vec3f) -> vec3f {
    return select(base_color, sqrt(base_color), material.thickness > 0.0);
}

// The share of light that goes straight on, at this cosine to the surface.
fn transmittance_at(attributes: HitAttributes, cosine: f32) -> vec3f {
    let material = load_material(attributes.material);
    let texels = read_textures(material.first_texture, material.coverage_texture_count, attributes.uvs);
    let color = base_color_of(material, texels, attributes);
    var through = vec3f(0.0);
    if HAS_TRANSMISSION {
        let reflected = material.specular * mix(min(max3(material.dielectric_f0), 1.0), 1.0, schlick(cosine));
        let share = material.transmission * texels.transmission * (1.0 - material.metallic * texels.metallic);
        through = crossing_tint(material, color.rgb) * (share * (1.0 - reflected));
    }
    return mix(vec3f(1.0), through, opacity_of(material, color.a));
}

// A normal from a normal map, turned just enough for the eye to see it.
fn visible_mapped_normal(frame: mat3x3f, encoded: vec3f, scale: f32, to_eye: vec3f) -> vec3f {
    let bent = encoded * 2.0 - 1.0;
    let normal = unit(frame * vec3f(bent.xy * scale, max(bent.z, 1e-3)));
    return normalize(normal + to_eye * max(0.02 - dot(normal, to_eye), 0.0));
}

// Occlusion textures are left out, since the paths find the real occlusion.
fn traced_surface(material: TracedMaterial, texels: Texels, point: HitPoint, to_eye: vec3f) -> Surface {
    var surface: Surface;
    surface.position = point.position;
    surface.normal = visible_mapped_normal(point.frame, texels.normal, material.normal_scale, to_eye);
    surface.base_color = base_color_of(material, texels, point.attributes).rgb;
    surface.metallic = material.metallic * texels.metallic;
    let from_glossiness = 1.0 - (1.0 - material.roughness) * texels.glossiness;
    let is_glossy = has_flag(material.flags, SPECULAR_GLOSSINESS);
    surface.roughness = max(select(material.roughness * texels.roughness, from_glossiness, is_glossy), MIN_ROUGHNESS);
    surface.dielectric_f90 = material.specular * texels.specular;
    surface.dielectric_f0 = min(material.dielectric_f0 * texels.specular_color, vec3f(1.0)) * surface.dielectric_f90;
    surface.emission = material.emission * texels.emission;
    return surface;
}

fn traced_layers(material: TracedMaterial, texels: Texels, point: HitPoint, normal: vec3f, to_eye: vec3f) -> Layers {
    var layers: Layers;
    layers.clearcoat = material.clearcoat * texels.clearcoat;
    layers.clearcoat_roughness = max(material.clearcoat_roughness * texels.clearcoat_roughness, MIN_ROUGHNESS);
    layers.clearcoat_normal =
        visible_mapped_normal(point.frame, texels.clearcoat_normal, material.clearcoat_normal_scale, to_eye);
    layers.sheen_color = material.sheen_color * texels.sheen_color;
    layers.sheen_roughness = max(material.sheen_roughness * texels.sheen_roughness, 0.1);
    layers.transmission = select(0.0, material.transmission * texels.transmission, HAS_TRANSMISSION);
    layers.diffuse_transmission = material.diffuse_transmission * texels.diffuse_transmission;
    layers.diffuse_transmission_color = material.diffuse_transmission_color * texels.diffuse_transmission_color;

    let turn = material.anisotropy_direction;
    let along = point.frame * vec3f(mat2x2f(turn, vec2f(-turn.y, turn.x)) * (texels.anisotropy.rg * 2.0 - 1.0), 0.0);
    layers.anisotropy_tangent = unit(along - normal * dot(along, normal));
    layers.anisotropy = material.anisotropy * texels.anisotropy.b * length(layers.anisotropy_tangent);

    let thickness = material.iridescence_thickness_nm;
    layers.iridescence_thickness_nm = mix(thickness.x, thickness.y, texels.iridescence_thickness);
    layers.iridescence = material.iridescence * texels.iridescence * saturate(layers.iridescence_thickness_nm / 10.0);
    layers.iridescence_ior = material.iridescence_ior;
    return layers;
}
