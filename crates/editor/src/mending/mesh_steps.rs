//! Simplifying and new normals: one step for each selected mesh.

use std::sync::Arc;

use maquette_scene::{Edit, MeshStep, NodeProperties};

use super::workspace::{Workspace, change_text};
use crate::refusal::Outcome;

pub(super) fn apply_step(workspace: &mut Workspace<'_>, step: &MeshStep) -> Outcome {
    let meshes = workspace.selected_meshes();
    let triangles = |workspace: &Workspace<'_>| meshes.iter().map(|&id| workspace.scene().triangle_count(id)).sum();
    let before = triangles(workspace);
    let mut edits = Vec::new();
    for (done, &id) in meshes.iter().enumerate() {
        workspace.report_progress(done, meshes.len())?;
        if let Some(changed) = workspace.mesh_of(id).and_then(|base| workspace.evaluator.then(&base, step.clone())) {
            let details = NodeProperties { mesh: Some(Arc::new(changed)), ..workspace.scene()[id].details.clone() };
            edits.push(Edit::Details(id, Box::new(details)));
        }
    }
    let otherwise = match step {
        _ if meshes.is_empty() => "No mesh is selected",
        MeshStep::Simplify(_) => "No triangle can go without changing a seam or a border",
        MeshStep::OutwardNormals => "All faces point outwards already",
        _ => "The normals are so already",
    };
    if *step != MeshStep::Simplify(1.0) {
        workspace.stage_or_notify(edits, otherwise)?;
    }
    if matches!(step, MeshStep::Simplify(_)) {
        workspace.summary.push(("Triangles", change_text(before, triangles(workspace))));
    }
    Ok(())
}
