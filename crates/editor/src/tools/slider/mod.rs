//! Tools whose grips each set one number. A tool supplies a [`SliderEdit`], and [`SliderDrag`] does the rest.

mod drag;

pub(crate) use drag::{SliderDrag, dot_at};
use glam::DVec3;
use maquette_geom::DrawList;
use maquette_gizmo::Unit;
use maquette_scene::NodeId;

use super::ToolView;
use crate::Hint;
use crate::context::Context;
use crate::refusal::Outcome;

/// The number that a drag sets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SliderQuantity {
    pub(crate) title: &'static str,
    pub(crate) unit: Unit,
    pub(crate) start: f64,
    pub(crate) rate: Rate,
    /// The least and the most that dragging gives.
    pub(crate) range: [f64; 2],
}

/// How the number follows the grip.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Rate {
    /// It grows by this much for each metre.
    PerMetre(f64),
    /// It is `multiple` times the angle in degrees of a grip that starts `aside` from an axis, `ahead` of its origin.
    Angle { ahead: f64, aside: f64, multiple: f64 },
}

impl SliderQuantity {
    fn value_at(&self, travel: f64) -> f64 {
        match self.rate {
            Rate::PerMetre(rate) => self.start + travel * rate,
            Rate::Angle { ahead, aside, multiple } => {
                self.start + ((aside + travel).atan2(ahead) - aside.atan2(ahead)).to_degrees() * multiple
            }
        }
    }

    fn travel_to(&self, value: f64) -> f64 {
        match self.rate {
            Rate::PerMetre(rate) => (value - self.start) / rate,
            Rate::Angle { ahead, aside, multiple } => {
                (aside.atan2(ahead) + ((value - self.start) / multiple).to_radians()).tan() * ahead - aside
            }
        }
    }
}

/// What a [`SliderDrag`] changes.
pub(crate) trait SliderEdit: Send + 'static {
    /// Whether a press that barely moves is a [`SliderEdit::click`].
    const IS_CLICKABLE: bool = false;

    fn quantity(&self, context: &Context) -> SliderQuantity;

    /// Previews `value`. A typed one may lie outside the quantity's range.
    fn apply(&mut self, context: &mut Context, value: f64, is_final: bool) -> Outcome;

    /// Takes back what `apply` did outside the transaction.
    fn restore(&mut self, _context: &mut Context) {}

    fn click(&mut self, _context: &mut Context) -> Outcome {
        Ok(())
    }

    /// Answers the key of an axis with the origin and direction of a new line.
    fn choose_axis(&mut self, _axis: usize) -> Option<[DVec3; 2]> {
        None
    }

    /// Whether the drag moves a node, so that it must not snap to it.
    fn moves(&self, _node: NodeId) -> bool {
        false
    }

    /// The end of the readout, such as "along World X".
    fn description(&self) -> String {
        String::new()
    }

    fn paint(&self, _context: &Context, _view: &ToolView, _list: &mut DrawList) {}

    /// The keys that only this edit has.
    fn extra_hints(&self) -> Vec<Hint> {
        Vec::new()
    }
}
