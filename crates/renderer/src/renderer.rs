//! The simplest way to draw: one scene, one picture.

use maquette_scene::Pixels;

use crate::{Frame, Gpu, GpuError, HdrPixels, RenderContext, RenderView, Report};

/// A [`RenderContext`] with a single [`RenderView`]. Several can share one [`Gpu`], each on its own thread.
pub struct Renderer {
    context: RenderContext,
    view: RenderView,
}

impl Renderer {
    /// An empty renderer. Pipelines are compiled later, as scenes need them.
    pub fn new(gpu: &Gpu) -> Self {
        let context = RenderContext::new(gpu);
        Self { view: RenderView::new(&context), context }
    }

    /// Brings the picture up to date, without waiting for the GPU or for slow preparation: [`Renderer::follow`], then
    /// [`Renderer::draw`]. Call it as often as you like: when nothing has changed and the picture is final, it draws
    /// nothing.
    pub fn render(&mut self, frame: &Frame) -> Report {
        self.follow(frame);
        self.draw()
    }

    /// Takes what it needs from `frame`, and returns whether there is anything to draw.
    pub fn follow(&mut self, frame: &Frame) -> bool {
        self.view.follow(&mut self.context, frame)
    }

    /// Draws what was last followed. It no longer needs the scene, so it can run on another thread while that changes.
    pub fn draw(&mut self) -> Report {
        self.view.draw(&mut self.context)
    }

    /// Waits for every mesh and texture, draws the final picture and reads it back.
    pub fn snapshot(&mut self, frame: &Frame) -> Result<(Pixels, Report), GpuError> {
        self.view.snapshot(&mut self.context, frame)
    }

    /// Like [`Renderer::snapshot`], but gives the light itself: with no tone mapping, outlines or shapes.
    pub fn snapshot_hdr(&mut self, frame: &Frame) -> Result<(HdrPixels, Report), GpuError> {
        self.view.snapshot_hdr(&mut self.context, frame)
    }

    /// Measures the exposure that suits `frame`: see [`RenderContext::auto_exposure`].
    pub fn auto_exposure(&mut self, frame: &Frame) -> Result<Option<f32>, GpuError> {
        self.context.auto_exposure(frame)
    }

    /// The picture: `Rgba8Unorm`, holding sRGB values.
    pub fn view(&self) -> &wgpu::TextureView {
        self.view.texture()
    }

    /// Reads the picture back as it stands.
    pub fn read_pixels(&self) -> Result<Pixels, GpuError> {
        self.view.read_pixels()
    }
}
