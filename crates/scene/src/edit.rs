//! Reversible edits. Each returns its inverse, which holds the old values, so undo never recomputes anything.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::mem::{replace, size_of};
use std::sync::Arc;

use crate::changes::ChangeLog;
use crate::index::CompactParent;
use crate::{
    AssetId, ClipChoice, ClipId, ClipProperties, InstanceEdit, Lighting, Material, MaterialId, ModelId, Node, NodeId,
    NodeProperties, ParentLink, Scene, Transform, VariantChanges,
};

/// One change to a scene, for [`Scene::apply`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Edit {
    /// Brings reserved or removed ids to life. Parents come before their children.
    Insert(Vec<(NodeId, Node)>),
    /// Removes a node and its descendants.
    Remove(NodeId),
    /// Sets a node's local transform.
    Transform(NodeId, Transform),
    /// Reparents or reorders. The local transform stays as it is.
    Place(NodeId, ParentLink),
    /// Sets all of a node's details.
    Details(NodeId, Box<NodeProperties>),
    /// Sets a node's GPU instances. See [`Edit::instances`].
    Instances(NodeId, InstanceEdit),
    /// Sets a material's values. `None` returns a source material to its file's, and removes a made one.
    Material(MaterialId, Option<Arc<Material>>),
    /// Chooses one of an asset's material variants.
    Variant(AssetId, Option<u32>),
    /// Swaps in a whole other scene, as after a reload. Node ids do not carry over.
    Replace(Box<Scene>),
    /// Sets how the scene is lit.
    Lighting(Box<Lighting>),
    /// Sets a clip's properties. `None` returns a file's clip to how it was, and removes a made one.
    Clip(ClipId, Option<Arc<ClipProperties>>),
    /// Chooses the clip that a model plays.
    ClipChoice(ModelId, Option<ClipChoice>),
    /// Sets the transform that a node shows for its next key, until the playhead moves. It is never saved.
    Pose(NodeId, Option<Box<Transform>>),
    /// Sets the made, renamed and deleted variants.
    Variants(Box<VariantChanges>),
}

/// Why a batch of edits was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The node, or the parent that it is to have, is not alive.
    #[error("the node no longer exists")]
    NoSuchNode,
    /// [`Edit::Insert`] needs ids from [`Scene::reserve_id`] that are not alive.
    #[error("the node's id is in use or was never reserved")]
    BadId,
    /// [`Edit::Place`] would put a node below itself.
    #[error("a node cannot become the parent of itself or of one of its ancestors")]
    Cycle,
    /// A transform or an order holds NaN or infinity.
    #[error("the result is too large to hold")]
    NotFinite,
    /// The scene would pass [`crate::MAX_INSTANCES`].
    #[error("a scene holds at most 20 million instances")]
    TooManyInstances,
}

impl Edit {
    /// Roughly how much memory the edit holds, for bounding a history.
    pub fn size_in_bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Insert(nodes) => {
                    let bytes = |details: &NodeProperties| {
                        details.derived_bytes()
                            + details.track_bytes()
                            + details.instances.as_ref().map_or(0, |list| list.bytes_beyond(None))
                    };
                    nodes.iter().map(|entry| size_of_val(entry) + bytes(&entry.1.details)).sum()
                }
                Self::Details(_, details) => {
                    size_of::<NodeProperties>() + details.derived_bytes() + details.track_bytes()
                }
                Self::Clip(_, Some(clip)) => clip.size_in_bytes(),
                Self::Instances(_, edit) => edit.bytes,
                Self::Material(..) => size_of::<Material>(),
                Self::Replace(scene) => scene.size_in_bytes(),
                _ => 0,
            }
    }
}

/// Work put off to the end of a batch, so that it is done once however many edits ask for it.
#[derive(Default)]
struct Pending {
    /// Parents whose child list may be out of order or hold former children.
    unsorted_parents: HashSet<Option<NodeId>>,
    stale: Vec<NodeId>,
    /// Nodes, keys or clips changed, so the pose must be sampled again.
    changes_clips: bool,
    /// The assets that lost or gained a clip.
    animated_assets: BTreeSet<AssetId>,
}

