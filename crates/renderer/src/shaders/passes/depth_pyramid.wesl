// Builds one level of the depth pyramid that occlusion culling reads.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var destination: texture_storage_2d<r32float, write>;

// Keeps the farthest of four depths, which with reversed depth is the least.
@compute @workgroup_size(8, 8)
fn halve(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(destination)) {
        return;
    }
    let last = textureDimensions(source) - 1u;
    var farthest = 1.0;
    for (var corner = 0u; corner < 4u; corner++) {
        farthest = min(farthest, textureLoad(source, min(id.xy * 2u + vec2(corner & 1u, corner >> 1u), last), 0).r);
    }
    textureStore(destination, id.xy, vec4f(farthest));
}
