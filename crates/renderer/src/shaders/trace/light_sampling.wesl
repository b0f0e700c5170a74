// Chooses one light for a point: a punctual light, a direction of the environment or a point of an emissive triangle.

import package::common::math::max3;
import package::common::punctual::{Light, incidence};
import package::trace::bindings::{light_records, record_position, scene_floats, scene_words, wave};
import package::trace::path::CERTAIN;
import package::trace::sampling::{frame_round, in_disc};
import package::trace::sky::{SKY_CELLS, sample_sky, sky_radiance};
import package::trace::textures::{TEXTURED, sample_atlas};
import package::trace::traversal::FAR;

// Whether any triangle is sampled as a light.
override EMITTERS: bool = false;

// The records of one emissive triangle. `trace/emitters.rs` lays them out.
const EMITTER_RECORDS: u32 = 2u;

struct LightSample {
    direction: vec3f,
    // The light that arrives, over the probability of this sample.
    illuminance: vec3f,
    // `CERTAIN` for a punctual light.
    pdf: f32,
    // The shadow ray. For a light with a size it differs from `direction`, which softens the shadow.
    shadow_direction: vec3f,
    distance: f32,
    // How likely the point was to sample the environment, and the emitters.
    shares: vec2f,
}

struct PunctualChoice {
    index: u32,
    probability: f32,
    // An estimate of the light that all punctual lights bring.
    illuminance: f32,
}

fn light_floats(index: u32, part: u32) -> vec4f {
    return bitcast<vec4f>(textureLoad(light_records, record_position(SKY_CELLS / 4u + index, part)));
}

fn load_light(index: u32) -> Light {
    let a = light_floats(index, 0u);
    let b = light_floats(index, 1u);
    var light: Light;
    light.position = a.xyz;
    light.inverse_range_squared = a.w;
    light.intensity = b.xyz;
    light.cone_offset = b.w;
    light.cone_axis = light_floats(index, 2u).xyz;
    return light;
}

// Weighs a few candidates by the light that they bring, and keeps one (Talbot et al. 2005, "Importance Resampling for
// Global Illumination"). `normal` is zero for a surface that takes light from both sides.
fn choose_punctual(position: vec3f, normal: vec3f, choice: f32, shift: f32) -> PunctualChoice {
    var chosen = 0u;
    var chosen_illuminance = 0.0;
    var total = 0.0;
    var random = choice;
    var candidate = 0u;
    loop {
        let is_fixed = candidate < wave.fixed_lights;
        let spread = u32((f32(candidate - wave.fixed_lights) + shift) * wave.light_stride);
        let index = select(wave.fixed_lights + spread, candidate, is_fixed);
        let light = incidence(load_light(index), position);
        let cosine = saturate(dot(normal, light.direction) + 1.0 - dot(normal, normal));
        let illuminance = max3(light.illuminance) * cosine * f32(candidate < wave.light_candidates);
        let weight = illuminance * select(wave.light_stride, 1.0, is_fixed);
        total += weight;
        let kept = 1.0 - weight / max(total, 1e-30);
        if random >= kept {
            chosen = index;
            chosen_illuminance = illuminance;
        }
        // What is left of the number is stretched over its whole range again.
        random = min(select(random / kept, (random - kept) / (1.0 - kept), random >= kept), 0.9999999);
        candidate++;
        // The second test never holds. It keeps the loop from depending on uniforms alone.
        if (candidate >= wave.light_candidates) | (total < 0.0) {
            break;
        }
    }
    return PunctualChoice(chosen, chosen_illuminance / max(total, 1e-30), total);
}

fn sample_punctual(choice: PunctualChoice, position: vec3f, random: vec2f) -> LightSample {
    let light = load_light(choice.index);
    let arriving = incidence(light, position);
    let spread = in_disc(random) * light_floats(choice.index, 2u).w;
    let shadow_direction = normalize(frame_round(arriving.direction) * vec3f(spread, 1.0));
    let distance = select(length(light.position - position), FAR, light.inverse_range_squared < 0.0);
    let illuminance = arriving.illuminance / max(choice.probability, 1e-20);
    return LightSample(arriving.direction, illuminance, CERTAIN, shadow_direction, distance, vec2f(0.0));
}

