//! Changing, making and assigning materials, and choosing variants.

use std::collections::BTreeSet;
use std::sync::Arc;

use maquette_scene::{AssetId, Edit, Image, Material, MaterialId, NodeId, Scene, StableId, TextureSlot, TextureUse};

use crate::Editor;
use crate::properties::{PropertyDef, PropertyOwner, PropertyValue, texture_slot};
use crate::refusal::{Outcome, Refusal, require};

/// What [`Editor::replace_material`] puts in a material's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MaterialReplacement {
    /// A material that the scene has.
    Existing(MaterialId),
    /// A new, plain grey material.
    New,
    /// A new copy of a material.
    CopyOf(MaterialId),
    /// The material that each mesh's file gives it.
    Source,
}

impl Editor {
    /// Replaces or removes one of a material's textures. A replacement keeps the sampler and UV settings.
    pub fn set_texture(&mut self, id: MaterialId, slot: TextureSlot, image: Option<Arc<Image>>) -> Result<(), Refusal> {
        let mut material = existing(&self.scene, id)?;
        let Some(image) = image else {
            material.textures.remove(&slot);
            return self.edit("Remove texture", vec![self.scene.material_edit(id, material)]);
        };
        let texture = match material.textures.remove(&slot) {
            Some(old) => TextureUse { image, ..old },
            None => TextureUse::new(image),
        };
        self.set_property("Change texture", texture_slot(slot), &[id], |_| Ok(PropertyValue::Texture(texture.clone())))
    }

    /// Gives another material to those primitives of `meshes` that wear `old`, where `None` is glTF's default.
    pub fn replace_material(
        &mut self,
        meshes: &[NodeId],
        old: Option<MaterialId>,
        replacement: MaterialReplacement,
    ) -> Result<(), Refusal> {
        self.transact("Assign material", |editor| {
            let new = match replacement {
                MaterialReplacement::Existing(id) => Some(id),
                MaterialReplacement::New => Some(editor.add_material(Material::clay("Material"))?),
                MaterialReplacement::CopyOf(id) => Some(editor.add_material(copy_of(&editor.scene, id)?)?),
                MaterialReplacement::Source => None,
            };
            let scene = &editor.scene;
            editor.stage(assignments(scene, meshes, new, |id, primitive| scene.material_of(id, primitive) == old))
        })
    }

    /// Shows one of an asset's material variants, or with `None` its default materials.
    pub fn set_variant(&mut self, asset: AssetId, variant: Option<u32>) -> Result<(), Refusal> {
        self.edit("Choose variant", vec![Edit::Variant(asset, variant)])
    }

    /// Sets a value of every material of the selected meshes. Primitives that have no material are given one.
    pub(crate) fn set_selected_materials(&mut self, property: &PropertyDef<Material>, text: &str) -> Outcome {
        let meshes = self.selected_meshes()?;
        self.transact("Change material", |editor| {
            if meshes.iter().any(|&id| materials_of(&editor.scene, id).any(|material| material.is_none())) {
                editor.replace_material(&meshes, None, MaterialReplacement::New)?;
            }
            let worn: BTreeSet<MaterialId> =
                meshes.iter().flat_map(|&id| materials_of(&editor.scene, id)).flatten().collect();
            editor.set_property_text("Change material", property, &Vec::from_iter(worn), text)
        })
    }

    /// Gives the selected meshes a copy of the active material, or a plain one if there is none.
    pub(crate) fn new_material(&mut self, name: &str) -> Outcome {
        let meshes = self.selected_meshes()?;
        let mut material = match self.active_material() {
            Ok(id) => copy_of(&self.scene, id)?,
            Err(_) => Material::clay("Material"),
        };
        if !name.is_empty() {
            material.name = Some(name.into());
        }
        self.transact("New material", |editor| {
            let id = editor.add_material(material)?;
            editor.stage(assignments(&editor.scene, &meshes, Some(id), |_, _| true))
        })
    }

    /// Gives the selected meshes a material, on one primitive or else on all.
    pub(crate) fn assign_material(&mut self, material: MaterialId, only: Option<usize>) -> Outcome {
        let meshes = self.selected_meshes()?;
        let has_primitive = |&id: &NodeId| only.is_none_or(|only| only < primitive_count(&self.scene, id));
        require(meshes.iter().all(has_primitive), "a selected mesh has no such primitive")?;
        let is_wanted = |_, primitive| only.is_none_or(|only| only == primitive);
        self.edit("Assign material", assignments(&self.scene, &meshes, Some(material), is_wanted))
    }

    /// The material of this name. An empty name means the active node's first material.
    pub(crate) fn material_named(&self, name: &str) -> Outcome<MaterialId> {
        if name.is_empty() {
            return self.active_material();
        }
        let scene = &self.scene;
        let mut named: Vec<MaterialId> = scene.material_ids().filter(|&id| scene.material_label(id) == name).collect();
        if named.len() > 1 {
            // An undone import or paste leaves its materials in the scene.
            let worn: BTreeSet<MaterialId> =
                scene.walk_all().flat_map(|id| materials_of(scene, id)).flatten().collect();
            if named.iter().any(|id| worn.contains(id)) {
                named.retain(|id| worn.contains(id));
            }
        }
        match named[..] {
            [material] => Ok(material),
            [] => Err(Refusal::new(format!("no material is named \"{name}\""))),
            _ => Err(Refusal::new(format!("several materials are named \"{name}\""))),
        }
    }

