//! Finds an image's best size and encoding.
//!
//! Bytes and error are traded at a price, which is the same for all of a file's images and is weighted by the surface
//! that each covers. That spends the bytes where they remove the most error. Error that nobody can see is free, and
//! error past a bound costs as if the image covered everything, so that no small part is ruined for a close-up.

use bytes::Bytes;
use maquette_formats::raw::media_type;
use maquette_scene::{Fidelity, OptimiseTarget};

use super::ImageJob;
use super::codecs::{Effort, Encoding};
use super::trials::{Candidate, Trial, Trials};
use crate::error::Result;
use crate::fit::fidelity_factor;
use crate::materials::AlphaUse;

/// The bytes that one unit of squared error over the whole model is worth.
const PRICE: f32 = 11_000.0;
/// The squared error that cannot be seen, which is a PSNR of 45 dB.
const INVISIBLE_ERROR: f32 = 2.0;
/// The squared error that is plain in a close-up, which is 31 dB.
const ERROR_BOUND: f32 = 50.0;
/// The qualities that WebP and JPEG are tried at, and the position there to start from.
const QUALITIES: [u8; 12] = [5, 15, 28, 42, 56, 68, 77, 83, 88, 92, 96, 99];
const FIRST_QUALITY: usize = 5;
/// No image is made smaller than this on its longer side.
const MIN_SIDE: u32 = 4;
/// The longest side that WebP allows.
const MAX_SIDE: u32 = 16_383;

/// The image's best new file, or `None` if its own is best.
pub(super) fn best_file(
    trials: &Trials<'_>,
    job: &ImageJob<'_>,
    target: OptimiseTarget,
    tolerance: f32,
) -> Result<Option<Bytes>> {
    let own_size = job.image.size.unwrap_or([1; 2]);
    let own_type = media_type(job.image.bytes()).unwrap_or_default();
    let is_exact = job.choice.fidelity == Fidelity::Exact || target == OptimiseTarget::Lossless;
    let fits = job.choice.max_side.is_none_or(|side| own_size.iter().all(|&own| own <= side));
    let may_stay = fits
        && match target {
            OptimiseTarget::Compatible => matches!(own_type, "image/png" | "image/jpeg"),
            OptimiseTarget::Game if !is_exact => own_type == "image/ktx2",
            _ => true,
        };
    let tolerance = tolerance * fidelity_factor(job.choice.fidelity);
    let search = SettingSearch {
        trials,
        job,
        target,
        tolerance,
        sizes: sizes(job, own_size, target == OptimiseTarget::Game && !is_exact),
    };
    let own_bytes = job.image.bytes().len();
    if is_exact {
        // Only an 8-bit PNG can shrink and keep its pixels.
        let can_shrink =
            own_type == "image/png" && job.image.bytes().get(24) != Some(&16) && search.sizes[0] == own_size;
        if may_stay && !can_shrink {
            return Ok(None);
        }
        let file = trials.exact((search.sizes[0], search.lossless(100, Effort::Full)))?;
        return Ok(Some(file).filter(|file| !may_stay || file.len() < own_bytes));
    }
    if target == OptimiseTarget::Game && may_stay && tolerance <= 1.0 {
        return Ok(None);
    }
    let best = if target == OptimiseTarget::Game { search.best_ktx2()? } else { search.best()? };
    Ok((!may_stay || search.cost(&best) < own_bytes as f32).then_some(best.file))
}

/// The sizes to try, from the largest down by halves.
fn sizes(job: &ImageJob<'_>, own: [u32; 2], needs_blocks: bool) -> Vec<[u32; 2]> {
    let longer = own[0].max(own[1]);
    let limit = job.choice.max_side.unwrap_or(MAX_SIDE).clamp(1, MAX_SIDE);
    let first = if longer > limit { own.map(|side| (side * limit / longer).max(1)) } else { own };
    let halved = |size: &[u32; 2]| {
        (size[0].max(size[1]) >= 2 * MIN_SIDE && !job.usage.is_nearest).then(|| size.map(|side| side.div_ceil(2)))
    };
    let in_blocks = |side: u32| (side / 4 * 4).max(4);
    let all = std::iter::successors(Some(first), halved);
    all.map(|size| if needs_blocks { size.map(in_blocks) } else { size }).collect()
}

struct SettingSearch<'a> {
    trials: &'a Trials<'a>,
    job: &'a ImageJob<'a>,
    target: OptimiseTarget,
    tolerance: f32,
    sizes: Vec<[u32; 2]>,
}