impl Scene {
    /// Applies all of `edits` or none, and returns the batch that undoes them.
    pub fn apply(&mut self, edits: Vec<Edit>) -> Result<Vec<Edit>, EditError> {
        let mut pending = Pending::default();
        let mut inverse = Vec::with_capacity(edits.len());
        let outcome = edits.into_iter().try_for_each(|edit| self.apply_one(edit, &mut pending, &mut inverse));
        inverse.reverse();
        if outcome.is_err() {
            for edit in inverse.drain(..) {
                let rolled_back = self.apply_one(edit, &mut pending, &mut Vec::new());
                debug_assert!(rolled_back.is_ok());
            }
        }
        self.finish_batch(&mut pending);
        outcome.map(|()| inverse)
    }

    /// Whether applying `edit` would change nothing.
    pub fn is_no_op(&self, edit: &Edit) -> bool {
        match edit {
            Edit::Insert(nodes) => nodes.is_empty(),
            Edit::Remove(_) | Edit::Replace(_) => false,
            Edit::Transform(id, transform) => self.get(*id).is_some_and(|node| node.transform == *transform),
            Edit::Place(id, slot) => self.get(*id).is_some_and(|node| node.slot == *slot),
            Edit::Details(id, details) => self.get(*id).is_some_and(|node| node.details == **details),
            Edit::Instances(id, edit) => self.get(*id).is_some_and(|node| node.details.instances == edit.instances),
            Edit::Material(id, material) => {
                self.materials.get(id) == material.as_ref() || self.material(*id) == material.as_ref()
            }
            Edit::Lighting(lighting) => self.lighting == **lighting,
            Edit::Variant(asset, variant) => self.variant(*asset) == *variant,
            Edit::Clip(id, clip) => self.clips.edited.get(id) == clip.as_ref(),
            Edit::ClipChoice(model, choice) => self.clips.choices.get(model) == choice.as_ref(),
            Edit::Pose(id, transform) => self.pose.held.get(id) == transform.as_deref(),
            Edit::Variants(changes) => self.variant_changes == **changes,
        }
    }

    fn apply_one(&mut self, edit: Edit, pending: &mut Pending, inverse: &mut Vec<Edit>) -> Result<(), EditError> {
        let undo = match edit {
            Edit::Insert(nodes) => return self.insert(nodes, pending, inverse),
            Edit::Remove(id) => self.remove(id, pending)?,
            Edit::Place(id, slot) => self.place(id, slot, pending)?,
            Edit::Transform(_, transform) if !transform.is_finite() => return Err(EditError::NotFinite),
            Edit::Transform(id, transform) => {
                let old = replace(&mut self.node_mut(id)?.transform, transform);
                pending.stale.extend((old != transform).then_some(id));
                Edit::Transform(id, old)
            }
            Edit::Details(id, mut details) => {
                self.recount_instances(id, details.instances.as_ref())?;
                std::mem::swap(&mut self.node_mut(id)?.details, &mut details);
                let inherited = |details: &NodeProperties| [details.hidden, details.invisible, details.locked];
                if inherited(&details) != inherited(&self[id].details) {
                    pending.stale.push(id);
                }
                if details.file_scenes != self[id].details.file_scenes {
                    pending.unsorted_parents.insert(self[id].slot.parent);
                    pending.stale.push(id);
                }
                self.unindex_content(id, &details);
                self.index_content(id);
                pending.changes_clips |= details.tracks != self[id].details.tracks;
                if details.weights != self[id].details.weights {
                    self.log.moved.ids.push(id);
                }
                if details.rig != self[id].details.rig {
                    pending.stale.push(id);
                    let reskinned: Vec<NodeId> = self.skinned_by(id).collect();
                    self.log.moved.ids.extend(reskinned);
                }
                self.log.altered.ids.push(id);
                Edit::Details(id, details)
            }
            Edit::Instances(id, InstanceEdit { instances, .. }) => {
                self.recount_instances(id, instances.as_ref())?;
                let old = replace(&mut self.node_mut(id)?.details.instances, instances);
                let bytes = old.as_ref().map_or(0, |old| old.bytes_beyond(self[id].details.instances.as_ref()));
                // Clips do not move a scattered node.
                pending.stale.extend(self.playhead().map(|_| id));
                self.skinned.remove(&id);
                self.index_content(id);
                self.log.altered.ids.push(id);
                Edit::Instances(id, InstanceEdit { instances: old, bytes })
            }
            Edit::Material(id, material) => {
                self.log.materials += 1;
                Edit::Material(id, set_entry(&mut self.materials, id, material))
            }
            Edit::Variant(asset, variant) => {
                self.log_variant_change();
                Edit::Variant(asset, set_entry(&mut self.variants, asset, variant))
            }
            Edit::Lighting(lighting) if !lighting.is_finite() => return Err(EditError::NotFinite),
            Edit::Lighting(lighting) => {
                self.log.lighting += 1;
                Edit::Lighting(Box::new(replace(&mut self.lighting, *lighting)))
            }
            Edit::Clip(_, Some(clip)) if !clip.is_finite() => return Err(EditError::NotFinite),
            Edit::Clip(id, clip) => {
                let played =
                    |scene: &Self| scene.clip_animation(id).filter(|_| scene.has_clip(id)).map(|entry| entry.0);
                let before = played(self);
                let old = set_entry(&mut self.clips.edited, id, clip);
                if before != played(self) {
                    pending.animated_assets.extend(before.into_iter().chain(played(self)));
                }
                pending.changes_clips = true;
                Edit::Clip(id, old)
            }
            Edit::ClipChoice(_, Some(choice)) if !choice.is_finite() => return Err(EditError::NotFinite),
            Edit::ClipChoice(model, choice) => {
                pending.changes_clips = true;
                Edit::ClipChoice(model, set_entry(&mut self.clips.choices, model, choice))
            }
            Edit::Pose(_, Some(transform)) if !transform.is_finite() => return Err(EditError::NotFinite),
            Edit::Pose(id, transform) => {
                pending.stale.push(id);
                Edit::Pose(id, set_entry(&mut self.pose.held, id, transform.map(|boxed| *boxed)).map(Box::new))
            }
            Edit::Variants(changes) => {
                self.log_variant_change();
                Edit::Variants(Box::new(replace(&mut self.variant_changes, *changes)))
            }
            Edit::Replace(mut other) => {
                self.finish_batch(pending);
                std::mem::swap(self, &mut other);
                self.log = ChangeLog::default();
                Edit::Replace(other)
            }
        };
        inverse.push(undo);
        Ok(())
    }

