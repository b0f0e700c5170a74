// Ground-truth ambient occlusion at half size (Jimenez et al. 2016, "Practical Real-Time Strategies for Accurate
// Indirect Occlusion"). Each texel holds visibility and the distance it was found at.

import package::common::math::{PI, decode_direction};
import package::common::view::{
    NOWHERE, distance_from_depth, ground_distance, pixel_size_at, position_at, toward_eye, view,
};

override SLICES: u32;
override STEPS: u32;
// Whether the ground that catches shadows is occluded too.
override GROUND: bool;

// The reach is a share of the picture's height, so it suits a ring as well as a city.
const REACH: f32 = 0.07;


@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var gbuffer: texture_2d<u32>;
@group(1) @binding(2) var destination: texture_storage_2d<rg32float, write>;

// The cosine of the angle from the eye down to the horizon, looking one way across the screen.
fn horizon(pixel: vec2f, position: vec3f, way_px: vec2f, lowest: f32, phase: f32) -> f32 {
    let to_eye = toward_eye(position);
    let reach_px = REACH * view.size_px.y;
    let reach = reach_px * pixel_size_at(dot(position, view.forward));
    var highest = lowest;
    for (var step = 0u; step < STEPS; step++) {
        let along = (f32(step) + phase) / f32(STEPS);
        let at = floor(clamp(pixel + way_px * (2.0 + along * along * reach_px), vec2f(0.0), view.size_px - 1.0));
        let depth = textureLoad(source, vec2i(at), 0).r;
        let offset = (position_at(at + 0.5, distance_from_depth(depth)) - position) / reach;
        let span = max(length(offset), 1e-6);
        let cosine = mix(lowest, dot(offset, to_eye) / span - 0.04, saturate(2.0 - 1.4 * span));
        highest = select(highest, max(highest, cosine), depth > 0.0 && span > 1e-5);
    }
    return highest;
}

// An arc cosine that is within 0.01 of the true angle.
fn quick_acos(cosine: f32) -> f32 {
    let angle = (0.5 * PI - 0.1566 * abs(cosine)) * sqrt(saturate(1.0 - abs(cosine)));
    return select(PI - angle, angle, cosine >= 0.0);
}

// The cosine-weighted light between the eye and a horizon, for a normal leaning by `lean` (equation 7).
fn arc(horizon: f32, lean: f32) -> f32 {
    return cos(lean) + 2.0 * horizon * sin(lean) - cos(2.0 * horizon - lean);
}

@compute @workgroup_size(8, 8)
fn search(@builtin(global_invocation_id) thread: vec3u) {
    let id = view.covered_corner / 2u + thread.xy;
    if any(id >= textureDimensions(destination)) {
        return;
    }
    let depth = textureLoad(source, id * 2u, 0).r;
    let pixel = vec2f(id * 2u) + 0.5;
    let is_ground = GROUND & (depth == 0.0);
    let distance = select(select(NOWHERE, ground_distance(pixel), is_ground), distance_from_depth(depth), depth > 0.0);
    var found = vec2f(1.0, NOWHERE);
    if distance < NOWHERE {
        let position = position_at(pixel, distance);
        let normal = select(decode_direction(textureLoad(gbuffer, id * 2u, 0).y), vec3f(0.0, 1.0, 0.0), is_ground);
        let to_eye = toward_eye(position);
        // Sixteen directions in each block of four by four, which `blur` then averages.
        let cell = f32(((id.x & 3u) * 4u + (id.y & 3u) * 7u) & 15u);
        let noise = fract(vec2f(cell / 16.0, cell * 0.4375) + f32(view.sample_index) * vec2f(0.7549, 0.5698));
        var light = vec2f(1e-6);
        for (var slice = 0u; slice < SLICES; slice++) {
            let angle = (f32(slice) + noise.x) * PI / f32(SLICES);
            let way_px = vec2f(cos(angle), sin(angle));
            let way = view.right * way_px.x - view.up * way_px.y;
            let in_slice = vec2f(max(dot(normal, to_eye), 1e-3), dot(normal, normalize(way - to_eye * dot(way, to_eye))));
            let sine = in_slice.y / length(in_slice);
            let lean = 0.5 * PI - quick_acos(sine);
            let ahead = quick_acos(horizon(pixel, position, way_px, -sine, noise.y));
            let behind = quick_acos(horizon(pixel, position, -way_px, sine, noise.y));
            let open = 4.0 * (cos(lean) + lean * sin(lean));
            light += length(in_slice) * vec2f(arc(ahead, lean) + arc(-behind, lean), open);
        }
        found = vec2f(light.x / light.y, distance);
    }
    textureStore(destination, id, vec4f(found, 0.0, 0.0));
}

@compute @workgroup_size(8, 8)
fn blur(@builtin(global_invocation_id) thread: vec3u) {
    let id = view.covered_corner / 2u + thread.xy;
    let size = vec2i(textureDimensions(destination));
    if any(vec2i(id) >= size) {
        return;
    }
    let distance = textureLoad(source, id, 0).y;
    var sum = vec2f(1e-6);
    if distance < NOWHERE {
        let tolerance = 14.0 * pixel_size_at(distance);
        let corner = vec2i(id) - 1 - vec2i(vec2u(view.sample_index, view.sample_index >> 1u) & vec2u(1u));
        for (var tap = 0; tap < 16; tap++) {
            let texel = textureLoad(source, clamp(corner + vec2(tap & 3, tap >> 2u), vec2(0), size - 1), 0);
            let gap = min(abs(texel.y - distance) / tolerance, 1e4);
            sum += vec2f(texel.x, 1.0) / (1.0 + gap * gap * gap * gap);
        }
    }
    // Deepened, because the screen shows only some of what blocks the light.
    let visibility = saturate(sum.x / sum.y);
    textureStore(destination, id, vec4f(visibility * sqrt(visibility), distance, 0.0, 0.0));
}
