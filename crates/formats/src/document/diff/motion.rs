//! The fields for clips, keys, morph weights and variants. They hold what plays and shows, whether a file or the
//! document says so, so that a scene and its export agree.

use std::collections::BTreeSet;

use maquette_scene::{Channel, MaterialId, NodeId, Scene};
use serde_json::json;

use super::fields::Fields;
use crate::document::identities::hash;

/// The length of each clip of the placed models, and the names of the variants.
pub(super) fn of_scene(scene: &Scene) -> Fields {
    let placements =
        scene.placements().filter(|(_, placement)| placement.node_ids().iter().any(|entry| scene.contains(entry.1)));
    let placed: BTreeSet<_> = placements.map(|(_, placement)| placement.asset).collect();
    let clips = scene
        .clip_ids()
        .into_iter()
        .filter(|&clip| scene.clip_animation(clip).is_none_or(|(asset, _)| placed.contains(&asset)));
    let lengths = clips.map(|clip| (format!("clips.{}", scene.clip_label(clip)), json!(scene.clip_duration(clip))));
    lengths.chain([("variants".to_owned(), json!(scene.variant_names()))]).collect()
}

/// Whether the document may have given a node any of the fields of [`of_node`].
pub(super) fn is_edited(scene: &Scene, id: NodeId) -> bool {
    let details = &scene[id].details;
    !(details.tracks.is_empty() && details.weights.is_empty() && details.variant_materials.is_empty())
}

pub(super) fn of_node(scene: &Scene, id: NodeId) -> Fields {
    let mut fields = Fields::new();
    for clip in scene.clip_ids() {
        for channel in scene.node_channels(clip, id) {
            fields.insert(format!("keys.{}.{:?}", scene.clip_label(clip), channel.property), json!(summary(channel)));
        }
    }
    fields.insert("weights".to_owned(), json!(scene.rest_weights(id)));
    let mut assign = |variant: &str, primitive: usize, material: MaterialId| {
        fields.insert(format!("variants.{variant}.{primitive}"), json!(scene.material_label(material)));
    };
    if let Some(mesh) = scene.mesh(id) {
        for (position, primitive) in mesh.primitives.iter().enumerate() {
            let Some(asset) = scene.primitive_asset(id, position) else { continue };
            for &(variant, index) in &primitive.variants {
                scene
                    .variant_name(asset, variant)
                    .into_iter()
                    .for_each(|name| assign(name, position, MaterialId::Source { asset, index }));
            }
        }
    }
    scene[id]
        .details
        .variant_materials
        .iter()
        .for_each(|entry| assign(&entry.variant, entry.primitive as usize, entry.material));
    fields
}

/// The clip that a node's model plays, for the topmost of the model's nodes.
pub(super) fn playing(scene: &Scene, id: NodeId) -> Option<String> {
    let model = scene.model_of(id);
    let choice =
        scene.clip_choice(model).filter(|_| scene.parent(id).is_none_or(|parent| scene.model_of(parent) != model))?;
    let repeat = if choice.loops { "looping" } else { "once" };
    Some(format!("{}, {repeat} at speed {} from {} s", scene.clip_label(choice.clip), choice.speed, choice.start))
}

/// A short text that differs when the keys do.
fn summary(channel: &Channel) -> String {
    let bytes: Vec<u8> =
        channel.times.iter().chain(channel.values.iter()).flat_map(|number| (number + 0.0).to_le_bytes()).collect();
    format!("{} keys, {:?} ({:08x})", channel.times.len(), channel.interpolation, hash(&bytes) >> 32)
}
