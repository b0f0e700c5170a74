//! What the GPU scene draws, for traced shading, which builds structures of its own from it.

use maquette_geom::Shading;
use maquette_scene::{Material, TextureSlot, TextureUse};

use super::textures::TextureKey;
use super::{GpuScene, PartKey};
use crate::Gpu;

/// What the rows of one batch show.
pub(crate) struct BatchContents<'a> {
    pub(crate) number: u32,
    pub(crate) part: &'a PartKey,
    pub(crate) material_number: u32,
    /// The material as lit shading shows it.
    pub(crate) material: &'a Material,
}

impl GpuScene {
    pub(crate) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Every batch that has rows. Lit shading must be leased.
    pub(crate) fn batches(&self) -> impl Iterator<Item = BatchContents<'_>> {
        self.instances.batches.iter().map(|(number, key, _)| BatchContents {
            number,
            part: self.parts.slots.key(key.part),
            material_number: key.material,
            material: &self.materials.slots[key.material].shaded[&Shading::Lit].values,
        })
    }

    /// A material's texture, if it has been loaded.
    pub(crate) fn texture(&self, slot: TextureSlot, texture: &TextureUse) -> Option<wgpu::TextureView> {
        self.materials.textures.get(&TextureKey::new(slot, texture))
    }
}
