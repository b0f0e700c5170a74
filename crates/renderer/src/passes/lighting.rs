//! Shades the G-buffer, once a pixel, in a compute shader.

use super::{Layouts, PassInput};
use crate::gpu::{Layout, Program, Shader, Slot, dispatch_over};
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
        let group = self.layout.bind(&[&targets.depth, &targets.gbuffer, &targets.radiance]);
        let pipeline = self.program.compute("light", &[("SHADOWS", lights.has_shadows.into())]);
        dispatch_over(encoder, &pipeline, &[&input.view_group, &group, &lights.group], targets.size);
    }
}
