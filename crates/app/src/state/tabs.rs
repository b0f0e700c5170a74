//! What the tab bar shows of each open document.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

/// Names a tab while it is open. It is never reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TabId(u64);

impl TabId {
    pub(crate) fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TabLabel {
    pub(crate) id: TabId,
    pub(crate) name: String,
    pub(crate) path: Option<PathBuf>,
    pub(crate) is_modified: bool,
}
