//! Rows and rings of copies.

use std::collections::HashMap;

use glam::{DMat3, DVec3};
use maquette_scene::NodeId;

use super::fragment::{Destination, Fragment};
use super::motion::Motion;
use crate::Editor;
use crate::refusal::{Outcome, require};

/// A slip of the finger in the count must not exhaust memory.
const MAX_NEW_NODES: usize = 1_000_000;

impl Editor {
    pub(crate) fn linear_array(&mut self, count: usize, step: DVec3) -> Outcome {
        self.array("Linear array", count, |copy, _| Motion::offset(step * copy))
    }

    /// A full circle shares the angle among all copies; a part of one puts the last copy at its end.
    pub(crate) fn radial_array(
        &mut self,
        count: usize,
        degrees: f64,
        axis: usize,
        centre: DVec3,
        turns: bool,
    ) -> Outcome {
        let gaps = if degrees % 360.0 == 0.0 { count } else { count.saturating_sub(1).max(1) };
        self.array("Radial array", count, |copy, middle| {
            let turn = DMat3::from_axis_angle(DVec3::AXES[axis], (degrees * copy / gaps as f64).to_radians());
            if turns {
                Motion::about(centre, turn)
            } else {
                Motion::offset((turn - DMat3::IDENTITY) * (middle - centre))
            }
        })
    }

    /// A little more than the selection's width, as a round number.
    pub(crate) fn suggested_spacing(&self) -> f64 {
        let width = self.selection_bounds().size().x * 1.2;
        let unit = 10_f64.powf(width.log10().floor() - 1.0);
        Some(maquette_geom::round_significant((width / unit).ceil() * unit))
            .filter(|spacing| *spacing > 0.0)
            .unwrap_or(1.0)
    }

    /// The 3D cursor, unless the selection sits on it and its copies would all coincide.
    pub(crate) fn suggested_centre(&self) -> DVec3 {
        let (spacing, from_cursor) = (self.suggested_spacing(), self.median_origin() - self.cursor);
        if from_cursor.with_y(0.0).length() > spacing * 0.1 {
            self.cursor
        } else {
            self.cursor + DVec3::Z * spacing * 1.5
        }
    }

    /// `motion` gets the copy's number, from 1, and the middle of the originals.
    fn array(&mut self, label: &str, count: usize, motion: impl Fn(f64, DVec3) -> Motion) -> Outcome {
        let (originals, middle) = (self.require_movable()?, self.median_origin());
        let (fragment, copies) = (Fragment::capture(&self.scene, &originals), count.saturating_sub(1));
        require(
            fragment.node_count().saturating_mul(copies) <= MAX_NEW_NODES,
            "that would make more than a million nodes",
        )?;
        self.transact(label, |editor| {
            let (edits, selections) = fragment.copies(&mut editor.scene, copies, Destination::BesideOriginals)?;
            editor.stage(edits)?;
            let all = selections.concat();
            let numbered = selections.iter().zip(1..).flat_map(|(ids, copy)| ids.iter().map(move |&id| (id, copy)));
            let copy_of: HashMap<NodeId, u32> = numbered.collect();
            editor.stage_motions(&all, |_, frame| motion(f64::from(copy_of[&frame.head]), middle))?;
            editor.selection.set(&[all, originals].concat());
            Ok(())
        })
    }
}
