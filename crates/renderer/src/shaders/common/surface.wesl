// What the shading function needs to know about a point, and how the G-buffer holds it in sixteen bytes.

import package::common::math::{decode_direction, encode_direction, max3};

// A bit for each of `Layers` that the material has.
override LAYERS: u32 = 0u;
override HAS_CLEARCOAT: bool = (LAYERS & 1u) != 0u;
override HAS_SHEEN: bool = (LAYERS & 2u) != 0u;
override HAS_TRANSMISSION: bool = (LAYERS & 4u) != 0u;
override HAS_ANISOTROPY: bool = (LAYERS & 8u) != 0u;
override HAS_IRIDESCENCE: bool = (LAYERS & 16u) != 0u;
override HAS_DISPERSION: bool = (LAYERS & 32u) != 0u;
override HAS_DIFFUSE_TRANSMISSION: bool = (LAYERS & 64u) != 0u;

const MIN_ROUGHNESS: f32 = 0.04;

struct Surface {
    position: vec3f,
    normal: vec3f,
    base_color: vec3f,
    metallic: f32,
    // Perceptual. Zero marks a surface that takes no light and shows its base colour.
    roughness: f32,
    // The reflectance of the non-metal part, head on and at a grazing angle.
    dielectric_f0: vec3f,
    dielectric_f90: f32,
    occlusion: f32,
    emission: vec3f,
}

// What only the forward pass can shade.
struct Layers {
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal: vec3f,
    sheen_color: vec3f,
    sheen_roughness: f32,
    transmission: f32,
    // The light that arrives through the surface from behind.
    transmitted: vec3f,
    anisotropy: f32,
    anisotropy_tangent: vec3f,
    iridescence: f32,
    iridescence_ior: f32,
    iridescence_thickness_nm: f32,
    diffuse_transmission: f32,
    diffuse_transmission_color: vec3f,
}

// Colours are stored as square roots, which spends the bits much as sRGB does.
fn pack_surface(surface: Surface) -> vec4u {
    let finish = vec4f(surface.metallic, surface.roughness, sqrt(surface.dielectric_f0.g), surface.dielectric_f90);
    return vec4u(
        pack4x8unorm(vec4f(sqrt(surface.base_color), surface.occlusion)),
        encode_direction(surface.normal),
        pack4x8unorm(finish),
        pack_radiance(surface.emission),
    );
}

fn unpack_surface(bits: vec4u, position: vec3f) -> Surface {
    let color = unpack4x8unorm(bits.x);
    let finish = unpack4x8unorm(bits.z);
    let f0 = vec3f(finish.z * finish.z);
    let normal = decode_direction(bits.y);
    let emission = unpack_radiance(bits.w);
    return Surface(position, normal, color.rgb * color.rgb, finish.x, finish.y, f0, finish.w, color.a, emission);
}

// Three nine-bit mantissas and a shared exponent.
fn pack_radiance(radiance: vec3f) -> u32 {
    let exponent = clamp(bitcast<u32>(max3(radiance)) >> 23u, 111u, 142u);
    let mantissas = vec3u(min(radiance * bitcast<f32>((262u - exponent) << 23u) + 0.5, vec3f(511.0)));
    return mantissas.r | (mantissas.g << 9u) | (mantissas.b << 18u) | ((exponent - 111u) << 27u);
}

fn unpack_radiance(bits: u32) -> vec3f {
    return vec3f(vec3u(bits, bits >> 9u, bits >> 18u) & vec3u(511u)) * bitcast<f32>(((bits >> 27u) + 103u) << 23u);
}
