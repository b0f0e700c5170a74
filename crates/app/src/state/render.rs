//! What the render window shows and chooses.

use std::sync::Arc;
use std::time::Duration;

use crate::picture::{Picture, RenderOptions};

#[derive(Default)]
pub(crate) struct RenderState {
    /// Whether the render window is open. While it is, the picture follows the options and the scene.
    pub(crate) is_open: bool,
    pub(crate) options: RenderOptions,
    /// The latest picture, finished or not.
    pub(crate) picture: Option<Arc<Picture>>,
    pub(crate) status: RenderStatus,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum RenderStatus {
    #[default]
    Idle,
    Running {
        /// The share that is done, from 0 to 1.
        fraction: f32,
        time_left: Option<Duration>,
        /// Whether it writes a sequence to files.
        is_saving: bool,
    },
    Done(Duration),
    Stopped,
    Copied,
    /// The picture was saved under this file name.
    Saved(String),
    Failed(String),
}
