//! The thread pool of large edits and poses, which must not wait behind the background work in the global pool.

use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().build().ok());

/// The pool, if there are at least `min_items` to share out.
pub(crate) fn for_work(items: usize, min_items: usize) -> Option<&'static ThreadPool> {
    (items >= min_items).then(|| POOL.as_ref()).flatten()
}
