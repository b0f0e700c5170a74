//! Draws depth and the sixteen bytes of surface a pixel that `surface.wesl` lays out.

use super::{Layouts, PassInput};
use crate::cull::VisibleSet;
use crate::gpu::{Program, RenderSpec, Shader, depth_state, render_pass};
use crate::gpu_scene::RenderQueue;
use crate::targets;

pub(super) struct GBuffer(Program);

impl GBuffer {
    pub(super) fn new(layouts: &Layouts) -> Self {
        Self(Program::new(&layouts.gpu, Shader::GBUFFER, &[&layouts.view, &layouts.material]))
    }

    pub(super) fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        visible: &VisibleSet,
        clears: bool,
    ) {
        let mut pass =
            render_pass(encoder, "G-buffer", Some(&input.targets.gbuffer), Some(&input.targets.depth), clears);
        visible.draw(&mut pass, input, |variant| {
            let spec = || RenderSpec {
                depth: Some(depth_state(true)),
                target: Some(targets::GBUFFER.into()),
                ..variant.spec(&input.view).with("FORWARD_SHADED", variant.material.queue != RenderQueue::Deferred)
            };
            variant.material.fills_gbuffer.then(|| self.0.render(spec()))
        });
    }
}
