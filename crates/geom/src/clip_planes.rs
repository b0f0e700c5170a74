//! The near and far planes of a scene camera.

/// The range of depths that a camera shows, in metres in front of its eye.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClipPlanes {
    pub near: f64,
    pub far: f64,
}

impl ClipPlanes {
    /// Clips nothing, as the editor's own views do.
    pub const NONE: Self = Self { near: f64::NEG_INFINITY, far: f64::INFINITY };

    /// Whether a point at `depth` is shown.
    #[inline]
    pub fn contains(&self, depth: f64) -> bool {
        self.overlaps(depth, depth)
    }

    /// Whether any depth from `nearest` to `farthest` is shown.
    #[inline]
    pub fn overlaps(&self, nearest: f64, farthest: f64) -> bool {
        farthest >= self.near && nearest <= self.far
    }
}

impl Default for ClipPlanes {
    fn default() -> Self {
        Self::NONE
    }
}
