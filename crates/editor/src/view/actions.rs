//! What commands do to the viewports: framing, isolating, and looking through scene cameras.

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use maquette_scene::{NodeId, Transform};

use super::framing_bounds::FramingBounds;
use super::{SceneCamera, ViewportLayout};
use crate::context::Context;
use crate::operations::fields::preview_world_transforms;
use crate::refusal::{Outcome, Refusal};

pub(crate) fn set_viewport_layout(context: &mut Context, layout: ViewportLayout) -> Outcome {
    context.require_no_gesture()?;
    context.input.view_drag = None;
    context.viewports.set_layout(layout, &context.document.scene);
    Ok(())
}

/// Frames the selection, or else everything, in the active viewport alone.
pub(crate) fn frame_in_active_viewport(context: &mut Context, selection: &[NodeId]) {
    if let Some(subject) = FramingBounds::of_selection(&context.document.scene, selection) {
        context.camera_controller().frame(&subject);
    }
}

/// Frames everything in every viewport.
pub(crate) fn frame_all(context: &mut Context) -> Outcome {
    frame_in_all_viewports(context, FramingBounds::of_scene(&context.document.scene));
    Ok(())
}

/// Frames the selection, or else everything, in every viewport.
pub(crate) fn frame_selection(context: &mut Context) -> Outcome {
    frame_in_all_viewports(
        context,
        FramingBounds::of_selection(&context.document.scene, context.document.selection.nodes()),
    );
    Ok(())
}

/// Frames `subject` in each viewport. One that looks through a camera stays there, unless it is the only one. A piloted
/// one always stays.
fn frame_in_all_viewports(context: &mut Context, subject: Option<Arc<FramingBounds>>) {
    let Some(subject) = subject else { return };
    let is_single = context.viewports.layout() == ViewportLayout::Single;
    for mut controller in context.viewports.control_all(&context.document.scene, &context.session.settings.navigation) {
        let follows = is_single || controller.viewport.looking_through(&context.document.scene).is_none();
        if follows && controller.viewport.pilot.is_none() {
            controller.frame(&subject);
        }
    }
}

/// Implements [`crate::Editor::show_scene`].
pub(crate) fn show_scene(context: &mut Context, index: u32) {
    stop_looking_through(context);
    context.document.scene.isolate(None);
    context.document.scene.show_scene(index);
    context.document.drop_dead_references();
    let _ = frame_all(context);
}

pub(crate) fn toggle_isolation(context: &mut Context) -> Outcome {
    if context.document.scene.is_isolating() {
        context.document.scene.isolate(None);
        restore_views_after_isolation(context);
        return Ok(());
    }
    context.document.scene.isolate(Some(context.document.selection.nodes().iter().copied().collect()));
    frame_isolation(context)
}

/// Frames the isolated selection, and notes where each view was.
fn frame_isolation(context: &mut Context) -> Outcome {
    for controller in context.viewports.control_all(&context.document.scene, &context.session.settings.navigation) {
        controller.viewport.before_isolation = Some(controller.viewport.goal_orbit(&context.document.scene));
    }
    frame_selection(context)
}

/// Returns each view to where it was before the isolation.
fn restore_views_after_isolation(context: &mut Context) {
    let is_single = context.viewports.layout() == ViewportLayout::Single;
    for mut controller in context.viewports.control_all(&context.document.scene, &context.session.settings.navigation) {
        let follows = is_single || controller.viewport.looking_through(&context.document.scene).is_none();
        if let Some(orbit) =
            controller.viewport.before_isolation.take().filter(|_| follows && controller.viewport.pilot.is_none())
        {
            controller.animate_to(orbit);
        }
    }
}

/// The active node if it is a camera, else the one looked through, else the scene's first.
pub(crate) fn scene_camera(context: &Context) -> Outcome<NodeId> {
    let is_camera = |id: &NodeId| SceneCamera::of(&context.document.scene, *id).is_some();
    let first = || context.document.icon_nodes().iter().copied().find(is_camera);
    let chosen = context.document.selection.active().filter(is_camera).or(context.looking_through().filter(is_camera));
    chosen.or_else(first).ok_or_else(|| Refusal::new("the scene has no camera"))
}

pub(crate) fn toggle_looking_through(context: &mut Context) -> Outcome {
    let camera = scene_camera(context)?;
    context.camera_controller().toggle_looking_through(camera);
    Ok(())
}

/// Makes every viewport leave its scene camera without moving, before node ids lose their meaning.
pub(crate) fn stop_looking_through(context: &mut Context) {
    context.viewports.all_mut().iter_mut().for_each(|viewport| viewport.stop_looking_through(&context.document.scene));
}

pub(crate) fn camera_to_view(context: &mut Context) -> Outcome {
    let id = scene_camera(context)?;
    let view = context.camera();
    let world = DAffine3::from_scale_rotation_translation(DVec3::ONE, view.orientation, view.eye);
    context.document.transact("Camera to view", |document| {
        preview_world_transforms(document, vec![(id, Transform::from_matrix(&world))])
    })?;
    let viewport = context.viewports.active_mut();
    viewport.camera_node = Some(id);
    viewport.pilot.take_if(|pilot| pilot.node != id);
    Ok(())
}
