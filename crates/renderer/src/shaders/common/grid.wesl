// An endless grid, found by meeting each pixel's ray with its plane. Lines fade before they crowd into moiré.

import package::common::view::{pixel_size_at, position_at, view};

struct Grid {
    // The plane's two axes, each with the eye's coordinate along it.
    u: vec4f,
    v: vec4f,
    // The normal and the eye's height.
    normal: vec4f,
    u_color: vec4f,
    v_color: vec4f,
    // The eye's coordinates less a whole number of the largest cells, so that they are exact far from the origin.
    wrapped_eye: vec2f,
    spacing: f32,
    // How far the finest lines have faded, as the view draws back towards the next power of ten.
    fade: f32,
}

@group(1) @binding(2) var<uniform> grid: Grid;

fn line_coverage(offset_px: vec2f, width_pt: f32) -> vec2f {
    return saturate(0.5 + 0.5 * width_pt * view.pixels_per_point - abs(offset_px));
}

fn grid_lines(point: vec2f, pixel_span: vec2f, spacing: f32) -> f32 {
    let cell_px = spacing / pixel_span;
    let offset_px = (fract(point / spacing + 0.5) - 0.5) * cell_px;
    let room = smoothstep(2.0, 18.0, sqrt(cell_px.x * cell_px.y) / view.pixels_per_point);
    let lines = line_coverage(offset_px, 1.0) * smoothstep(vec2f(2.0), vec2f(8.0), cell_px);
    return max(lines.x, lines.y) * room;
}

// Straight colour and opacity, then the distance from which the grid shows.
struct GridSample {
    color: vec4f,
    distance: f32,
}

fn grid_at(pixel: vec2f) -> GridSample {
    let start = position_at(pixel, 0.0);
    let step = select(view.forward, position_at(pixel, 1.0), view.perspective > 0.0);
    let descent = dot(step, grid.normal.xyz);
    let distance = -(grid.normal.w + dot(start, grid.normal.xyz)) / select(descent, 1e-9, abs(descent) < 1e-9);
    let point = (start + step * distance) * mat2x3f(grid.u.xyz, grid.v.xyz);
    let across = dpdx(point);
    let down = dpdy(point);
    let pixel_span = max(sqrt(across * across + down * down), vec2f(1e-18));

    let wrapped = point + grid.wrapped_eye;
    let fine = grid_lines(wrapped, pixel_span, grid.spacing) * mix(0.13, 0.0, grid.fade);
    let middle = grid_lines(wrapped, pixel_span, grid.spacing * 10.0) * mix(0.27, 0.13, grid.fade);
    let coarse = grid_lines(wrapped, pixel_span, grid.spacing * 100.0) * 0.27;
    var color = vec4f(vec3f(0.24), max(fine, max(middle, coarse)));
    // The line along u is where v is zero.
    let axes = line_coverage((point + vec2f(grid.u.w, grid.v.w)) / pixel_span, 1.4);
    color = mix(mix(color, grid.u_color, axes.y), grid.v_color, axes.x);

    let in_front = distance > 0.0 || view.perspective == 0.0;
    color.a *= smoothstep(0.0, 0.16, abs(descent) / length(step)) * f32(in_front);
    // A floor that lies in the plane hides the grid instead of fighting with it.
    let margin = 0.1 * fwidth(distance) + 0.05 * abs(pixel_size_at(distance));
    return GridSample(color, distance + margin);
}
