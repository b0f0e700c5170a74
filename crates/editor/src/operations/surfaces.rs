//! What the materials panel does: tiling, adding materials, giving them to single primitives and finding their users.

use std::collections::BTreeSet;

use maquette_scene::{Material, MaterialId, NodeId, Scene, TextureSlot, UvTransform};

use super::materials::{add_material, existing, materials_of, selected_meshes, shown_assignments};
use super::packed_uvs::fit_material_to_users;
use crate::SelectMode;
use crate::document::Document;
use crate::properties::texture_slot;
use crate::refusal::{Outcome, require};

/// The greatest scale or offset of a texture.
const MAX_TILING: f32 = 1e6;

/// How a texture repeats. For a quantised model, that leaves out the transform that only restores its coordinates.
pub fn tiling(scene: &Scene, id: MaterialId, slot: TextureSlot) -> Option<UvTransform> {
    let transform = scene.material(id)?.textures.get(&slot)?.transform;
    Some(transform.redecoded(scene.material_uv_decoding(id), UvTransform::default()))
}

/// Implements [`crate::Editor::preview_tiling`].
pub(crate) fn preview_tiling(
    document: &mut Document,
    materials: &[MaterialId],
    slot: Option<TextureSlot>,
    change: impl Fn(UvTransform) -> UvTransform,
) -> Outcome {
    document.clear_preview();
    let scene = &document.scene;
    let mut edits = Vec::new();
    for &id in materials {
        let mut material = existing(scene, id)?;
        let decoding = scene.material_uv_decoding(id);
        let mut has_texture = false;
        for (_, texture) in material.textures.iter_mut().filter(|(own, _)| slot.is_none_or(|slot| slot == **own)) {
            let old = texture.transform.redecoded(decoding, UvTransform::default());
            let new = change(old);
            let is_usable =
                new.scale.abs().max(new.offset.abs()).max_element() <= MAX_TILING && new.rotation.is_finite();
            require(is_usable, "a texture's scale and offset must be within a million of zero")?;
            if new != old {
                texture.transform = new.redecoded(UvTransform::default(), decoding);
            }
            has_texture = true;
        }
        edits.extend(has_texture.then(|| scene.material_edit(id, material)));
    }
    let noun = slot.map_or_else(|| "texture".to_owned(), |slot| texture_slot(slot).noun());
    require(!edits.is_empty(), &format!("the selection has no {noun} to tile"))?;
    document.preview(edits)
}

/// Tiles one slot, or all, of every material of the selected meshes.
pub(crate) fn tile_selection(
    document: &mut Document,
    slot: Option<TextureSlot>,
    change: impl Fn(UvTransform) -> UvTransform,
) -> Outcome {
    let meshes = selected_meshes(document)?;
    let used: BTreeSet<MaterialId> =
        meshes.iter().flat_map(|&id| materials_of(&document.scene, id)).flatten().collect();
    document.transact("Change tiling", |document| preview_tiling(document, &Vec::from_iter(used), slot, change))
}

/// Implements [`crate::Editor::add_materials`].
pub(crate) fn add_materials(
    document: &mut Document,
    materials: Vec<Material>,
    target: Option<(NodeId, usize)>,
) -> Outcome<Vec<MaterialId>> {
    let meshes = selected_meshes(document).unwrap_or_default();
    document.transact("Add material", |document| {
        let mut ids = Vec::new();
        for material in materials {
            ids.push(add_material(document, material)?);
        }
        let scene = &document.scene;
        let edits = match (&ids[..], target) {
            (&[only], Some((id, primitive))) => shown_assignments(scene, &[id], Some(only), |_, own| own == primitive),
            (&[only], None) => shown_assignments(scene, &meshes, Some(only), |_, _| true),
            _ => Vec::new(),
        };
        document.stage(edits)?;
        ids.iter().try_for_each(|&id| fit_material_to_users(document, id, UvTransform::default()))?;
        Ok(ids)
    })
}

/// Implements [`crate::Editor::assign_material`].
pub(crate) fn assign_shown(document: &mut Document, material: MaterialId, only: Option<(NodeId, usize)>) -> Outcome {
    existing(&document.scene, material)?;
    let meshes = only.map_or_else(|| selected_meshes(document), |(id, _)| Ok(vec![id]))?;
    let is_wanted = |_, primitive| only.is_none_or(|only| only.1 == primitive);
    let decoding = document.scene.material_uv_decoding(material);
    document.transact("Assign material", |document| {
        document.stage(shown_assignments(&document.scene, &meshes, Some(material), is_wanted))?;
        fit_material_to_users(document, material, decoding)
    })
}

/// Implements [`crate::Editor::change_material`].
pub(crate) fn change_material(
    document: &mut Document,
    label: &str,
    id: MaterialId,
    change: impl FnOnce(&mut Material),
) -> Outcome {
    let mut material = existing(&document.scene, id)?;
    let decoding = document.scene.material_uv_decoding(id);
    // A material's first textures have no other to take the decoding of quantised coordinates from.
    let was_plain = material.textures.is_empty();
    change(&mut material);
    for texture in material.textures.values_mut().filter(|_| was_plain) {
        texture.transform = texture.transform.redecoded(UvTransform::default(), decoding);
    }
    document.transact(label, |document| {
        document.stage(vec![document.scene.material_edit(id, material)])?;
        fit_material_to_users(document, id, decoding)
    })
}

/// Implements [`crate::Editor::select_users`].
pub(crate) fn select_users(document: &mut Document, materials: &[MaterialId]) -> Outcome {
    let scene = &document.scene;
    let materials: BTreeSet<MaterialId> = materials.iter().copied().collect();
    let uses_one = |&id: &NodeId| materials_of(scene, id).flatten().any(|used| materials.contains(&used));
    let users: Vec<NodeId> = scene.walk().filter(uses_one).collect();
    require(!users.is_empty(), "nothing in the scene uses that material")?;
    document.select(&users, SelectMode::Replace);
    Ok(())
}
