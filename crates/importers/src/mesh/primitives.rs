//! Writes faces as glTF primitives. Corners that agree in every attribute become one vertex.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use gltf::json::buffer::Target;
use gltf::json::mesh::{Mode, MorphTarget, Primitive, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{Accessor, Index};

use super::triangulate::Triangulator;
use super::{CornerAttribute, NO_INDEX, PolygonMesh, normals};
use crate::builder::GltfBuilder;
use crate::error::Result;

/// How many of a point's vertices a corner is compared with. The tip of a cone may have thousands.
const MAX_COMPARED_VERTICES: usize = 16;

pub(crate) struct PrimitiveWriter {
    mesh: PolygonMesh,
    are_points_finite: bool,
    /// For each point, its newest vertex in the primitive being written.
    newest_vertices: Vec<u32>,
    triangulator: Triangulator,
}

impl PrimitiveWriter {
    pub(crate) fn new(mut mesh: PolygonMesh) -> Self {
        normals::complete(&mut mesh);
        for uv in mesh.uv_sets.iter_mut().flat_map(|set| &mut set.values).filter(|uv| !uv.is_finite()) {
            *uv = Vec2::ZERO;
        }
        Self {
            are_points_finite: mesh.points.iter().all(|point| point.is_finite()),
            newest_vertices: vec![NO_INDEX; mesh.points.len()],
            triangulator: Triangulator::default(),
            mesh,
        }
    }

    /// One primitive each for the polygons, lines and points among `faces`, without materials.
    pub(crate) fn write(
        &mut self,
        builder: &mut GltfBuilder<'_>,
        name: &str,
        faces: impl IntoIterator<Item = usize>,
    ) -> Result<Vec<Primitive>> {
        let [mut triangles, mut lines, mut points] = [const { Vec::new() }; 3];
        let mut skipped = 0;
        for face in faces {
            let face = self.mesh.face(face);
            if !self.are_points_finite && !face.clone().all(|corner| self.mesh.position(corner).is_finite()) {
                skipped += 1;
                continue;
            }
            match face.len() {
                0 => {}
                1 => points.push(face.start as u32),
                2 => lines.extend(face.map(|corner| corner as u32)),
                _ => self.triangulator.append(&self.mesh, face, &mut triangles),
            }
        }
        if skipped > 0 {
            builder.warn(name, format!("faces or points at positions that are not numbers were left out ({skipped})"));
        }
        let lists = [(Mode::Triangles, triangles), (Mode::Lines, lines), (Mode::Points, points)];
        let mut primitives = Vec::new();
        for (mode, corners) in lists.into_iter().filter(|(_, corners)| !corners.is_empty()) {
            primitives.push(self.primitive(builder, mode, corners)?);
        }
        Ok(primitives)
    }

    fn primitive(&mut self, builder: &mut GltfBuilder<'_>, mode: Mode, mut indices: Vec<u32>) -> Result<Primitive> {
        let vertices = self.weld(&mut indices);
        let attributes = self.attributes(builder, &vertices)?;
        let has_normals = attributes.contains_key(&Valid(Semantic::Normals));
        let targets = self.morph_targets(builder, &vertices, has_normals)?;
        let target = Some(Target::ElementArrayBuffer);
        let indices = match mode {
            Mode::Points => None,
            _ if vertices.len() <= usize::from(u16::MAX) => {
                Some(builder.accessor(indices.into_iter().map(|index| index as u16), target)?)
            }
            _ => Some(builder.accessor(indices.into_iter(), target)?),
        };
        let targets = (!targets.is_empty()).then_some(targets);
        Ok(Primitive {
            attributes,
            indices,
            targets,
            mode: Valid(mode),
            material: None,
            extensions: None,
            extras: None,
        })
    }

    /// Replaces each corner by its vertex, and returns a corner of each vertex.
    fn weld(&mut self, corners: &mut [u32]) -> Vec<u32> {
        let mesh = &self.mesh;
        let is_same = |a: u32, b: u32| {
            mesh.normals.iter().all(|set| agree(set, a, b))
                && mesh.uv_sets.iter().all(|set| agree(set, a, b))
                && mesh.color_sets.iter().all(|set| agree(set, a, b))
        };
        let mut vertices: Vec<u32> = Vec::new();
        // For each vertex, the one before it of the same point.
        let mut older: Vec<u32> = Vec::new();
        for corner in corners {
            let newest = &mut self.newest_vertices[mesh.corners[*corner as usize] as usize];
            let chain = std::iter::successors(Some(*newest), |&vertex| older.get(vertex as usize).copied());
            let mut known = chain.take(MAX_COMPARED_VERTICES).take_while(|&vertex| vertex != NO_INDEX);
            if let Some(vertex) = known.find(|&vertex| is_same(vertices[vertex as usize], *corner)) {
                *corner = vertex;
            } else {
                older.push(*newest);
                *newest = vertices.len() as u32;
                vertices.push(*corner);
                *corner = *newest;
            }
        }
        for &corner in &vertices {
            self.newest_vertices[mesh.corners[corner as usize] as usize] = NO_INDEX;
        }
        vertices
    }

    fn attributes(
        &self,
        builder: &mut GltfBuilder<'_>,
        vertices: &[u32],
    ) -> Result<BTreeMap<Checked<Semantic>, Index<Accessor>>> {
        let mesh = &self.mesh;
        let corners = || vertices.iter().copied();
        let mut all = BTreeMap::new();
        let mut add = |semantic, accessor| all.insert(Valid(semantic), accessor);
        add(Semantic::Positions, builder.positions(corners().map(|corner| mesh.position(corner as usize)))?);
        if let Some(set) = &mesh.normals {
            let normals = corners().map(|corner| set.get(corner, &mesh.corners));
            // Only lines and points can still lack some.
            if normals.clone().all(|normal| normal != Vec3::ZERO) {
                add(Semantic::Normals, builder.attribute(normals.map(|normal| normal.to_array()))?);
            }
        }
        for (number, set) in (0..).zip(&mesh.uv_sets) {
            let uvs = corners().map(|corner| set.get(corner, &mesh.corners)).map(|uv| [uv.x, 1.0 - uv.y]);
            add(Semantic::TexCoords(number), builder.attribute(uvs)?);
        }
        for (number, set) in (0..).zip(&mesh.color_sets) {
            let colors = corners().map(|corner| set.get(corner, &mesh.corners));
            let accessor = if colors.clone().all(|color| color.w == 1.0) {
                builder.attribute(colors.map(|color| color.truncate().to_array()))?
            } else {
                builder.attribute(colors.map(|color| color.to_array()))?
            };
            add(Semantic::Colors(number), accessor);
        }
        for (number, set) in (0..).zip(&mesh.influence_sets) {
            let influences = corners().map(|corner| set[mesh.corners[corner as usize] as usize]);
            add(Semantic::Joints(number), builder.attribute(influences.clone().map(|(joints, _)| joints))?);
            add(Semantic::Weights(number), builder.attribute(influences.map(|(_, weights)| weights))?);
        }
        Ok(all)
    }

    fn morph_targets(
        &self,
        builder: &mut GltfBuilder<'_>,
        vertices: &[u32],
        has_normals: bool,
    ) -> Result<Vec<MorphTarget>> {
        let mut targets = Vec::new();
        for moved in &self.mesh.morph_targets {
            let offsets_of = |&corner: &u32| moved.get(&self.mesh.corners[corner as usize]).copied();
            let offsets: Vec<[Vec3; 2]> = vertices.iter().map(offsets_of).map(Option::unwrap_or_default).collect();
            let positions = Some(builder.positions(offsets.iter().map(|[position, _]| *position))?);
            let normals = offsets.iter().map(|[_, normal]| normal.to_array());
            let turns_normals = has_normals && normals.clone().any(|normal| normal != [0.0; 3]);
            let normals = turns_normals.then(|| builder.attribute(normals)).transpose()?;
            targets.push(MorphTarget { positions, normals, tangents: None });
        }
        Ok(targets)
    }
}

/// Whether two corners of one point have the same value.
#[inline]
fn agree<T: PartialEq>(attribute: &CornerAttribute<T>, a: u32, b: u32) -> bool {
    let Some(indices) = &attribute.indices else { return true };
    let [a, b] = [a, b].map(|corner| indices.get(corner as usize).map_or(usize::MAX, |&index| index as usize));
    a == b || attribute.values.get(a) == attribute.values.get(b)
}
