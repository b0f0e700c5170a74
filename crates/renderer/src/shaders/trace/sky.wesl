// The environment as a light: its radiance, and directions drawn by importance from the cells of `trace/sky.rs`.

import package::trace::bindings::{light_records, linear_sampler, sky_texture, texel_position, wave};
import package::trace::sampling::morton;

// The cells along the side of a cube face. `trace/sky.rs` has the same number.
const SKY_SIDE: u32 = 128u;
const SKY_CELLS: u32 = 6u * SKY_SIDE * SKY_SIDE;

struct SkySample {
    direction: vec3f,
    pdf: f32,
}

fn turned_about_y(direction: vec3f, turn: vec2f) -> vec3f {
    return vec3f(dot(direction.xz, turn), direction.y, dot(direction.zx, turn * vec2f(1.0, -1.0)));
}

fn sky_from_world(direction: vec3f) -> vec3f {
    return turned_about_y(direction, wave.sky_rotation * vec2f(1.0, -1.0));
}

fn sky_radiance(direction: vec3f) -> vec3f {
    return textureSampleLevel(sky_texture, linear_sampler, sky_from_world(direction), 0.0).rgb * wave.sky_intensity;
}

// The probability of the cells before it, its own, and its column and row.
fn sky_cell(cell: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(light_records, texel_position(cell)));
}

// Turns a cell's probability into a density over directions, at a point of a face from -1 to 1.
fn sky_density(probability: f32, on_face: vec2f) -> f32 {
    let distance_squared = 1.0 + dot(on_face, on_face);
    return probability * f32(SKY_SIDE * SKY_SIDE / 4u) * distance_squared * sqrt(distance_squared);
}

fn sky_pdf(direction: vec3f) -> f32 {
    let d = sky_from_world(direction);
    let size = abs(d);
    // The face's column, row and normal coordinates, as `environment/cube.rs` lays them out.
    var along = vec3f(d.x * sign(d.z), -d.y, d.z);
    var axis = 2u;
    if (size.x >= size.y) & (size.x >= size.z) {
        along = vec3f(-d.z * sign(d.x), -d.y, d.x);
        axis = 0u;
    } else if size.y >= size.z {
        along = vec3f(d.x, d.z * sign(d.y), d.y);
        axis = 1u;
    }
    let on_face = along.xy / abs(along.z);
    let cell = vec2u(min(vec2i((on_face * 0.5 + 0.5) * f32(SKY_SIDE)), vec2i(i32(SKY_SIDE) - 1)));
    let face = 2u * axis + u32(along.z < 0.0);
    return sky_density(sky_cell(face * SKY_SIDE * SKY_SIDE + morton(cell)).y, on_face);
}

// The cells are in Morton order, so evenly spread values of `choice` give evenly spread directions.
fn sample_sky(choice: f32, within: vec2f) -> SkySample {
    var index = 0u;
    var stride = 4u * SKY_SIDE * SKY_SIDE;
    loop {
        let next = min(index + stride, SKY_CELLS - 1u);
        index = select(index, next, sky_cell(next).x <= choice);
        stride >>= 1u;
        // The second test never holds. It keeps the loop from being unrolled, which would only slow compiling.
        if (stride == 0u) | (index == SKY_CELLS) {
            break;
        }
    }
    let cell = sky_cell(index);
    let on_face = (cell.zw + within) * (2.0 / f32(SKY_SIDE)) - 1.0;
    let face = index / (SKY_SIDE * SKY_SIDE);
    let side = select(1.0, -1.0, (face & 1u) != 0u);
    var direction = vec3f(side * on_face.x, -on_face.y, side);
    direction = select(direction, vec3f(on_face.x, side, side * on_face.y), face < 4u);
    direction = select(direction, vec3f(side, -on_face.y, -side * on_face.x), face < 2u);
    return SkySample(turned_about_y(normalize(direction), wave.sky_rotation), sky_density(cell.y, on_face));
}
