//! Convex parts for what moves. Each mesh is cut once, in its own space, however many nodes show it.

use std::collections::HashMap;
use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use maquette_geom::Aabb;
use maquette_scene::{Mesh, NodeId, Scene, Topology};
use rapier3d::geometry::SharedShape;
use rapier3d::math::Vector;
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::parry::transformation::vhacd::{VHACD, VHACDParameters};
use rayon::prelude::*;

use crate::space::{to_glam, to_rapier};

/// Finding a contact reads every corner, so a hull has few, and each part of a cut mesh fewer still.
const MAX_HULL_POINTS: usize = 96;
const MAX_PART_POINTS: usize = 24;
/// A hull of at least this many corners, all as far from its middle, is a ball.
const MIN_BALL_POINTS: usize = 40;
/// A body with more parts, such as a node with many instances, is taken as one hull.
const MAX_PARTS_PER_BODY: usize = 256;
/// A mesh that fills this much of its hull is not cut.
const MIN_CONVEX_FILL: f32 = 0.9;
/// The thickness that a flat part is given, relative to its size.
const MIN_THICKNESS: f64 = 0.004;

/// The corners of one convex part.
pub(crate) type ConvexPart = Vec<DVec3>;

/// Names a mesh in one pose: a deformed one belongs to its node alone.
type MeshKey = (*const Mesh, Option<NodeId>);

/// Each body's convex parts, in world space. A body is the nodes whose own meshes move together.
pub(crate) fn of_bodies(scene: &Scene, bodies: &[Vec<NodeId>]) -> Vec<Vec<ConvexPart>> {
    let key = |id: NodeId| -> Option<MeshKey> {
        let mesh = scene.mesh(id)?;
        let may_deform = scene.skin(id).is_some() || mesh.morph_target_count() > 0;
        Some((Arc::as_ptr(mesh), may_deform.then_some(id)))
    };
    let mut positions: HashMap<MeshKey, usize> = HashMap::new();
    let mut distinct = Vec::new();
    for (id, key) in bodies.iter().flatten().filter_map(|&id| Some((id, key(id)?))) {
        if *positions.entry(key).or_insert(distinct.len()) == distinct.len() {
            distinct.push(id);
        }
    }
    let cut: Vec<Vec<ConvexPart>> = distinct.par_iter().map(|&id| of_mesh(scene, id)).collect();
    let of_body = |nodes: &Vec<NodeId>| {
        let meshes: Vec<_> = nodes.iter().filter_map(|&id| Some((id, &cut[positions[&key(id)?]]))).collect();
        if meshes.iter().map(|(id, parts)| scene.instance_count(*id) * parts.len()).sum::<usize>() > MAX_PARTS_PER_BODY
        {
            let corners = meshes.iter().flat_map(|&(id, _)| scene.exact_bounds([id]).corners());
            return vec![extreme_points(corners.filter(|corner| corner.is_finite()).collect(), MAX_HULL_POINTS)];
        }
        let mut placed = Vec::new();
        for (id, parts) in meshes {
            for matrix in scene.instance_matrices(id).map(|instance| scene.mesh_world(id) * instance) {
                placed.extend(parts.iter().map(|part| transformed(part, &matrix)));
            }
        }
        placed
    };
    bodies.iter().map(of_body).collect()
}

pub(crate) fn transformed(part: &[DVec3], matrix: &DAffine3) -> ConvexPart {
    part.iter().map(|&point| matrix.transform_point3(point)).collect()
}

pub(crate) fn bounds(parts: &[ConvexPart]) -> Aabb {
    Aabb::from_points(parts.iter().flatten().copied())
}

/// The solid round a part's corners. A flat part is thickened, so that it has mass. `None` if it is only a point.
pub(crate) fn solid(part: &[DVec3]) -> Option<SharedShape> {
    let size =
        Some(Aabb::from_points(part.iter().copied()).size().max_element()).filter(|size| (1e-4..1e6).contains(size))?;
    let hull = |points: &[DVec3]| SharedShape::convex_hull(&points.iter().copied().map(to_rapier).collect::<Vec<_>>());
    let has_volume = |shape: &SharedShape| f64::from(shape.mass_properties(1.0).mass()) > 1e-6 * size.powi(3);
    hull(part).filter(has_volume).or_else(|| {
        let offsets = DVec3::AXES.map(|axis| axis * size * MIN_THICKNESS / 2.0);
        let thickened = part.iter().flat_map(|&point| offsets.into_iter().flat_map(move |by| [point - by, point + by]));
        hull(&thickened.collect::<Vec<_>>()).filter(|shape| shape.mass_properties(1.0).mass() > 0.0)
    })
}

