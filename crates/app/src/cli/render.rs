//! `maquette render`: a picture or a sequence of them, with no window.

use anyhow::{Context, Result, ensure};
use maquette_editor::Editor;
use maquette_geom::{Camera, Shading};
use maquette_scene::NodeId;

use super::batch::Batch;
use super::progress_line;
use super::render_arguments::Render;
use super::steps::Script;
use crate::message::{Level, Notice};
use crate::paths::file_name;
use crate::picture::{Overlays, Picture, PictureFormat, PictureWriter, RenderOptions, Sequence, Shot, ShotObserver};

pub(super) fn run(arguments: &Render) -> Result<()> {
    let Render { output, frame, .. } = arguments;
    PictureFormat::of(output)?;
    let script = Script::read(&arguments.steps)?;
    let (mut batch, offscreen, _) = Batch::open_for_drawing(&arguments.input, frame.size)?;
    batch.drawing.quality = frame.quality;
    batch.drawing.light = arguments.light.clone();
    batch.drawing.offscreen = Some(offscreen);
    if let Some(shading) = arguments.shading {
        batch.editor.display_mut().shading = shading;
    }
    let is_framed_by_us = run_steps(&script, &mut batch)?;

    let options = options(arguments, &batch.editor)?;
    let look =
        batch.drawing.look(&batch.editor, if arguments.overlays { Overlays::Shown } else { Overlays::Hidden })?;
    let in_input = || arguments.input.file.display().to_string();
    let mut shot = Shot::new(&batch.editor, &look, &options).with_context(in_input)?;
    if is_framed_by_us {
        shot.fit_turntable();
    }
    let mut writer = PictureWriter::new(output, &shot.plan())?;
    let offscreen = batch.drawing.offscreen()?;
    let label = format!("Rendering {}", file_name(output));
    let drawn = progress_line::show_during(&label, |progress| shot.draw(offscreen, progress, &mut writer));
    let notices = drawn.with_context(|| output.display().to_string())?;
    writer.finish()?;
    batch.notices.extend(notices.into_iter().map(|text| Notice::new(Level::Warning, text)));
    batch.report(&batch.problems());
    Ok(())
}

/// Runs the steps. Returns whether they left the view alone, in which case it is framed on the resulting scene.
fn run_steps(script: &Script, batch: &mut Batch) -> Result<bool> {
    let framed = batch.editor.camera();
    let state = batch.editor.state();
    let gesture = script.run(batch)?;
    // The picture is of the active viewport alone. That is refused during a gesture, which keeps its viewport's size.
    batch.editor.run("view-layout", &["1"]).ok();
    let camera = batch.editor.camera();
    let is_left_alone = Camera { viewport: framed.viewport, ..camera } == framed && gesture.is_none();
    if is_left_alone && (batch.editor.state() != state || camera != framed) {
        batch.editor.run("frame-all", &[]).ok();
    }
    Ok(is_left_alone)
}

fn options(arguments: &Render, editor: &Editor) -> Result<RenderOptions> {
    let Render { tracing, sequence, .. } = arguments;
    let shading = editor.display().shading;
    ensure!(shading == Shading::Traced || tracing.f_stop.is_none(), "--f-stop needs --shading traced");
    let defaults = RenderOptions::default();
    let is_moving = sequence.clip.is_some();
    let looked_through = editor.viewports().active().looking_through(editor.scene()).filter(|_| is_moving);
    let named = arguments.camera.as_deref().map(|name| find_camera(editor, name)).transpose();
    Ok(RenderOptions {
        camera: named.with_context(|| arguments.input.file.display().to_string())?.or(looked_through),
        size: editor.camera().viewport.round().as_uvec2(),
        shading,
        samples: tracing.samples,
        denoise: !tracing.no_denoise,
        f_stop: tracing.f_stop,
        focus_distance: tracing.focus,
        background: None,
        is_transparent: arguments.transparent,
        sequence: match (sequence.turntable, &sequence.clip) {
            (Some(count), _) => Sequence::Turntable(count),
            (None, Some(name)) => Sequence::Clip(name.clone()),
            (None, None) => Sequence::Still,
        },
        frames_per_second: sequence.fps.unwrap_or(defaults.frames_per_second),
    })
}

/// A camera node with this name, or the only camera below a node with it, as exporters often nest them.
fn find_camera(editor: &Editor, name: &str) -> Result<NodeId> {
    let scene = editor.scene();
    let cameras: Vec<NodeId> = scene.walk().filter(|&id| scene[id].details.lens.is_some()).collect();
    let is_named = |id: NodeId| scene.label(id) == name;
    let mut found: Vec<NodeId> = cameras.iter().copied().filter(|&id| is_named(id)).collect();
    if found.is_empty() {
        found.extend(cameras.iter().filter(|&&id| scene.ancestors(id).any(is_named)));
    }
    ensure!(found.len() < 2, "{} cameras are called \"{name}\"; rename one with a step", found.len());
    let names: Vec<String> = cameras.iter().map(|&id| format!("\"{}\"", scene.label(id))).collect();
    let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    found.pop().with_context(|| format!("there is no camera \"{name}\"; the scene has {known}"))
}

impl ShotObserver for PictureWriter {
    fn needs_linear(&self) -> bool {
        Self::needs_linear(self)
    }

    fn finished(&mut self, picture: Picture) -> Result<()> {
        self.add(&picture)
    }
}
