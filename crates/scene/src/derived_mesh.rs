//! Meshes that the scene owns. A node holds one among its properties, so setting it is an edit like any other, and it
//! is freed once neither a node nor an undo step holds it.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use crate::{AssetId, Mesh, MeshInput, MeshRecipe, NodeId, NodeProperties, Scene};

/// A mesh of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceMesh {
    /// The file.
    pub asset: AssetId,
    /// An index into its meshes.
    pub index: u32,
}

/// A mesh with the recipe that made it.
#[derive(Clone)]
pub struct DerivedMesh {
    /// What documents store.
    pub recipe: Arc<MeshRecipe>,
    /// The result. One without primitives leaves its node with no mesh.
    pub mesh: Arc<Mesh>,
    /// For each primitive, the one in a file that it takes its materials and `extras` from. A shape's has none.
    pub primitive_sources: Vec<Option<(SourceMesh, u32)>>,
    /// The mesh that it takes its `extras` from, then the others that it has morph targets of.
    pub mesh_sources: Vec<SourceMesh>,
    /// Whether the recipe names a mesh or a part that its source no longer has.
    pub is_incomplete: bool,
}

impl fmt::Debug for DerivedMesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DerivedMesh").field("recipe", &self.recipe).finish_non_exhaustive()
    }
}

impl PartialEq for DerivedMesh {
    /// Compares by identity, since comparing vertices would make every edit slow.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.recipe, &other.recipe) && Arc::ptr_eq(&self.mesh, &other.mesh)
    }
}

impl DerivedMesh {
    /// Takes away the mesh that a node's file gives it.
    pub fn empty() -> Self {
        let recipe = MeshRecipe::new(MeshInput::Empty, Vec::new());
        Self {
            recipe,
            mesh: Arc::default(),
            primitive_sources: Vec::new(),
            mesh_sources: Vec::new(),
            is_incomplete: false,
        }
    }

    /// Brings the derived meshes among `properties` into a scene where assets have other ids. No vertex is copied.
    pub fn renumber_assets<'a>(
        properties: impl IntoIterator<Item = &'a mut NodeProperties>,
        new_id: impl Fn(AssetId) -> AssetId,
    ) {
        let mut recipes = HashMap::new();
        // The recipes are known by their addresses, so the old ones must live to the end.
        let mut originals = Vec::new();
        let moved = |source: SourceMesh| SourceMesh { asset: new_id(source.asset), ..source };
        for derived in properties.into_iter().filter_map(|properties| properties.mesh.as_mut()) {
            let primitives = derived.primitive_sources.iter();
            let renumbered = Self {
                recipe: derived.recipe.with_assets(&new_id, &mut recipes),
                mesh: derived.mesh.clone(),
                primitive_sources: primitives.map(|source| source.map(|(mesh, index)| (moved(mesh), index))).collect(),
                mesh_sources: derived.mesh_sources.iter().copied().map(moved).collect(),
                is_incomplete: derived.is_incomplete,
            };
            originals.push(std::mem::replace(derived, Arc::new(renumbered)));
        }
    }
}

impl NodeProperties {
    /// Its share of the memory of its derived mesh, which is divided among all that hold that.
    pub(crate) fn derived_bytes(&self) -> usize {
        let Some(derived) = &self.mesh else { return 0 };
        let geometries = derived.mesh.primitives.iter().map(|primitive| &primitive.geometry);
        let bytes: usize = geometries.map(|geometry| geometry.size_in_bytes()).sum();
        bytes / Arc::strong_count(derived) / Arc::strong_count(&derived.mesh)
    }
}

impl Scene {
    /// Every living node that has a derived mesh or an adjusted rig.
    pub fn mended_nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.mended.iter().copied()
    }

    /// The files that the recipes of living nodes draw on, whether or not any of their nodes is left.
    pub fn recipe_assets(&self) -> BTreeSet<AssetId> {
        MeshRecipe::assets(self.mended_nodes().filter_map(|id| Some(&self[id].details.mesh.as_ref()?.recipe)))
    }

    /// The asset that the material and variant indices of one of a node's primitives belong to.
    pub fn primitive_asset(&self, id: NodeId, primitive: usize) -> Option<AssetId> {
        match &self.get(id)?.details.mesh {
            Some(derived) => Some(derived.primitive_sources.get(primitive)?.as_ref()?.0.asset),
            None => Some(self.source(id)?.0),
        }
    }
}
