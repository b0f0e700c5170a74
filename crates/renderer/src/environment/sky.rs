//! The built-in outdoor environments. Their levels are set to look right at an exposure of zero, not to be physical.

use std::f32::consts::PI;

use glam::Vec3;

use super::studio::smoothstep;

/// The optical depth of clear air straight up, for red, green and blue, and that of haze.
const RAYLEIGH_DEPTH: Vec3 = Vec3::new(0.046, 0.108, 0.265);
const HAZE_DEPTH: f32 = 0.012;
/// How much haze scatters forwards.
const HAZE_ASYMMETRY: f32 = 0.76;
/// Makes up for the light that is scattered more than once.
const SCATTERING_GAIN: f32 = 4.0;
const SUN_ILLUMINANCE: f32 = 3.2;
const NOON_ELEVATION: f32 = 1.0;
/// The angular radius of the sun and the moon. It is larger than life, so that they cover several texels.
const DISC_RADIUS: f32 = 0.02;
const MOON_DIRECTION: Vec3 = Vec3::new(-0.5, 0.62, 0.605);
const MOON_ILLUMINANCE: Vec3 = Vec3::new(0.36, 0.44, 0.62);
const GROUND_ALBEDO: Vec3 = Vec3::new(0.24, 0.22, 0.19);

/// The CIE standard overcast sky, three times as bright overhead as at the horizon, with a glow where the sun is.
pub(super) fn overcast(direction: Vec3) -> Vec3 {
    let glow = smoothstep(0.75, 1.0, direction.dot(sun_direction(11.0)));
    let sky = Vec3::new(0.97, 1.0, 1.05) * (0.36 * (1.0 + 2.0 * direction.y.max(0.0)) + 0.9 * glow * glow);
    above_ground(direction, sky, Vec3::splat(0.95 * PI))
}

/// A dark blue sky with the moon.
pub(super) fn night(direction: Vec3) -> Vec3 {
    let moon = MOON_DIRECTION.normalize();
    let horizon = (1.0 - direction.y.max(0.0)).powi(4);
    let halo = 0.002 * haze_phase(direction.dot(moon)) / haze_phase(0.0).sqrt();
    let sky = Vec3::new(0.018, 0.03, 0.065).lerp(Vec3::new(0.05, 0.065, 0.1), horizon) + halo;
    above_ground(direction, sky + MOON_ILLUMINANCE * disc(direction, moon), MOON_ILLUMINANCE * moon.y + 0.1)
}

/// A clear sky at an hour from 0 to 24, by single scattering in an even atmosphere (Hoffman and Preetham 2002,
/// "Rendering Outdoor Light Scattering in Real Time"). It fades into the night after sunset.
pub(super) fn clear(hour: f32) -> impl Fn(Vec3) -> Vec3 + Sync {
    let sun = sun_direction(hour);
    let depth = RAYLEIGH_DEPTH + HAZE_DEPTH;
    let sun_path = air_mass(sun.y.max(0.03));
    let sunlight = SUN_ILLUMINANCE * (-depth * sun_path).exp() * smoothstep(-0.03, 0.03, sun.y);
    let daylight = smoothstep(-0.2, 0.05, sun.y);
    let darkness = smoothstep(0.0, -0.25, sun.y);
    move |direction| {
        let cosine = direction.dot(sun);
        let rayleigh_phase = 3.0 / (16.0 * PI) * (1.0 + cosine * cosine);
        let scattered = (SCATTERING_GAIN * RAYLEIGH_DEPTH * rayleigh_phase + HAZE_DEPTH * haze_phase(cosine)) / depth;
        let height = direction.y.max(0.0);
        // Light that is scattered high overhead has crossed less air than light at the horizon.
        let arriving = (-depth * sun_path * (0.08 + 0.4 * (1.0 - height).powi(6))).exp();
        let sky = SUN_ILLUMINANCE * scattered * arriving * (1.0 - (-depth * air_mass(height + 0.06)).exp());
        let on_ground = sunlight * sun.y.max(0.0) + Vec3::new(0.5, 0.7, 1.0);
        above_ground(direction, sky + sunlight * disc(direction, sun), on_ground) * daylight
            + night(direction) * darkness
    }
}

/// The sun rises at 6 towards +X, stands over +Z at noon, and sets at 18 towards -X.
fn sun_direction(hour: f32) -> Vec3 {
    let (across, along) = ((hour - 12.0) / 12.0 * PI).sin_cos();
    Vec3::new(-across, along * NOON_ELEVATION.sin(), along * NOON_ELEVATION.cos())
}

/// The length of a path through the air relative to straight up (Rozenberg 1966).
fn air_mass(height: f32) -> f32 {
    (height + 0.025 * (-11.0 * height).exp()).recip()
}

/// The phase function of haze (Henyey and Greenstein 1941).
fn haze_phase(cosine: f32) -> f32 {
    let squared = HAZE_ASYMMETRY * HAZE_ASYMMETRY;
    (1.0 - squared) / (4.0 * PI * (1.0 + squared - 2.0 * HAZE_ASYMMETRY * cosine).powf(1.5))
}

/// The luminance of a disc round `centre` that gives an illuminance of one.
fn disc(direction: Vec3, centre: Vec3) -> f32 {
    smoothstep(1.2 * DISC_RADIUS, 0.8 * DISC_RADIUS, direction.distance(centre)) / (PI * DISC_RADIUS * DISC_RADIUS)
}

/// The sky above the horizon, and below it a matte ground under `illuminance` that fades into the haze.
fn above_ground(direction: Vec3, sky: Vec3, illuminance: Vec3) -> Vec3 {
    sky.lerp(GROUND_ALBEDO * illuminance / PI, smoothstep(0.01, -0.08, direction.y))
}
