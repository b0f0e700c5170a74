//! Which of the primary asset's scenes a root is in. glTF lets several scenes list the same root.

use crate::asset_index::MultiMap;
use crate::{NodeId, NodeSource, Scene};

/// Where a root's scenes are recorded.
enum Membership<'a> {
    /// The scenes are listed on the node.
    Assigned(&'a [u32]),
    /// The scenes are in the file's own lists, under this node index.
    Listed(&'a MultiMap, u32),
}

impl Scene {
    /// Whether `id` is a root of the primary asset's scene number `file_scene`.
    pub fn is_root_of(&self, id: NodeId, file_scene: u32) -> bool {
        match self.membership(id) {
            Some(Membership::Assigned(scenes)) => scenes.contains(&file_scene) || self.primary.is_none(),
            Some(Membership::Listed(scenes_of_root, index)) => scenes_of_root.contains(index, file_scene),
            None => false,
        }
    }

    /// The primary asset's scenes that `id` is a root of, ascending. Empty for a node that has a parent.
    pub fn scenes_of_root(&self, id: NodeId) -> Vec<u32> {
        match self.membership(id) {
            Some(Membership::Assigned(scenes)) => {
                scenes.iter().copied().filter(|&scene| self.has_file_scene(scene)).collect()
            }
            Some(Membership::Listed(scenes_of_root, index)) => scenes_of_root.get(index).collect(),
            None => Vec::new(),
        }
    }

    fn has_file_scene(&self, index: u32) -> bool {
        (index as usize) < self.primary_asset().map_or(1, |asset| asset.scenes.len().max(1))
    }

    /// `None` unless `id` is a root. Assigned scenes count only while the file still has one of them.
    fn membership(&self, id: NodeId) -> Option<Membership<'_>> {
        let node = self.get(id).filter(|node| node.slot.parent.is_none())?;
        let Some(primary) = self.primary else { return Some(Membership::Assigned(&[0])) };
        let assigned = [node.slot.file_scene.as_slice(), node.details.file_scenes.as_deref().unwrap_or_default()];
        if let Some(scenes) = assigned.into_iter().find(|scenes| scenes.iter().any(|&one| self.has_file_scene(one))) {
            return Some(Membership::Assigned(scenes));
        }
        let asset_id = self.placement(primary).asset;
        let asset = self.asset(asset_id);
        Some(match node.origin {
            NodeSource::Source { placement, index }
                if placement == primary && asset.nodes[index as usize].parent.is_none() =>
            {
                Membership::Listed(&self.asset_indices[asset_id.0 as usize].scenes_of_root, index)
            }
            _ => Membership::Assigned(std::slice::from_ref(&asset.default_scene)),
        })
    }
}
