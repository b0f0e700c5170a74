//! The bottom-level tree of one mesh part, which all of its instances share.
//!
//! Its records are the tree's nodes and then the vertices. A leaf is two triangles that share an edge. Every link is
//! relative, so the records can be put anywhere.

use std::sync::Arc;

use glam::{DVec3, UVec4, Vec2, Vec3A, Vec4};
use maquette_scene::{Geometry, Topology};

use super::bvh::{Bvh, FloatBox};
use super::records::{Record, RecordKind, into_records, texel};
use super::solid_lines;
use crate::prepare::vertex::{NO_NORMAL, encode_direction};

/// The triangles abc and dcb. A lone triangle repeats b as d.
type TrianglePair = [u32; 4];

/// What the scene keeps of a BLAS once its records are on the GPU.
#[derive(Clone)]
pub(super) struct BlasInfo {
    pub(super) bounds: FloatBox,
    /// The triangles as they were built, for sampling those that emit light.
    pub(super) geometry: Arc<Geometry>,
    /// Whether its vertices have a second texel, for a colour and the second texture coordinates.
    pub(super) has_wide_vertices: bool,
    /// Whether it was made from points or lines without normals, which glTF shows unlit.
    pub(super) takes_no_light: bool,
    /// Whether it is a closed shell whose faces point inwards.
    pub(super) is_inside_out: bool,
}

/// The records of a BLAS. There are none if the part has no triangle with an area.
pub(super) fn build(source: Arc<Geometry>) -> (BlasInfo, Vec<Record>) {
    let is_solid = source.topology == Topology::Triangles;
    let geometry = if is_solid { source } else { Arc::new(solid_lines::thicken(&source)) };
    let has_wide_vertices = !(geometry.colors.is_empty() && geometry.uvs[1].is_empty());
    let pairs = pair_triangles(&geometry);
    let tree = Bvh::build(pairs.iter().map(|pair| bounds_of(&geometry, pair)));
    let vertex_texels = 1 + u32::from(has_wide_vertices);
    let record = |node: usize| {
        let Some(item) = tree.nodes[node].item() else { return tree.node_record(node) };
        let first_vertex = 4 * (tree.nodes.len() - node) as u32;
        let mut corners =
            pairs[item].map(|vertex| texel(geometry.positions[vertex as usize], first_vertex + vertex * vertex_texels));
        corners[3].w |= RecordKind::TrianglePair.tag();
        corners
    };
    let mut records: Vec<Record> = (0..tree.nodes.len()).map(record).collect();
    if !records.is_empty() {
        records.extend(into_records(pack_vertices(&geometry, has_wide_vertices)));
    }
    let bounds = tree.nodes.first().map_or(FloatBox::EMPTY, |root| root.bounds);
    let takes_no_light = !is_solid && geometry.normals.is_empty();
    let is_inside_out = is_inside_out(&geometry, bounds);
    (BlasInfo { bounds, geometry, has_wide_vertices, takes_no_light, is_inside_out }, records)
}

fn is_inside_out(geometry: &Geometry, bounds: FloatBox) -> bool {
    /// The normals of a closed shell cancel. This share of its area may be missing.
    const MAX_OPENING: f64 = 0.15;
    let centre = bounds.min.midpoint(bounds.max).as_dvec3();
    let mut volume = 0.0;
    let mut area = 0.0;
    let mut opening = DVec3::ZERO;
    for triangle in geometry.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|vertex| geometry.positions[vertex as usize].as_dvec3() - centre);
        let normal = (b - a).cross(c - a);
        volume += normal.dot(a);
        area += normal.length();
        opening += normal;
    }
    // A sheet with a face on each side has no volume, but for rounding.
    volume < -1e-4 * area * area.sqrt() && opening.length() < MAX_OPENING * area
}

fn bounds_of(geometry: &Geometry, vertices: &[u32]) -> FloatBox {
    FloatBox::of_points(vertices.iter().map(|&vertex| Vec3A::from(geometry.positions[vertex as usize])))
}

