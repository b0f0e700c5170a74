//! Spreads the light that is brighter than white into a glow, which the tone mapping pass adds.

use glam::UVec2;
use wgpu::{CommandEncoder, TextureView};

use super::{Layouts, PassInput};
use crate::gpu::{BindLayout, BindingKind, Program, RenderSpec, Shader, blended, level_view, render_pass};
use crate::targets;

pub(super) struct Bloom {
    program: Program,
    layout: BindLayout,
}

impl Bloom {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let layout = BindLayout::new(
            &layouts.gpu,
            "bloom",
            &[BindingKind::Filtered, BindingKind::Sampler, BindingKind::Uniform],
        );
        Self { program: Program::new(&layouts.gpu, Shader::BLOOM, &[&layout]), layout }
    }

    pub(super) fn draw(&self, encoder: &mut CommandEncoder, input: &PassInput) {
        let chain = input.targets.bloom();
        let levels = chain.texture().mip_level_count();
        self.filter(encoder, input, "extract", &input.targets.radiance, 0);
        for level in 1..levels {
            self.filter(encoder, input, "halve", &level_view(chain, level - 1, 0), level);
        }
        for level in (1..levels).rev() {
            self.filter(encoder, input, "enlarge", &level_view(chain, level, 0), level - 1);
        }
    }

    /// Blends a filtered copy of `source` over one level of the chain.
    fn filter(
        &self,
        encoder: &mut CommandEncoder,
        input: &PassInput,
        entry_point: &'static str,
        source: &TextureView,
        level: u32,
    ) {
        let size = (targets::halved(input.targets.size) >> level).max(UVec2::ONE);
        let group = self.layout.bind(&[source, &input.layouts.smooth_sampler, &input.gpu.uniform(&size.as_vec2())]);
        let mut pass = render_pass(encoder, "bloom", Some(&level_view(input.targets.bloom(), level, 0)), None, false);
        self.program.fill(&mut pass, RenderSpec::screen(entry_point, blended(targets::RADIANCE)), &[&group]);
    }
}
