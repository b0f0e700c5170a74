//! Released names that have been replaced.
//!
//! A type alias cannot stand for a tuple constructor or in `use Enum::*`, so those types are exported again instead.

#[deprecated(note = "use `CameraProjection`")]
#[doc(hidden)]
pub use crate::CameraProjection as Lens;
#[deprecated(note = "use `NodeSource`")]
#[doc(hidden)]
pub use crate::NodeSource as Origin;
#[deprecated(note = "use `StableId`")]
#[doc(hidden)]
pub use crate::StableId as Key;

/// The former name of [`crate::NodeProperties`].
#[deprecated(note = "use `NodeProperties`")]
pub type Details = crate::NodeProperties;

/// The former name of [`crate::ParentLink`].
#[deprecated(note = "use `ParentLink`")]
pub type Slot = crate::ParentLink;
