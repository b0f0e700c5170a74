//! Gives points and lines a little thickness, since a ray would never hit them otherwise.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use maquette_scene::{Geometry, Topology};

use crate::prepare::subset;

/// The radius of a line, as a share of its mesh's diagonal. That is about a pixel when the mesh fills the view.
const LINE_RADIUS: f64 = 0.001;
const POINT_RADIUS: f64 = 0.003;
/// The diagonal that stands in for that of a mesh whose vertices are all in one place.
const POINT_DIAGONAL: f64 = 1.0;

const TETRAHEDRON_CORNERS: [Vec3; 4] =
    [Vec3::ONE, Vec3::new(1.0, -1.0, -1.0), Vec3::new(-1.0, 1.0, -1.0), Vec3::new(-1.0, -1.0, 1.0)];
const TETRAHEDRON: [u32; 12] = [0, 1, 2, 1, 3, 2, 0, 3, 1, 0, 2, 3];
/// The sides of a prism whose ends are the vertices 0 to 2 and 3 to 5.
const PRISM: [u32; 18] = [0, 1, 3, 1, 4, 3, 1, 2, 4, 2, 5, 4, 2, 0, 5, 0, 3, 5];

/// A tetrahedron for each point, or a three-sided prism for each line. They keep their vertices' attributes.
pub(super) fn thicken(source: &Geometry) -> Geometry {
    let diagonal = source.bounds().size().length();
    let diagonal = if diagonal > 0.0 { diagonal } else { POINT_DIAGONAL };
    let mut sources = Vec::new();
    let mut offsets = Vec::new();
    let mut indices = Vec::new();
    if source.topology == Topology::Points {
        for &point in &source.indices {
            indices.extend(TETRAHEDRON.map(|corner| sources.len() as u32 + corner));
            sources.extend([point; 4]);
            offsets.extend(TETRAHEDRON_CORNERS.map(|corner| corner * (POINT_RADIUS * diagonal) as f32));
        }
    } else {
        for &[start, end] in source.indices.as_chunks().0 {
            let along = source.positions[end as usize] - source.positions[start as usize];
            let (x, y) = along.normalize_or(Vec3::Z).any_orthonormal_pair();
            let rim =
                [0.0, 1.0, 2.0].map(|third| Vec2::from_angle(third * TAU / 3.0) * (LINE_RADIUS * diagonal) as f32);
            indices.extend(PRISM.map(|corner| sources.len() as u32 + corner));
            sources.extend([[start; 3], [end; 3]].as_flattened());
            offsets.extend([rim, rim].as_flattened().iter().map(|across| x * across.x + y * across.y));
        }
    }
    let mut solid = subset::of_vertices(source, &sources, indices);
    solid.topology = Topology::Triangles;
    solid.positions.iter_mut().zip(offsets).for_each(|(position, offset)| *position += offset);
    solid
}
