//! Released names that have been replaced.

/// The former name of [`crate::ArcShape`].
#[deprecated(note = "use `ArcShape`")]
pub type Arc = crate::ArcShape;
