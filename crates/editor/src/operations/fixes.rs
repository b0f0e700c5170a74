//! What downloaded models usually need: a sensible origin, size and up axis. Mesh data is never touched.

use glam::{DMat3, DVec3};
use maquette_gizmo::Unit;
use maquette_scene::{Node, NodeId, StableId};

use super::file_scenes::take_place_of;
use super::grouping::NewGroup;
use super::motion::{Motion, MotionKind};
use super::names::Names;
use super::offset_parent::with_offset_parent;
use super::rigid_groups::{RigidGroups, bounds_of};
use super::words::read_number;
use crate::Editor;
use crate::refusal::{Outcome, require};

#[derive(Clone, Copy, Debug)]
pub(crate) enum OriginPlace {
    Bottom,
    Centre,
    Cursor,
}

impl Editor {
    pub(crate) fn set_origin(&mut self, place: OriginPlace) -> Outcome {
        let groups = RigidGroups::new(&self.scene, self.selection.nodes());
        let wanted: Vec<String> = groups.heads.iter().map(|&id| format!("{} Origin", self.scene.label(id))).collect();
        let mut names = Names::for_stems(&self.scene, wanted.iter().map(String::as_str));
        let mut new_groups = Vec::new();
        for ((&head, bounds), name) in groups.heads.iter().zip(groups.bounds(&self.scene)).zip(&wanted) {
            let at = match place {
                OriginPlace::Bottom => bounds.centre().with_y(bounds.min.y),
                OriginPlace::Centre => bounds.centre(),
                OriginPlace::Cursor => self.cursor,
            };
            let node = Node::made(StableId::random(), &names.unused(name));
            let node = take_place_of(&self.scene, with_offset_parent(&self.scene, head), node);
            new_groups.push(NewGroup { node, at, members: vec![head] });
        }
        self.add_groups("Set origin", new_groups)
    }

    pub(crate) fn convert_units(&mut self, unit: &str) -> Outcome {
        let metres = read_number(&format!("1{unit}"), Unit::Length, 0.0, f64::MAX)?;
        self.resize("Convert units", metres)
    }

    /// Without an axis, the longest side gets the length.
    pub(crate) fn fit_size(&mut self, length: f64, axis: Option<usize>) -> Outcome {
        require(length > 0.0, "the length must be more than zero")?;
        let size = bounds_of(&self.scene, &self.nodes_to_fix()?).size();
        let side = axis.map_or(size.max_element(), |axis| size[axis]);
        require(side > 0.0, "there is no geometry with any length on that side")?;
        self.resize("Scale to size", length / side)
    }

    /// The result may be a thousand times larger or smaller, so the view frames it. A scene camera was scaled along.
    fn resize(&mut self, label: &str, factor: f64) -> Outcome {
        self.fix(label, DMat3::from_diagonal(DVec3::splat(factor)), MotionKind::Scale)?;
        if self.selection.is_empty() && self.looking_through().is_some() { Ok(()) } else { self.frame_selection() }
    }

    pub(crate) fn stand_up(&mut self) -> Outcome {
        self.fix("Z-up to Y-up", DMat3::from_cols(DVec3::X, DVec3::NEG_Z, DVec3::Y), MotionKind::Exact)
    }

    /// One node changes about its own origin. Several are the parts of one model, and change about the world's.
    fn fix(&mut self, label: &str, linear: DMat3, kind: MotionKind) -> Outcome {
        let nodes = self.nodes_to_fix()?;
        let pivot = if let [only] = nodes[..] { self.scene.world(only).translation } else { DVec3::ZERO };
        self.transact(label, |editor| {
            editor.stage_motions(&nodes, |_, _| Motion { kind, ..Motion::about(pivot, linear) })
        })
    }

    fn nodes_to_fix(&self) -> Outcome<Vec<NodeId>> {
        if !self.selection.is_empty() {
            return Ok(self.scene.topmost(&self.require_movable()?));
        }
        let roots: Vec<NodeId> = self.scene.roots().filter(|&id| !self.scene.is_locked(id)).collect();
        require(!roots.is_empty(), "the scene has nothing that can be moved")?;
        Ok(roots)
    }
}
