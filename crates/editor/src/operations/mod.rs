//! What commands and gestures do to the scene. Each is one transaction.

mod add;
mod anchor;
mod arrays;
mod carrier;
mod clipboard;
mod cursor;
mod delete;
mod dimensions;
mod euler;
mod fields;
mod fixes;
mod fragment;
mod hierarchy;
mod materials;
mod motion;
mod movers;
mod names;
mod order;
mod placing;
mod properties;
mod select;
mod transforms;
mod visibility;
mod words;

pub(crate) use add::light_position;
pub(crate) use anchor::{AnchorCache, local_axes};
pub use euler::{euler_degrees, from_euler_degrees};
pub(crate) use fixes::OriginPlace;
pub(crate) use fragment::Fragment;
pub(crate) use materials::{MATERIAL_FIELDS, TEXTURE_NAMES, TEXTURE_SLOTS};
pub(crate) use movers::Movers;
pub(crate) use order::Reorder;
pub(crate) use placing::{AlignTo, Scatter, Side};
pub(crate) use properties::{LENS_FIELDS, LIGHT_FIELDS, REVERTIBLE};
pub(crate) use transforms::Recipe;
