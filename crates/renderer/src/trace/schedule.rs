//! Cuts a picture's samples into waves that each take a set time, whatever the adapter and the scene.
//!
//! The picture is traced in sweeps from top to bottom, each of which gives every pixel a few samples. How the work is
//! cut makes no difference to the result.

use std::time::Duration;

use glam::UVec2;

use crate::Gpu;
use crate::pixel_rect::PixelRect;

/// The paths of the first wave, before anything has been timed, and of the smallest. With fewer, a wave's hundred
/// dispatches would cost more than its rays.
const MIN_PATHS: u32 = 1 << 15;
/// No sweep is planned to take longer, so that progress shows.
const MAX_SWEEP_TIME: Duration = Duration::from_secs(2);
const MAX_SWEEP_SAMPLES: u32 = 32;

/// How large a wave should be on this adapter.
pub(super) struct Pace {
    /// How long a wave should take. A frame traces for about as long.
    pub(super) wave_time: Duration,
    pub(super) max_paths: u32,
    paths: u32,
}

impl Pace {
    pub(super) fn new(gpu: &Gpu) -> Self {
        // In software the window draws on a thread of its own, and small queues stay in the processor's cache.
        let (wave_ms, max_paths) = match gpu.device_type {
            wgpu::DeviceType::Cpu => (120, 1 << 17),
            wgpu::DeviceType::DiscreteGpu => (12, 1 << 20),
            _ => (16, 1 << 18),
        };
        let max_paths = (gpu.storage_capacity::<glam::Vec4>() as u32).min(max_paths);
        Self { wave_time: Duration::from_millis(wave_ms), max_paths, paths: MIN_PATHS.min(max_paths) }
    }

    /// Learns from a wave. It grows by at most double, since the next rows may be far harder than the last.
    pub(super) fn record(&mut self, paths: u32, time: Duration) {
        let fitting = f64::from(paths) * self.wave_time.div_duration_f64(time.max(Duration::from_micros(1)));
        // A small wave is mostly overhead, so one that was in time never shrinks the next.
        let least = if time < self.wave_time { self.paths } else { MIN_PATHS };
        self.paths = (fitting as u32).min(2 * self.paths).max(least).min(self.max_paths);
    }

    /// Whether one sample of so many pixels can be traced within a frame.
    pub(super) fn is_real_time(&self, pixels: u32) -> bool {
        self.paths == self.max_paths || self.paths >= pixels
    }
}

/// A few samples of a few rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Wave {
    pub(super) pixels: PixelRect,
    pub(super) first_sample: u32,
    pub(super) samples: u32,
}

impl Wave {
    pub(super) fn paths(&self) -> u32 {
        self.pixels.size.element_product() * self.samples
    }
}

/// How far a picture has got.
#[derive(Clone, Copy, Default)]
pub(super) struct SweepProgress {
    /// The samples that every pixel has.
    pub(super) samples: u32,
    /// The rows that the present sweep has done.
    rows: u32,
    /// The samples that the present sweep adds.
    sweep_samples: u32,
}

impl SweepProgress {
    /// Whether all pixels have the same number of samples.
    pub(super) fn is_between_sweeps(&self) -> bool {
        self.rows == 0
    }

    /// Takes the next wave of `area`, which must not be empty or have `target` samples yet.
    pub(super) fn next_wave(&mut self, pace: &Pace, area: PixelRect, max_rows: u32, target: u32) -> Wave {
        if self.is_between_sweeps() {
            let waves = MAX_SWEEP_TIME.div_duration_f64(pace.wave_time);
            let in_time = (waves * f64::from(pace.paths) / f64::from(area.size.element_product())) as u32;
            // The early sweeps are short, because that is when the picture improves fastest.
            let limits = [in_time, pace.paths / area.size.x, self.samples / 2, MAX_SWEEP_SAMPLES];
            self.sweep_samples = limits.into_iter().fold(target - self.samples, u32::min).max(1);
        }
        let left = area.size.y - self.rows;
        let most = (pace.paths / (area.size.x * self.sweep_samples)).clamp(1, max_rows);
        // Equal parts, so that no wave is a small remainder.
        let rows = left.div_ceil(left.div_ceil(most));
        let pixels = PixelRect { corner: area.corner + UVec2::new(0, self.rows), size: area.size.with_y(rows) };
        let wave = Wave { pixels, first_sample: self.samples, samples: self.sweep_samples };
        self.rows += rows;
        if self.rows == area.size.y {
            self.rows = 0;
            self.samples += self.sweep_samples;
        }
        wave
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn waves_follow_the_speed_and_give_every_pixel_every_sample_once() {
        let mut pace = Pace { wave_time: Duration::from_millis(10), max_paths: 1 << 20, paths: MIN_PATHS };
        let area = PixelRect { corner: UVec2::new(3, 5), size: UVec2::new(640, 481) };
        let mut progress = SweepProgress::default();
        let mut samples_of_row = [0; 481];
        while progress.samples < 100 {
            let wave = progress.next_wave(&pace, area, 400, 100);
            for row in wave.pixels.corner.y..wave.pixels.end().y {
                assert_eq!(samples_of_row[row as usize - 5], wave.first_sample);
                samples_of_row[row as usize - 5] += wave.samples;
            }
            let time = Duration::from_nanos(100) * wave.paths();
            assert!(time <= pace.wave_time);
            pace.record(wave.paths(), time);
        }
        assert_eq!(samples_of_row, [100; 481]);
        assert!(pace.paths > 90_000);
    }
}
