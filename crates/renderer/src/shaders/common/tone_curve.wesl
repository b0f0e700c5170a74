// Khronos PBR Neutral: colours pass unchanged, less the 4% that any surface reflects, until they near white.

import package::common::math::max3;

const TOE: f32 = 0.04;
const SHOULDER: f32 = 0.8 - TOE;
const DESATURATION: f32 = 0.15;

fn tone_curve(radiance: vec3f) -> vec3f {
    let darkest = min(-max3(-radiance), 2.0 * TOE);
    let color = radiance - (darkest - darkest * darkest / (4.0 * TOE));
    let peak = max(max3(color), SHOULDER);
    let headroom = 1.0 - SHOULDER;
    let compressed = 1.0 - headroom * headroom / (peak + headroom - SHOULDER);
    let whiteness = 1.0 - 1.0 / (1.0 + DESATURATION * (peak - compressed));
    return mix(color * (compressed / peak), vec3f(compressed), whiteness);
}

// Undoes the curve's toe, for colours that hold no reflection to take away.
fn lift_shadows(color: vec3f) -> vec3f {
    let darkest = clamp(-max3(-color), 0.0, TOE);
    return color + (sqrt(4.0 * TOE * darkest) - darkest);
}
