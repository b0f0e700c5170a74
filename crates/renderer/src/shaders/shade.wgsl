// The one shading function, shared by the lighting pass and the forward pass.

// Whether there are shadow maps to read, and lights besides the sun.
override SHADOWS: bool;
override LAMPS: bool;

const BRIGHTEST: f32 = 60000.0;
const CLEARCOAT_F0: f32 = 0.04;

// What a surface does to light from any direction, worked out once.
struct Response {
    to_eye: vec3f,
    n_dot_v: f32,
    f0: vec3f,
    f90: f32,
    diffuse: vec3f,
    // The tint of light that passes through.
    through: vec3f,
    specular: vec3f,
    // Makes up the energy that a single bounce loses.
    compensation: vec3f,
    sheen_albedo: f32,
    clearcoat_albedo: f32,
}

// The weights of f0 and f90 in the specular lobe's albedo, and the sheen lobe's albedo.
fn albedo_weights(n_dot_v: f32, roughness: f32) -> vec3f {
    return textureSampleLevel(albedo_table, smooth_sampler, vec2f(n_dot_v, roughness), 0.0).rgb;
}

fn with_film(f0: vec3f, n_dot_v: f32, layers: Layers) -> vec3f {
    let film = thin_film(f0, n_dot_v, layers.iridescence_ior, layers.iridescence_thickness_nm);
    return mix(f0, equivalent_f0(film, n_dot_v), layers.iridescence);
}

fn respond(surface: Surface, layers: Layers) -> Response {
    var out: Response;
    out.to_eye = toward_eye(surface.position);
    out.n_dot_v = clamp(abs(dot(surface.normal, out.to_eye)), 1e-3, 1.0);
    var dielectric_f0 = surface.dielectric_f0;
    var metal_f0 = surface.base_color;
    if HAS_IRIDESCENCE {
        dielectric_f0 = with_film(dielectric_f0, out.n_dot_v, layers);
        metal_f0 = with_film(metal_f0, out.n_dot_v, layers);
    }
    let weights = albedo_weights(out.n_dot_v, surface.roughness).xy;
    let dielectric = specular_albedo(dielectric_f0, surface.dielectric_f90, weights);
    out.f0 = mix(dielectric_f0, metal_f0, surface.metallic);
    out.f90 = mix(surface.dielectric_f90, 1.0, surface.metallic);
    out.specular = mix(dielectric, specular_albedo(metal_f0, 1.0, weights), surface.metallic);
    out.compensation = out.specular / max(out.f0 * weights.x + out.f90 * weights.y, vec3f(1e-5));
    out.diffuse = surface.base_color * (1.0 - surface.metallic) * (1.0 - max3(dielectric));
    out.through = out.diffuse * layers.transmission;
    out.diffuse -= out.through;
    if HAS_SHEEN {
        out.sheen_albedo = albedo_weights(out.n_dot_v, layers.sheen_roughness).z;
    }
    if HAS_CLEARCOAT {
        let coat = albedo_weights(abs(dot(layers.clearcoat_normal, out.to_eye)), layers.clearcoat_roughness);
        out.clearcoat_albedo = layers.clearcoat * (CLEARCOAT_F0 * coat.x + coat.y);
    }
    return out;
}

fn under_sheen(radiance: vec3f, layers: Layers, response: Response) -> vec3f {
    return radiance * (1.0 - max3(layers.sheen_color) * response.sheen_albedo);
}

fn direct_light(surface: Surface, layers: Layers, response: Response, light: Incidence) -> vec3f {
    let halfway = response.to_eye + light.direction;
    let h = halfway * inverseSqrt(max(dot(halfway, halfway), 1e-12));
    let n_dot_l = saturate(dot(surface.normal, light.direction));
    let n_dot_h = saturate(dot(surface.normal, h));
    let grazing = schlick(saturate(dot(response.to_eye, h)));
    let alpha = surface.roughness * surface.roughness;
    var lobe = ggx_distribution(n_dot_h, alpha) * ggx_visibility(response.n_dot_v, n_dot_l, alpha);
    if HAS_ANISOTROPY && layers.anisotropy > 0.0 {
        let frame = mat3x3f(layers.anisotropy_tangent, cross(surface.normal, layers.anisotropy_tangent), surface.normal);
        let alphas = vec2f(mix(alpha, 1.0, layers.anisotropy * layers.anisotropy), alpha);
        lobe = anisotropic_ggx(response.to_eye * frame, light.direction * frame, h * frame, alphas);
    }
    let fresnel = mix(response.f0, vec3f(response.f90), grazing);
    var reflected = (response.diffuse / PI + fresnel * response.compensation * lobe) * n_dot_l;
    if HAS_SHEEN {
        let sheen = sheen_lobe(response.n_dot_v, n_dot_l, n_dot_h, layers.sheen_roughness * layers.sheen_roughness);
        reflected = under_sheen(reflected, layers, response) + layers.sheen_color * sheen * n_dot_l;
    }
    if HAS_CLEARCOAT {
        let coat_alpha = layers.clearcoat_roughness * layers.clearcoat_roughness;
        let cosines = saturate(layers.clearcoat_normal * mat3x3f(response.to_eye, light.direction, h));
        let coat = ggx_distribution(cosines.z, coat_alpha) * ggx_visibility(cosines.x, cosines.y, coat_alpha);
        reflected = reflected * (1.0 - response.clearcoat_albedo)
            + layers.clearcoat * mix(CLEARCOAT_F0, 1.0, grazing) * coat * cosines.y;
    }
    return reflected * light.illuminance;
}

