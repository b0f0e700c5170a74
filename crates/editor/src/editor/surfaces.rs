//! The public operations of the materials panel.

use glam::DVec2;
use maquette_scene::{Material, MaterialId, NodeId, TextureSlot, UvTransform};

use super::Editor;
use crate::Refusal;
use crate::input::pick::pick_unlocked;
use crate::operations::surfaces;

impl Editor {
    /// The unlocked node and primitive under a point of the active viewport.
    pub fn primitive_under(&mut self, pointer: DVec2) -> Option<(NodeId, usize)> {
        let hit = pick_unlocked(&mut self.context, |query| query.first_under_pointer(pointer, 0.0))?;
        Some((hit.node, hit.primitive))
    }

    /// Gives one primitive, or else the selected meshes, a material. Where a variant is shown, only that changes.
    pub fn assign_material(&mut self, material: MaterialId, only: Option<(NodeId, usize)>) -> Result<(), Refusal> {
        self.interrupt();
        surfaces::assign_shown(&mut self.context.document, material, only)
    }

    /// Adds materials to the scene. A single one is given to `primitive`, or else to any selected meshes.
    pub fn add_materials(
        &mut self,
        materials: Vec<Material>,
        primitive: Option<(NodeId, usize)>,
    ) -> Result<Vec<MaterialId>, Refusal> {
        self.interrupt();
        surfaces::add_materials(&mut self.context.document, materials, primitive)
    }

    /// Changes any values and textures of a material as one undo step.
    pub fn change_material(
        &mut self,
        label: &str,
        id: MaterialId,
        change: impl FnOnce(&mut Material),
    ) -> Result<(), Refusal> {
        self.interrupt();
        surfaces::change_material(&mut self.context.document, label, id, change)
    }

    /// Previews a change to the [`crate::tiling`] of one slot, or of all, of some materials.
    pub fn preview_tiling(
        &mut self,
        materials: &[MaterialId],
        slot: Option<TextureSlot>,
        change: impl Fn(UvTransform) -> UvTransform,
    ) -> Result<(), Refusal> {
        surfaces::preview_tiling(&mut self.context.document, materials, slot, change)
    }

    /// Selects the meshes that use any of these materials.
    pub fn select_users(&mut self, materials: &[MaterialId]) -> Result<(), Refusal> {
        self.interrupt();
        surfaces::select_users(&mut self.context.document, materials)
    }
}
