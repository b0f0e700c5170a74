//! From ufbx's maths types to glam's. A value that is not a number would make the JSON invalid, so transforms lose it.

use glam::{DAffine3, DQuat, DVec3, DVec4, Quat, Vec3, Vec4};

#[inline]
pub(super) fn dvec3(value: &ufbx::Vec3) -> DVec3 {
    DVec3::new(value.x, value.y, value.z)
}

#[inline]
pub(super) fn vec4(value: &ufbx::Vec4) -> Vec4 {
    DVec4::new(value.x, value.y, value.z, value.w).as_vec4()
}

pub(super) fn finite_or(value: DVec3, default: Vec3) -> Vec3 {
    Some(value.as_vec3()).filter(|value| value.is_finite()).unwrap_or(default)
}

pub(super) fn translation(value: &ufbx::Vec3) -> Vec3 {
    finite_or(dvec3(value), Vec3::ZERO)
}

pub(super) fn scale(value: &ufbx::Vec3) -> Vec3 {
    finite_or(dvec3(value), Vec3::ONE)
}

pub(super) fn rotation(value: &ufbx::Quat) -> Quat {
    let unit = DVec4::new(value.x, value.y, value.z, value.w).try_normalize();
    unit.map_or(Quat::IDENTITY, |unit| DQuat::from_vec4(unit).as_quat())
}

pub(super) fn affine(matrix: &ufbx::Matrix) -> DAffine3 {
    let &ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = matrix;
    let columns = [m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23];
    let is_finite = columns.iter().all(|&value| (value as f32).is_finite());
    if is_finite { DAffine3::from_cols_array(&columns) } else { DAffine3::IDENTITY }
}
