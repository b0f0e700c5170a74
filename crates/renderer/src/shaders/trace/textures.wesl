// Reads a material's textures from the atlas. One loop serves them all, so a hit pays only for those that it has.

import package::trace::bindings::{atlas, has_flag, linear_sampler, scene_texel};

// Whether any material has a texture.
override TEXTURED: bool = false;

// The parts of a texture's flags. `trace/materials.rs` has the same numbers.
const SLOT_BITS: u32 = 255u;
const SRGB: u32 = 256u;
const NEAREST: u32 = 512u;
// These two are for u. Twice each is for v.
const CLAMPS: u32 = 1024u;
const MIRRORS: u32 = 4096u;

// How many texels describe one texture.
const TEXTURE_TEXELS: u32 = 3u;

// What each texture multiplies its value by, or the direction that it holds.
struct Texels {
    base_color: vec4f,
    metallic: f32,
    roughness: f32,
    transmission: f32,
    emission: vec3f,
    normal: vec3f,
    glossiness: f32,
    specular: f32,
    specular_color: vec3f,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal: vec3f,
    sheen_color: vec3f,
    sheen_roughness: f32,
    anisotropy: vec3f,
    iridescence: f32,
    iridescence_thickness: f32,
    diffuse_transmission: f32,
    diffuse_transmission_color: vec3f,
}

fn linear_from_srgb(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded < vec3f(0.04045));
}

// `placement` is the image's corner, its size and its flags. A border of one texel round it holds the opposite edge.
fn sample_atlas(placement: vec3u, uv: vec2f) -> vec4f {
    let corner = vec2f(vec2i(vec2u(placement.x & 0xffffu, placement.x >> 16u)));
    let size = vec2f(vec2i(vec2u(placement.y & 0xffffu, placement.y >> 16u)));
    let flags = placement.z;
    let clamps = (vec2u(flags) & vec2u(CLAMPS, 2u * CLAMPS)) != vec2u(0u);
    let mirrors = (vec2u(flags) & vec2u(MIRRORS, 2u * MIRRORS)) != vec2u(0u);
    let wrapped = select(select(fract(uv), 1.0 - abs(2.0 * fract(0.5 * uv) - 1.0), mirrors), uv, clamps) * size;
    let inside = clamp(wrapped, vec2f(0.5), size - 0.5);
    let position = select(select(wrapped, inside, clamps | mirrors), floor(inside) + 0.5, has_flag(flags, NEAREST));
    let texel = textureSampleLevel(atlas, linear_sampler, (corner + position) / vec2f(textureDimensions(atlas)), 0.0);
    return vec4f(select(texel.rgb, linear_from_srgb(texel.rgb), has_flag(flags, SRGB)), texel.a);
}

// The cases are in the order of `SLOTS` in `trace/materials.rs`.
fn with_texel(texels: Texels, slot: u32, texel: vec4f) -> Texels {
    var out = texels;
    switch slot {
        case 0u { out.base_color = texel; }
        case 1u { out.metallic = texel.b; out.roughness = texel.g; }
        case 2u { out.transmission = texel.r; }
        case 3u { out.emission = texel.rgb; }
        case 4u { out.normal = texel.rgb; }
        case 5u { out.specular_color = texel.rgb; out.glossiness = texel.a; }
        case 6u { out.specular = texel.a; }
        case 7u { out.specular_color = texel.rgb; }
        case 8u { out.clearcoat = texel.r; }
        case 9u { out.clearcoat_roughness = texel.g; }
        case 10u { out.clearcoat_normal = texel.rgb; }
        case 11u { out.sheen_color = texel.rgb; }
        case 12u { out.sheen_roughness = texel.a; }
        case 13u { out.anisotropy = texel.rgb; }
        case 14u { out.iridescence = texel.r; }
        case 15u { out.iridescence_thickness = texel.g; }
        case 16u { out.diffuse_transmission = texel.a; }
        case 17u { out.diffuse_transmission_color = texel.rgb; }
        default {}
    }
    return out;
}

// Reads `count` textures, whose descriptions start at the texel `first`.
fn read_textures(first: u32, count: u32, uvs: vec4f) -> Texels {
    let white = vec3f(1.0);
    let flat = vec3f(0.5, 0.5, 1.0);
    var texels = Texels(
        vec4f(1.0), 1.0, 1.0, 1.0, white, flat, 1.0, 1.0, white, 1.0, 1.0, flat, white, 1.0, vec3f(1.0, 0.5, 1.0), 1.0,
        1.0, 1.0, white,
    );
    if TEXTURED && count > 0u {
        var at = first;
        loop {
            let u = bitcast<vec4f>(scene_texel(at));
            let v = bitcast<vec4f>(scene_texel(at + 1u));
            let placement = scene_texel(at + 2u);
            let chosen = vec3f(select(uvs.xy, uvs.zw, placement.w != 0u), 1.0);
            let texel = sample_atlas(placement.xyz, vec2f(dot(u.xyz, chosen), dot(v.xyz, chosen)));
            texels = with_texel(texels, placement.z & SLOT_BITS, texel);
            at += TEXTURE_TEXELS;
            if at >= first + count * TEXTURE_TEXELS {
                break;
            }
        }
    }
    return texels;
}
