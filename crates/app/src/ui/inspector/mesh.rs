//! What the selection's geometry is made of, and where it came from.

use egui::Ui;
use maquette_scene::{Mesh, NodeId, Scene};

use super::contents::Contents;
use super::inspected::InspectedNodes;
use super::section;
use crate::config::Section;
use crate::document::file_name;
use crate::state::AppState;
use crate::ui::widgets::fact;
use crate::ui::wording::{self, grouped};

pub(super) fn show(ui: &mut Ui, state: &mut AppState, inspected: &InspectedNodes) {
    let contents = inspected.contents.get();
    let Some(&first) = contents.meshes.first() else { return };
    section(ui, state, Section::Mesh, |ui, state| {
        let scene = state.editor.scene();
        let only = scene.mesh(first).filter(|_| contents.meshes.len() == 1);
        match only {
            Some(mesh) => mesh.name.iter().for_each(|name| fact(ui, "Mesh name", name)),
            None => fact(ui, "Meshes", &grouped(contents.meshes.len())),
        }
        totals(ui, contents);
        if let Some(mesh) = only {
            mesh_details(ui, scene, first, mesh);
        }
        if contents.assets.len() > 1 {
            fact(ui, "From", &wording::counted(contents.assets.len(), "file"));
        } else if let Some((asset, _)) = scene.source(first) {
            fact(ui, "From", &file_name(&scene.asset(asset).path));
        }
    });
}

pub(super) fn totals(ui: &mut Ui, contents: &Contents) {
    fact(ui, "Triangles", &grouped(contents.triangles));
    fact(ui, "Vertices", &grouped(contents.vertices));
    fact(ui, "Primitives", &grouped(contents.primitives));
}

fn mesh_details(ui: &mut Ui, scene: &Scene, id: NodeId, mesh: &Mesh) {
    let Some(geometry) = mesh.primitives.first().map(|primitive| &primitive.geometry) else { return };
    let attributes = [
        (geometry.normals.len(), "normals"),
        (geometry.tangents.len(), "tangents"),
        (geometry.uvs[0].len(), "UV"),
        (geometry.uvs[1].len(), "second UV"),
        (geometry.colors.len(), "colours"),
    ];
    let present: Vec<&str> = attributes.into_iter().filter(|(count, _)| *count > 0).map(|(_, name)| name).collect();
    if !present.is_empty() {
        fact(ui, "Attributes", &wording::sentence(present.join(", ")));
    }
    let counts = [
        ("Instances", Some(scene.instance_count(id)).filter(|&count| count != 1)),
        ("Joints", scene.skin(id).map(|skin| skin.joints.len())),
        ("Morph targets", Some(geometry.morph_targets.len()).filter(|&count| count > 0)),
    ];
    for (label, count) in counts {
        count.into_iter().for_each(|count| fact(ui, label, &grouped(count)));
    }
}