    fn node_mut(&mut self, id: NodeId) -> Result<&mut Node, EditError> {
        if id.index() >= self.id_limit() {
            return Err(EditError::NoSuchNode);
        }
        self.nodes[id].as_mut().ok_or(EditError::NoSuchNode)
    }

    /// Adds the removal of each new subtree to `inverse`.
    fn insert(
        &mut self,
        nodes: Vec<(NodeId, Node)>,
        pending: &mut Pending,
        inverse: &mut Vec<Edit>,
    ) -> Result<(), EditError> {
        pending.changes_clips = true;
        // Depth-first input keeps the new ancestors of each node on this path.
        let mut path: Vec<NodeId> = Vec::new();
        for (id, node) in nodes {
            if id.index() >= self.id_limit() || self.contains(id) {
                return Err(EditError::BadId);
            }
            self.check_slot(&node.slot)?;
            if !node.transform.is_finite() {
                return Err(EditError::NotFinite);
            }
            self.count_instances(0, self.counted_instances(node.origin, node.details.instances.as_ref()))?;
            let slot = node.slot;
            while path.pop_if(|last| Some(*last) != slot.parent).is_some() {}
            if path.is_empty() {
                inverse.push(Edit::Remove(id));
                pending.stale.push(id);
            }
            path.push(id);
            self.nodes[id] = Some(node);
            self.index.parents[id.index()] = CompactParent::new(slot.parent);
            self.node_count += 1;
            self.link(id, &slot, pending);
            self.index_content(id);
            if let Some(isolated) = self.isolated.as_mut().filter(|_| path.len() == 1) {
                isolated.insert(id);
            }
            self.log.altered.ids.push(id);
        }
        Ok(())
    }