/// The ball that a part is, if it is one about the origin. It is the cheapest shape, and rolls without rattling.
pub(crate) fn ball(part: &[DVec3]) -> Option<SharedShape> {
    let radius = part.iter().map(|point| point.length()).sum::<f64>() / part.len() as f64;
    let is_round = part.iter().all(|point| (point.length() / radius - 1.0).abs() < 0.03);
    // The rims of a cylinder lie on a sphere too, but do not reach its poles.
    let is_whole = Aabb::from_points(part.iter().copied()).size().min_element() > 1.9 * radius;
    (part.len() >= MIN_BALL_POINTS && is_round && is_whole).then(|| SharedShape::ball(radius as f32))
}

fn of_mesh(scene: &Scene, id: NodeId) -> Vec<ConvexPart> {
    let mut points = Vec::new();
    let mut triangles = Vec::new();
    for (index, primitive) in scene.mesh(id).iter().flat_map(|mesh| &mesh.primitives).enumerate() {
        let geometry = &primitive.geometry;
        let posed = scene.deformed(id, index);
        let first = points.len() as u32;
        points.extend(posed.as_ref().unwrap_or(geometry).positions.iter().map(|point| point.as_dvec3()));
        if geometry.topology == Topology::Triangles {
            triangles
                .extend(geometry.indices.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.map(|at| first + at)));
        }
    }
    let bounds = Aabb::from_points(points.iter().copied());
    let size = bounds.size().max_element();
    if bounds.is_empty() || size == 0.0 {
        return Vec::new();
    }
    let unit: Vec<Vector> = points.iter().map(|&point| to_rapier((point - bounds.centre()) / size)).collect();
    let in_mesh = |part: &[Vector], most: usize| {
        extreme_points(part.iter().map(|&point| to_glam(point) * size + bounds.centre()).collect(), most)
    };
    let Ok((hull, faces)) = try_convex_hull(&unit) else { return vec![extreme_points(points, MAX_HULL_POINTS)] };
    let hull_volume = volume(&hull, &faces);
    if triangles.is_empty() || hull_volume < 1e-3 || volume(&unit, &triangles) > MIN_CONVEX_FILL * hull_volume {
        return vec![in_mesh(&hull, MAX_HULL_POINTS)];
    }
    // Mamou's V-HACD (2016), kept coarse: resting needs the outline, not the detail.
    let parameters = VHACDParameters { resolution: 32, concavity: 0.03, max_convex_hulls: 8, ..Default::default() };
    let surfaces =
        VHACD::decompose(&parameters, &unit, &triangles, true).compute_primitive_intersections(&unit, &triangles);
    let of_surface = |surface: &Vec<Vector>| Some(in_mesh(&try_convex_hull(surface).ok()?.0, MAX_PART_POINTS));
    let parts: Vec<ConvexPart> = surfaces.iter().filter_map(of_surface).collect();
    if parts.is_empty() { vec![in_mesh(&hull, MAX_HULL_POINTS)] } else { parts }
}

fn volume(points: &[Vector], triangles: &[[u32; 3]]) -> f32 {
    let corners = triangles.iter().map(|triangle| triangle.map(|at| points[at as usize]));
    corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum::<f32>().abs()
}

/// All the points if they are few, or else the farthest along each axis and each direction of a Fibonacci sphere.
fn extreme_points(points: Vec<DVec3>, most: usize) -> ConvexPart {
    if points.len() <= most {
        return points;
    }
    let count = most - 6;
    let spiral = (0..count).map(|step| {
        let height = 1.0 - (2 * step + 1) as f64 / count as f64;
        let (sin, cos) = (step as f64 * PI * (3.0 - 5_f64.sqrt())).sin_cos();
        DVec3::new(cos, 0.0, sin) * (1.0 - height * height).sqrt() + DVec3::Y * height
    });
    let directions = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain(spiral);
    let farthest =
        |along: DVec3| (0..points.len()).max_by(|&a, &b| points[a].dot(along).total_cmp(&points[b].dot(along)));
    let mut chosen: Vec<usize> = directions.filter_map(farthest).collect();
    chosen.sort_unstable();
    chosen.dedup();
    chosen.into_iter().map(|index| points[index]).collect()
}
