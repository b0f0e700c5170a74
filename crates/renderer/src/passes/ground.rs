//! Darkens the background where the scene's shadows fall on an unseen ground.

use super::{Layouts, PassInput};
use crate::gpu::{BindLayout, BindingKind, Program, Shader, dispatch_over};
use crate::light::LightBindings;
use crate::targets;

pub(super) struct Ground {
    program: Program,
    layout: BindLayout,
}

impl Ground {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let layout = BindLayout::new(
            &layouts.gpu,
            "ground",
            &[BindingKind::Unfiltered, BindingKind::Writable(targets::RADIANCE)],
        );
        Self { program: Program::new(&layouts.gpu, Shader::GROUND, &[&layouts.view, &layout, &layouts.lights]), layout }
    }

    pub(super) fn compute(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput, lights: &LightBindings) {
        let group = self.layout.bind(&[&input.targets.depth, &input.targets.radiance]);
        let pipeline = self.program.compute("catch_shadows", &lights.constants);
        dispatch_over(encoder, &pipeline, &[&input.view_group, &group, &lights.group], input.view.size);
    }
}