// A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers 2014, "Moving Frostbite
// to Physically Based Rendering", 4.9.3).
fn reflection(to_eye: vec3f, normal: vec3f, roughness: f32) -> vec3f {
    let alpha = roughness * roughness;
    return environment_radiance(mix(reflect(-to_eye, normal), normal, alpha * alpha), roughness);
}

fn ambient_light(surface: Surface, layers: Layers, response: Response, occlusion: f32) -> vec3f {
    var mirror_normal = surface.normal;
    if HAS_ANISOTROPY {
        // Stretched reflections by a bent normal (McAuley 2015, "Rendering the World of Far Cry 4").
        let grain = cross(surface.normal, layers.anisotropy_tangent);
        let across_grain = unit(cross(cross(grain, response.to_eye), grain));
        let kept = 1.0 - layers.anisotropy * (1.0 - surface.roughness);
        mirror_normal = unit(mix(across_grain, surface.normal, kept * kept * kept * kept));
    }
    // Occlusion of a lobe narrower than the hemisphere (Lagarde and de Rousiers 2014, 4.10.2).
    let narrowness = exp2(-16.0 * surface.roughness * surface.roughness - 1.0);
    let specular_occlusion = saturate(pow(response.n_dot_v + occlusion, narrowness) - 1.0 + occlusion);
    // Light that is blocked is partly bounced back in, by surroundings taken to be of the same colour.
    let bounced = occlusion / (1.0 - 0.6 * response.diffuse * (1.0 - occlusion));
    let irradiance = environment_irradiance(surface.normal);
    var radiance = response.diffuse * irradiance * bounced + response.through * layers.transmitted
        + response.specular * reflection(response.to_eye, mirror_normal, surface.roughness) * specular_occlusion;
    if HAS_SHEEN {
        let sheen = layers.sheen_color * response.sheen_albedo * irradiance * occlusion;
        radiance = under_sheen(radiance, layers, response) + sheen;
    }
    if HAS_CLEARCOAT {
        let coat = reflection(response.to_eye, layers.clearcoat_normal, layers.clearcoat_roughness);
        radiance = mix(radiance, coat * specular_occlusion, response.clearcoat_albedo);
    }
    return radiance;
}

fn shade(surface: Surface, layers: Layers, pixel: vec2f) -> vec3f {
    if surface.roughness == 0.0 {
        // glTF shows points and lines without normals as base colour plus emission. An unlit material emits nothing.
        let exposed = min((surface.base_color + surface.emission) * lighting.exposure, vec3f(BRIGHTEST));
        return select(surface.base_color, lift_shadows(exposed), view.shading == SHADING_LIT);
    }
    let response = respond(surface, layers);
    let distance = dot(surface.position, view.forward);
    let occlusion = min(surface.occlusion, screen_occlusion(pixel, distance));
    var radiance = surface.emission * lighting.exposure * (1.0 - response.clearcoat_albedo);
    radiance += ambient_light(surface, layers, response, occlusion);

    var sun = Incidence(lighting.sun_direction, lighting.sun_illuminance);
    if SHADOWS {
        sun.illuminance *= sun_visibility(surface.position, surface.normal);
    }
    radiance += direct_light(surface, layers, response, sun);

    let bins = bins_of(pixel, distance);
    for (var at = bins; LAMPS & (at.x < bins.x + lighting.bin_words); at += 1u) {
        var reaching = bin_word(at.x) & bin_word(at.y) & bin_word(at.z);
        for (; reaching != 0u; reaching &= reaching - 1u) {
            let light = lights[(at.x - bins.x) * 32u + firstTrailingBit(reaching)];
            radiance += direct_light(surface, layers, response, incidence(light, surface.position));
        }
    }
    return clamp(radiance, vec3f(0.0), vec3f(BRIGHTEST));
}
