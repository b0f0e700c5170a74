//! Ambient occlusion: a noisy search for horizons at half size, then a blur that stops at edges.

use super::{Layouts, PassInput};
use crate::gpu::{BindLayout, BindingKind, Program, Shader, dispatch_over};
use crate::targets;

pub(super) struct Occlusion {
    program: Program,
    layout: BindLayout,
}

impl Occlusion {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let slots = [BindingKind::Unfiltered, BindingKind::Integers, BindingKind::Writable(targets::OCCLUSION)];
        let layout = BindLayout::new(&layouts.gpu, "occlusion", &slots);
        Self { program: Program::new(&layouts.gpu, Shader::OCCLUSION, &[&layouts.view, &layout]), layout }
    }

    pub(super) fn compute(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput) {
        let PassInput { targets, profile, .. } = *input;
        let constants = [
            ("SLICES", profile.occlusion_slices),
            ("STEPS", profile.occlusion_steps),
            ("GROUND", input.view.ground.is_some().into()),
        ];
        let steps = [
            ("search", &targets.depth, &targets.noisy_occlusion),
            ("blur", &targets.noisy_occlusion, &targets.occlusion),
        ];
        for (entry_point, source, destination) in steps {
            let group = self.layout.bind(&[source, &targets.gbuffer, destination]);
            let pipeline = self.program.compute(entry_point, &constants);
            dispatch_over(
                encoder,
                &pipeline,
                &[&input.view_group, &group],
                targets::halved(input.view.covered.size) + 1,
            );
        }
    }
}
