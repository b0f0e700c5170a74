// The sums over a pixel's samples, in the four layers of the film.

struct FilmPixel {
    // Light that was reflected or transmitted.
    light: vec3f,
    coverage: f32,
    albedo: vec3f,
    // The squares of the light's luminance, which tell how noisy it is.
    squares: f32,
    // Light seen directly, which has no noise to filter.
    emission: vec3f,
    // How many samples met a surface.
    hits: f32,
    // The mean normal across the screen, packed.
    normal: u32,
    // The least depth of any hit.
    depth: f32,
    // The light that reached the ground, and the light that would have with nothing in the way.
    ground_light: vec2f,
}

// A film that `is_empty` reads as zeros, which saves clearing it.
fn load_film(film: texture_storage_2d_array<rgba32uint, read>, position: vec2u, is_empty: bool) -> FilmPixel {
    let kept = vec4u(select(0xffffffffu, 0u, is_empty));
    let a = bitcast<vec4f>(textureLoad(film, position, 0) & kept);
    let b = bitcast<vec4f>(textureLoad(film, position, 1) & kept);
    let c = bitcast<vec4f>(textureLoad(film, position, 2) & kept);
    let d = textureLoad(film, position, 3) & kept;
    return FilmPixel(a.rgb, a.a, b.rgb, b.a, c.rgb, c.a, d.x, bitcast<f32>(d.y), bitcast<vec2f>(d.zw));
}
