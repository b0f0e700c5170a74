// Adds each light sample to its path, less what lies between the point and the light.
//
// Light passes straight through glass, tinted but not bent. That lights what is behind or inside glass without the
// noise of caustics.

import package::common::math::max3;
import package::common::surface::HAS_TRANSMISSION;
import package::trace::bindings::record_position;
import package::trace::hit_point::{hit_point, is_back};
import package::trace::materials::{CUTOUTS, load_material, transmittance_at};
import package::trace::path::{gathered, queue_lengths};
import package::trace::traversal::{
    CULL_FRONT, CULL_NONE, CUT_OUT, NO_HIT, TRANSMITS, begin_traversal, next_uncertain_hit,
};

@group(2) @binding(4) var shadow_rays: texture_storage_2d<rgba32uint, read>;

fn transmittance(origin: vec3f, direction: vec3f, distance: f32, culled_side: f32) -> vec3f {
    var walk = begin_traversal(origin, direction, distance, culled_side);
    var passed = vec3f(1.0);
    // Hits come in any order, so the length inside volumes is summed as exits minus entries.
    var optical_depth = vec3f(0.0);
    if CUTOUTS || HAS_TRANSMISSION {
        loop {
            let hit = next_uncertain_hit(&walk, CUT_OUT | TRANSMITS, true);
            if hit.instance != NO_HIT {
                let point = hit_point(hit);
                passed *= transmittance_at(point.attributes, abs(dot(point.face_normal, direction)));
                let absorption = load_material(point.attributes.material).absorption;
                optical_depth += absorption * select(-hit.distance, hit.distance, is_back(hit));
            }
            if walk.is_done | (max3(passed) == 0.0) {
                break;
            }
        }
    } else {
        next_uncertain_hit(&walk, 0u, true);
    }
    if HAS_TRANSMISSION {
        passed *= exp(-max(optical_depth, vec3f(0.0)));
    }
    return passed * f32(walk.nearest.instance == NO_HIT);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= atomicLoad(&queue_lengths.shadow_rays) {
        return;
    }
    let start = textureLoad(shadow_rays, record_position(thread.x, 0u));
    let ray = bitcast<vec4f>(textureLoad(shadow_rays, record_position(thread.x, 1u)));
    let light = textureLoad(shadow_rays, record_position(thread.x, 2u));
    // As in the viewport, a one-sided face shadows a punctual light only if it faces that light.
    let passed = transmittance(bitcast<vec3f>(start.xyz), ray.xyz, ray.w, select(CULL_NONE, CULL_FRONT, light.w != 0u));
    if max3(passed) > 0.0 {
        gathered[start.w] += vec4f(bitcast<vec3f>(light.xyz) * passed, 0.0);
    }
}
