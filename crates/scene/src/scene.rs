//! The hierarchy: flat tables indexed by node id, walked without recursion.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DAffine3;
use maquette_geom::Aabb;

use crate::asset_index::AssetIndex;
use crate::changes::ChangeLog;
use crate::clips::Clips;
use crate::index::{CompactParent, NodeIndex};
use crate::paged::Paged;
use crate::pose::Pose;
use crate::{
    Asset, AssetId, Lighting, Material, MaterialId, Node, NodeId, ParentLink, Placement, PlacementId, Transform,
    VariantChanges,
};

/// The most nodes that a file may have, and so the most that editing may make.
pub const MAX_NODES: usize = 5_000_000;

/// What follows from a node's ancestors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Inherited {
    pub(crate) shown: bool,
    pub(crate) hidden: bool,
    pub(crate) invisible: bool,
    pub(crate) locked: bool,
    pub(crate) inside_isolation: bool,
}

/// Nodes, the assets they come from, and their world matrices.
///
/// Besides the document it holds four viewing aids that are never saved or undone: which of a file's scenes is
/// shown, isolation, the section box, and animation playback.
///
/// A clone is cheap: it shares the assets, and the nodes until either side edits them.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub(crate) nodes: Paged<Option<Node>>,
    pub(crate) children: Paged<Vec<NodeId>>,
    pub(crate) worlds: Paged<DAffine3>,
    pub(crate) inherited: Vec<Inherited>,
    pub(crate) index: NodeIndex,
    pub(crate) roots: Vec<NodeId>,
    pub(crate) node_count: usize,
    pub(crate) total_instances: usize,
    pub(crate) assets: Vec<Arc<Asset>>,
    pub(crate) asset_indices: Vec<Arc<AssetIndex>>,
    /// How many of the assets the attachment may refer to.
    pub(crate) opened_assets: usize,
    pub(crate) placements: Vec<Placement>,
    pub(crate) primary: Option<PlacementId>,
    pub(crate) materials: BTreeMap<MaterialId, Arc<Material>>,
    pub(crate) variants: BTreeMap<AssetId, u32>,
    pub(crate) variant_changes: VariantChanges,
    pub(crate) clips: Clips,
    pub(crate) lighting: Lighting,
    pub(crate) export_settings: Option<Arc<crate::ExportSettings>>,
    pub(crate) skinned: BTreeSet<NodeId>,
    pub(crate) mended: BTreeSet<NodeId>,
    /// The living nodes that use another's skin or morph weights, each after that source node.
    pub(crate) deformed_parts: BTreeSet<((PlacementId, u32), NodeId)>,
    pub(crate) shown_scene: u32,
    pub(crate) isolated: Option<BTreeSet<NodeId>>,
    pub(crate) section: Option<Aabb>,
    pub(crate) pose: Pose,
    pub(crate) log: ChangeLog,
    attachment: Option<Arc<dyn Any + Send + Sync>>,
}

impl Scene {
    /// A scene with no nodes and no assets.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps a value with the scene in place of any other, as a file reader does with the edits that it could not
    /// apply. It travels with clones and with [`crate::Edit::Replace`].
    pub fn attach(&mut self, value: impl Any + Send + Sync) {
        self.attachment = Some(Arc::new(value));
        self.opened_assets = self.assets.len();
    }

    /// The value given to [`Scene::attach`], if it is a `T`.
    pub fn attachment<T: Any>(&self) -> Option<&T> {
        self.attachment.as_deref()?.downcast_ref()
    }

    /// Registers an asset, once however often the same `Arc` is given. It keeps its id for good, even once
    /// [`Scene::release_unused_assets`] has emptied it.
    pub fn add_asset(&mut self, asset: Arc<Asset>) -> AssetId {
        let known = self.assets.iter().position(|other| Arc::ptr_eq(other, &asset));
        AssetId(known.unwrap_or_else(|| {
            self.asset_indices.push(Arc::new(AssetIndex::new(&asset)));
            self.assets.push(asset);
            self.assets.len() - 1
        }) as u32)
    }

