//! Light from all round, prefiltered once so that shading takes one lookup (Karis 2013, "Real Shading in Unreal
//! Engine 4"). The work is done on the CPU: it can then run on any thread, outlives a lost device, and costs a software
//! adapter no shader to compile.

pub(crate) mod albedo_table;
mod cube;
mod prefilter;
pub(crate) mod studio;

use std::f32::consts::{PI, TAU};
use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use half::f16;

use cube::{Cube, bilinear};

/// The brightest value kept, a little under the largest half float.
const MAX_RADIANCE: f32 = 60_000.0;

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
}

impl Environment {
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
        Some(Self::from_radiance(size, |direction| {
            let uv = Vec2::new(0.5 + direction.z.atan2(direction.x) / TAU, direction.y.clamp(-1.0, 1.0).acos() / PI);
            bilinear(uv * Vec2::new(width as f32, height as f32), pixel)
        }))
    }

    fn from_radiance(size: usize, radiance: impl Fn(Vec3) -> Vec3 + Sync) -> Self {
        Self(Arc::new(prefilter::prefilter(Cube::from_fn(size, radiance))))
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