    fn remove(&mut self, id: NodeId, pending: &mut Pending) -> Result<Edit, EditError> {
        let parent = self.node_mut(id)?.slot.parent;
        pending.unsorted_parents.insert(parent);
        pending.changes_clips = true;
        let mut removed = Vec::new();
        let mut stack = vec![(id, parent)];
        while let Some((id, parent)) = stack.pop() {
            // An unsorted list may still name a node that has left it.
            let Some(node) = self.nodes[id].take_if(|node| node.slot.parent == parent) else { continue };
            let children = std::mem::take(&mut self.children[id]);
            stack.extend(children.into_iter().rev().map(|child| (child, Some(id))));
            self.inherited[id.index()] = Default::default();
            self.index.parents[id.index()] = CompactParent::NOT_ALIVE;
            self.node_count -= 1;
            self.total_instances -= self.counted_instances(node.origin, node.details.instances.as_ref());
            self.unindex_content(id, &node.details);
            self.log.altered.ids.push(id);
            removed.push((id, node));
        }
        Ok(Edit::Insert(removed))
    }

    fn place(&mut self, id: NodeId, slot: ParentLink, pending: &mut Pending) -> Result<Edit, EditError> {
        self.check_slot(&slot)?;
        if slot.parent.is_some_and(|parent| self.lineage(parent).any(|above| above == id)) {
            return Err(EditError::Cycle);
        }
        let old = replace(&mut self.node_mut(id)?.slot, slot);
        self.index.parents[id.index()] = CompactParent::new(slot.parent);
        // What is taken out of an isolated subtree stays in view.
        if let Some(isolated) = self.isolated.as_mut().filter(|_| self.inherited[id.index()].inside_isolation) {
            isolated.insert(id);
        }
        pending.unsorted_parents.insert(old.parent);
        pending.stale.push(id);
        self.link(id, &slot, pending);
        self.log.altered.ids.push(id);
        Ok(Edit::Place(id, old))
    }

    fn check_slot(&self, slot: &ParentLink) -> Result<(), EditError> {
        if slot.parent.is_some_and(|parent| !self.contains(parent)) {
            return Err(EditError::NoSuchNode);
        }
        if slot.order.is_finite() { Ok(()) } else { Err(EditError::NotFinite) }
    }

    fn link(&mut self, id: NodeId, slot: &ParentLink, pending: &mut Pending) {
        let last = self.siblings_under(slot.parent).last();
        if last.is_some_and(|&last| self.get(last).is_none_or(|last| last.slot.order >= slot.order)) {
            pending.unsorted_parents.insert(slot.parent);
        }
        self.siblings_mut(slot.parent).push(id);
    }

    fn siblings_mut(&mut self, parent: Option<NodeId>) -> &mut Vec<NodeId> {
        parent.map_or(&mut self.roots, |parent| &mut self.children[parent])
    }

    fn finish_batch(&mut self, pending: &mut Pending) {
        for parent in pending.unsorted_parents.drain() {
            let mut siblings = std::mem::take(self.siblings_mut(parent));
            siblings.retain(|&id| self.get(id).is_some_and(|node| node.slot.parent == parent));
            // Roots of different scenes may share an order. Their ids would not sort alike once the scene is reopened.
            let tie = |id: NodeId| (self[id].slot.file_scene, self[id].details.file_scenes.as_deref(), id);
            siblings
                .sort_by(|&a, &b| self[a].slot.order.total_cmp(&self[b].slot.order).then_with(|| tie(a).cmp(&tie(b))));
            siblings.dedup();
            *self.siblings_mut(parent) = siblings;
        }
        std::mem::take(&mut pending.animated_assets).into_iter().for_each(|asset| self.index_motion(asset));
        if std::mem::take(&mut pending.changes_clips) {
            self.log.clips += 1;
            pending.stale.extend(self.resample());
        }
        self.propagate(std::mem::take(&mut pending.stale));
    }

    /// Roughly how much memory the nodes and their geometry hold.
    pub fn size_in_bytes(&self) -> usize {
        let primitives = self.assets.iter().flat_map(|asset| &asset.meshes).flat_map(|mesh| &mesh.primitives);
        // Decoded vertices and the file's own bytes, about 32 bytes each.
        let geometry: usize = primitives.map(|p| p.geometry.positions.len() * 64 + p.geometry.indices.len() * 8).sum();
        let derived: usize = self.mended_nodes().map(|id| self[id].details.derived_bytes()).sum();
        self.id_limit() * 2 * size_of::<Node>()
            + geometry
            + derived
            + self.total_instances * size_of::<crate::Instance>()
    }
}

fn set_entry<K: Ord, V>(map: &mut BTreeMap<K, V>, key: K, value: Option<V>) -> Option<V> {
    match value {
        Some(value) => map.insert(key, value),
        None => map.remove(&key),
    }
}
