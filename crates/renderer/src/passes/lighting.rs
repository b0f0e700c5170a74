//! Shades the G-buffer, once a pixel, in a compute shader.

use super::{Layouts, PassInput};
use crate::gpu::{Layout, Program, Shader, Slot, dispatch_over, render_pass};
use crate::light::Lights;
use crate::targets;

pub(super) struct Lighting {
    program: Program,
    layout: Layout,
}

impl Lighting {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let layout = Layout::new(
            &layouts.gpu,
            "lighting",
            &[Slot::Unfiltered, Slot::Integers, Slot::Writable(targets::RADIANCE)],
        );
        Self {
            program: Program::new(&layouts.gpu, Shader::LIGHTING, &[&layouts.view, &layout, &layouts.lights]),
            layout,
        }
    }

    pub(super) fn compute(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput, lights: &Lights) {
        let targets = input.targets;
        if input.view.covered.size != targets.size {
            render_pass(encoder, "nothing lit", Some(&targets.radiance), None, true);
        }
        let group = self.layout.bind(&[&targets.depth, &targets.gbuffer, &targets.radiance]);
        let pipeline = self.program.compute("light", &lights.constants);
        dispatch_over(encoder, &pipeline, &[&input.view_group, &group, &lights.group], input.view.covered.size);
    }
}
