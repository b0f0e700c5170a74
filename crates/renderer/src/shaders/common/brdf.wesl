// The terms of glTF's material model. `alpha` is perceptual roughness squared.

import package::common::math::PI;

// Trowbridge and Reitz 1975; Walter et al. 2007.
fn ggx_distribution(n_dot_h: f32, alpha: f32) -> f32 {
    let scaled = n_dot_h * alpha;
    let k = alpha / (max(1.0 - n_dot_h * n_dot_h, 0.0) + scaled * scaled);
    return k * k / PI;
}

// Heitz 2014, "Understanding the Masking-Shadowing Function": height-correlated, with the BRDF's denominator.
fn ggx_visibility(n_dot_v: f32, n_dot_l: f32, alpha: f32) -> f32 {
    let a2 = alpha * alpha;
    let masking = n_dot_l * sqrt(n_dot_v * n_dot_v * (1.0 - a2) + a2);
    let shadowing = n_dot_v * sqrt(n_dot_l * n_dot_l * (1.0 - a2) + a2);
    return 0.5 / max(masking + shadowing, 1e-6);
}

// Distribution times visibility (Burley 2012; Heitz 2014). Vectors are along tangent, bitangent and normal.
fn anisotropic_ggx(v: vec3f, l: vec3f, h: vec3f, alphas: vec2f) -> f32 {
    let stretched = vec3f(h.xy / alphas, h.z);
    let spread = dot(stretched, stretched);
    let scale = vec3f(alphas, 1.0);
    let visibility = 0.5 / max(abs(l.z) * length(v * scale) + abs(v.z) * length(l * scale), 1e-6);
    return visibility / max(PI * alphas.x * alphas.y * spread * spread, 1e-12);
}

// Schlick 1994: how far reflectance has gone from f0 to f90.
fn schlick(cosine: f32) -> f32 {
    let rest = 1.0 - cosine;
    let squared = rest * rest;
    return squared * squared * rest;
}

// Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF", with Neubelt and Pettineo's 2013 visibility.
fn sheen_lobe(n_dot_v: f32, n_dot_l: f32, n_dot_h: f32, alpha: f32) -> f32 {
    let distribution = (2.0 + 1.0 / alpha) * pow(max(1.0 - n_dot_h * n_dot_h, 1e-6), 0.5 / alpha) / (2.0 * PI);
    return distribution / max(4.0 * (n_dot_l + n_dot_v - n_dot_l * n_dot_v), 1e-3);
}

// The share of light that the specular lobe returns after any number of bounces between microfacets (Fdez-Agüera
// 2019, "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting"). `weights` are the table's.
fn specular_albedo(f0: vec3f, f90: f32, weights: vec2f) -> vec3f {
    let single = f0 * weights.x + f90 * weights.y;
    let average_fresnel = f0 + (f90 - f0) / 21.0;
    return single / (1.0 - average_fresnel * (1.0 - weights.x - weights.y));
}

// The reflectance of a film over a base of reflectance `f0`: Airy's sum (Born and Wolf, "Principles of Optics", 7.6)
// at eight wavelengths, gathered into RGB.
fn thin_film(f0: vec3f, n_dot_v: f32, ior: f32, thickness_nm: f32) -> vec3f {
    let cos_inside = sqrt(saturate(1.0 - (1.0 - n_dot_v * n_dot_v) / (ior * ior)));
    let root = sqrt(min(f0, vec3f(0.99)));
    let base_ior = (1.0 + root) / (1.0 - root);
    let outer_f0 = (ior - 1.0) / (ior + 1.0);
    let inner_f0 = (ior - base_ior) / (ior + base_ior);
    // Amplitudes, negative where light meets a denser medium.
    let outer = -sqrt(mix(outer_f0 * outer_f0, 1.0, schlick(n_dot_v)));
    let inner = sign(inner_f0) * sqrt(mix(inner_f0 * inner_f0, vec3f(1.0), schlick(cos_inside)));
    var sum = vec3f(0.0);
    var total = vec3f(0.0);
    for (var band = 0; band < 8; band++) {
        let wavelength = 430.0 + 30.0 * f32(band);
        let beat = 2.0 * outer * inner * cos(4.0 * PI * ior * thickness_nm * cos_inside / wavelength);
        let off_peak = (wavelength - vec3f(612.0, 542.0, 452.0)) / 32.0;
        let response = exp(-off_peak * off_peak);
        let both = outer * inner;
        sum += response * (outer * outer + inner * inner + beat) / max(1.0 + both * both + beat, vec3f(1e-5));
        total += response;
    }
    return sum / total;
}

// The f0 whose Schlick curve passes through `reflectance` at this angle.
fn equivalent_f0(reflectance: vec3f, n_dot_v: f32) -> vec3f {
    let grazing = min(schlick(n_dot_v), 0.999);
    return saturate((reflectance - grazing) / (1.0 - grazing));
}
