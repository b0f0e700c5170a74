//! The end of the pipeline: the track's total is constrained and snapped, unless typed values override it.

use glam::DVec3;

use crate::manipulation::Style;
use crate::mapping::Mapping;
use crate::snap::{constrain, snap_move, to_step};
use crate::{Amount, Constraint, Manipulation, Operation, Snap, SnapTarget, TransformDelta, Unit};

const DRAGGED_FACTORS: [f64; 2] = [0.01, 1e6];

impl Manipulation {
    /// The total change since the start.
    pub fn solve(&self, snap: Option<&Snap>) -> TransformDelta {
        let snap = self.effective_snap(snap);
        let mut change = TransformDelta {
            amount: Amount::Move(DVec3::ZERO),
            space: self.space(),
            axes: self.axes(),
            tilt: None,
            is_exact: self.is_typing() || self.is_mirror() || snap.is_some(),
        };
        change.amount = match self.operation {
            Operation::Move => Amount::Move(self.distances(snap.as_ref())),
            Operation::Rotate => self.rotation(snap.as_ref()),
            Operation::Scale => Amount::Scale(self.factors(snap.as_ref())),
        };
        if let (Operation::Move, Some(SnapTarget::Surface { tilt, .. })) =
            (self.operation, snap.map(|snap| snap.target))
        {
            change.tilt = tilt;
        }
        change
    }

    /// The snap that applies: none for typed values, and with finer steps for precision.
    pub(crate) fn effective_snap(&self, snap: Option<&Snap>) -> Option<Snap> {
        let snap = *snap.filter(|_| !self.is_typing())?;
        Some(if self.is_precise { Snap { steps: snap.steps.fine(), ..snap } } else { snap })
    }

    fn distances(&self, snap: Option<&Snap>) -> DVec3 {
        let constraint = self.constraint();
        let axes = self.axes();
        if self.is_typing() {
            return constraint.spread(0.0, |field, _| self.typed.amount(field, Unit::Length));
        }
        let dragged = constrain(self.track.total(), constraint, &axes);
        snap.and_then(|snap| snap_move(dragged, snap, constraint, &axes, self.setup.pivot)).unwrap_or(dragged)
    }

    fn rotation(&self, snap: Option<&Snap>) -> Amount {
        let typed = |field: usize| self.typed.amount(field, Unit::Angle);
        let (axis, degrees) = if self.style == Style::Trackball {
            let dragged = self.axes().transpose() * self.track.total().map(f64::to_degrees);
            let vector = if self.is_typing() { DVec3::new(typed(0), typed(1), 0.0) } else { dragged };
            (vector.normalize_or(DVec3::X), vector.length())
        } else {
            // Without a lock the axis points away from the eye, so positive is clockwise, as in Blender.
            let axis = if let Constraint::Axis(axis) = self.constraint() { DVec3::AXES[axis] } else { DVec3::NEG_Z };
            (axis, if self.is_typing() { typed(0) } else { self.track.total().x.to_degrees() })
        };
        Amount::Rotate { axis, degrees: snap.map_or(degrees, |snap| to_step(degrees, snap.steps.degrees)) }
    }

    fn factors(&self, snap: Option<&Snap>) -> DVec3 {
        let constraint = self.constraint();
        if self.is_mirror() {
            return constraint.spread(1.0, |_, _| if constraint == Constraint::Free { 1.0 } else { -1.0 });
        }
        if self.is_typing() {
            return constraint.spread(1.0, |field, _| self.typed.factor(field));
        }
        let total = self.track.total().x;
        let dragged = if self.track.mapping() == Mapping::Exponential { total.exp() } else { 1.0 + total };
        let snapped = snap.map_or(dragged, |snap| 1.0 + to_step(dragged - 1.0, snap.steps.factor));
        constraint.spread(1.0, |_, _| snapped.clamp(DRAGGED_FACTORS[0], DRAGGED_FACTORS[1]))
    }
}
