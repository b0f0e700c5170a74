//! Turns the average of the samples into the picture.
//!
//! A moving view has one sample and its edges are smoothed by a filter. A still one gathers jittered samples, which
//! also settles highlights, cut-outs, shadows and occlusion. No history is carried across a change, so nothing ever
//! ghosts.

use super::{Layouts, PassInput};
use crate::gpu::{BindLayout, BindingKind, Program, RenderSpec, Shader, render_pass};
use crate::pixel_rect::PixelRect;
use crate::targets;

/// From this many samples on, the filter would blur more than it smooths.
pub(crate) const SAMPLES_WITHOUT_SMOOTHING: u32 = 4;

pub(super) struct Antialias {
    program: Program,
    layout: BindLayout,
    sampler: wgpu::Sampler,
}

impl Antialias {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let layout = BindLayout::new(&layouts.gpu, "antialias", &[BindingKind::Filtered, BindingKind::Sampler]);
        let program = Program::new(&layouts.gpu, Shader::ANTIALIAS, &[&layouts.view, &layout]);
        Self { program, layout, sampler: layouts.smooth_sampler.clone() }
    }

    pub(super) fn draw(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput, samples: u32) {
        let smoothed = if samples < SAMPLES_WITHOUT_SMOOTHING { input.view.covered } else { PixelRect::default() };
        let group = self.layout.bind(&[&input.targets.average, &self.sampler]);
        let mut pass = render_pass(encoder, "antialias", Some(&input.targets.picture), None, true);
        for area in smoothed.surroundings(input.view.size).chain(PixelRect::between(smoothed.corner, smoothed.end())) {
            area.set_scissor(&mut pass);
            let spec = RenderSpec::screen("fragment", targets::PICTURE)
                .with("SMOOTH_EDGES", area == smoothed)
                .with("TRANSPARENT", input.is_transparent());
            self.program.fill(&mut pass, spec, &[&input.view_group, &group]);
        }
    }
}
