//! The one description of the handles, which painting and hit testing both read.

use glam::{DMat3, DVec3};
use maquette_geom::Camera;

use crate::{Constraint, Operation, Space};

/// Lengths as shares of the handle size.
pub(crate) const CENTRE_RADIUS: f64 = 0.15;
pub(crate) const VIEW_RING_RADIUS: f64 = 1.22;
const SQUARE_SPAN: [f64; 2] = [0.34, 0.56];
const COMBINED_SQUARE_SPAN: [f64; 2] = [0.26, 0.44];
const COMBINED_ARROW_SPAN: [f64; 2] = [1.32, 1.62];
const COMBINED_ARM_LENGTH: f64 = 0.68;
const MIN_ARM_ON_SCREEN: f64 = 0.5;

/// Sines of the angle to the line of sight between which arms and squares fade in.
pub(crate) const ARM_FADE: [f64; 2] = [0.12, 0.26];
const SQUARE_FADE: [f64; 2] = [0.14, 0.3];

/// What handles and manipulations start from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GizmoConfig {
    /// The view that the pointer is in.
    pub camera: Camera,
    /// Where the handles stand, in the world.
    pub pivot: DVec3,
    /// The axes of the local, parent or custom space, as unit, independent columns.
    pub local_axes: DMat3,
    /// Whose axes handles and locks use.
    pub space: Space,
    /// The length of an arm and the radius of a ring.
    pub size_pt: f64,
    /// Whether a ring turns by where the pointer meets its plane, instead of rolling.
    pub ring_follows_plane: bool,
}

impl GizmoConfig {
    /// The unit axes that the handles of `operation` lie along.
    pub fn handle_axes(&self, operation: Operation) -> DMat3 {
        self.axes(self.space.for_handles(operation))
    }

    pub(crate) fn axes(&self, space: Space) -> DMat3 {
        match space {
            Space::Auto | Space::World => DMat3::IDENTITY,
            Space::Local | Space::Parent | Space::Custom => self.local_axes,
            Space::View => DMat3::from_quat(self.camera.orientation),
        }
    }
}

/// A part that can be grabbed. Axes are numbered as in [`Constraint`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Handle {
    /// An arrow, ring or scale arm.
    Axis(usize),
    /// The square without this axis.
    Plane(usize),
    /// The view-plane move, the trackball or the uniform scale.
    Centre,
    /// The outer ring, which turns about the line of sight.
    ViewRing,
}

impl Handle {
    pub(crate) fn constraint(self) -> Constraint {
        match self {
            Self::Axis(axis) => Constraint::Axis(axis),
            Self::Plane(axis) => Constraint::Plane(axis),
            Self::Centre | Self::ViewRing => Constraint::Free,
        }
    }
}

/// A handle's shape, as offsets from the pivot.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Figure {
    Arm {
        base: DVec3,
        tip: DVec3,
    },
    Square {
        corners: [DVec3; 4],
    },
    /// The near half runs from `x` through `y` to `-x`.
    Ring {
        x: DVec3,
        y: DVec3,
        faces_eye: bool,
    },
    Knob,
    Ball,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct HandlePart {
    pub(crate) handle: Handle,
    pub(crate) figure: Figure,
    /// The opacity, which falls below 1 as the handle turns edge-on.
    pub(crate) opacity: f64,
}

/// One tool's handles, as seen from one camera.
#[derive(Clone, Copy, Debug)]
pub struct Handles {
    pub(crate) operation: Operation,
    pub(crate) camera: Camera,
    pub(crate) pivot: DVec3,
    pub(crate) axes: DMat3,
    pub(crate) size_pt: f64,
    /// Shafts and squares stretch by these while scaling.
    pub(crate) stretch: DVec3,
    /// Whether they are laid out to share the pivot with the other two operations' handles.
    pub(crate) is_combined: bool,
}

impl Handles {
    /// The handles of the tool for `operation`.
    pub fn new(operation: Operation, setup: &GizmoConfig) -> Self {
        let GizmoConfig { camera, pivot, size_pt, .. } = *setup;
        let axes = setup.handle_axes(operation);
        Self { operation, camera, pivot, axes, size_pt, stretch: DVec3::ONE, is_combined: false }
    }

