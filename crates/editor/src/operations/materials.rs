//! Changing, making and assigning materials, and choosing variants.

use std::collections::BTreeSet;
use std::sync::Arc;

use maquette_scene::{
    AssetId, Edit, Image, Material, MaterialId, NodeId, NodeProperties, Scene, StableId, TextureSlot, TextureUse,
};

use super::packed_uvs::fit_material_to_users;
use super::properties::{set_property, set_property_text};
use crate::document::Document;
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

/// Implements [`crate::Editor::set_texture`].
pub(crate) fn set_texture(
    document: &mut Document,
    id: MaterialId,
    slot: TextureSlot,
    image: Option<Arc<Image>>,
) -> Outcome {
    let mut material = existing(&document.scene, id)?;
    let Some(image) = image else {
        material.textures.remove(&slot);
        return document.edit("Remove texture", vec![document.scene.material_edit(id, material)]);
    };
    let decoding = document.scene.material_uv_decoding(id);
    let texture = match material.textures.remove(&slot) {
        Some(old) => TextureUse { image, ..old },
        None => TextureUse { transform: decoding, ..TextureUse::new(image) },
    };
    document.transact("Change texture", |document| {
        let value = |_: &Material| Ok(PropertyValue::Texture(texture.clone()));
        set_property(document, "Change texture", texture_slot(slot), &[id], value)?;
        fit_material_to_users(document, id, decoding)
    })
}

/// Implements [`crate::Editor::replace_material`].
pub(crate) fn replace_material(
    document: &mut Document,
    meshes: &[NodeId],
    old: Option<MaterialId>,
    replacement: MaterialReplacement,
) -> Outcome {
    document.transact("Assign material", |document| {
        let original = match replacement {
            MaterialReplacement::Existing(id) | MaterialReplacement::CopyOf(id) => Some(id),
            _ => None,
        };
        let decoding = original.map(|id| document.scene.material_uv_decoding(id)).unwrap_or_default();
        let new = match replacement {
            MaterialReplacement::Existing(id) => Some(id),
            MaterialReplacement::New => Some(add_material(document, Material::clay("Material"))?),
            MaterialReplacement::CopyOf(id) => Some(add_material(document, copy_of(&document.scene, id)?)?),
            MaterialReplacement::Source => None,
        };
        let scene = &document.scene;
        document
            .stage(shown_assignments(scene, meshes, new, |id, primitive| scene.material_of(id, primitive) == old))?;
        new.map_or(Ok(()), |new| fit_material_to_users(document, new, decoding))
    })
}

/// Implements [`crate::Editor::set_variant`].
pub(crate) fn set_variant(document: &mut Document, asset: AssetId, variant: Option<u32>) -> Outcome {
    document.edit("Choose variant", vec![Edit::Variant(asset, variant)])
}

/// Sets a value of every material of the selected meshes. Primitives that have no material are given one.
pub(crate) fn set_selected_materials(document: &mut Document, property: &PropertyDef<Material>, text: &str) -> Outcome {
    let meshes = selected_meshes(document)?;
    document.transact("Change material", |document| {
        if meshes.iter().any(|&id| materials_of(&document.scene, id).any(|material| material.is_none())) {
            replace_material(document, &meshes, None, MaterialReplacement::New)?;
        }
        let used: BTreeSet<MaterialId> =
            meshes.iter().flat_map(|&id| materials_of(&document.scene, id)).flatten().collect();
        set_property_text(document, "Change material", property, &Vec::from_iter(used), text)
    })
}

/// Gives the selected meshes a copy of the active material, or a plain one if there is none.
pub(crate) fn new_material(document: &mut Document, name: &str) -> Outcome {
    let meshes = selected_meshes(document)?;
    let (mut material, decoding) = match active_material(document) {
        Ok(id) => (copy_of(&document.scene, id)?, document.scene.material_uv_decoding(id)),
        Err(_) => (Material::clay("Material"), Default::default()),
    };
    if !name.is_empty() {
        material.name = Some(name.into());
    }
    document.transact("New material", |document| {
        let id = add_material(document, material)?;
        document.stage(assignments(&document.scene, &meshes, Some(id), |_, _| true))?;
        fit_material_to_users(document, id, decoding)
    })
}

/// Gives the selected meshes a material, on one primitive or else on all.
pub(crate) fn assign_material(document: &mut Document, material: MaterialId, only: Option<usize>) -> Outcome {
    let meshes = selected_meshes(document)?;
    let has_primitive = |&id: &NodeId| only.is_none_or(|only| only < primitive_count(&document.scene, id));
    require(meshes.iter().all(has_primitive), "a selected mesh has no such primitive")?;
    let is_wanted = |_, primitive| only.is_none_or(|only| only == primitive);
    let decoding = document.scene.material_uv_decoding(material);
    document.transact("Assign material", |document| {
        document.stage(assignments(&document.scene, &meshes, Some(material), is_wanted))?;
        fit_material_to_users(document, material, decoding)
    })
}

/// The material of this name, or `FILE/NAME`. An empty name means the active node's first material.
pub(crate) fn material_named(document: &Document, name: &str) -> Outcome<MaterialId> {
    if name.is_empty() {
        return active_material(document);
    }
    let scene = &document.scene;
    let is_named = |&id: &MaterialId| {
        let label = scene.material_label(id);
        label == name || id.asset().is_some_and(|asset| format!("{}/{label}", scene.asset(asset).label()) == name)
    };
    let mut named: Vec<MaterialId> = scene.material_ids().filter(is_named).collect();
    if named.len() > 1 {
        // An undone import or paste leaves its materials in the scene.
        let used: BTreeSet<MaterialId> = scene.walk_all().flat_map(|id| materials_of(scene, id)).flatten().collect();
        if named.iter().any(|id| used.contains(id)) {
            named.retain(|id| used.contains(id));
        }
    }
    match named[..] {
        [material] => Ok(material),
        [] => Err(Refusal::new(format!("no material is named \"{name}\""))),
        _ => Err(Refusal::new(format!("several materials are named \"{name}\"; write FILE/{name}"))),
    }
}

