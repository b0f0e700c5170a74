// The vertex stage of every pass that draws meshes.

import package::common::math::{NO_NORMAL, decode_direction, unit};
import package::common::row::{eye_from_local, linear_part, rows};
import package::common::view::view;

// Whether vertices carry a tangent, texture coordinates and a colour.
override RICH: bool;
// Whether each four vertices are one point, to be spread into a square.
override SQUARES: bool;

const POINT_SIZE_PT: f32 = 3.0;


struct Vertex {
    @builtin(vertex_index) number: u32,
    @location(0) row: u32,
    @location(1) position: vec3f,
    @location(2) normal: u32,
}

struct Attributes {
    @location(3) uvs: vec4f,
    @location(4) tangent: vec4f,
    @location(5) color: vec4f,
}

struct Varyings {
    // Invariant, because the forward pass draws over the G-buffer's depth.
    @builtin(position) @invariant clip: vec4f,
    @location(0) position: vec3f,
    // Zero where the mesh has none.
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) tangent: vec4f,
    @location(4) color: vec4f,
    @location(5) @interpolate(flat) row: u32,
}

fn transform(vertex: Vertex, attributes: Attributes) -> Varyings {
    let row = rows[vertex.row];
    let position = eye_from_local(row, vertex.position);
    // The cofactor matrix keeps normals right under shear, and exists even when a scale is zero.
    let m = linear_part(row);
    let cofactor = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let handedness = select(1.0, -1.0, dot(m[0], cofactor[0]) < 0.0);
    let normal = unit(cofactor * decode_direction(vertex.normal)) * select(handedness, 0.0, vertex.normal == NO_NORMAL);
    let tangent = vec4f(unit(m * attributes.tangent.xyz), attributes.tangent.w * handedness);
    var clip = view.clip_from_eye * vec4f(position, 1.0);
    if SQUARES {
        let corner = vec2f(vec2(vertex.number, vertex.number >> 1u) & vec2(1u)) * 2.0 - 1.0;
        clip += vec4f(corner * POINT_SIZE_PT * view.pixels_per_point / view.size_px * clip.w, 0.0, 0.0);
    }
    return Varyings(clip, position, normal, attributes.uvs, tangent, attributes.color, vertex.row);
}

@vertex
fn vertex_plain(vertex: Vertex) -> Varyings {
    return transform(vertex, Attributes(vec4f(0.0), vec4f(0.0), vec4f(1.0)));
}

@vertex
fn vertex_rich(vertex: Vertex, attributes: Attributes) -> Varyings {
    return transform(vertex, attributes);
}
