//! How other threads hand results to the UI thread: as closures, with a nudge that wakes the event loop.

use std::sync::{Arc, mpsc};

use super::Workbench;

pub(super) type Letter = Box<dyn FnOnce(&mut Workbench) + Send>;

/// Wakes the event loop from any thread.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone)]
pub(super) struct Mailbox {
    sender: mpsc::Sender<Letter>,
    waker: Waker,
}

impl Mailbox {
    pub(super) fn new(waker: Waker) -> (Self, mpsc::Receiver<Letter>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender, waker }, receiver)
    }

    pub(super) fn post(&self, letter: impl FnOnce(&mut Workbench) + Send + 'static) {
        if self.sender.send(Box::new(letter)).is_ok() {
            (self.waker)();
        }
    }

    /// Runs `work` on a thread of its own, and posts what it returns.
    pub(super) fn spawn<L>(&self, work: impl FnOnce() -> L + Send + 'static)
    where
        L: FnOnce(&mut Workbench) + Send + 'static,
    {
        let mailbox = self.clone();
        std::thread::spawn(move || mailbox.post(work()));
    }
}
