//! Piloting: a viewport looks through a camera or a light, and navigation moves that node.
//!
//! Navigation knows nothing of it. It moves the view as always, which leaves the node; [`follow_view`] then puts the
//! node where the view went, and looks through it again.

use glam::{DMat3, DVec2, DVec3};
use maquette_geom::Projection;
use maquette_scene::{NodeId, Revision};

use super::{Orbit, SceneCamera};
use crate::context::Context;
use crate::operations::motion::Motion;
use crate::operations::targets::TransformTargets;
use crate::refusal::{Outcome, Refusal, require};
use crate::{LensValues, PropertyOwner};

/// Turns of the wheel that come within this time of each other are one gesture.
const GESTURE_PAUSE_SECONDS: f64 = 0.4;

/// The node that a viewport pilots.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pilot {
    pub(crate) node: NodeId,
    /// The view to go back to afterwards.
    before: Orbit,
}

/// One gesture of navigation, which is one undo step.
#[derive(Debug)]
pub(crate) struct PilotGesture {
    targets: TransformTargets,
    start: Orbit,
    lens: Option<LensValues>,
    /// The scene's revision after the last preview, which tells that the open transaction is still this gesture's.
    revision: Revision,
    idle_seconds: f64,
}

/// The node that `pilot` would look through: the active camera or light, or else the camera that is looked through.
pub(crate) fn pilotable(context: &Context) -> Outcome<NodeId> {
    let scene = &context.document.scene;
    let active = context.document.selection.active().filter(|&id| SceneCamera::of_camera_or_light(scene, id).is_some());
    let node = active.or(context.looking_through()).ok_or_else(|| Refusal::new("select a camera or a light first"))?;
    require(!scene.is_locked(node), "the selection is locked").map(|()| node)
}

pub(crate) fn toggle(context: &mut Context) -> Outcome {
    if let Some(pilot) = context.viewports.active_mut().pilot.take() {
        context.camera_controller().animate_to(pilot.before);
        return Ok(());
    }
    let node = pilotable(context)?;
    let before = context.viewports.active().orbit;
    context.camera_controller().animate_to(before);
    let viewport = context.viewports.active_mut();
    viewport.camera_node = Some(node);
    viewport.pilot = Some(Pilot { node, before });
    // Orbits, pans and flights are paced by what the node looks at.
    let camera = context.viewports.active().goal_orbit(&context.document.scene).camera(DVec2::ONE);
    let ray = camera.ray(DVec2::splat(0.5));
    let hit = context.document.picker.cast(&context.document.scene, &ray, &|id| id != node);
    let to_ground = || {
        ray.plane_distance(DVec3::ZERO, DVec3::Y)
            .filter(|distance| (f64::MIN_POSITIVE..before.distance).contains(distance))
    };
    if let Some(distance) = hit.map(|hit| hit.distance).or_else(to_ground) {
        context.viewports.active_mut().orbit = Orbit::ahead_of(&camera, distance.max(before.distance * 0.05));
    }
    Ok(())
}

/// Moves the piloted node after the view, and ends the gesture once it is over. Says whether one is still open.
pub(crate) fn follow_view(context: &mut Context, seconds: f64) -> bool {
    let document = &context.document;
    let is_stale =
        |gesture: &mut PilotGesture| gesture.revision != document.scene.revision() || !document.has_host_transaction();
    context.input.pilot_gesture.take_if(is_stale);
    if let Err(refusal) = move_node(context) {
        context.document.notify(refusal.as_sentence());
    }
    let Some(gesture) = &mut context.input.pilot_gesture else { return false };
    gesture.idle_seconds += seconds;
    let may_go_on = context.session.is_interactive && gesture.idle_seconds < GESTURE_PAUSE_SECONDS;
    if context.input.view_drag.is_none() && !may_go_on {
        context.input.pilot_gesture = None;
        context.document.commit();
    }
    may_go_on
}

fn move_node(context: &mut Context) -> Outcome {
    let viewport = context.viewports.active_mut();
    let document = &mut context.document;
    viewport.pilot.take_if(|pilot| SceneCamera::of_camera_or_light(&document.scene, pilot.node).is_none());
    let Some(Pilot { node, .. }) = viewport.pilot.filter(|_| viewport.camera_node.is_none()) else { return Ok(()) };
    let goal = viewport.orbit;
    viewport.camera_node = Some(node);
    if document.has_tool_transaction() || document.scene.is_locked(node) {
        return Ok(());
    }
    let mut gesture = match context.input.pilot_gesture.take() {
        Some(gesture) => gesture,
        None => {
            let targets = TransformTargets::new(&mut document.scene, &[node])?;
            // Like a field's, this step is kept if something else begins before it ends.
            document.begin_for_host("Pilot");
            let lens = LensValues::current(&document.scene, node);
            PilotGesture {
                targets,
                start: viewport.goal_orbit(&document.scene),
                lens,
                revision: Revision::default(),
                idle_seconds: 0.0,
            }
        }
    };
    let mut edits = gesture.targets.drag_edits(|_, _| motion_between(&gesture.start, &goal), false);
    // Zooming an orthographic camera changes its size.
    if let (Some(mut lens), Projection::Orthographic { height: from }, Projection::Orthographic { height: to }) =
        (gesture.lens, gesture.start.projection, goal.projection)
        && (to / from - 1.0).abs() > 1e-9
    {
        lens.half_width *= to / from;
        lens.half_height *= to / from;
        edits.extend(LensValues::edits(&document.scene, vec![(node, lens)])?);
    }
    let outcome = document.preview(edits);
    gesture.revision = document.scene.revision();
    gesture.idle_seconds = 0.0;
    context.input.pilot_gesture = Some(gesture);
    outcome
}

/// The motion that takes one view to another, without the rounding noise of a view that came back to its start.
fn motion_between(from: &Orbit, to: &Orbit) -> Motion {
    let [start, end] = [from, to].map(|orbit| orbit.camera(DVec2::ONE).eye);
    let turn = DMat3::from_quat(to.orientation * from.orientation.conjugate());
    let turn = if turn.abs_diff_eq(DMat3::IDENTITY, 1e-12) { DMat3::IDENTITY } else { turn };
    let noise = 1e-12 * (from.distance + start.length());
    let offset = (end - start).map(|part| if part.abs() <= noise { 0.0 } else { part });
    Motion { offset, ..Motion::about(start, turn) }
}
