// The queues that the kernels which start rays write to.

import package::trace::bindings::{record_position, texel_of};
import package::trace::path::{Path, queue_lengths};

@group(2) @binding(3) var hits: texture_storage_2d<rgba32uint, read>;
@group(2) @binding(4) var next_paths: texture_storage_2d<rgba32uint, write>;
@group(2) @binding(5) var shadow_rays: texture_storage_2d<rgba32uint, write>;
@group(2) @binding(6) var guides: texture_storage_2d<rgba32uint, write>;

fn store_path(index: u32, path: Path) {
    let rest = vec4u(path.sample, path.medium, bitcast<u32>(path.travelled), pack2x16unorm(path.light_shares));
    textureStore(next_paths, record_position(index, 0u), texel_of(path.origin, path.number));
    textureStore(next_paths, record_position(index, 1u), texel_of(path.direction, path.flags));
    textureStore(next_paths, record_position(index, 2u), texel_of(path.throughput, bitcast<u32>(path.pdf)));
    textureStore(next_paths, record_position(index, 3u), rest);
}

// Queues a ray that adds `radiance` to a path, less what lies in the way.
fn push_shadow_ray(path: Path, origin: vec3f, direction: vec3f, distance: f32, radiance: vec3f, is_punctual: bool) {
    let index = atomicAdd(&queue_lengths.shadow_rays, 1u);
    textureStore(shadow_rays, record_position(index, 0u), texel_of(origin, path.number));
    textureStore(shadow_rays, record_position(index, 1u), texel_of(direction, bitcast<u32>(distance)));
    textureStore(shadow_rays, record_position(index, 2u), texel_of(radiance, u32(is_punctual)));
}

// What a camera ray met. `depth` is zero for nothing, and for the ground minus the light that would reach it
// unshadowed.
fn store_first_hit(path: Path, emission: vec3f, depth: f32) {
    textureStore(guides, record_position(path.number, 0u), texel_of(emission, bitcast<u32>(depth)));
}

// `normal` is across the screen.
fn store_guide(path: Path, albedo: vec3f, normal: vec2f) {
    textureStore(guides, record_position(path.number, 1u), texel_of(albedo, pack2x16snorm(normal)));
}
