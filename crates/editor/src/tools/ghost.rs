//! A translucent stand-in for the selection, which shows where a click would put it without editing the scene.

use std::collections::{HashMap, HashSet};

use glam::{DAffine3, DVec3, IVec3};
use maquette_geom::{Aabb, Camera, Color, Depth, DrawList};
use maquette_scene::{NodeId, Revision, Scene, Topology};

use crate::document::Document;
use crate::operations::rigid_groups::RigidGroups;

/// About how many triangles a ghost draws. Denser geometry is simplified by merging vertices on a grid.
const MAX_DRAWN_TRIANGLES: usize = 12_000;
/// With more triangles or groups than these, only boxes are drawn, since reading them would be felt.
const MAX_READ_TRIANGLES: u64 = 1_000_000;
const MAX_GROUPS: usize = 500;
const COLOR: Color = Color::hex(0xff_d2_4d);

/// One rigid group of the selection, in the world.
pub(crate) struct GhostPart {
    pub(crate) bounds: Aabb,
    triangles: Vec<[DVec3; 3]>,
}

#[derive(Default)]
pub(crate) struct Ghost {
    /// The revisions of the scene and of the selection that it was made from.
    made_from: Option<(Revision, u64)>,
    parts: Vec<GhostPart>,
}

impl Ghost {
    /// Makes the ghost again if the scene or the selection has changed.
    pub(crate) fn sync(&mut self, document: &Document) {
        let scene = &document.scene;
        let now = Some((scene.revision(), document.selection.revision()));
        if std::mem::replace(&mut self.made_from, now) == now {
            return;
        }
        let groups = RigidGroups::new(scene, &document.movable_selection());
        let members = groups.members_by_group(scene);
        let count: u64 = members.iter().flatten().map(|&id| scene.triangle_count(id)).sum();
        let is_detailed = count <= MAX_READ_TRIANGLES && members.len() <= MAX_GROUPS;
        let budget = MAX_DRAWN_TRIANGLES / members.len().max(1);
        let part = |(nodes, bounds): (&Vec<NodeId>, Aabb)| {
            let triangles =
                if is_detailed { simplified(world_triangles(scene, nodes), &bounds, budget) } else { Vec::new() };
            GhostPart { bounds, triangles }
        };
        self.parts = members.iter().zip(groups.bounds(scene)).take(MAX_GROUPS).map(part).collect();
    }

    /// Draws each part after the matrix that `moved` gives it. A part that stays where it is has no ghost.
    pub(crate) fn paint(&self, camera: &Camera, moved: impl Fn(&GhostPart) -> DAffine3, list: &mut DrawList) {
        for part in &self.parts {
            let matrix = moved(part);
            if matrix.abs_diff_eq(DAffine3::IDENTITY, 1e-12) {
                continue;
            }
            let shapes = list.layer_mut(Depth::DimmedWhenHidden);
            if part.triangles.is_empty() {
                shapes.wire_box(&part.bounds, &matrix, 1.25, COLOR.faded(0.7));
            }
            for triangle in &part.triangles {
                let [a, b, c] = triangle.map(|corner| matrix.transform_point3(corner));
                let facing = (b - a).cross(c - a).normalize_or_zero().dot(camera.toward_eye(a)).abs();
                shapes.fill(&[a, b, c], COLOR.faded(0.4 - 0.22 * facing as f32));
            }
        }
    }
}

fn world_triangles(scene: &Scene, nodes: &[NodeId]) -> Vec<[DVec3; 3]> {
    let mut triangles = Vec::new();
    for (id, mesh) in nodes.iter().filter(|&&id| scene.is_visible(id)).filter_map(|&id| Some((id, scene.mesh(id)?))) {
        for rest in mesh
            .primitives
            .iter()
            .map(|primitive| &*primitive.geometry)
            .filter(|rest| rest.topology == Topology::Triangles)
        {
            let posed = scene.deform(id, rest);
            let positions = &posed.as_ref().unwrap_or(rest).positions;
            for instance in scene.instance_matrices(id) {
                let world_from_mesh = scene.mesh_world(id) * instance;
                let corner = |index: u32| world_from_mesh.transform_point3(positions[index as usize].as_dvec3());
                triangles.extend(rest.indices.as_chunks().0.iter().map(|indices: &[u32; 3]| indices.map(corner)));
            }
        }
    }
    triangles
}

/// Clusters vertices on a grid that leaves about `budget` triangles (Rossignac and Borrel 1993).
fn simplified(triangles: Vec<[DVec3; 3]>, bounds: &Aabb, budget: usize) -> Vec<[DVec3; 3]> {
    if triangles.len() <= budget {
        return triangles;
    }
    let cells_per_metre = (budget as f64 / 8.0).sqrt().max(2.0) / bounds.size().max_element();
    let cell = |point: DVec3| ((point - bounds.min) * cells_per_metre).round().as_ivec3();
    let mut representatives: HashMap<IVec3, DVec3> = HashMap::new();
    let mut seen = HashSet::new();
    let mut kept = Vec::new();
    for triangle in triangles {
        let mut cells = triangle.map(|corner| cell(corner).to_array());
        cells.sort_unstable();
        if cells[0] != cells[1] && cells[1] != cells[2] && seen.insert(cells) {
            kept.push(triangle.map(|corner| *representatives.entry(cell(corner)).or_insert(corner)));
        }
    }
    kept.truncate(budget * 2);
    kept
}
