//! Flying: the pointer steers, and the keys in the places of W, A, S, D, Q and E move.

use glam::{DVec2, DVec3};
use maquette_geom::Projection;

use super::navigate::{DragKind, ViewDrag};
use crate::context::Context;
use crate::refusal::Outcome;
use crate::settings::within;
use crate::view::Orbit;
use crate::{Key, KeyPress};

const LOOK_RADIANS_PER_PT: f64 = 0.003;
const MAX_PITCH: f64 = 1.55;
/// The speed of flight in orbit distances a second, so that it suits a ring and a city alike.
const SPEED: f64 = 0.6;
const KEYS: [char; 6] = ['d', 'a', 'e', 'q', 's', 'w'];

#[derive(Debug)]
pub(crate) struct Flight {
    start: Orbit,
    held: [bool; 6],
}

impl Flight {
    pub(crate) fn new(start: Orbit) -> Self {
        Self { start, held: [false; 6] }
    }
}

pub(crate) fn is_flying(context: &Context) -> bool {
    matches!(context.input.view_drag, Some(ViewDrag { kind: DragKind::Fly(_), .. }))
}

pub(crate) fn start_free_flight(context: &mut Context) -> Outcome {
    context.require_no_gesture()?;
    context.input.view_drag = Some(ViewDrag::new(DragKind::Fly(Flight::new(context.shown_orbit())), None));
    Ok(())
}

pub(crate) fn end_flight(context: &mut Context, go_back: bool) {
    if let Some(ViewDrag { kind: DragKind::Fly(flight), .. }) = context.input.view_drag.take()
        && go_back
    {
        context.camera_controller().animate_to(flight.start);
    }
}

pub(crate) fn flight_key(context: &mut Context, press: KeyPress) {
    match (press.key, press.position) {
        (Key::Escape, _) => end_flight(context, true),
        (Key::Enter | Key::Space, _) => end_flight(context, false),
        (_, Some(position)) => steer_flight(context, position, true),
        _ => {}
    }
}

pub(crate) fn steer_flight(context: &mut Context, position: char, is_held: bool) {
    if let Some(ViewDrag { kind: DragKind::Fly(flight), has_moved, .. }) = &mut context.input.view_drag
        && let Some(key) = KEYS.iter().position(|&key| key == position)
    {
        flight.held[key] = is_held;
        *has_moved |= is_held;
    }
}

/// Changes the speed of a flight by lines of the wheel, and says whether one is running.
pub(crate) fn change_flight_speed(context: &mut Context, lines: f64) -> bool {
    if is_flying(context) {
        let speed = &mut context.session.settings.navigation.fly_speed;
        *speed = within(*speed * 1.2_f64.powf(lines), 0.02, 50.0);
    }
    is_flying(context)
}

pub(crate) fn look_around(context: &mut Context, travel: DVec2) {
    let orbit = flying_orbit(context);
    let pitch = (orbit.orientation * DVec3::Z).y.clamp(-1.0, 1.0).asin();
    let angles = travel * LOOK_RADIANS_PER_PT;
    let pitched = (pitch + angles.y).clamp(-MAX_PITCH, MAX_PITCH);
    let viewport = context.viewports.active_mut();
    viewport.set_orbit(orbit.turned(DVec2::new(angles.x, pitched - pitch), orbit.camera(viewport.size()).eye));
}

pub(crate) fn advance_flight(context: &mut Context, seconds: f64) -> bool {
    let Some(ViewDrag { kind: DragKind::Fly(Flight { held, .. }), .. }) = context.input.view_drag else {
        return false;
    };
    if held == [false; 6] {
        return false;
    }
    let [right, up, back] = [0, 2, 4].map(|key| f64::from(i8::from(held[key]) - i8::from(held[key + 1])));
    let orbit = flying_orbit(context);
    let direction = (orbit.orientation * DVec3::new(right, 0.0, back) + DVec3::Y * up).normalize_or_zero();
    let pace =
        if context.input.modifiers.shift { 4.0 } else { 1.0 } * if context.input.modifiers.alt { 0.25 } else { 1.0 };
    let speed = SPEED * orbit.distance * pace * within(context.session.settings.navigation.fly_speed, 0.02, 50.0);
    context.viewports.active_mut().set_orbit(Orbit { target: orbit.target + direction * speed * seconds, ..orbit });
    true
}

/// The shown orbit in perspective, since flying forwards shows nothing in an orthographic view.
fn flying_orbit(context: &Context) -> Orbit {
    let orbit = context.shown_orbit();
    match orbit.projection {
        Projection::Orthographic { .. } => orbit.with_other_projection(context.session.settings.navigation.fov_y()),
        Projection::Perspective { .. } => orbit,
    }
}
