//! Records and submits a view's passes.

use std::cell::Cell;

use super::RenderView;
use crate::gpu_scene::GpuScene;
use crate::passes::{Layouts, PassInput, ViewCache};
use crate::pixel_rect::PixelRect;
use crate::trace::TracedView;
use crate::view::View;
use crate::{RenderContext, Settings};

impl RenderView {
    /// The input of the passes for one sample, and the cache that they may change meanwhile.
    pub(super) fn pass_input<'a>(
        &'a mut self,
        layouts: &'a Layouts,
        scene: &'a GpuScene,
        sample_index: u32,
    ) -> (PassInput<'a>, &'a mut ViewCache) {
        let Settings { shading, clip_planes, .. } = self.settings;
        let error_px = self.profile.error_px(shading, sample_index, scene.triangle_count);
        let view = View::of_camera(&self.camera, clip_planes, self.targets.size, &scene.bounds, shading);
        let ground = scene.ground.height().filter(|_| self.settings.ground && view.is_lit());
        let covered = if ground.is_some() { PixelRect::whole(view.size) } else { view.covered };
        let view = View { sample_index, error_px, ground, covered, section: scene.section, ..view };
        let input = PassInput {
            layouts,
            gpu: &self.gpu,
            scene,
            tables: scene.draw_tables(shading).expect("the view holds a lease"),
            settings: &self.settings,
            outline_ids: &self.outline_ids,
            shapes: &self.shapes,
            targets: &self.targets,
            profile: &self.profile,
            draw_calls: &self.draw_calls,
            is_hdr: self.is_hdr,
            is_draft: self.is_draft,
            view,
            view_group: layouts.bind_view(scene, &view),
        };
        (input, &mut self.cache)
    }

    /// Draws the next sample, or the first again if that was a draft.
    pub(super) fn draw_sample(&mut self, context: &mut RenderContext, allows_draft: bool) {
        if self.is_draft {
            self.samples = 0;
        }
        let tables = context.scene.draw_tables(self.settings.shading);
        self.is_draft = allows_draft && tables.is_some_and(|tables| tables.plan.has_glossy_surfaces);
        let _span = tracing::debug_span!(target: "timing", "sample").entered();
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.draw_calls.set(0);
        let (input, cache) = self.pass_input(&context.layouts, &context.scene, self.samples);
        context.passes.sample(&mut encoder, &input, cache, &mut context.notices);
        self.gpu.queue.submit([encoder.finish()]);
        self.samples = if self.cache.is_provisional() { 0 } else { self.samples + 1 };
    }

    /// Brings the layers over the samples up to date.
    pub(super) fn draw_overlays(&mut self, context: &mut RenderContext) {
        let dirty = self.dirty;
        let samples = self.traced.as_ref().filter(|traced| traced.is_shown()).map_or(self.samples, TracedView::samples);
        if !dirty.is_any() {
            return;
        }
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let uncounted = Cell::new(0);
        let (input, cache) = self.pass_input(&context.layouts, &context.scene, 0);
        let input = PassInput { draw_calls: &uncounted, ..input };
        if dirty.picture {
            context.passes.resolve(&mut encoder, &input, samples);
        }
        if dirty.mask {
            context.passes.mask_outlines(&mut encoder, &input, cache);
        }
        if dirty.picture || dirty.mask {
            context.passes.draw_outlines(&mut encoder, &input, cache);
        }
        context.passes.draw_shapes(&mut encoder, &input);
        context.gpu.queue.submit([encoder.finish()]);
    }
}
