//! The public operations on properties and materials.

use std::path::PathBuf;
use std::sync::Arc;

use maquette_scene::{AssetId, Image, MaterialId, NodeId, TextureSlot};

use super::Editor;
use crate::operations::{lighting, materials, properties, revert};
use crate::{MaterialReplacement, PropertyDef, PropertyOwner, PropertyValue, Refusal};

impl Editor {
    /// Previews a new value of a property. `change` is given each owner that has the property, and its present value.
    pub fn preview_property<T: PropertyOwner>(
        &mut self,
        property: &PropertyDef<T>,
        ids: &[T::Id],
        change: impl FnMut(T::Id, PropertyValue) -> PropertyValue,
    ) -> Result<(), Refusal> {
        properties::preview_property(&mut self.context.document, property, ids, change)
    }

    /// Previews a property at the value that each owner has in its file. Owners without a file keep theirs.
    pub fn preview_revert<T: PropertyOwner>(
        &mut self,
        property: &PropertyDef<T>,
        ids: &[T::Id],
    ) -> Result<(), Refusal> {
        revert::preview_revert(&mut self.context.document, property, ids)
    }

    /// Replaces or removes one of a material's textures. A replacement keeps the sampler and UV settings.
    pub fn set_texture(&mut self, id: MaterialId, slot: TextureSlot, image: Option<Arc<Image>>) -> Result<(), Refusal> {
        self.interrupt();
        materials::set_texture(&mut self.context.document, id, slot, image)
    }

    /// Gives another material to those primitives of `meshes` that use `old`, where `None` is glTF's default.
    pub fn replace_material(
        &mut self,
        meshes: &[NodeId],
        old: Option<MaterialId>,
        replacement: MaterialReplacement,
    ) -> Result<(), Refusal> {
        self.interrupt();
        materials::replace_material(&mut self.context.document, meshes, old, replacement)
    }

    /// Shows one of an asset's material variants, or with `None` its default materials.
    pub fn set_variant(&mut self, asset: AssetId, variant: Option<u32>) -> Result<(), Refusal> {
        self.interrupt();
        materials::set_variant(&mut self.context.document, asset, variant)
    }

    /// Lights the scene with the image at this absolute path, as an undo step.
    pub fn set_environment_file(&mut self, path: PathBuf) -> Result<(), Refusal> {
        self.interrupt();
        lighting::set_environment_file(&mut self.context.document, path)
    }
}
