// Adds a wave's paths to the film. A texture cannot be read and written at once, so the old sums come from a copy.

import package::common::math::luminance;
import package::trace::bindings::{record_position, texel_of, wave};
import package::trace::film::{FilmPixel, load_film};

@group(2) @binding(0) var<storage> gathered: array<vec4f>;
@group(2) @binding(1) var guides: texture_storage_2d<rgba32uint, read>;
@group(2) @binding(2) var old_film: texture_storage_2d_array<rgba32uint, read>;
@group(2) @binding(3) var new_film: texture_storage_2d_array<rgba32uint, write>;

fn add_path(sums: ptr<function, FilmPixel>, path: u32) {
    let first_hit = bitcast<vec4f>(textureLoad(guides, record_position(path, 0u)));
    let guide = textureLoad(guides, record_position(path, 1u));
    let depth = first_hit.w;
    if depth == 0.0 {
        return;
    }
    let light = gathered[path];
    if depth < 0.0 {
        (*sums).ground_light += vec2f(light.r + light.g + light.b, -depth);
        return;
    }
    (*sums).depth = select(min((*sums).depth, depth), depth, (*sums).hits == 0.0);
    (*sums).hits += 1.0;
    (*sums).light += light.rgb;
    (*sums).coverage += light.a;
    (*sums).albedo += bitcast<vec3f>(guide.xyz);
    (*sums).squares += luminance(light.rgb) * luminance(light.rgb);
    (*sums).emission += first_hit.rgb;
    (*sums).normal = pack2x16snorm(mix(unpack2x16snorm((*sums).normal), unpack2x16snorm(guide.w), 1.0 / (*sums).hits));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= wave.size.x {
        return;
    }
    var sums = load_film(old_film, thread.xy, wave.first_sample == 0u);
    let first = (thread.y * wave.size.x + thread.x) * wave.samples;
    var path = first;
    loop {
        add_path(&sums, path);
        path++;
        if path >= first + wave.samples {
            break;
        }
    }
    let pixel = wave.corner + thread.xy;
    textureStore(new_film, pixel, 0, texel_of(sums.light, bitcast<u32>(sums.coverage)));
    textureStore(new_film, pixel, 1, texel_of(sums.albedo, bitcast<u32>(sums.squares)));
    textureStore(new_film, pixel, 2, texel_of(sums.emission, bitcast<u32>(sums.hits)));
    textureStore(new_film, pixel, 3, vec4u(sums.normal, bitcast<u32>(sums.depth), bitcast<vec2u>(sums.ground_light)));
}
