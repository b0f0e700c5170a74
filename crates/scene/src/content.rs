//! What a node shows, looked up through its origin: mesh, materials, skin and animation.

use std::sync::Arc;

use crate::asset_index::AssetIndex;
use crate::{
    Asset, AssetId, AssetNode, Edit, Material, MaterialId, Mesh, NodeId, NodeKind, NodeSource, PlacementId, Scene, Skin,
};

impl Scene {
    /// The asset and node index that a node came from.
    #[inline]
    pub fn source(&self, id: NodeId) -> Option<(AssetId, u32)> {
        match self.get(id)?.origin {
            NodeSource::Source { placement, index } => Some((self.placement(placement).asset, index)),
            _ => None,
        }
    }

    /// The node as its file has it.
    #[inline]
    pub fn source_node(&self, id: NodeId) -> Option<&AssetNode> {
        self.source_in_asset(id).map(|(_, node)| node)
    }

    #[inline]
    fn source_in_asset(&self, id: NodeId) -> Option<(&Asset, &AssetNode)> {
        let (asset, index) = self.source(id)?;
        let asset = self.asset(asset);
        Some((asset, asset.nodes.get(index as usize)?))
    }

    /// What the node mainly is.
    pub fn kind(&self, id: NodeId) -> NodeKind {
        match self.get(id) {
            _ if self.mesh(id).is_some() => NodeKind::Mesh,
            Some(node) if node.details.light.is_some() => NodeKind::Light,
            Some(node) if node.details.lens.is_some() => NodeKind::Camera,
            Some(node) if matches!(node.origin, NodeSource::Wrapper(_)) => NodeKind::Asset,
            _ if self.is_joint(id) => NodeKind::Joint,
            _ if self.children(id).is_empty() => NodeKind::Empty,
            _ => NodeKind::Group,
        }
    }

    /// The node's name, or for a nameless one its mesh's name or its kind and source index.
    pub fn label(&self, id: NodeId) -> String {
        let names = [self.get(id).and_then(|node| node.name()), self.mesh(id).and_then(|mesh| mesh.name.as_deref())];
        match (names.into_iter().flatten().find(|name| !name.is_empty()), self.source(id)) {
            (Some(name), _) => name.to_owned(),
            (None, Some((_, index))) => format!("{:?} {index}", self.kind(id)),
            (None, None) => format!("{:?}", self.kind(id)),
        }
    }

    /// The mesh that the node shows: its derived one, its shape's, or its source's.
    #[inline]
    pub fn mesh(&self, id: NodeId) -> Option<&Arc<Mesh>> {
        let details = &self.get(id)?.details;
        if let Some(derived) = &details.mesh {
            return Some(&derived.mesh).filter(|mesh| !mesh.primitives.is_empty());
        }
        if let Some(shape) = details.shape {
            return Some(shape.mesh());
        }
        let (asset, node) = self.source_in_asset(id)?;
        asset.meshes.get(node.mesh? as usize)
    }

    /// The material of one of a node's primitives: the one assigned in the shown variant, else the assigned one, else
    /// the file's for the variant, else the file's default.
    pub fn material_of(&self, id: NodeId, primitive: usize) -> Option<MaterialId> {
        if let Some(material) = self.variant_material(id, primitive) {
            return Some(material);
        }
        let assigned = self.get(id)?.details.materials.iter().find(|entry| entry.0 as usize == primitive);
        if let Some(&(_, material)) = assigned {
            return Some(material);
        }
        self.unassigned_material(id, primitive)
    }

    /// The material that a primitive has without an assignment: the variant's, else the file's.
    pub fn unassigned_material(&self, id: NodeId, primitive: usize) -> Option<MaterialId> {
        let asset = self.primitive_asset(id, primitive)?;
        let primitive = self.mesh(id)?.primitives.get(primitive)?;
        let mapped = self.variant(asset).and_then(|variant| primitive.variants.iter().find(|entry| entry.0 == variant));
        Some(MaterialId::Source { asset, index: mapped.map(|entry| entry.1).or(primitive.material)? })
    }

    /// A material's present values.
    pub fn material(&self, id: MaterialId) -> Option<&Arc<Material>> {
        self.materials.get(&id).or_else(|| self.source_material(id))
    }

    /// The values for a made material that is a complete copy of this one.
    pub fn material_copy(&self, id: MaterialId) -> Option<Material> {
        let material = self.material(id)?;
        let copied_from = if id.asset().is_some() { Some(id) } else { material.copied_from };
        Some(Material { copied_from, ..Material::clone(material) })
    }

    /// A material as its file has it.
    pub fn source_material(&self, id: MaterialId) -> Option<&Arc<Material>> {
        let MaterialId::Source { asset, index } = id else { return None };
        self.assets.get(asset.0 as usize)?.materials.get(index as usize)
    }

