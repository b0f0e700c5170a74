//! A tree whose items move.
//!
//! A few moves refit only the boxes above their items, so their cost does not follow the item count. Many moves are
//! refitted in one pass over all the branches.

use glam::DVec3;

use super::{Bounds, Tree};

/// About how many branches a pass refits in the time of one climb to the root.
const CLIMB_COST: usize = 8;

/// A branch, and a lane in it.
type BranchLocation = (u32, u8);

#[derive(Debug)]
pub(crate) struct DynamicTree {
    tree: Tree,
    item_places: Vec<BranchLocation>,
    branch_places: Vec<BranchLocation>,
    /// Branches with a moved item, which their parents do not know of yet.
    dirty: Vec<u32>,
    extent_when_built: f64,
    moves_unchecked: usize,
}

impl DynamicTree {
    pub(crate) fn build(boxes: &[Bounds]) -> Self {
        let tree = Tree::of_boxes(boxes);
        let mut item_places = vec![(0, 0); boxes.len()];
        let mut branch_places = vec![(0, 0); tree.branches.len()];
        for (at, branch) in (0..).zip(tree.branches.iter()) {
            for (lane, child) in (0..).zip(branch.children) {
                if child.is_leaf() {
                    item_places[tree.leaves[child.first as usize] as usize] = (at, lane);
                } else {
                    branch_places[child.first as usize] = (at, lane);
                }
            }
        }
        Self {
            extent_when_built: extent(&tree),
            tree,
            item_places,
            branch_places,
            dirty: Vec::new(),
            moves_unchecked: 0,
        }
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Gives an item a new box. The tree is not fit to search until [`DynamicTree::refit`].
    pub(crate) fn set(&mut self, item: usize, bounds: Bounds) {
        let (branch, lane) = self.item_places[item];
        self.tree.branches[branch as usize].boxes.set(lane.into(), bounds);
        self.dirty.push(branch);
    }

    /// Refits the boxes above the items that were set.
    pub(crate) fn refit(&mut self) {
        self.moves_unchecked += self.dirty.len();
        let branches = &mut *self.tree.branches;
        let count = branches.len();
        // Returns the parent if that changed.
        let mut refit_parent = |branch: usize| {
            let (parent, lane) = self.branch_places[branch];
            let bounds = branches[branch].boxes.bounds();
            let boxes = &mut branches[parent as usize].boxes;
            let has_changed = boxes.get(lane.into()) != bounds;
            boxes.set(lane.into(), bounds);
            has_changed.then_some(parent)
        };
        if self.dirty.len() * CLIMB_COST > count {
            (1..count).rev().for_each(|branch| _ = refit_parent(branch));
        } else {
            for mut branch in self.dirty.iter().copied() {
                while branch != 0
                    && let Some(parent) = refit_parent(branch as usize)
                {
                    branch = parent;
                }
            }
        }
        self.dirty.clear();
    }

    /// Whether moves have scattered neighbours so far that building anew would pay. It looks only now and then.
    pub(crate) fn needs_rebuild(&mut self) -> bool {
        if self.moves_unchecked < self.item_places.len() / 4 {
            return false;
        }
        self.moves_unchecked = 0;
        extent(&self.tree) > 2.0 * self.extent_when_built
    }
}

/// The sum of the branches' diagonals.
fn extent(tree: &Tree) -> f64 {
    let diagonal = |Bounds { min, max }| (max.as_dvec3() - min.as_dvec3()).max(DVec3::ZERO).length();
    tree.branches.iter().map(|branch| diagonal(branch.boxes.bounds())).sum()
}
