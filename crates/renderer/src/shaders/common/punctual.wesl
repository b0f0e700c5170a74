// The lights of KHR_lights_punctual. It has no bindings.

struct Light {
    // For a directional light, the direction towards it.
    position: vec3f,
    // Negative for a directional light.
    inverse_range_squared: f32,
    intensity: vec3f,
    cone_offset: f32,
    // Scaled by the steepness of the cone's edge.
    cone_axis: vec3f,
}

// Light that arrives from one direction.
struct Incidence {
    direction: vec3f,
    illuminance: vec3f,
}

// The range window and cone falloff that KHR_lights_punctual recommends.
fn incidence(light: Light, position: vec3f) -> Incidence {
    let offset = light.position - select(position, vec3f(0.0), light.inverse_range_squared < 0.0);
    let distance_squared = max(dot(offset, offset), 1e-12);
    let direction = offset * inverseSqrt(distance_squared);
    let reach = distance_squared * max(light.inverse_range_squared, 0.0);
    let cone = saturate(light.cone_offset - dot(light.cone_axis, direction));
    return Incidence(direction, light.intensity * (saturate(1.0 - reach * reach) * cone * cone / distance_squared));
}
