//! Traced shading: a progressive wavefront path tracer in compute shaders (Laine, Karras and Aila 2013, "Megakernels
//! Considered Harmful").
//!
//! Small kernels with queues between them keep every lane busy, and compile quickly, on hardware and in software alike.
//! A *wave* is a few rows of pixels with a few paths each. It is sized to take a set time, so that nothing waits for
//! long. The shaders are `shaders/passes/trace_*` and the modules of `shaders/trace`.

mod atlas;
mod blas;
mod blas_cache;
mod bvh;
mod denoise;
mod emitters;
mod film;
mod instances;
mod light_table;
mod materials;
mod queues;
mod records;
mod scene;
mod schedule;
mod sky;
mod solid_lines;
mod tlas;
mod traced_view;
mod uniform;
mod wavefront;

use std::sync::Arc;

use glam::DVec3;
use maquette_scene::Scene;

pub(crate) use traced_view::{TraceResources, TracedView};

use crate::gpu_scene::{GpuScene, WaitMode};
use crate::notices::Notices;
use crate::passes::Layouts;
use denoise::Denoiser;
use scene::{BuildStage, TracedScene};
use schedule::Pace;
use wavefront::Wavefront;

/// What all traced views of a scene share: its trees, the pipelines and the queues.
pub(crate) struct Tracer {
    wavefront: Wavefront,
    denoiser: Denoiser,
    pace: Pace,
    scene: Option<TracedScene>,
    /// Counts the traced views: each [`TracedView`] holds a clone.
    users: Arc<()>,
}

impl Tracer {
    /// An idle tracer. It allocates and compiles nothing until a view is traced.
    pub(crate) fn new(layouts: &Layouts) -> Self {
        Self {
            wavefront: Wavefront::new(layouts),
            denoiser: Denoiser::new(layouts),
            pace: Pace::new(&layouts.gpu),
            scene: None,
            users: Arc::new(()),
        }
    }

    /// Goes on building the traced scene. The GPU scene must be complete, and in sync with `scene`.
    ///
    /// Only a view whose picture is about to start gives its `eye`. Otherwise two views far apart would move the origin
    /// back and forth for ever.
    pub(crate) fn follow(
        &mut self,
        gpu_scene: &GpuScene,
        scene: &Scene,
        eye: Option<DVec3>,
        wait_mode: WaitMode,
        notices: &mut Notices,
    ) {
        let traced = self.scene.get_or_insert_with(|| TracedScene::new(gpu_scene.gpu()));
        if let Some(eye) = eye {
            traced.keep_origin_near(eye, &gpu_scene.bounds);
        }
        traced.sync(gpu_scene, scene, wait_mode);
        if traced.stage(gpu_scene) == BuildStage::TooLarge {
            notices.add("The scene is too large to trace on this graphics adapter, so it is shown with lit shading");
        } else if traced.atlas.is_scaled_down() {
            notices.add("Some textures are traced scaled down, to fit in graphics memory");
        }
    }

    /// Frees the memory of tracing once no view uses it and the scene has moved on. Until then, switching back to
    /// traced shading is instant.
    pub(crate) fn release_if_unused(&mut self, scene: &GpuScene) {
        if Arc::strong_count(&self.users) == 1 && self.scene.take_if(|traced| !traced.follows(scene)).is_some() {
            self.wavefront.release_queues();
        }
    }

    /// The bytes that the traced scene holds on the GPU.
    pub(crate) fn size_in_bytes(&self) -> u64 {
        self.scene.as_ref().map_or(0, TracedScene::size_in_bytes)
    }
}
