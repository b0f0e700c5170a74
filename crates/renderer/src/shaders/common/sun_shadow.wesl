// Percentage-closer filtering in the finest cascade that holds the point. The taps lie on a spiral that turns from
// one sample of the picture to the next, so the penumbra is free of noise at once and smooth when refined.

import package::common::lights::{CASCADES, Cascade, lighting, shadow_maps, shadow_sampler};
import package::common::math::GOLDEN_ANGLE;
import package::common::view::{pixel_size_at, view};

const SHADOW_TAPS: u32 = 4u;
const PENUMBRA_TEXELS: f32 = 2.2;


fn shadow_coordinates(cascade: Cascade, position: vec3f) -> vec3f {
    let point = vec4f(position, 1.0);
    return vec3f(dot(cascade.u, point), dot(cascade.v, point), dot(cascade.depth, point));
}

fn sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    let texel = 1.0 / f32(textureDimensions(shadow_maps).x);
    var layer = 0u;
    for (var finer = 1u; finer < CASCADES; finer++) {
        let from_centre = abs(shadow_coordinates(lighting.cascades[finer], position).xy - 0.5);
        layer = select(layer, finer, max(from_centre.x, from_centre.y) < 0.5 - 12.0 * texel);
    }
    let cascade = lighting.cascades[layer];
    // The surface is lifted clear of the filter's footprint, and of its own level of detail's error.
    let facing = saturate(dot(normal, lighting.sun_direction));
    let footprint = cascade.texel_size * (0.6 + PENUMBRA_TEXELS * sqrt(1.0 - facing * facing));
    let lift = max(footprint, pixel_size_at(dot(position, view.forward)));
    let centre = shadow_coordinates(cascade, position + normal * lift + lighting.sun_direction * cascade.texel_size);

    let phase = fract(0.3 + f32(view.sample_index) * 0.618034);
    var lit = 0.0;
    for (var tap = 0u; tap < SHADOW_TAPS; tap++) {
        let angle = f32(tap) * GOLDEN_ANGLE + f32(view.sample_index) * 0.9;
        let radius = sqrt((f32(tap) + phase) / f32(SHADOW_TAPS)) * select(PENUMBRA_TEXELS, 1.1, view.sample_index == 0u);
        let uv = centre.xy + vec2f(cos(angle), sin(angle)) * radius * texel;
        lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, layer, centre.z);
    }
    return lit / f32(SHADOW_TAPS);
}
