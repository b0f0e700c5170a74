//! Follows and cancels a task from another thread.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

const WHOLE: f32 = 1000.0;

/// Clones watch the same task.
#[derive(Clone, Default)]
pub(crate) struct Watch {
    thousandths: Arc<AtomicU32>,
    cancelled: Arc<AtomicBool>,
}

impl Watch {
    /// From 0 to 1, once the task has said anything.
    pub(crate) fn fraction(&self) -> Option<f32> {
        Some(self.thousandths.load(Relaxed) as f32 / WHOLE).filter(|&done| done > 0.0)
    }

    pub(crate) fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(super) fn cancelled(&self) -> &AtomicBool {
        &self.cancelled
    }

    pub(super) fn reach(&self, fraction: f32) {
        self.thousandths.fetch_max((fraction * WHOLE) as u32, Relaxed);
    }
}
