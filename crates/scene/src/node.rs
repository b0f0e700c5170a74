//! A node is plain data: where it came from, where it stands, and what the artist can change. The rest is looked up.

use std::collections::hash_map::RandomState;
use std::hash::BuildHasher;
use std::sync::Arc;

use crate::{
    CameraProjection, DerivedMesh, Instances, Light, MaterialId, PlacementId, RigAdjustment, Shape, SharedList, Track,
    Transform, VariantMaterial,
};

/// Names a node while its scene is open. It is never reused, and undo restores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// A dense index below [`crate::Scene::id_limit`], for tables kept beside the scene.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Names something the editor made, in saved documents too. Random, so that branches of a document merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StableId(pub u64);

impl StableId {
    /// The placement of the first asset opened.
    pub const PRIMARY: Self = Self(0);

    /// A new key, never [`StableId::PRIMARY`].
    pub fn random() -> Self {
        Self(RandomState::new().hash_one(0_u8).max(1))
    }
}

/// Where a node came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeSource {
    /// A node of an asset.
    Source {
        /// The appearance of the asset that it belongs to.
        placement: PlacementId,
        /// An index into the asset's nodes.
        index: u32,
    },
    /// The group that holds an imported asset's roots.
    Wrapper(PlacementId),
    /// A group, shape, light or camera made in the editor.
    Made(StableId),
}

/// A node's place in the hierarchy.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ParentLink {
    /// The parent; `None` for a root.
    pub parent: Option<NodeId>,
    /// The sort key. Siblings are sorted by this, then by their scenes, then by id.
    pub order: f64,
    /// For a root: the primary asset's scene that it was put in. Without it, a root of that asset is in the scenes
    /// that list it, and any other root is in the default scene.
    pub file_scene: Option<u32>,
}

/// What an artist can change about a node besides its place and transform.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeProperties {
    /// Its name, which need not be unique.
    pub name: Option<Arc<str>>,
    /// Hides it and its descendants while editing. They are still exported.
    pub hidden: bool,
    /// `KHR_node_visibility`'s `visible` is false: its meshes and lights, and its descendants', are not drawn.
    /// Unlike `hidden`, this is exported.
    pub invisible: bool,
    /// Keeps it and its descendants from being picked or moved.
    pub locked: bool,
    /// The mesh of an editor-made primitive.
    pub shape: Option<Shape>,
    /// The mended mesh that it shows in place of its source's or its shape's.
    pub mesh: Option<Arc<DerivedMesh>>,
    /// How mending has changed its keys and inverse binds.
    pub rig: Option<Arc<RigAdjustment>>,
    /// Where its mesh is drawn, in place of any GPU instances that its source has.
    pub instances: Option<Instances>,
    /// Its punctual light.
    pub light: Option<Arc<Light>>,
    /// Its camera.
    pub lens: Option<Arc<CameraProjection>>,
    /// The node's `extras`, as JSON text.
    pub extras: Option<Arc<str>>,
    /// Materials assigned in the editor, as (primitive, material), sorted by primitive.
    pub materials: Vec<(u32, MaterialId)>,
    /// Materials assigned in one variant alone, sorted by variant and primitive.
    pub variant_materials: SharedList<VariantMaterial>,
    /// Its own keys, sorted by clip and property.
    pub tracks: SharedList<Track>,
    /// Morph weights that replace its file's, unless there are none.
    pub weights: SharedList<f32>,
    /// For a root that was put in several of the primary asset's scenes: their indices, ascending.
    /// [`ParentLink::file_scene`] overrides it.
    pub file_scenes: Option<Arc<[u32]>>,
}

impl NodeProperties {
    /// Assigns a material to a primitive, or with `None` leaves it the one that its file gives it.
    pub fn assign_material(&mut self, primitive: u32, material: Option<MaterialId>) {
        let start = self.materials.partition_point(|entry| entry.0 < primitive);
        let end = self.materials.partition_point(|entry| entry.0 <= primitive);
        self.materials.splice(start..end, material.map(|material| (primitive, material)));
    }
}

/// One entry of the hierarchy.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    /// Where it came from, which never changes.
    pub origin: NodeSource,
    /// Its place in the hierarchy.
    pub slot: ParentLink,
    /// Its transform, relative to its parent.
    pub transform: Transform,
    /// Its other properties.
    pub details: NodeProperties,
}

impl Node {
    /// An empty root.
    pub fn made(key: StableId, name: &str) -> Self {
        let details = NodeProperties { name: Some(name.into()), ..NodeProperties::default() };
        Self { origin: NodeSource::Made(key), slot: ParentLink::default(), transform: Transform::IDENTITY, details }
    }

    /// Its own name; [`crate::Scene::label`] has one for every node.
    pub fn name(&self) -> Option<&str> {
        self.details.name.as_deref()
    }
}

/// What a node mainly is, for icons and labels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NodeKind {
    /// It shows a mesh.
    Mesh,
    /// It has a light.
    Light,
    /// It has a camera.
    Camera,
    /// A skin lists it.
    Joint,
    /// The wrapper of an imported asset.
    Asset,
    /// It only holds other nodes.
    Group,
    /// None of these.
    Empty,
}
