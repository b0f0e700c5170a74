//! The one way to run work off the UI thread, with progress and cancellation.
//!
//! A [`Job`] is a handle to a typed result. Its owner polls it when the event loop wakes, so a result is applied
//! between events by the code that asked for it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};
use std::sync::{Arc, mpsc};

use anyhow::Result;

use crate::message;

const PROGRESS_STEPS: f32 = 1000.0;

/// Wakes the event loop from any thread.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

/// Starts jobs, and wakes the event loop when one ends.
#[derive(Clone)]
pub(crate) struct JobRunner {
    pub(crate) waker: Waker,
}

impl JobRunner {
    /// A runner for a caller that waits for its jobs.
    pub(crate) fn without_event_loop() -> Self {
        Self { waker: Arc::new(|| {}) }
    }

    /// Runs `work` on a thread of its own. A panic becomes an error, so that nothing waits for ever.
    pub(crate) fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce(&JobProgress) -> Result<T> + Send + 'static,
    ) -> Job<T> {
        let (sender, receiver) = mpsc::channel();
        let job = Job { progress: JobProgress::default(), receiver, result: None };
        let progress = job.progress.clone();
        let waker = self.waker.clone();
        std::thread::spawn(move || {
            let result = message::contain_panic(|| work(&progress));
            if sender.send(result).is_ok() {
                waker();
            }
        });
        job
    }
}

/// Work that is under way. Dropping it asks the work to stop, and throws its result away.
#[must_use]
pub(crate) struct Job<T> {
    pub(crate) progress: JobProgress,
    receiver: mpsc::Receiver<Result<T>>,
    result: Option<Result<T>>,
}

impl<T> Job<T> {
    /// Empties `slot` and gives the result, if the job there has ended.
    pub(crate) fn take_finished(slot: &mut Option<Self>) -> Option<Result<T>> {
        slot.take_if(Self::is_finished).map(Self::wait)
    }

    pub(crate) fn is_finished(&mut self) -> bool {
        self.result = self.result.take().or_else(|| self.receiver.try_recv().ok());
        self.result.is_some()
    }

    /// Blocks until the job has ended.
    pub(crate) fn wait(mut self) -> Result<T> {
        self.result.take().unwrap_or_else(|| self.receiver.recv()?)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

/// How far a job is, and whether it should stop. Clones share both.
#[derive(Clone, Default)]
pub(crate) struct JobProgress {
    steps: Arc<AtomicU32>,
    cancelled: Arc<AtomicBool>,
}

impl JobProgress {
    /// The share that is done, from 0 to 1, once the job has reported anything.
    pub(crate) fn fraction(&self) -> Option<f32> {
        Some(self.steps.load(Relaxed) as f32 / PROGRESS_STEPS).filter(|&done| done > 0.0)
    }

    /// Records the share that is done. Progress never goes back, so parallel parts may report in any order.
    pub(crate) fn report(&self, fraction: f32) {
        self.steps.fetch_max((fraction * PROGRESS_STEPS) as u32, Relaxed);
    }

    pub(crate) fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// The flag that [`JobProgress::cancel`] sets.
    pub(crate) fn cancel_flag(&self) -> &AtomicBool {
        &self.cancelled
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_reports_progress_and_stops_when_cancelled() {
        let job = JobRunner::without_event_loop().spawn(|progress| {
            progress.report(0.5);
            while !progress.cancel_flag().load(Relaxed) {
                std::thread::yield_now();
            }
            Ok("stopped")
        });
        let progress = job.progress.clone();
        progress.cancel();
        assert_eq!((job.wait().unwrap(), progress.fraction()), ("stopped", Some(0.5)));
    }

    #[test]
    fn a_panic_becomes_an_error() {
        let job: Job<()> = JobRunner::without_event_loop().spawn(|_| panic!("out of range"));
        assert_eq!(job.wait().unwrap_err().to_string(), "internal error: out of range");
    }
}
