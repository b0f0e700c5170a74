//! The state of one handle drag or modal transform, and what each input does to it.

use glam::{DMat3, DVec2, DVec3};
use maquette_geom::Camera;

use crate::handles::plane_normal;
use crate::mapping::{Mapping, screen_direction};
use crate::track::PointerTrack;
use crate::typed::Typed;
use crate::{Constraint, GizmoConfig, Handle, Operation, Space};

pub(crate) const PRECISE_SPEED: f64 = 0.1;
/// A middle drag shorter than this has no direction yet.
const MIN_PICK_TRAVEL_PT: f64 = 4.0;

/// A variation on the operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Plain,
    Trackball,
    Mirror,
}

/// One handle drag or modal transform. Its pivot and axes are frozen when it starts.
#[derive(Clone, Debug)]
pub struct Manipulation {
    pub(crate) setup: GizmoConfig,
    pub(crate) operation: Operation,
    pub(crate) style: Style,
    /// The handle being dragged, until a key chooses another lock or operation.
    pub(crate) handle: Option<Handle>,
    lock: Constraint,
    lock_space: Space,
    pub(crate) track: PointerTrack,
    pub(crate) typed: Typed,
    pub(crate) is_precise: bool,
    /// Whether it began on one of the combined handles.
    pub(crate) is_combined: bool,
}

impl Manipulation {
    /// What G, R or S starts.
    pub fn modal(operation: Operation, setup: GizmoConfig, pointer: DVec2) -> Self {
        let mut manipulation = Self {
            setup,
            operation,
            style: Style::Plain,
            handle: None,
            lock: Constraint::Free,
            lock_space: Space::World,
            track: PointerTrack::new(setup.camera, setup.pivot, setup.size_pt, pointer),
            typed: Typed::default(),
            is_precise: false,
            is_combined: false,
        };
        manipulation.remap();
        manipulation
    }

    /// Waits for an axis key, then flips along that axis.
    pub fn mirror(setup: GizmoConfig, pointer: DVec2) -> Self {
        Self { style: Style::Mirror, ..Self::modal(Operation::Scale, setup, pointer) }
    }

    /// What a press on `handle` starts.
    pub fn from_handle(operation: Operation, handle: Handle, setup: GizmoConfig, pointer: DVec2) -> Self {
        let is_trackball = (operation, handle) == (Operation::Rotate, Handle::Centre);
        let mut manipulation = Self {
            style: if is_trackball { Style::Trackball } else { Style::Plain },
            handle: Some(handle),
            lock: handle.constraint(),
            lock_space: setup.space.for_handles(operation),
            ..Self::modal(operation, setup, pointer)
        };
        manipulation.remap();
        manipulation
    }

    /// What a press on one of the [combined](crate::Handles::combined) handles starts.
    pub fn from_combined_handle(operation: Operation, handle: Handle, setup: GizmoConfig, pointer: DVec2) -> Self {
        Self { is_combined: true, ..Self::from_handle(operation, handle, setup, pointer) }
    }

    /// Starts again from nothing with another pivot, which then follows the pointer from `pointer`. The lock stays.
    pub fn restart_at(&mut self, pivot: DVec3, camera: Camera, pointer: DVec2) {
        self.setup.pivot = pivot;
        self.handle = None;
        self.track = PointerTrack::new(camera, pivot, self.setup.size_pt, pointer);
        self.remap();
    }

    /// The operation, which keys can change on the way.
    pub fn operation(&self) -> Operation {
        self.operation
    }

