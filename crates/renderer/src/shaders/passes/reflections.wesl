// Screen-space reflections. Where a glossy pixel's reflected ray meets something in the picture, that takes the place
// of the environment (after McGuire and Mara 2014, "Efficient GPU Screen-Space Ray Tracing").

import package::common::lights::{albedo_table, screen_occlusion, smooth_sampler};
import package::common::math::{MAX_RADIANCE, PI, decode_direction, unit};
import package::common::reflection::{lobe_occlusion, reflection};
import package::common::response::respond;
import package::common::surface::{Layers, Surface, unpack_surface};
import package::common::view::{distance_from_depth, pixel_noise, pixel_size_at, position_at, project, toward_eye, view};

override STEPS: u32;

// Reflections fade out towards this roughness. `material_features.rs` has the same number.
const MAX_GLOSSY_ROUGHNESS: f32 = 0.45;
const BISECTIONS: u32 = 6u;
// The longest ray, in heights of the picture.
const MAX_RAY_LENGTH: f32 = 3.0;

@group(1) @binding(0) var depth_texture: texture_2d<f32>;
@group(1) @binding(1) var gbuffer: texture_2d<u32>;
@group(1) @binding(2) var lit_texture: texture_2d<f32>;
@group(1) @binding(3) var destination: texture_storage_2d<rgba16float, write>;

fn depth_at(pixel: vec2f) -> f32 {
    return textureLoad(depth_texture, vec2i(pixel), 0).r;
}

// The mirror direction. Later samples tilt the normal by the GGX distribution, less its tail, which blurs the image.
fn ray_direction(surface: Surface, pixel: vec2f) -> vec3f {
    let angle = 2.0 * PI * pixel_noise(pixel);
    let random = 0.7 * fract(dot(pixel, vec2f(0.7548777, 0.5698403)) + f32(view.sample_index) * 0.4142);
    let slope = surface.roughness * surface.roughness * sqrt(random / (1.0 - random)) * f32(view.sample_index > 0u);
    let across = unit(cross(surface.normal, view.right + 0.37 * view.up));
    let tilt = across * cos(angle) + cross(surface.normal, across) * sin(angle);
    return reflect(-toward_eye(surface.position), normalize(surface.normal + tilt * slope));
}

// The pixel that a ray meets, and how far to trust it. Depth is linear across the screen, so the ray is a line there.
fn trace(origin: vec3f, direction: vec3f, noise: f32) -> vec3f {
    let distance = dot(origin, view.forward);
    let to_near_plane = 0.95 * (distance - view.near) / max(-dot(direction, view.forward), 1e-6);
    let start = project(origin);
    var span = project(origin + direction * min(MAX_RAY_LENGTH * view.size_px.y * pixel_size_at(distance), to_near_plane))
        - start;
    let room = select(start.xy - 0.5, view.size_px - 0.5 - start.xy, span.xy > vec2f(0.0)) / max(abs(span.xy), vec2f(1e-6));
    span *= saturate(min(room.x, room.y));

    // The last point in front of the scene, and the first behind it.
    var front = start;
    var back = start;
    var is_hit = false;
    for (var step = 0u; (step < STEPS) & !is_hit; step++) {
        let along = (f32(step) + noise) / f32(STEPS);
        front = back;
        back = start + span * (along * sqrt(along));
        let depth = depth_at(back.xy);
        // A surface that was already in front of the last point is one that the ray passes behind.
        let nearest = min(distance_from_depth(front.z), distance_from_depth(back.z));
        let slack = pixel_size_at(nearest) * (4.0 + 3.0 * length(back.xy - front.xy));
        is_hit = (depth > max(back.z, 0.0)) & (distance_from_depth(depth) > nearest - slack);
    }
    for (var round = 0u; is_hit & (round < BISECTIONS); round++) {
        let middle = 0.5 * (front + back);
        let is_behind = depth_at(middle.xy) > middle.z;
        back = select(back, middle, is_behind);
        front = select(middle, front, is_behind);
    }
    let reached = distance_from_depth(back.z);
    let gap_px = (reached - distance_from_depth(depth_at(back.xy))) / pixel_size_at(reached);
    let faces_ray = dot(decode_direction(textureLoad(gbuffer, vec2i(back.xy), 0).y), direction) < 0.1;
    let border = min(back.xy, view.size_px - back.xy) / view.size_px.y;
    let trust = smoothstep(0.0, 0.06, min(border.x, border.y)) * saturate(2.0 - gap_px / (2.0 + 0.02 * view.size_px.y));
    return vec3f(back.xy, select(0.0, trust, is_hit & faces_ray));
}

@compute @workgroup_size(8, 8)
fn reflect_scene(@builtin(global_invocation_id) thread: vec3u) {
    let id = view.covered_corner + thread.xy;
    if any(id >= textureDimensions(depth_texture)) {
        return;
    }
    let pixel = vec2f(id) + 0.5;
    let depth = depth_at(pixel);
    let distance = distance_from_depth(depth);
    var surface = unpack_surface(textureLoad(gbuffer, id, 0), position_at(pixel, distance));
    // See `reflection_only` in `gbuffer.wesl`.
    let is_forward = surface.roughness == 0.0;
    surface.roughness = select(surface.roughness, surface.occlusion, is_forward);
    var lit = textureLoad(lit_texture, id, 0);
    // A loop of one round, because a software adapter skips loops but not branches.
    for (var is_due = (depth > 0.0) & (surface.roughness < MAX_GLOSSY_ROUGHNESS); is_due; is_due = false) {
        let origin = surface.position + surface.normal * 1.5 * pixel_size_at(distance);
        let hit = trace(origin, ray_direction(surface, pixel), select(1.0, 0.2 + 0.8 * pixel_noise(pixel.yx), view.sample_index > 0u));
        let response = respond(surface, Layers(), toward_eye(surface.position), albedo_table, smooth_sampler);
        let occlusion = min(select(surface.occlusion, 1.0, is_forward), screen_occlusion(pixel, distance));
        // If the ray was heading for the sun, then what it met casts a shadow here.
        let replaced = reflection(response.to_eye, surface.normal, surface.roughness, 0.0)
            * lobe_occlusion(response.n_dot_v, surface.roughness, occlusion);
        let found = textureLoad(lit_texture, vec2i(hit.xy), 0).rgb;
        let weight = hit.z * (1.0 - smoothstep(0.6 * MAX_GLOSSY_ROUGHNESS, MAX_GLOSSY_ROUGHNESS, surface.roughness));
        let rest = max(lit.rgb - response.specular * replaced * weight, vec3f(0.0));
        lit = vec4f(select(lit.rgb, min(rest + response.specular * found * weight, vec3f(MAX_RADIANCE)), weight > 0.0), lit.a);
    }
    textureStore(destination, id, lit);
}