    /// Every material of every registered asset, then those that the editor made.
    pub fn material_ids(&self) -> impl Iterator<Item = MaterialId> + '_ {
        let in_files = self.assets().flat_map(|(asset, file)| {
            (0..file.materials.len() as u32).map(move |index| MaterialId::Source { asset, index })
        });
        in_files.chain(self.materials.keys().copied().filter(|id| matches!(id, MaterialId::Made(_))))
    }

    /// A material's name, or for a nameless one its index in its file.
    pub fn material_label(&self, id: MaterialId) -> String {
        match (self.material(id).and_then(|material| material.name.as_deref()), id) {
            (Some(name), _) if !name.is_empty() => name.to_owned(),
            (_, MaterialId::Source { index, .. }) => format!("Material {index}"),
            (_, MaterialId::Made(_)) => "Material".to_owned(),
        }
    }

    /// The edit that gives a material these values. Its file's own values leave it unedited.
    pub fn material_edit(&self, id: MaterialId, mut material: Material) -> Edit {
        material.drop_unused_packed_images();
        let is_as_in_file = self.source_material(id).is_some_and(|source| **source == material);
        Edit::Material(id, (!is_as_in_file).then(|| Arc::new(material)))
    }

    /// The materials that the editor made or changed.
    pub fn edited_materials(&self) -> impl Iterator<Item = (MaterialId, &Arc<Material>)> {
        self.materials.iter().map(|(&id, material)| (id, material))
    }

    /// The chosen one of the asset's [`Asset::variants`].
    pub fn variant(&self, asset: AssetId) -> Option<u32> {
        self.variants.get(&asset).copied()
    }

    /// The skin that deforms a node's mesh.
    pub fn skin(&self, id: NodeId) -> Option<&Skin> {
        let (asset, node) = self.deformer_in_asset(id)?;
        let skin = asset.skins.get(node.skin? as usize).filter(|_| !self.is_scattered(id))?;
        node.mesh.and(self.mesh(id)).map(|_| skin)
    }

    /// The nodes of a skinned node's joints, in the skin's order. Empty unless all of them are alive.
    #[inline]
    pub fn joints(&self, id: NodeId) -> Vec<NodeId> {
        if !self.skinned.contains(&id) {
            return Vec::new();
        }
        let (Some(skin), Some((placement, _))) = (self.skin(id), self.deformer(id)) else { return Vec::new() };
        skin.joints.iter().map(|&joint| self.placed_node(placement, joint)).collect::<Option<_>>().unwrap_or_default()
    }

    /// Every living node with a skin.
    pub fn skinned_nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.skinned.iter().copied()
    }

    /// Whether the node's mesh is derived, or any mesh of its file has morph targets.
    #[inline]
    pub(crate) fn may_morph(&self, id: NodeId) -> bool {
        self.get(id).is_some_and(|node| node.details.mesh.is_some())
            || self.source(id).is_some_and(|(asset, _)| self.asset_indices[asset.0 as usize].has_morphs)
    }

    /// Whether a skin of the node's file lists it.
    pub fn is_joint(&self, id: NodeId) -> bool {
        let Some((asset, index)) = self.source(id) else { return false };
        self.asset_indices[asset.0 as usize].skins_of_joint.get(index).next().is_some()
    }

    /// The living skinned nodes that `joint` deforms.
    pub fn skinned_by(&self, joint: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        self.skins_of_joint(joint).flat_map(|(placement, skin)| self.users_of_skin(placement, skin))
    }

    /// The skins that list `joint`, each as its placement and its index in the asset.
    pub(crate) fn skins_of_joint(&self, joint: NodeId) -> impl Iterator<Item = (PlacementId, u32)> + '_ {
        let source = match self.get(joint).map(|node| node.origin) {
            Some(NodeSource::Source { placement, index }) => Some((placement, index)),
            _ => None,
        };
        source.into_iter().flat_map(|(placement, index)| {
            self.index_of(placement).skins_of_joint.get(index).map(move |skin| (placement, skin))
        })
    }

    pub(crate) fn users_of_skin(&self, placement: PlacementId, skin: u32) -> impl Iterator<Item = NodeId> + '_ {
        let nodes_of_skin = &self.index_of(placement).nodes_of_skin;
        let whole = nodes_of_skin.get(skin).filter_map(move |user| self.placed_node(placement, user));
        let parts = nodes_of_skin.get(skin).flat_map(move |user| self.parts_deformed_by((placement, user)));
        whole.chain(parts).filter(|user| self.skinned.contains(user))
    }

    fn index_of(&self, placement: PlacementId) -> &AssetIndex {
        &self.asset_indices[self.placement(placement).asset.0 as usize]
    }
}
