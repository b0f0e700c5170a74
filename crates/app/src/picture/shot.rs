//! A render that needs no editor: a copy of the scene, a camera, and the moments to draw.

use std::f64::consts::TAU;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use glam::UVec2;
use maquette_editor::{Editor, SceneView};
use maquette_geom::{Aabb, Camera, ClipPlanes, Color, DrawList, Projection, Shading};
use maquette_renderer::{Background, DepthOfField, Frame, Highlights, Settings};
use maquette_scene::{NodeId, Pixels, Playback, Scene};

use super::options::{MAX_FRAMES, RenderOptions, Sequence};
use super::output::Picture;
use super::{Look, Offscreen, turntable};
use crate::jobs::JobProgress;

/// The height of a full-frame sensor in metres, which relates a field of view and an f-stop to an aperture.
const SENSOR_HEIGHT: f64 = 0.024;
/// The least time between two previews. It grows with the time that reading one takes.
const MIN_PREVIEW_INTERVAL: Duration = Duration::from_millis(400);

/// What a shot will give, for checking the output before anything is drawn.
pub(crate) struct ShotPlan {
    pub(crate) size: UVec2,
    pub(crate) frame_count: usize,
    /// The frame rate, or `None` for a still.
    pub(crate) frames_per_second: Option<f64>,
    pub(crate) is_transparent: bool,
}

/// What differs between the pictures of a sequence.
#[derive(Clone, Copy, Default)]
struct ShotFrame {
    /// How far the camera has gone round the scene, in radians.
    turn: f64,
    playback: Option<Playback>,
}

/// The editor aids in a picture.
#[derive(Default)]
struct Aids {
    draw_list: DrawList,
    selected: Vec<NodeId>,
    active: Option<NodeId>,
    hovered: Option<NodeId>,
}

pub(crate) struct Shot {
    scene: Scene,
    view: (Camera, ClipPlanes),
    settings: Settings,
    aids: Aids,
    options: RenderOptions,
    moments: Vec<ShotFrame>,
    bounds: Aabb,
    /// The box whose middle is in focus, unless a distance is given.
    subject: Aabb,
}

/// What a shot reports while it is drawn.
pub(crate) trait ShotObserver {
    /// Whether finished pictures need their linear values.
    fn needs_linear(&self) -> bool;

    /// Whether to read back pictures that are still being traced.
    fn wants_previews(&self) -> bool {
        false
    }

    fn preview(&mut self, _pixels: Pixels) {}

    fn finished(&mut self, picture: Picture) -> Result<()>;
}

impl Shot {
    pub(crate) fn new(editor: &Editor, look: &Look, options: &RenderOptions) -> Result<Self> {
        let moments = moments(editor, options)?;
        let (view, mut settings, aids) = look.with_frame(editor, 1.0, |frame| {
            let Highlights { selected, active, hovered, .. } = frame.highlights;
            let aids = Aids { draw_list: frame.draw_list.clone(), selected: selected.to_vec(), active, hovered };
            let camera = Camera { viewport: options.size.as_dvec2(), ..frame.camera };
            ((camera, frame.settings.clip_planes), frame.settings.clone(), aids)
        });
        settings.shading = options.shading;
        settings.samples = options.samples;
        settings.denoise = options.denoise;
        if options.is_transparent {
            settings.background = Background::Transparent;
        } else if let Some(linear) = options.background {
            let [r, g, b] = linear.as_vec3().to_array().map(egui::ecolor::gamma_from_linear);
            settings.background = Background::Solid(Color([r, g, b, 1.0]));
        }
        let scene = editor.scene().clone();
        let visible_bounds = |ids: &mut dyn Iterator<Item = NodeId>| {
            ids.filter(|&id| scene.is_visible(id)).fold(Aabb::EMPTY, |all, id| all.union(scene.loose_bounds(id)))
        };
        let needs_bounds = options.f_stop.is_some() || matches!(options.sequence, Sequence::Turntable(_));
        let bounds = if needs_bounds { visible_bounds(&mut scene.walk()) } else { Aabb::EMPTY };
        let focused = editor.selection().active().filter(|_| needs_bounds);
        let selected = visible_bounds(&mut focused.into_iter().flat_map(|id| scene.subtree(id)));
        let subject = if selected.is_empty() { bounds } else { selected };
        Ok(Self { scene, view, settings, aids, options: options.clone(), moments, bounds, subject })
    }

    /// Moves the view back until the scene fits the picture from every side of a turntable.
    pub(crate) fn fit_turntable(&mut self) {
        if matches!(self.options.sequence, Sequence::Turntable(_)) {
            self.view.0 = turntable::fitted(self.view.0, &self.bounds);
        }
    }

    pub(crate) fn plan(&self) -> ShotPlan {
        let RenderOptions { size, frames_per_second, is_transparent, ref sequence, .. } = self.options;
        let frames_per_second = (*sequence != Sequence::Still).then_some(frames_per_second);
        ShotPlan { size, frame_count: self.moments.len(), frames_per_second, is_transparent }
    }

