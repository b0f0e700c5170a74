//! Bounds the memory of the images that are being decoded at once, however many threads ask.

use std::sync::{Condvar, Mutex, PoisonError};

/// A counting semaphore over bytes.
pub(crate) struct DecodeBudget {
    limit: u64,
    used: Mutex<u64>,
    released: Condvar,
}

/// Holds bytes of a [`DecodeBudget`] until it is dropped.
pub(crate) struct DecodePermit<'a> {
    budget: &'a DecodeBudget,
    bytes: u64,
}

impl DecodeBudget {
    pub(crate) const fn new(limit: u64) -> Self {
        Self { limit, used: Mutex::new(0), released: Condvar::new() }
    }

    /// Waits until `bytes` are free. A request above the limit waits until it is alone.
    pub(crate) fn acquire(&self, bytes: u64) -> DecodePermit<'_> {
        let bytes = bytes.min(self.limit);
        let used = self.used.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.released.wait_while(used, |used| *used + bytes > self.limit);
        *waited.unwrap_or_else(PoisonError::into_inner) += bytes;
        DecodePermit { budget: self, bytes }
    }
}

impl Drop for DecodePermit<'_> {
    fn drop(&mut self) {
        *self.budget.used.lock().unwrap_or_else(PoisonError::into_inner) -= self.bytes;
        self.budget.released.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;

    #[test]
    fn many_threads_never_hold_more_than_the_limit_and_an_oversized_request_runs_alone() {
        let budget = DecodeBudget::new(10);
        let held = AtomicU64::new(0);
        let work = |bytes: u64| {
            for _ in 0..200 {
                let _permit = budget.acquire(bytes);
                let others = held.fetch_add(bytes, Ordering::SeqCst);
                assert!(others == 0 || others + bytes <= 10);
                std::thread::yield_now();
                held.fetch_sub(bytes, Ordering::SeqCst);
            }
        };
        std::thread::scope(|scope| {
            for bytes in [1, 4, 4, 4, 7, 25] {
                scope.spawn(move || work(bytes));
            }
        });
    }
}
