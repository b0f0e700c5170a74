//! A node's transform as glTF fields.
//!
//! glTF forbids shear, so a sheared linear part is factored as U Σ Vᵀ with proper rotations: an added parent takes the
//! translation, U and Σ, and the node takes Vᵀ.

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec3, DVec4};
use maquette_scene::Transform;

use crate::json::{self, Json};

/// Less than this is the rounding of a matrix that was meant to have none.
const MIN_SHEAR: f64 = 1e-5;

fn has_same_linear_part(a: &Transform, b: &Transform) -> bool {
    Transform { translation: b.translation, ..*a } == *b
}

/// `source` is what the node's own slot holds. A sheared matrix that the file had stays as long as it is only moved.
pub(super) fn needs_shear_parent(transform: &Transform, source: Option<&Transform>) -> bool {
    transform.shear.abs().max_element() > MIN_SHEAR
        && !source.is_some_and(|source| has_same_linear_part(source, transform))
}

/// Writes the fields of `new` that differ from `old`, which is what `node` holds. Without `old`, writes them all.
pub(super) fn write(node: &str, old: Option<&Transform>, new: &Transform) -> String {
    let matrix = Json::new(node).get("matrix");
    if let Some(old) = old.filter(|_| matrix.exists()) {
        let is_in_effect = matrix.numbers().is_some_and(|parts| parts != DMat4::IDENTITY.to_cols_array());
        if !is_in_effect || !has_same_linear_part(old, new) {
            return write(node, None, new);
        }
        let changed = matrix
            .items()
            .skip(12)
            .zip(new.translation.to_array())
            .filter(|(item, value)| item.number() != Some(*value));
        return json::replace_ranges(node, changed.map(|(item, value)| (item.range_in(node), json::number(value))));
    }
    let fields = |transform: &Transform| {
        let rotation = DVec4::from(transform.rotation).clamp(DVec4::NEG_ONE, DVec4::ONE);
        [transform.translation.extend(0.0), rotation, transform.scale.extend(0.0)].map(|field| field.to_array())
    };
    let old = old.map(fields);
    let new = fields(new);
    let default = fields(&Transform::IDENTITY);
    let mut node = json::remove(node, "matrix");
    for (at, (key, length)) in [("translation", 3), ("rotation", 4), ("scale", 3)].into_iter().enumerate() {
        if old.is_none_or(|old| old[at] != new[at]) {
            node = json::put(&node, key, (new[at] != default[at]).then(|| json::numbers(&new[at][..length])));
        }
    }
    node
}

/// The transforms of the added parent and of the node.
pub(super) fn split(transform: &Transform) -> (Transform, Transform) {
    let linear = transform.matrix().matrix3;
    let v = right_singular_vectors(linear);
    // The columns of A V are at right angles, so it factors into U and Σ with no shear left.
    let outer = Transform::from_matrix(&DAffine3::from_mat3_translation(linear * v, transform.translation));
    let inner = Transform { rotation: DQuat::from_mat3(&v.transpose()).normalize(), ..Transform::IDENTITY };
    (Transform { shear: DVec3::ZERO, ..outer }, inner)
}

/// One-sided Jacobi (Hestenes 1958): turn pairs of columns until all are orthogonal. Each step is a proper rotation.
fn right_singular_vectors(linear: DMat3) -> DMat3 {
    const SWEEPS: usize = 12;
    let mut v = DMat3::IDENTITY;
    for (p, q) in [(0, 1), (0, 2), (1, 2)].into_iter().cycle().take(3 * SWEEPS) {
        let (a, b) = (linear * v.col(p), linear * v.col(q));
        let angle = 0.5 * (2.0 * a.dot(b)).atan2(a.length_squared() - b.length_squared());
        let (sin, cos) = angle.sin_cos();
        let (first, second) = (v.col(p), v.col(q));
        if angle.is_finite() {
            *v.col_mut(p) = first * cos + second * sin;
            *v.col_mut(q) = second * cos - first * sin;
        }
    }
    v
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(7),
            ..ProptestConfig::default()
        })]

        #[test]
        fn parent_and_node_multiply_back_to_the_sheared_matrix(
            shear in prop::array::uniform3(-3.0..3.0),
            scale in prop::array::uniform3(prop_oneof![-4.0..4.0, Just(0.0), Just(1.0)]),
            turn in prop::array::uniform3(-3.0..3.0),
        ) {
            let rotation = DQuat::from_scaled_axis(turn.into());
            let sheared = Transform { translation: DVec3::X, rotation, shear: shear.into(), scale: scale.into() };
            let (outer, inner) = split(&sheared);
            prop_assert!((outer.matrix() * inner.matrix()).abs_diff_eq(sheared.matrix(), 1e-9));
        }
    }
}
