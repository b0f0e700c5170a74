// Follows each path to its next surface. Hits are queued for shading; a path that escapes gathers the environment.

import package::common::math::max3;
import package::common::surface::HAS_TRANSMISSION;
import package::common::tone_curve::lift_shadows;
import package::common::view::view;
import package::trace::bindings::{has_flag, pixel_of_path, record_position, wave};
import package::trace::hit_point::hit_point;
import package::trace::materials::{CUTOUTS, opacity_at};
import package::trace::path::{
    ALPHA_PAIR, Path, SEES_BACKGROUND, bounces_of, clamp_radiance, gathered, load_path, queue_lengths, stream_of,
};
import package::trace::sampling::{hash, power_heuristic, random_pair};
import package::trace::sky::{sky_pdf, sky_radiance};
import package::trace::traversal::{
    CULL_BACK, CULL_NONE, CUT_OUT, FAR, Hit, NO_HIT, begin_traversal, next_uncertain_hit,
};

@group(2) @binding(3) var hits: texture_storage_2d<rgba32uint, write>;

// A blended surface stops its share of the paths. Each triangle draws from a sequence of its own, so that the layers
// along a ray are independent.
fn stops_path(path: Path, hit: Hit) -> bool {
    let stream = stream_of(path, ALPHA_PAIR) ^ hash(hit.triangle + hash(hit.instance));
    return random_pair(path.sample, stream).x < opacity_at(hit_point(hit).attributes);
}

fn nearest_hit(path: Path) -> Hit {
    let is_from_camera = bounces_of(path) == 0u;
    let to_far_plane = (view.far - view.near) / dot(path.direction, view.forward);
    // The eye looks through the backs of one-sided faces, as it does in the viewport. Bounced light does not.
    let is_culled = is_from_camera | (path.pdf > FAR / 2.0);
    let far = select(FAR, to_far_plane, is_from_camera);
    var walk = begin_traversal(path.origin, path.direction, far, select(CULL_NONE, CULL_BACK, is_culled));
    if !CUTOUTS {
        next_uncertain_hit(&walk, 0u, false);
        return walk.nearest;
    }
    loop {
        let hit = next_uncertain_hit(&walk, CUT_OUT, false);
        if hit.instance != NO_HIT && stops_path(path, hit) {
            walk.nearest = hit;
        }
        if walk.is_done {
            break;
        }
    }
    return walk.nearest;
}

// What a path that escapes adds to its light and to its coverage.
fn escaped(path: Path) -> vec4f {
    if HAS_TRANSMISSION && has_flag(path.flags, SEES_BACKGROUND) {
        let height = (f32(pixel_of_path(path.number).y) + 0.5) / view.size_px.y;
        let root = mix(sqrt(wave.background_top), sqrt(wave.background_bottom), height);
        let clear = -max3(-path.throughput) * wave.transparency;
        return vec4f(clamp_radiance((path.throughput - clear) * lift_shadows(root * root), 2u), -min(clear, 4.0));
    }
    let weight = power_heuristic(path.pdf, path.light_shares.x * sky_pdf(path.direction));
    return vec4f(clamp_radiance(path.throughput * sky_radiance(path.direction) * weight, bounces_of(path)), 0.0);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= atomicLoad(&queue_lengths.paths) {
        return;
    }
    let path = load_path(thread.x);
    let hit = nearest_hit(path);
    if hit.instance != NO_HIT {
        let index = atomicAdd(&queue_lengths.hits, 1u);
        textureStore(hits, record_position(index, 0u), vec4u(thread.x, hit.instance, hit.triangle, 0u));
        textureStore(hits, record_position(index, 1u), bitcast<vec4u>(vec4f(hit.barycentrics, hit.distance, 0.0)));
        if bounces_of(path) == 0u {
            gathered[path.number].a = 1.0;
        }
    } else if bounces_of(path) > 0u {
        gathered[path.number] += escaped(path);
    }
}
