//! Brings world matrices and inherited flags up to date below the nodes that changed, and nowhere else.

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DAffine3;
use rayon::prelude::*;

use crate::paged::PAGE;
use crate::scene::Inherited;
use crate::{NodeId, Scene, edit_pool};

/// The fewest siblings that are updated as a batch. Fewer are not worth a copy of their parent's matrix.
const MIN_BATCHED_SIBLINGS: usize = 4;
/// The fewest children that are updated in parallel. Fewer take less time than waking the other threads.
const MIN_PARALLEL_CHILDREN: usize = 8192;
/// The parallel pass reads every node's parent, so it must update at least one node in this many.
const MAX_IDS_PER_CHILD: usize = 64;
const PAGES_PER_TASK: usize = 16;

/// A node's world matrix and inherited flags.
type NodeState = (DAffine3, Inherited);

/// Some pages of world matrices, and the flags of the same nodes.
type PageRun<'a> = (&'a mut [Arc<[DAffine3; PAGE]>], &'a mut [Inherited]);

/// What one task of the parallel pass found.
#[derive(Default)]
struct UpdatedNodes {
    moved: Vec<NodeId>,
    altered: Vec<NodeId>,
    with_children: Vec<NodeId>,
}

impl Scene {
    /// Updates every node, and restarts the log so that its readers start again.
    pub(crate) fn propagate_all(&mut self) {
        self.propagate(self.roots.clone());
        self.log = Default::default();
    }

    /// Updates the `stale` nodes and their descendants, and logs those that changed.
    pub(crate) fn propagate(&mut self, mut stale: Vec<NodeId>) {
        self.log.trim(self.node_count);
        let first_moved = self.log.moved.ids.len();
        stale.retain(|&id| self.contains(id));
        let mut stack = self.topmost(&stale);
        // Long child lists are most of a large scene, so their parents wait until all can be updated together.
        let mut batched_parents = Vec::new();
        while !stack.is_empty() || !batched_parents.is_empty() {
            if let Some(id) = stack.pop() {
                self.store_state(id, self.state_under(id, &self.state_above(id)));
                self.queue_children(id, &mut stack, &mut batched_parents);
            } else {
                for id in self.update_children(std::mem::take(&mut batched_parents)) {
                    self.queue_children(id, &mut stack, &mut batched_parents);
                }
            }
        }
        self.log_reskinned(first_moved);
    }

    #[inline]
    fn queue_children(&self, id: NodeId, stack: &mut Vec<NodeId>, batched_parents: &mut Vec<NodeId>) {
        match &self.children[id] {
            few if few.len() < MIN_BATCHED_SIBLINGS => stack.extend(few.iter().rev()),
            _ => batched_parents.push(id),
        }
    }

    #[inline]
    fn state_of(&self, id: NodeId) -> NodeState {
        (self.worlds[id], self.inherited[id.index()])
    }

    #[inline]
    fn state_above(&self, id: NodeId) -> NodeState {
        let of_root =
            || (DAffine3::IDENTITY, Inherited { shown: self.is_root_of(id, self.shown_scene), ..Inherited::default() });
        self.parent(id).map_or_else(of_root, |parent| self.state_of(parent))
    }

    #[inline]
    fn state_under(&self, id: NodeId, (parent_world, above): &NodeState) -> NodeState {
        let node = &self[id];
        let local = self.posed_transform(id).matrix();
        let inherited = Inherited {
            shown: above.shown,
            hidden: above.hidden || node.details.hidden,
            invisible: above.invisible || self.is_posed_invisible(id),
            locked: above.locked || node.details.locked,
            inside_isolation: above.inside_isolation || self.isolated.as_ref().is_some_and(|set| set.contains(&id)),
        };
        (if node.slot.parent.is_some() { *parent_world * local } else { local }, inherited)
    }

    #[inline]
    fn store_state(&mut self, id: NodeId, (world, inherited): NodeState) {
        if self.worlds[id] != world {
            self.worlds[id] = world;
            self.log.moved.ids.push(id);
        }
        if std::mem::replace(&mut self.inherited[id.index()], inherited) != inherited {
            self.log.altered.ids.push(id);
        }
    }

    /// Updates the children of `parents`, and returns those that have children themselves.
    fn update_children(&mut self, parents: Vec<NodeId>) -> Vec<NodeId> {
        let count = parents.iter().map(|&parent| self.children[parent].len()).sum();
        if let Some(pool) = edit_pool::for_work(count, MIN_PARALLEL_CHILDREN.max(self.id_limit() / MAX_IDS_PER_CHILD)) {
            return pool.install(|| self.update_children_in_parallel(parents));
        }
        let mut with_children = Vec::new();
        for parent in parents {
            let above = self.state_of(parent);
            for position in 0..self.children[parent].len() {
                let id = self.children[parent][position];
                self.store_state(id, self.state_under(id, &above));
                with_children.extend((!self.children[id].is_empty()).then_some(id));
            }
        }
        with_children
    }

