//! A disjoint-set forest with path halving (Tarjan and van Leeuwen 1984).

pub(crate) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The least member of the item's set.
    #[inline]
    pub(crate) fn find(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            let grandparent = self.0[self.0[item as usize] as usize];
            self.0[item as usize] = grandparent;
            item = grandparent;
        }
        item
    }

    #[inline]
    pub(crate) fn union(&mut self, a: u32, b: u32) {
        let [a, b] = [self.find(a), self.find(b)];
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// The number of each item's set, counting the sets by their least members, and how many there are.
    pub(crate) fn into_labels(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        for item in 0..self.0.len() {
            // A parent comes before its children, so it holds its label by now.
            let parent = self.0[item] as usize;
            self.0[item] = if parent == item { count } else { self.0[parent] };
            count += u32::from(parent == item);
        }
        (self.0, count as usize)
    }
}

/// The numbers `0..keys.len()` in groups by key, ascending within each: a counting sort.
pub(crate) struct Groups {
    starts: Vec<u32>,
    members: Vec<u32>,
}

impl Groups {
    /// Groups the positions in `keys`, each of which is below `count`.
    pub(crate) fn new(keys: &[u32], count: usize) -> Self {
        let mut starts = vec![0_u32; count + 1];
        keys.iter().for_each(|&key| starts[key as usize + 1] += 1);
        (0..count).for_each(|key| starts[key + 1] += starts[key]);
        let mut next = starts.clone();
        let mut members = vec![0; keys.len()];
        for (member, &key) in (0..).zip(keys) {
            members[next[key as usize] as usize] = member;
            next[key as usize] += 1;
        }
        Self { starts, members }
    }

    pub(crate) fn get(&self, key: usize) -> &[u32] {
        &self.members[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