    /// Draws each picture in turn. A cancelled render stops early, and a still then ends with the samples so far.
    /// Returns the renderer's notices.
    pub(crate) fn draw(
        mut self,
        offscreen: &mut Offscreen,
        progress: &JobProgress,
        observer: &mut dyn ShotObserver,
    ) -> Result<Vec<String>> {
        let mut notices = Vec::new();
        for (index, moment) in self.moments.clone().into_iter().enumerate() {
            let camera = self.go_to(moment)?;
            let Aids { draw_list, selected, active, hovered } = &self.aids;
            let highlights = Highlights { selected, selection_revision: 1, active: *active, hovered: *hovered };
            let Self { scene, settings, .. } = &self;
            let frame = Frame { scene, camera, pixels_per_point: 1.0, highlights, draw_list, settings };
            let report = |done: f32| progress.report((index as f32 + done) / self.moments.len() as f32);
            let is_whole = settings.shading != Shading::Traced
                || trace(offscreen, &frame, progress, &report, observer, &mut notices)?;
            if !is_whole && self.moments.len() > 1 {
                break;
            }
            let renderer = &mut offscreen.renderer;
            let pixels = match is_whole {
                true => {
                    let (pixels, report) = renderer.snapshot(&frame)?;
                    notices.extend(report.notices);
                    pixels
                }
                false => renderer.read_pixels()?,
            };
            let linear = (is_whole && observer.needs_linear()).then(|| renderer.snapshot_hdr(&frame)).transpose()?;
            let linear = linear.map(|(pixels, _)| pixels.rgba);
            observer.finished(Picture { pixels, linear, is_transparent: self.options.is_transparent })?;
            report(1.0);
            if progress.is_cancelled() {
                break;
            }
        }
        Ok(notices)
    }

    /// Poses the scene and sets the camera's settings for one picture, and returns its camera.
    fn go_to(&mut self, moment: ShotFrame) -> Result<Camera> {
        if moment.playback.is_some() {
            self.scene.set_playback(moment.playback);
        }
        let (mut camera, mut clip_planes) = self.view;
        if let Some(node) = self.options.camera {
            let view = SceneView::through_camera(&self.scene, node, camera.viewport).context("the camera is gone")?;
            camera = view.camera;
            clip_planes = view.clip_planes;
        }
        camera = turntable::turned(camera, &self.bounds, moment.turn);
        self.settings.clip_planes = clip_planes;
        self.settings.depth_of_field = self.depth_of_field(&camera);
        Ok(camera)
    }

    fn depth_of_field(&self, camera: &Camera) -> Option<DepthOfField> {
        let Projection::Perspective { fov_y } = camera.projection else { return None };
        let focal_length = 0.5 * SENSOR_HEIGHT / (0.5 * fov_y).tan();
        let to_subject = (!self.subject.is_empty()).then(|| camera.depth(self.subject.centre()));
        let focus_distance = self.options.focus_distance.or(to_subject).filter(|&distance| distance > 0.0)?;
        Some(DepthOfField { focus_distance, aperture_radius: 0.5 * focal_length / self.options.f_stop? })
    }
}

/// Gathers the samples of a traced picture a few at a time. Returns false if it was cancelled first.
fn trace(
    offscreen: &mut Offscreen,
    frame: &Frame,
    progress: &JobProgress,
    report_progress: &dyn Fn(f32),
    observer: &mut dyn ShotObserver,
    notices: &mut Vec<String>,
) -> Result<bool> {
    let mut next_preview = Instant::now();
    loop {
        let report = offscreen.renderer.render(frame);
        offscreen.gpu.wait()?;
        notices.extend(report.notices);
        let Some(pause) = report.next_frame else { return Ok(true) };
        report_progress(report.statistics.samples as f32 / frame.settings.samples as f32);
        if progress.is_cancelled() {
            return Ok(false);
        }
        if observer.wants_previews() && report.redrawn && Instant::now() >= next_preview {
            let started = Instant::now();
            observer.preview(offscreen.renderer.read_pixels()?);
            next_preview = Instant::now() + MIN_PREVIEW_INTERVAL.max(started.elapsed() * 10);
        }
        std::thread::sleep(pause);
    }
}

fn moments(editor: &Editor, options: &RenderOptions) -> Result<Vec<ShotFrame>> {
    Ok(match &options.sequence {
        Sequence::Still => vec![ShotFrame::default()],
        &Sequence::Turntable(count) => (0..count)
            .map(|index| ShotFrame { turn: TAU * f64::from(index) / f64::from(count), playback: None })
            .collect(),
        Sequence::Clip(name) => {
            let clips = editor.timeline().context("nothing in the scene is animated")?.clips;
            let names = || clips.iter().map(|clip| format!("\"{}\"", clip.name)).collect::<Vec<_>>().join(", ");
            let clip = clips.iter().find(|clip| clip.name == *name);
            let clip = clip.with_context(|| format!("there is no clip \"{name}\"; the scene has {}", names()))?;
            // A duration in 32 bits may fall just short of a whole frame.
            let last = (f64::from(clip.seconds) * options.frames_per_second + 1e-3).floor();
            ensure!(last < MAX_FRAMES.into(), "\"{name}\" would take more than the limit of {MAX_FRAMES} frames");
            let moment = |index: u32| {
                let seconds = (f64::from(index) / options.frames_per_second) as f32;
                ShotFrame { turn: 0.0, playback: Some(Playback { asset: clip.asset, clip: clip.index, seconds }) }
            };
            (0..=last as u32).map(moment).collect()
        }
    })
}
