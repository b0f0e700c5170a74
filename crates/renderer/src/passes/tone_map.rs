//! Tone maps one sample and blends it into the average. Averaging afterwards keeps the edges of bright things smooth.

use super::grid::GridUniform;
use super::{Layouts, PassInput};
use crate::gpu::{BindLayout, BindingKind, Program, RenderSpec, Shader, render_pass};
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
        let layout = BindLayout::new(
            &layouts.gpu,
            "tone map",
            &[BindingKind::Unfiltered, BindingKind::Unfiltered, BindingKind::Uniform, BindingKind::Filtered],
        );
        Self {
            program: Program::new(&layouts.gpu, Shader::TONE_MAP, &[&layouts.view, &layout, &layouts.lights]),
            layout,
        }
    }

    /// Adds the radiance to an average that holds `averaged` samples so far.
    pub(super) fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        lights: &LightBindings,
        averaged: u32,
    ) {
        let PassInput { targets, view, settings, .. } = *input;
        let has_bloom = settings.bloom && input.is_lit();
        let grid = input.gpu.uniform(&GridUniform::new(&view));
        let bloom = if has_bloom { targets.bloom() } else { &targets.radiance };
        let group = self.layout.bind(&[&targets.radiance, &targets.depth, &grid, bloom]);
        let blend = Some(wgpu::BlendState { color: RUNNING_MEAN, alpha: RUNNING_MEAN });
        let spec = RenderSpec::screen("fragment", wgpu::ColorTargetState { blend, ..targets::RADIANCE.into() })
            .with("GRID", settings.grid)
            .with("BLOOM", has_bloom);
        let mut pass = render_pass(encoder, "tone map", Some(&targets.average), None, averaged == 0);
        let share = f64::from(averaged + 1).recip();
        pass.set_blend_constant(wgpu::Color { r: share, g: share, b: share, a: share });
        self.program.fill(&mut pass, input.with_background(spec), &[&input.view_group, &group, &lights.group]);
    }
}
