//! A tree whose items move. A move mends only the boxes above its item, so its cost does not follow the item count.

use super::{Bounds, Tree};

/// A branch, and a lane in it.
type Place = (u32, u8);

#[derive(Debug)]
pub(crate) struct MovingTree {
    tree: Tree,
    item_places: Vec<Place>,
    branch_places: Vec<Place>,
    extent_when_built: f64,
    moves_unchecked: usize,
}

impl MovingTree {
    pub(crate) fn build(boxes: &[Bounds]) -> Self {
        let bounds_of = |item: u32| boxes[item as usize];
        let tree = Tree::build(boxes.len(), 1, bounds_of, |item, leaves| {
            leaves.extend(item);
            bounds_of(leaves[leaves.len() - 1])
        });
        let mut item_places = vec![(0, 0); boxes.len()];
        let mut branch_places = vec![(0, 0); tree.branches.len()];
        for (at, branch) in (0..).zip(tree.branches.iter()) {
            for (lane, child) in (0..).zip(branch.children) {
                match child.words {
                    0 => branch_places[child.first as usize] = (at, lane),
                    _ => item_places[tree.leaves[child.first as usize] as usize] = (at, lane),
                }
            }
        }
        Self { extent_when_built: extent(&tree), tree, item_places, branch_places, moves_unchecked: 0 }
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    pub(crate) fn set(&mut self, item: usize, mut bounds: Bounds) {
        self.moves_unchecked += 1;
        let (mut branch, mut lane) = self.item_places[item];
        loop {
            let boxes = &mut self.tree.branches[branch as usize].boxes;
            let before = boxes.bounds();
            boxes.set(lane.into(), bounds);
            bounds = boxes.bounds();
            if branch == 0 || bounds == before {
                return;
            }
            (branch, lane) = self.branch_places[branch as usize];
        }
    }

    /// Whether moves have scattered neighbours so far that building anew would pay. It looks only now and then.
    pub(crate) fn is_worn(&mut self) -> bool {
        if self.moves_unchecked < self.item_places.len() / 4 {
            return false;
        }
        self.moves_unchecked = 0;
        extent(&self.tree) > 2.0 * self.extent_when_built
    }
}

/// The sum of the branches' diagonals.
fn extent(tree: &Tree) -> f64 {
    let boxes = tree.branches.iter().map(|branch| branch.boxes.bounds().widened());
    boxes.filter(|bounds| !bounds.is_empty()).map(|bounds| bounds.size().length()).sum()
}
