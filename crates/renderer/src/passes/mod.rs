//! The passes, in their fixed order. Each has one file here and one shader in `shaders/passes`.
//!
//! All views share the passes and their pipelines. What a view keeps between frames is in its [`ViewCache`].

mod antialias;
mod blended;
mod bloom;
mod debug_draw;
mod forward;
mod gbuffer;
mod grid;
mod ground;
mod input;
mod lighting;
mod occlusion;
mod outline;
mod reflections;
mod shadows;
mod tone_map;

use maquette_geom::Shading;

pub(crate) use antialias::SAMPLES_WITHOUT_SMOOTHING;
pub(crate) use input::{Layouts, PassInput};
pub(crate) use shadows::ShadowMaps;

use crate::Gpu;
use crate::cull::{CullHistory, Culler};
use crate::environment::studio;
use crate::gpu::{copy_texture, render_pass};
use crate::light::{FrameLights, LightBinder, LightBindings};
use crate::notices::Notices;
use crate::trace::TraceResources;

/// What the passes keep of one view from frame to frame, besides its render targets.
pub(crate) struct ViewCache {
    pub(crate) culling: CullHistory,
    shadows: ShadowMaps,
    outline: Option<outline::OutlineMask>,
    /// The lights of the last sample, which also hold the background.
    lights: Option<LightBindings>,
}

impl ViewCache {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self { culling: CullHistory::new(gpu), shadows: ShadowMaps::new(gpu), outline: None, lights: None }
    }

    /// Whether the last sample lacked some shadows, and so must be taken again.
    pub(crate) fn is_provisional(&self) -> bool {
        self.shadows.atlas.is_incomplete
    }
}

pub(crate) struct Passes {
    culler: Culler,
    light_binder: LightBinder,
    shadows: shadows::ShadowPass,
    gbuffer: gbuffer::GBuffer,
    occlusion: occlusion::Occlusion,
    lighting: lighting::LightingPass,
    ground: ground::Ground,
    forward: forward::Forward,
    reflections: reflections::Reflections,
    bloom: bloom::Bloom,
    tone_map: tone_map::ToneMap,
    antialias: antialias::Antialias,
    outline: outline::OutlinePass,
    debug_draw: debug_draw::DebugDraw,
}

impl Passes {
    pub(crate) fn new(layouts: &Layouts) -> Self {
        Self {
            culler: Culler::new(layouts),
            light_binder: LightBinder::new(layouts),
            shadows: shadows::ShadowPass::new(layouts),
            gbuffer: gbuffer::GBuffer::new(layouts),
            occlusion: occlusion::Occlusion::new(layouts),
            lighting: lighting::LightingPass::new(layouts),
            ground: ground::Ground::new(layouts),
            forward: forward::Forward::new(layouts),
            reflections: reflections::Reflections::new(layouts),
            bloom: bloom::Bloom::new(layouts),
            tone_map: tone_map::ToneMap::new(layouts),
            antialias: antialias::Antialias::new(layouts),
            outline: outline::OutlinePass::new(layouts),
            debug_draw: debug_draw::DebugDraw::new(layouts),
        }
    }

    /// Draws one sample of every pixel and adds it to the average.
    pub(crate) fn sample(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        cache: &mut ViewCache,
        notices: &mut Notices,
    ) {
        let PassInput { settings, targets, .. } = *input;
        let shading = settings.shading;
        let mut frame_lights = FrameLights::gather(input, notices);
        self.shadows.update(encoder, input, &mut self.culler, &mut frame_lights, &mut cache.shadows);

        let is_see_through = matches!(shading, Shading::Wireframe | Shading::XRay);
        let mut visible = vec![self.culler.first_round(encoder, input, &mut cache.culling, !is_see_through)];
        if is_see_through {
            render_pass(encoder, "no depth", None, Some(&targets.depth), true);
        } else {
            self.gbuffer.draw(encoder, input, &visible[0], true);
        }
        // The GPU starts on the geometry while the rest of the frame is recorded.
        let geometry = std::mem::replace(encoder, input.gpu.device.create_command_encoder(&Default::default()));
        input.gpu.queue.submit([geometry.finish()]);

        let lights = self.light_binder.bind(input, &frame_lights, &cache.shadows);
        if is_see_through {
            self.forward.draw_see_through(encoder, input, &lights, &visible[0], notices);
        } else {
            if let Some(newly_seen) = self.culler.second_round(encoder, input, &cache.culling) {
                self.gbuffer.draw(encoder, input, &newly_seen, false);
                visible.push(newly_seen);
            }
            if input.is_lit() || matches!(shading, Shading::Solid | Shading::BackFaces) {
                self.occlusion.compute(encoder, input);
            }
            self.lighting.compute(encoder, input, &lights);
            if input.view.ground.is_some() {
                self.ground.compute(encoder, input, &lights);
            }
            self.forward.draw_opaque(encoder, input, &lights, &visible);
            if input.tables.plan.has_glossy_surfaces && !input.is_draft {
                self.reflections.compute(encoder, input, &lights);
            }
            self.forward.draw_sorted(encoder, input, &lights);
        }
        if settings.bloom && input.is_lit() {
            self.bloom.draw(encoder, input);
        }
        self.tone_map.draw(encoder, input, &lights, input.view.sample_index);
        if input.view.sample_index == 0 {
            copy_texture(encoder, &targets.depth, &targets.steady_depth);
        }
        cache.lights = Some(lights);
    }

    /// The textures of lit shading that traced shading uses too.
    pub(crate) fn trace_resources(&mut self, input: &PassInput) -> TraceResources {
        let environment = input.settings.environment.as_ref().unwrap_or_else(|| studio::environment());
        let cube_map = self.light_binder.cube_map(input.gpu, environment);
        TraceResources { cube_map, albedo_table: self.light_binder.albedo_table.clone() }
    }

    /// Replaces the average with the traced radiance. The first lit sample has left its depth for the grid.
    pub(crate) fn present_traced(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput, cache: &ViewCache) {
        if let Some(lights) = &cache.lights {
            if input.settings.bloom {
                self.bloom.draw(encoder, input);
            }
            self.tone_map.draw(encoder, input, lights, 0);
        }
    }

    /// Makes the picture from the average of `samples`.
    pub(crate) fn resolve(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput, samples: u32) {
        self.antialias.draw(encoder, input, samples);
    }

    pub(crate) fn mask_outlines(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        cache: &mut ViewCache,
    ) {
        cache.outline = self.outline.mask(encoder, input, &mut self.culler);
    }

    pub(crate) fn draw_outlines(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput, cache: &ViewCache) {
        copy_texture(encoder, &input.targets.picture, &input.targets.outlined);
        if let Some(mask) = &cache.outline {
            self.outline.draw(encoder, input, mask);
        }
    }

    pub(crate) fn draw_shapes(&mut self, encoder: &mut wgpu::CommandEncoder, input: &PassInput) {
        copy_texture(encoder, &input.targets.outlined, &input.targets.output);
        self.debug_draw.draw(encoder, input, input.shapes);
    }
}
