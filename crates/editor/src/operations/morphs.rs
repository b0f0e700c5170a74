//! The morph weights that meshes have at rest.

use maquette_scene::{Edit, NodeId, Scene};

use super::materials::selected_meshes;
use crate::document::Document;
use crate::refusal::{Outcome, require};

/// The names of a node's morph targets. Those that its file does not name are numbered.
pub fn morph_target_names(scene: &Scene, id: NodeId) -> Vec<String> {
    let in_file = scene.deformer(id).and_then(|(placement, index)| {
        let asset = scene.asset(scene.placement(placement).asset);
        asset.morph_target_names.get(&asset.nodes.get(index as usize)?.mesh?)
    });
    let name = |target: usize| match in_file.and_then(|names| names.get(target)) {
        Some(name) if !name.is_empty() => name.to_string(),
        _ => format!("Target {}", target + 1),
    };
    (0..scene.mesh(id).map_or(0, |mesh| mesh.morph_target_count())).map(name).collect()
}

/// The edits that set the weight of the target with this name or number on each of the nodes that has it.
pub(crate) fn weight_edits(scene: &Scene, nodes: &[NodeId], target: &str, weight: f64) -> Outcome<Vec<Edit>> {
    require(weight.abs() <= 100.0, "a morph weight must be from -100 to 100")?;
    let edit = |&id: &NodeId| {
        let names = morph_target_names(scene, id);
        let numbered = || target.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < names.len());
        let index = names.iter().position(|name| name == target).or_else(numbered)?;
        let [mut weights, mut in_file] = [scene.rest_weights(id), scene.source_weights(id)].map(<[f32]>::to_vec);
        weights.resize(names.len(), 0.0);
        in_file.resize(names.len(), 0.0);
        weights[index] = weight as f32;
        let mut details = scene[id].details.clone();
        details.weights = if weights == in_file { Default::default() } else { weights.into_iter().collect() };
        Some(Edit::Details(id, Box::new(details)))
    };
    let edits: Vec<Edit> = nodes.iter().filter_map(edit).collect();
    require(!edits.is_empty(), &format!("no selected mesh has a morph target \"{target}\"")).map(|()| edits)
}

pub(crate) fn set_weight(document: &mut Document, target: &str, weight: f64) -> Outcome {
    let edits = weight_edits(&document.scene, &selected_meshes(document)?, target, weight)?;
    document.edit("Change morph weight", edits)
}
