// Shapes arrive already projected, in pixels. Each tests itself against the scene's depth, and writes none.

import package::common::debug_paint::paint;
import package::common::debug_solids::{fragment_solid, vertex_solid};
import package::common::view::{clip_from_pixel, view};

struct Fill {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
    // Distance, and opacity when hidden.
    @location(1) depth: vec2f,
}

@vertex
fn vertex_fill(@location(0) clip: vec4f, @location(1) color: vec4f, @location(2) depth: vec4f) -> Fill {
    return Fill(clip, color, depth.xy);
}

@fragment
fn fragment_fill(in: Fill) -> @location(0) vec4f {
    return paint(in.color, in.position.xy, in.depth.x, 1.0, in.depth.y);
}

// A segment with round ends. A dot is a segment of no length.
struct Stroke {
    @location(0) @interpolate(flat) ends: vec4f,
    // Where a curve goes on past an end, the direction across whose mitre the next segment takes over; else zero.
    @location(1) @interpolate(flat) joints: vec4f,
    @location(2) @interpolate(flat) color: vec4f,
    // The distance of each end, half the width, and opacity when hidden.
    @location(3) @interpolate(flat) shape: vec4f,
}

struct StrokeVaryings {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) ends: vec4f,
    @location(1) @interpolate(flat) joints: vec4f,
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) @interpolate(flat) shape: vec4f,
}

@vertex
fn vertex_stroke(@builtin(vertex_index) corner: u32, stroke: Stroke) -> StrokeVaryings {
    let span = stroke.ends.zw - stroke.ends.xy;
    let along = select(vec2f(1.0, 0.0), normalize(span), dot(span, span) > 1e-8) * (stroke.shape.z + 1.0);
    let end = select(stroke.ends.xy - along, stroke.ends.zw + along, corner >= 2u);
    let pixel = end + vec2f(-along.y, along.x) * (f32(corner & 1u) * 2.0 - 1.0);
    return StrokeVaryings(clip_from_pixel(pixel), stroke.ends, stroke.joints, stroke.color, stroke.shape);
}

@fragment
fn fragment_stroke(@builtin(position) pixel: vec4f, stroke: Stroke) -> @location(0) vec4f {
    let from_start = pixel.xy - stroke.ends.xy;
    let span = stroke.ends.zw - stroke.ends.xy;
    let along = saturate(dot(from_start, span) / max(dot(span, span), 1e-8));
    let coverage = saturate(stroke.shape.z + 0.5 - length(from_start - span * along));
    // Neighbours make the same test with opposite outcomes, so no pixel is missed or painted twice.
    let is_ours = dot(from_start, stroke.joints.xy) >= -1e-6 && dot(pixel.xy - stroke.ends.zw, stroke.joints.zw) < 1e-6;
    let ends = stroke.shape.xy;
    let distance = select(mix(ends.x, ends.y, along), 1.0 / mix(1.0 / ends.x, 1.0 / ends.y, along), view.perspective > 0.0);
    let color = paint(stroke.color, pixel.xy, distance, 2.0 + 2.0 * stroke.shape.z, stroke.shape.w);
    return color * coverage * f32(is_ours);
}
