//! Finds the brightest direction of an environment, so that it can cast a shadow like a sun.

use glam::Vec3;

use super::cube::Cube;

/// The cosine of the widest angle from the brightest direction at which light still counts as the key's: 35°.
const MIN_COSINE: f32 = 0.82;
/// Only light above this multiple of the surroundings' mean luminance is the key's.
const CONTRAST: f32 = 1.5;
/// A key with less than this share of all the light would cast no visible shadow.
const MIN_SHARE: f32 = 0.01;
const MIN_SPREAD: f32 = 0.005;

/// A distant light that belongs to an environment and turns with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeyLight {
    /// The direction towards it.
    pub(crate) direction: Vec3,
    pub(crate) illuminance: Vec3,
    /// Its angular radius.
    pub(crate) spread: f32,
    /// Whether the environment map holds this light. Otherwise it shines in addition to the map.
    pub(crate) is_in_map: bool,
}

pub(crate) fn luminance(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.2126, 0.7152, 0.0722))
}

/// Measures the light round the brightest texel of `blurred`, which is a smaller copy of `radiance`.
pub(super) fn find(radiance: &Cube, blurred: &Cube) -> Option<KeyLight> {
    let (peak, ..) = blurred.patches().max_by(|a, b| luminance(a.2).total_cmp(&luminance(b.2)))?;
    let (near, far): (Vec<_>, Vec<_>) = radiance.patches().partition(|patch| patch.0.dot(peak) > MIN_COSINE);
    let flux = |patches: &[(Vec3, f32, Vec3)]| patches.iter().map(|patch| luminance(patch.2) * patch.1).sum::<f32>();
    let threshold = CONTRAST * flux(&far) / far.iter().map(|patch| patch.1).sum::<f32>();
    let excess = |&(direction, angle, value): &(Vec3, f32, Vec3)| {
        (luminance(value) > threshold).then(|| (direction, value * angle * (1.0 - threshold / luminance(value))))
    };
    let mut rays: Vec<(Vec3, Vec3)> = near.iter().filter_map(excess).collect();
    let direction =
        rays.iter().map(|&(direction, light)| direction * luminance(light)).sum::<Vec3>().try_normalize()?;
    let illuminance: Vec3 = rays.iter().map(|&(from, light)| light * from.dot(direction)).sum();
    if luminance(illuminance) < MIN_SHARE * (flux(&near) + flux(&far)) {
        return None;
    }
    // Half of a disc's light lies within its radius over √2. Unlike a mean, that ignores the glow round a sun.
    rays.sort_by(|a, b| b.0.dot(direction).total_cmp(&a.0.dot(direction)));
    let mut gathered = 0.0;
    let (median, _) = rays.into_iter().find(|&(_, light)| {
        gathered += luminance(light);
        gathered >= 0.5 * luminance(illuminance)
    })?;
    let spread = (median.angle_between(direction) * std::f32::consts::SQRT_2).max(MIN_SPREAD);
    Some(KeyLight { direction, illuminance, spread, is_in_map: true })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key_of(radiance: impl Fn(Vec3) -> f32 + Sync) -> Option<KeyLight> {
        let cube = Cube::from_fn(64, |direction| Vec3::splat(radiance(direction)));
        find(&cube, &cube.halved().halved().halved())
    }

    #[test]
    fn a_disc_is_found_with_its_size_and_light() {
        let sun = Vec3::new(0.5, 0.7, -0.3).normalize();
        let key = key_of(|direction| if direction.angle_between(sun) < 0.1 { 100.0 } else { 0.2 }).unwrap();
        assert!(key.direction.angle_between(sun) < 0.01);
        assert!((key.spread - 0.1).abs() < 0.015, "{key:?}");
        assert!((key.illuminance.x - std::f32::consts::PI).abs() < 0.15, "{key:?}");
    }

    #[test]
    fn even_light_and_darkness_have_no_key() {
        assert!(key_of(|_| 1.0).is_none() && key_of(|_| 0.0).is_none());
    }
}
