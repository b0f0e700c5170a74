//! How a view goes from its first, lit sample to the traced picture.

use maquette_geom::Shading;
use maquette_scene::Scene;

use super::RenderView;
use crate::gpu_scene::WaitMode;
use crate::trace::TracedView;
use crate::{RenderContext, Settings};

impl RenderView {
    /// Starts or ends tracing. Returns the settings of the passes, and whether it did either.
    pub(super) fn switch_tracing(&mut self, context: &RenderContext, settings: &Settings) -> (Settings, bool) {
        let is_traced = settings.shading == Shading::Traced;
        let has_switched = is_traced != self.traced.is_some();
        if has_switched {
            self.traced = is_traced.then(|| TracedView::new(&self.gpu, &context.tracer));
        }
        let shading = if is_traced { Shading::Lit } else { settings.shading };
        (Settings { shading, ..settings.clone() }, has_switched)
    }

    /// The traced picture, unless there is none or lit shading has had to stand in for it.
    pub(super) fn active_tracing(&self, context: &RenderContext) -> Option<&TracedView> {
        self.traced.as_ref().filter(|traced| !traced.has_fallen_back(&context.tracer, &context.scene))
    }

    /// Syncs the tracer's trees with the scene, once it has all arrived and input has paused.
    pub(super) fn follow_traced(&mut self, context: &mut RenderContext, scene: &Scene, wait_mode: WaitMode) {
        let has_paused = wait_mode == WaitMode::Complete || context.last_change.elapsed() >= self.profile.rest;
        if let Some(traced) = &self.traced
            && has_paused
            && context.scene.is_complete()
        {
            let eye = (!traced.has_started()).then_some(self.camera.eye);
            context.tracer.follow(&context.scene, scene, eye, wait_mode, &mut context.notices);
        }
    }

    /// Takes the next lit sample, or traces for a while. Returns whether the average has changed.
    pub(super) fn refine(&mut self, context: &mut RenderContext, is_draft: bool) -> bool {
        let is_first = self.samples == 0;
        let is_lit = is_first || self.active_tracing(context).is_none();
        if is_lit {
            self.draw_sample(context, is_draft);
        }
        let is_traceable =
            self.active_tracing(context).is_some_and(|traced| traced.is_ready(&context.tracer, &context.scene));
        let Some(mut traced) = self.traced.take_if(|_| is_traceable && self.samples > 0) else { return is_lit };
        let _span = tracing::debug_span!(target: "timing", "trace").entered();
        let (input, cache) = self.pass_input(&context.layouts, &context.scene, 0);
        let resources = context.passes.trace_resources(&input);
        let has_improved = traced.refine(&mut context.tracer, &input, &resources, is_first, &mut context.notices);
        if has_improved {
            let mut encoder = context.gpu.device.create_command_encoder(&Default::default());
            context.passes.present_traced(&mut encoder, &input, cache);
            context.gpu.queue.submit([encoder.finish()]);
        }
        self.traced = Some(traced);
        is_lit || has_improved
    }
}