    fn update_children_in_parallel(&mut self, mut parents: Vec<NodeId>) -> Vec<NodeId> {
        parents.sort_unstable();
        let states: Vec<NodeState> = parents.par_iter().map(|&parent| self.state_of(parent)).collect();
        // Each task writes its own run of pages. `state_under` reads neither table.
        let mut worlds = std::mem::take(&mut self.worlds);
        let mut flags = std::mem::take(&mut self.inherited);
        let runs = worlds.pages_mut().par_chunks_mut(PAGES_PER_TASK).zip(flags.par_chunks_mut(PAGES_PER_TASK * PAGE));
        let update_run = |(run, (pages, flags)): (usize, PageRun<'_>)| {
            let first = run * PAGES_PER_TASK * PAGE;
            let mut updated = UpdatedNodes::default();
            let mut end = 0;
            for siblings in self.index.parents[first..][..flags.len()].chunk_by(|a, b| a == b) {
                let rows = end..end + siblings.len();
                end = rows.end;
                let Some(parent_index) = siblings[0].get().and_then(|parent| parents.binary_search(&parent).ok())
                else {
                    continue;
                };
                for row in rows {
                    let id = NodeId((first + row) as u32);
                    let (world, inherited) = self.state_under(id, &states[parent_index]);
                    if pages[row / PAGE][row % PAGE] != world {
                        Arc::make_mut(&mut pages[row / PAGE])[row % PAGE] = world;
                        updated.moved.push(id);
                    }
                    if std::mem::replace(&mut flags[row], inherited) != inherited {
                        updated.altered.push(id);
                    }
                    updated.with_children.extend((!self.children[id].is_empty()).then_some(id));
                }
            }
            updated
        };
        let all: Vec<UpdatedNodes> = runs.enumerate().map(update_run).collect();
        self.worlds = worlds;
        self.inherited = flags;
        let mut with_children = Vec::new();
        for updated in all {
            self.log.moved.ids.extend(updated.moved);
            self.log.altered.ids.extend(updated.altered);
            with_children.extend(updated.with_children);
        }
        with_children
    }

    /// Those of `ids` that have no ancestor among them, in the given order and each once.
    pub fn topmost(&self, ids: &[NodeId]) -> Vec<NodeId> {
        #[derive(Clone, Copy, PartialEq)]
        enum DirtyMark {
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
        let mut marks = vec![DirtyMark::Unknown; self.id_limit()];
        ids().for_each(|id| marks[id.index()] = DirtyMark::Covers);
        let mut top = Vec::new();
        let mut path = Vec::new();
        // Siblings mostly follow each other, and a covered parent covers them all.
        let mut covered_parent = None;
        for id in ids() {
            let mut above = self.parent(id);
            if above.is_some() && above == covered_parent {
                continue;
            }
            while let Some(unknown) = above.filter(|above| marks[above.index()] == DirtyMark::Unknown) {
                path.push(unknown);
                above = self.parent(unknown);
            }
            let is_covered = above.is_some_and(|above| marks[above.index()] != DirtyMark::Clear);
            covered_parent = self.parent(id).filter(|_| is_covered);
            let mark = if is_covered { DirtyMark::Covers } else { DirtyMark::Clear };
            path.drain(..).for_each(|above| marks[above.index()] = mark);
            if !is_covered && std::mem::replace(&mut marks[id.index()], DirtyMark::Taken) != DirtyMark::Taken {
                top.push(id);
            }
        }
        top
    }

    /// Logs as moved the skinned nodes whose joints were logged from `first_moved` on.
    fn log_reskinned(&mut self, first_moved: usize) {
        if self.skinned.is_empty() {
            return;
        }
        let moved = self.log.moved.ids[first_moved..].iter().copied();
        let mut skins: Vec<_> = moved.flat_map(|id| self.skins_of_joint(id)).collect();
        // The joints of one skin mostly follow each other, so few are left to sort.
        skins.dedup();
        let skins = BTreeSet::from_iter(skins);
        let users = skins.into_iter().flat_map(|(placement, skin)| self.users_of_skin(placement, skin));
        let reskinned: Vec<NodeId> = users.collect();
        self.log.moved.ids.extend(reskinned);
    }
}
