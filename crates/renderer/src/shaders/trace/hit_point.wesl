// The geometry at a hit: its vertices' attributes, interpolated and taken to the world.

import package::common::math::{decode_direction, max3, unit};
import package::trace::bindings::{has_flag, scene_floats, scene_texel, scene_words};
import package::trace::traversal::{HAS_WIDE_VERTICES, Hit};

// Whether any mesh has colours or a second set of texture coordinates.
override WIDE_VERTICES: bool = false;

// No unit vector is encoded as this. `prepare/vertex.rs` has the same value.
const NO_DIRECTION: u32 = 0x80008000u;
// How far a new ray starts from its surface, as a share of the largest coordinate involved: about 16 roundings.
const RAY_OFFSET: f32 = 2e-6;

struct Corner {
    position: vec3f,
    // Zero where the mesh has none.
    normal: vec3f,
    tangent: vec4f,
    uvs: vec4f,
    color: vec4f,
}

// What a material needs to know of a hit.
struct HitAttributes {
    material: u32,
    instance_flags: u32,
    uvs: vec4f,
    color: vec4f,
}

struct HitPoint {
    attributes: HitAttributes,
    position: vec3f,
    // The triangle's own normal, on the side that the ray came from.
    face_normal: vec3f,
    // Tangent, bitangent and normal, turned round on a back face.
    frame: mat3x3f,
    // How far from the surface a ray must start so as not to hit it again.
    offset: f32,
    // From the flat triangle to the curved surface that its normals describe.
    bulge: vec3f,
}

fn is_back(hit: Hit) -> bool {
    return has_flag(hit.triangle, 1u);
}

fn direction_or_zero(bits: u32) -> vec3f {
    return decode_direction(bits) * f32(bits != NO_DIRECTION);
}

fn load_corner(hit: Hit, instance_flags: u32, corner: u32) -> Corner {
    let record = hit.triangle >> 2u;
    let in_leaf = scene_words(record, select(corner, 3u - corner, has_flag(hit.triangle, 2u)));
    let vertex = record * 4u + (in_leaf.w & 0x3fffffffu);
    let narrow = scene_texel(vertex);
    let tangent = vec4f(direction_or_zero(narrow.y), select(1.0, -1.0, has_flag(narrow.y, 1u)));
    var uvs = vec4f(bitcast<vec2f>(narrow.zw), 0.0, 0.0);
    var color = vec4f(1.0);
    if WIDE_VERTICES && has_flag(instance_flags, HAS_WIDE_VERTICES) {
        let wide = scene_texel(vertex + 1u);
        uvs = vec4f(uvs.xy, bitcast<vec2f>(wide.xy));
        color = vec4f(unpack2x16unorm(wide.z), unpack2x16unorm(wide.w));
    }
    return Corner(bitcast<vec3f>(in_leaf.xyz), direction_or_zero(narrow.x), tangent, uvs, color);
}

fn weights_of(hit: Hit) -> vec3f {
    return vec3f(1.0 - hit.barycentrics.x - hit.barycentrics.y, hit.barycentrics);
}

// The offset from a point up to the tangent plane of a corner, if it lies below that (Hanika 2021, "Hacking the Shadow
// Terminator").
fn lift_to_plane(point: vec3f, corner: vec3f, normal: vec3f) -> vec3f {
    return normal * max(dot(corner - point, normal), 0.0);
}

// Callers that need only a part of the result pay only for that: the compiler drops the rest.
fn hit_point(hit: Hit) -> HitPoint {
    let links = scene_words(hit.instance, 3u);
    let a = load_corner(hit, links.w, 0u);
    let b = load_corner(hit, links.w, 1u);
    let c = load_corner(hit, links.w, 2u);
    let weights = weights_of(hit);
    let uvs = mat3x4f(a.uvs, b.uvs, c.uvs) * weights;
    var point: HitPoint;
    point.attributes = HitAttributes(links.z, links.w, uvs, mat3x4f(a.color, b.color, c.color) * weights);

    let rows = mat3x4f(scene_floats(hit.instance, 0u), scene_floats(hit.instance, 1u), scene_floats(hit.instance, 2u));
    let m = transpose(mat3x3f(rows[0].xyz, rows[1].xyz, rows[2].xyz));
    let local = mat3x3f(a.position, b.position, c.position) * weights;
    point.position = vec4f(local, 1.0) * rows;
    let extent = vec4f(max(abs(a.position), max(abs(b.position), abs(c.position))), 1.0);
    point.offset = RAY_OFFSET * max3(extent * mat3x4f(abs(rows[0]), abs(rows[1]), abs(rows[2])));

    // The cofactor matrix keeps normals right under shear.
    let cofactor = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let handedness = select(1.0, -1.0, dot(m[0], cofactor[0]) < 0.0);
    let side = select(1.0, -1.0, is_back(hit));
    let flat = unit(cofactor * unit(cross(b.position - a.position, c.position - a.position))) * handedness;
    let blended = mat3x3f(a.normal, b.normal, c.normal) * weights;
    let normal = select(flat, unit(cofactor * blended) * handedness, dot(blended, blended) > 1e-12);
    let along = m * (mat3x3f(a.tangent.xyz, b.tangent.xyz, c.tangent.xyz) * weights);
    let tangent = unit(along - normal * dot(normal, along));
    point.face_normal = flat * side;
    point.frame = mat3x3f(tangent, cross(normal, tangent) * (a.tangent.w * handedness), normal) * side;

    let lifts = mat3x3f(
        lift_to_plane(local, a.position, a.normal * side),
        lift_to_plane(local, b.position, b.normal * side),
        lift_to_plane(local, c.position, c.normal * side),
    );
    point.bulge = m * (lifts * weights);
    return point;
}
