//! Brings world matrices and inherited flags up to date below the nodes that changed, and nowhere else.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DAffine3;
use rayon::prelude::*;

use crate::paged::PAGE;
use crate::scene::Inherited;
use crate::{NodeId, Scene, edit_pool};

/// A smaller family is not worth a copy of its parent's matrix.
const MIN_BATCHED_SIBLINGS: usize = 4;
/// Fewer than this take less time than waking the other threads.
const MIN_PARALLEL_LEAVES: usize = 8192;
const PAGES_PER_TASK: usize = 16;
const MAX_MERGED_RUNS: usize = 8;

/// A node's world matrix and inherited flags.
type NodeState = (DAffine3, Inherited);

/// Some pages of world matrices, and the flags of the same nodes.
type LeafRun<'a> = (&'a mut [Arc<[DAffine3; PAGE]>], &'a mut [Inherited]);

thread_local! {
    /// Kept between edits only for its memory: for a million leaves, fresh pages cost more than filling them.
    static SPARE_LEAVES: Cell<Leaves> = Cell::default();
}

/// Childless nodes whose parents are up to date.
#[derive(Default)]
struct Leaves {
    parents: Vec<NodeState>,
    /// Each with its position in `parents`.
    nodes: Vec<(NodeId, u32)>,
}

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
        // Leaves are most of a large scene, and nothing waits for them, so they come last and in parallel.
        let mut leaves = SPARE_LEAVES.take();
        leaves.parents.clear();
        leaves.nodes.clear();
        while let Some(id) = stack.pop() {
            let above = match self.parent(id) {
                Some(parent) => (self.worlds[parent], self.inherited[parent.index()]),
                None => (
                    DAffine3::IDENTITY,
                    Inherited { shown: self.is_root_of(id, self.shown_scene), ..Inherited::default() },
                ),
            };
            let state = self.state_under(id, &above);
            self.store_state(id, state);
            let children = &self.children[id];
            if children.len() < MIN_BATCHED_SIBLINGS {
                stack.extend(children.iter().rev());
                continue;
            }
            let parent = leaves.parents.len() as u32;
            leaves.parents.push(state);
            let first_branch = stack.len();
            for &child in children {
                match self.children[child].is_empty() {
                    true => leaves.nodes.push((child, parent)),
                    false => stack.push(child),
                }
            }
            stack[first_branch..].reverse();
        }
        self.propagate_to_leaves(&mut leaves);
        SPARE_LEAVES.set(leaves);
        self.log_reskinned(first_moved);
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

    fn propagate_to_leaves(&mut self, Leaves { parents, nodes }: &mut Leaves) {
        let Some(pool) = edit_pool::for_work(nodes.len(), MIN_PARALLEL_LEAVES) else {
            for &(id, parent) in &*nodes {
                self.store_state(id, self.state_under(id, &parents[parent as usize]));
            }
            return;
        };
        // A file's nodes come in a few ascending runs, which the stable sort merges in one pass.
        match nodes.chunk_by(|a, b| a.0 < b.0).take(MAX_MERGED_RUNS + 1).count() {
            1 => {}
            ..=MAX_MERGED_RUNS => nodes.sort_by_key(|leaf| leaf.0),
            _ => pool.install(|| nodes.par_sort_unstable_by_key(|leaf| leaf.0)),
        }
        // Each task writes its own run of pages. `state_under` reads neither table.
        let mut worlds = std::mem::take(&mut self.worlds);
        let mut flags = std::mem::take(&mut self.inherited);
        let runs = worlds.pages_mut().par_chunks_mut(PAGES_PER_TASK).zip(flags.par_chunks_mut(PAGES_PER_TASK * PAGE));
        let update_run = |(run, (pages, flags)): (usize, LeafRun<'_>)| {
            let first = run * PAGES_PER_TASK * PAGE;
            let [start, end] = [first, first + flags.len()].map(|at| nodes.partition_point(|leaf| leaf.0.index() < at));
            let mut moved = Vec::with_capacity(end - start);
            let mut altered = Vec::new();
            for &(id, parent) in &nodes[start..end] {
                let (world, inherited) = self.state_under(id, &parents[parent as usize]);
                let row = id.index() - first;
                if pages[row / PAGE][row % PAGE] != world {
                    Arc::make_mut(&mut pages[row / PAGE])[row % PAGE] = world;
                    moved.push(id);
                }
                if std::mem::replace(&mut flags[row], inherited) != inherited {
                    altered.push(id);
                }
            }
            (moved, altered)
        };
        let changes: Vec<_> = pool.install(|| runs.enumerate().map(update_run).collect());
        self.worlds = worlds;
        self.inherited = flags;
        for (moved, altered) in changes {
            self.log.moved.ids.extend(moved);
            self.log.altered.ids.extend(altered);
        }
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
        let (mut top, mut path) = (Vec::new(), Vec::new());
        for id in ids() {
            let mut above = self.parent(id);
            while let Some(unknown) = above.filter(|above| marks[above.index()] == DirtyMark::Unknown) {
                path.push(unknown);
                above = self.parent(unknown);
            }
            let is_covered = above.is_some_and(|above| marks[above.index()] != DirtyMark::Clear);
            let mark = if is_covered { DirtyMark::Covers } else { DirtyMark::Clear };
            path.drain(..).for_each(|above| marks[above.index()] = mark);
            if !is_covered && std::mem::replace(&mut marks[id.index()], DirtyMark::Taken) != DirtyMark::Taken {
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
        let mut skins: Vec<_> = moved.flat_map(|id| self.skins_of_joint(id)).collect();
        // The joints of one skin mostly follow each other, so few are left to sort.
        skins.dedup();
        let skins = BTreeSet::from_iter(skins);
        let users = skins.into_iter().flat_map(|(placement, skin)| self.users_of_skin(placement, skin));
        let reskinned: Vec<NodeId> = users.collect();
        self.log.moved.ids.extend(reskinned);
    }
}
