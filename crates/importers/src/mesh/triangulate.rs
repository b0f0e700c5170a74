//! Splits polygons into triangles, concave ones and those with bridged holes too.

use std::ops::Range;

use earcut::Earcut;
use glam::DVec2;

use super::PolygonMesh;

/// Keeps its memory from one polygon to the next.
#[derive(Default)]
pub(super) struct Triangulator {
    earcut: Earcut<f64>,
    outline: Vec<[f64; 2]>,
    triangles: Vec<u32>,
}

impl Triangulator {
    /// Appends the corners of a face's triangles, wound as the face is.
    #[inline]
    pub(super) fn append(&mut self, mesh: &PolygonMesh, face: Range<usize>, corners: &mut Vec<u32>) {
        let first = face.start as u32;
        match face.len() {
            3 => corners.extend([first, first + 1, first + 2]),
            4 => {
                let [a, b, c, d] = [0, 1, 2, 3].map(|step| mesh.position(face.start + step));
                let is_diagonal_inside = (b - a).cross(c - a).dot((c - a).cross(d - a)) > 0.0;
                let steps = if is_diagonal_inside { [0, 1, 2, 0, 2, 3] } else { [0, 1, 3, 1, 2, 3] };
                corners.extend(steps.map(|step| first + step));
            }
            _ => {
                self.clip_ears(mesh, face);
                corners.extend(self.triangles.iter().map(|step| first + step));
            }
        }
    }

    fn clip_ears(&mut self, mesh: &PolygonMesh, face: Range<usize>) {
        self.triangles.clear();
        if let Some(normal) = mesh.area_normal(face.clone()).try_normalize() {
            // Dropping an axis, unlike rotating, leaves points that are in line exactly in line.
            let axis = normal.abs().max_position();
            let project = |corner| [1, 2].map(|step| f64::from(mesh.position(corner)[(axis + step) % 3]));
            self.outline.clear();
            self.outline.extend(face.clone().map(project));
            self.earcut.earcut_slice(&self.outline, &[], &mut self.triangles);
            let triangles = self.triangles.as_chunks_mut::<3>().0;
            let area = |triangle: &[u32; 3]| {
                let [a, b, c] = triangle.map(|step| DVec2::from(self.outline[step as usize]));
                (b - a).perp_dot(c - a)
            };
            if (triangles.iter().map(area).sum::<f64>() > 0.0) != (normal[axis] > 0.0) {
                triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
            }
        }
        if self.triangles.is_empty() {
            self.triangles.extend((2..face.len() as u32).flat_map(|step| [0, step - 1, step]));
        }
    }
}
