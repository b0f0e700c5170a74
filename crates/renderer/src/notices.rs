//! Where the renderer says what it could not draw as asked.

use std::collections::HashSet;

#[derive(Default)]
pub(crate) struct Notices {
    told: HashSet<String>,
    untold: Vec<String>,
}

impl Notices {
    /// Repeats are dropped, since the same cause comes up in every frame.
    pub(crate) fn add(&mut self, notice: impl Into<String>) {
        let notice = notice.into();
        if self.told.insert(notice.clone()) {
            self.untold.push(notice);
        }
    }

    /// Lets the next scene have notices that the last one had too.
    pub(crate) fn forget(&mut self) {
        self.told.clear();
    }

    pub(crate) fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.untold)
    }
}
