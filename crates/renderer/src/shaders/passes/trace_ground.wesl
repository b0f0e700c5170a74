// Measures the shadow on the ground, for camera rays that hit nothing else. The ground is the lowest thing in the
// scene, so it can hide nothing, and no other ray sees it.

import package::common::math::PI;
import package::common::view::view;
import package::trace::bindings::wave;
import package::trace::light_sampling::sample_light;
import package::trace::path::{
    CERTAIN, LIGHT_CHOICE_PAIR, LIGHT_POINT_PAIR, LOBE_PAIR, clamp_radiance, gathered, load_path, path_random,
};
import package::trace::queues::{push_shadow_ray, store_first_hit};
import package::trace::sampling::{cosine_direction, power_heuristic};
import package::trace::sky::{sky_pdf, sky_radiance};
import package::trace::traversal::FAR;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= wave.size.x * wave.size.y * wave.samples {
        return;
    }
    let path = load_path(thread.x);
    let distance = (wave.ground_height - path.origin.y) / path.direction.y;
    // An orthographic ray starts just before the scene, which may be past the ground.
    let is_ahead = (distance > 0.0) | (view.perspective == 0.0);
    if !(is_ahead & (path.direction.y < -1e-4) & (gathered[thread.x].a == 0.0)) {
        return;
    }
    let reached = path.origin + path.direction * distance;
    let position = vec3f(reached.x, wave.ground_height, reached.z);
    let random = path_random(path, LIGHT_POINT_PAIR);
    var light = sample_light(position, vec3f(0.0, 1.0, 0.0), path_random(path, LIGHT_CHOICE_PAIR), random);
    let cosine = saturate(light.direction.y);
    var radiance = light.illuminance * cosine / PI * power_heuristic(light.pdf, cosine / PI);
    // Half of the paths sample a light, and half the surface.
    if path_random(path, LOBE_PAIR).x < 0.5 {
        let direction = cosine_direction(random).xzy;
        radiance = sky_radiance(direction) * power_heuristic(direction.y / PI, light.shares.x * sky_pdf(direction));
        light.shadow_direction = direction;
        light.distance = FAR;
        light.pdf = 0.0;
    }
    radiance = clamp_radiance(radiance, 1u);
    let unshadowed = radiance.r + radiance.g + radiance.b;
    if unshadowed > 0.0 {
        store_first_hit(path, vec3f(0.0), -unshadowed);
        push_shadow_ray(path, position, light.shadow_direction, light.distance, radiance, light.pdf == CERTAIN);
    }
}
