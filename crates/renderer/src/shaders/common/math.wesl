// Constants and vector helpers that need no bindings.

const PI: f32 = 3.14159265;
const GOLDEN_ANGLE: f32 = 2.39996323;
// The greatest radiance that is stored, a little under the largest half float.
const MAX_RADIANCE: f32 = 60000.0;

fn max3(value: vec3f) -> f32 {
    return max(value.x, max(value.y, value.z));
}

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// The vector at unit length. It survives vectors whose squared length would overflow or vanish; zero stays zero.
fn unit(vector: vec3f) -> vec3f {
    let scaled = vector / max(max3(abs(vector)), 1e-30);
    return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-12));
}

// No unit vector is encoded as this.
const NO_NORMAL: u32 = 0x80008000u;

// Unit vectors on an unfolded octahedron (Cigolle et al. 2014).
fn encode_direction(direction: vec3f) -> u32 {
    let flat = direction.xy / max(dot(abs(direction), vec3f(1.0)), 1e-9);
    let folded = (1.0 - abs(flat.yx)) * select(vec2f(-1.0), vec2f(1.0), flat >= vec2f(0.0));
    return pack2x16snorm(select(flat, folded, direction.z < 0.0));
}

fn decode_direction(bits: u32) -> vec3f {
    let flat = unpack2x16snorm(bits);
    let z = 1.0 - abs(flat.x) - abs(flat.y);
    let fold = vec2f(max(-z, 0.0));
    return normalize(vec3f(flat + select(fold, -fold, flat >= vec2f(0.0)), z));
}
