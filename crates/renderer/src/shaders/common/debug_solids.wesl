// Cones, boxes and spheres are ray cast inside their screen rectangle, sixteen rays a pixel, so that their silhouettes
// and creases are smooth at any size.

import package::common::debug_paint::paint;
import package::common::math::{max3, unit};
import package::common::view::clip_from_pixel;

const CONE: f32 = 0.0;
const BOX: f32 = 1.0;
const RAYS: i32 = 16;

// In the solid's own space, the ray of the pixel `p` from the rectangle's corner starts at
// `origin + p.x * origin_dx + p.y * origin_dy`, level with the solid's centre; its direction is made likewise.
struct Solid {
    rectangle: vec4f,
    color: vec4f,
    origin: vec3f,
    kind: f32,
    origin_dx: vec3f,
    centre_distance: f32,
    origin_dy: vec3f,
    // The metres that one step along a ray covers: as many as a pixel does.
    step_size: f32,
    direction: vec3f,
    hidden_opacity: f32,
    direction_dx: vec3f,
    direction_dy: vec3f,
}

@group(1) @binding(1) var<storage> solids: array<Solid>;

struct SolidVaryings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) index: u32,
}

@vertex
fn vertex_solid(@builtin(vertex_index) corner: u32, @builtin(instance_index) index: u32) -> SolidVaryings {
    let rectangle = solids[index].rectangle;
    let pixel = select(rectangle.xy, rectangle.zw, vec2((corner & 1u) != 0u, corner >= 2u));
    return SolidVaryings(clip_from_pixel(pixel), index);
}

// Each of these gives the normal where the ray enters, zero for a miss, and how many steps along it that is.

fn cast_sphere(origin: vec3f, direction: vec3f) -> vec4f {
    let nearest = -dot(origin, direction) / dot(direction, direction);
    let passing = origin + direction * nearest;
    let inside = 1.0 - dot(passing, passing);
    let steps = nearest - sqrt(max(inside, 0.0) / dot(direction, direction));
    return vec4f((origin + direction * steps) * f32(inside > 0.0), steps);
}

fn cast_box(origin: vec3f, direction: vec3f) -> vec4f {
    let inverse = 1.0 / select(direction, vec3f(1e-12), abs(direction) < vec3f(1e-12));
    let entries = -origin * inverse - abs(inverse);
    let steps = max3(entries);
    let exit = -max3(origin * inverse - abs(inverse));
    return vec4f(select(vec3f(0.0), -sign(inverse), entries == vec3f(steps)) * f32(steps < exit), steps);
}

fn cast_cone(origin: vec3f, direction: vec3f) -> vec4f {
    let to_base = -origin.z / max(direction.z, 1e-12);
    if direction.z > 1e-12 && length(origin.xy + direction.xy * to_base) < 1.0 {
        return vec4f(0.0, 0.0, -1.0, to_base);
    }
    let from_tip = origin - vec3f(0.0, 0.0, 1.0);
    let signs = vec3f(1.0, 1.0, -1.0);
    let b = dot(from_tip * signs, direction);
    let c = dot(from_tip * signs, from_tip);
    let discriminant = b * b - dot(direction * signs, direction) * c;
    // This form of the entering root holds when the ray runs along the slope.
    let steps = c / (sqrt(max(discriminant, 0.0)) - b);
    let point = from_tip + direction * steps;
    let is_hit = discriminant >= 0.0 && point.z <= 0.0 && point.z >= -1.0;
    return select(vec4f(0.0), vec4f(point * signs, steps), is_hit);
}

@fragment
fn fragment_solid(in: SolidVaryings) -> @location(0) vec4f {
    let solid = solids[in.index];
    // Brightness, steps and rays that hit.
    var sum = vec3f(0.0);
    for (var ray = 0; ray < RAYS; ray++) {
        let within = fract((f32(ray) + 0.5) / f32(RAYS) * vec2f(1.0, 7.0)) - 0.5;
        let p = in.position.xy + within - solid.rectangle.xy;
        let origin = solid.origin + p.x * solid.origin_dx + p.y * solid.origin_dy;
        let direction = solid.direction + p.x * solid.direction_dx + p.y * solid.direction_dy;
        var hit: vec4f;
        if solid.kind == CONE {
            hit = cast_cone(origin, direction);
        } else if solid.kind == BOX {
            hit = cast_box(origin, direction);
        } else {
            hit = cast_sphere(origin, direction);
        }
        let on_screen = unit(hit.xyz * mat3x3f(solid.origin_dx, solid.origin_dy, direction));
        let brightness = 0.78 + 0.27 * dot(on_screen, vec3f(-0.3, -0.55, -0.78));
        sum += select(vec3f(0.0), vec3f(brightness, hit.w, 1.0), any(hit.xyz != vec3f(0.0)));
    }
    let mean = sum.xy / max(sum.z, 1.0);
    let color = vec4f(saturate(solid.color.rgb * mean.x), solid.color.a * sum.z / f32(RAYS));
    return paint(color, in.position.xy, solid.centre_distance + mean.y * solid.step_size, 1.0, solid.hidden_opacity);
}
