//! With `MAQUETTE_TIMINGS` set, each piece of work on the UI thread prints how long it took.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

static ENABLED: LazyLock<bool> = LazyLock::new(|| std::env::var_os("MAQUETTE_TIMINGS").is_some());

pub(super) fn measure<T>(what: &str, work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    let result = work();
    let took = started.elapsed();
    if *ENABLED {
        eprintln!("timing {what} {:.3} ms", took.as_secs_f64() * 1e3);
    }
    (result, took)
}
