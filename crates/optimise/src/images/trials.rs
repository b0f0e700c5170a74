//! Encodes an image with given settings and measures the result. Every trial is remembered, and the image is decoded
//! only once a trial is new, so searching again with another tolerance costs little.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use bytes::Bytes;
use maquette_scene::Pixels;

use super::codecs::{self, Encoding};
use super::coverage::Coverage;
use super::metric::visible_error;
use super::{ImageJob, pixels};
use crate::Monitor;
use crate::error::{Result, encode_error};
use crate::geometry::UniqueMesh;

/// A size in pixels and an encoding.
pub(super) type Candidate = ([u32; 2], Encoding);

#[derive(Clone)]
pub(super) struct Trial {
    pub(super) candidate: Candidate,
    pub(super) bytes: usize,
    /// The error, as [`visible_error`] gives it.
    pub(super) error: f32,
    /// The encoded file, which is left empty for a draft.
    pub(super) file: Bytes,
}

/// The trials of one image.
#[derive(Default)]
pub(crate) struct TrialCache {
    trials: Mutex<HashMap<Candidate, Trial>>,
    /// The image's own pixels in a lossless encoding.
    exact: Mutex<HashMap<Candidate, Bytes>>,
}

struct ReferenceImage {
    /// The pixels, with what nothing reads cleared.
    pixels: Arc<Pixels>,
    coverage: Coverage,
}

pub(super) struct Trials<'a> {
    job: &'a ImageJob<'a>,
    shapes: &'a [UniqueMesh],
    monitor: Monitor<'a>,
    reference: OnceLock<std::result::Result<ReferenceImage, String>>,
    resized: Mutex<HashMap<[u32; 2], Arc<Pixels>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Trials<'a> {
    pub(super) fn new(job: &'a ImageJob<'a>, shapes: &'a [UniqueMesh], monitor: Monitor<'a>) -> Self {
        Self { job, shapes, monitor, reference: OnceLock::new(), resized: Mutex::default() }
    }

    pub(super) fn get(&self, candidate: Candidate) -> Result<Trial> {
        if let Some(trial) = lock(&self.job.cache.trials).get(&candidate) {
            return Ok(trial.clone());
        }
        self.monitor.check()?;
        let trial = self.measure(candidate).map_err(|cause| encode_error(&self.job.image.label, cause))?;
        lock(&self.job.cache.trials).insert(candidate, trial.clone());
        Ok(trial)
    }

    /// Encodes the image with nothing cleared.
    pub(super) fn exact(&self, candidate @ (size, encoding): Candidate) -> Result<Bytes> {
        if let Some(file) = lock(&self.job.cache.exact).get(&candidate) {
            return Ok(file.clone());
        }
        let pixels = self.job.image.decode().and_then(|pixels| pixels::resized(&pixels, size));
        let file = pixels.and_then(|pixels| codecs::encode(&pixels, encoding, &self.job.usage.channels));
        let file = Bytes::from(file.map_err(|cause| encode_error(&self.job.image.label, cause))?);
        lock(&self.job.cache.exact).insert(candidate, file.clone());
        Ok(file)
    }

    fn reference(&self) -> std::result::Result<&ReferenceImage, String> {
        let prepare = || {
            let mut pixels = self.job.image.decode()?;
            let coverage = Coverage::of(self.job.usage, self.shapes, [pixels.width, pixels.height].into());
            pixels::clear_unread_channels(&mut pixels, &self.job.usage.channels);
            pixels::clear_unseen_texels(&mut pixels, &coverage);
            Ok(ReferenceImage { pixels: Arc::new(pixels), coverage })
        };
        self.reference.get_or_init(prepare).as_ref().map_err(String::clone)
    }

    fn measure(&self, candidate @ (size, encoding): Candidate) -> std::result::Result<Trial, String> {
        let ReferenceImage { pixels: reference, coverage } = self.reference()?;
        let full_size = [reference.width, reference.height];
        let known = if size == full_size { Some(reference.clone()) } else { lock(&self.resized).get(&size).cloned() };
        let source = known.map_or_else(|| pixels::resized(reference, size).map(Arc::new), Ok)?;
        lock(&self.resized).insert(size, source.clone());
        let channels = &self.job.usage.channels;
        let file = codecs::encode(&source, encoding, channels)?;
        let mut shown = if encoding == Encoding::Pixels { source } else { Arc::new(codecs::decode(&file)?) };
        if size != full_size {
            shown = Arc::new(pixels::resized(&shown, full_size)?);
        }
        let error = visible_error(reference, &shown, coverage, channels);
        let is_draft = encoding.is_draft();
        Ok(Trial { candidate, bytes: file.len(), error, file: if is_draft { Bytes::new() } else { file.into() } })
    }
}
