//! What a manipulation yields: the total since its start, in a frame of axes.

use glam::{DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// A kind of transform, and the tool whose handles make it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operation {
    /// Changes position.
    #[default]
    Move,
    /// Turns about the pivot.
    Rotate,
    /// Resizes about the pivot.
    Scale,
}

impl Operation {
    /// Its name for people.
    pub fn label(self) -> &'static str {
        ["Move", "Rotate", "Scale"][self as usize]
    }
}

/// Whose axes handles and locks use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Space {
    /// World axes for move handles and axis keys, local axes for rotate and scale handles.
    #[default]
    Auto,
    /// The world's axes.
    World,
    /// The node's own axes.
    Local,
    /// The camera's axes.
    View,
    /// The parent's axes, given as [`GizmoConfig::local_axes`](crate::GizmoConfig::local_axes).
    Parent,
    /// Axes taken from a node or a face, given as [`GizmoConfig::local_axes`](crate::GizmoConfig::local_axes).
    Custom,
}

impl Space {
    /// Its name for people.
    pub fn label(self) -> &'static str {
        ["Auto", "World", "Local", "View", "Parent", "Custom"][self as usize]
    }

    /// The space that the handles of `operation` use, which is never `Auto`.
    pub fn for_handles(self, operation: Operation) -> Self {
        match (self, operation) {
            (Self::Auto, Operation::Rotate | Operation::Scale) => Self::Local,
            _ => self.for_keys(),
        }
    }

    pub(crate) fn for_keys(self) -> Self {
        if self == Self::Auto { Self::World } else { self }
    }

    /// Where a second press of an axis key goes.
    pub(crate) fn other(self) -> Self {
        if matches!(self, Self::Local | Self::Parent | Self::Custom) { Self::World } else { Self::Local }
    }
}

/// The axes that a transform is locked to. They are numbered 0, 1 and 2 for X, Y and Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// No lock.
    Free,
    /// Only this axis.
    Axis(usize),
    /// The plane without this axis.
    Plane(usize),
}

impl Constraint {
    /// The axes left free, in XYZ order.
    pub(crate) fn free_axes(self) -> &'static [usize] {
        match self {
            Self::Free => &[0, 1, 2],
            Self::Axis(axis) => [&[0][..], &[1], &[2]][axis],
            Self::Plane(axis) => [&[1, 2], &[0, 2], &[0, 1]][axis],
        }
    }

    /// `value` for each free axis, by its field number and axis, and `locked` for the others.
    pub(crate) fn spread(self, locked: f64, value: impl Fn(usize, usize) -> f64) -> DVec3 {
        let mut spread = DVec3::splat(locked);
        for (field, &axis) in self.free_axes().iter().enumerate() {
            spread[axis] = value(field, axis);
        }
        spread
    }
}

/// How much, measured along a frame's axes, so that each node can apply it along its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    /// Metres along each axis.
    Move(DVec3),
    /// A right-handed turn about `axis`, which is given in the frame.
    Rotate {
        /// A unit vector.
        axis: DVec3,
        /// The angle, including full turns.
        degrees: f64,
    },
    /// A factor for each axis.
    Scale(DVec3),
}

impl Amount {
    /// The operation that it is an amount of.
    pub fn operation(&self) -> Operation {
        match self {
            Self::Move(_) => Operation::Move,
            Self::Rotate { .. } => Operation::Rotate,
            Self::Scale(_) => Operation::Scale,
        }
    }

    /// The world offset, given the frame's unit axes.
    pub fn offset(&self, axes: &DMat3) -> DVec3 {
        if let Self::Move(distances) = self { *axes * *distances } else { DVec3::ZERO }
    }

    /// The world rotation or scaling about the pivot, given the frame's unit axes.
    pub fn linear(&self, axes: &DMat3) -> DMat3 {
        match *self {
            Self::Move(_) => DMat3::IDENTITY,
            Self::Rotate { axis, degrees } => match (*axes * axis).try_normalize() {
                Some(axis) => DMat3::from_axis_angle(axis, (degrees % 360.0).to_radians()),
                None => DMat3::IDENTITY,
            },
            Self::Scale(factors) if factors == DVec3::splat(factors.x) => DMat3::from_diagonal(factors),
            Self::Scale(factors) => *axes * DMat3::from_diagonal(factors) * axes.inverse(),
        }
    }

    /// Whether it leaves everything where it was.
    pub fn is_nothing(&self) -> bool {
        match *self {
            Self::Move(distances) => distances == DVec3::ZERO,
            Self::Rotate { degrees, .. } => degrees % 360.0 == 0.0,
            Self::Scale(factors) => factors == DVec3::ONE,
        }
    }
}

/// The total of a manipulation since its start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TransformDelta {
    /// The amount, measured along `axes`.
    pub amount: Amount,
    /// The space that it was measured in, which is never `Auto`.
    pub space: Space,
    /// The unit axes of that space. Local ones may be sheared or left-handed.
    pub axes: DMat3,
    /// A turn about the pivot before a move, from snapping to a surface's normal.
    pub tilt: Option<DQuat>,
    /// Whether it was typed or snapped, so that the result should be rounded when it is kept.
    pub is_exact: bool,
}

impl TransformDelta {
    /// An exact change along the world's axes.
    pub fn in_world(amount: Amount) -> Self {
        Self { amount, space: Space::World, axes: DMat3::IDENTITY, tilt: None, is_exact: true }
    }
}
