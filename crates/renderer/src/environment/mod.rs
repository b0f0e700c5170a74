//! Light from all round, prefiltered once so that shading takes one lookup (Karis 2013, "Real Shading in Unreal
//! Engine 4"). The work is done on the CPU: it can then run on any thread, outlives a lost device, and costs a software
//! adapter no shader to compile.

pub(crate) mod albedo_table;
mod cube;
mod key_light;
mod prefilter;
mod sky;
pub(crate) mod studio;

use std::f32::consts::{PI, TAU};
use std::fmt;
use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3};
use half::f16;

pub(crate) use key_light::{KeyLight, luminance};

use cube::{Cube, bilinear};

/// The brightest value kept, a little under the largest half float.
const MAX_RADIANCE: f32 = 60_000.0;

/// The side of a face of the environments that are made by code.
const BUILT_IN_SIZE: usize = 256;

/// An environment that is ready to light a scene. Clones share it, and only they are equal.
#[derive(Clone)]
pub struct Environment(pub(crate) Arc<Prefiltered>);

pub(crate) struct Prefiltered {
    /// The side of a face at the first level.
    pub(crate) size: u32,
    /// Six faces a level, from a mirror's reflection down to a roughness of 1.
    pub(crate) levels: Vec<Vec<[f16; 4]>>,
    /// Irradiance over π, as weights of the polynomials in `prefilter::basis`.
    pub(crate) irradiance: [Vec3; 9],
    /// The light that casts the environment's shadow, if any direction stands out.
    pub(crate) key_light: Option<KeyLight>,
}

impl Prefiltered {
    /// The irradiance without the key light, for when that is shaded as a sun.
    pub(crate) fn irradiance_without_key(&self) -> [Vec3; 9] {
        let key =
            self.key_light.filter(|key| key.is_in_map).map(|key| prefilter::key_irradiance(&key)).unwrap_or_default();
        std::array::from_fn(|index| self.irradiance[index] - key[index])
    }
}

impl Environment {
    /// The default: a neutral cove with soft boxes and a key light.
    pub fn studio() -> Self {
        studio::environment().clone()
    }

    /// An even, clouded sky.
    pub fn overcast() -> Self {
        static OVERCAST: LazyLock<Environment> =
            LazyLock::new(|| Environment::from_radiance(BUILT_IN_SIZE, None, sky::overcast));
        OVERCAST.clone()
    }

    /// A dark sky with the moon.
    pub fn night() -> Self {
        static NIGHT: LazyLock<Environment> =
            LazyLock::new(|| Environment::from_radiance(BUILT_IN_SIZE, None, sky::night));
        NIGHT.clone()
    }

    /// A clear sky with the sun at an hour from 0 to 24. It takes about a tenth of a second, so keep the result.
    pub fn sky(hour: f32) -> Self {
        Self::from_radiance(BUILT_IN_SIZE, None, sky::clear(if hour.is_finite() { hour } else { 12.0 }))
    }

    /// Prefilters a latitude-longitude image: rows of linear RGB from the top. `None` unless `rgb` holds exactly
    /// `width` by `height` pixels. A large image takes about a second, so call this off the UI thread.
    pub fn from_equirectangular(width: u32, height: u32, rgb: &[f32]) -> Option<Self> {
        let (columns, rows) = (width as usize, height as usize);
        if rgb.is_empty() || Some(rgb.len()) != columns.checked_mul(rows)?.checked_mul(3) {
            return None;
        }
        let pixel = |x: isize, y: isize| {
            let at = y.clamp(0, rows as isize - 1) as usize * columns + x.rem_euclid(columns as isize) as usize;
            Vec3::from_slice(&rgb[at * 3..]).map(|value| if value > 0.0 { value.min(MAX_RADIANCE) } else { 0.0 })
        };
        let size = (columns / 4).next_power_of_two().clamp(64, 1024);
        Some(Self::from_radiance(size, None, |direction| {
            let uv = Vec2::new(0.5 + direction.z.atan2(direction.x) / TAU, direction.y.clamp(-1.0, 1.0).acos() / PI);
            bilinear(uv * Vec2::new(width as f32, height as f32), pixel)
        }))
    }

    fn from_radiance(size: usize, added_key: Option<KeyLight>, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        Self(Arc::new(prefilter::prefilter(Cube::from_fn(size, radiance), added_key)))
    }
}

impl PartialEq for Environment {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Environment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Environment").field("size", &self.0.size).finish_non_exhaustive()
    }
}
