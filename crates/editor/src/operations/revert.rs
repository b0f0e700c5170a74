//! Giving properties the values that their glTF file has.

use glam::DAffine3;
use maquette_scene::{Edit, Material, MaterialId, NodeId, NodeProperties, RigAdjustment, Scene, Transform};

use super::local_transform::local_transform_edits;
use super::properties::preview_owners;
use crate::document::Document;
use crate::properties::{PropertyDef, PropertyOwner, TransformId};
use crate::refusal::{Outcome, require};

/// What the `revert` command can revert.
pub(crate) const REVERTIBLE: &[&str] = &[
    "all",
    "transform",
    "position",
    "rotation",
    "scale",
    "shear",
    "name",
    "visible",
    "light",
    "camera",
    "materials",
    "properties",
    "mesh",
];

/// Implements [`crate::Editor::preview_revert`].
pub(crate) fn preview_revert<T: PropertyOwner>(
    document: &mut Document,
    property: &PropertyDef<T>,
    ids: &[T::Id],
) -> Outcome {
    document.clear_preview();
    preview_owners(document, reverted(&document.scene, &[property], ids))
}

/// Reverts one of the [`REVERTIBLE`] parts of the selected nodes.
pub(crate) fn revert_selection(document: &mut Document, part: &str) -> Outcome {
    let scene = &document.scene;
    let nodes: Vec<NodeId> =
        document.selection.nodes().iter().copied().filter(|&id| scene.source(id).is_some()).collect();
    require(!nodes.is_empty(), "the selection was made in the editor, so it has no source")?;
    let is_wanted = |property: &&PropertyDef<Transform>| ["all", "transform", property.name].contains(&part);
    let properties: Vec<_> = Transform::PROPERTIES.iter().filter(is_wanted).collect();
    let ids: Vec<TransformId> = nodes.iter().copied().map(TransformId::Local).collect();
    let mut transforms = reverted(scene, &properties, &ids);
    transforms.retain(|(id, _)| !scene.is_locked(id.node()));
    let transforms: Vec<_> = transforms.into_iter().map(|(id, transform)| (id.node(), transform)).collect();
    document.transact("Revert to source", |document| {
        // Transforms come first, because a change of scale also changes the ranges of lights and cameras.
        let edits = local_transform_edits(&mut document.scene, &transforms)?;
        document.stage(edits)?;
        let scene = &document.scene;
        let details = nodes.iter().filter_map(|&id| Some((id, reverted_details(scene, id, part)?)));
        document.stage(NodeProperties::edits(scene, details.collect())?)
    })
}

/// Reverts one value or texture of a material, or without a property all of them.
pub(crate) fn revert_material(
    document: &mut Document,
    id: MaterialId,
    property: Option<&PropertyDef<Material>>,
) -> Outcome {
    require(document.scene.source_material(id).is_some(), "the material was made in the editor, so it has no source")?;
    document.transact("Revert material", |document| match property {
        Some(property) => preview_revert(document, property, &[id]),
        None => document.stage(vec![Edit::Material(id, None)]),
    })
}

/// The owners that differ from their files in any of `properties`, with those values taken from the files.
fn reverted<T: PropertyOwner>(scene: &Scene, properties: &[&PropertyDef<T>], ids: &[T::Id]) -> Vec<(T::Id, T)> {
    let revert = |&id: &T::Id| {
        let current = T::current(scene, id)?;
        let source = T::source(scene, id)?;
        let mut owner = current.clone();
        properties.iter().for_each(|property| property.revert(&mut owner, &source));
        (owner != current).then_some((id, owner))
    };
    ids.iter().filter_map(revert).collect()
}

/// A node's properties with `part` taken from its file. Hiding and locking are aids for editing, so they stay.
fn reverted_details(scene: &Scene, id: NodeId, part: &str) -> Option<NodeProperties> {
    let is_wanted = |name: &str| part == name || part == "all";
    let source = NodeProperties::source(scene, id)?;
    let mut details = NodeProperties::current(scene, id)?;
    for (word, name) in [("name", "name"), ("visible", "visible"), ("properties", "extras")] {
        if is_wanted(word) {
            NodeProperties::property(name)?.revert(&mut details, &source);
        }
    }
    if is_wanted("light") {
        details.light = source.light;
    }
    if is_wanted("camera") {
        details.lens = source.lens;
    }
    if is_wanted("mesh") && details.mesh.take().is_some() {
        // Assignments go by primitive, and mending may have renumbered those.
        details.materials.clear();
        details.variant_materials = Default::default();
        details.rig = details
            .rig
            .take()
            .map(|rig| RigAdjustment { source_from_mesh: DAffine3::IDENTITY, deformer: None, ..*rig }.into());
    }
    if part == "all" {
        details.rig = None;
        details.weights = Default::default();
    }
    if is_wanted("materials") {
        details.materials.clear();
        details.variant_materials = Default::default();
    }
    Some(details)
}