impl SettingSearch<'_> {
    /// What an error is worth in bytes.
    fn penalty(&self, error: f32) -> f32 {
        let relative = error / self.tolerance.powi(2);
        // The exponent favours small parts, which are often what the eye goes to.
        let share = self.job.usage.share.powf(0.75);
        PRICE * (share * (relative - INVISIBLE_ERROR).max(0.02 * relative) + (relative - ERROR_BOUND).max(0.0))
    }

    fn cost(&self, trial: &Trial) -> f32 {
        trial.bytes as f32 + self.penalty(trial.error)
    }

    fn cheaper(&self, a: Trial, b: Trial) -> Trial {
        if self.cost(&b) < self.cost(&a) { b } else { a }
    }

    fn cheaper_of(&self, a: Candidate, b: Candidate) -> Result<Trial> {
        let (a, b) = rayon::join(|| self.trials.get(a), || self.trials.get(b));
        Ok(self.cheaper(a?, b?))
    }

    fn pixels(&self, level: usize) -> f32 {
        self.sizes[level].iter().product::<u32>() as f32
    }

    /// The worth of the error that resizing alone makes, which no encoding at that size can beat by much.
    fn resizing_penalty(&self, level: usize) -> Result<f32> {
        Ok(self.penalty(self.trials.get((self.sizes[level], Encoding::Pixels))?.error))
    }

    /// The smallest size that loses less than the next larger one would cost, at a guess of its bytes.
    fn likely_level(&self, bytes_per_pixel: f32) -> Result<usize> {
        let mut level = 0;
        while level + 1 < self.sizes.len() && self.resizing_penalty(level + 1)? < bytes_per_pixel * self.pixels(level) {
            level += 1;
        }
        Ok(level)
    }

    fn lossy(&self, step: usize) -> Encoding {
        match self.target {
            OptimiseTarget::Compatible => Encoding::Jpeg { quality: QUALITIES[step].max(30) },
            _ => Encoding::Webp { quality: QUALITIES[step], effort: Effort::Draft },
        }
    }

    fn lossless(&self, fidelity: u8, effort: Effort) -> Encoding {
        if self.target == OptimiseTarget::Compatible {
            Encoding::Png
        } else {
            Encoding::LosslessWebp { fidelity, effort }
        }
    }

    /// Walks along the qualities while the cost falls. Returns the best one's position too.
    fn best_quality(&self, level: usize, start: usize) -> Result<(Trial, usize)> {
        let candidate = |step: usize| (self.sizes[level], self.lossy(step));
        let start = start.min(QUALITIES.len() - 2);
        let mut best = self.cheaper_of(candidate(start), candidate(start + 1))?;
        let (mut step, direction) = if best.candidate == candidate(start) { (start, -1) } else { (start + 1, 1) };
        while let Some(next) = step.checked_add_signed(direction).filter(|&next| next < QUALITIES.len()) {
            let trial = self.trials.get(candidate(next))?;
            if self.cost(&trial) >= self.cost(&best) {
                break;
            }
            best = trial;
            step = next;
        }
        Ok((best, step))
    }

    /// Walks along the sizes while the cost falls. Returns the best one's level too.
    fn best_lossy(&self) -> Result<(Trial, usize)> {
        let first = self.likely_level(0.015)?;
        let (mut best, mut step) = self.best_quality(first, FIRST_QUALITY)?;
        let mut level = first;
        for direction in [1, -1] {
            while let Some(next) = level.checked_add_signed(direction).filter(|&next| next < self.sizes.len()) {
                // A smaller size must lose less than all that this one costs, and a larger one must win its bytes back.
                let may_win = match direction {
                    1 => self.resizing_penalty(next)? < 0.8 * self.cost(&best),
                    _ => level <= first && self.penalty(best.error) > 0.6 * best.bytes as f32,
                };
                if !may_win {
                    break;
                }
                let (trial, next_step) = self.best_quality(next, step.saturating_add_signed(2 * direction))?;
                if self.cost(&trial) >= self.cost(&best) {
                    break;
                }
                best = trial;
                step = next_step;
                level = next;
            }
        }
        Ok((best, level))
    }

    /// Walks to smaller sizes from `first` while the cost falls.
    fn best_lossless(&self, first: usize, fidelity: u8) -> Result<Trial> {
        let trial = |level: usize| self.trials.get((self.sizes[level], self.lossless(fidelity, Effort::Draft)));
        let mut best = trial(first)?;
        for level in first + 1..self.sizes.len() {
            if self.resizing_penalty(level)? >= self.cost(&best) {
                break;
            }
            best = self.cheaper(best, trial(level)?);
        }
        Ok(best)
    }

    fn best(&self) -> Result<Trial> {
        if self.target == OptimiseTarget::Compatible && self.job.usage.channels.alpha != AlphaUse::Unread {
            return self.best_lossless(self.likely_level(0.2)?, 100);
        }
        let (mut best, level) = self.best_lossy()?;
        // Flat artwork is often smaller without loss. Its own file then is small too, which is the sign to try.
        if self.job.image.bytes().len() as f32 <= 8.0 * self.cost(&best)
            && media_type(self.job.image.bytes()) == Some("image/png")
        {
            best = self.cheaper(best, self.best_lossless(0, 100)?);
        }
        // Lossy formats halve the resolution of colour. Where that error dominates, no quality helps.
        if self.penalty(best.error) > best.bytes as f32 {
            best = self.cheaper(best, self.best_lossless(level.max(self.likely_level(0.15)?), 40)?);
        }
        let (size, encoding) = best.candidate;
        match encoding {
            Encoding::Webp { quality, .. } => {
                let [full, sharp] =
                    [Effort::Full, Effort::SharpColour].map(|effort| (size, Encoding::Webp { quality, effort }));
                self.cheaper_of(full, sharp)
            }
            Encoding::LosslessWebp { fidelity, .. } => self.trials.get((size, self.lossless(fidelity, Effort::Full))),
            _ => Ok(best),
        }
    }

    /// The best KTX2 encoding. The encoder is too slow to try many settings, so the size comes from the error of
    /// resizing alone.
    fn best_ktx2(&self) -> Result<Trial> {
        /// Both take the same GPU memory, so UASTC's larger file counts for only this much of its bytes.
        const UASTC_BYTES_PER_PIXEL: f32 = 0.15;
        let level = self.likely_level(0.04)?;
        let quality = ((192.0 / self.tolerance).clamp(31.0, 255.0) as u8) | 31;
        let etc1s = self.trials.get((self.sizes[level], Encoding::Etc1s { quality }))?;
        let shows =
            self.penalty(etc1s.error) - self.resizing_penalty(level)? > UASTC_BYTES_PER_PIXEL * self.pixels(level);
        if shows { self.trials.get((self.sizes[level], Encoding::Uastc)) } else { Ok(etc1s) }
    }
}
