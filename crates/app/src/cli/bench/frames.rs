//! Orbiting, dragging and playing, from input to finished frame, with the whole scene in view and from street level.

use std::f64::consts::TAU;
use std::time::Duration;

use anyhow::{Result, bail};
use glam::{DVec2, DVec3};
use maquette_editor::{Editor, Event, SelectMode, Step};
use maquette_geom::{Aabb, Projection};
use maquette_renderer::Report;
use maquette_scene::NodeId;

use super::Figures;
use super::sampling::{TimeSampler, milliseconds, timed};
use crate::picture::{Look, Offscreen};

const FRAMES: usize = 360;
/// The number of untimed frames that start a motion. They set up what later ones reuse.
const WARM_UP: usize = 2;
const EYE_HEIGHT: f64 = 1.7;

struct BenchScene<'a> {
    editor: &'a mut Editor,
    offscreen: &'a mut Offscreen,
    look: &'a Look,
    sampler: &'a TimeSampler,
    figures: &'a mut Figures,
}

pub(super) fn measure(
    editor: &mut Editor,
    offscreen: &mut Offscreen,
    look: &Look,
    sampler: &TimeSampler,
    figures: &mut Figures,
) -> Result<()> {
    let mut bench = BenchScene { editor, offscreen, look, sampler, figures };
    let background_work = timed(|| bench.settle())?;
    bench.figures.add("background_work_ms", milliseconds(background_work));

    let scene = bench.editor.scene();
    let bounds = scene.walk().fold(Aabb::EMPTY, |all, id| all.union(scene.loose_bounds(id)));
    let bounds = if bounds.is_empty() { Aabb::EMPTY.including(DVec3::NEG_ONE).including(DVec3::ONE) } else { bounds };
    let whole_view = bench.editor.camera().eye - bounds.centre();
    // In a wide scene, among the buildings; in a tall one, just outside it.
    let size = bounds.size();
    let street_target = bounds.centre().with_y(bounds.min.y + EYE_HEIGHT.min(size.y / 2.0));
    let street_view = DVec3::Z * (size.x.max(size.z) / 4.0).max(size.y * 0.75).max(1e-6);

    // The whole view comes last, since picks are timed from wherever the camera is left.
    for (prefix, target, offset) in [("street_", street_target, street_view), ("", bounds.centre(), whole_view)] {
        bench.orbit(prefix, target, offset)?;
        bench.drag(prefix)?;
    }
    bench.play()?;
    Ok(())
}

impl BenchScene<'_> {
    fn frame(&mut self) -> Result<Report> {
        let report = self.look.with_frame(self.editor, 1.0, |frame| self.offscreen.renderer.render(frame));
        self.offscreen.gpu.wait()?;
        Ok(report)
    }

    /// Draws until textures and levels of detail are all there.
    fn settle(&mut self) -> Result<()> {
        while let Some(delay) = self.frame()?.next_frame {
            std::thread::sleep(delay);
        }
        Ok(())
    }

    /// Times `input` and the frame after it, and gives those frames' reports.
    fn motion(&mut self, name: &str, mut input: impl FnMut(&mut Editor, usize) -> Result<()>) -> Result<Vec<Report>> {
        let sampler = self.sampler;
        let mut reports = Vec::new();
        let mut step = |round: usize| -> Result<Duration> {
            timed(|| {
                input(self.editor, round)?;
                reports.push(self.frame()?);
                Ok(())
            })
        };
        (0..WARM_UP).try_for_each(|round| step(round).map(drop))?;
        let samples = sampler.take(FRAMES, |round| step(WARM_UP + round))?;
        self.figures.add(name, samples.in_milliseconds());
        Ok(reports.split_off(WARM_UP))
    }

    /// Times an orbit round `target`, at one degree a frame.
    fn orbit(&mut self, prefix: &str, target: DVec3, offset: DVec3) -> Result<()> {
        let Projection::Perspective { fov_y } = self.editor.camera().projection else {
            bail!("the view is orthographic")
        };
        let fov = fov_y.to_degrees();
        let reports = self.motion(&format!("{prefix}orbit_frame_ms"), |editor, round| {
            let eye = target + offset.rotate_y(TAU * round as f64 / FRAMES as f64);
            let words = [eye, target].map(|point| format!("{} {} {}", point.x, point.y, point.z)).join(" ");
            Ok(editor.step(&Step::parse(&format!("camera {words} fov {fov}"))?)?)
        })?;
        let most_triangles = reports.iter().map(|report| report.statistics.drawn_triangles).max();
        self.figures.add(&format!("{prefix}orbit_triangles"), most_triangles);
        Ok(())
    }

    fn drag(&mut self, prefix: &str) -> Result<()> {
        let Some(node) = self.node_in_view() else {
            self.figures.add(&format!("{prefix}drag_frame_ms"), None::<f64>);
            return Ok(());
        };
        let centre = self.editor.camera().viewport / 2.0;
        self.editor.select(&[node], SelectMode::Replace);
        self.editor.handle(Event::PointerMoved(centre));
        self.editor.step(&Step::parse("keys g")?)?;
        let reports = self.motion(&format!("{prefix}drag_frame_ms"), |editor, round| {
            editor.handle(Event::PointerMoved(centre + DVec2::from_angle(round as f64 * 0.1) * centre.y * 0.1));
            Ok(())
        })?;
        let most = |count: fn(&Report) -> u64| reports.iter().map(count).max();
        self.figures.add(&format!("{prefix}drag_rows_written"), most(|report| report.statistics.rows_written));
        self.figures.add(&format!("{prefix}drag_bytes_written"), most(|report| report.statistics.bytes_written));
        self.editor.step(&Step::parse("keys Escape")?)?;
        self.editor.select(&[], SelectMode::Replace);
        Ok(())
    }

    /// Plays the first clip, a sixtieth of a second a frame.
    fn play(&mut self) -> Result<()> {
        if self.editor.timeline().is_none() {
            self.figures.add("play_frame_ms", None::<f64>);
            return Ok(());
        }
        self.editor.run("play", &[])?;
        self.motion("play_frame_ms", |editor, _| {
            editor.advance(1.0 / 60.0);
            Ok(())
        })?;
        Ok(self.editor.run("rest-pose", &[])?)
    }

    /// The mesh whose middle is nearest to that of the view, on screen and then in depth.
    fn node_in_view(&self) -> Option<NodeId> {
        let scene = self.editor.scene();
        let camera = self.editor.camera();
        let distance = |id: NodeId| {
            let middle = scene.loose_bounds(id).centre();
            let off_centre = camera.project(middle).map_or(f64::MAX, |at| at.distance(camera.viewport / 2.0));
            (off_centre / camera.viewport.y + 0.1) * camera.eye.distance(middle)
        };
        let meshes =
            scene.walk().filter(|&id| scene.mesh(id).is_some() && scene.is_visible(id) && !scene.is_locked(id));
        meshes.map(|id| (distance(id), id)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }
}
