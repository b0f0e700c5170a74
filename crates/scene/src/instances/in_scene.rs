//! Looking up a node's instances, changing them, and holding the scene to its limit.

use glam::DAffine3;

use super::Instances;
use crate::{Edit, EditError, Node, NodeId, NodeSource, Scene};

/// The most GPU instances that a scene may have, apart from its limit on nodes.
pub const MAX_INSTANCES: usize = 20_000_000;

/// What [`Edit::Instances`] holds. [`Edit::instances`] makes one.
#[derive(Clone, Debug)]
pub struct InstanceEdit {
    pub(crate) instances: Option<Instances>,
    /// The memory that an inverse does not share with the scene; zero in any other edit.
    pub(crate) bytes: usize,
}

impl Edit {
    /// The edit that sets a node's instances. Unlike [`Edit::Details`], its inverse knows how much memory it holds.
    pub fn instances(id: NodeId, instances: Option<Instances>) -> Self {
        Self::Instances(id, InstanceEdit { instances, bytes: 0 })
    }
}

impl Scene {
    /// The node's GPU instances: its own, or else its file's. `None` if its mesh is simply drawn once.
    #[inline]
    pub fn gpu_instances(&self, id: NodeId) -> Option<&Instances> {
        self.get(id)?.details.instances.as_ref().or_else(|| {
            self.source_node(id)?.instances.as_ref()?;
            let (asset, index) = self.source(id)?;
            self.asset_indices[asset.0 as usize].instances(self.asset(asset), index)
        })
    }

    /// How often the node's mesh is drawn.
    #[inline]
    pub fn instance_count(&self, id: NodeId) -> usize {
        self.gpu_instances(id).map_or(1, Instances::len)
    }

    /// Where the mesh is drawn, relative to [`Scene::mesh_world`]: once for each GPU instance, or else just once.
    pub fn instance_matrices(&self, id: NodeId) -> impl Iterator<Item = DAffine3> + '_ {
        let instances = self.gpu_instances(id);
        let once = instances.is_none().then_some(DAffine3::IDENTITY);
        once.into_iter().chain(instances.into_iter().flat_map(Instances::matrices))
    }

    /// [`Scene::instance_matrices`] as a slice. For edited instances it takes 96 bytes each until they change.
    #[inline]
    pub fn instances(&self, id: NodeId) -> &[DAffine3] {
        let own = self.get(id).and_then(|node| node.details.instances.as_ref()).map(Instances::flattened);
        own.or_else(|| self.source_node(id)?.instances.as_deref()).unwrap_or(&[DAffine3::IDENTITY])
    }

    /// How many GPU instances all the living nodes have.
    pub fn total_instances(&self) -> usize {
        self.total_instances
    }

    /// Whether the node holds scattered copies. They stand still: its source's skin and clips do not apply to it.
    #[inline]
    pub fn is_scattered(&self, id: NodeId) -> bool {
        self.get(id).and_then(|node| node.details.instances.as_ref()).is_some_and(Instances::is_scattered)
    }

    /// The node, and the siblings that show the other meshes of the same copies.
    pub fn instance_parts(&self, id: NodeId) -> Vec<NodeId> {
        let own = self.get(id).and_then(|node| node.details.instances.as_ref());
        let Some(own) = own.filter(|own| own.is_scattered() && !own.is_empty()) else { return vec![id] };
        let is_part = |&other: &NodeId| {
            self[other].transform == self[id].transform
                && self[other].details.instances.as_ref().is_some_and(|other| other.shares_copies_with(own))
        };
        self.siblings_under(self.parent(id)).iter().copied().filter(is_part).collect()
    }

    /// How many GPU instances a node adds to the scene's total when `own` are its own.
    pub(crate) fn counted_instances(&self, origin: NodeSource, own: Option<&Instances>) -> usize {
        let in_file = || {
            let NodeSource::Source { placement, index } = origin else { return None };
            Some(self.asset(self.placement(placement).asset).nodes.get(index as usize)?.instances.as_ref()?.len())
        };
        own.map(Instances::len).or_else(in_file).unwrap_or(0)
    }

    /// Brings the total up to date, unless that would pass the limit.
    pub(crate) fn count_instances(&mut self, removed: usize, added: usize) -> Result<(), EditError> {
        let total = self.total_instances - removed + added;
        if total > MAX_INSTANCES {
            return Err(EditError::TooManyInstances);
        }
        self.total_instances = total;
        Ok(())
    }

    /// Counts the instances that a living node is about to get in place of its present ones.
    pub(crate) fn recount_instances(&mut self, id: NodeId, new: Option<&Instances>) -> Result<(), EditError> {
        let Node { origin, details, .. } = self.get(id).ok_or(EditError::NoSuchNode)?;
        let [removed, added] = [details.instances.as_ref(), new].map(|own| self.counted_instances(*origin, own));
        self.count_instances(removed, added)
    }
}
