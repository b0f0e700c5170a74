//! Traced shading, through the frames that the window would ask for: from a change of view to the final picture.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use glam::DQuat;
use maquette_editor::Editor;
use maquette_geom::{Camera, Shading};
use maquette_renderer::{Frame, Report};

use super::Figures;
use super::sampling::{TimeSampler, milliseconds, timed};
use crate::picture::{Look, Offscreen};

const ORBIT_FRAMES: usize = 120;
/// The time after which the picture should already be usable.
const USABLE_AFTER: Duration = Duration::from_millis(500);

/// The editor's view in traced shading.
struct TracedFrames<'a> {
    editor: &'a Editor,
    offscreen: &'a mut Offscreen,
    look: &'a Look,
}

impl TracedFrames<'_> {
    /// Draws one frame, from the editor's camera turned about the world's Y.
    fn draw(&mut self, degrees: f64, samples: u32) -> Result<Report> {
        let report = self.look.with_frame(self.editor, 1.0, |frame| {
            let mut settings = frame.settings.clone();
            settings.shading = Shading::Traced;
            settings.samples = samples;
            let turn = DQuat::from_rotation_y(degrees.to_radians());
            let Camera { eye, orientation, .. } = frame.camera;
            let camera = Camera { eye: turn * eye, orientation: turn * orientation, ..frame.camera };
            self.offscreen.renderer.render(&Frame { camera, settings: &settings, ..*frame })
        });
        self.offscreen.gpu.wait()?;
        match report.notices.iter().find(|notice| notice.contains("lit shading")) {
            Some(fallback) => bail!("{fallback}"),
            None => Ok(report),
        }
    }

    /// Draws until the picture is final. Gives the end of each frame, its length, and the samples that it left.
    fn finish(&mut self, samples: u32) -> Result<Vec<(Duration, Duration, u32)>> {
        let started = Instant::now();
        let mut frames = Vec::new();
        loop {
            let frame_started = Instant::now();
            let report = self.draw(0.0, samples)?;
            frames.push((started.elapsed(), frame_started.elapsed(), report.statistics.samples));
            let Some(wait) = report.next_frame else { return Ok(frames) };
            std::thread::sleep(wait);
        }
    }
}

pub(super) fn measure(
    editor: &Editor,
    offscreen: &mut Offscreen,
    look: &Look,
    samples: u32,
    sampler: &TimeSampler,
    figures: &mut Figures,
) -> Result<()> {
    let mut view = TracedFrames { editor, offscreen, look };
    figures.add("trace_setup_ms", milliseconds(timed(|| view.finish(1).map(drop))?));
    let orbit = sampler.take(ORBIT_FRAMES, |round| timed(|| view.draw(0.1 * (round + 1) as f64, samples).map(drop)))?;
    figures.add("trace_orbit_frame_ms", orbit.in_milliseconds());

    let frames = view.finish(samples)?;
    let ends = || frames.iter().map(|&(end, _, samples)| (end, samples));
    figures.add("trace_samples", samples);
    figures.add("trace_first_picture_ms", ends().find(|&(_, samples)| samples > 0).map(|(end, _)| milliseconds(end)));
    figures.add(
        "trace_samples_in_500_ms",
        ends().rfind(|&(end, _)| end <= USABLE_AFTER).map_or(0, |(_, samples)| samples),
    );
    figures.add("trace_ms", ends().next_back().map(|(end, _)| milliseconds(end)));
    figures.add("trace_longest_frame_ms", frames.iter().map(|&(_, length, _)| length).max().map(milliseconds));
    Ok(())
}
