//! Builds a tree by sorting items along a Morton curve and splitting where the codes differ (Lauterbach et al. 2009).
//!
//! An editor casts a few rays a frame but waits for every build, so a fast build is worth more than the best tree.
//! A crowded cell is sorted again on a grid of its own, which keeps detail in a huge scene as quick as any other.

use bytemuck::Zeroable;
use glam::{UVec3, Vec3A};
use rayon::prelude::*;

use super::{Bounds, Branch, Child, HugePageTable, LINES_PER_BRANCH, Quad, Tree, WORDS_PER_LINE};

const GRID_CELLS: f32 = 1023.0;
/// Up to this many items, sharing the work costs more than it saves.
const MAX_SERIAL_SORT_ITEMS: usize = 1 << 18;
const ITEMS_PER_TASK: usize = 1 << 14;
/// A subtree of up to this many branches is fetched from memory at once, which saves a wait on the way down.
const MAX_PREFETCHED_BRANCHES: usize = 8;

/// A Morton code in the high half and an item's number in the low half.
type SortKey = u64;

/// The numbers of a leaf's items.
pub(crate) type Members<'a> = std::iter::Map<std::slice::Iter<'a, SortKey>, fn(&SortKey) -> u32>;

impl Tree {
    /// A tree with one leaf for each box, which holds that box's index.
    pub(crate) fn of_boxes(boxes: &[Bounds]) -> Self {
        let bounds_of = |item: u32| boxes[item as usize];
        Self::build(boxes.len(), 1, bounds_of, |item, leaves| {
            leaves.extend(item);
            bounds_of(leaves[leaves.len() - 1])
        })
    }

    /// A tree over the items numbered `0..count`, with at most `leaf_size` of them to a leaf.
    /// `pack` appends at least one word for a leaf, and returns its box.
    pub(crate) fn build(
        count: usize,
        leaf_size: usize,
        bounds_of: impl Fn(u32) -> Bounds + Sync,
        pack: impl Fn(Members, &mut Vec<u32>) -> Bounds + Sync,
    ) -> Self {
        let branches = Vec::with_capacity(count / leaf_size + 1);
        let mut builder = Builder { branches, leaves: Vec::with_capacity(count), leaf_size, bounds_of, pack };
        builder.branch(&mut (0..count as SortKey).collect::<Vec<_>>());
        builder.leaves.shrink_to_fit();
        Self { branches: HugePageTable::Heap(builder.branches), leaves: HugePageTable::Heap(builder.leaves) }
    }
}

struct Builder<B, P> {
    branches: Vec<Branch>,
    leaves: Vec<u32>,
    leaf_size: usize,
    bounds_of: B,
    pack: P,
}

impl<B: Fn(u32) -> Bounds + Sync, P: Fn(Members, &mut Vec<u32>) -> Bounds + Sync> Builder<B, P> {
    fn branch(&mut self, keys: &mut [SortKey]) -> (Child, Bounds) {
        let at = self.branches.len();
        self.branches.push(Branch::zeroed());
        let mut children = [Child::ROOT; 4];
        let mut boxes = [Bounds::EMPTY; 4];
        for (lane, run) in self.quarter(keys).into_iter().enumerate().filter(|(_, run)| !run.is_empty()) {
            (children[lane], boxes[lane]) = if run.len() > self.leaf_size { self.branch(run) } else { self.leaf(run) };
        }
        self.branches[at] = Branch { boxes: Quad::new(boxes), children };
        let subtree_size = self.branches.len() - at;
        let lines = LINES_PER_BRANCH * if subtree_size <= MAX_PREFETCHED_BRANCHES { subtree_size } else { 1 };
        let all = boxes.into_iter().fold(Bounds::EMPTY, Bounds::union);
        (Child { first: at as u32, words: 0, lines: lines as u16 }, all)
    }

    #[inline]
    fn leaf(&mut self, keys: &[SortKey]) -> (Child, Bounds) {
        let first = self.leaves.len();
        let bounds = (self.pack)(keys.iter().map(|&key| key as u32), &mut self.leaves);
        let words = self.leaves.len() - first;
        let lines = (first % WORDS_PER_LINE + words).div_ceil(WORDS_PER_LINE);
        (Child { first: first as u32, words: words as u16, lines: lines as u16 }, bounds)
    }

    /// Splits the longest run of keys until there are four. Unused lanes get empty runs.
    fn quarter<'a>(&self, keys: &'a mut [SortKey]) -> [&'a mut [SortKey]; 4] {
        if keys.len() <= 4 {
            let mut singles = keys.chunks_mut(1);
            return std::array::from_fn(|_| singles.next().unwrap_or_default());
        }
        let mut runs = [keys, &mut [], &mut [], &mut []];
        for free in 1..4 {
            let longest = (0..free).max_by_key(|&lane| runs[lane].len()).unwrap_or(0);
            let run = std::mem::take(&mut runs[longest]);
            let middle = self.split_point(run);
            (runs[longest], runs[free]) = run.split_at_mut(middle);
        }
        runs
    }

    /// Where the highest differing bit of the codes changes. Keys of one cell are sorted afresh first.
    fn split_point(&self, keys: &mut [SortKey]) -> usize {
        let differing_bit = |keys: &[SortKey]| ((keys[0] ^ keys[keys.len() - 1]) >> 32).checked_ilog2();
        if differing_bit(keys).is_none() && keys.len() > self.leaf_size.max(4) {
            self.sort(keys);
        }
        differing_bit(keys).map_or(keys.len() / 2, |bit| keys.partition_point(|key| key >> (32 + bit) & 1 == 0))
    }

    /// Orders the keys on a grid of cubic cells fitted to their centres.
    fn sort(&self, keys: &mut [SortKey]) {
        let centre = |key: SortKey| (self.bounds_of)(key as u32).centre();
        let span = |keys: &[SortKey]| {
            let centres = keys.iter().map(|&key| centre(key)).filter(|centre| centre.is_finite());
            centres.fold(Bounds::EMPTY, |all, centre| all.union(Bounds { min: centre, max: centre }))
        };
        let encode = |keys: &mut [SortKey], span: Bounds| {
            let cells_per_unit = GRID_CELLS / (span.max - span.min).max_element();
            for key in keys {
                *key = morton((centre(*key) - span.min) * cells_per_unit) << 32 | SortKey::from(*key as u32);
            }
        };
        if keys.len() <= MAX_SERIAL_SORT_ITEMS {
            encode(keys, span(keys));
            keys.sort_unstable();
        } else {
            let span = keys.par_chunks(ITEMS_PER_TASK).map(span).reduce(|| Bounds::EMPTY, Bounds::union);
            keys.par_chunks_mut(ITEMS_PER_TASK).for_each(|keys| encode(keys, span));
            keys.par_sort_unstable();
        }
    }
}

/// Interleaves ten bits of each coordinate.
fn morton(cell: Vec3A) -> SortKey {
    let mut bits = cell.as_uvec3().min(UVec3::splat(GRID_CELLS as u32));
    for (shift, mask) in [(16_u32, 0x0300_00ff_u32), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)] {
        bits = (bits | bits << shift) & mask;
    }
    SortKey::from(bits.x << 2 | bits.z << 1 | bits.y)
}
