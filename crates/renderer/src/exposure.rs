//! Auto exposure: meters a small picture of the scene, as a camera would.

use glam::Vec3;
use maquette_geom::{DrawList, Shading};

use crate::environment::luminance;
use crate::{Background, Frame, GpuError, HdrPixels, Highlights, Quality, RenderContext, RenderView};

/// The longer side of the metered picture, in pixels.
const METER_SIZE: f64 = 128.0;
/// The pixels between these percentiles of luminance are metered, which leaves out shadows and highlights.
const METERED_PERCENT: [usize; 2] = [50, 95];
/// The luminance that their geometric mean is brought to.
const TARGET_LUMINANCE: f32 = 0.45;
/// A picture that is far off has clipped values and lights that end too soon, so it is metered again.
const MAX_ROUNDS: usize = 4;
const MAX_STOPS: f32 = 24.0;
/// How much brighter to try when the picture is black.
const BLIND_STEP: f32 = 10.0;

impl RenderContext {
    /// The exposure in stops, to a tenth, at which the scene in `frame` is well lit. The background does not count.
    /// Returns `None` when nothing lit is in view.
    pub fn auto_exposure(&mut self, frame: &Frame) -> Result<Option<f32>, GpuError> {
        let mut settings = frame.settings.clone();
        settings.shading = Shading::Lit;
        settings.background = Background::Transparent;
        settings.quality = Quality::Low;
        settings.grid = false;
        settings.ground = false;
        settings.bloom = false;
        let mut view = RenderView::new(self);
        let mut measured = None;
        for _ in 0..MAX_ROUNDS {
            let small = Frame {
                pixels_per_point: (METER_SIZE / frame.camera.viewport.max_element().max(1.0)) as f32,
                highlights: Highlights::default(),
                draw_list: &DrawList::default(),
                settings: &settings,
                ..*frame
            };
            let correction = correction(&view.snapshot_hdr(self, &small)?.0);
            settings.exposure = (settings.exposure + correction.unwrap_or(BLIND_STEP)).clamp(-MAX_STOPS, MAX_STOPS);
            let Some(correction) = correction else { continue };
            measured = Some((settings.exposure * 10.0).round() / 10.0);
            if correction.abs() < 2.0 {
                break;
            }
        }
        Ok(measured)
    }
}

/// The stops that would expose a picture well, unless it is black.
fn correction(picture: &HdrPixels) -> Option<f32> {
    let covered = picture.rgba.as_chunks::<4>().0.iter().filter(|pixel| pixel[3] > 0.5);
    let luminances = covered.map(|pixel| luminance(Vec3::from_slice(pixel)) / pixel[3]);
    let mut stops: Vec<f32> = luminances.filter(|&luminance| luminance > 0.0).map(f32::log2).collect();
    stops.sort_by(f32::total_cmp);
    let [low, high] = METERED_PERCENT.map(|percent| stops.len() * percent / 100);
    let metered = stops.get(low..=high)?;
    Some(TARGET_LUMINANCE.log2() - metered.iter().sum::<f32>() / metered.len() as f32)
}
