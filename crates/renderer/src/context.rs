//! What all views of a scene share: its copy on the GPU, and the pipelines.
//!
//! A [`RenderView`] holds only its own textures, so another view costs no upload and no shader compilation.

use std::time::Instant;

use crate::Gpu;
#[cfg(doc)]
use crate::RenderView;
use crate::gpu_scene::GpuScene;
use crate::notices::Notices;
use crate::passes::{Layouts, Passes};
use crate::trace::Tracer;

/// One scene on the GPU, which any number of [`RenderView`]s draw. Several contexts can share one [`Gpu`], each on its
/// own thread.
pub struct RenderContext {
    pub(crate) gpu: Gpu,
    pub(crate) layouts: Layouts,
    pub(crate) passes: Passes,
    pub(crate) tracer: Tracer,
    pub(crate) scene: GpuScene,
    pub(crate) notices: Notices,
    /// When any view last changed. No view is refined while the artist works in another.
    pub(crate) last_change: Instant,
}

impl RenderContext {
    /// An empty context. Pipelines are compiled later, as scenes need them.
    pub fn new(gpu: &Gpu) -> Self {
        let scene = GpuScene::new(gpu);
        let layouts = Layouts::new(gpu, &scene);
        Self {
            gpu: gpu.clone(),
            passes: Passes::new(&layouts),
            tracer: Tracer::new(&layouts),
            layouts,
            scene,
            notices: Notices::default(),
            last_change: Instant::now(),
        }
    }
}
