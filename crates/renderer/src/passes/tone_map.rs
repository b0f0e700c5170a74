//! Tone maps one sample and blends it into the average. Averaging afterwards keeps the edges of bright things smooth.

use super::grid::GridUniform;
use super::{Layouts, PassInput};
use crate::gpu::{BindLayout, Binding, Program, RenderSpec, Shader, render_pass};
use crate::light::LightBindings;
use crate::targets;

const RUNNING_MEAN: wgpu::BlendComponent = wgpu::BlendComponent {
    src_factor: wgpu::BlendFactor::Constant,
    dst_factor: wgpu::BlendFactor::OneMinusConstant,
    operation: wgpu::BlendOperation::Add,
};

pub(super) struct ToneMap {
    program: Program,
    layout: BindLayout,
}

impl ToneMap {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let layout =
            BindLayout::new(&layouts.gpu, "tone map", &[Binding::Unfiltered, Binding::Unfiltered, Binding::Uniform]);
        Self {
            program: Program::new(&layouts.gpu, Shader::TONE_MAP, &[&layouts.view, &layout, &layouts.lights]),
            layout,
        }
    }

    pub(super) fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        lights: &LightBindings,
        has_grid: bool,
    ) {
        let PassInput { targets, view, .. } = *input;
        let group =
            self.layout.bind(&[&targets.radiance, &targets.depth, &input.gpu.uniform(&GridUniform::new(&view))]);
        let blend = Some(wgpu::BlendState { color: RUNNING_MEAN, alpha: RUNNING_MEAN });
        let spec = RenderSpec::screen("fragment", wgpu::ColorTargetState { blend, ..targets::RADIANCE.into() })
            .with("GRID", has_grid)
            .with("ENVIRONMENT_BACKGROUND", lights.shows_environment);
        let mut pass = render_pass(encoder, "tone map", Some(&targets.average), None, view.sample_index == 0);
        let share = f64::from(view.sample_index + 1).recip();
        pass.set_blend_constant(wgpu::Color { r: share, g: share, b: share, a: share });
        self.program.fill(&mut pass, spec, &[&input.view_group, &group, &lights.group]);
    }
}
