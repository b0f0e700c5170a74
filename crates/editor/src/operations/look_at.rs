//! Turning nodes so that their -Z, where cameras look and lights shine, points at a target.

use glam::{DMat3, DVec3};

use super::motion::Motion;
use super::targets::GroupFrame;
use super::transforms::stage_motions;
use crate::document::Document;
use crate::node_set::NodeSet;
use crate::refusal::Outcome;
use crate::view::upright_rotation;

/// Turns each selected node. One below another turns after it, so that both end up facing the target.
pub(crate) fn look_at(document: &mut Document, target: DVec3) -> Outcome {
    let mut waiting = document.require_movable()?;
    document.transact("Look at", |document| {
        while !waiting.is_empty() {
            let tops = document.scene.topmost(&waiting);
            stage_motions(document, &tops, |_, group| aim(group, target))?;
            let done: NodeSet = tops.into_iter().collect();
            waiting.retain(|&id| !done.contains(id));
        }
        Ok(())
    })
}

/// The turn about a group's origin that points it at `target`, upright. Straight up or down it keeps its heading.
pub(crate) fn aim(group: &GroupFrame, target: DVec3) -> Motion {
    let turn = upright_rotation(group.axes).zip((group.origin - target).try_normalize()).map(|(now, back)| {
        let heading = (now * DVec3::X).with_y(0.0).normalize_or(DVec3::X);
        let right = Some(DVec3::Y.cross(back)).filter(|right| right.length() > 1e-12).map_or(heading, DVec3::normalize);
        DMat3::from_cols(right, back.cross(right), back) * DMat3::from_quat(now.conjugate())
    });
    Motion::about(
        group.origin,
        turn.filter(|turn| !turn.abs_diff_eq(DMat3::IDENTITY, 1e-12)).unwrap_or(DMat3::IDENTITY),
    )
}
