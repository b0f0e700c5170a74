// What every kernel of a wave reads. Positions are relative to the origin of the traced scene.

// `WaveUniform` in `trace/uniform.rs`.
struct Wave {
    // The pixels of this wave.
    corner: vec2u,
    size: vec2u,
    first_sample: u32,
    // How many paths each pixel gets in this wave.
    samples: u32,
    // The bits that hold any sample's number.
    sample_bits: u32,
    // The flags that a path starts with.
    camera_flags: u32,
    eye: vec3f,
    ground_height: f32,
    section_min: vec3f,
    focus_distance: f32,
    section_max: vec3f,
    aperture_radius: f32,
    background_top: vec3f,
    // 1 if the background is left transparent.
    transparency: f32,
    background_bottom: vec3f,
    exposure: f32,
    // The cosine and sine of the environment's turn about Y.
    sky_rotation: vec2f,
    sky_intensity: f32,
    // Roughly the illuminance of the environment's sampled part.
    sky_illuminance: f32,
    // The first records of the TLAS and of the tables, in `scene_records`.
    tlas: u32,
    materials: u32,
    emitters: u32,
    emitter_count: u32,
    // A sphere round the emitters.
    emitter_centre: vec3f,
    emitter_radius: f32,
    // The sum of each emitter's area times its material's `emitter_weight`.
    emitter_power: f32,
    // How many punctual lights a point looks at, how many of those are always the same, and the step between the rest.
    light_candidates: u32,
    fixed_lights: u32,
    light_stride: f32,
}

@group(1) @binding(0) var<uniform> wave: Wave;
@group(1) @binding(1) var scene_records: texture_storage_2d<rgba32uint, read>;
@group(1) @binding(2) var light_records: texture_storage_2d<rgba32uint, read>;
@group(1) @binding(3) var atlas: texture_2d<f32>;
@group(1) @binding(4) var sky_texture: texture_cube<f32>;
@group(1) @binding(5) var albedo_table: texture_2d<f32>;
@group(1) @binding(6) var linear_sampler: sampler;

// Where a texel lies in a record texture. See `trace/records.rs`.
fn texel_position(texel: u32) -> vec2u {
    return vec2u(texel & 4095u, texel >> 12u);
}

// Where one of a record's four texels lies.
fn record_position(record: u32, part: u32) -> vec2u {
    return texel_position(record * 4u) + vec2u(part, 0u);
}

fn scene_texel(texel: u32) -> vec4u {
    return textureLoad(scene_records, texel_position(texel));
}

fn scene_words(record: u32, part: u32) -> vec4u {
    return textureLoad(scene_records, record_position(record, part));
}

fn scene_floats(record: u32, part: u32) -> vec4f {
    return bitcast<vec4f>(scene_words(record, part));
}

// Three floats and a word, as one texel.
fn texel_of(vector: vec3f, word: u32) -> vec4u {
    return vec4u(bitcast<vec3u>(vector), word);
}

fn has_flag(flags: u32, flag: u32) -> bool {
    return (flags & flag) != 0u;
}

// The paths of one pixel are neighbours, so that the lanes of a workgroup start out alike.
fn pixel_of_path(path: u32) -> vec2u {
    let index = path / wave.samples;
    let row = index / wave.size.x;
    return wave.corner + vec2u(index - row * wave.size.x, row);
}
