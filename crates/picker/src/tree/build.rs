//! Builds a tree by sorting items along a Morton curve and splitting where the codes differ (Lauterbach et al. 2009).
//!
//! An editor casts a few rays a frame but waits for every build, so a fast build is worth more than the best tree.
//! A crowded cell is sorted again on a grid of its own, which keeps detail in a huge scene as quick as any other.

use glam::{UVec3, Vec3A};
use rayon::prelude::*;

use super::{Bounds, Branch, Child, Quad, Tree};

const GRID_CELLS: f32 = 1023.0;
/// Below this many items, sharing the work costs more than it saves.
const ITEMS_PER_TASK: usize = 1 << 14;

/// A Morton code in the high half and an item's number in the low half.
type Key = u64;

impl<T> Tree<T> {
    /// A tree over the items numbered `0..count`, with at most `leaf_size` of them to a leaf.
    pub(crate) fn build(
        count: usize,
        leaf_size: usize,
        item: impl Fn(u32) -> T + Sync,
        bounds: impl Fn(T) -> Bounds + Sync,
    ) -> Self {
        let bounds_of = |number| bounds(item(number));
        let mut keys: Vec<Key> = (0..count as Key).collect();
        let mut builder = Builder { branches: Vec::with_capacity(count / leaf_size / 2 + 1), leaf_size, bounds_of };
        builder.branch(Run { first: 0, keys: &mut keys });
        builder.branches.shrink_to_fit();
        Self { branches: builder.branches, items: keys.iter().map(|&key| item(key as u32)).collect() }
    }
}

/// Consecutive sorted keys, and the position of the first among them all.
#[derive(Default)]
struct Run<'a> {
    first: usize,
    keys: &'a mut [Key],
}

struct Builder<F> {
    branches: Vec<Branch>,
    leaf_size: usize,
    bounds_of: F,
}

impl<F: Fn(u32) -> Bounds + Sync> Builder<F> {
    fn branch(&mut self, run: Run) -> Bounds {
        let at = self.branches.len();
        self.branches.push(Branch { boxes: Quad::EMPTY, children: [Child { first: 0, count: 0 }; 4] });
        let mut all = Bounds::EMPTY;
        for (lane, run) in self.quarter(run).into_iter().enumerate().filter(|(_, run)| !run.keys.is_empty()) {
            let (child, bounds) = if run.keys.len() > self.leaf_size {
                (Child { first: self.branches.len() as u32, count: 0 }, self.branch(run))
            } else {
                let boxes = run.keys.iter().map(|&key| (self.bounds_of)(key as u32));
                let leaf = Child { first: run.first as u32, count: run.keys.len() as u32 };
                (leaf, boxes.fold(Bounds::EMPTY, Bounds::union))
            };
            self.branches[at].children[lane] = child;
            self.branches[at].boxes.set(lane, bounds);
            all = all.union(bounds);
        }
        all
    }

    /// Splits the longest run until there are four. Unused lanes get empty runs.
    fn quarter<'a>(&self, run: Run<'a>) -> [Run<'a>; 4] {
        let mut runs = [run, Run::default(), Run::default(), Run::default()];
        for free in 1..4 {
            let longest = (0..free).max_by_key(|&lane| runs[lane].keys.len()).unwrap_or(0);
            if runs[longest].keys.len() < 2 {
                break;
            }
            let Run { first, keys } = std::mem::take(&mut runs[longest]);
            let middle = self.split_point(keys);
            let (low, high) = keys.split_at_mut(middle);
            runs[longest] = Run { first, keys: low };
            runs[free] = Run { first: first + middle, keys: high };
        }
        runs
    }

    fn split_point(&self, keys: &mut [Key]) -> usize {
        let differing_bit = |keys: &[Key]| ((keys[0] ^ keys[keys.len() - 1]) >> 32).checked_ilog2();
        if differing_bit(keys).is_none() && keys.len() > self.leaf_size.max(4) {
            self.sort(keys);
        }
        differing_bit(keys).map_or(keys.len() / 2, |bit| keys.partition_point(|key| key >> (32 + bit) & 1 == 0))
    }

    /// Orders the keys on a grid of cubic cells fitted to their centres.
    fn sort(&self, keys: &mut [Key]) {
        let centre = |key: Key| (self.bounds_of)(key as u32).centre();
        let span = |keys: &[Key]| {
            let centres = keys.iter().map(|&key| centre(key)).filter(|centre| centre.is_finite());
            centres.fold(Bounds::EMPTY, |all, centre| all.union(Bounds { min: centre, max: centre }))
        };
        let encode = |keys: &mut [Key], span: Bounds| {
            let cells_per_unit = GRID_CELLS / (span.max - span.min).max_element();
            for key in keys {
                *key = morton((centre(*key) - span.min) * cells_per_unit) << 32 | Key::from(*key as u32);
            }
        };
        if keys.len() <= ITEMS_PER_TASK {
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
fn morton(cell: Vec3A) -> Key {
    let mut bits = cell.as_uvec3().min(UVec3::splat(GRID_CELLS as u32));
    for (shift, mask) in [(16_u32, 0x0300_00ff_u32), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)] {
        bits = (bits | bits << shift) & mask;
    }
    Key::from(bits.x << 2 | bits.z << 1 | bits.y)
}
