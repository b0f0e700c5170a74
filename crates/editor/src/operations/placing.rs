//! Aligning, distributing and randomising. They go by geometry, because origins can be anywhere.

use glam::{DMat3, DVec3};
use maquette_geom::Aabb;
use maquette_scene::NodeId;

use super::dimensions::selection_bounds;
use super::from_euler_degrees;
use super::motion::Motion;
use super::rigid_groups::{RigidGroups, bounds_of};
use super::transforms::{move_each, stage_motions};
use crate::document::Document;
use crate::refusal::{Outcome, require};

/// Which side of the boxes is lined up.
#[derive(Clone, Copy, Debug)]
pub(crate) enum BoxSide {
    Min,
    Centre,
    Max,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum AlignTo {
    Selection,
    Active,
    Cursor,
    Origin,
}

/// The most that randomising changes, either way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RandomRange {
    pub(crate) reach: DVec3,
    pub(crate) degrees: DVec3,
    /// A share of the size.
    pub(crate) size: f64,
}

pub(crate) fn align(document: &mut Document, axis: usize, side: BoxSide, to: AlignTo) -> Outcome {
    let boxes = group_bounds(document)?;
    let edge = |bounds: &Aabb| match side {
        BoxSide::Min => bounds.min[axis],
        BoxSide::Centre => bounds.centre()[axis],
        BoxSide::Max => bounds.max[axis],
    };
    let goal = match (to, document.selection.active()) {
        (AlignTo::Active, Some(active)) => edge(&bounds_of(&document.scene, &[active])),
        (AlignTo::Selection | AlignTo::Active, _) => edge(&selection_bounds(document)),
        (AlignTo::Cursor, _) => document.cursor[axis],
        (AlignTo::Origin, _) => 0.0,
    };
    move_each(document, "Align", |at, _| DVec3::AXES[axis] * (goal - edge(&boxes[at])))
}

pub(crate) fn distribute(document: &mut Document, axis: usize, evens_gaps: bool) -> Outcome {
    let boxes = group_bounds(document)?;
    require(boxes.len() >= 3, "select three nodes or more, none under another")?;
    let centre = |at: usize| boxes[at].centre()[axis];
    let width = |at: usize| if evens_gaps { boxes[at].size()[axis] } else { 0.0 };
    let mut order: Vec<usize> = (0..boxes.len()).collect();
    order.sort_by(|&a, &b| centre(a).total_cmp(&centre(b)));
    let (first, last) = (order[0], order[order.len() - 1]);
    let filled = |pair: &[usize]| (width(pair[0]) + width(pair[1])) * 0.5;
    let gap = (centre(last) - centre(first) - order.windows(2).map(filled).sum::<f64>()) / (order.len() - 1) as f64;
    let mut shifts = vec![0.0; boxes.len()];
    let mut place = centre(first);
    for pair in order[..order.len() - 1].windows(2) {
        place += filled(pair) + gap;
        shifts[pair[1]] = place - centre(pair[1]);
    }
    move_each(document, "Distribute", |at, _| DVec3::AXES[axis] * shifts[at])
}

/// Moves, turns and scales each selected node at random. They go in outliner order, whatever the order of selecting.
pub(crate) fn randomise(document: &mut Document, seed: u64, scatter: RandomRange) -> Outcome {
    document.require_movable()?;
    let nodes: Vec<NodeId> =
        document.scene.walk().filter(|&id| document.selection.contains(id) && !document.scene.is_locked(id)).collect();
    document.transact("Randomise", |document| {
        stage_motions(document, &nodes, |at, frame| {
            let draw = |stream: u64| signed_noise((seed << 40) ^ ((at as u64) << 3) ^ stream);
            let three = |first: u64| DVec3::new(draw(first), draw(first + 1), draw(first + 2));
            let turn = DMat3::from_quat(from_euler_degrees(three(3) * scatter.degrees));
            let growth = (1.0 + draw(6) * scatter.size).max(0.01);
            Motion { offset: three(0) * scatter.reach, ..Motion::about(frame.origin, turn * growth) }
        })
    })
}

fn group_bounds(document: &Document) -> Outcome<Vec<Aabb>> {
    Ok(RigidGroups::new(&document.scene, &document.require_movable()?).bounds(&document.scene))
}

/// A number from -1 to 1, by the SplitMix64 finaliser. Scripts rely on a seed's result, so this must never change.
pub(crate) fn signed_noise(key: u64) -> f64 {
    let mut bits = key.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    ((bits ^ (bits >> 31)) >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
}
