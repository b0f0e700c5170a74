//! What keeps the window responsive on a software adapter. A real GPU needs none of it.

mod background_renderer;
mod damage;
mod retained_frame;

pub(super) use self::background_renderer::BackgroundRenderer;
pub(super) use self::retained_frame::RetainedFrame;
