//! One FBX mesh as a polygon mesh, with a geometric transform baked in.

use glam::{DAffine3, DMat3, Vec2, Vec3};

use super::convert::{dvec3, finite_or, vec4};
use crate::builder::GltfBuilder;
use crate::error::{Result, over_budget};
use crate::mesh::{CornerAttribute, PolygonMesh, linear_colors};

/// The blend shapes of a mesh, in the order of its morph targets.
pub(super) fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    let channels = (&mesh.blend_deformers).into_iter().flat_map(|deformer| &deformer.channels);
    channels.filter(|channel| channel.target_shape.is_some())
}

/// The UV sets, in the order of the mesh's `TEXCOORD` attributes.
pub(super) fn uv_sets(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::UvSet> {
    mesh.uv_sets.iter().filter(|set| set.vertex_uv.exists)
}

pub(super) fn polygon_mesh(
    source: &ufbx::Mesh,
    node_from_geometry: DAffine3,
    name: &str,
    builder: &mut GltfBuilder<'_>,
) -> Result<PolygonMesh> {
    let linear = node_from_geometry.matrix3;
    let normal_matrix =
        Some(linear.inverse().transpose()).filter(|matrix| matrix.is_finite()).unwrap_or(DMat3::IDENTITY);
    // The corners in their new order. A mirror turns each face over.
    let mut order = Vec::with_capacity(source.num_indices);
    let is_mirrored = linear.determinant() < 0.0;
    let mut mesh = PolygonMesh::default();
    for face in &source.faces {
        let start = order.len();
        order.extend(face.index_begin..face.index_begin + face.num_indices);
        if is_mirrored {
            order[start..].reverse();
        }
        mesh.face_ends.push(order.len() as u32);
    }
    let by_corner = |indices: &[u32]| order.iter().map(|&corner| indices[corner as usize]).collect::<Vec<u32>>();
    mesh.points =
        source.vertices.iter().map(|point| node_from_geometry.transform_point3(dvec3(point)).as_vec3()).collect();
    mesh.corners = by_corner(&source.vertex_indices);
    if source.vertex_normal.exists {
        let normals = source.vertex_normal.values.iter().map(|normal| (normal_matrix * dvec3(normal)).as_vec3());
        mesh.normals = Some(CornerAttribute::indexed(normals.collect(), by_corner(&source.vertex_normal.indices)));
    }
    for set in uv_sets(source) {
        let uvs = set.vertex_uv.values.iter().map(|uv| Vec2::new(uv.x as f32, uv.y as f32));
        mesh.uv_sets.push(CornerAttribute::indexed(uvs.collect(), by_corner(&set.vertex_uv.indices)));
    }
    for set in source.color_sets.iter().filter(|set| set.vertex_color.exists) {
        let colors = linear_colors(set.vertex_color.values.iter().map(vec4).collect());
        // glTF multiplies the material by the first set, which the programs that write FBX do not.
        if mesh.color_sets.is_empty() && colors.iter().all(|color| color.truncate() == Vec3::ZERO) {
            builder.warn(name, "vertex colours that are all black were left out");
        } else {
            mesh.color_sets.push(CornerAttribute::indexed(colors, by_corner(&set.vertex_color.indices)));
        }
    }
    let morph_bytes = blend_channels(source).count() * source.num_vertices * size_of::<Vec3>();
    if morph_bytes as u64 > builder.limits.max_decoded_bytes {
        return Err(over_budget(builder.limits.max_decoded_bytes));
    }
    for channel in blend_channels(source) {
        let Some(shape) = &channel.target_shape else { continue };
        if channel.keyframes.len() > 1 {
            builder.warn(&channel.element.name, "the in-between shapes of a blend shape were left out");
        }
        let offsets =
            shape.offset_vertices.iter().zip(&shape.position_offsets).enumerate().map(|(at, (&point, offset))| {
                let weight = shape.offset_weights.get(at).copied().unwrap_or(1.0);
                let normal = shape.normal_offsets.get(at).map(dvec3).unwrap_or_default();
                let normal = (normal_matrix * normal).normalize_or_zero() * normal.length();
                (point, [linear * dvec3(offset), normal].map(|offset| finite_or(offset * weight, Vec3::ZERO)))
            });
        mesh.morph_targets.push(offsets.collect());
    }
    Ok(mesh)
}
