// Shades what the G-buffer cannot hold: layered, transmissive and blended materials, and the see-through modes.

import package::common::lights::{albedo_table, lighting, smooth_sampler};
import package::common::material::{
    HAS_FACES, base_color, extra0_sampler, extra0_texture, extra1_sampler, extra1_texture, extra2_sampler,
    extra2_texture, extra3_sampler, extra3_texture, extra4_sampler, extra4_texture, extra5_sampler, extra5_texture,
    filtered_roughness, has, is_cut_out, mapped_normal, material, material_surface, tangent_frame, texel,
};
import package::common::material_data::{
    ANISOTROPY, BLENDED, CLEARCOAT, CLEARCOAT_NORMAL, CLEARCOAT_ROUGHNESS, DIFFUSE_TRANSMISSION,
    DIFFUSE_TRANSMISSION_COLOR, IRIDESCENCE, IRIDESCENCE_THICKNESS, SHEEN_COLOR, SHEEN_ROUGHNESS, SPECULAR,
    SPECULAR_COLOR, SPECULAR_GLOSSINESS, THICKNESS, TRANSMISSION,
};
import package::common::math::{luminance, max3, unit};
import package::common::mesh::{Varyings, vertex_plain, vertex_rich};
import package::common::response::respond;
import package::common::row::{InstanceRow, linear_part, rows};
import package::common::shade::shade;
import package::common::surface::{HAS_DIFFUSE_TRANSMISSION, HAS_DISPERSION, HAS_TRANSMISSION, Layers, Surface};
import package::common::view::{SHADING_WIREFRAME, project, toward_eye, view};

// How many textures the extensions have.
override EXTRA_TEXTURES: u32;
// Whether the picture has no background, so that glass is as clear as what lies behind it.
override TRANSPARENT: bool = false;
// Whether to draw only the blended fragments behind `peeled_depth`.
override BEHIND_PEELED: bool = false;

@group(3) @binding(0) var behind_texture: texture_2d<f32>;
// Blended surfaces bind this in its place: the depth of the last layer that was peeled off.
@group(3) @binding(0) var peeled_depth: texture_2d<f32>;

var<private> extras: array<vec4f, 6>;

fn read_extras(uvs: vec4f) {
    if EXTRA_TEXTURES > 0u { extras[0] = texel(extra0_texture, extra0_sampler, 5u, uvs); }
    if EXTRA_TEXTURES > 1u { extras[1] = texel(extra1_texture, extra1_sampler, 6u, uvs); }
    if EXTRA_TEXTURES > 2u { extras[2] = texel(extra2_texture, extra2_sampler, 7u, uvs); }
    if EXTRA_TEXTURES > 3u { extras[3] = texel(extra3_texture, extra3_sampler, 8u, uvs); }
    if EXTRA_TEXTURES > 4u { extras[4] = texel(extra4_texture, extra4_sampler, 9u, uvs); }
    if EXTRA_TEXTURES > 5u { extras[5] = texel(extra5_texture, extra5_sampler, 10u, uvs); }
}

fn extra_or(slot: u32, absent: vec4f) -> vec4f {
    let index = material.extra_of_slot[slot / 4u][slot % 4u];
    var found = absent;
    for (var candidate = 0u; candidate < EXTRA_TEXTURES; candidate++) {
        found = select(found, extras[candidate], candidate == index);
    }
    return found;
}

fn extra(slot: u32) -> vec4f {
    return extra_or(slot, vec4f(1.0));
}

// The world length of one mesh unit along a world direction. It is zero across a mesh that is scaled flat.
fn scale_along(row: InstanceRow, direction: vec3f) -> f32 {
    let size = max(max3(vec3f(length(row.x.xyz), length(row.y.xyz), length(row.z.xyz))), 1e-30);
    let m = linear_part(row) * (1.0 / size);
    let cofactor = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return size * abs(dot(m[0], cofactor[0])) / max(length(direction * cofactor), 1e-12);
}

// Follows the refracted ray through the volume and looks up the picture so far where it leaves. Alpha is how much of
// the background is hidden or absorbed on the way.
fn refracted_light(surface: Surface, row: InstanceRow, ior: f32) -> vec4f {
    let direction = refract(-toward_eye(surface.position), surface.normal, 1.0 / ior);
    // Thickness is in the mesh's units, and absorption in the world's.
    let path = material.thickness * extra(THICKNESS).g * scale_along(row, direction);
    let uv = project(surface.position + direction * path).xy / view.size_px;
    let blur_px = surface.roughness * surface.roughness * saturate(2.0 * ior - 2.0) * 0.3 * view.size_px.y;
    let behind = textureSampleLevel(behind_texture, smooth_sampler, uv, log2(max(blur_px, 1.0)));
    let passing = exp(-material.absorption * path);
    return vec4f(behind.rgb * passing, mix(1.0, behind.a, luminance(passing)));
}

// With dispersion, red is bent less than green and blue more, as KHR_materials_dispersion specifies.
fn light_from_behind(surface: Surface, row: InstanceRow) -> vec4f {
    var light = refracted_light(surface, row, material.ior);
    if HAS_DISPERSION {
        let half_spread = (material.ior - 1.0) * 0.025 * material.dispersion;
        light.r = refracted_light(surface, row, max(material.ior - half_spread, 1.0)).r;
        light.b = refracted_light(surface, row, material.ior + half_spread).b;
    }
    return light;
}

