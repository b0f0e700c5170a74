//! Brings world matrices and inherited flags up to date below the nodes that changed, and nowhere else.

use std::collections::HashSet;

use crate::scene::Inherited;
use crate::{NodeId, Origin, Scene};

impl Scene {
    pub(crate) fn propagate_all(&mut self) {
        self.propagate(self.roots.clone());
        self.log = Default::default();
    }

    pub(crate) fn propagate(&mut self, mut stale: Vec<NodeId>) {
        self.log.trim(self.node_count);
        let first_moved = self.log.moved.ids.len();
        stale.retain(|&id| self.contains(id));
        let mut stack = self.topmost(&stale);
        while let Some(id) = stack.pop() {
            let node = &self[id];
            let local = self.pose.local(id, &node.transform).matrix();
            let (world, above) = match node.slot.parent {
                Some(parent) => (self.worlds[parent.index()] * local, self.inherited[parent.index()]),
                None => (local, Inherited { shown: self.is_root_of(id, self.shown_scene), ..Inherited::default() }),
            };
            let inherited = Inherited {
                shown: above.shown,
                hidden: above.hidden || node.details.hidden,
                locked: above.locked || node.details.locked,
                inside_isolation: above.inside_isolation || self.isolated.as_ref().is_some_and(|set| set.contains(&id)),
            };
            if std::mem::replace(&mut self.worlds[id.index()], world) != world {
                self.log.moved.ids.push(id);
            }
            if std::mem::replace(&mut self.inherited[id.index()], inherited) != inherited {
                self.log.altered.ids.push(id);
            }
            stack.extend(self.children[id.index()].iter().rev());
        }
        self.log_reskinned(first_moved);
    }

    /// Those of `ids` that have no ancestor among them, in the given order and each once.
    pub fn topmost(&self, ids: &[NodeId]) -> Vec<NodeId> {
        const COVERS: u8 = 1;
        const CLEAR: u8 = 2;
        const TAKEN: u8 = 3;
        if ids.len() <= 1 {
            return ids.to_vec();
        }
        // Each answer is remembered along the path walked, so a deep chain costs its length once.
        let mut marks = vec![0_u8; self.id_limit()];
        let ids = || ids.iter().copied().filter(|&id| self.contains(id));
        ids().for_each(|id| marks[id.index()] = COVERS);
        let mut top = Vec::new();
        for id in ids() {
            let known = self.ancestors(id).map(|above| marks[above.index()]).find(|&mark| mark != 0);
            let is_covered = known.is_some_and(|mark| mark != CLEAR);
            for above in self.ancestors(id) {
                if marks[above.index()] != 0 {
                    break;
                }
                marks[above.index()] = if is_covered { COVERS } else { CLEAR };
            }
            if !is_covered && std::mem::replace(&mut marks[id.index()], TAKEN) != TAKEN {
                top.push(id);
            }
        }
        top
    }

    /// Whether `id` is a root of the primary asset's scene number `file_scene`.
    pub fn is_root_of(&self, id: NodeId, file_scene: u32) -> bool {
        let Some(node) = self.get(id).filter(|node| node.slot.parent.is_none()) else { return false };
        let Some(asset) = self.primary_asset() else { return true };
        if let Some(chosen) = node.slot.file_scene.filter(|&chosen| (chosen as usize) < asset.scenes.len()) {
            return chosen == file_scene;
        }
        match node.origin {
            Origin::Source { placement, index }
                if Some(placement) == self.primary && asset.nodes[index as usize].parent.is_none() =>
            {
                self.asset_indices[self.placement(placement).asset.0 as usize].lists_root(file_scene, index)
            }
            _ => file_scene == asset.default_scene,
        }
    }

    /// A skinned mesh moves when one of its joints does.
    fn log_reskinned(&mut self, first_moved: usize) {
        if self.skinned.is_empty() {
            return;
        }
        let moved = self.log.moved.ids[first_moved..].iter().copied();
        let joints: HashSet<NodeId> = moved.filter(|&id| self.is_joint(id)).collect();
        if !joints.is_empty() {
            let follows = |id: &NodeId| self.joints(*id).iter().any(|joint| joints.contains(joint));
            let reskinned: Vec<NodeId> = self.skinned.iter().copied().filter(follows).collect();
            self.log.moved.ids.extend(reskinned);
        }
    }
}
