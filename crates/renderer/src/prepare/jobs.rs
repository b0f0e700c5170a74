//! Background work whose results are collected between frames.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, LazyLock};
use std::time::Instant;

/// The worker threads. They are apart from rayon's global pool, so that the UI thread's own parallel work never queues
/// behind a texture.
static POOL: LazyLock<Option<rayon::ThreadPool>> =
    LazyLock::new(|| rayon::ThreadPoolBuilder::new().thread_name(|index| format!("prepare-{index}")).build().ok());

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum JobPriority {
    /// The picture is incomplete without it.
    Needed,
    /// It only makes later frames faster.
    Optional,
}

pub(crate) struct Jobs<T> {
    /// Sends results. `None` stands for work that panicked.
    sender: Sender<(JobPriority, Option<T>)>,
    receiver: Receiver<(JobPriority, Option<T>)>,
    pending: [u64; 2],
    /// Work that has not started is skipped once this is dropped.
    wanted: Arc<()>,
}

impl<T: Send + 'static> Jobs<T> {
    pub(crate) fn new() -> Self {
        let (sender, receiver) = channel();
        Self { sender, receiver, pending: [0; 2], wanted: Arc::new(()) }
    }

    pub(crate) fn start(&mut self, priority: JobPriority, work: impl FnOnce() -> T + Send + 'static) {
        self.pending[priority as usize] += 1;
        let sender = self.sender.clone();
        let wanted = Arc::downgrade(&self.wanted);
        let job = move || {
            if wanted.strong_count() > 0 {
                sender.send((priority, catch_unwind(AssertUnwindSafe(work)).ok())).ok();
            }
        };
        match &*POOL {
            Some(pool) => pool.spawn(job),
            None => job(),
        }
    }

    pub(crate) fn pending(&self, priority: JobPriority) -> u64 {
        self.pending[priority as usize]
    }

    /// The next result. While needed work is pending it waits until `deadline`, or without one for as long as it takes.
    pub(crate) fn next(&mut self, deadline: Option<Instant>) -> Option<(JobPriority, Option<T>)> {
        let finished = match deadline {
            _ if self.pending(JobPriority::Needed) == 0 => self.receiver.try_recv().ok(),
            Some(deadline) => self.receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok(),
            None => self.receiver.recv().ok(),
        }?;
        self.pending[finished.0 as usize] -= 1;
        Some(finished)
    }
}
