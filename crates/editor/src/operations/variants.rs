//! Making, renaming, deleting and choosing material variants, and assigning materials in them.

use std::collections::BTreeSet;
use std::sync::Arc;

use maquette_scene::{AssetId, Edit, MaterialId, NodeId, Scene, VariantChanges};

use super::clips::{NONE, require_usable_name};
use super::materials::{primitive_count, selected_meshes};
use super::packed_uvs::fit_material_to_users;
use crate::document::Document;
use crate::refusal::{Outcome, Refusal, require};

fn has_variant(scene: &Scene, name: &str) -> bool {
    scene.variant_names().iter().any(|other| **other == *name)
}

fn require_variant(scene: &Scene, name: &str) -> Outcome {
    require(has_variant(scene, name), &format!("no variant is named \"{name}\""))
}

fn require_unused(scene: &Scene, name: &str) -> Outcome {
    require_usable_name(name, "variant")?;
    require(!has_variant(scene, name), &format!("there is already a variant named \"{name}\""))
}

/// Makes a variant in which everything has its default material, and shows it. Without a name it is numbered.
pub(crate) fn new_variant(document: &mut Document, name: &str) -> Outcome {
    let scene = &document.scene;
    let mut numbered = (scene.variant_names().len() + 1..).map(|number| format!("Variant {number}"));
    let name = if name.is_empty() {
        numbered.find(|name| !has_variant(scene, name)).unwrap_or_default()
    } else {
        name.to_owned()
    };
    require_unused(scene, &name)?;
    let mut changes = scene.variant_changes().clone();
    changes.made.push(name.as_str().into());
    changes.chosen = Some(name.into());
    let unchosen = scene.assets().filter(|&(id, _)| scene.variant(id).is_some()).map(|(id, _)| Edit::Variant(id, None));
    document.edit("New variant", unchosen.chain([Edit::Variants(Box::new(changes))]).collect())
}

pub(crate) fn rename_variant(document: &mut Document, old: &str, new: &str) -> Outcome {
    require_variant(&document.scene, old)?;
    if old != new {
        require_unused(&document.scene, new)?;
    }
    document.edit("Rename variant", replacement_edits(&document.scene, old, Some(new.into())))
}

pub(crate) fn delete_variant(document: &mut Document, name: &str) -> Outcome {
    require_variant(&document.scene, name)?;
    document.edit("Delete variant", replacement_edits(&document.scene, name, None))
}

/// The edits that give a variant another name in every model and node, or with `None` delete it there.
fn replacement_edits(scene: &Scene, old: &str, new: Option<Arc<str>>) -> Vec<Edit> {
    let replaced = |name: &Arc<str>| if **name == *old { new.clone() } else { Some(name.clone()) };
    let VariantChanges { made, renamed, chosen } = scene.variant_changes();
    let mut renamed = renamed.clone();
    let mut edits = Vec::new();
    for (asset, file) in scene.assets() {
        for (index, _) in scene.asset_variants(asset).filter(|(_, name)| ***name == *old) {
            if new.as_ref() == Some(&file.variants[index as usize]) {
                renamed.remove(&(asset, index));
            } else {
                renamed.insert((asset, index), new.clone());
            }
            edits.extend((new.is_none() && scene.variant(asset) == Some(index)).then_some(Edit::Variant(asset, None)));
        }
    }
    for id in
        scene.walk_all().filter(|&id| scene[id].details.variant_materials.iter().any(|entry| *entry.variant == *old))
    {
        let mut details = scene[id].details.clone();
        for entry in std::mem::take(&mut details.variant_materials).iter() {
            if let Some(variant) = replaced(&entry.variant) {
                details.assign_in_variant(&variant, entry.primitive, Some(entry.material));
            }
        }
        edits.push(Edit::Details(id, Box::new(details)));
    }
    let changes = VariantChanges {
        made: made.iter().filter_map(replaced).collect(),
        renamed,
        chosen: chosen.as_ref().and_then(replaced),
    };
    edits.push(Edit::Variants(Box::new(changes)));
    edits
}

/// Shows the variant of this name, or `none`, on each of the assets of `nodes` and their descendants that has it. A
/// made variant belongs to all of them. `is_whole_scene` makes it the choice of everything that has none of its own.
pub(crate) fn choose_variant(document: &mut Document, nodes: &[NodeId], name: &str, is_whole_scene: bool) -> Outcome {
    let scene = &document.scene;
    let below = scene.topmost(nodes).into_iter().flat_map(|id| scene.subtree(id));
    let assets: BTreeSet<AssetId> = below
        .flat_map(|id| scene.source(id).map(|source| source.0).into_iter().chain(scene.primitive_asset(id, 0)))
        .collect();
    let is_made = scene.variant_changes().made.iter().any(|made| **made == *name);
    let is_assigned =
        || scene.walk_all().any(|id| scene[id].details.variant_materials.iter().any(|entry| *entry.variant == *name));
    let choose = |id: AssetId| {
        let found = scene.asset_variants(id).find(|(_, variant)| ***variant == *name).map(|entry| entry.0);
        (found.is_some() || is_made || name == NONE).then_some(Edit::Variant(id, found))
    };
    let mut edits: Vec<Edit> = assets.into_iter().filter_map(choose).collect();
    require(!edits.is_empty() || is_made || name == NONE, &format!("no variant is named \"{name}\""))?;
    if is_whole_scene || is_made || name == NONE {
        // A choice that only the files need is not stored twice.
        let chosen = (is_made || is_assigned()).then(|| name.into());
        edits.push(Edit::Variants(Box::new(VariantChanges { chosen, ..scene.variant_changes().clone() })));
    }
    document.edit("Choose variant", edits)
}

/// Gives the selected meshes a material in the variant that they show.
pub(crate) fn assign_selection_in_variant(document: &mut Document, material: MaterialId) -> Outcome {
    let meshes = selected_meshes(document)?;
    let decoding = document.scene.material_uv_decoding(material);
    document.transact("Assign in variant", |document| {
        stage_scene_choice(document, &meshes)?;
        let scene = &document.scene;
        let mut edits = Vec::new();
        for id in meshes {
            let variant = scene
                .shown_variant(id)
                .ok_or_else(|| Refusal::new("no variant is chosen; make or choose one first"))?;
            let mut details = scene[id].details.clone();
            (0..primitive_count(scene, id) as u32)
                .for_each(|primitive| details.assign_in_variant(variant, primitive, Some(material)));
            edits.push(Edit::Details(id, Box::new(details)));
        }
        document.stage(edits)?;
        fit_material_to_users(document, material, decoding)
    })
}

/// Makes the shown variant the whole scene's choice, if one of `meshes` comes from a file that lacks it.
fn stage_scene_choice(document: &mut Document, meshes: &[NodeId]) -> Outcome {
    let scene = &document.scene;
    let chosen = scene.overall_variant().cloned();
    if chosen.is_none() || meshes.iter().all(|&id| scene.shown_variant(id).is_some()) {
        return Ok(());
    }
    document.stage(vec![Edit::Variants(Box::new(VariantChanges { chosen, ..scene.variant_changes().clone() }))])
}
