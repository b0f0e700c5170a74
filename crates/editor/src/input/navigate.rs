//! Orbiting, panning and zooming by mouse and trackpad.

use glam::{DVec2, DVec3};

use super::CLICK_SLACK_PT;
use super::fly::{Flight, change_flight_speed, end_flight, look_around};
use super::pick::node_under;
use crate::context::Context;
use crate::refusal::Outcome;
use crate::settings::within;
use crate::view::Orbit;
use crate::{Button, Menu, Modifiers, Preset, Request, SelectMode};

const ORBIT_RADIANS_PER_PT: f64 = 0.007;
const ZOOM_PER_PT: f64 = 0.006;
const ZOOM_PER_LINE: f64 = 0.16;

#[derive(Debug)]
pub(crate) enum DragKind {
    Orbit { centre: DVec3 },
    Pan { depth: f64 },
    Zoom { anchor: DVec3 },
    Fly(Flight),
}

#[derive(Debug)]
pub(crate) struct ViewDrag {
    pub(crate) kind: DragKind,
    /// The button that is held; `None` for a flight that a command started.
    pub(crate) button: Option<Button>,
    pub(crate) has_moved: bool,
    /// Travel that is not yet enough to tell a drag from a click.
    pending: DVec2,
    /// The length of the pointer's whole way.
    travelled_pt: f64,
}

impl ViewDrag {
    pub(crate) fn new(kind: DragKind, button: Option<Button>) -> Self {
        Self { kind, button, has_moved: button != Some(Button::Right), pending: DVec2::ZERO, travelled_pt: 0.0 }
    }

    /// Whether the pointer has moved no more than it does in a click.
    pub(crate) fn is_still(&self) -> bool {
        self.travelled_pt <= CLICK_SLACK_PT
    }
}

/// Implements [`crate::Editor::orbit_by`].
pub(crate) fn orbit_by(context: &mut Context, travel_pt: DVec2) {
    orbit_about(context, orbit_centre(context), travel_pt);
}

/// Starts navigating if that is what this button means now.
pub(crate) fn begin_view_drag(context: &mut Context, button: Button) -> bool {
    let Modifiers { ctrl, shift, alt } = context.input.modifiers;
    let is_industry = context.session.keymap.preset() == Preset::Industry;
    let kind = match button {
        Button::Left if !alt => return false,
        Button::Right if is_industry && alt => DragKind::Zoom { anchor: context.shown_orbit().target },
        Button::Right if shift => return false,
        Button::Right => DragKind::Fly(Flight::new(context.shown_orbit())),
        _ if ctrl => DragKind::Zoom { anchor: zoom_anchor(context) },
        _ if shift || button == Button::Middle && is_industry || context.viewports.is_rotation_locked() => {
            DragKind::Pan { depth: depth_under_pointer(context) }
        }
        _ => DragKind::Orbit { centre: orbit_centre(context) },
    };
    context.input.view_drag = Some(ViewDrag::new(kind, Some(button)));
    true
}

pub(crate) fn drag_view(context: &mut Context, travel: DVec2) {
    let Some(drag) = &mut context.input.view_drag else { return };
    drag.pending += travel;
    drag.travelled_pt += travel.length();
    drag.has_moved |= drag.pending.length() > CLICK_SLACK_PT;
    if !drag.has_moved {
        return;
    }
    let travel = std::mem::take(&mut drag.pending);
    match drag.kind {
        DragKind::Orbit { centre } => orbit_about(context, centre, travel),
        DragKind::Pan { depth } => context.camera_controller().pan(travel, depth),
        DragKind::Zoom { anchor } => {
            zoom_about(context, anchor, zoom_factor(context, (travel.x - travel.y) * ZOOM_PER_PT))
        }
        DragKind::Fly(_) => look_around(context, travel),
    }
}

pub(crate) fn press_during_view_drag(context: &mut Context, button: Button) {
    if context.input.view_drag.as_ref().is_some_and(|drag| drag.button.is_none()) {
        end_flight(context, button == Button::Right);
    }
}