    /// The asset with this id. Panics for an id that another scene gave out.
    #[inline]
    pub fn asset(&self, id: AssetId) -> &Arc<Asset> {
        &self.assets[id.0 as usize]
    }

    /// Every registered asset, including those that no living node uses.
    pub fn assets(&self) -> impl Iterator<Item = (AssetId, &Arc<Asset>)> {
        self.assets.iter().enumerate().map(|(index, asset)| (AssetId(index as u32), asset))
    }

    /// The asset of [`Scene::primary`].
    pub fn primary_asset(&self) -> Option<&Arc<Asset>> {
        self.primary.map(|id| self.asset(self.placement(id).asset))
    }

    /// A fresh id, for [`crate::Edit::Insert`].
    pub fn reserve_id(&mut self) -> NodeId {
        self.reserve_ids(1)
    }

    /// Grows the tables for `count` fresh ids in a row, and returns the first.
    pub(crate) fn reserve_ids(&mut self, count: usize) -> NodeId {
        let first = NodeId(self.id_limit() as u32);
        let rows = self.id_limit() + count;
        self.nodes.grow_to(rows);
        self.children.grow_to(rows);
        self.worlds.grow_to(rows);
        self.inherited.resize(rows, Inherited::default());
        self.index.grow_to(rows);
        first
    }

    /// One more than the greatest [`NodeId::index`] so far.
    #[inline]
    pub fn id_limit(&self) -> usize {
        self.inherited.len()
    }

    /// How many nodes are alive, shown or not.
    pub fn node_count(&self) -> usize {
        self.node_count
    }

    /// Whether the node is alive: inserted, and not removed since.
    #[inline]
    pub fn contains(&self, id: NodeId) -> bool {
        self.index.parents.get(id.index()).is_some_and(|&parent| parent != CompactParent::NOT_ALIVE)
    }

    /// The node with this id; `None` if it is not alive.
    #[inline]
    pub fn get(&self, id: NodeId) -> Option<&Node> {
        self.nodes.get(id)?.as_ref()
    }

