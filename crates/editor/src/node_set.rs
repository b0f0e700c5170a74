//! A set of nodes as flags by index, for tests that a query or a frame makes for every node.

use maquette_scene::NodeId;

#[derive(Clone, Debug, Default)]
pub(crate) struct NodeSet(Vec<bool>);

impl NodeSet {
    pub(crate) fn contains(&self, id: NodeId) -> bool {
        self.0.get(id.index()).copied().unwrap_or(false)
    }

    /// Says whether it is new.
    pub(crate) fn insert(&mut self, id: NodeId) -> bool {
        if self.0.len() <= id.index() {
            self.0.resize(id.index() + 1, false);
        }
        !std::mem::replace(&mut self.0[id.index()], true)
    }

    pub(crate) fn remove(&mut self, id: NodeId) {
        if let Some(flag) = self.0.get_mut(id.index()) {
            *flag = false;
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