pub(crate) fn release_view_drag(context: &mut Context, button: Button) -> Outcome {
    let Some(drag) = context.input.view_drag.take_if(|drag| drag.button == Some(button)) else { return Ok(()) };
    if drag.has_moved || !matches!(drag.kind, DragKind::Fly(_)) || context.input.modal.is_some() {
        return Ok(());
    }
    // The menu is about what was clicked, unless that is already part of the selection.
    let clicked = node_under(context, context.pointer());
    if let Some(id) =
        clicked.filter(|&id| !context.document.scene.lineage(id).any(|id| context.document.selection.contains(id)))
    {
        context.document.select(&[id], SelectMode::Replace);
    }
    context.request(Request::Menu(Menu::Context))
}

pub(crate) fn turn_wheel(context: &mut Context, lines: f64) {
    if !change_flight_speed(context, lines) {
        zoom_at_pointer(context, zoom_factor(context, lines * ZOOM_PER_LINE));
    }
}

pub(crate) fn scroll(context: &mut Context, travel: DVec2) {
    let Modifiers { ctrl, shift, .. } = context.input.modifiers;
    if change_flight_speed(context, travel.y * ZOOM_PER_PT / ZOOM_PER_LINE) {
        return;
    }
    if ctrl {
        zoom_at_pointer(context, zoom_factor(context, travel.y * ZOOM_PER_PT));
    } else if shift || context.viewports.is_rotation_locked() {
        let depth = context.shown_orbit().distance;
        context.camera_controller().pan(travel, depth);
    } else {
        orbit_about(context, orbit_centre(context), travel);
    }
}

pub(crate) fn zoom_at_pointer(context: &mut Context, factor: f64) {
    let anchor = zoom_anchor(context);
    zoom_about(context, anchor, factor);
}

fn zoom_factor(context: &Context, amount: f64) -> f64 {
    let navigation = &context.session.settings.navigation;
    let amount = (amount * within(navigation.zoom_speed, 0.05, 20.0)).clamp(-5.0, 5.0);
    if navigation.invert_zoom { amount.exp() } else { (-amount).exp() }
}

/// Zooms about `anchor`. The target moves to its depth, so zooming neither stalls short of a surface nor passes through
/// it.
fn zoom_about(context: &mut Context, anchor: DVec3, factor: f64) {
    let camera = context.camera();
    let depth = camera.depth(anchor);
    let orbit =
        if camera.is_orthographic() || depth <= 0.0 { context.shown_orbit() } else { Orbit::ahead_of(&camera, depth) };
    context.viewports.active_mut().set_orbit(orbit.zoomed(factor, anchor));
}

fn zoom_anchor(context: &mut Context) -> DVec3 {
    if !context.session.settings.navigation.zoom_to_pointer {
        return context.shown_orbit().target;
    }
    let depth = depth_under_pointer(context);
    context.camera().unproject(context.pointer(), depth)
}

/// The depth of the surface under the pointer, or else of the view's target.
fn depth_under_pointer(context: &mut Context) -> f64 {
    let camera = context.camera();
    let pointer = context.pointer();
    let can_pick = !camera.is_orthographic()
        && (!context.session.is_interactive || context.document.picker.is_ready(&context.document.scene));
    let pick = || context.on_screen(&|_| true).first_under_pointer(pointer, 0.0);
    let hit = can_pick.then(pick).flatten();
    hit.map_or(context.shown_orbit().distance, |hit| camera.depth(hit.point))
}

fn orbit_centre(context: &Context) -> DVec3 {
    let selection = context.gizmo_config().filter(|_| context.session.settings.navigation.orbit_around_selection);
    selection.map_or(context.shown_orbit().target, |setup| setup.pivot)
}

fn orbit_about(context: &mut Context, centre: DVec3, travel: DVec2) {
    let orbit = context.shown_orbit();
    let orbit = context.camera_controller().leave_axis_view(orbit);
    // Upside down, the world's Y turns the other way on screen.
    let sense = if (orbit.orientation * DVec3::Y).y < -0.1 { DVec2::new(-1.0, 1.0) } else { DVec2::ONE };
    let speed = ORBIT_RADIANS_PER_PT * within(context.session.settings.navigation.orbit_speed, 0.05, 20.0);
    context.viewports.active_mut().set_orbit(orbit.turned(travel * sense * speed, centre));
}
