//! How the viewport area is divided.

use glam::DVec2;
use maquette_geom::Shading;
use serde::{Deserialize, Serialize};

use crate::settings::within;

/// The gap between viewports, in points.
const GAP_PT: f64 = 2.0;
/// The smallest share of the area that a divider leaves on either side.
const MIN_SHARE: f64 = 0.15;

/// How many viewports are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ViewportLayout {
    /// One fills the area.
    #[default]
    Single,
    /// Two, side by side.
    Split,
    /// Four, in two rows.
    Quad,
}

/// The layout of the viewports and their shading: what is remembered between runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ViewportArrangement {
    /// How many viewports are shown.
    pub layout: ViewportLayout,
    /// Where the dividers are, as shares of the area's width and height.
    pub dividers: [f64; 2],
    /// The shading of each of several viewports, in reading order. One without an entry keeps its own.
    pub shadings: Vec<Shading>,
}

impl Default for ViewportArrangement {
    fn default() -> Self {
        Self { layout: ViewportLayout::Single, dividers: [0.5; 2], shadings: Vec::new() }
    }
}

pub(super) fn clamp_dividers(dividers: DVec2) -> DVec2 {
    dividers.map(|share| within(share, MIN_SHARE, 1.0 - MIN_SHARE))
}

impl ViewportLayout {
    /// The origin and size of each viewport in an area of `size`, in reading order.
    pub(super) fn rectangles(self, size: DVec2, dividers: DVec2) -> Vec<(DVec2, DVec2)> {
        let spans = |axis: usize, is_divided: bool| {
            if !is_divided {
                return vec![(0.0, size[axis])];
            }
            let second = (size[axis] * dividers[axis] + GAP_PT / 2.0).round();
            vec![(0.0, second - GAP_PT), (second, size[axis] - second)]
        };
        let columns = spans(0, self != Self::Single);
        let rows = spans(1, self == Self::Quad);
        let row = |(y, height): (f64, f64)| {
            columns.iter().map(move |&(x, width)| (DVec2::new(x, y), DVec2::new(width, height).max(DVec2::ONE)))
        };
        rows.into_iter().flat_map(row).collect()
    }
}
