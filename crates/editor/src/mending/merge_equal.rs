//! Makes equal meshes into one, and equal materials.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use maquette_mesh::{are_equal, fingerprint};
use maquette_scene::{Material, MaterialId, Mesh, NodeId, NodeProperties, Scene};

use super::thickness::possible_materials;
use super::workspace::{Workspace, details_edit};
use crate::refusal::Outcome;

/// A primitive's material, and the file's number for each of its variants with that variant's material.
type MaterialAppearance = (Option<MaterialId>, Vec<MaterialId>, Vec<(u32, u32)>);

fn appearances(scene: &Scene, id: NodeId, mesh: &Mesh) -> Vec<MaterialAppearance> {
    let appearance = |index: usize| {
        let possible = possible_materials(scene, id, index);
        let variants = if possible.len() > 1 { mesh.primitives[index].variants.clone() } else { Vec::new() };
        (scene.material_of(id, index), possible, variants)
    };
    (0..mesh.primitives.len()).map(appearance).collect()
}

pub(super) fn share_meshes(workspace: &mut Workspace<'_>) -> Outcome {
    let nodes = workspace.all_meshes();
    let scene = workspace.scene();
    // The first node of each set of equal meshes, by what they must share.
    let mut leaders: HashMap<(u64, Vec<MaterialAppearance>), Vec<NodeId>> = HashMap::new();
    let mut known: HashMap<(*const Mesh, Vec<MaterialAppearance>), NodeId> = HashMap::new();
    let mut shared = HashMap::new();
    let mut replaced = BTreeSet::new();
    let mut edits = Vec::new();
    for (done, (id, mesh)) in nodes.iter().filter_map(|&id| Some((id, scene.mesh(id)?))).enumerate() {
        workspace.report_progress(done, nodes.len())?;
        let looks = appearances(scene, id, mesh);
        let leader = *known.entry((Arc::as_ptr(mesh), looks.clone())).or_insert_with(|| {
            let alike = leaders.entry((fingerprint(mesh), looks)).or_default();
            let equal =
                alike.iter().copied().find(|&other| scene.mesh(other).is_some_and(|other| are_equal(other, mesh)));
            alike.extend(equal.is_none().then_some(id));
            equal.unwrap_or(id)
        });
        if scene.mesh(leader).is_some_and(|own| !Arc::ptr_eq(own, mesh)) {
            let derived = shared.entry(leader).or_insert_with(|| workspace.mesh_of(leader).map(Arc::new)).clone();
            let materials = scene[leader].details.materials.clone();
            edits.extend(details_edit(
                scene,
                id,
                NodeProperties { mesh: derived, materials, ..scene[id].details.clone() },
            ));
            replaced.insert(Arc::as_ptr(mesh));
        }
    }
    workspace.document.notify(outcome_text(replaced.len(), "mesh", "meshes"));
    workspace.document.stage(edits)
}

pub(super) fn merge_materials(workspace: &mut Workspace<'_>) -> Outcome {
    let nodes = workspace.all_meshes();
    let scene = workspace.scene();
    let mut leaders: HashMap<Vec<u64>, Vec<MaterialId>> = HashMap::new();
    let mut leader_of: HashMap<MaterialId, MaterialId> = HashMap::new();
    let mut replaced = BTreeSet::new();
    let mut edits = Vec::new();
    let mut with_variants = Vec::new();
    for (id, mesh) in nodes.iter().filter_map(|&id| Some((id, scene.mesh(id)?))) {
        let mut details = scene[id].details.clone();
        for index in 0..mesh.primitives.len() {
            let Some((own, values)) = scene.material_of(id, index).and_then(|own| Some((own, scene.material(own)?)))
            else {
                continue;
            };
            let leader = *leader_of.entry(own).or_insert_with(|| {
                let alike = leaders.entry(rough_key(values)).or_default();
                let equal = alike.iter().copied().find(|&other| scene.are_materials_equal(other, own));
                alike.extend(equal.is_none().then_some(own));
                equal.unwrap_or(own)
            });
            if leader != own && possible_materials(scene, id, index).len() > 1 {
                with_variants.push(id);
            } else if leader != own {
                let is_in_file =
                    scene.unassigned_material(id, index) == Some(leader) && mesh.primitives[index].variants.is_empty();
                details.assign_material(index as u32, (!is_in_file).then_some(leader));
                replaced.insert(own);
            }
        }
        edits.extend(details_edit(scene, id, details));
    }
    with_variants.dedup();
    with_variants.into_iter().for_each(|id| workspace.skip(id, "another material would take the variants away"));
    workspace.document.notify(outcome_text(replaced.len(), "material", "materials"));
    workspace.document.stage(edits)
}

/// Values that equal materials share, so that few pairs need comparing.
fn rough_key(material: &Material) -> Vec<u64> {
    let numbers = material.base_color.to_array().into_iter().chain(material.emissive.to_array());
    let numbers = numbers.chain([material.metallic, material.roughness]).map(|number| (number + 0.0).to_bits());
    numbers.chain(material.textures.values().map(|texture| texture.image.bytes().len() as u64)).collect()
}

fn outcome_text(replaced: usize, one: &str, many: &str) -> String {
    match replaced {
        0 => format!("There are no equal {many} to merge"),
        1 => format!("1 {one} was replaced by its equal"),
        _ => format!("{replaced} {many} were replaced by their equals"),
    }
}
