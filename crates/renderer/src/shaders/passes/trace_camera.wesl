// Starts a wave's paths at the camera.

import package::common::view::view;
import package::trace::bindings::{pixel_of_path, wave};
import package::trace::path::{CERTAIN, LENS_PAIR, NO_MEDIUM, PIXEL_PAIR, Path, gathered, path_random, queue_lengths};
import package::trace::queues::{store_first_hit, store_path};
import package::trace::sampling::{hash, in_disc, morton};

// The side of the tiles whose pixels share a sequence of random numbers.
const TILE: u32 = 64u;

// An offset within a tent filter that reaches one pixel each way.
fn tent_offset(random: vec2f) -> vec2f {
    let centred = 2.0 * random - 1.0;
    return sign(centred) * (1.0 - sqrt(1.0 - abs(centred)));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    let count = wave.size.x * wave.size.y * wave.samples;
    if thread.x >= count {
        return;
    }
    if thread.x == 0u {
        atomicStore(&queue_lengths.paths, count);
    }
    let pixel = pixel_of_path(thread.x);
    let sample = wave.first_sample + thread.x % wave.samples;
    var path: Path;
    path.number = thread.x;
    path.flags = wave.camera_flags | (hash(morton(pixel / TILE)) << 16u);
    path.sample = (morton(pixel % TILE) << wave.sample_bits) + sample;
    path.throughput = vec3f(1.0);
    path.pdf = CERTAIN;
    path.medium = NO_MEDIUM;

    // The first sample is at the pixel's centre, so that edges are not ragged while it is the only one.
    let jitter = tent_offset(path_random(path, PIXEL_PAIR)) * f32(sample > 0u);
    let on_film = vec2f(pixel) + 0.5 + jitter - 0.5 * view.size_px;
    let across = (view.right * on_film.x - view.up * on_film.y) * view.pixel_size;
    let on_lens = in_disc(path_random(path, LENS_PAIR)) * wave.aperture_radius;
    let lens_offset = view.right * on_lens.x + view.up * on_lens.y;
    // It advances one metre along the view's axis, and meets the pinhole's ray at the focus distance.
    let ahead = view.forward + across * view.perspective - lens_offset / wave.focus_distance;
    path.origin = wave.eye + lens_offset + across * (1.0 - view.perspective) + ahead * view.near;
    path.direction = normalize(ahead);

    store_path(thread.x, path);
    store_first_hit(path, vec3f(0.0), 0.0);
    gathered[thread.x] = vec4f(0.0);
}
