//! Gives every corner a unit normal: the file's where that is usable, and otherwise one made from the faces.
//!
//! Most points of a dense model are smooth all round and take one sum. Only points on a crease compare their faces.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::{CornerAttribute, PolygonMesh};

/// Faces that meet at a larger angle have a sharp edge between them.
const MAX_SMOOTH_RADIANS: f32 = 35_f32.to_radians();
/// A crease point with more faces is shaded flat, since comparing them all costs the square of their number.
const MAX_COMPARED_FACES: usize = 128;
/// The least work that is worth a task of its own.
const MIN_TASK_ITEMS: usize = 1 << 12;

pub(super) fn complete(mesh: &mut PolygonMesh) {
    if let Some(given) = &mut mesh.normals {
        let values = given.values.par_iter_mut().with_min_len(MIN_TASK_ITEMS);
        values.for_each(|normal| *normal = direction(*normal).unwrap_or_default());
    }
    let given = mesh.normals.take();
    let lacks_normal =
        |corner: usize| given.as_ref().is_none_or(|given| given.get(corner as u32, &mesh.corners) == Vec3::ZERO);
    if !polygons(mesh).any(|(_, mut corners)| corners.any(lacks_normal)) {
        mesh.normals = given;
        return;
    }
    let (mut values, mut indices) = generate(mesh);
    if let Some(given) = &given {
        for (corner, index) in indices.iter_mut().enumerate().filter(|(corner, _)| !lacks_normal(*corner)) {
            *index = values.len() as u32 + given.indices.as_ref().unwrap_or(&mesh.corners)[corner];
        }
        values.extend(&given.values);
    }
    mesh.normals = Some(CornerAttribute::indexed(values, indices));
}

/// The faces that have an area, with their corners.
fn polygons(mesh: &PolygonMesh) -> impl Iterator<Item = (usize, Range<usize>)> {
    (0..mesh.face_count()).map(|face| (face, mesh.face(face))).filter(|(_, corners)| corners.len() >= 3)
}

/// The normals, and the index of each corner's.
fn generate(mesh: &PolygonMesh) -> (Vec<Vec3>, Vec<u32>) {
    let faces = (0..mesh.face_count()).into_par_iter().with_min_len(MIN_TASK_ITEMS);
    let area_normals = faces.map(|face| mesh.area_normal(mesh.face(face)));
    let generator = NormalGenerator { mesh, area_normals: area_normals.collect() };
    let mut values = generator.point_normals();
    let is_crease = generator.creases(&values);
    let mut indices = mesh.corners.clone();
    let mut crease_corners = Vec::new();
    for (face, corners) in polygons(mesh) {
        if generator.is_flat(face) {
            indices[corners].fill(values.len() as u32);
            values.push(direction(generator.area_normals[face]).unwrap_or(Vec3::Y));
        } else {
            let on_crease = corners.filter(|&corner| is_crease[mesh.corners[corner] as usize]);
            crease_corners.extend(on_crease.map(|corner| [mesh.corners[corner], face as u32, corner as u32]));
        }
    }
    crease_corners.par_sort_unstable();
    let by_point = crease_corners.par_chunk_by(|a, b| a[0] == b[0]);
    let split: Vec<Vec3> = by_point.flat_map_iter(|corners| generator.split(corners, &values)).collect();
    for (index, &[_, _, corner]) in (values.len() as u32..).zip(&crease_corners) {
        indices[corner as usize] = index;
    }
    values.extend(split);
    (values, indices)
}

struct NormalGenerator<'a> {
    mesh: &'a PolygonMesh,
    /// Each face's normal, scaled by its area.
    area_normals: Vec<Vec3>,
}

impl NormalGenerator<'_> {
    fn group(&self, face: usize) -> Option<u32> {
        self.mesh.smoothing_groups.get(face).copied()
    }

    fn is_flat(&self, face: usize) -> bool {
        self.group(face) == Some(0)
    }

    fn smooth_polygons(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        polygons(self.mesh).filter(|(face, _)| !self.is_flat(*face))
    }

    /// A face's share of the normal at a corner. Weighting by area keeps a large face flat beside a small fillet, and
    /// weighting by angle makes the result independent of how a polygon was split.
    #[inline]
    fn weighted(&self, face: usize, corner: usize) -> Vec3 {
        let Range { start, end } = self.mesh.face(face);
        let before = if corner == start { end - 1 } else { corner - 1 };
        let after = if corner + 1 == end { start } else { corner + 1 };
        let [a, b] = [before, after].map(|other| self.mesh.position(other) - self.mesh.position(corner));
        let cosine = a.dot(b) / (a.length() * b.length());
        let weighted = self.area_normals[face] * cosine.clamp(-1.0, 1.0).acos();
        if weighted.is_finite() { weighted } else { Vec3::ZERO }
    }

    fn point_normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.mesh.points.len()];
        for (face, corners) in self.smooth_polygons() {
            corners.for_each(|corner| sums[self.mesh.corners[corner] as usize] += self.weighted(face, corner));
        }
        sums.iter_mut().for_each(|sum| *sum = direction(*sum).unwrap_or(Vec3::Y));
        sums
    }

    /// For each point, whether its faces may not all share one normal.
    fn creases(&self, point_normals: &[Vec3]) -> Vec<bool> {
        let min_cosine = (MAX_SMOOTH_RADIANS / 2.0).cos();
        let mut is_crease = vec![false; point_normals.len()];
        let mut last_groups = vec![0; point_normals.len()];
        for (face, corners) in self.smooth_polygons() {
            let normal = direction(self.area_normals[face]);
            for point in self.mesh.corners[corners].iter().map(|&point| point as usize) {
                is_crease[point] |= match self.group(face) {
                    Some(group) => ![0, group].contains(&std::mem::replace(&mut last_groups[point], group)),
                    None => normal.is_some_and(|normal| normal.dot(point_normals[point]) < min_cosine),
                };
            }
        }
        is_crease
    }

    /// The normals of one point's corners, each given as point, face and corner.
    fn split(&self, corners: &[[u32; 3]], point_normals: &[Vec3]) -> impl Iterator<Item = Vec3> + use<> {
        let min_cosine = MAX_SMOOTH_RADIANS.cos();
        let fallback = point_normals[corners[0][0] as usize];
        let describe = |&[_, face, corner]: &[u32; 3]| {
            let face = face as usize;
            let normal = direction(self.area_normals[face]).unwrap_or(fallback);
            (self.group(face), normal, self.weighted(face, corner as usize))
        };
        let faces: Vec<_> = corners.iter().map(describe).collect();
        (0..faces.len()).map(move |own| {
            let (group, normal, _) = faces[own];
            if faces.len() > MAX_COMPARED_FACES {
                return normal;
            }
            let shared =
                faces.iter().filter(|other| other.0 == group && (group.is_some() || other.1.dot(normal) >= min_cosine));
            direction(shared.map(|other| other.2).sum()).unwrap_or(normal)
        })
    }
}

/// Normalises in `f64`, since the squared area of a tiny face is below what `f32` holds.
#[inline]
fn direction(vector: Vec3) -> Option<Vec3> {
    vector.as_dvec3().try_normalize().map(|unit| unit.as_vec3())
}
