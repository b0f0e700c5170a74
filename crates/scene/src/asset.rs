//! A decoded glTF file. It never changes: a scene places it and records what the artist changed.

use std::any::Any;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine3, DMat4};

use crate::{
    Animation, CameraProjection, Image, Light, Material, Mesh, NodeProperties, PointerChannel, Transform, UvTransform,
};

/// An asset's position in its scene's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetId(pub u32);

/// A node as its file has it. Every index is in range, and `parent` and `children` agree and hold no cycle.
#[derive(Clone, Debug, Default)]
pub struct AssetNode {
    /// Its name in its file, which need not be unique.
    pub name: Option<Arc<str>>,
    /// An index into [`Asset::nodes`].
    pub parent: Option<u32>,
    /// Indices into [`Asset::nodes`], in the file's order.
    pub children: Vec<u32>,
    /// Its transform, relative to the parent.
    pub transform: Transform,
    /// An index into [`Asset::meshes`].
    pub mesh: Option<u32>,
    /// An index into [`Asset::skins`].
    pub skin: Option<u32>,
    /// Its punctual light.
    pub light: Option<Arc<Light>>,
    /// Its camera.
    pub lens: Option<Arc<CameraProjection>>,
    /// Whether `KHR_node_visibility` turns it off.
    pub invisible: bool,
    /// Its custom properties, as JSON text.
    pub extras: Option<Arc<str>>,
    /// Morph weights that replace the mesh's own.
    pub weights: Option<Arc<[f32]>>,
    /// Node-from-instance matrices of `EXT_mesh_gpu_instancing`.
    pub instances: Option<Arc<[DAffine3]>>,
    /// In a scene that is placed inside another: whether it is the top of a model that was placed there.
    pub is_model: bool,
    /// Whether it has extensions that these fields do not cover, such as colliders or levels of detail. They may
    /// depend on the node and its space, so mending leaves both alone.
    pub has_other_extensions: bool,
}

impl AssetNode {
    /// The details that a scene node starts with.
    pub fn details(&self) -> NodeProperties {
        NodeProperties {
            name: self.name.clone(),
            invisible: self.invisible,
            light: self.light.clone(),
            lens: self.lens.clone(),
            extras: self.extras.clone(),
            ..NodeProperties::default()
        }
    }
}

/// The joints that deform a mesh.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// Indices into [`Asset::nodes`].
    pub joints: Vec<u32>,
    /// The inverse bind matrix of each joint.
    pub inverse_binds: Vec<DMat4>,
}

/// One of a file's scenes.
#[derive(Clone, Debug, Default)]
pub struct FileScene {
    /// Its name in its file.
    pub name: Option<Arc<str>>,
    /// Distinct nodes without a parent.
    pub roots: Vec<u32>,
}

/// Everything that one file holds, in the file's order, so that indices are the file's.
#[derive(Clone, Debug, Default)]
pub struct Asset {
    /// The file that it was read from, as an absolute path.
    pub path: PathBuf,
    /// All its nodes, including those that no scene lists.
    pub nodes: Vec<AssetNode>,
    /// Its scenes. A file without scenes gets one that lists its roots.
    pub scenes: Vec<FileScene>,
    /// An index into `scenes`.
    pub default_scene: u32,
    /// Its meshes, each shared by every node that shows it.
    pub meshes: Vec<Arc<Mesh>>,
    /// By mesh index, the names of the morph targets, where the file gives them.
    pub morph_target_names: BTreeMap<u32, Vec<Arc<str>>>,
    /// Its materials as the file has them; [`crate::Scene::material`] gives the edited values.
    pub materials: Vec<Arc<Material>>,
    /// By material index, a hash of what [`Material`] does not cover: `extras`, other extensions and being animated.
    /// Materials with none of that are not listed. Two materials are only equal if these are too.
    pub material_residues: BTreeMap<u32, u64>,
    /// By material: the part of its texture transforms that scales quantised texture coordinates back.
    pub uv_decodings: BTreeMap<u32, UvTransform>,
    /// Its images, including those that no material uses.
    pub images: Vec<Arc<Image>>,
    /// The skeletons of its skinned meshes.
    pub skins: Vec<Skin>,
    /// Its clips.
    pub animations: Vec<Animation>,
    /// What those clips animate of its materials, lights and cameras.
    pub pointer_channels: Vec<PointerChannel>,
    /// The names of `KHR_materials_variants`.
    pub variants: Vec<Arc<str>>,
    /// Whatever the reader keeps for export, such as the file's text and bytes.
    pub source: Option<Arc<dyn Any + Send + Sync>>,
}

impl Asset {
    /// The file's name without its extension.
    pub fn label(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The roots of the default scene.
    pub fn default_roots(&self) -> &[u32] {
        self.scenes.get(self.default_scene as usize).map_or(&[], |scene| &scene.roots)
    }

    /// Every node without a parent: the default scene's, then the other scenes', then those in no scene.
    pub fn all_roots(&self) -> Vec<u32> {
        let listed = self.scenes.iter().flat_map(|scene| scene.roots.iter().copied());
        let unlisted = (0..self.nodes.len() as u32).filter(|&index| self.nodes[index as usize].parent.is_none());
        let mut seen = vec![false; self.nodes.len()];
        let candidates = self.default_roots().iter().copied().chain(listed).chain(unlisted);
        candidates.filter(|&index| !std::mem::replace(&mut seen[index as usize], true)).collect()
    }
}
