// Finds what a ray hits. Nodes, instances and pairs of triangles are all records of one size in one texture, so each
// step fetches one record whatever it is, and lanes that run in lockstep never wait for each other.

import package::common::math::max3;
import package::trace::bindings::{has_flag, scene_words, wave};
import package::trace::sampling::frame_round;

// What a record is, from the top two bits of its last word. `trace/records.rs` has the same numbers.
const NODE: u32 = 0u;
const INSTANCE: u32 = 2u;

// The flags of an instance. `trace/tlas.rs` has the same numbers.
const ONE_SIDED: u32 = 1u;
const CUT_OUT: u32 = 2u;
const TRANSMITS: u32 = 4u;
const HAS_WIDE_VERTICES: u32 = 8u;
const TAKES_NO_LIGHT: u32 = 16u;
// A black, inside-out shell that draws a line round a cartoon model. Only the eye sees it, or no light would get in.
const INK_OUTLINE: u32 = 32u;

// Which side of a one-sided triangle a ray passes through.
const CULL_NONE: f32 = 0.0;
const CULL_BACK: f32 = 1.0;
const CULL_FRONT: f32 = -1.0;

const NO_HIT: u32 = 0xffffffffu;
const FAR: f32 = 1e30;
// One entry for each level of the TLAS and of a BLAS. `trace/bvh.rs` limits their depth.
const STACK_SIZE: u32 = 48u;
const MISSED_CHILD: i32 = 0x7fffffff;
// A list of children to visit is two bits for each, below a leading one.
const NO_CHILDREN: u32 = 1u;
const ONLY_CHILD: u32 = 4u;

struct Hit {
    // The record that holds the instance's world matrix.
    instance: u32,
    // The record of the pair of triangles, then a bit for the second of them and a bit for its back.
    triangle: u32,
    distance: f32,
    // The weights of the second and third corners.
    barycentrics: vec2f,
}

struct Traversal {
    origin: vec3f,
    direction: vec3f,
    inverse_direction: vec3f,
    near: f32,
    culled_side: f32,
    // The ray in the space of the present instance, or of the world outside any.
    local_origin: vec3f,
    local_inverse_direction: vec3f,
    // Takes an offset from the local origin to two coordinates across the ray and the distance along it.
    ray_axes: mat3x3f,
    instance: u32,
    instance_flags: u32,
    // The stack's height when the instance was entered.
    instance_height: u32,
    height: u32,
    record: u32,
    is_done: bool,
    nearest: Hit,
}

// Each entry is a node's first child, above the list of those still to visit.
var<private> stack: array<u32, STACK_SIZE>;

fn safe_inverse(direction: vec3f) -> vec3f {
    let least = vec3f(1e-12 * max3(abs(direction)));
    return 1.0 / select(direction, least, abs(direction) < least);
}

// Starts a ray, kept within the section box.
fn begin_traversal(origin: vec3f, direction: vec3f, far: f32, culled_side: f32) -> Traversal {
    var walk: Traversal;
    walk.origin = origin;
    walk.direction = direction;
    walk.inverse_direction = safe_inverse(direction);
    let to_min = (wave.section_min - origin) * walk.inverse_direction;
    let to_max = (wave.section_max - origin) * walk.inverse_direction;
    walk.near = max(max3(min(to_min, to_max)), 0.0);
    walk.nearest = Hit(NO_HIT, 0u, min(-max3(-max(to_min, to_max)), far), vec2f(0.0));
    walk.culled_side = culled_side;
    walk.local_origin = origin;
    walk.local_inverse_direction = walk.inverse_direction;
    walk.record = wave.tlas;
    return walk;
}

fn bytes_of(word: u32) -> vec4f {
    return vec4f(vec4i(vec4u(word & 255u, (word >> 8u) & 255u, (word >> 16u) & 255u, word >> 24u)));
}

// The children of a node whose boxes the ray enters, with the nearest in the lowest bits.
fn children_hit(walk: ptr<function, Traversal>, a: vec4u, b: vec4u, c: vec4u, child_count: u32) -> u32 {
    let inverse = (*walk).local_inverse_direction;
    let start = (bitcast<vec3f>(a.xyz) - (*walk).local_origin) * inverse;
    let step = bitcast<vec3f>(b.xyz) * inverse;
    let lows = c.xyz;
    let highs = vec3u(a.w, b.w, c.w);
    let nears = select(lows, highs, inverse < vec3f(0.0));
    let fars = lows ^ highs ^ nears;
    let entries = max(
        max(bytes_of(nears.x) * step.x + start.x, bytes_of(nears.y) * step.y + start.y),
        max(bytes_of(nears.z) * step.z + start.z, vec4f((*walk).near)),
    );
    let exits = min(
        min(bytes_of(fars.x) * step.x + start.x, bytes_of(fars.y) * step.y + start.y),
        min(bytes_of(fars.z) * step.z + start.z, vec4f((*walk).nearest.distance)),
    );
    let numbers = vec4i(0, 1, 2, 3);
    let is_hit = (entries <= exits * 1.000001) & (numbers < vec4i(i32(child_count)));
    let keys = select(vec4i(MISSED_CHILD), (bitcast<vec4i>(entries) & vec4i(0x7ffffffc)) | numbers, is_hit);

    let lesser = min(keys.xz, keys.yw);
    let greater = max(keys.xz, keys.yw);
    let middle = vec2i(max(lesser.x, lesser.y), min(greater.x, greater.y));
    var list = with_child(NO_CHILDREN, max(greater.x, greater.y));
    list = with_child(list, max(middle.x, middle.y));
    list = with_child(list, min(middle.x, middle.y));
    return with_child(list, min(lesser.x, lesser.y));
}

