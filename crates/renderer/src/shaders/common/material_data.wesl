// A material's values as `MaterialUniform` lays them out. It has no bindings.

// The bits of `Material::flags`.
const UNLIT: u32 = 1u;
const BLENDED: u32 = 2u;
const SPECULAR_GLOSSINESS: u32 = 4u;


// The texture slots of the extensions, as indices into `Material::extra_of_slot`.
const SPECULAR: u32 = 0u;
const SPECULAR_COLOR: u32 = 1u;
const CLEARCOAT: u32 = 2u;
const CLEARCOAT_ROUGHNESS: u32 = 3u;
const CLEARCOAT_NORMAL: u32 = 4u;
const SHEEN_COLOR: u32 = 5u;
const SHEEN_ROUGHNESS: u32 = 6u;
const TRANSMISSION: u32 = 7u;
const THICKNESS: u32 = 8u;
const ANISOTROPY: u32 = 9u;
const IRIDESCENCE: u32 = 10u;
const IRIDESCENCE_THICKNESS: u32 = 11u;
const DIFFUSE_TRANSMISSION: u32 = 12u;
const DIFFUSE_TRANSMISSION_COLOR: u32 = 13u;

struct UvTransform {
    // Weights of the first set's u and v, and of the second set's.
    u: vec4f,
    v: vec4f,
    offset: vec4f,
}

struct Material {
    base_color: vec4f,
    emission: vec3f,
    alpha_cutoff: f32,
    dielectric_f0: vec3f,
    specular: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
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
    // For each of the extensions' texture slots, which of the extra textures holds it.
    extra_of_slot: array<vec4u, 4>,
    uv_transforms: array<UvTransform, 11>,
}
