//! A point dragged along a line, for the tools that set one number. It shares the transforms' track and typing.

use glam::{DVec2, DVec3};
use maquette_geom::Camera;

use crate::manipulation::PRECISE_SPEED;
use crate::mapping::Mapping;
use crate::snap::to_step;
use crate::track::PointerTrack;
use crate::typed::Typed;
use crate::{Readout, SnapSteps, Unit};

/// The state of one drag along a line, and the text typed during it.
#[derive(Clone, Debug)]
pub struct AxisSlider {
    direction: DVec3,
    track: PointerTrack,
    typed: Typed,
    is_precise: bool,
}

impl AxisSlider {
    /// Starts dragging the point `origin` along the unit vector `direction`.
    pub fn new(camera: Camera, origin: DVec3, direction: DVec3, pointer: DVec2) -> Self {
        // The handle size only scales rotations and scales.
        let mut track = PointerTrack::new(camera, origin, 1.0, pointer);
        track.set_mapping(Mapping::Axis(direction));
        Self { direction, track, typed: Typed::default(), is_precise: false }
    }

    /// Measures the pointer's whole path again along another line.
    pub fn set_line(&mut self, origin: DVec3, direction: DVec3) {
        self.direction = direction;
        self.track.set_pivot(origin, Mapping::Axis(direction));
    }

    /// Follows the pointer, in points from the viewport's top left.
    pub fn move_pointer(&mut self, pointer: DVec2) {
        self.track.move_to(pointer);
    }

    /// Carries on from the present value after the camera moved.
    pub fn rebase(&mut self, camera: Camera, pointer: DVec2) {
        self.track.rebase(camera, pointer);
    }

    /// Slows the pointer to a tenth and makes steps finer, with no jump.
    pub fn set_precise(&mut self, is_precise: bool) {
        self.is_precise = is_precise;
        self.track.set_speed(if is_precise { PRECISE_SPEED } else { 1.0 });
    }

    /// How many metres the point has been dragged.
    pub fn travel(&self) -> f64 {
        self.track.total().dot(self.direction)
    }

    /// `change` as a whole number of the steps of its unit.
    pub fn in_steps(&self, change: f64, unit: Unit, steps: SnapSteps) -> f64 {
        let steps = if self.is_precise { steps.fine() } else { steps };
        to_step(
            change,
            match unit {
                Unit::Length => steps.metres,
                Unit::Angle => steps.degrees,
                _ => steps.factor,
            },
        )
    }

    /// Offers a typed character, and says whether it was taken.
    pub fn type_character(&mut self, character: char) -> bool {
        self.typed.push(character)
    }

    /// Deletes a character; on empty text, gives control back to the pointer.
    pub fn backspace(&mut self) {
        self.typed.backspace();
    }

    /// The typed value, which overrides the pointer. It is `blank` while the text has no value yet.
    pub fn typed_value(&self, unit: Unit, blank: f64) -> Option<f64> {
        self.typed.is_active().then(|| self.typed.first_value(unit, blank))
    }

    /// Describes `value`, or the text that gave it.
    pub fn readout(&self, title: &'static str, value: f64, unit: Unit, constraint: String) -> Readout {
        Readout { title, fields: vec![self.typed.readout_field(0, None, value, unit, self.is_precise)], constraint }
    }
}
