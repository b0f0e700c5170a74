//! `maquette render`: one picture, with no window.

use anyhow::{Result, ensure};
use maquette_geom::{Camera, Color};

use super::arguments::Render;
use super::batch::Batch;
use super::steps::Script;
use crate::config::{Lighting, Preferences};
use crate::document::has_extension;
use crate::picture::Overlays;

pub(super) fn run(arguments: &Render) -> Result<()> {
    let Render { output, light, frame, .. } = arguments;
    ensure!(has_extension(output, &["png"]), "{}: a picture's name must end in .png", output.display());
    let script = Script::read(&arguments.steps)?;
    let (mut batch, offscreen, _) = Batch::open_for_drawing(&arguments.input, frame.size)?;
    let lighting = Lighting {
        environment: light.environment.clone(),
        rotation_degrees: light.environment_rotation,
        intensity: light.environment_intensity.max(0.0),
        backdrop: light.backdrop,
        exposure_stops: light.exposure,
    };
    batch.preferences = Preferences { quality: frame.quality, lighting, ..Preferences::default() };
    batch.background = arguments.background.map(Color::hex);
    batch.offscreen = Some(offscreen);
    if let Some(shading) = arguments.shading {
        batch.editor.display_mut().shading = shading;
    }
    let (framed, state) = (batch.editor.camera(), batch.editor.state());
    let gesture = script.run(&mut batch)?;
    // The picture is of the active viewport alone. That is refused during a gesture, which keeps its viewport's size.
    batch.editor.run("view-layout", &["1"]).ok();
    // Steps may have changed what the whole scene is.
    let camera = batch.editor.camera();
    let camera_left_alone = Camera { viewport: framed.viewport, ..camera } == framed;
    if camera_left_alone && gesture.is_none() && (batch.editor.state() != state || camera != framed) {
        batch.editor.run("frame-all", &[]).ok();
    }
    batch.save_picture(output, if arguments.overlays { Overlays::Shown } else { Overlays::Hidden })?;
    batch.report(&batch.problems());
    Ok(())
}
