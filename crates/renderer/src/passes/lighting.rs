//! Shades the G-buffer, once a pixel, in a compute shader.

use super::{Layouts, PassInput};
use crate::gpu::{BindLayout, BindingKind, Program, Shader, dispatch_over, render_pass};
use crate::light::LightBindings;
use crate::targets;

pub(super) struct LightingPass {
    program: Program,
    layout: BindLayout,
}

impl LightingPass {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let layout = BindLayout::new(
            &layouts.gpu,
            "lighting",
            &[BindingKind::Unfiltered, BindingKind::Integers, BindingKind::Writable(targets::RADIANCE)],
        );
        Self {
            program: Program::new(&layouts.gpu, Shader::LIGHTING, &[&layouts.view, &layout, &layouts.lights]),
            layout,
        }
    }

    pub(super) fn compute(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput, lights: &LightBindings) {
        let targets = input.targets;
        if input.view.covered.size != targets.size {
            render_pass(encoder, "nothing lit", Some(&targets.radiance), None, true);
        }
        let group = self.layout.bind(&[&targets.depth, &targets.gbuffer, &targets.radiance]);
        let pipeline = self.program.compute("light", &lights.constants);
        dispatch_over(encoder, &pipeline, &[&input.view_group, &group, &lights.group], input.view.covered.size);
    }
}
