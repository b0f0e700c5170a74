//! Brings world matrices and inherited flags up to date below the nodes that changed, and nowhere else.

use std::collections::BTreeSet;

use crate::scene::Inherited;
use crate::{NodeId, Scene};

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
            let local = self.posed_transform(id).matrix();
            let (world, above) = match node.slot.parent {
                Some(parent) => (self.worlds[parent] * local, self.inherited[parent.index()]),
                None => (local, Inherited { shown: self.is_root_of(id, self.shown_scene), ..Inherited::default() }),
            };
            let inherited = Inherited {
                shown: above.shown,
                hidden: above.hidden || node.details.hidden,
                invisible: above.invisible || self.is_posed_invisible(id),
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

    /// A skinned mesh moves when one of its joints does.
    fn log_reskinned(&mut self, first_moved: usize) {
        if self.skinned.is_empty() {
            return;
        }
        let moved = self.log.moved.ids[first_moved..].iter().copied();
        let skins: BTreeSet<_> = moved.flat_map(|id| self.skins_of_joint(id)).collect();
        let users = skins.into_iter().flat_map(|(placement, skin)| self.users_of_skin(placement, skin));
        let reskinned: Vec<NodeId> = users.collect();
        self.log.moved.ids.extend(reskinned);
    }
}
