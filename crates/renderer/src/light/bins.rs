//! Clustered lights without a grid of clusters. The view is cut into columns, rows and slices, and each of those has a
//! bit for every light; a cluster's lights are the three masks ANDed together (after Drobot 2017, "Improved Culling for
//! Tiled and Clustered Rendering"). That is 96 masks for 32,768 clusters, few enough to fill on the CPU in each frame.

use std::ops::Range;

use glam::DVec3;

use super::punctual::PunctualLight;
use crate::view::View;

/// `lights.wesl` has the same number.
const BINS: usize = 32;
pub(super) const MAX_WORDS: usize = 3 * BINS * super::MAX_LIGHTS / 32;

/// The space that a light can reach.
pub(super) enum LightBounds {
    Everywhere,
    /// The centre is along the view's axes.
    Sphere {
        centre: DVec3,
        radius: f64,
    },
}

impl LightBounds {
    pub(super) fn is_in(&self, view: &View) -> bool {
        let &Self::Sphere { centre, radius } = self else { return true };
        centre.z + radius >= view.near
            && crosses(view, view.size.x, 0..BINS, [centre.x, centre.z], radius)
            && crosses(view, view.size.y, 0..BINS, [-centre.y, centre.z], radius)
    }
}

pub(super) struct LightBins {
    /// The masks of the columns, then the rows, then the slices.
    pub(super) masks: Vec<u32>,
    pub(super) words: usize,
    pub(super) slice_start: f64,
    pub(super) slice_scale: f64,
}

impl LightBins {
    /// The slices span `nearest` to `farthest`: evenly in an orthographic view, otherwise by equal ratios.
    pub(super) fn new(view: &View, [nearest, farthest]: [f64; 2], lights: &[PunctualLight]) -> Self {
        let slice_start = if view.is_perspective { nearest.max(view.far / 512.0) } else { nearest };
        let depth_of = |distance: f64| {
            if view.is_perspective { (distance / slice_start).max(1.0).log2() } else { distance - slice_start }
        };
        let slice_scale = BINS as f64 / depth_of(farthest).max(1e-6);
        let slice_of = |distance: f64| ((depth_of(distance) * slice_scale) as usize).min(BINS - 1);

        let words = lights.len().div_ceil(32);
        let mut masks = vec![0; 3 * BINS * words];
        for (index, light) in lights.iter().enumerate() {
            let reaches = |axis: usize, bin: usize| match (&light.bounds, axis) {
                (LightBounds::Everywhere, _) => true,
                (&LightBounds::Sphere { centre, radius }, 0) => {
                    crosses(view, view.size.x, bin..bin + 1, [centre.x, centre.z], radius)
                }
                (&LightBounds::Sphere { centre, radius }, 1) => {
                    crosses(view, view.size.y, bin..bin + 1, [-centre.y, centre.z], radius)
                }
                (&LightBounds::Sphere { centre, radius }, _) => {
                    (slice_of(centre.z - radius)..=slice_of(centre.z + radius)).contains(&bin)
                }
            };
            for bin in (0..3 * BINS).filter(|bin| reaches(bin / BINS, bin % BINS)) {
                masks[bin * words + index / 32] |= 1 << (index % 32);
            }
        }
        Self { masks, words, slice_start, slice_scale }
    }
}

/// Whether a sphere reaches between the two planes that bound some columns or rows of a picture `side_px` across.
fn crosses(view: &View, side_px: u32, bins: Range<usize>, [across, distance]: [f64; 2], radius: f64) -> bool {
    let beyond = |edge: usize| {
        let slope = (edge as f64 / BINS as f64 - 0.5) * f64::from(side_px) * view.pixel_size;
        if view.is_perspective { (across - slope * distance) / (1.0 + slope * slope).sqrt() } else { across - slope }
    };
    beyond(bins.start) >= -radius && beyond(bins.end) <= radius
}
