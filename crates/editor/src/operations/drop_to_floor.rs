//! Dropping the selection onto what is below it, or raising it out of the floor.

use glam::DVec3;
use maquette_geom::{Aabb, Ray};
use maquette_picker::Picker;
use maquette_scene::{NodeId, Scene};

use super::motion::Motion;
use super::rigid_groups::RigidGroups;
use super::targets::TransformTargets;
use super::transforms::stage_motions;
use crate::document::Document;
use crate::node_set::NodeSet;
use crate::refusal::Outcome;

/// How often a node is lifted at most. Rising out of one floor can put it into another, such as a stair's next step.
const MAX_LIFTS: usize = 4;

pub(crate) fn drop_to_floor(document: &mut Document, gap: f64) -> Outcome {
    let nodes = document.require_movable()?;
    document.transact("Drop to floor", |document| {
        let rises = find_rises(&mut document.scene, &mut document.picker, &nodes, gap)?;
        stage_motions(document, &nodes, |group, _| Motion::offset(DVec3::Y * rises[group]))
    })
}

/// How far each rigid group of `nodes` must go up. It tries the moves out in `scene`, and takes them back.
fn find_rises(scene: &mut Scene, picker: &mut Picker, nodes: &[NodeId], gap: f64) -> Outcome<Vec<f64>> {
    let groups = RigidGroups::new(scene, nodes);
    let members = groups.members_by_group(scene);
    let bounds = groups.bounds(scene);
    // Inserting a parent costs as much as the node has siblings, so all are inserted at once.
    let insertions = TransformTargets::new(scene, nodes)?.insert_offset_parents();
    let removals = scene.apply(insertions)?;
    let rises = TransformTargets::new(scene, nodes).and_then(|targets| {
        let in_the_air = members.iter().flatten().copied().collect();
        let mut trial = DropTrial { scene, picker, targets: &targets, in_the_air };
        let rises = trial.drop_all(&members, &bounds, gap);
        scene.apply(targets.edits(|_, _| Motion::offset(DVec3::ZERO)))?;
        rises
    });
    scene.apply(removals)?;
    rises
}

struct DropTrial<'a> {
    scene: &'a mut Scene,
    picker: &'a mut Picker,
    targets: &'a TransformTargets,
    /// The nodes that have not landed yet, which hold nothing up.
    in_the_air: NodeSet,
}

impl DropTrial<'_> {
    /// Drops each group and returns its rise. The lowest falls first, so that a selected pile lands as a pile.
    fn drop_all(&mut self, members: &[Vec<NodeId>], bounds: &[Aabb], gap: f64) -> Outcome<Vec<f64>> {
        let mut order: Vec<usize> = (0..members.len()).collect();
        order.sort_by(|&a, &b| bounds[a].min.y.total_cmp(&bounds[b].min.y));
        let mut rises = vec![0.0; members.len()];
        for group in order {
            let rise = self.rise_to_rest(group, &members[group], &bounds[group])? + gap;
            // Vertices are 32-bit, so a smaller distance than this is noise.
            if rise.abs() > 1e-7 * bounds[group].size().y {
                rises[group] = rise;
            }
            self.scene.apply(self.targets.move_group(group, DVec3::Y * rises[group]))?;
            members[group].iter().for_each(|&id| self.in_the_air.remove(id));
        }
        Ok(rises)
    }

    fn rise_to_rest(&mut self, group: usize, members: &[NodeId], bounds: &Aabb) -> Outcome<f64> {
        let is_floor = &|id: NodeId| !self.in_the_air.contains(id);
        if members.iter().all(|&id| self.scene.mesh(id).is_none()) {
            let hit = self.picker.cast(self.scene, &Ray::new(bounds.min, DVec3::NEG_Y), is_floor);
            return Ok(-hit.map_or(bounds.min.y, |hit| hit.distance));
        }
        let mut lift = 0.0;
        for _ in 0..MAX_LIFTS {
            let fall = self.picker.drop_distance(self.scene, members, is_floor).unwrap_or(bounds.min.y + lift);
            if fall != 0.0 {
                return Ok(lift - fall);
            }
            let Some(depth) = self.picker.sinking_depth(self.scene, members, is_floor) else { break };
            lift += depth;
            self.scene.apply(self.targets.move_group(group, DVec3::Y * lift))?;
        }
        Ok(lift)
    }
}