fn with_child(list: u32, key: i32) -> u32 {
    return select((list << 2u) | u32(key & 3), list, key == MISSED_CHILD);
}

fn edge_function(start: vec3f, end: vec3f) -> f32 {
    return start.x * end.y - start.y * end.x;
}

// Keeps the nearer of `best` and a triangle, given the edge functions opposite its corners and their distances.
fn nearer_hit(walk: ptr<function, Traversal>, best: Hit, triangle: u32, edges: vec3f, distances: vec3f) -> Hit {
    let area = edges.x + edges.y + edges.z;
    let weights = edges * (1.0 / area);
    let distance = dot(weights, distances);
    let is_culled = has_flag((*walk).instance_flags, ONE_SIDED) & (area * (*walk).culled_side > 0.0);
    let is_inside = (area != 0.0) & all(weights >= vec3f(0.0));
    if is_inside & !is_culled & (distance > (*walk).near) & (distance < best.distance) {
        return Hit((*walk).instance, triangle | u32(area > 0.0), distance, weights.yz);
    }
    return best;
}

// Tests the triangles abc and dcb. Each corner is projected once along the ray, so no ray slips between neighbours
// (after Woop, Benthin and Wald 2013, "Watertight Ray/Triangle Intersection").
fn triangle_pair_hit(walk: ptr<function, Traversal>, corners: mat4x3f) -> Hit {
    let a = (corners[0] - (*walk).local_origin) * (*walk).ray_axes;
    let b = (corners[1] - (*walk).local_origin) * (*walk).ray_axes;
    let c = (corners[2] - (*walk).local_origin) * (*walk).ray_axes;
    let d = (corners[3] - (*walk).local_origin) * (*walk).ray_axes;
    let diagonal = edge_function(b, c);
    let first = vec3f(diagonal, edge_function(c, a), edge_function(a, b));
    let second = vec3f(-diagonal, edge_function(b, d), edge_function(d, c));
    let triangle = (*walk).record << 2u;
    var hit = Hit(NO_HIT, 0u, (*walk).nearest.distance, vec2f(0.0));
    hit = nearer_hit(walk, hit, triangle, first, vec3f(a.z, b.z, c.z));
    return nearer_hit(walk, hit, triangle | 2u, second, vec3f(d.z, c.z, b.z));
}

fn enter_instance(walk: ptr<function, Traversal>, local_from_world: mat3x4f, links: vec4u) {
    let direction = vec4f((*walk).direction, 0.0) * local_from_world;
    let inverse_length = inverseSqrt(dot(direction, direction));
    let axes = frame_round(direction * inverse_length);
    (*walk).local_origin = vec4f((*walk).origin, 1.0) * local_from_world;
    (*walk).local_inverse_direction = safe_inverse(direction);
    (*walk).ray_axes = mat3x3f(axes[0], axes[1], axes[2] * inverse_length);
    (*walk).instance = links.y;
    (*walk).instance_flags = links.w;
    (*walk).instance_height = (*walk).height;
}

// Moves on to the first of `children`, or with none to the top of the stack.
fn step_to_next(walk: ptr<function, Traversal>, first_child: u32, children: u32) {
    let pops = children == NO_CHILDREN;
    (*walk).is_done = pops & ((*walk).height == 0u);
    let height = max((*walk).height, u32(pops)) - u32(pops);
    if height < (*walk).instance_height {
        (*walk).local_origin = (*walk).origin;
        (*walk).local_inverse_direction = (*walk).inverse_direction;
    }
    let popped = stack[height];
    let first = select(first_child, popped >> 8u, pops);
    let list = select(children, popped & 255u, pops);
    (*walk).record = first + (list & 3u);
    stack[height] = (first << 8u) | (list >> 2u);
    (*walk).height = height + u32((list >> 2u) > NO_CHILDREN);
}

// Goes on until the walk is done, or until it meets a triangle of an instance with one of the flags `uncertain`. That
// hit is returned for the caller to judge; others go into `nearest`.
fn next_uncertain_hit(walk: ptr<function, Traversal>, uncertain: u32, ends_at_any_hit: bool) -> Hit {
    var found = Hit(NO_HIT, 0u, 0.0, vec2f(0.0));
    loop {
        let a = scene_words((*walk).record, 0u);
        let b = scene_words((*walk).record, 1u);
        let c = scene_words((*walk).record, 2u);
        let d = scene_words((*walk).record, 3u);
        let kind = d.w >> 30u;
        var children = NO_CHILDREN;
        if kind == NODE {
            children = children_hit(walk, a, b, c, d.y);
        } else if kind == INSTANCE {
            enter_instance(walk, mat3x4f(bitcast<vec4f>(a), bitcast<vec4f>(b), bitcast<vec4f>(c)), d);
            children = select(ONLY_CHILD, NO_CHILDREN, has_flag(d.w, INK_OUTLINE) & ((*walk).culled_side != CULL_BACK));
        } else {
            let corners = mat4x3f(
                bitcast<vec3f>(a.xyz), bitcast<vec3f>(b.xyz), bitcast<vec3f>(c.xyz), bitcast<vec3f>(d.xyz),
            );
            let hit = triangle_pair_hit(walk, corners);
            if has_flag((*walk).instance_flags, uncertain) {
                found = hit;
            } else if hit.instance != NO_HIT {
                (*walk).nearest = hit;
            }
        }
        // Children are counted from the record itself, so that a tree can be put anywhere.
        step_to_next(walk, (*walk).record + d.x, children);
        (*walk).is_done |= ends_at_any_hit & ((*walk).nearest.instance != NO_HIT);
        // The test comes last, because in lockstep the rest of the body would otherwise run once more.
        if (*walk).is_done | (found.instance != NO_HIT) {
            break;
        }
    }
    return found;
}
