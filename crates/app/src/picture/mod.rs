//! From an editor to a picture.

mod environment;
mod exposure;
mod hdr_images;
mod look;
mod offscreen;
mod options;
mod output;
mod shot;
mod turntable;

pub(crate) use self::environment::{environment_of, load_environment};
pub(crate) use self::exposure::ExposureMeter;
pub(crate) use self::look::{Look, Overlays};
pub(crate) use self::offscreen::Offscreen;
pub(crate) use self::options::{DEFAULT_SAMPLES, MAX_FRAMES, MAX_SAMPLES, MAX_SIDE, RenderOptions, Sequence};
pub(crate) use self::output::{Picture, PictureFormat, PictureWriter, write_picture, write_png};
pub(crate) use self::shot::{Shot, ShotObserver, ShotPlan};
