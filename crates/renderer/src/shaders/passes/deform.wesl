// Morphs and skins vertices into the mesh arena. `Scene::deform` does the same on the CPU, and is the test oracle.

import package::common::math::{NO_NORMAL, encode_direction, unit};

const ABSENT: u32 = 0xffffffffu;
// Where the tangent lies within a rich vertex.
const TANGENT_WORD: u32 = 8u;

// Where each attribute starts in `rest`, or `ABSENT`. The positions start at zero.
struct Streams {
    vertex_count: u32,
    vertex_words: u32,
    normals: u32,
    tangents: u32,
    influences: u32,
    influence_sets: u32,
    first_pose: u32,
}

// One node's pose. Its joints' matrices are followed by the one for vertices that no joint holds.
struct Pose {
    first_word: u32,
    first_matrix: u32,
    joint_count: u32,
    first_morph: u32,
    morph_count: u32,
}

// A morph target whose weight is not zero, with the starts of its offsets in `rest`.
struct Morph {
    weight: f32,
    positions: u32,
    normals: u32,
    tangents: u32,
}

@group(0) @binding(0) var<uniform> streams: Streams;
@group(0) @binding(1) var<storage> rest: array<f32>;
@group(0) @binding(2) var<storage> poses: array<Pose>;
@group(0) @binding(3) var<storage> matrices: array<mat4x4f>;
@group(0) @binding(4) var<storage> morphs: array<Morph>;
@group(0) @binding(5) var<storage, read_write> arena: array<u32>;

// Three numbers from a stream with `width` for each vertex, or zeros if it is absent.
fn read_vector(stream: u32, vertex: u32, width: u32) -> vec3f {
    let at = select(stream + vertex * width, 0u, stream == ABSENT);
    return select(vec3f(rest[at], rest[at + 1u], rest[at + 2u]), vec3f(0.0), stream == ABSENT);
}

// Linear blend skinning. Each influence is a joint's index and its weight.
fn blended_matrix(pose: Pose, vertex: u32) -> mat4x4f {
    var sum = mat4x4f();
    var total = 0.0;
    let count = 4u * streams.influence_sets * u32(pose.joint_count > 0u);
    for (var influence = 0u; influence < count; influence++) {
        let at = streams.influences + 2u * (vertex * count + influence);
        let joint = u32(rest[at]);
        let weight = rest[at + 1u];
        if joint < pose.joint_count && weight > 0.0 {
            sum += matrices[pose.first_matrix + joint] * weight;
            total += weight;
        }
    }
    if total > 0.0 {
        return sum * (1.0 / total);
    }
    return matrices[pose.first_matrix + pose.joint_count];
}

@compute @workgroup_size(64)
fn deform(@builtin(global_invocation_id) id: vec3u) {
    let vertex = id.x;
    if vertex >= streams.vertex_count {
        return;
    }
    let pose = poses[streams.first_pose + id.y];
    var position = read_vector(0u, vertex, 3u);
    var normal = read_vector(streams.normals, vertex, 3u);
    var tangent = read_vector(streams.tangents, vertex, 4u);
    for (var index = 0u; index < pose.morph_count; index++) {
        let morph = morphs[pose.first_morph + index];
        position += read_vector(morph.positions, vertex, 3u) * morph.weight;
        normal += read_vector(morph.normals, vertex, 3u) * morph.weight;
        tangent += read_vector(morph.tangents, vertex, 3u) * morph.weight;
    }

    let matrix = blended_matrix(pose, vertex);
    let m = mat3x3f(matrix[0].xyz, matrix[1].xyz, matrix[2].xyz);
    let cofactor = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    let turned = unit(cofactor * normal) * select(1.0, -1.0, dot(m[0], cofactor[0]) < 0.0);
    normal = select(normal, turned, any(turned != vec3f(0.0)));

    let at = pose.first_word + vertex * streams.vertex_words;
    let bits = bitcast<vec3u>(m * position + matrix[3].xyz);
    arena[at] = bits.x;
    arena[at + 1u] = bits.y;
    arena[at + 2u] = bits.z;
    let has_normal = (streams.normals != ABSENT) & any(normal != vec3f(0.0));
    arena[at + 3u] = select(NO_NORMAL, encode_direction(normal), has_normal);
    // The vertex takes part in the condition because no shader may branch on uniforms alone.
    if (streams.tangents != ABSENT) & (at + TANGENT_WORD < arrayLength(&arena)) {
        let along = unit(m * tangent);
        let side = select(1.0, -1.0, rest[streams.tangents + vertex * 4u + 3u] < 0.0);
        arena[at + TANGENT_WORD] = pack2x16snorm(along.xy);
        arena[at + TANGENT_WORD + 1u] = pack2x16snorm(vec2f(along.z, side));
    }
}
