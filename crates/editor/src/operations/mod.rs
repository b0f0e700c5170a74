//! What commands and gestures do to the scene. Each is one transaction.

mod add;
mod anchor;
mod arrays;
mod cursor;
mod delete;
mod euler;
mod fixes;
mod fragment;
mod hierarchy;
mod materials;
mod motion;
mod movers;
mod names;
mod placing;
mod properties;
mod select;
mod transforms;
mod visibility;

pub(crate) use add::light_position;
pub(crate) use anchor::{AnchorCache, local_axes};
pub use euler::{euler_degrees, from_euler_degrees};
pub(crate) use fixes::{OriginPlace, UNIT_LENGTHS, UNIT_NAMES};
pub(crate) use fragment::Fragment;
pub(crate) use materials::{MATERIAL_FIELDS, TEXTURE_NAMES, TEXTURE_SLOTS};
pub(crate) use movers::Movers;
pub(crate) use placing::Scatter;
pub(crate) use properties::{LENS_FIELDS, LIGHT_FIELDS, REVERTIBLE};
pub(crate) use transforms::Recipe;
