//! Finds the equal items of a list.

use std::collections::HashMap;
use std::hash::Hash;

/// For each item, the position of the first one that equals it.
pub(crate) fn first_equal_positions<T: Eq + Hash>(items: impl IntoIterator<Item = T>) -> Vec<usize> {
    let items = items.into_iter();
    let mut seen = HashMap::with_capacity(items.size_hint().0);
    let mut firsts = Vec::with_capacity(items.size_hint().0);
    for (position, item) in items.enumerate() {
        firsts.push(*seen.entry(item).or_insert(position));
    }
    firsts
}
