//! Where the renderer says what it could not draw as asked.

use std::collections::HashSet;

#[derive(Default)]
pub(crate) struct Notices {
    reported: HashSet<String>,
    pending: Vec<String>,
}

impl Notices {
    /// Queues a notice. Repeats are dropped, since the same cause comes up in every frame.
    pub(crate) fn add(&mut self, notice: impl Into<String>) {
        let notice = notice.into();
        if self.reported.insert(notice.clone()) {
            self.pending.push(notice);
        }
    }

    /// Lets the next scene have notices that the last one had too.
    pub(crate) fn forget(&mut self) {
        self.reported.clear();
    }

    pub(crate) fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.pending)
    }
}
