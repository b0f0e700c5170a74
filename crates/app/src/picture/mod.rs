//! From an editor to a picture.

mod files;
mod look;
mod offscreen;

pub(crate) use self::files::{load_environment, write_png};
pub(crate) use self::look::{Look, Overlays};
pub(crate) use self::offscreen::Offscreen;