// The density of light samples over the directions towards an emitter.
fn emitter_pdf(emitter_weight: f32, distance: f32, cosine: f32) -> f32 {
    return emitter_weight / max(wave.emitter_power, 1e-30) * distance * distance / max(cosine, 1e-6);
}

fn emitter_record(index: u32) -> u32 {
    return wave.emitters + index * EMITTER_RECORDS;
}

fn sample_emitter(position: vec3f, choice: f32, random: vec2f) -> LightSample {
    var low = 0u;
    var high = wave.emitter_count;
    loop {
        let middle = (low + high) / 2u;
        let is_before = scene_floats(emitter_record(middle), 0u).w <= choice;
        low = select(low, middle, is_before);
        high = select(middle, high, is_before);
        if high - low <= 1u {
            break;
        }
    }
    let record = emitter_record(low);
    let a = scene_floats(record, 0u).xyz;
    let b = scene_floats(record, 1u);
    let c = scene_floats(record, 2u);
    let root = sqrt(random.x);
    let weights = vec3f(1.0 - root, root * random.y, root * (1.0 - random.y));
    let offset = mat3x3f(a, b.xyz, c.xyz) * weights - position;
    let distance = max(length(offset), 1e-20);
    let direction = offset / distance;
    let facing = -dot(normalize(cross(b.xyz - a, c.xyz - a)), direction);
    let cosine = max(facing, -facing * c.w);
    var radiance = scene_floats(record, 3u).rgb * wave.exposure;
    if TEXTURED {
        let placement = scene_words(record + 1u, 2u).xyz;
        let uv = vec2f(dot(scene_floats(record + 1u, 0u).xyz, weights), dot(scene_floats(record + 1u, 1u).xyz, weights));
        radiance *= select(vec3f(1.0), sample_atlas(placement, uv).rgb, placement.y != 0u);
    }
    let pdf = emitter_pdf(b.w, distance, cosine);
    // The ray stops just short, so that the emitter does not shadow itself.
    let reach = distance * 0.999 - 4e-6 * max3(abs(a)) / max(cosine, 0.01);
    return LightSample(direction, radiance * f32(cosine > 0.0) / max(pdf, 1e-20), pdf, direction, reach, vec2f(0.0));
}

// The share of samples for the environment, the emitters and the punctual lights. It follows the square root of each
// one's estimate, which knows nothing of shadows.
fn light_shares(position: vec3f, punctual_illuminance: f32) -> vec3f {
    let offset = position - wave.emitter_centre;
    let distance_squared = max(dot(offset, offset), wave.emitter_radius * wave.emitter_radius);
    let emitted = 0.25 * wave.exposure * wave.emitter_power / max(distance_squared, 1e-20);
    let roots = sqrt(vec3f(wave.sky_illuminance, emitted, punctual_illuminance));
    return roots / max(roots.x + roots.y + roots.z, 1e-20);
}

fn sample_light(position: vec3f, normal: vec3f, choices: vec2f, random: vec2f) -> LightSample {
    let punctual = choose_punctual(position, normal, choices.y, random.y);
    let shares = light_shares(position, punctual.illuminance);
    var light = sample_punctual(punctual, position, random);
    var share = shares.z;
    if choices.x < shares.x {
        let sky = sample_sky(choices.x / shares.x, random);
        let illuminance = sky_radiance(sky.direction) * f32(sky.pdf > 0.0) / max(sky.pdf, 1e-20);
        light = LightSample(sky.direction, illuminance, sky.pdf, sky.direction, FAR, vec2f(0.0));
        share = shares.x;
    } else if EMITTERS && choices.x < shares.x + shares.y {
        light = sample_emitter(position, (choices.x - shares.x) / shares.y, random);
        share = shares.y;
    }
    light.illuminance *= f32(share > 0.0) / max(share, 1e-20);
    light.pdf = select(light.pdf * share, CERTAIN, light.pdf == CERTAIN);
    light.shares = shares.xy;
    return light;
}
