use glam::{DAffine3, DMat3, DVec3};

/// The inverse of `matrix`, or `None` when it flattens space.
///
/// Columns are brought to unit length first, so the answer does not depend on the matrix's scale.
pub fn invert(matrix: &DAffine3) -> Option<DAffine3> {
    let linear = matrix.matrix3;
    let reciprocal = DVec3::new(linear.x_axis.length(), linear.y_axis.length(), linear.z_axis.length()).recip();
    let unit = linear * DMat3::from_diagonal(reciprocal);
    if !unit.is_finite() || unit.determinant().abs() < 1e-14 {
        return None;
    }
    let matrix3 = DMat3::from_diagonal(reciprocal) * unit.inverse();
    let inverse = DAffine3::from_mat3_translation(matrix3, -(matrix3 * matrix.translation));
    inverse.is_finite().then_some(inverse)
}

/// Rounds to 15 significant digits, which removes the noise of binary sums, and turns `-0` into `0`.
pub fn round_significant(value: f64) -> f64 {
    if value.fract() == 0.0 {
        return value + 0.0;
    }
    format!("{value:.14e}").parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiny_scales_invert_and_zero_scales_do_not() {
        let tiny = invert(&DAffine3::from_scale(DVec3::splat(1e-30))).unwrap();
        assert!((tiny.matrix3.x_axis.x / 1e30 - 1.0).abs() < 1e-12);
        assert_eq!(invert(&DAffine3::from_scale(DVec3::new(1.0, 0.0, 1.0))), None);
    }

    #[test]
    fn three_tenths_round_to_their_decimal() {
        assert_eq!(round_significant(0.1 + 0.1 + 0.1), 0.3);
        assert!(round_significant(-0.0).is_sign_positive());
    }
}
