//! Brings world matrices and inherited flags up to date below the nodes that changed, and nowhere else.

use std::collections::HashSet;

use crate::scene::Inherited;
use crate::{NodeId, NodeSource, Scene};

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
                Some(parent) => (self.worlds[parent] * local, self.inherited[parent.index()]),
                None => (local, Inherited { shown: self.is_root_of(id, self.shown_scene), ..Inherited::default() }),
            };
            let inherited = Inherited {
                shown: above.shown,
                hidden: above.hidden || node.details.hidden,
                locked: above.locked || node.details.locked,
                inside_isolation: above.inside_isolation || self.isolated.as_ref().is_some_and(|set| set.contains(&id)),
            };
            if self.worlds[id] != world {
                self.worlds[id] = world;
                self.log.moved.ids.push(id);
            }
            if std::mem::replace(&mut self.inherited[id.index()], inherited) != inherited {
                self.log.altered.ids.push(id);
            }
            stack.extend(self.children[id].iter().rev());
        }
        self.log_reskinned(first_moved);
    }

    /// Those of `ids` that have no ancestor among them, in the given order and each once.
    pub fn topmost(&self, ids: &[NodeId]) -> Vec<NodeId> {
        #[derive(Clone, Copy, PartialEq)]
        enum Mark {
            Unknown,
            /// Neither it nor any ancestor is among `ids`.
            Clear,
            /// It or an ancestor is among `ids`.
            Covers,
            /// It is in the result.
            Taken,
        }
        let ids = || ids.iter().copied().filter(|&id| self.contains(id));
        if ids().nth(1).is_none() {
            return ids().collect();
        }
        // Each answer is remembered along the path walked, so a deep chain costs its length once.
        let mut marks = vec![Mark::Unknown; self.id_limit()];
        ids().for_each(|id| marks[id.index()] = Mark::Covers);
        let (mut top, mut path) = (Vec::new(), Vec::new());
        for id in ids() {
            let mut above = self.parent(id);
            while let Some(unknown) = above.filter(|above| marks[above.index()] == Mark::Unknown) {
                path.push(unknown);
                above = self.parent(unknown);
            }
            let is_covered = above.is_some_and(|above| marks[above.index()] != Mark::Clear);
            let mark = if is_covered { Mark::Covers } else { Mark::Clear };
            path.drain(..).for_each(|above| marks[above.index()] = mark);
            if !is_covered && std::mem::replace(&mut marks[id.index()], Mark::Taken) != Mark::Taken {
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
            NodeSource::Source { placement, index }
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