    /// The node's parent; `None` for a root.
    #[inline]
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.index.parents.get(id.index())?.get()
    }

    /// A node's children, in the order of their slots.
    #[inline]
    pub fn children(&self, id: NodeId) -> &[NodeId] {
        self.children.get(id).map_or(&[], Vec::as_slice)
    }

    /// The children of `parent` in order, or with `None` the roots of every file scene.
    pub fn siblings_under(&self, parent: Option<NodeId>) -> &[NodeId] {
        parent.map_or(&self.roots, |parent| self.children(parent))
    }

    /// The roots of the shown scene.
    pub fn roots(&self) -> impl DoubleEndedIterator<Item = NodeId> + '_ {
        self.roots.iter().copied().filter(|&root| self.is_shown(root))
    }

    /// The parent, its parent, and so on.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(self.parent(id), |&id| self.parent(id))
    }

    /// `id`, then its ancestors.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::once(id).chain(self.ancestors(id))
    }

    /// The shown scene, depth first.
    pub fn walk(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.walk_from(self.roots())
    }

    /// Every living node, depth first.
    pub fn walk_all(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.walk_from(self.roots.iter().copied())
    }

    /// `id` and its descendants, depth first.
    pub fn subtree(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.walk_from(self.contains(id).then_some(id).into_iter())
    }

    /// Reads the lists of children in place. Most nodes are leaves, and those never touch the stack.
    fn walk_from(&self, mut tops: impl Iterator<Item = NodeId>) -> impl Iterator<Item = NodeId> {
        let mut siblings: &[NodeId] = &[];
        let mut stack = Vec::new();
        std::iter::from_fn(move || {
            if siblings.is_empty() {
                siblings = stack.pop().unwrap_or_default();
            }
            let id = siblings.split_off_first().copied().or_else(|| tops.next())?;
            let children = self.children(id);
            if !children.is_empty() {
                let later = std::mem::replace(&mut siblings, children);
                stack.extend((!later.is_empty()).then_some(later));
            }
            Some(id)
        })
    }

    /// The slot after the last child of `parent`, or after the last root of the shown scene.
    pub fn last_slot(&self, parent: Option<NodeId>) -> ParentLink {
        let last = self.siblings_under(parent).last().and_then(|&last| self.get(last));
        let default_scene = self.primary_asset().map_or(0, |asset| asset.default_scene);
        ParentLink {
            parent,
            order: last.map_or(0.0, |last| last.slot.order.floor() + 1.0),
            file_scene: (parent.is_none() && self.shown_scene != default_scene).then_some(self.shown_scene),
        }
    }

    /// The slot for a node that takes the place of `id`: the same parent, order and, for a root, file scene.
    pub fn slot_replacing(&self, id: NodeId) -> ParentLink {
        let slot = self[id].slot;
        ParentLink { order: slot.order, ..self.last_slot(slot.parent) }
    }

    /// The world-from-local matrix, following playback if there is any.
    #[inline]
    pub fn world(&self, id: NodeId) -> DAffine3 {
        self.worlds.get(id).copied().unwrap_or(DAffine3::IDENTITY)
    }

    /// The node's transform relative to the world, with its own mirror signs and zero scales kept.
    pub fn world_transform(&self, id: NodeId) -> Transform {
        self.get(id).map_or(Transform::IDENTITY, |node| node.transform.transformed_by(&self.parent_world(id)))
    }

    /// The world matrix of the node's parent; the identity for a root.
    #[inline]
    pub fn parent_world(&self, id: NodeId) -> DAffine3 {
        self.parent(id).map_or(DAffine3::IDENTITY, |parent| self.world(parent))
    }

    /// Whether it is alive and in the shown file scene, hidden or not.
    #[inline]
    pub fn is_shown(&self, id: NodeId) -> bool {
        self.inherited_by(id).shown
    }

    /// Whether its mesh and light are drawn: it is shown, and neither hidden nor invisible.
    #[inline]
    pub fn is_visible(&self, id: NodeId) -> bool {
        self.is_shown(id) && !self.is_hidden(id) && !self.is_invisible(id)
    }

    /// Whether it or an ancestor was hidden for editing, or isolation leaves it out.
    #[inline]
    pub fn is_hidden(&self, id: NodeId) -> bool {
        let state = self.inherited_by(id);
        state.hidden || (self.isolated.is_some() && !state.inside_isolation)
    }

    /// Whether `KHR_node_visibility` turns it or an ancestor off, following playback if there is any.
    #[inline]
    pub fn is_invisible(&self, id: NodeId) -> bool {
        self.inherited_by(id).invisible
    }

    /// Whether it or an ancestor is locked.
    #[inline]
    pub fn is_locked(&self, id: NodeId) -> bool {
        self.inherited_by(id).locked
    }

    #[inline]
    fn inherited_by(&self, id: NodeId) -> Inherited {
        self.inherited.get(id.index()).copied().unwrap_or_default()
    }

    /// Which of the primary asset's scenes is shown.
    pub fn shown_scene(&self) -> u32 {
        self.shown_scene
    }

    /// Shows another of the primary asset's scenes; an index it lacks is ignored.
    pub fn show_scene(&mut self, index: u32) {
        if self.primary_asset().is_some_and(|asset| (index as usize) < asset.scenes.len()) {
            self.shown_scene = index;
            self.propagate_all();
        }
    }

    /// Whether [`Scene::isolate`] is in effect.
    pub fn is_isolating(&self) -> bool {
        self.isolated.is_some()
    }

    /// Leaves only these subtrees visible, with whatever is added meanwhile; `None` ends it.
    pub fn isolate(&mut self, subtrees: Option<BTreeSet<NodeId>>) {
        self.isolated = subtrees;
        self.propagate_all();
    }
}

impl std::ops::Index<NodeId> for Scene {
    type Output = Node;

    /// Panics for a node that is not alive; see [`Scene::get`].
    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        self.get(id).expect("the node is alive")
    }
}
