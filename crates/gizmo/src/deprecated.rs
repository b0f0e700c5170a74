//! Released names that have been replaced.

/// The former name of [`crate::GizmoConfig`].
#[deprecated(note = "use `GizmoConfig`")]
pub type Setup = crate::GizmoConfig;

/// The former name of [`crate::TransformDelta`].
#[deprecated(note = "use `TransformDelta`")]
pub type Change = crate::TransformDelta;
