//! Covering the upward faces of a node with copies of other nodes.

use glam::{DVec3, Vec3};
use maquette_scene::{Instance, NodeId, Scene, Topology};

use super::layers::{ScatterLayer, require_room_for_instances};
use super::piece::{Piece, selected_piece};
use super::spacing::SpacingGrid;
use super::variation::{Random, Variation};
use crate::document::Document;
use crate::node_set::NodeSet;
use crate::operations::order::in_outliner_order;
use crate::refusal::{Outcome, require};

/// A face counts as upward if its unit normal rises this much. Less is a wall with rounding noise.
const MIN_RISE: f64 = 0.01;
const MAX_SURFACE_TRIANGLES: u64 = 50_000_000;
/// Random points are tried until the count is reached, or until this many, and as many again for each copy that was
/// placed, have been tried. By then the surface is nearly as full as random placing can make it.
const BASE_ATTEMPTS: usize = 200_000;
const ATTEMPTS_PER_COPY: usize = 10;

pub(crate) struct ScatterRequest {
    pub(crate) count: usize,
    pub(crate) spacing: f64,
    pub(crate) seed: u64,
    pub(crate) variation: Variation,
}

pub(crate) fn require_surface_and_pieces(document: &Document) -> Outcome {
    require(document.selection.nodes().len() >= 2, "select the pieces, and last the surface to cover")
}

/// Covers the active node with copies of the other selected nodes, and selects the copies.
pub(crate) fn scatter(document: &mut Document, request: &ScatterRequest) -> Outcome {
    require(request.spacing >= 0.0, "the spacing must not be negative")?;
    let scene = &document.scene;
    let Some((&target, others)) = document.selection.nodes().split_last() else { return Ok(()) };
    let others: Vec<NodeId> =
        others.iter().copied().filter(|&id| scene.ancestors(target).all(|above| above != id)).collect();
    let tops = in_outliner_order(scene, scene.topmost(&others));
    require(!tops.is_empty(), "select the pieces, and last the surface to cover")?;
    let pieces = tops.iter().map(|&id| selected_piece(scene, id)).collect::<Outcome<Vec<_>>>()?;
    let parts: usize = pieces.iter().map(|piece| piece.parts.len()).sum();
    require_room_for_instances(scene, request.count.saturating_mul(parts) / pieces.len())?;
    let faces = UpwardFaces::new(scene, target, &tops)?;
    let mut layers = Vec::new();
    for (position, piece) in pieces.iter().enumerate() {
        layers.push(ScatterLayer::new(&mut document.scene, piece, faces.origin, position)?);
    }

    let copies = place_copies(&faces, &pieces, request);
    let placed: usize = copies.iter().map(Vec::len).sum();
    layers.iter_mut().zip(copies).for_each(|(layer, copies)| layer.copies = layer.copies.extended(copies));
    layers.retain(|layer| !layer.copies.is_empty());
    document.transact("Scatter", |document| {
        document.stage(layers.iter().flat_map(ScatterLayer::edits).collect())?;
        document.selection.set(&layers.iter().map(|layer| layer.top).collect::<Vec<_>>());
        Ok(())
    })?;
    if placed < request.count {
        document.notify(format!("Only {placed} of {} copies fit at that spacing", request.count));
    }
    Ok(())
}

/// For each piece its copies, relative to the faces' origin.
fn place_copies(faces: &UpwardFaces, pieces: &[Piece], request: &ScatterRequest) -> Vec<Vec<Instance>> {
    let mut random = Random::new([request.seed]);
    let mut grid = SpacingGrid::new(request.spacing);
    let mut copies = vec![Vec::new(); pieces.len()];
    let mut placed = 0;
    let mut attempts = 0;
    while placed < request.count && attempts < BASE_ATTEMPTS + ATTEMPTS_PER_COPY * placed {
        attempts += 1;
        let (point, normal) = faces.sample(&mut random);
        // The pieces take turns, so each gets its share.
        let piece = placed % pieces.len();
        let copy = request.variation.copy_at(&pieces[piece], point, normal, &mut random);
        if grid.try_insert(copy.translation.as_dvec3()) {
            copies[piece].push(copy);
            placed += 1;
        }
    }
    copies
}

