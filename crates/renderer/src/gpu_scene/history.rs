//! Counts the visible changes of the GPU scene, so that each view can tell what it has missed.

use std::collections::VecDeque;

use maquette_geom::Aabb;

/// A view that has missed more changes than this redraws all of its shadows.
const MAX_ENTRIES: usize = 64;

/// Where shadow casters have changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ShadowDirtyRegion {
    Within(Aabb),
    Everywhere,
}

impl ShadowDirtyRegion {
    pub(crate) fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::Within(a), Self::Within(b)) => Self::Within(a.union(b)),
            _ => Self::Everywhere,
        }
    }
}

/// The number of changes so far, and the regions of the latest ones.
#[derive(Default)]
pub(crate) struct ChangeHistory {
    generation: u64,
    /// The regions, newest first.
    regions: VecDeque<ShadowDirtyRegion>,
}

impl ChangeHistory {
    /// A number that grows whenever the scene looks different.
    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    pub(super) fn push(&mut self, region: ShadowDirtyRegion) {
        self.generation += 1;
        self.regions.truncate(MAX_ENTRIES - 1);
        self.regions.push_front(region);
    }

    /// Everything that has changed after `generation`.
    pub(crate) fn dirty_since(&self, generation: u64) -> ShadowDirtyRegion {
        match self.generation.checked_sub(generation).filter(|&missed| missed <= self.regions.len() as u64) {
            Some(missed) => (self.regions.iter().take(missed as usize))
                .fold(ShadowDirtyRegion::Within(Aabb::EMPTY), |all, &region| all.union(region)),
            None => ShadowDirtyRegion::Everywhere,
        }
    }
}
