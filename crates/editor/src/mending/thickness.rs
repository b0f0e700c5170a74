//! A volume's thickness is in the units of its mesh, so it must follow when a scale goes into the vertices.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use maquette_scene::{Edit, Material, MaterialId, NodeId, NodeProperties, Scene, StableId};

use super::separate::assigned_material;
use crate::document::Document;
use crate::refusal::Outcome;

/// Factors are equal if their logarithms agree to one part in this.
const FACTOR_STEPS: f64 = 1e4;

/// The primitives that use one material and were scaled alike.
struct MaterialUsers {
    factor: f64,
    primitives: Vec<(NodeId, usize)>,
}

/// Scales each material's thickness by the factor that its users' vertices grew by, which `rescaled` gives. Users whose
/// factors differ get copies of the material.
pub(super) fn scale_thickness(document: &mut Document, rescaled: &[(NodeId, f64)]) -> Outcome {
    let scene = &document.scene;
    let factors: HashMap<NodeId, f64> = rescaled.iter().copied().collect();
    let is_thick = |id: &MaterialId| scene.material(*id).is_some_and(|material| material.thickness > 0.0);
    if !scene.material_ids().any(|id| is_thick(&id)) {
        return Ok(());
    }
    let mut users: BTreeMap<MaterialId, BTreeMap<i64, MaterialUsers>> = BTreeMap::new();
    for (id, mesh) in scene.walk_all().filter_map(|id| Some((id, scene.mesh(id)?))) {
        let factor = factors.get(&id).copied().unwrap_or(1.0);
        for primitive in 0..mesh.primitives.len() {
            for material in possible_materials(scene, id, primitive).into_iter().filter(is_thick) {
                let alike = users.entry(material).or_default().entry((factor.ln() * FACTOR_STEPS).round() as i64);
                alike.or_insert(MaterialUsers { factor, primitives: Vec::new() }).primitives.push((id, primitive));
            }
        }
    }
    let mut edits = Vec::new();
    let mut assigned: BTreeMap<NodeId, NodeProperties> = BTreeMap::new();
    for (id, groups) in users {
        let (Some(old), Some(copy)) = (scene.material(id), scene.material_copy(id)) else { continue };
        let owner = if groups.contains_key(&0) { Some(&0) } else { groups.keys().next() };
        for (step, MaterialUsers { factor, primitives }) in groups.iter().filter(|group| *group.0 != 0) {
            let thickness = old.thickness * factor;
            if Some(step) == owner {
                edits.push(scene.material_edit(id, Material { thickness, ..Material::clone(old) }));
                continue;
            }
            let new = MaterialId::Made(StableId::random());
            edits.push(Edit::Material(new, Some(Arc::new(Material { thickness, ..copy.clone() }))));
            // An assignment would take a primitive's variants away.
            for &(node, at) in primitives.iter().filter(|&&(node, at)| possible_materials(scene, node, at) == [id]) {
                assigned
                    .entry(node)
                    .or_insert_with(|| scene[node].details.clone())
                    .assign_material(at as u32, Some(new));
            }
        }
    }
    edits.extend(assigned.into_iter().map(|(id, details)| Edit::Details(id, Box::new(details))));
    document.stage(edits)
}

/// The materials that a primitive uses in any variant, each once.
pub(super) fn possible_materials(scene: &Scene, id: NodeId, primitive: usize) -> Vec<MaterialId> {
    let details = &scene[id].details;
    let assigned = assigned_material(details, primitive as u32);
    let in_variants = details.variant_materials.iter().filter(|entry| entry.primitive as usize == primitive);
    let mut all: Vec<MaterialId> = in_variants.map(|entry| entry.material).chain(assigned).collect();
    if let Some((asset, mesh)) = scene.primitive_asset(id, primitive).zip(scene.mesh(id)).filter(|_| assigned.is_none())
    {
        let own = &mesh.primitives[primitive];
        let indices = own.material.into_iter().chain(own.variants.iter().map(|mapping| mapping.1));
        all.extend(indices.map(|index| MaterialId::Source { asset, index }));
    }
    all.sort_unstable();
    all.dedup();
    all
}
