//! A slab whose entries can also be looked up by key.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, Index, IndexMut};
use std::sync::Arc;

use foldhash::HashMap;

/// An `Arc` compared by its address. Holding it keeps the address from being reused.
#[derive(Debug)]
pub(crate) struct ByAddress<T>(pub(crate) Arc<T>);

impl<T> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for ByAddress<T> {}

impl<T> Hash for ByAddress<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl<T> Deref for ByAddress<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Each entry has a small number that stays the same until it is removed, so that GPU tables can refer to it.
pub(crate) struct KeyedSlab<K, V> {
    numbers: HashMap<K, u32>,
    entries: Vec<Option<(K, V)>>,
    vacant: Vec<u32>,
}

impl<K, V> Default for KeyedSlab<K, V> {
    fn default() -> Self {
        Self { numbers: HashMap::default(), entries: Vec::new(), vacant: Vec::new() }
    }
}

impl<K: Clone + Eq + Hash, V> KeyedSlab<K, V> {
    pub(crate) fn find(&self, key: &K) -> Option<u32> {
        self.numbers.get(key).copied()
    }

    pub(crate) fn find_or_add(&mut self, key: K, make: impl FnOnce(&K) -> V) -> u32 {
        *self.numbers.entry(key).or_insert_with_key(|key| {
            let number = self.vacant.pop().unwrap_or_else(|| {
                self.entries.push(None);
                self.entries.len() as u32 - 1
            });
            self.entries[number as usize] = Some((key.clone(), make(key)));
            number
        })
    }

    pub(crate) fn key(&self, number: u32) -> &K {
        &self.entries[number as usize].as_ref().expect("the slot is in use").0
    }

    /// One more than the greatest number that has been given out.
    pub(crate) fn limit(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (u32, &K, &V)> {
        (0..).zip(&self.entries).filter_map(|(number, entry)| entry.as_ref().map(|(key, value)| (number, key, value)))
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (&K, &mut V)> {
        self.entries.iter_mut().flatten().map(|(key, value)| (&*key, value))
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(u32, &K, &mut V) -> bool) {
        for (number, entry) in (0..).zip(&mut self.entries) {
            if let Some((key, _)) = entry.take_if(|(key, value)| !keep(number, key, value)) {
                self.numbers.remove(&key);
                self.vacant.push(number);
            }
        }
    }
}

impl<K, V> Index<u32> for KeyedSlab<K, V> {
    type Output = V;

    fn index(&self, number: u32) -> &V {
        &self.entries[number as usize].as_ref().expect("the slot is in use").1
    }
}

impl<K, V> IndexMut<u32> for KeyedSlab<K, V> {
    fn index_mut(&mut self, number: u32) -> &mut V {
        &mut self.entries[number as usize].as_mut().expect("the slot is in use").1
    }
}
