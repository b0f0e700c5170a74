//! Progress and cancellation.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use maquette_formats::OpenOptions;

use crate::OptimiseError;
use crate::error::Result;

/// How a caller watches and stops the work. The default does neither.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Monitor<'a> {
    /// Called from any thread with the share of the work done, from 0 to 1.
    pub progress: Option<&'a (dyn Fn(f32) + Sync)>,
    /// Once set, the work ends soon with [`OptimiseError::Cancelled`].
    pub cancel: Option<&'a AtomicBool>,
}

impl<'a> Monitor<'a> {
    pub(crate) fn check(&self) -> Result<()> {
        if self.cancel.is_some_and(|cancel| cancel.load(Relaxed)) { Err(OptimiseError::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn open_options(&self) -> OpenOptions<'a> {
        let mut options = OpenOptions::default();
        options.cancel = self.cancel;
        options
    }

    /// A stage of `total` units of work, which takes the progress from `from` to `to`.
    pub(crate) fn stage(&self, [from, to]: [f32; 2], total: u64) -> Stage<'a> {
        Stage { monitor: *self, from, to, total: total.max(1), done: AtomicU64::new(0) }
    }
}

/// Adds up the work that several threads do.
pub(crate) struct Stage<'a> {
    pub(crate) monitor: Monitor<'a>,
    from: f32,
    to: f32,
    total: u64,
    done: AtomicU64,
}

impl Stage<'_> {
    /// Reports more units as done, and fails if the work was cancelled.
    pub(crate) fn advance(&self, units: u64) -> Result<()> {
        let done = (self.done.fetch_add(units, Relaxed) + units).min(self.total);
        if let Some(progress) = self.monitor.progress {
            progress(self.from + (self.to - self.from) * done as f32 / self.total as f32);
        }
        self.monitor.check()
    }
}
