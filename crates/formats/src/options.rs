//! How a caller steers and watches the opening of a file.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::ErrorKind;
use crate::error::Fallible;

/// How to read files. The default reads no buffer outside a model's folder.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct OpenOptions<'a> {
    /// Consent to read buffers outside the model's folder tree.
    pub allow_outside: bool,
    /// Called from any thread with the share of the work done, from 0 to 1.
    pub progress: Option<&'a (dyn Fn(f32) + Sync)>,
    /// Once set, opening ends soon with [`ErrorKind::Cancelled`].
    pub cancel: Option<&'a AtomicBool>,
    /// The documents that are being read as models, outermost first.
    pub(crate) enclosing: &'a [PathBuf],
}

impl OpenOptions<'_> {
    pub(crate) fn report_progress(&self, share: f32) -> Fallible<()> {
        if let Some(progress) = self.progress {
            progress(share);
        }
        self.check_cancelled()
    }

    pub(crate) fn check_cancelled(&self) -> Fallible<()> {
        if self.cancel.is_some_and(|cancel| cancel.load(Ordering::Relaxed)) {
            Err(ErrorKind::Cancelled)
        } else {
            Ok(())
        }
    }

    /// Runs `work` with options whose whole progress fills only `from..to` of these.
    pub(crate) fn during<T>(&self, from: f32, to: f32, work: impl FnOnce(&OpenOptions<'_>) -> T) -> T {
        let scaled = |share: f32| {
            if let Some(progress) = self.progress {
                progress(from + (to - from) * share);
            }
        };
        work(&OpenOptions { progress: Some(&scaled), ..*self })
    }
}
