//! Images: each is encoded at several sizes and qualities, and the error of each trial is measured as it would show on
//! the model.

mod codecs;
mod coverage;
mod ktx2;
mod metric;
mod pixels;
mod search;
mod statistics;
mod trials;

use std::sync::Arc;

use bytes::Bytes;
use maquette_scene::{Image, ImageOverride, OptimiseTarget};
use rayon::prelude::*;

pub(crate) use self::coverage::TexturedSurface;
pub(crate) use self::statistics::ImageStatistics;
pub(crate) use self::trials::TrialCache;
use self::trials::Trials;
use crate::error::Result;
use crate::geometry::UniqueMesh;
use crate::materials::ChannelUse;
use crate::monitor::Stage;

/// The most pixels that are worked on at once: two images of 4096 a side, or eight of 2048. A pixel takes about 20
/// bytes.
const MAX_PIXELS_AT_ONCE: u64 = 32 << 20;

/// How an image appears on the model.
pub(crate) struct ImageUsage {
    pub(crate) channels: ChannelUse,
    /// Whether its texels are shown as squares, so that it must keep its size.
    pub(crate) is_nearest: bool,
    pub(crate) surfaces: Vec<TexturedSurface>,
    /// Whether something may read texels that `surfaces` do not cover.
    pub(crate) is_read_everywhere: bool,
    /// The share of the model's surface that it covers.
    pub(crate) share: f32,
}

/// One image to encode.
pub(crate) struct ImageJob<'a> {
    pub(crate) image: &'a Arc<Image>,
    pub(crate) usage: &'a ImageUsage,
    pub(crate) choice: ImageOverride,
    pub(crate) cache: &'a TrialCache,
}

/// Gives each image's new file, or `None` where its own is best. `tolerance` scales every error bound.
pub(crate) fn encode_all(
    jobs: &[ImageJob<'_>],
    shapes: &[UniqueMesh],
    target: OptimiseTarget,
    tolerance: f32,
    stage: &Stage<'_>,
) -> Result<Vec<Option<Bytes>>> {
    map_in_batches(
        jobs,
        |job| job.image,
        |job| {
            let file = search::best_file(&Trials::new(job, shapes, stage.monitor), job, target, tolerance)?;
            stage.advance(pixel_count(job.image))?;
            Ok(file)
        },
    )
}

pub(crate) fn pixel_count(image: &Image) -> u64 {
    image.size.map_or(0, |[width, height]| u64::from(width) * u64::from(height))
}

/// Maps in parallel, but never over more than [`MAX_PIXELS_AT_ONCE`]. A lock on a memory budget would not do, because
/// a thread that waits for its own parallel trials takes up other images meanwhile.
pub(crate) fn map_in_batches<T: Sync, R: Send>(
    items: &[T],
    image: impl Fn(&T) -> &Image,
    map: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    // More cores may hold more, so that none is idle.
    let limit = MAX_PIXELS_AT_ONCE * (rayon::current_num_threads() as u64 / 4).clamp(1, 4);
    let mut results = Vec::with_capacity(items.len());
    while results.len() < items.len() {
        let rest = &items[results.len()..];
        let totals = rest.iter().scan(0, |total, item| {
            *total += pixel_count(image(item));
            Some(*total)
        });
        let count = totals.take_while(|&total| total <= limit).count().max(1);
        results.extend(rest[..count].par_iter().with_max_len(1).map(&map).collect::<Result<Vec<R>>>()?);
    }
    Ok(results)
}
