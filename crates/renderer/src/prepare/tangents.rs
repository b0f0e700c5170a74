//! MikkTSpace tangents, which glTF prescribes for a normal map on a mesh that has none (Mikkelsen 2008).

use std::collections::HashMap;

use bevy_mikktspace::TangentSpace;
use glam::{Vec3, Vec4};
use maquette_scene::Geometry;

use super::subset;

struct Corners<'a> {
    geometry: &'a Geometry,
    uv_set: usize,
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.geometry.indices[face * 3 + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.geometry.triangle_count()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.geometry.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        let flat = || {
            let [a, b, c] = [0, 1, 2].map(|corner| self.geometry.positions[self.vertex(face, corner)]);
            (b - a).cross(c - a)
        };
        self.geometry.normals.get(self.vertex(face, corner)).copied().unwrap_or_else(flat).normalize_or(Vec3::Z).into()
    }

    /// glTF's v runs down the image, while a normal map's green points up it.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.geometry.uvs[self.uv_set][self.vertex(face, corner)];
        if uv.is_finite() { [uv.x, 1.0 - uv.y] } else { [0.0; 2] }
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.tangents[face * 3 + corner] = space.unwrap_or_default().tangent_encoded().into();
    }
}

/// The geometry with generated tangents. A vertex whose triangles disagree about its tangent is split.
pub(super) fn with_tangents(geometry: &Geometry, uv_set: usize) -> Geometry {
    let mut corners = Corners { geometry, uv_set, tangents: vec![Vec4::ZERO; geometry.indices.len()] };
    // On failure the tangents stay zero, and the shader then leaves the normals as they are.
    bevy_mikktspace::generate_tangents(&mut corners).ok();

    let mut numbers = HashMap::with_capacity(geometry.positions.len());
    let mut sources = Vec::new();
    let mut tangents = Vec::new();
    let mut indices = Vec::with_capacity(geometry.indices.len());
    for (&source, tangent) in geometry.indices.iter().zip(corners.tangents) {
        let number = numbers.entry((source, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
            sources.push(source);
            tangents.push(tangent);
            sources.len() as u32 - 1
        });
        indices.push(*number);
    }
    Geometry { tangents, ..subset::of_vertices(geometry, &sources, indices) }
}

#[cfg(test)]
mod tests {
    use maquette_scene::Shape;

    use super::*;

    #[test]
    fn the_bitangent_points_up_the_image() {
        let plane = with_tangents(&Shape::Plane.mesh().primitives[0].geometry, 0);
        assert_eq!(plane.tangents.len(), 4);
        for (tangent, normal) in plane.tangents.iter().zip(&plane.normals) {
            assert!(tangent.truncate().abs_diff_eq(Vec3::X, 1e-6));
            assert!((normal.cross(tangent.truncate()) * tangent.w).abs_diff_eq(Vec3::NEG_Z, 1e-6));
        }
    }
}
