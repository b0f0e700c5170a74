// Percentage-closer filtering of the shadow maps. The taps lie on a spiral that turns from one sample of the picture to
// the next, so a narrow penumbra is free of noise at once and smooth when refined.

import package::common::lights::{CASCADES, Cascade, MAX_SHADOWED_LIGHTS, lighting, shadow_maps, shadow_sampler};
import package::common::math::{GOLDEN_ANGLE, PI, unit};
import package::common::view::{pixel_noise, pixel_size_at, view};

const SHADOW_TAPS: u32 = 4u;
const PENUMBRA_TEXELS: f32 = 2.2;
// The widest penumbra, as a share of a cascade's side.
const MAX_PENUMBRA: f32 = 0.06;

fn shadow_texel() -> f32 {
    return 1.0 / f32(textureDimensions(shadow_maps).x);
}

// A tap of the narrow filter, in texels.
fn narrow_tap(tap: u32) -> vec2f {
    let phase = fract(0.3 + f32(view.sample_index) * 0.618034);
    let angle = f32(tap) * GOLDEN_ANGLE + f32(view.sample_index) * 0.9;
    let radius = sqrt((f32(tap) + phase) / f32(SHADOW_TAPS)) * select(PENUMBRA_TEXELS, 1.1, view.sample_index == 0u);
    return vec2f(cos(angle), sin(angle)) * radius;
}

// Moves a point clear of the filter's footprint, and of the error of its own level of detail.
fn lifted(position: vec3f, normal: vec3f, to_light: vec3f, texel_size: f32) -> vec3f {
    let facing = saturate(dot(normal, to_light));
    let footprint = texel_size * (0.6 + PENUMBRA_TEXELS * sqrt(1.0 - facing * facing));
    return position + normal * max(footprint, pixel_size_at(dot(position, view.forward))) + to_light * texel_size;
}

fn shadow_coordinates(cascade: Cascade, position: vec3f) -> vec3f {
    let point = vec4f(position, 1.0);
    return vec3f(dot(cascade.u, point), dot(cascade.v, point), dot(cascade.depth, point));
}

// The finest cascade that holds a point with `margin` of its side to spare.
fn cascade_at(position: vec3f, margin: f32) -> u32 {
    var layer = 0u;
    for (var finer = 1u; finer < CASCADES; finer++) {
        let from_centre = abs(shadow_coordinates(lighting.cascades[finer], position).xy - 0.5);
        layer = select(layer, finer, max(from_centre.x, from_centre.y) < 0.5 - margin);
    }
    return layer;
}

// The share of the sun that reaches a point, with a narrow penumbra.
fn sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    let layer = cascade_at(position, 12.0 * shadow_texel());
    let cascade = lighting.cascades[layer];
    let centre = shadow_coordinates(cascade, lifted(position, normal, lighting.sun_direction, cascade.texel_size));
    var lit = 0.0;
    for (var tap = 0u; tap < SHADOW_TAPS; tap++) {
        let uv = centre.xy + narrow_tap(tap) * shadow_texel();
        lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, layer, centre.z);
    }
    return lit / f32(SHADOW_TAPS);
}

// A tap within the unit disc.
fn disc_tap(tap: u32, count: u32, noise: f32) -> vec2f {
    let angle = f32(tap) * GOLDEN_ANGLE + noise * 2.0 * PI;
    return vec2f(cos(angle), sin(angle)) * sqrt((f32(tap) + fract(noise * 7.0)) / f32(count));
}