/// Joins each triangle with one of the next few if they share an edge, which about halves the leaves.
fn pair_triangles(geometry: &Geometry) -> Vec<TrianglePair> {
    const SEARCHED: usize = 8;
    let has_area = |triangle: &&[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| geometry.positions[vertex as usize]);
        a != b && b != c && c != a
    };
    let mut unpaired: Vec<Option<[u32; 3]>> =
        geometry.indices.as_chunks().0.iter().filter(has_area).copied().map(Some).collect();
    let mut pairs = Vec::with_capacity(unpaired.len() / 2);
    for at in 0..unpaired.len() {
        let Some(first) = unpaired[at] else { continue };
        let mut pair = [first[0], first[1], first[2], first[1]];
        for candidate in unpaired[at + 1..].iter_mut().take(SEARCHED) {
            let Some(second) = *candidate else { continue };
            let is_compact = |joined: &TrianglePair| {
                let [together, a, b] =
                    [&joined[..], &first, &second].map(|vertices| bounds_of(geometry, vertices).area());
                together <= a + b
            };
            if let Some(joined) = join(first, second).filter(is_compact) {
                pair = joined;
                *candidate = None;
                break;
            }
        }
        pairs.push(pair);
    }
    pairs
}

/// The two triangles as a pair, if they share an edge and face the same way. A triangle and its own back do not count.
fn join(first: [u32; 3], second: [u32; 3]) -> Option<TrianglePair> {
    let rotations = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    rotations(first).into_iter().find_map(|[a, b, c]| {
        let [d, ..] = rotations(second).into_iter().find(|other| other[0] != a && other[1..] == [c, b])?;
        Some([a, b, c, d])
    })
}

/// The vertex attributes, as `load_corner` in `hit_point.wesl` reads them.
fn pack_vertices(geometry: &Geometry, is_wide: bool) -> Vec<UVec4> {
    let mut texels = Vec::with_capacity(geometry.positions.len() * (1 + usize::from(is_wide)));
    for vertex in 0..geometry.positions.len() {
        let uv = |set: usize| {
            let uv = geometry.uvs[set].get(vertex).filter(|uv| uv.is_finite());
            uv.unwrap_or(&Vec2::ZERO).to_array().map(f32::to_bits)
        };
        let normal = geometry.normals.get(vertex).map_or(NO_NORMAL, |&normal| encode_direction(normal));
        // The lowest bit gives way to the bitangent's sign.
        let tangent =
            match geometry.tangents.get(vertex).map(|tangent| (encode_direction(tangent.truncate()), tangent.w)) {
                None | Some((NO_NORMAL, _)) => NO_NORMAL,
                Some((direction, sign)) => direction & !1 | u32::from(sign < 0.0),
            };
        texels.push(UVec4::new(normal, tangent, uv(0)[0], uv(0)[1]));
        if is_wide {
            let color = geometry.colors.get(vertex).unwrap_or(&Vec4::ONE);
            let [red_green, blue_alpha] = bytemuck::cast(color.to_array().map(|part| (part * 65535.0 + 0.5) as u16));
            texels.push(UVec4::new(uv(1)[0], uv(1)[1], red_green, blue_alpha));
        }
    }
    texels
}

#[cfg(test)]
mod tests {
    use maquette_scene::Shape;

    use super::*;

    #[test]
    fn each_side_of_a_cube_is_one_leaf() {
        assert_eq!(pair_triangles(&Shape::Cube.mesh().primitives[0].geometry).len(), 6);
    }

    #[test]
    fn triangles_that_face_opposite_ways_stay_apart() {
        assert_eq!(join([0, 1, 2], [1, 3, 2]), Some([0, 1, 2, 3]));
        assert_eq!(join([0, 1, 2], [1, 2, 3]), None);
        assert_eq!(join([0, 1, 2], [2, 1, 0]), None);
    }
}
