//! Faces: connected coplanar triangles, found by position, so that split normals and UV seams do not divide them.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::{HashMap, HashSet};
use glam::{DAffine3, DVec3};
use maquette_geom::Aabb;

use crate::element::Element;
use crate::mesh_bvh::MeshBvh;
use crate::tree::MISS;

/// The cosine of a quarter of a degree, which covers the noise of quantised meshes.
const MIN_PARALLEL_COSINE: f64 = 0.999_99;
/// How far from a face's plane its vertices may lie, as a share of the mesh's size.
const PLANE_TOLERANCE: f64 = 2e-4;
/// How many faces a mesh remembers. A pointer asks for the same few again and again.
const MAX_CACHED_FACES: usize = 24;

type PointKey = [u64; 3];

fn key(point: DVec3) -> PointKey {
    (point + 0.0).to_array().map(f64::to_bits)
}

/// A face in mesh space.
#[derive(Debug)]
pub(crate) struct MeshFace {
    pub(crate) triangles: Vec<[DVec3; 3]>,
    /// The straight runs of its outline.
    pub(crate) edges: Vec<[DVec3; 2]>,
    /// Its centre of area.
    pub(crate) centre: DVec3,
    members: HashSet<[PointKey; 3]>,
}

/// The faces of one mesh that were found last, newest last.
#[derive(Debug, Default)]
pub(crate) struct FaceCache(Mutex<Vec<Arc<MeshFace>>>);

impl MeshFace {
    /// The face that holds `seed`, a triangle of `bvh`.
    pub(crate) fn containing(bvh: &MeshBvh, seed: &Element) -> Arc<Self> {
        let seed = [seed[0], seed[1], seed[2]];
        let mut cache = bvh.faces.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = cache.iter().position(|face| face.members.contains(&seed.map(key)));
        let face = match known {
            Some(position) => cache.remove(position),
            None => Arc::new(Self::from_triangles(connected(seed, &coplanar(bvh, &seed)))),
        };
        if cache.len() == MAX_CACHED_FACES {
            cache.remove(0);
        }
        cache.push(face.clone());
        face
    }

    fn from_triangles(triangles: Vec<[DVec3; 3]>) -> Self {
        let area = |triangle: &[DVec3; 3]| area_vector(triangle).length();
        let moment: DVec3 = triangles.iter().map(|triangle| triangle.iter().sum::<DVec3>() * area(triangle)).sum();
        let centre = moment / (3.0 * triangles.iter().map(area).sum::<f64>());
        Self {
            edges: outline(&triangles),
            centre: if centre.is_finite() { centre } else { triangles[0][0] },
            members: triangles.iter().map(|triangle| triangle.map(key)).collect(),
            triangles,
        }
    }
}

fn area_vector(&[a, b, c]: &[DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}

fn sides(&[a, b, c]: &[DVec3; 3]) -> [[DVec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// The triangles that lie in the plane of `seed` and face the same way.
fn coplanar(bvh: &MeshBvh, seed: &[DVec3; 3]) -> Vec<[DVec3; 3]> {
    let normal = area_vector(seed).normalize_or_zero();
    let tolerance = PLANE_TOLERANCE * bvh.bounds.size().max_element();
    let rank = |bounds: &Aabb| {
        let distance = (bounds.centre() - seed[0]).dot(normal).abs() - bounds.size().dot(normal.abs()) * 0.5;
        if distance <= tolerance { 0.0 } else { MISS }
    };
    let mut found = Vec::new();
    bvh.search_in(&DAffine3::IDENTITY, MISS, rank, |element, limit| {
        let triangle = [element[0], element[1], element[2]];
        let is_parallel = area_vector(&triangle).normalize_or_zero().dot(normal) >= MIN_PARALLEL_COSINE;
        if is_parallel && triangle.iter().all(|corner| (*corner - seed[0]).dot(normal).abs() <= tolerance) {
            found.push(triangle);
        }
        limit
    });
    found
}

/// `seed` and those of `triangles` that shared sides join to it.
fn connected(seed: [DVec3; 3], triangles: &[[DVec3; 3]]) -> Vec<[DVec3; 3]> {
    let mut by_side: HashMap<[PointKey; 2], [DVec3; 3]> = HashMap::default();
    by_side.extend(triangles.iter().flat_map(|triangle| sides(triangle).map(|side| (side.map(key), *triangle))));
    let mut face = vec![seed];
    let mut seen: HashSet<[PointKey; 3]> = [seed.map(key)].into_iter().collect();
    let mut next = 0;
    while let Some(triangle) = face.get(next) {
        for [from, to] in sides(triangle) {
            face.extend(by_side.get(&[to, from].map(key)).filter(|neighbour| seen.insert(neighbour.map(key))));
        }
        next += 1;
    }
    face
}

/// The sides that no other triangle shares, joined where they run straight on.
fn outline(triangles: &[[DVec3; 3]]) -> Vec<[DVec3; 2]> {
    let all: HashSet<[PointKey; 2]> = triangles.iter().flat_map(sides).map(|side| side.map(key)).collect();
    let is_outer = |&[from, to]: &[DVec3; 2]| !all.contains(&[to, from].map(key));
    let outer: Vec<[DVec3; 2]> = triangles.iter().flat_map(sides).filter(is_outer).collect();
    let by_start: HashMap<PointKey, [DVec3; 2]> = outer.iter().map(|side| (key(side[0]), *side)).collect();
    let direction = |[from, to]: [DVec3; 2]| (to - from).normalize_or_zero();
    let straight_on = |side: [DVec3; 2], way: DVec3| {
        by_start.get(&key(side[1])).copied().filter(|next| direction(*next).dot(way) >= MIN_PARALLEL_COSINE)
    };
    let mut taken: HashSet<[PointKey; 2]> = HashSet::default();
    let continuations: HashSet<_> =
        outer.iter().filter_map(|&side| straight_on(side, direction(side))).map(|side| side.map(key)).collect();
    // Runs start at corners. The sides of a curve too fine to have any are taken afterwards.
    let corners = outer.iter().filter(|side| !continuations.contains(&side.map(key)));
    let mut edges = Vec::new();
    for &first in corners.chain(&outer) {
        let run = std::iter::successors(Some(first), |&side| straight_on(side, direction(first)));
        edges.extend(run.take_while(|side| taken.insert(side.map(key))).last().map(|last| [first[0], last[1]]));
    }
    edges
}