// The share of the sun that reaches a point, with a penumbra that widens away from the caster (Fernando 2005,
// "Percentage-Closer Soft Shadows").
fn soft_sun_visibility(position: vec3f, normal: vec3f, pixel: vec2f, taps: u32) -> f32 {
    let layer = cascade_at(position, MAX_PENUMBRA);
    let cascade = lighting.cascades[layer];
    let centre = shadow_coordinates(cascade, lifted(position, normal, lighting.sun_direction, cascade.texel_size));
    // Taps follow the receiver's plane, or a wide filter would find the surface in its own shadow.
    let slopes = vec2f(dot(normal, unit(cascade.u.xyz)), dot(normal, unit(cascade.v.xyz)));
    let depth_per_uv = length(cascade.depth.xyz) * cascade.texel_size / shadow_texel();
    let gradient = -slopes * depth_per_uv / max(dot(normal, lighting.sun_direction), 0.05);
    let noise = pixel_noise(pixel);

    let search = clamp(0.5 * lighting.sun_spread, PENUMBRA_TEXELS * shadow_texel(), MAX_PENUMBRA);
    var blockers = vec2f(0.0);
    for (var tap = 0u; tap < taps; tap++) {
        // The taps crowd towards the middle, where near casters are.
        let offset = disc_tap(tap, taps, noise) * search * f32(tap) / f32(taps);
        let at = vec2u(clamp(centre.xy + offset, vec2f(0.0), vec2f(0.9999)) / shadow_texel());
        let depth = textureLoad(shadow_maps, at, layer, 0);
        let gap = depth - centre.z - dot(gradient, offset);
        blockers += select(vec2f(0.0), vec2f(gap, 1.0), gap > 0.0 && depth > 0.0);
    }
    let width = blockers.x / max(blockers.y, 1.0) / depth_per_uv * lighting.sun_spread;
    let radius = clamp(width, PENUMBRA_TEXELS * shadow_texel(), search);

    var lit = 0.0;
    for (var tap = 0u; tap < taps; tap++) {
        let offset = disc_tap(tap, taps, noise) * radius;
        let depth = max(centre.z + dot(gradient, offset), 0.0);
        lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, centre.xy + offset, layer, depth);
    }
    return select(1.0, lit / f32(taps), all(abs(centre.xy - 0.5) < vec2f(0.5)));
}

// The share of one of the first lights that reaches a point. `light/light_shadow.rs` sets up the same views.
fn light_visibility(index: u32, position: vec3f, normal: vec3f, to_light: vec3f) -> f32 {
    let shadow = lighting.light_shadows[index % MAX_SHADOWED_LIGHTS];
    let is_directional = shadow.near < 0.0;
    let is_cube = all(shadow.axis == vec3f(0.0));
    let grid = f32(lighting.atlas_grid);
    let tile_texel = shadow_texel() * grid;
    let scale = select(length(position - shadow.origin), 1.0, is_directional);
    let offset = lifted(position, normal, to_light, 2.0 * shadow.half_width * scale * tile_texel) - shadow.origin;

    let size = abs(offset);
    let major = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    let major_axis = vec3f(vec3u(major) == vec3u(0u, 1u, 2u));
    let is_negative = dot(offset, major_axis) < 0.0;
    let forward = select(shadow.axis, select(major_axis, -major_axis, is_negative), is_cube);
    let tile = shadow.first_tile + select(0u, 2u * major + u32(is_negative), is_cube);
    let right = normalize(cross(forward, select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), abs(forward.y) > 0.9)));
    let local = offset * mat3x3f(right, cross(forward, right), forward);

    let divisor = select(max(local.z, shadow.near), 1.0, is_directional);
    let in_tile = 0.5 + 0.5 * local.xy / (shadow.half_width * divisor);
    let linear_depth = saturate((shadow.far - local.z) / (shadow.far - shadow.near));
    let depth = linear_depth * select(shadow.near / divisor, 1.0, is_directional);
    let row = tile / lighting.atlas_grid;
    let corner = vec2f(vec2(tile, row) % lighting.atlas_grid);
    let layer = lighting.atlas_layer + row / lighting.atlas_grid;
    var lit = 0.0;
    for (var tap = 0u; tap < SHADOW_TAPS; tap++) {
        let inside = clamp(in_tile + narrow_tap(tap) * tile_texel, vec2f(tile_texel), vec2f(1.0 - tile_texel));
        lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, (corner + inside) / grid, layer, depth);
    }
    return lit / f32(SHADOW_TAPS);
}
