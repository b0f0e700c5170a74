//! Rows and rings of copies.

use std::collections::HashMap;

use glam::{DMat3, DVec3};
use maquette_scene::NodeId;

use super::copied_nodes::{ClipboardNodes, Destination};
use super::cursor::median_origin;
use super::dimensions::selection_bounds;
use super::motion::Motion;
use super::transforms::stage_motions;
use crate::document::Document;
use crate::refusal::{Outcome, require};

/// The most nodes that one array adds, so that a mistyped count cannot exhaust memory.
const MAX_NEW_NODES: usize = 1_000_000;

pub(crate) fn linear_array(document: &mut Document, count: usize, step: DVec3) -> Outcome {
    make_array(document, "Linear array", count, |copy, _| Motion::offset(step * copy))
}

/// Repeats the selection round `centre`. A full circle is shared evenly; an arc has the last copy at its end.
pub(crate) fn radial_array(
    document: &mut Document,
    count: usize,
    degrees: f64,
    axis: usize,
    centre: DVec3,
    turns: bool,
) -> Outcome {
    let gaps = if degrees % 360.0 == 0.0 { count } else { count.saturating_sub(1).max(1) };
    make_array(document, "Radial array", count, |copy, middle| {
        let turn = DMat3::from_axis_angle(DVec3::AXES[axis], (degrees * copy / gaps as f64).to_radians());
        if turns { Motion::about(centre, turn) } else { Motion::offset((turn - DMat3::IDENTITY) * (middle - centre)) }
    })
}

/// A little more than the selection's width, as a round number.
pub(crate) fn suggested_spacing(document: &Document) -> f64 {
    let width = selection_bounds(document).size().x * 1.2;
    let unit = 10_f64.powf(width.log10().floor() - 1.0);
    Some(maquette_geom::round_significant((width / unit).ceil() * unit)).filter(|spacing| *spacing > 0.0).unwrap_or(1.0)
}

/// The 3D cursor, unless the selection sits on it and its copies would all coincide.
pub(crate) fn suggested_centre(document: &Document) -> DVec3 {
    let spacing = suggested_spacing(document);
    let from_cursor = median_origin(document) - document.cursor;
    if from_cursor.with_y(0.0).length() > spacing * 0.1 {
        document.cursor
    } else {
        document.cursor + DVec3::Z * spacing * 1.5
    }
}

/// Copies the selection and moves each copy. `motion` gets the copy's number, from 1, and the middle of the originals.
fn make_array(document: &mut Document, label: &str, count: usize, motion: impl Fn(f64, DVec3) -> Motion) -> Outcome {
    let originals = document.require_movable()?;
    let middle = median_origin(document);
    let nodes = ClipboardNodes::capture(&document.scene, &originals);
    let copies = count.saturating_sub(1);
    require(nodes.node_count().saturating_mul(copies) <= MAX_NEW_NODES, "that would make more than a million nodes")?;
    document.transact(label, |document| {
        let (edits, selections) = nodes.copies(&mut document.scene, copies, Destination::BesideOriginals)?;
        document.stage(edits)?;
        let all = selections.concat();
        let numbered = selections.iter().zip(1..).flat_map(|(ids, copy)| ids.iter().map(move |&id| (id, copy)));
        let copy_of: HashMap<NodeId, u32> = numbered.collect();
        stage_motions(document, &all, |_, frame| motion(f64::from(copy_of[&frame.head]), middle))?;
        document.selection.set(&[all, originals].concat());
        Ok(())
    })
}
