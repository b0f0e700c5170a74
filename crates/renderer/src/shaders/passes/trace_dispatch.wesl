// Turns the lengths of the queues into the sizes of the next dispatches, and empties the queues that those will fill.

const PATHS: u32 = 0u;
const HITS: u32 = 1u;
const SHADOW_RAYS: u32 = 2u;

// `QueueLengths` in `path.wesl`.
@group(2) @binding(0) var<storage, read_write> lengths: array<u32, 3>;
@group(2) @binding(1) var<storage, read_write> workgroups: array<vec4u, 3>;

fn size_dispatch(queue: u32) {
    workgroups[queue] = vec4u((lengths[queue] + 63u) / 64u, 1u, 1u, 0u);
}

@compute @workgroup_size(1)
fn before_shading() {
    size_dispatch(HITS);
    lengths[PATHS] = 0u;
    lengths[SHADOW_RAYS] = 0u;
}

@compute @workgroup_size(1)
fn before_tracing() {
    size_dispatch(PATHS);
    size_dispatch(SHADOW_RAYS);
    lengths[HITS] = 0u;
}
