//! Whether two materials are the same but for their names.

use std::sync::Arc;

use crate::{Material, MaterialId, Scene, TextureUse};

impl Scene {
    /// Whether two materials differ at most in their names. Images are compared by their bytes, and what the editor
    /// does not hold by [`crate::Asset::material_residues`].
    pub fn are_materials_equal(&self, a: MaterialId, b: MaterialId) -> bool {
        let (Some(first), Some(second)) = (self.material(a), self.material(b)) else { return false };
        let values = |material: &Material| Material {
            name: None,
            textures: Default::default(),
            copied_from: None,
            ..material.clone()
        };
        values(first) == values(second)
            && self.residue(a) == self.residue(b)
            && first.textures.keys().eq(second.textures.keys())
            && first.textures.values().zip(second.textures.values()).all(|(a, b)| are_textures_equal(a, b))
    }

    fn residue(&self, id: MaterialId) -> Option<u64> {
        let MaterialId::Source { asset, index } = self.material(id)?.copied_from.unwrap_or(id) else { return None };
        self.asset(asset).material_residues.get(&index).copied()
    }
}

fn are_textures_equal(a: &TextureUse, b: &TextureUse) -> bool {
    // Missing images have no bytes, and may turn out to differ.
    let is_same_image =
        Arc::ptr_eq(&a.image, &b.image) || (!a.image.bytes().is_empty() && a.image.bytes() == b.image.bytes());
    is_same_image && *a == TextureUse { image: a.image.clone(), ..*b }
}