/// The material of this name, if it has a texture in `slot`.
pub(crate) fn textured_material(document: &Document, name: &str, slot: TextureSlot) -> Outcome<MaterialId> {
    let id = material_named(document, name)?;
    let missing = format!("\"{}\" has no {}", document.scene.material_label(id), texture_slot(slot).noun());
    require(TextureUse::current(&document.scene, (id, slot)).is_some(), &missing).map(|()| id)
}

/// The material of this name, if it can take a texture in `slot`. Asking first saves reading an image in vain.
pub(crate) fn material_with_slot(document: &Document, name: &str, slot: TextureSlot) -> Outcome<MaterialId> {
    let id = material_named(document, name)?;
    texture_slot(slot)
        .require_applies(&existing(&document.scene, id)?, || document.scene.material_label(id))
        .map(|()| id)
}

/// The first material in the active node's subtree.
fn active_material(document: &Document) -> Outcome<MaterialId> {
    let nodes = document.selection.active().into_iter().flat_map(|active| document.scene.subtree(active));
    let first = nodes.flat_map(|id| materials_of(&document.scene, id)).flatten().next();
    first.ok_or_else(|| Refusal::new("the active node has no material"))
}

/// The selected meshes, and the meshes in selected groups.
pub(crate) fn selected_meshes(document: &Document) -> Outcome<Vec<NodeId>> {
    let scene = &document.scene;
    let (selected, groups): (Vec<NodeId>, Vec<NodeId>) =
        document.selection.nodes().iter().partition(|&&id| scene.mesh(id).is_some());
    let in_groups = scene.topmost(&groups).into_iter().flat_map(|group| scene.subtree(group));
    let meshes: BTreeSet<NodeId> = in_groups.filter(|&id| scene.mesh(id).is_some()).chain(selected).collect();
    require(!meshes.is_empty(), "no mesh is selected").map(|()| meshes.into_iter().collect())
}

pub(crate) fn add_material(document: &mut Document, material: Material) -> Outcome<MaterialId> {
    let id = MaterialId::Made(StableId::random());
    document.stage(vec![Edit::Material(id, Some(Arc::new(material)))]).map(|()| id)
}

pub(crate) fn existing(scene: &Scene, id: MaterialId) -> Outcome<Material> {
    Material::current(scene, id).ok_or_else(|| Refusal::new("the material no longer exists"))
}

fn copy_of(scene: &Scene, id: MaterialId) -> Outcome<Material> {
    let copy = scene.material_copy(id).ok_or_else(|| Refusal::new("the material no longer exists"))?;
    Ok(Material { name: Some(format!("{} copy", scene.material_label(id)).into()), ..copy })
}

pub(crate) fn primitive_count(scene: &Scene, id: NodeId) -> usize {
    scene.mesh(id).map_or(0, |mesh| mesh.primitives.len())
}

/// The material of each of a node's primitives.
pub(crate) fn materials_of(scene: &Scene, id: NodeId) -> impl Iterator<Item = Option<MaterialId>> + '_ {
    (0..primitive_count(scene, id)).map(move |primitive| scene.material_of(id, primitive))
}

/// The edits that apply `change` to the wanted primitives of `meshes`.
fn primitive_edits(
    scene: &Scene,
    meshes: &[NodeId],
    is_wanted: impl Fn(NodeId, usize) -> bool,
    change: impl Fn(&mut NodeProperties, NodeId, usize),
) -> Vec<Edit> {
    let edit = |&id: &NodeId| {
        let old = &scene.get(id)?.details;
        let mut details = old.clone();
        for primitive in (0..primitive_count(scene, id)).filter(|&primitive| is_wanted(id, primitive)) {
            change(&mut details, id, primitive);
        }
        (details != *old).then(|| Edit::Details(id, Box::new(details)))
    };
    meshes.iter().filter_map(edit).collect()
}

/// The edits that assign `material` to the wanted primitives of `meshes`. `None` takes an assignment back.
pub(crate) fn assignments(
    scene: &Scene,
    meshes: &[NodeId],
    material: Option<MaterialId>,
    is_wanted: impl Fn(NodeId, usize) -> bool,
) -> Vec<Edit> {
    primitive_edits(scene, meshes, is_wanted, |details, id, primitive| {
        details.assign_material(primitive as u32, material);
        // The shown variant's material would hide it.
        if let Some(variant) = scene.shown_variant(id).filter(|_| scene.variant_material(id, primitive).is_some()) {
            details.assign_in_variant(variant, primitive as u32, None);
        }
    })
}

/// Like [`assignments`], but where a node shows a variant only that variant changes.
pub(crate) fn shown_assignments(
    scene: &Scene,
    meshes: &[NodeId],
    material: Option<MaterialId>,
    is_wanted: impl Fn(NodeId, usize) -> bool,
) -> Vec<Edit> {
    primitive_edits(scene, meshes, is_wanted, |details, id, primitive| {
        let is_in_variant = material.is_some() || scene.variant_material(id, primitive).is_some();
        match scene.shown_variant(id).filter(|_| is_in_variant) {
            Some(variant) => details.assign_in_variant(variant, primitive as u32, material),
            None => details.assign_material(primitive as u32, material),
        }
    })
}