/// Triangles to draw points from, evenly by area.
struct UpwardFaces {
    /// The world point that the triangles are measured from. It is near them, so that they fit in `f32`.
    origin: DVec3,
    triangles: Vec<[Vec3; 3]>,
    /// For each triangle, the area of it and all before it.
    areas: Vec<f64>,
}

impl UpwardFaces {
    /// Those of `target` and what is below it, apart from the subtrees of `pieces`.
    fn new(scene: &Scene, target: NodeId, pieces: &[NodeId]) -> Outcome<Self> {
        let of_pieces: NodeSet = pieces.iter().flat_map(|&id| scene.subtree(id)).collect();
        let is_surface = |&id: &NodeId| id == target || scene.is_visible(id) && !of_pieces.contains(id);
        let nodes: Vec<NodeId> = scene.subtree(target).filter(is_surface).collect();
        let count: u64 = nodes.iter().map(|&id| scene.triangle_count(id)).sum();
        let too_many =
            format!("{} has more than {} million triangles", scene.label(target), MAX_SURFACE_TRIANGLES / 1_000_000);
        require(count <= MAX_SURFACE_TRIANGLES, &too_many)?;
        let origin = scene.exact_bounds(nodes.iter().copied()).centre().round() + 0.0;
        let mut faces = Self { origin, triangles: Vec::new(), areas: Vec::new() };
        nodes.into_iter().for_each(|id| faces.add_node(scene, id));
        let has_area = faces.areas.last().is_some_and(|area| area.is_finite());
        require(has_area, &format!("{} has no face that looks upward", scene.label(target)))?;
        Ok(faces)
    }

    fn add_node(&mut self, scene: &Scene, id: NodeId) {
        let primitives = scene.mesh(id).into_iter().flat_map(|mesh| mesh.primitives.iter().enumerate());
        for (index, primitive) in primitives.filter(|(_, one)| one.geometry.topology == Topology::Triangles) {
            let posed = scene.deformed(id, index);
            let positions = &posed.as_ref().unwrap_or(&primitive.geometry).positions;
            for mut matrix in scene.instance_matrices(id).map(|instance| scene.mesh_world(id) * instance) {
                matrix.translation -= self.origin;
                let is_mirrored = matrix.matrix3.determinant() < 0.0;
                for corners in primitive.geometry.indices.as_chunks::<3>().0 {
                    let [a, b, c] = corners.map(|at| matrix.transform_point3(positions[at as usize].as_dvec3()));
                    self.add_triangle(if is_mirrored { [a, c, b] } else { [a, b, c] });
                }
            }
        }
    }

    fn add_triangle(&mut self, [a, b, c]: [DVec3; 3]) {
        let normal = (b - a).cross(c - a);
        let corners = [a, b, c].map(|corner| corner.as_vec3());
        if normal.y > MIN_RISE * normal.length() && corners.iter().all(|corner| corner.is_finite()) {
            self.triangles.push(corners);
            self.areas.push(self.areas.last().unwrap_or(&0.0) + normal.length() / 2.0);
        }
    }

    /// A point, and the unit normal there.
    fn sample(&self, random: &mut Random) -> (DVec3, DVec3) {
        let last = self.areas.len() - 1;
        let wanted = random.unit() * self.areas[last];
        let [a, b, c] =
            self.triangles[self.areas[..last].partition_point(|&area| area < wanted)].map(|at| at.as_dvec3());
        // A point of the parallelogram's far half is folded back into the triangle.
        let shares = [random.unit(), random.unit()];
        let [u, v] = if shares[0] + shares[1] > 1.0 { shares.map(|share| 1.0 - share) } else { shares };
        (a + (b - a) * u + (c - a) * v, (b - a).cross(c - a).normalize_or(DVec3::Y))
    }
}