    /// The handles of `operation` when all three show at once: arrows outside the rings, and scale arms inside them.
    pub fn combined(operation: Operation, setup: &GizmoConfig) -> Self {
        Self { is_combined: true, ..Self::new(operation, setup) }
    }

    /// The handle size in metres.
    pub(crate) fn size(&self) -> f64 {
        self.size_pt * self.camera.metres_per_point(self.pivot)
    }

    pub(crate) fn toward_eye(&self) -> DVec3 {
        self.camera.toward_eye(self.pivot)
    }

    /// The visible handles; none when the pivot is behind the eye.
    pub(crate) fn parts(&self) -> impl Iterator<Item = HandlePart> + '_ {
        use Handle::{Axis, Centre, Plane, ViewRing};
        let handles: &[Handle] = match self.operation {
            _ if self.size() <= 0.0 => &[],
            Operation::Move if self.is_combined => &[Plane(0), Plane(1), Plane(2), Axis(0), Axis(1), Axis(2)],
            Operation::Rotate if self.is_combined => &[ViewRing, Axis(0), Axis(1), Axis(2)],
            Operation::Scale if self.is_combined => &[Axis(0), Axis(1), Axis(2), Centre],
            Operation::Rotate => &[Centre, ViewRing, Axis(0), Axis(1), Axis(2)],
            Operation::Move | Operation::Scale => &[Plane(0), Plane(1), Plane(2), Axis(0), Axis(1), Axis(2), Centre],
        };
        let size = self.size();
        let toward_eye = self.toward_eye();
        handles.iter().map(move |&handle| self.part(handle, size, toward_eye)).filter(|part| part.opacity > 0.0)
    }

    fn part(&self, handle: Handle, size: f64, toward_eye: DVec3) -> HandlePart {
        let (figure, opacity) = match (self.operation, handle) {
            (Operation::Rotate, Handle::Centre) => (Figure::Ball, 1.0),
            (_, Handle::Centre) => (Figure::Knob, 1.0),
            (_, Handle::ViewRing) => {
                let radius = size * VIEW_RING_RADIUS;
                (Figure::Ring { x: self.camera.right() * radius, y: self.camera.up() * radius, faces_eye: true }, 1.0)
            }
            (Operation::Rotate, Handle::Axis(axis)) => {
                let axis = self.axes.col(axis);
                let across = toward_eye.cross(axis);
                let x = if across.length() > 1e-6 { across.normalize() } else { axis.any_orthonormal_vector() };
                (Figure::Ring { x: x * size, y: axis.cross(x) * size, faces_eye: across.length() < 0.2 }, 1.0)
            }
            (_, Handle::Axis(axis)) => {
                let sine = self.axes.col(axis).cross(toward_eye).length();
                let length = size * (MIN_ARM_ON_SCREEN / sine.max(ARM_FADE[0])).max(1.0) * self.stretch[axis];
                let span = match self.operation {
                    Operation::Move if self.is_combined => COMBINED_ARROW_SPAN,
                    _ if self.is_combined => [0.0, COMBINED_ARM_LENGTH],
                    _ => [0.0, 1.0],
                };
                let [base, tip] = span.map(|share| self.axes.col(axis) * length * share);
                (Figure::Arm { base, tip }, fade(ARM_FADE, sine))
            }
            (_, Handle::Plane(axis)) => {
                let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
                let span = if self.is_combined { COMBINED_SQUARE_SPAN } else { SQUARE_SPAN };
                let half = (span[1] - span[0]) * 0.5;
                let along = |axis: usize, side: f64| {
                    self.axes.col(axis) * size * ((span[0] + half) * self.stretch[axis] + side * half)
                };
                let corners =
                    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(a, b)| along(u, a) + along(v, b));
                (Figure::Square { corners }, fade(SQUARE_FADE, plane_normal(&self.axes, axis).dot(toward_eye).abs()))
            }
        };
        HandlePart { handle, figure, opacity }
    }
}

/// The unit normal of the plane that holds the other two axes. Under shear it is not `axis` itself.
pub(crate) fn plane_normal(axes: &DMat3, axis: usize) -> DVec3 {
    axes.col((axis + 1) % 3).cross(axes.col((axis + 2) % 3)).normalize_or(axes.col(axis))
}

/// 0 below `from`, 1 above `to`, and smooth between.
pub(crate) fn fade([from, to]: [f64; 2], value: f64) -> f64 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
