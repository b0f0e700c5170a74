//! A four-wide bounding volume hierarchy over any items, used for both levels.
//!
//! It knows nothing of rays. A query ranks boxes by a lower bound on what it minimises (distance along a ray, distance
//! on screen, height of fall), and [`Tree::search`] visits the items that could still beat the best so far.

mod boxes;
mod build;
mod refit;
mod search;
mod table;

use bytemuck::{Pod, Zeroable};
use maquette_geom::Aabb;

pub(crate) use boxes::{Bounds, Quad, narrowed};
pub(crate) use build::Members;
pub(crate) use refit::DynamicTree;
pub(crate) use search::{MISS, Ranks, STOP, set_bits};
use table::HugePageTable;

const WORDS_PER_LINE: usize = 16;
const LINES_PER_BRANCH: usize = 2;

/// What a lane's box holds: a leaf in [`Tree::leaves`], or a branch in [`Tree::branches`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Child {
    first: u32,
    /// The length of a leaf, and zero for a branch.
    words: u16,
    /// How many cache lines from `first` to ask for before a visit.
    lines: u16,
}

impl Child {
    /// The root branch. An unused lane holds it too, behind an empty box.
    const ROOT: Self = Self { first: 0, words: 0, lines: 0 };

    fn is_leaf(self) -> bool {
        self.words > 0
    }
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(128))]
struct Branch {
    boxes: Quad,
    children: [Child; 4],
}

#[derive(Debug)]
pub(crate) struct Tree {
    /// The branches, each followed by all its descendants. There is a root even in an empty tree.
    branches: HugePageTable<Branch>,
    /// The leaves, in whatever form their builder gave them.
    leaves: HugePageTable<u32>,
}

impl Tree {
    /// Makes a large tree quicker to search, for the price of one copy.
    pub(crate) fn in_huge_pages(self) -> Self {
        Self { branches: self.branches.in_huge_pages(), leaves: self.leaves.in_huge_pages() }
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.branches[0].boxes.bounds().widened()
    }
}