fn material_layers(in: Varyings, frame: mat3x3f, surface: Surface) -> Layers {
    var layers: Layers;
    layers.clearcoat = material.clearcoat * extra(CLEARCOAT).r;
    layers.clearcoat_roughness = filtered_roughness(material.clearcoat_roughness * extra(CLEARCOAT_ROUGHNESS).g, frame[2]);
    let coat_bump = extra_or(CLEARCOAT_NORMAL, vec4f(0.5, 0.5, 1.0, 1.0)).rgb;
    layers.clearcoat_normal = mapped_normal(frame, coat_bump, material.clearcoat_normal_scale);
    layers.sheen_color = material.sheen_color * extra(SHEEN_COLOR).rgb;
    layers.sheen_roughness = max(material.sheen_roughness * extra(SHEEN_ROUGHNESS).a, 0.1);
    if HAS_DIFFUSE_TRANSMISSION {
        let path = material.thickness * extra(THICKNESS).g * scale_along(rows[in.row], surface.normal);
        let color = material.diffuse_transmission_color * extra(DIFFUSE_TRANSMISSION_COLOR).rgb;
        layers.diffuse_transmission = material.diffuse_transmission * extra(DIFFUSE_TRANSMISSION).a;
        layers.diffuse_transmission_color = color * exp(-material.absorption * path);
    }

    let grain = extra_or(ANISOTROPY, vec4f(1.0, 0.5, 1.0, 1.0));
    let turn = material.anisotropy_direction;
    let along = frame * vec3f(mat2x2f(turn, vec2f(-turn.y, turn.x)) * (grain.rg * 2.0 - 1.0), 0.0);
    layers.anisotropy_tangent = unit(along - surface.normal * dot(along, surface.normal));
    layers.anisotropy = material.anisotropy * grain.b * length(layers.anisotropy_tangent);

    let thickness = material.iridescence_thickness_nm;
    layers.iridescence_thickness_nm = mix(thickness.x, thickness.y, extra(IRIDESCENCE_THICKNESS).g);
    layers.iridescence = material.iridescence * extra(IRIDESCENCE).r * saturate(layers.iridescence_thickness_nm / 10.0);
    layers.iridescence_ior = material.iridescence_ior;
    return layers;
}

// Everything that the material says about a fragment, except its transmission.
struct MaterialSample {
    surface: Surface,
    layers: Layers,
    alpha: f32,
}

fn sample_material(in: Varyings, front_facing: bool) -> MaterialSample {
    let color = base_color(in);
    let frame = tangent_frame(in, front_facing);
    var surface = material_surface(in, front_facing, frame, color.rgb);
    if EXTRA_TEXTURES > 0u {
        read_extras(in.uvs);
        surface.dielectric_f90 *= extra(SPECULAR).a;
        let tinted = min(material.dielectric_f0 * extra(SPECULAR_COLOR).rgb, vec3f(1.0)) * surface.dielectric_f90;
        surface.dielectric_f0 = select(tinted, surface.dielectric_f0, has(SPECULAR_GLOSSINESS));
    }
    return MaterialSample(surface, material_layers(in, frame, surface), color.a);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    var found = sample_material(in, front_facing);
    var coverage = 1.0;
    if HAS_TRANSMISSION {
        let behind = light_from_behind(found.surface, rows[in.row]);
        found.layers.transmission = material.transmission * extra(TRANSMISSION).r;
        found.layers.transmitted = behind.rgb;
        if TRANSPARENT {
            let to_eye = toward_eye(in.position);
            let through = respond(found.surface, found.layers, to_eye, albedo_table, smooth_sampler).through;
            coverage = mix(1.0, behind.a, luminance(through));
        }
    }
    if is_cut_out(in.position, found.alpha, 1e-3) {
        discard;
    }
    return vec4f(shade(found.surface, found.layers, in.clip.xy), coverage) * select(1.0, found.alpha, has(BLENDED));
}

@fragment
fn fragment_blended(in: Varyings, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    let found = sample_material(in, front_facing);
    let is_peeled = BEHIND_PEELED && in.clip.z >= textureLoad(peeled_depth, vec2i(in.clip.xy), 0).r;
    if is_cut_out(in.position, found.alpha, 1e-3) | is_peeled {
        discard;
    }
    return vec4f(shade(found.surface, found.layers, in.clip.xy), 1.0) * found.alpha;
}

// Wireframe and x-ray. One colour for everything, so the order of drawing does not matter.
@fragment
fn fragment_see_through(in: Varyings, @builtin(front_facing) front_facing: bool) -> @location(0) vec4f {
    let edge_on = 1.0 - abs(dot(tangent_frame(in, front_facing)[2], toward_eye(in.position)));
    let opacity = select(0.07 + 0.5 * edge_on * edge_on, 0.6, (view.shading == SHADING_WIREFRAME) | !HAS_FACES);
    let on_light = lighting.background_top.g + lighting.background_bottom.g > 0.5;
    if is_cut_out(in.position, 1.0, 0.0) {
        discard;
    }
    return vec4f(select(vec3f(0.5, 0.58, 0.68), vec3f(0.01, 0.016, 0.03), on_light), 1.0) * opacity;
}
