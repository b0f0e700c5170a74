//! A set of nodes as bits by index, for tests that a query or a frame makes for every node.

use maquette_scene::NodeId;

#[derive(Clone, Debug, Default)]
pub(crate) struct NodeSet(Vec<u64>);

/// The position of a node's word, and its bit there.
fn word_and_bit(id: NodeId) -> (usize, u64) {
    (id.index() / 64, 1 << (id.index() % 64))
}

impl NodeSet {
    pub(crate) fn contains(&self, id: NodeId) -> bool {
        let (word, bit) = word_and_bit(id);
        self.0.get(word).is_some_and(|word| word & bit != 0)
    }

    /// Inserts a node, and says whether it is new.
    pub(crate) fn insert(&mut self, id: NodeId) -> bool {
        let (word, bit) = word_and_bit(id);
        if self.0.len() <= word {
            self.0.resize(word + 1, 0);
        }
        let is_new = self.0[word] & bit == 0;
        self.0[word] |= bit;
        is_new
    }

    /// Inserts nodes that lead up the hierarchy, until one is present already. So paths that meet are walked once.
    pub(crate) fn insert_path(&mut self, path: impl IntoIterator<Item = NodeId>) {
        for id in path {
            if !self.insert(id) {
                break;
            }
        }
    }

    pub(crate) fn remove(&mut self, id: NodeId) {
        let (word, bit) = word_and_bit(id);
        if let Some(word) = self.0.get_mut(word) {
            *word &= !bit;
        }
    }
}

impl FromIterator<NodeId> for NodeSet {
    fn from_iter<Ids: IntoIterator<Item = NodeId>>(ids: Ids) -> Self {
        let mut set = Self::default();
        for id in ids {
            set.insert(id);
        }
        set
    }
}
