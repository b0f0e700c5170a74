//! Finds the best quality that fits a size.

use maquette_scene::Fidelity;

use crate::OptimiseError;
use crate::error::Result;
use crate::write::GlbFile;

/// The tolerance doubles every this many steps.
const STEPS_PER_DOUBLING: f32 = 4.0;
const FINEST_STEP: i32 = -12;
const COARSEST_STEP: i32 = 20;
/// Once triangles must go, images start again from this step. Both then fall together, so neither is ruined first.
const STEP_WHEN_SIMPLIFYING: i32 = 6;
const LAST_STEP: i32 = 30;
/// The steps from keeping every triangle to keeping [`MIN_TRIANGLE_SHARE`] of them.
const SIMPLIFYING_STEPS: i32 = 32;
const MIN_TRIANGLE_SHARE: f32 = 0.01;

/// One point on the way from the best quality to the smallest file.
#[derive(Clone, Copy)]
pub(crate) struct FitLevel {
    /// Scales the error bound of every image.
    pub(crate) tolerance: f32,
    /// Scales the share of the triangles that is kept.
    pub(crate) triangles: f32,
}

impl FitLevel {
    pub(crate) const DEFAULT: Self = Self { tolerance: 1.0, triangles: 1.0 };

    /// Scales the error bounds of meshes and clips. They give up less than images do, as they gain less by it.
    pub(crate) fn geometry_tolerance(self) -> f32 {
        self.tolerance.powf(0.75).min(16.0)
    }

    fn at(step: f32) -> Self {
        Self { tolerance: (step / STEPS_PER_DOUBLING).exp2(), triangles: 1.0 }
    }

    fn simplifying(step: i32) -> Self {
        let share = step as f32 / SIMPLIFYING_STEPS as f32;
        let image_step = STEP_WHEN_SIMPLIFYING as f32 + share * (LAST_STEP - STEP_WHEN_SIMPLIFYING) as f32;
        Self { triangles: MIN_TRIANGLE_SHARE.powf(share), ..Self::at(image_step) }
    }
}

/// How an override scales the error bound of its image or mesh.
pub(crate) fn fidelity_factor(fidelity: Fidelity) -> f32 {
    match fidelity {
        Fidelity::Low => 2.5,
        Fidelity::Auto | Fidelity::Exact => 1.0,
        Fidelity::High => 0.35,
    }
}

/// The rough number of files that [`fit`] builds at most.
pub(crate) const MAX_BUILDS: usize = 8;

/// Returns the best file of at most `limit` bytes, and its quality.
pub(crate) fn fit(limit: u64, mut build: impl FnMut(FitLevel) -> Result<GlbFile>) -> Result<(GlbFile, FitLevel)> {
    let mut build = |quality: FitLevel| build(quality).map(|file| (file, quality));
    let size = |built: &(GlbFile, FitLevel)| built.0.bytes.len() as u64;
    let at = |step: i32| FitLevel::at(step as f32);
    let default = build(FitLevel::DEFAULT)?;
    let (mut best, mut too_large, mut fitting, path): (_, _, _, &dyn Fn(i32) -> FitLevel) = if size(&default) <= limit {
        (default, FINEST_STEP - 1, 0, &at)
    } else {
        let coarsest = build(at(COARSEST_STEP))?;
        if size(&coarsest) <= limit {
            (coarsest, 0, COARSEST_STEP, &at)
        } else {
            let smallest = build(FitLevel::simplifying(SIMPLIFYING_STEPS))?;
            if size(&smallest) > limit {
                let smallest = size(&smallest).min(size(&coarsest)).min(size(&default));
                return Err(OptimiseError::TooLarge { limit, smallest });
            }
            (smallest, 0, SIMPLIFYING_STEPS, &FitLevel::simplifying)
        }
    };
    while fitting - too_large > 1 {
        let middle = too_large.midpoint(fitting);
        let built = build(path(middle))?;
        if size(&built) <= limit {
            best = built;
            fitting = middle;
        } else {
            too_large = middle;
        }
    }
    Ok(best)
}
