//! Keeps textures in place on meshes with quantised texture coordinates, which their material must scale back.

use std::collections::BTreeMap;
use std::sync::Arc;

use maquette_scene::{Edit, Material, MaterialId, NodeId, Scene, StableId, UvTransform};

use crate::document::Document;
use crate::refusal::Outcome;

/// Gives a fitted copy of `material` to each of its users whose coordinates are not packed as `decoding` says.
/// Call it in the transaction that assigned the material or gave it a texture.
pub(crate) fn fit_material_to_users(document: &mut Document, material: MaterialId, decoding: UvTransform) -> Outcome {
    let scene = &document.scene;
    if !scene.has_packed_uvs() || scene.material(material).is_none_or(|material| material.textures.is_empty()) {
        return Ok(());
    }
    let mut edits = Vec::new();
    let mut copies: Vec<(UvTransform, MaterialId)> = Vec::new();
    let mut changed = BTreeMap::new();
    for (node, primitive) in scene.users_of_material(material) {
        let own = scene.uv_decoding(node, primitive);
        if own == decoding {
            continue;
        }
        let known = copies.iter().find(|(other, _)| *other == own).map(|&(_, copy)| copy);
        let Some(copy) = known.or_else(|| fitted_copy(scene, material, [decoding, own], &mut edits)) else { continue };
        copies.extend(known.is_none().then_some((own, copy)));
        let details = changed.entry(node).or_insert_with(|| scene[node].details.clone());
        match scene.shown_variant(node).filter(|_| scene.variant_material(node, primitive).is_some()) {
            Some(variant) => details.assign_in_variant(variant, primitive as u32, Some(copy)),
            None => details.assign_material(primitive as u32, Some(copy)),
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    let name = scene.material_label(material);
    edits.extend(changed.into_iter().map(|(node, details): (NodeId, _)| Edit::Details(node, Box::new(details))));
    document.stage(edits)?;
    document.notify(format!("Meshes whose UVs are quantised in another way got a fitted copy of \"{name}\"."));
    Ok(())
}

/// An equal copy that the scene has, or else a new one, whose edit is added to `edits`.
fn fitted_copy(
    scene: &Scene,
    id: MaterialId,
    [from, to]: [UvTransform; 2],
    edits: &mut Vec<Edit>,
) -> Option<MaterialId> {
    let name = format!("{} (fitted)", scene.material_label(id));
    let mut copy = Material { name: Some(name.into()), ..scene.material_copy(id)? };
    copy.textures.values_mut().for_each(|texture| texture.transform = texture.transform.redecoded(from, to));
    if let Some((known, _)) = scene.edited_materials().find(|(_, other)| ***other == copy) {
        return Some(known);
    }
    let made = MaterialId::Made(StableId::random());
    edits.push(Edit::Material(made, Some(Arc::new(copy))));
    Some(made)
}
