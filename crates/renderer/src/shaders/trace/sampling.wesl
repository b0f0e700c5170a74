// Random numbers, and the directions that are made from them.
//
// Each pair of dimensions is a shuffled, Owen-scrambled Sobol sequence of its own (Burley 2020, "Practical Hash-based
// Owen Scrambling"). The pixels of a tile take their samples from one sequence in Morton order, which leaves the error
// as blue noise (Ahmed and Wonka 2020, "Screen-Space Blue-Noise Diffusion of Monte Carlo Sampling Error").

import package::common::math::PI;

fn hash(value: u32) -> u32 {
    var mixed = (value ^ (value >> 16u)) * 0x85ebca6bu;
    mixed = (mixed ^ (mixed >> 13u)) * 0xc2b2ae35u;
    return mixed ^ (mixed >> 16u);
}

// A permutation in which each bit depends only on the bits below it (Laine and Karras 2011).
fn scramble(value: u32, seed: u32) -> u32 {
    var mixed = value + seed;
    mixed ^= mixed * 0x6c50b47cu;
    mixed ^= mixed * 0xb82f1e52u;
    mixed ^= mixed * 0xc7afe638u;
    return mixed ^ (mixed * 0x8d22f6e6u);
}

// Point `index` of the sequence that `stream` names. Both numbers are under 1.
fn random_pair(index: u32, stream: u32) -> vec2f {
    let seed = hash(stream);
    let shuffled = reverseBits(scramble(reverseBits(index), seed));
    // Sobol's second dimension is the index times Pascal's triangle modulo 2.
    var second = shuffled ^ (shuffled >> 16u);
    second ^= (second & 0xff00ff00u) >> 8u;
    second ^= (second & 0xf0f0f0f0u) >> 4u;
    second ^= (second & 0xccccccccu) >> 2u;
    second ^= (second & 0xaaaaaaaau) >> 1u;
    let bits = reverseBits(vec2u(scramble(shuffled, seed * 0x9e3779b9u + 1u), scramble(second, hash(seed))));
    return vec2f(vec2i(bits >> vec2u(8u))) / 16777216.0;
}

// Interleaves the bits of two numbers under 256.
fn morton(cell: vec2u) -> u32 {
    var bits = cell.x | (cell.y << 16u);
    bits = (bits | (bits << 4u)) & 0x0f0f0f0fu;
    bits = (bits | (bits << 2u)) & 0x33333333u;
    bits = (bits | (bits << 1u)) & 0x55555555u;
    return (bits | (bits >> 15u)) & 0xffffu;
}

// A right-handed frame whose third axis is the unit vector `z` (Duff et al. 2017, "Building an Orthonormal Basis,
// Revisited").
fn frame_round(z: vec3f) -> mat3x3f {
    let side = select(-1.0, 1.0, z.z >= 0.0);
    let a = -1.0 / (side + z.z);
    let b = z.x * z.y * a;
    return mat3x3f(vec3f(1.0 + side * z.x * z.x * a, side * b, -side * z.x), vec3f(b, side + z.y * z.y * a, -z.y), z);
}

fn on_circle(random: f32) -> vec2f {
    return vec2f(cos(2.0 * PI * random), sin(2.0 * PI * random));
}

fn in_disc(random: vec2f) -> vec2f {
    return on_circle(random.x) * sqrt(random.y);
}

// A direction about +Z, as likely as its cosine.
fn cosine_direction(random: vec2f) -> vec3f {
    return vec3f(in_disc(random), sqrt(1.0 - random.y));
}

// One of the microfacet normals about +Z that `to_eye` can see (Dupuy and Benyoub 2023, "Sampling Visible GGX Normals
// with Spherical Caps").
fn visible_normal(to_eye: vec3f, alphas: vec2f, random: vec2f) -> vec3f {
    let stretch = vec3f(alphas, 1.0);
    let stretched = normalize(to_eye * stretch);
    let height = (1.0 - random.y) * (1.0 + stretched.z) - stretched.z;
    let on_cap = vec3f(on_circle(random.x) * sqrt(saturate(1.0 - height * height)), height);
    return normalize((on_cap + stretched) * stretch + vec3f(0.0, 0.0, 1e-9));
}

// The weight of a sample that another technique could also have drawn (Veach and Guibas 1995).
fn power_heuristic(pdf: f32, other_pdf: f32) -> f32 {
    let ratio = min(other_pdf / max(pdf, 1e-20), 1e9);
    return 1.0 / (1.0 + ratio * ratio);
}
