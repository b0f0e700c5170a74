// The point of view, bound by every pass. All positions are in "eye space": the world's axes, with the eye as origin.
// Depth is reversed, and zero where nothing was drawn.
//
// No shader may branch or loop on uniforms alone: use an override, `select`, or `&` and `|`. Mesa 22's software driver
// recompiles such a shader each time it is bound, and keeps every copy.

const SHADING_LIT: u32 = 0u;
const SHADING_ALBEDO: u32 = 1u;
const SHADING_SOLID: u32 = 2u;
const SHADING_WIREFRAME: u32 = 3u;
const SHADING_NORMALS: u32 = 4u;
const SHADING_X_RAY: u32 = 5u;
const SHADING_BACK_FACES: u32 = 6u;

// A distance that stands for no surface.
const NOWHERE: f32 = 1e30;

struct View {
    clip_from_eye: mat4x4f,
    eye_cell: vec3i,
    shading: u32,
    eye_remainder: vec3f,
    // 1 for a perspective view, 0 for an orthographic one.
    perspective: f32,
    right: vec3f,
    // Metres that a pixel covers at a distance of one metre.
    pixel_size: f32,
    up: vec3f,
    sample_index: u32,
    forward: vec3f,
    pixels_per_point: f32,
    size_px: vec2f,
    jitter_px: vec2f,
    near: f32,
    far: f32,
    // The corner of the pixels that the scene may cover. Compute passes start there.
    covered_corner: vec2u,
    // The section box, outside which nothing is drawn.
    section_min: vec3f,
    // The height of the ground that catches shadows.
    ground_height: f32,
    section_max: vec3f,
    covered_end: vec2u,
}

@group(0) @binding(0) var<uniform> view: View;

fn pixel_size_at(distance: f32) -> f32 {
    return view.pixel_size * select(1.0, distance, view.perspective > 0.0);
}

// How far in front of the eye a depth buffer value lies.
fn distance_from_depth(depth: f32) -> f32 {
    let in_perspective = view.near / max(mix(view.near / view.far, 1.0, depth), 1e-30);
    return select(mix(view.far, view.near, depth), in_perspective, view.perspective > 0.0);
}

fn position_at(pixel: vec2f, distance: f32) -> vec3f {
    let across = (pixel + view.jitter_px - 0.5 * view.size_px) * pixel_size_at(distance);
    return view.right * across.x - view.up * across.y + view.forward * distance;
}

// The pixel and the depth of a position.
fn project(position: vec3f) -> vec3f {
    let clip = view.clip_from_eye * vec4f(position, 1.0);
    let normalised = clip.xyz / max(clip.w, 1e-20);
    return vec3f((normalised.xy * vec2f(0.5, -0.5) + 0.5) * view.size_px, normalised.z);
}

// How far in front of the eye a pixel's ray meets the ground from above, or `NOWHERE`.
fn ground_distance(pixel: vec2f) -> f32 {
    let start = position_at(pixel, 0.0).y;
    let step = select(view.forward.y, position_at(pixel, 1.0).y, view.perspective > 0.0);
    let distance = (view.ground_height - start) / min(step, -1e-6);
    return select(NOWHERE, distance, (step < -1e-6) & ((distance > 0.0) | (view.perspective == 0.0)));
}

// Noise from 0 to 1 that differs between neighbouring pixels and between samples (Jimenez 2014, "Next Generation Post
// Processing in Call of Duty: Advanced Warfare").
fn pixel_noise(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))) + f32(view.sample_index) * 0.618034);
}

fn clip_from_pixel(pixel: vec2f) -> vec4f {
    return vec4f((pixel / view.size_px * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.5, 1.0);
}

fn toward_eye(position: vec3f) -> vec3f {
    return -normalize(select(view.forward, position, view.perspective > 0.0));
}

// Right, up and forward.
fn along_view_axes(vector: vec3f) -> vec3f {
    return vector * mat3x3f(view.right, view.up, view.forward);
}
