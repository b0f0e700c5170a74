//! Flying: the pointer steers, and the keys in the places of W, A, S, D, Q and E move.

use glam::{DVec2, DVec3};
use maquette_geom::Projection;

use super::{DragKind, ViewDrag};
use crate::refusal::Outcome;
use crate::settings::within;
use crate::view::Orbit;
use crate::{Editor, Key, KeyPress};

const LOOK_RADIANS_PER_PT: f64 = 0.003;
const STEEPEST_PITCH: f64 = 1.55;
/// Orbit distances a second, so that speed suits a ring and a city alike.
const SPEED: f64 = 0.6;
const KEYS: [char; 6] = ['d', 'a', 'e', 'q', 's', 'w'];

#[derive(Debug)]
pub(crate) struct Flight {
    start: Orbit,
    held: [bool; 6],
}

impl Flight {
    pub(super) fn new(start: Orbit) -> Self {
        Self { start, held: [false; 6] }
    }
}

impl Editor {
    pub(crate) fn is_flying(&self) -> bool {
        matches!(self.input.view_drag, Some(ViewDrag { kind: DragKind::Fly(_), .. }))
    }

    pub(crate) fn start_free_flight(&mut self) -> Outcome {
        self.require_no_gesture()?;
        self.input.view_drag = Some(ViewDrag::new(DragKind::Fly(Flight::new(self.shown_orbit())), None));
        Ok(())
    }

    pub(super) fn end_flight(&mut self, go_back: bool) {
        if let Some(ViewDrag { kind: DragKind::Fly(flight), .. }) = self.input.view_drag.take()
            && go_back
        {
            self.camera_controller().animate_to(flight.start);
        }
    }

    pub(super) fn flight_key(&mut self, press: KeyPress) {
        match (press.key, press.position) {
            (Key::Escape, _) => self.end_flight(true),
            (Key::Enter | Key::Space, _) => self.end_flight(false),
            (_, Some(position)) => self.steer_flight(position, true),
            _ => {}
        }
    }

    pub(super) fn steer_flight(&mut self, position: char, is_held: bool) {
        if let Some(ViewDrag { kind: DragKind::Fly(flight), has_moved, .. }) = &mut self.input.view_drag
            && let Some(key) = KEYS.iter().position(|&key| key == position)
        {
            flight.held[key] = is_held;
            *has_moved |= is_held;
        }
    }

    /// Says whether there is a flight to change.
    pub(super) fn change_flight_speed(&mut self, lines: f64) -> bool {
        if self.is_flying() {
            let speed = &mut self.settings.navigation.fly_speed;
            *speed = within(*speed * 1.2_f64.powf(lines), 0.02, 50.0);
        }
        self.is_flying()
    }

    pub(super) fn look_around(&mut self, travel: DVec2) {
        let orbit = self.flying_orbit();
        let pitch = (orbit.orientation * DVec3::Z).y.clamp(-1.0, 1.0).asin();
        let angles = travel * LOOK_RADIANS_PER_PT;
        let pitched = (pitch + angles.y).clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
        let viewport = self.viewports.active_mut();
        viewport.set_orbit(orbit.turned(DVec2::new(angles.x, pitched - pitch), orbit.camera(viewport.size()).eye));
    }

    pub(crate) fn advance_flight(&mut self, seconds: f64) -> bool {
        let Some(ViewDrag { kind: DragKind::Fly(Flight { held, .. }), .. }) = self.input.view_drag else {
            return false;
        };
        if held == [false; 6] {
            return false;
        }
        let [right, up, back] = [0, 2, 4].map(|key| f64::from(i8::from(held[key]) - i8::from(held[key + 1])));
        let orbit = self.flying_orbit();
        let direction = (orbit.orientation * DVec3::new(right, 0.0, back) + DVec3::Y * up).normalize_or_zero();
        let pace =
            if self.input.modifiers.shift { 4.0 } else { 1.0 } * if self.input.modifiers.alt { 0.25 } else { 1.0 };
        let speed = SPEED * orbit.distance * pace * within(self.settings.navigation.fly_speed, 0.02, 50.0);
        self.viewports.active_mut().set_orbit(Orbit { target: orbit.target + direction * speed * seconds, ..orbit });
        true
    }

    /// Flying forwards shows nothing in an orthographic view.
    fn flying_orbit(&self) -> Orbit {
        let orbit = self.shown_orbit();
        match orbit.projection {
            Projection::Orthographic { .. } => orbit.with_other_projection(self.settings.navigation.fov_y()),
            Projection::Perspective { .. } => orbit,
        }
    }
}
