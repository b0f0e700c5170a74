// The state of a path between two kernels, and the queues that all kernels share.

import package::common::math::{MAX_RADIANCE, max3};
import package::trace::bindings::record_position;
import package::trace::sampling::random_pair;

// The parts of `Path::flags`. Its high half seeds the random numbers.
const BOUNCES: u32 = 63u;
// The path has only passed through glass, so it ends on the background and not on the environment.
const SEES_BACKGROUND: u32 = 64u;
// The path has met only mirrors and clear glass, so the denoiser is guided by the next surface.
const NEEDS_GUIDE: u32 = 128u;
// The path has been scattered widely.
const DIFFUSED: u32 = 256u;
// The path carries a single wavelength.
const DISPERSED: u32 = 512u;

// The pairs of random numbers that each bounce draws.
const PIXEL_PAIR: u32 = 0u;
const LENS_PAIR: u32 = 1u;
const LIGHT_CHOICE_PAIR: u32 = 2u;
const LIGHT_POINT_PAIR: u32 = 3u;
const LOBE_PAIR: u32 = 4u;
const DIRECTION_PAIR: u32 = 5u;
const WAVELENGTH_PAIR: u32 = 6u;
const ALPHA_PAIR: u32 = 7u;

// The pdf of a direction that light sampling cannot find.
const CERTAIN: f32 = 1e30;
const NO_MEDIUM: u32 = 0xffffffffu;
// Bounced light is cut off at this many times white, which trades a little energy for freedom from fireflies.
const MAX_INDIRECT_RADIANCE: f32 = 12.0;

struct Path {
    origin: vec3f,
    // Its number in the wave.
    number: u32,
    direction: vec3f,
    flags: u32,
    throughput: vec3f,
    // The pdf of the direction, at the last point that sampled lights.
    pdf: f32,
    // Its place in the sequences of random numbers.
    sample: u32,
    // The material whose volume it is inside.
    medium: u32,
    // How far `origin` is from the last point that sampled lights.
    travelled: f32,
    // How likely that point was to sample the environment, and the emitters.
    light_shares: vec2f,
}

struct QueueLengths {
    paths: atomic<u32>,
    hits: atomic<u32>,
    shadow_rays: atomic<u32>,
}

// The light that each path has gathered, and how much of the background it covers.
@group(2) @binding(0) var<storage, read_write> gathered: array<vec4f>;
@group(2) @binding(1) var<storage, read_write> queue_lengths: QueueLengths;
@group(2) @binding(2) var paths: texture_storage_2d<rgba32uint, read>;

fn load_path(index: u32) -> Path {
    let a = textureLoad(paths, record_position(index, 0u));
    let b = textureLoad(paths, record_position(index, 1u));
    let c = bitcast<vec4f>(textureLoad(paths, record_position(index, 2u)));
    let d = textureLoad(paths, record_position(index, 3u));
    return Path(
        bitcast<vec3f>(a.xyz), a.w, bitcast<vec3f>(b.xyz), b.w, c.xyz, c.w,
        d.x, d.y, bitcast<f32>(d.z), unpack2x16unorm(d.w),
    );
}

fn bounces_of(path: Path) -> u32 {
    return path.flags & BOUNCES;
}

// Names the sequence of one pair of dimensions at the path's present bounce.
fn stream_of(path: Path, pair: u32) -> u32 {
    return (path.flags & (0xffff0000u | BOUNCES)) | (pair << 8u);
}

fn path_random(path: Path, pair: u32) -> vec2f {
    return random_pair(path.sample, stream_of(path, pair));
}

// Limits light that has been scattered `bounces` times on its way to the eye. What is not a number becomes black.
fn clamp_radiance(radiance: vec3f, bounces: u32) -> vec3f {
    let limit = select(MAX_RADIANCE, MAX_INDIRECT_RADIANCE, bounces > 1u);
    let is_finite = bitcast<vec3u>(radiance) < vec3u(0x7f800000u);
    let finite = select(vec3f(0.0), radiance, is_finite);
    return finite * (limit / max(max3(finite), limit));
}
