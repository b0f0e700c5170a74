// Screen-space reflections. Where a glossy pixel's reflected ray meets something in the picture, that takes the place
// of the environment (after McGuire and Mara 2014, "Efficient GPU Screen-Space Ray Tracing").

import package::common::lights::{albedo_table, screen_occlusion, smooth_sampler};
import package::common::math::{MAX_RADIANCE, PI, decode_direction, unit};
import package::common::reflection::{lobe_occlusion, reflection};
import package::common::response::respond;
import package::common::surface::{Layers, Surface, unpack_surface};
import package::common::view::{distance_from_depth, pixel_size_at, position_at, project, toward_eye, view};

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
// What `trace_rays` found, premultiplied by how far to trust it. Alpha is negative where the surface is not glossy.
@group(1) @binding(4) var hit_texture: texture_2d<f32>;

fn depth_at(pixel: vec2f) -> f32 {
    return textureLoad(depth_texture, vec2i(pixel), 0).r;
}

// Three numbers from 0 to 1 that repeat in blocks of four by four, which `resolve` averages.
fn block_noise(id: vec2u) -> vec3f {
    let cell = f32(((id.x & 3u) * 4u + (id.y & 3u) * 7u) & 15u);
    return fract(cell * vec3f(0.0625, 0.4375, 0.3125) + f32(view.sample_index) * vec3f(0.7549, 0.5698, 0.4142));
}

// The mirror direction about a normal that is tilted by the GGX distribution, less its tail.
fn ray_direction(surface: Surface, noise: vec2f) -> vec3f {
    let angle = 2.0 * PI * noise.x;
    let slope = surface.roughness * surface.roughness * sqrt(0.7 * noise.y / (1.0 - 0.7 * noise.y));
    let across = unit(cross(surface.normal, view.right + 0.37 * view.up));
    let tilt = across * cos(angle) + cross(surface.normal, across) * sin(angle);
    return reflect(-toward_eye(surface.position), normalize(surface.normal + tilt * slope));
}

// The pixel that a ray meets, and how far to trust it. Depth is linear across the screen, so the ray is a line there.
fn trace(origin: vec3f, direction: vec3f, noise: f32, steps: u32) -> vec3f {
    let distance = dot(origin, view.forward);
    let to_near_plane = 0.95 * (distance - view.near) / max(-dot(direction, view.forward), 1e-6);
    let start = project(origin);
    let reach = min(MAX_RAY_LENGTH * view.size_px.y * pixel_size_at(distance), to_near_plane);
    var span = project(origin + direction * reach) - start;
    let to_border = select(start.xy - 0.5, view.size_px - 0.5 - start.xy, span.xy > vec2f(0.0));
    let room = to_border / max(abs(span.xy), vec2f(1e-6));
    span *= saturate(min(room.x, room.y));

    // The last point in front of the scene, and the first behind it.
    var front = start;
    var back = start;
    var is_hit = false;
    for (var step = 0u; (step < steps) & !is_hit; step++) {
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

// The G-buffer's surface. One that the forward pass shades is read as `reflection_only` in `gbuffer.wesl` wrote it.
fn surface_at(id: vec2u) -> Surface {
    let pixel = vec2f(id) + 0.5;
    let depth = depth_at(pixel);
    var surface = unpack_surface(textureLoad(gbuffer, id, 0), position_at(pixel, distance_from_depth(depth)));
    let is_forward = surface.roughness == 0.0;
    surface.roughness = select(1.0, select(surface.roughness, surface.occlusion, is_forward), depth > 0.0);
    surface.occlusion = select(surface.occlusion, 1.0, is_forward);
    return surface;
}

@compute @workgroup_size(8, 8)
fn trace_rays(@builtin(global_invocation_id) thread: vec3u) {
    let id = view.covered_corner + thread.xy;
    if any(id >= textureDimensions(depth_texture)) {
        return;
    }
    let surface = surface_at(id);
    var found = vec4f(0.0, 0.0, 0.0, -1.0);
    if surface.roughness < MAX_GLOSSY_ROUGHNESS {
        // A software adapter runs both sides of a branch, but it does cut a loop short.
        let steps = select(0u, STEPS, surface.roughness < MAX_GLOSSY_ROUGHNESS);
        let noise = block_noise(id);
        let origin = surface.position + surface.normal * 1.5 * pixel_size_at(dot(surface.position, view.forward));
        let hit = trace(origin, ray_direction(surface, noise.xy), 0.2 + 0.8 * noise.z, steps);
        found = vec4f(textureLoad(lit_texture, vec2i(hit.xy), 0).rgb, 1.0) * hit.z;
    }
    textureStore(destination, id, found);
}

// The mean of the glossy pixels in a block of four by four round a pixel.
fn blurred_hit(id: vec2u, taps: i32) -> vec4f {
    let corner = vec2i(id) - 1 - vec2i(vec2u(view.sample_index, view.sample_index >> 1u) & vec2u(1u));
    var sum = vec4f(0.0);
    var count = 1e-4;
    for (var tap = 0; tap < taps; tap++) {
        let at = clamp(corner + vec2(tap & 3, tap >> 2u), vec2i(view.covered_corner), vec2i(view.size_px) - 1);
        let hit = textureLoad(hit_texture, at, 0);
        sum += select(vec4f(0.0), hit, hit.a >= 0.0);
        count += f32(hit.a >= 0.0);
    }
    return sum / count;
}

@compute @workgroup_size(8, 8)
fn resolve(@builtin(global_invocation_id) thread: vec3u) {
    let id = view.covered_corner + thread.xy;
    if any(id >= textureDimensions(depth_texture)) {
        return;
    }
    let surface = surface_at(id);
    var lit = textureLoad(lit_texture, id, 0);
    if surface.roughness < MAX_GLOSSY_ROUGHNESS {
        let blur = smoothstep(0.06, 0.14, surface.roughness) * f32(surface.roughness < MAX_GLOSSY_ROUGHNESS);
        let fade = 1.0 - smoothstep(0.6 * MAX_GLOSSY_ROUGHNESS, MAX_GLOSSY_ROUGHNESS, surface.roughness);
        let hit = mix(textureLoad(hit_texture, id, 0), blurred_hit(id, select(0, 16, blur > 0.0)), blur) * fade;
        let response = respond(surface, Layers(), toward_eye(surface.position), albedo_table, smooth_sampler);
        let occlusion = min(surface.occlusion, screen_occlusion(vec2f(id) + 0.5, dot(surface.position, view.forward)));
        // If the ray was heading for the sun, then what it met casts a shadow here.
        let replaced = reflection(response.to_eye, surface.normal, surface.roughness, 0.0)
            * lobe_occlusion(response.n_dot_v, surface.roughness, occlusion);
        let rest = max(lit.rgb - response.specular * replaced * hit.a, vec3f(0.0));
        lit = vec4f(min(rest + response.specular * hit.rgb, vec3f(MAX_RADIANCE)), lit.a);
    }
    textureStore(destination, id, lit);
}