    /// "Move", "Trackball", "Mirror" and so on.
    pub fn label(&self) -> &'static str {
        match self.style {
            Style::Plain => self.operation.label(),
            Style::Trackball => "Trackball",
            Style::Mirror => "Mirror",
        }
    }

    /// Whether it began as [`Manipulation::mirror`] and still is one.
    pub fn is_mirror(&self) -> bool {
        self.style == Style::Mirror
    }

    /// The handle being dragged, until a key chooses another lock or operation.
    pub fn handle(&self) -> Option<Handle> {
        self.handle
    }

    /// The lock in effect. For a rotation, a plane means its axis.
    pub fn constraint(&self) -> Constraint {
        match (self.operation, self.lock) {
            (Operation::Rotate, Constraint::Plane(axis)) => Constraint::Axis(axis),
            (_, lock) => lock,
        }
    }

    /// Whether typed values override the pointer.
    pub fn is_typing(&self) -> bool {
        self.typed.is_active()
    }

    /// Whether letters are text rather than commands.
    pub fn is_in_expression(&self) -> bool {
        self.typed.in_expression
    }

    /// Follows the pointer, in points from the viewport's top left.
    pub fn move_pointer(&mut self, pointer: DVec2) {
        self.track.move_to(pointer);
    }

    /// Carries on from the present value after the camera moved, or the pointer did on other business.
    pub fn rebase(&mut self, camera: Camera, pointer: DVec2) {
        self.track.rebase(camera, pointer);
    }

    /// Slows the pointer to a tenth and makes snapping finer, with no jump.
    pub fn set_precise(&mut self, is_precise: bool) {
        self.is_precise = is_precise;
        self.track.set_speed(if is_precise { PRECISE_SPEED } else { 1.0 });
    }

    /// Changes the operation and keeps lock and typed text. Asking a rotation to rotate toggles the trackball.
    pub fn switch(&mut self, operation: Operation) {
        let toggles = (self.operation, operation, self.style) == (Operation::Rotate, Operation::Rotate, Style::Plain);
        if toggles {
            self.lock = Constraint::Free;
        }
        self.operation = operation;
        self.handle = None;
        self.style = if toggles { Style::Trackball } else { Style::Plain };
        self.remap();
    }

    /// An axis key: the current space, then the other one, then no lock. Another key starts again.
    pub fn cycle_lock(&mut self, axis: usize, as_plane: bool) {
        let is_plane = as_plane && self.operation != Operation::Rotate;
        let wanted = if is_plane { Constraint::Plane(axis) } else { Constraint::Axis(axis) };
        let first = self.setup.space.for_keys();
        if self.constraint() != wanted || self.handle.is_some() {
            self.set_lock(wanted, first);
        } else if self.lock_space == first {
            self.set_lock(wanted, first.other());
        } else {
            self.clear_lock();
        }
    }

    /// Frees every axis.
    pub fn clear_lock(&mut self) {
        self.set_lock(Constraint::Free, Space::World);
    }

    /// Locks the axis that runs most nearly along `travel` on screen.
    pub fn lock_nearest_axis(&mut self, travel: DVec2, as_plane: bool) {
        if travel.length() < MIN_PICK_TRAVEL_PT {
            return;
        }
        let space = self.setup.space.for_keys();
        let axes = self.setup.axes(space);
        let agreement =
            |axis: usize| screen_direction(self.camera(), self.setup.pivot, axes.col(axis)).dot(travel).abs();
        let axis = (0..3).max_by(|&a, &b| agreement(a).total_cmp(&agreement(b))).unwrap_or(0);
        self.set_lock(if as_plane { Constraint::Plane(axis) } else { Constraint::Axis(axis) }, space);
    }

    /// Offers a typed character, and says whether it was taken.
    pub fn type_character(&mut self, character: char) -> bool {
        self.style != Style::Mirror && self.typed.push(character)
    }

    /// Moves the caret to the next value, or from the last to the first.
    pub fn next_field(&mut self) {
        self.typed.next_field(self.field_count());
    }

    /// Deletes a character; on empty text, gives control back to the pointer.
    pub fn backspace(&mut self) {
        self.typed.backspace();
    }

    pub(crate) fn camera(&self) -> &Camera {
        &self.track.current().camera
    }

    /// Without a lock, moves and scales are along the world's axes and rotations about the view's.
    pub(crate) fn space(&self) -> Space {
        match (self.lock, self.operation) {
            (Constraint::Free, Operation::Rotate) => Space::View,
            (Constraint::Free, _) => Space::World,
            _ => self.lock_space,
        }
    }

    pub(crate) fn axes(&self) -> DMat3 {
        self.setup.axes(self.space())
    }

    /// How many values can be typed.
    pub fn field_count(&self) -> usize {
        match (self.style, self.operation) {
            (Style::Trackball, _) => 2,
            (_, Operation::Rotate) => 1,
            _ => self.lock.free_axes().len(),
        }
    }

    fn set_lock(&mut self, lock: Constraint, space: Space) {
        self.lock = lock;
        self.lock_space = space;
        self.handle = None;
        if self.style == Style::Trackball && lock != Constraint::Free {
            self.style = Style::Plain;
        }
        self.remap();
    }

    fn remap(&mut self) {
        let axes = self.axes();
        let mapping = match (self.operation, self.constraint(), self.handle) {
            (Operation::Move, Constraint::Free, _) => Mapping::ViewPlane,
            (Operation::Move, Constraint::Axis(axis), _) => Mapping::Axis(axes.col(axis)),
            (Operation::Move, Constraint::Plane(axis), _) => Mapping::Plane(plane_normal(&axes, axis)),
            (Operation::Rotate, _, Some(Handle::Centre)) => Mapping::Ball,
            (Operation::Rotate, ..) if self.style == Style::Trackball => Mapping::RemoteBall,
            (Operation::Rotate, Constraint::Axis(axis), Some(_)) => {
                Mapping::Ring { axis: axes.col(axis), follows_plane: self.setup.ring_follows_plane }
            }
            (Operation::Rotate, Constraint::Axis(axis), None) => Mapping::Dial(axes.col(axis)),
            (Operation::Rotate, ..) => Mapping::Dial(-axes.z_axis),
            (Operation::Scale, _, Some(Handle::Centre)) => Mapping::Exponential,
            (Operation::Scale, _, handle) => Mapping::Ratio { is_arm: handle.is_some() },
        };
        self.track.set_mapping(mapping);
        self.typed.limit_fields(self.field_count());
    }
}
