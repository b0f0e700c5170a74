//! Decomposed transforms, which keep values as they were authored.
//!
//! With uneven scale and a rotation such a transform has no decomposed inverse, and two do not compose into one.
//! So there is no `inverse` here: go through [`Transform::matrix`] and `maquette_geom::invert`.

use glam::{DAffine3, DMat3, DQuat, DVec3};

/// Shear and relative changes of scale below this are the noise of 32-bit source data.
const NOISE: f64 = 1e-6;

/// A decomposed transform. It applies to a point in the order scale, shear, rotation, translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// The position, in the parent's space.
    pub translation: DVec3,
    /// The rotation, of unit length.
    pub rotation: DQuat,
    /// How far Y leans along X, Z along X, and Z along Y.
    pub shear: DVec3,
    /// The scale. A component may be negative or zero.
    pub scale: DVec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// The transform that changes nothing.
    pub const IDENTITY: Self =
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, shear: DVec3::ZERO, scale: DVec3::ONE };

    /// A transform that only translates.
    pub fn from_translation(translation: DVec3) -> Self {
        Self { translation, ..Self::IDENTITY }
    }

    /// Factors any finite matrix, mirrored, sheared and singular ones too.
    pub fn from_matrix(matrix: &DAffine3) -> Self {
        let (rotation, shear, scale) = factor(&matrix.matrix3, DQuat::IDENTITY);
        Self { translation: matrix.translation, rotation, shear, scale }
    }

    /// The parent-from-local matrix.
    #[inline]
    pub fn matrix(&self) -> DAffine3 {
        let unscaled = self.unscaled();
        let columns = [unscaled.x_axis * self.scale.x, unscaled.y_axis * self.scale.y, unscaled.z_axis * self.scale.z];
        DAffine3::from_cols(columns[0], columns[1], columns[2], self.translation)
    }

    /// Rotation and shear alone: the directions of the local axes, which a zero scale does not collapse.
    #[inline]
    pub fn unscaled(&self) -> DMat3 {
        let rotation = DMat3::from_quat(self.rotation);
        if !self.has_shear() {
            return rotation;
        }
        rotation
            * DMat3::from_cols(
                DVec3::X,
                DVec3::new(self.shear.x, 1.0, 0.0),
                DVec3::new(self.shear.y, self.shear.z, 1.0),
            )
    }

    /// The transform whose matrix is `delta * self.matrix()`.
    ///
    /// The old scale is held out of the factoring and multiplied back, so mirror signs and zero scales survive,
    /// and parts that `delta` leaves alone keep their exact values.
    pub fn transformed_by(&self, delta: &DAffine3) -> Self {
        let translation = delta.transform_point3(self.translation);
        if delta.matrix3.abs_diff_eq(DMat3::IDENTITY, 1e-14) {
            return Self { translation, ..*self };
        }
        let (rotation, shear, growth) = factor(&(delta.matrix3 * self.unscaled()), self.rotation);
        let growth = growth.map(|k| if (k.abs() - 1.0).abs() < NOISE { k.signum() } else { k });
        Self {
            translation,
            rotation: if rotation.abs_diff_eq(self.rotation, 1e-14) { self.rotation } else { rotation },
            shear: if shear.abs_diff_eq(self.shear, 1e-14) { self.shear } else { shear },
            scale: self.scale * growth + 0.0,
        }
    }

    /// Whether its axes are not square to each other.
    #[inline]
    pub fn has_shear(&self) -> bool {
        self.shear != DVec3::ZERO
    }

    /// Whether no part is NaN or infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.translation.is_finite() && self.rotation.is_finite() && self.shear.is_finite() && self.scale.is_finite()
    }
}

/// QR factoring into rotation, shear and scale. A mirror goes to the axis that leaves the rotation closest to `near`.
fn factor(linear: &DMat3, near: DQuat) -> (DQuat, DVec3, DVec3) {
    let columns = [linear.x_axis, linear.y_axis, linear.z_axis];
    let mut basis = orthonormal_basis(columns);
    if basis[0].cross(basis[1]).dot(basis[2]) < 0.0 {
        let agreement = |axis: usize| basis[axis].dot(near * DVec3::AXES[axis]);
        let mirrored = (0..3).min_by(|&a, &b| agreement(a).total_cmp(&agreement(b))).unwrap_or(0);
        basis[mirrored] = -basis[mirrored];
    }
    // A column that lies in the span of earlier ones can only be held as a tiny scale with a large shear.
    let scale = DVec3::from_array(std::array::from_fn(|axis| {
        let along = basis[axis].dot(columns[axis]);
        let least = columns[axis].length() * 1e-9;
        if along.abs() < least { least } else { along + 0.0 }
    }));
    let lean = |row: usize, column: usize| {
        let lean = basis[row].dot(columns[column]) / scale[column];
        if lean.is_finite() && lean.abs() >= NOISE { lean } else { 0.0 }
    };
    let rotation = DQuat::from_mat3(&DMat3::from_cols(basis[0], basis[1], basis[2])).normalize();
    let rotation = if rotation.dot(near) < 0.0 { -rotation } else { rotation };
    let rotation = DQuat::from_array(rotation.to_array().map(|part| if part.abs() < 1e-15 { 0.0 } else { part }));
    (rotation, DVec3::new(lean(0, 1), lean(0, 2), lean(1, 2)), scale)
}

/// Gram-Schmidt, with right-handed stand-ins for columns that add no new direction.
fn orthonormal_basis(columns: [DVec3; 3]) -> [DVec3; 3] {
    let mut found: [Option<DVec3>; 3] = [None; 3];
    for (axis, column) in columns.into_iter().enumerate() {
        let rest = found.iter().flatten().fold(column.normalize_or_zero(), |rest, unit| rest - *unit * unit.dot(rest));
        found[axis] = (rest.length() > 1e-10).then(|| rest.normalize());
    }
    for axis in 0..3 {
        let stand_in = match (found[(axis + 1) % 3], found[(axis + 2) % 3]) {
            (Some(next), Some(last)) => next.cross(last),
            (Some(other), None) | (None, Some(other)) => {
                let rest = DVec3::AXES[axis].reject_from_normalized(other);
                if rest.length() > 1e-3 { rest.normalize() } else { other.any_orthonormal_vector() }
            }
            (None, None) => DVec3::AXES[axis],
        };
        found[axis].get_or_insert(stand_in);
    }
    found.map(Option::unwrap_or_default)
}
