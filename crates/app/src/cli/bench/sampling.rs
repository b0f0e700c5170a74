//! Repeats a measurement within a budget of time, and sums it up.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::{Value, json};

/// The number of samples that are taken however slow they are.
const MIN_COUNT: usize = 3;

pub(super) struct TimeSampler {
    pub(super) budget: Duration,
}

impl TimeSampler {
    /// Calls `sample` with 0, 1, 2 and so on, at most `most` times. Each call returns the time of the part that counts.
    pub(super) fn take(&self, most: usize, mut sample: impl FnMut(usize) -> Result<Duration>) -> Result<Samples> {
        let started = Instant::now();
        let rounds = (0..most).take_while(|&round| round < MIN_COUNT || started.elapsed() < self.budget);
        let mut times = rounds.map(&mut sample).collect::<Result<Vec<_>>>()?;
        times.sort();
        Ok(Samples(times))
    }
}

/// Measured times in ascending order. There is at least one.
pub(super) struct Samples(Vec<Duration>);

impl Samples {
    pub(super) fn in_milliseconds(&self) -> Value {
        self.summary(milliseconds)
    }

    pub(super) fn in_microseconds(&self) -> Value {
        self.summary(|time| time.as_nanos() as f64 / 1e3)
    }

    fn summary(&self, unit: fn(Duration) -> f64) -> Value {
        let percentile = |percent: usize| unit(self.0[(self.0.len() * percent).div_ceil(100) - 1]);
        json!({"median": percentile(50), "p99": percentile(99), "samples": self.0.len()})
    }
}

/// The time in milliseconds, to a tenth of a microsecond.
pub(super) fn milliseconds(time: Duration) -> f64 {
    (time.as_nanos() / 100) as f64 / 1e4
}

pub(super) fn timed(work: impl FnOnce() -> Result<()>) -> Result<Duration> {
    let started = Instant::now();
    work().map(|()| started.elapsed())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let sampler = TimeSampler { budget: Duration::MAX };
        let samples = sampler.take(200, |round| Ok(Duration::from_millis(200 - round as u64))).unwrap();
        assert_eq!(samples.in_milliseconds(), json!({"median": 100.0, "p99": 198.0, "samples": 200}));
    }
}
