//! What downloaded models usually need: a sensible origin, size and up axis. Mesh data is never touched.

use glam::{DMat3, DVec3};
use maquette_geom::Aabb;
use maquette_gizmo::{Unit, evaluate};
use maquette_scene::{Node, NodeId, StableId};

use super::file_scenes::take_place_of;
use super::grouping::{NewGroup, add_groups};
use super::motion::{Motion, MotionKind};
use super::names::UniqueNames;
use super::offset_parent::with_offset_parent;
use super::rigid_groups::{RigidGroups, bounds_of};
use super::transforms::stage_motions;
use crate::document::Document;
use crate::refusal::{Outcome, Refusal, require};

const Y_UP_FROM_Z_UP: DMat3 = DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y);

#[derive(Clone, Copy, Debug)]
pub(crate) enum OriginPlace {
    Bottom,
    Centre,
    Cursor,
}

impl OriginPlace {
    /// The new origin of a model with these bounds, in the world.
    pub(crate) fn point(self, bounds: &Aabb, cursor: DVec3) -> DVec3 {
        match self {
            Self::Bottom => bottom_centre(bounds),
            Self::Centre => bounds.centre(),
            Self::Cursor => cursor,
        }
    }
}

pub(crate) fn bottom_centre(bounds: &Aabb) -> DVec3 {
    bounds.centre().with_y(bounds.min.y)
}

pub(crate) fn set_origin(document: &mut Document, place: OriginPlace) -> Outcome {
    let groups = RigidGroups::new(&document.scene, document.selection.nodes());
    let wanted: Vec<String> = groups.heads.iter().map(|&id| format!("{} Origin", document.scene.label(id))).collect();
    let mut names = UniqueNames::for_stems(&document.scene, wanted.iter().map(String::as_str));
    let mut new_groups = Vec::new();
    for ((&head, bounds), name) in groups.heads.iter().zip(groups.bounds(&document.scene)).zip(&wanted) {
        let at = place.point(&bounds, document.cursor);
        let node = Node::made(StableId::random(), &names.unused(name));
        let node = take_place_of(&document.scene, with_offset_parent(&document.scene, head), node);
        new_groups.push(NewGroup { node, at, members: vec![head] });
    }
    add_groups(document, "Set origin", new_groups)
}

pub(crate) fn convert_units(document: &mut Document, unit: &str) -> Outcome {
    resize(document, "Convert units", metres_in(unit)?)
}

/// Converts the unit and the up axis in one undo step. Metres with Y up change nothing.
pub(crate) fn convert_space(document: &mut Document, unit: &str, is_z_up: bool) -> Outcome {
    let linear = if is_z_up { Y_UP_FROM_Z_UP } else { DMat3::IDENTITY } * metres_in(unit)?;
    if linear == DMat3::IDENTITY {
        return Ok(());
    }
    apply_fix(document, "Unit and up axis", linear, if is_z_up { MotionKind::Exact } else { MotionKind::Scale })
}

fn metres_in(unit: &str) -> Outcome<f64> {
    evaluate(&format!("1{unit}"), Unit::Length).ok_or_else(|| Refusal::new(format!("there is no unit \"{unit}\"")))
}

/// Scales evenly until the side along `axis`, or else the longest side, has this length.
pub(crate) fn fit_size(document: &mut Document, length: f64, axis: Option<usize>) -> Outcome {
    require(length > 0.0, "the length must be more than zero")?;
    let size = bounds_of(&document.scene, &nodes_to_fix(document)?).size();
    let side = axis.map_or(size.max_element(), |axis| size[axis]);
    require(side > 0.0, "there is no geometry with any length on that side")?;
    resize(document, "Scale to size", length / side)
}

fn resize(document: &mut Document, label: &str, factor: f64) -> Outcome {
    apply_fix(document, label, DMat3::from_diagonal(DVec3::splat(factor)), MotionKind::Scale)
}

pub(crate) fn stand_up(document: &mut Document) -> Outcome {
    apply_fix(document, "Z-up to Y-up", Y_UP_FROM_Z_UP, MotionKind::Exact)
}

/// Applies `linear` to [`nodes_to_fix`]. One node changes about its own origin. Several are the parts of one model, and
/// change about the world's.
fn apply_fix(document: &mut Document, label: &str, linear: DMat3, kind: MotionKind) -> Outcome {
    let nodes = nodes_to_fix(document)?;
    let pivot = if let [only] = nodes[..] { document.scene.world(only).translation } else { DVec3::ZERO };
    document.transact(label, |document| {
        stage_motions(document, &nodes, |_, _| Motion { kind, ..Motion::about(pivot, linear) })
    })
}

/// The tops of the unlocked selection, or else the unlocked roots.
pub(crate) fn nodes_to_fix(document: &Document) -> Outcome<Vec<NodeId>> {
    if !document.selection.is_empty() {
        return Ok(document.scene.topmost(&document.require_movable()?));
    }
    let roots: Vec<NodeId> = document.scene.roots().filter(|&id| !document.scene.is_locked(id)).collect();
    require(!roots.is_empty(), "the scene has nothing that can be moved")?;
    Ok(roots)
}
