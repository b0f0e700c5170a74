//! What the selection's geometry is made of, and where it came from.

use egui::Ui;
use maquette_scene::{Mesh, NodeId, Origin, Scene};

use super::subject::{Subject, Totals};
use crate::ui::widgets::{self, fact};
use crate::ui::wording::{self, grouped};

pub(super) fn show(ui: &mut Ui, scene: &Scene, subject: &Subject) {
    if subject.meshes.is_empty() {
        return;
    }
    widgets::section(ui, "Mesh", true, |ui| {
        let only =
            subject.meshes.first().filter(|_| subject.meshes.len() == 1).and_then(|&id| Some((id, scene.mesh(id)?)));
        match only {
            Some((_, mesh)) => mesh.name.iter().for_each(|name| fact(ui, "Mesh name", name)),
            None => fact(ui, "Meshes", &grouped(subject.meshes.len())),
        }
        totals(ui, subject.totals);
        if let Some((id, mesh)) = only {
            particulars(ui, scene, id, mesh);
        }
        if let Some(file) = subject.active.and_then(|active| file_of(scene, active)) {
            fact(ui, "From", &file);
        }
    });
}

pub(super) fn totals(ui: &mut Ui, totals: Totals) {
    fact(ui, "Triangles", &grouped(totals.triangles));
    fact(ui, "Vertices", &grouped(totals.vertices));
    fact(ui, "Primitives", &grouped(totals.primitives));
}

fn particulars(ui: &mut Ui, scene: &Scene, id: NodeId, mesh: &Mesh) {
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
        ("Instances", Some(scene.instances(id).len()).filter(|&count| count != 1)),
        ("Joints", scene.skin(id).map(|skin| skin.joints.len())),
        ("Morph targets", Some(geometry.morph_targets.len()).filter(|&count| count > 0)),
    ];
    for (label, count) in counts {
        count.into_iter().for_each(|count| fact(ui, label, &grouped(count)));
    }
}

fn file_of(scene: &Scene, id: NodeId) -> Option<String> {
    let (Origin::Source { placement, .. } | Origin::Wrapper(placement)) = scene.get(id)?.origin else { return None };
    Some(wording::file_name(&scene.asset(scene.placement(placement).asset).path))
}
