//! A decoded glTF file. It never changes: a scene places it and records what the artist changed.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{DAffine3, DMat4};

use crate::{Animation, Details, Image, Lens, Light, Material, Mesh, Transform};

/// An asset's position in its scene's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetId(pub u32);

/// Every index is in range, and `parent` and `children` agree and hold no cycle.
#[derive(Clone, Debug, Default)]
pub struct AssetNode {
    pub name: Option<Arc<str>>,
    pub parent: Option<u32>,
    pub children: Vec<u32>,
    pub transform: Transform,
    pub mesh: Option<u32>,
    pub skin: Option<u32>,
    pub light: Option<Arc<Light>>,
    pub lens: Option<Arc<Lens>>,
    /// JSON text.
    pub extras: Option<Arc<str>>,
    /// Morph weights that replace the mesh's own.
    pub weights: Option<Arc<[f32]>>,
    /// Node-from-instance matrices of `EXT_mesh_gpu_instancing`.
    pub instances: Option<Arc<[DAffine3]>>,
}

impl AssetNode {
    /// The details that a scene node starts with.
    pub fn details(&self) -> Details {
        Details {
            name: self.name.clone(),
            light: self.light.clone(),
            lens: self.lens.clone(),
            extras: self.extras.clone(),
            ..Details::default()
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Skin {
    pub joints: Vec<u32>,
    /// One for each joint.
    pub inverse_binds: Vec<DMat4>,
}

/// One of a file's scenes.
#[derive(Clone, Debug, Default)]
pub struct FileScene {
    pub name: Option<Arc<str>>,
    /// Distinct nodes without a parent.
    pub roots: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Asset {
    /// Absolute.
    pub path: PathBuf,
    pub nodes: Vec<AssetNode>,
    /// A file without scenes gets one that lists its roots.
    pub scenes: Vec<FileScene>,
    pub default_scene: u32,
    pub meshes: Vec<Arc<Mesh>>,
    pub materials: Vec<Arc<Material>>,
    pub images: Vec<Arc<Image>>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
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
