// Turns a glTF material and a fragment into a `Surface`. The overrides only leave out work that would change nothing:
// a software adapter pays for a texture lookup even in a branch that is not taken.

import package::common::material_data::{BLENDED, Material, SPECULAR_GLOSSINESS, UNLIT};
import package::common::math::unit;
import package::common::mesh::{RICH, Varyings};
import package::common::surface::{MIN_ROUGHNESS, Surface};
import package::common::view::{SHADING_BACK_FACES, SHADING_NORMALS, SHADING_SOLID, toward_eye, view};

// 0 for no texture, 1 for base colour alone, 2 for all five.
override TEXTURES: u32;
override CUTOUT: bool;
// Whether the view has a section box.
override SECTION: bool;
// Points and lines have no face to take a normal from.
override HAS_FACES: bool;

const CLAY: vec3f = vec3f(0.56);
const FRONT_FACE: vec3f = vec3f(0.36, 0.45, 0.62);
const BACK_FACE: vec3f = vec3f(0.85, 0.06, 0.05);

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_color_texture: texture_2d<f32>;
@group(1) @binding(2) var base_color_sampler: sampler;
@group(1) @binding(3) var metallic_roughness_texture: texture_2d<f32>;
@group(1) @binding(4) var metallic_roughness_sampler: sampler;
@group(1) @binding(5) var normal_texture: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var occlusion_texture: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emissive_texture: texture_2d<f32>;
@group(1) @binding(10) var emissive_sampler: sampler;
@group(1) @binding(11) var extra0_texture: texture_2d<f32>;
@group(1) @binding(12) var extra0_sampler: sampler;
@group(1) @binding(13) var extra1_texture: texture_2d<f32>;
@group(1) @binding(14) var extra1_sampler: sampler;
@group(1) @binding(15) var extra2_texture: texture_2d<f32>;
@group(1) @binding(16) var extra2_sampler: sampler;
@group(1) @binding(17) var extra3_texture: texture_2d<f32>;
@group(1) @binding(18) var extra3_sampler: sampler;
@group(1) @binding(19) var extra4_texture: texture_2d<f32>;
@group(1) @binding(20) var extra4_sampler: sampler;
@group(1) @binding(21) var extra5_texture: texture_2d<f32>;
@group(1) @binding(22) var extra5_sampler: sampler;

fn has(flag: u32) -> bool {
    return (material.flags & flag) != 0u;
}

fn texel(texture: texture_2d<f32>, filtering: sampler, binding: u32, uvs: vec4f) -> vec4f {
    let transform = material.uv_transforms[binding];
    let uv = vec2f(dot(transform.u, uvs), dot(transform.v, uvs)) + transform.offset.xy;
    // Jittered samples do their own averaging, so they can read a sharper level.
    return textureSampleBias(texture, filtering, uv, select(0.0, -0.8, view.sample_index > 0u));
}

fn base_color(in: Varyings) -> vec4f {
    var color = material.base_color;
    if RICH {
        color *= in.color;
    }
    if TEXTURES > 0u {
        color *= texel(base_color_texture, base_color_sampler, 0u, in.uvs);
    }
    return saturate(color);
}

// Whether alpha or the section box removes a fragment. A blended surface counts as solid from `blended_cutoff` up.
fn is_cut_out(position: vec3f, alpha: f32, blended_cutoff: f32) -> bool {
    let is_outside = any(position < view.section_min) | any(position > view.section_max);
    return (SECTION & is_outside) | (CUTOUT & (alpha < select(material.alpha_cutoff, blended_cutoff, has(BLENDED))));
}

// Tangent, bitangent and normal, turned round on a back face. Without normals a face is flat.
fn tangent_frame(in: Varyings, front_facing: bool) -> mat3x3f {
    let side = select(-1.0, 1.0, front_facing || !HAS_FACES);
    var flat = toward_eye(in.position);
    if HAS_FACES {
        flat = unit(cross(unit(dpdy(in.position)), unit(dpdx(in.position))));
    }
    let normal = select(flat * side, unit(in.normal), dot(in.normal, in.normal) > 1e-12);
    let tangent = unit(in.tangent.xyz - normal * dot(normal, in.tangent.xyz));
    return mat3x3f(tangent, cross(normal, tangent) * sign(in.tangent.w), normal) * side;
}

fn mapped_normal(frame: mat3x3f, encoded: vec3f, scale: f32) -> vec3f {
    let bent = encoded * 2.0 - 1.0;
    return unit(frame * vec3f(bent.xy * scale, max(bent.z, 1e-3)));
}

// Widens a highlight that is smaller than a pixel (Tokuyoshi and Kaplanyan 2019, "Improved Geometric Specular
// Antialiasing").
fn filtered_roughness(roughness: f32, normal: vec3f) -> f32 {
    let across = dpdx(normal);
    let down = dpdy(normal);
    let alpha = roughness * roughness;
    let spread = min(0.12 * (dot(across, across) + dot(down, down)), 0.1);
    return clamp(sqrt(sqrt(alpha * alpha + spread)), MIN_ROUGHNESS, 1.0);
}

fn material_surface(in: Varyings, front_facing: bool, frame: mat3x3f, color: vec3f) -> Surface {
    var surface = Surface(
        in.position, frame[2], color, material.metallic, material.roughness,
        min(material.dielectric_f0, vec3f(1.0)) * material.specular, material.specular, 1.0, material.emission,
    );
    if TEXTURES > 1u {
        let finish = texel(metallic_roughness_texture, metallic_roughness_sampler, 1u, in.uvs);
        let glossy = has(SPECULAR_GLOSSINESS);
        surface.metallic *= finish.b;
        surface.roughness = select(surface.roughness * finish.g, 1.0 - (1.0 - surface.roughness) * finish.a, glossy);
        surface.dielectric_f0 *= select(vec3f(1.0), finish.rgb, glossy);
        let bump = texel(normal_texture, normal_sampler, 2u, in.uvs).rgb;
        surface.normal = mapped_normal(frame, bump, material.normal_scale);
        let occlusion = texel(occlusion_texture, occlusion_sampler, 3u, in.uvs).r;
        surface.occlusion = mix(1.0, occlusion, material.occlusion_strength);
        surface.emission *= texel(emissive_texture, emissive_sampler, 4u, in.uvs).rgb;
    }
    let takes_light = !has(UNLIT) & (HAS_FACES || dot(in.normal, in.normal) > 1e-12);
    surface.roughness = filtered_roughness(surface.roughness, frame[2]) * f32(takes_light);

    // Squared so that, once encoded for the screen, the colour reads as a normal map does.
    let normal_color = surface.normal * 0.5 + 0.5;
    surface.base_color = select(surface.base_color, normal_color * normal_color, view.shading == SHADING_NORMALS);
    surface.base_color = select(surface.base_color, CLAY, view.shading == SHADING_SOLID);
    let side_color = select(BACK_FACE, FRONT_FACE, front_facing | !HAS_FACES);
    surface.base_color = select(surface.base_color, side_color, view.shading == SHADING_BACK_FACES);
    return surface;
}
