// Draws a line where one mark meets another. The mask is blurred and a band of the result is kept, which smooths both
// sides of the line though the mask has hard edges.

const KIND_SHIFT: u32 = 29u;
const HIDDEN_OPACITY: f32 = 0.35;

@group(1) @binding(0) var mask: texture_2d<u32>;
// By kind of mark: none, hovered, selected, active.
@group(1) @binding(1) var<uniform> colors: array<vec4f, 4>;

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var strongest = 0u;
    // Weight on the strongest mark, and on the part of it that is in sight.
    var weights = vec2f(0.0);
    var total = 0.0;
    for (var tap = 0; tap < 25; tap++) {
        let offset = vec2f(vec2(tap % 5, tap / 5) - 2);
        let weight = max(2.6 - length(offset), 0.0);
        let at = clamp(pixel.xy + offset * max(0.8 * view.pixels_per_point, 1.0), vec2f(0.0), view.size_px - 0.5);
        let texel = textureLoad(mask, vec2i(at), 0).r;
        let mark = select(0u, texel >> 1u, weight > 0.0);
        weights *= f32(mark <= strongest);
        strongest = max(strongest, mark);
        weights += vec2f(1.0, f32(texel & 1u)) * weight * f32(mark == strongest);
        total += weight;
    }
    let coverage = weights.x / total;
    let band = smoothstep(0.01, 0.26, coverage) * (1.0 - smoothstep(0.52, 0.9, coverage));
    let color = colors[strongest >> KIND_SHIFT];
    return vec4f(color.rgb, 1.0) * color.a * band * mix(HIDDEN_OPACITY, 1.0, weights.y / max(weights.x, 1e-6));
}
