//! The threads that large edits and poses use. They must not wait behind the background work that fills the shared ones.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().build().ok());

/// The pool, if there are at least `min_items` to share out.
pub(crate) fn for_work(items: usize, min_items: usize) -> Option<&'static ThreadPool> {
    (items >= min_items).then(|| POOL.as_ref()).flatten()
}
