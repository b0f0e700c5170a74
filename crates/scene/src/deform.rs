//! Morphing and skinning on the CPU: the one answer that picking and bounds use, and that drawing agrees with.

use glam::{DAffine3, DMat3, DMat4, DVec3, Mat3, Mat4, Vec3};

use crate::{Geometry, NodeId, Scene};

impl Scene {
    /// The world-from-mesh matrix of a node's geometry, deformed or not.
    ///
    /// glTF ignores a skinned node's own transform, so its vertices are given relative to its first joint's position,
    /// which keeps them small enough for `f32`. The matrix also has that joint's mean scale since binding, negative if
    /// it is mirrored, because winding and volume thickness are read from it.
    #[inline]
    pub fn mesh_world(&self, id: NodeId) -> DAffine3 {
        self.joints(id).first().map_or_else(|| self.world(id), |&joint| self.skinned_mesh_world(id, joint))
    }

    /// [`Scene::mesh_world`] of a node whose first joint is `joint`.
    fn skinned_mesh_world(&self, id: NodeId, joint: NodeId) -> DAffine3 {
        let world = self.world(joint);
        let inverse_bind = self.skin(id).and_then(|skin| skin.inverse_binds.first());
        let bind_volume = inverse_bind.map_or(1.0, |matrix| self.adjusted_bind(id, joint, *matrix).determinant());
        let scale = (world.matrix3.determinant() * bind_volume).cbrt();
        // A joint that is scaled away says nothing about the others, and rounding noise would disturb exact vertices.
        let is_meaningful = (1e-12..1e12).contains(&scale.abs()) && (scale.abs() - 1.0).abs() > 1e-4;
        let scale = match scale {
            scale if is_meaningful => scale,
            scale if scale < 0.0 => -1.0,
            _ => 1.0,
        };
        DAffine3::from_mat3_translation(DMat3::from_diagonal(DVec3::splat(scale)), world.translation)
    }

    /// Whether the node's vertices differ from its mesh's at present.
    #[inline]
    pub(crate) fn is_deformed(&self, id: NodeId) -> bool {
        let is_morphed = self.may_morph(id) && self.morph_weights(id).iter().any(|&weight| weight != 0.0);
        is_morphed || !self.joints(id).is_empty()
    }

    /// The positions, normals and tangents of one primitive in the present pose, with no other attribute or indices.
    /// `None` when the mesh's own can be used.
    pub fn deformed(&self, id: NodeId, primitive: usize) -> Option<Geometry> {
        self.deform(id, &self.mesh(id)?.primitives.get(primitive)?.geometry)
    }

    /// The matrices that take a node's morphed vertices into the space of [`Scene::mesh_world`]: one for each joint,
    /// and one for the vertices that no joint holds. A node without a skin has no joints, and the identity.
    pub fn skinning_matrices(&self, id: NodeId) -> (Vec<Mat4>, Mat4) {
        let joints = self.joints(id);
        let (Some(&first), Some(skin)) = (joints.first(), self.skin(id)) else { return (Vec::new(), Mat4::IDENTITY) };
        let mesh_from_world = self.skinned_mesh_world(id, first).inverse();
        let in_mesh_space = |node: NodeId| DMat4::from(mesh_from_world * self.world(node));
        let binds = joints.iter().zip(&skin.inverse_binds);
        let matrices =
            binds.map(|(&joint, &bind)| (in_mesh_space(joint) * self.adjusted_bind(id, joint, bind)).as_mat4());
        (matrices.collect(), in_mesh_space(id).as_mat4())
    }

    /// Like [`Scene::deformed`], for geometry derived from one of the node's primitives.
    pub fn deform(&self, id: NodeId, rest: &Geometry) -> Option<Geometry> {
        if !self.is_deformed(id) {
            return None;
        }
        let mut posed = Geometry {
            topology: rest.topology,
            positions: rest.positions.clone(),
            normals: rest.normals.clone(),
            tangents: rest.tangents.clone(),
            ..Geometry::default()
        };
        morph(&mut posed, rest, self.morph_weights(id));
        let (joints, unweighted) = self.skinning_matrices(id);
        if !joints.is_empty() {
            apply_skin(&mut posed, rest, &joints, unweighted);
        }
        posed.positions.iter_mut().filter(|position| !position.is_finite()).for_each(|position| *position = Vec3::ZERO);
        Some(posed)
    }
}

fn morph(posed: &mut Geometry, rest: &Geometry, weights: &[f32]) {
    for (target, &weight) in rest.morph_targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        posed.positions.iter_mut().zip(&target.positions).for_each(|(value, offset)| *value += *offset * weight);
        posed.normals.iter_mut().zip(&target.normals).for_each(|(value, offset)| *value += *offset * weight);
        posed
            .tangents
            .iter_mut()
            .zip(&target.tangents)
            .for_each(|(value, offset)| *value += offset.extend(0.0) * weight);
    }
}

/// Linear blend skinning. A vertex that no joint holds takes `unweighted`.
fn apply_skin(posed: &mut Geometry, rest: &Geometry, joints: &[Mat4], unweighted: Mat4) {
    for (vertex, position) in posed.positions.iter_mut().enumerate() {
        let mut sum = Mat4::ZERO;
        let mut total = 0.0;
        for (indices, weights) in rest.influences.iter().filter_map(|set| set.get(vertex)) {
            for (&index, &weight) in indices.iter().zip(weights) {
                if let Some(joint) = joints.get(index as usize).filter(|_| weight > 0.0) {
                    sum += *joint * weight;
                    total += weight;
                }
            }
        }
        let matrix = if total > 0.0 { sum * total.recip() } else { unweighted };
        let linear = Mat3::from_mat4(matrix);
        *position = linear * *position + matrix.w_axis.truncate();
        if let Some(normal) = posed.normals.get_mut(vertex) {
            let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
            let cofactor = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * linear.determinant().signum();
            *normal = (cofactor * *normal).normalize_or(*normal);
        }
        if let Some(tangent) = posed.tangents.get_mut(vertex) {
            *tangent = (linear * tangent.truncate()).normalize_or_zero().extend(tangent.w);
        }
    }
}
