//! A change in world space, and the local transform that it gives a node under any parent.

use glam::{DAffine3, DMat3, DQuat, DVec3};
use maquette_geom::round_significant;
use maquette_scene::Transform;

/// `linear` about `pivot`, then `offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    pub(crate) pivot: DVec3,
    pub(crate) linear: DMat3,
    pub(crate) offset: DVec3,
    pub(crate) kind: MotionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MotionKind {
    /// The node keeps its shape, with shear where needed.
    Exact,
    /// Only scale values change, as in Blender.
    Scale,
    /// Scale values alone where they are enough, and exact otherwise.
    ExactScale,
}

/// The matrices of a node's parent when a transform starts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ParentFrame {
    pub(crate) world_from_parent: DAffine3,
    pub(crate) parent_from_world: DMat3,
}

impl Motion {
    pub(crate) fn offset(offset: DVec3) -> Self {
        Self { pivot: DVec3::ZERO, linear: DMat3::IDENTITY, offset, kind: MotionKind::Exact }
    }

    pub(crate) fn about(pivot: DVec3, linear: DMat3) -> Self {
        Self { pivot, linear, ..Self::offset(DVec3::ZERO) }
    }

    pub(crate) fn is_mirror(&self) -> bool {
        self.linear.determinant() < 0.0
    }

    /// How far `point` goes. Working with this, not with its new place, keeps precision far from the origin.
    fn displacement(&self, point: DVec3) -> DVec3 {
        (self.linear - DMat3::IDENTITY) * (point - self.pivot) + self.offset
    }

    pub(crate) fn apply(&self, start: &Transform, frame: &ParentFrame) -> Transform {
        let parent = &frame.world_from_parent;
        let shift = frame.parent_from_world * self.displacement(parent.transform_point3(start.translation));
        // What is only the rounding of the larger components must not disturb the others.
        let noise = shift.abs().max_element() * 1e-14;
        let translation = start.translation + shift.map(|part| if part.abs() <= noise { 0.0 } else { part });
        if self.linear == DMat3::IDENTITY {
            return Transform { translation, ..*start };
        }
        let axes = parent.matrix3 * start.unscaled();
        let axes = [axes.x_axis, axes.y_axis, axes.z_axis].map(DVec3::normalize_or_zero);
        let keeps_axes = axes.iter().all(|&axis| (self.linear * axis).cross(axis).length() < 1e-7);
        if self.kind == MotionKind::Scale || self.kind == MotionKind::ExactScale && keeps_axes {
            let growth = DVec3::from_array(axes.map(|axis| {
                let growth = (self.linear * axis).length().copysign((self.linear * axis).dot(axis) + 1e-12);
                if (growth - 1.0).abs() < 1e-12 { 1.0 } else { growth }
            }));
            return Transform { translation, scale: start.scale * growth + 0.0, ..*start };
        }
        let in_parent = DAffine3::from_mat3(frame.parent_from_world * self.linear * parent.matrix3);
        Transform { translation, ..start.transformed_by(&in_parent) }
    }
}

/// `new` with the noise of arithmetic rounded off what changed, so that three steps of 0.1 are 0.3.
pub(crate) fn tidied(new: &Transform, old: &Transform) -> Transform {
    let tidy = |new: f64, old: f64| if new == old { old } else { round_like(new, old) };
    let translation = DVec3::from_array(std::array::from_fn(|axis| tidy(new.translation[axis], old.translation[axis])));
    // Products have no cancellation, but the lengths of unit axes cost their last digit.
    let scale = std::array::from_fn(|axis| match new.scale[axis] {
        scale if scale == old.scale[axis] => scale,
        scale => Some(round_like(scale, scale * 100.0))
            .filter(|short| (short / scale - 1.0).abs() < 2e-15)
            .unwrap_or(round_significant(scale)),
    });
    let rotation = match new.rotation {
        rotation if rotation == old.rotation => rotation,
        rotation => DQuat::from_array(rotation.to_array().map(|part| round_like(part, 1.0))),
    };
    Transform { translation, rotation, shear: new.shear, scale: DVec3::from_array(scale) }
}

/// Rounds `value` at the fifteenth significant digit of itself or of `operand`, whichever is larger.
pub(crate) fn round_like(value: f64, operand: f64) -> f64 {
    if value.abs() >= operand.abs() || !operand.is_finite() {
        return round_significant(value);
    }
    let decimals = (14.0 - operand.abs().log10().floor()).clamp(0.0, 300.0) as usize;
    format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
}