    /// The material of this name, if it has a texture in `slot`.
    pub(crate) fn textured_material(&self, name: &str, slot: TextureSlot) -> Outcome<MaterialId> {
        let id = self.material_named(name)?;
        let missing = format!("\"{}\" has no {}", self.scene.material_label(id), texture_slot(slot).noun());
        require(TextureUse::current(&self.scene, (id, slot)).is_some(), &missing).map(|()| id)
    }

    /// The material of this name, if it can take a texture in `slot`. Asking first saves reading an image in vain.
    pub(crate) fn material_with_slot(&self, name: &str, slot: TextureSlot) -> Outcome<MaterialId> {
        let id = self.material_named(name)?;
        texture_slot(slot).require_applies(&existing(&self.scene, id)?, || self.scene.material_label(id)).map(|()| id)
    }

    /// Shows the variant of this name, or `none`, on each of the assets of `nodes` and their descendants that has it.
    pub(crate) fn choose_variant(&mut self, nodes: &[NodeId], name: &str) -> Outcome {
        let scene = &self.scene;
        let below = scene.topmost(nodes).into_iter().flat_map(|id| scene.subtree(id));
        let assets: BTreeSet<AssetId> = below.filter_map(|id| scene.source(id)).map(|source| source.0).collect();
        let choose = |id: AssetId| {
            let found = scene.asset(id).variants.iter().position(|variant| **variant == *name);
            (found.is_some() || name == "none").then(|| Edit::Variant(id, found.map(|index| index as u32)))
        };
        let edits: Vec<Edit> = assets.into_iter().filter_map(choose).collect();
        require(!edits.is_empty(), &format!("no variant is named \"{name}\""))?;
        self.edit("Choose variant", edits)
    }

    /// The first material in the active node's subtree.
    fn active_material(&self) -> Outcome<MaterialId> {
        let nodes = self.selection.active().into_iter().flat_map(|active| self.scene.subtree(active));
        let first = nodes.flat_map(|id| materials_of(&self.scene, id)).flatten().next();
        first.ok_or_else(|| Refusal::new("the active node has no material"))
    }

    /// The selected meshes, and the meshes in selected groups.
    fn selected_meshes(&self) -> Outcome<Vec<NodeId>> {
        let scene = &self.scene;
        let reached = |&id: &NodeId| scene.subtree(id).take(if scene.mesh(id).is_some() { 1 } else { usize::MAX });
        let meshes: BTreeSet<NodeId> =
            self.selection.nodes().iter().flat_map(reached).filter(|&id| scene.mesh(id).is_some()).collect();
        require(!meshes.is_empty(), "no mesh is selected").map(|()| meshes.into_iter().collect())
    }

    fn add_material(&mut self, material: Material) -> Outcome<MaterialId> {
        let id = MaterialId::Made(StableId::random());
        self.stage(vec![Edit::Material(id, Some(Arc::new(material)))]).map(|()| id)
    }
}

fn existing(scene: &Scene, id: MaterialId) -> Outcome<Material> {
    Material::current(scene, id).ok_or_else(|| Refusal::new("the material no longer exists"))
}

fn copy_of(scene: &Scene, id: MaterialId) -> Outcome<Material> {
    let copy = scene.material_copy(id).ok_or_else(|| Refusal::new("the material no longer exists"))?;
    Ok(Material { name: Some(format!("{} copy", scene.material_label(id)).into()), ..copy })
}

fn primitive_count(scene: &Scene, id: NodeId) -> usize {
    scene.mesh(id).map_or(0, |mesh| mesh.primitives.len())
}

/// The material of each of a node's primitives.
fn materials_of(scene: &Scene, id: NodeId) -> impl Iterator<Item = Option<MaterialId>> + '_ {
    (0..primitive_count(scene, id)).map(move |primitive| scene.material_of(id, primitive))
}

/// The edits that assign `material` to the wanted primitives of `meshes`. `None` takes an assignment back.
fn assignments(
    scene: &Scene,
    meshes: &[NodeId],
    material: Option<MaterialId>,
    is_wanted: impl Fn(NodeId, usize) -> bool,
) -> Vec<Edit> {
    let edit = |&id: &NodeId| {
        let old = &scene.get(id)?.details;
        let mut details = old.clone();
        for primitive in (0..primitive_count(scene, id)).filter(|&primitive| is_wanted(id, primitive)) {
            details.assign_material(primitive as u32, material);
        }
        (details != *old).then(|| Edit::Details(id, Box::new(details)))
    };
    meshes.iter().filter_map(edit).collect()
}
