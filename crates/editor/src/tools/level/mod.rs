//! The tools for building a level.

pub(crate) mod brush;
mod ghosts;
mod landing;
pub(crate) mod options;
pub(crate) mod palette;
pub(crate) mod path;
pub(crate) mod place;
pub(crate) mod settle;
mod stroke;
