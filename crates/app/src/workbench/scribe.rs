//! One thread for the writes nobody waits for, the journal and the settings, so that they land in order.

use std::sync::mpsc;

use anyhow::Result;

use super::mailbox::Mailbox;
use crate::state::Level;

type Chore = Box<dyn FnOnce() -> Result<()> + Send>;

pub(super) struct Scribe(mpsc::Sender<Chore>);

impl Scribe {
    pub(super) fn new(mailbox: Mailbox) -> Self {
        let (sender, chores) = mpsc::channel::<Chore>();
        std::thread::spawn(move || {
            // A full disk fails every write the same way; once is enough to say so.
            let mut reported = Vec::new();
            for error in chores.into_iter().filter_map(|chore| chore().err()) {
                let message = crate::message::of_error(&error);
                if !reported.contains(&message) {
                    reported.push(message.clone());
                    mailbox.post(|bench| bench.state.notify(Level::Warning, message));
                }
            }
        });
        Self(sender)
    }

    pub(super) fn queue(&self, chore: impl FnOnce() -> Result<()> + Send + 'static) {
        self.0.send(Box::new(chore)).ok();
    }

    /// Waits for everything queued so far.
    pub(super) fn flush(&self) {
        let (done, waiting) = mpsc::channel();
        self.queue(move || Ok(done.send(())?));
        waiting.recv().ok();
    }
}
