//! Quantised texture coordinates. glTF has the material scale them back, so a material fits only meshes that were
//! packed as its own are.

use glam::Vec2;

use crate::{MaterialId, NodeId, Scene, UvTransform};

impl UvTransform {
    /// This transform for a mesh that `to` decodes, where it was made for one that `from` decodes.
    /// A decoding has no rotation.
    pub fn redecoded(self, from: Self, to: Self) -> Self {
        let scale = self.scale / from.scale;
        let shift = Vec2::from_angle(-self.rotation).rotate(scale * (to.offset - from.offset));
        Self { offset: self.offset + shift, rotation: self.rotation, scale: scale * to.scale }
    }
}

impl Scene {
    /// The transform that scales a primitive's stored texture coordinates back. It is the identity for plain ones.
    pub fn uv_decoding(&self, id: NodeId, primitive: usize) -> UvTransform {
        let material = || {
            let asset = self.primitive_asset(id, primitive)?;
            let primitive = self.mesh(id)?.primitives.get(primitive)?;
            let index = primitive.material.or(primitive.variants.first().map(|&(_, material)| material))?;
            Some(MaterialId::Source { asset, index })
        };
        material().and_then(|id| self.source_uv_decoding(id)).unwrap_or_default()
    }

    /// The decoding that a material's texture transforms include. A new texture starts from it.
    pub fn material_uv_decoding(&self, id: MaterialId) -> UvTransform {
        if id.asset().is_some() || !self.has_packed_uvs() {
            return self.source_uv_decoding(id).unwrap_or_default();
        }
        let of_user = self.users_of_material(id).next().map(|(node, primitive)| self.uv_decoding(node, primitive));
        of_user.or_else(|| self.source_uv_decoding(self.material(id)?.copied_from?)).unwrap_or_default()
    }

    /// Whether any asset has quantised texture coordinates.
    pub fn has_packed_uvs(&self) -> bool {
        self.assets.iter().any(|asset| !asset.uv_decodings.is_empty())
    }

    /// Each node and primitive that shows a material. It walks the whole scene.
    pub fn users_of_material(&self, material: MaterialId) -> impl Iterator<Item = (NodeId, usize)> + '_ {
        let primitives = |id| (0..self.mesh(id).map_or(0, |mesh| mesh.primitives.len())).map(move |at| (id, at));
        self.walk_all().flat_map(primitives).filter(move |&(id, at)| self.material_of(id, at) == Some(material))
    }

    fn source_uv_decoding(&self, id: MaterialId) -> Option<UvTransform> {
        let MaterialId::Source { asset, index } = id else { return None };
        self.assets.get(asset.0 as usize)?.uv_decodings.get(&index).copied()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{Asset, DerivedMesh, Edit, Mesh, Node, Primitive, SourceMesh, StableId};

    #[test]
    fn a_derived_mesh_has_the_decoding_of_the_file_that_it_came_from() {
        let decoding = UvTransform { scale: Vec2::splat(0.5), ..UvTransform::default() };
        let mut scene = Scene::new();
        let asset = scene.add_asset(Arc::new(Asset { uv_decodings: [(0, decoding)].into(), ..Asset::default() }));
        let mesh = Mesh { primitives: vec![Primitive::new(Arc::default(), Some(0))], ..Mesh::default() };
        let primitive_sources = vec![Some((SourceMesh { asset, index: 0 }, 0))];
        let derived = DerivedMesh { mesh: Arc::new(mesh), primitive_sources, ..DerivedMesh::empty() };
        let mut part = Node::made(StableId(1), "Part");
        part.details.mesh = Some(Arc::new(derived));
        let id = scene.reserve_id();
        scene.apply(vec![Edit::Insert(vec![(id, part)])]).unwrap();
        assert_eq!(scene.uv_decoding(id, 0), decoding);
    }
}
