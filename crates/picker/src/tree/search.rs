//! The one traversal that every query shares: depth first, better boxes first.

use std::num::NonZero;

use prefetch_index::prefetch_index;
use smallvec::SmallVec;

use super::{Branch, Child, Quad, Tree, WORDS_PER_LINE};

/// The rank of a box that cannot matter.
pub(crate) const MISS: f64 = f64::INFINITY;
/// A limit that ends a search.
pub(crate) const STOP: f64 = f64::NEG_INFINITY;

/// What a query makes of four boxes.
pub(crate) struct Ranks {
    /// A bit for each lane that may matter, which an empty box never does.
    pub(crate) lanes: u32,
    pub(crate) values: [f64; 4],
}

/// Children that were passed over for a better sibling, with their ranks. The next to visit is last.
type Postponed = SmallVec<[(Child, f64); 32]>;

impl Tree {
    /// Visits every leaf ranked below `limit`, and returns the final limit.
    /// `visit` takes the leaf and the present limit, and returns the new one.
    pub(crate) fn search(
        &self,
        mut limit: f64,
        rank: impl Fn(&Quad) -> Ranks,
        mut visit: impl FnMut(&[u32], f64) -> f64,
    ) -> f64 {
        let branches = &*self.branches;
        let leaves = &*self.leaves;
        let mut postponed = Postponed::new();
        let mut next = Some((Child::ROOT, STOP));
        while let Some((child, least)) = next.take().or_else(|| postponed.pop()) {
            if least < limit && child.is_leaf() {
                limit = visit(&leaves[child.first as usize..][..child.words.into()], limit);
            } else if least < limit {
                let branch = &branches[child.first as usize];
                next = choose(branch, rank(&branch.boxes), &mut postponed, |child| prefetch(child, branches, leaves));
            }
        }
        limit
    }
}

/// Returns the best child that may matter, and postpones the others. It calls `prefetch` for each of them.
#[inline]
fn choose(branch: &Branch, ranks: Ranks, postponed: &mut Postponed, prefetch: impl Fn(Child)) -> Option<(Child, f64)> {
    let children = set_bits(ranks.lanes.into()).map(|lane| (branch.children[lane], ranks.values[lane]));
    let mut children = children.inspect(|&(child, _)| prefetch(child));
    let mut best = children.next()?;
    let siblings = postponed.len();
    for mut child in children {
        if child.1 < best.1 {
            std::mem::swap(&mut child, &mut best);
        }
        for sibling in &mut postponed[siblings..] {
            if sibling.1 < child.1 {
                std::mem::swap(&mut child, sibling);
            }
        }
        postponed.push(child);
    }
    Some(best)
}

/// Asks for a child's memory, so that the waits for its lines and its siblings' overlap.
#[inline]
fn prefetch(child: Child, branches: &[Branch], leaves: &[u32]) {
    let first = child.first as usize;
    let words = if child.is_leaf() { &leaves[first..] } else { bytemuck::cast_slice(&branches[first..]) };
    (0..child.lines.into()).for_each(|line: usize| prefetch_index(words, line * WORDS_PER_LINE));
}

/// The positions of the ones in `bits`, lowest first.
#[inline]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = NonZero::new(bits)?.trailing_zeros();
        bits &= bits - 1;
        Some(lowest as usize)
    })
}
