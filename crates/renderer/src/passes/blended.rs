//! Draws blended surfaces in the right order at every pixel, also where they cross.
//!
//! The nearest few layers are found by depth peeling, which shades nothing. Whatever lies behind them is drawn first,
//! sorted by object, and then each layer is shaded where its depth matches. So every fragment is shaded once.

use wgpu::{CommandEncoder, CompareFunction, Face, TextureView};

use super::forward::shading_spec;
use super::{Layouts, PassInput};
use crate::cull::VisibleSet;
use crate::gpu::{BindLayout, BindingKind, Program, RenderSpec, Shader, depth_state, render_pass};
use crate::gpu_scene::{PipelineVariant, RenderQueue};
use crate::light::LightBindings;

pub(super) struct Blended {
    peel_program: Program,
    peel_layout: BindLayout,
    program: Program,
    layout: BindLayout,
}

/// Which fragments a shading pass draws.
#[derive(Clone, Copy)]
enum Fragments<'a> {
    All,
    /// Those behind a peeled layer.
    Behind(&'a TextureView),
    /// Those of a peeled layer.
    Within(&'a TextureView),
}

impl Blended {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let Layouts { gpu, view, material, lights, .. } = layouts;
        let peel_layout = BindLayout::new(gpu, "peel", &[BindingKind::Unfiltered; 2]);
        let layout = BindLayout::new(gpu, "peeled depth", &[BindingKind::Unfiltered]);
        Self {
            peel_program: Program::new(gpu, Shader::PEEL, &[view, material, &peel_layout]),
            program: Program::new(gpu, Shader::FORWARD, &[view, material, lights, &layout]),
            peel_layout,
            layout,
        }
    }

    /// Draws the blended rows of `sorted` over `target`, with the nearest `layers` in order pixel by pixel.
    pub(super) fn draw(
        &self,
        encoder: &mut CommandEncoder,
        input: &PassInput,
        lights: &LightBindings,
        sorted: &VisibleSet,
        target: &TextureView,
        layers: usize,
    ) {
        (0..layers).for_each(|layer| self.peel(encoder, input, sorted, layer));
        let peeled = (0..layers).rev().map(|layer| input.targets.peeled(layer));
        let rest = peeled.clone().next().map_or(Fragments::All, Fragments::Behind);
        for fragments in [rest].into_iter().chain(peeled.map(Fragments::Within)) {
            self.shade(encoder, input, lights, sorted, target, fragments);
        }
    }

    fn peel(&self, encoder: &mut CommandEncoder, input: &PassInput, sorted: &VisibleSet, layer: usize) {
        let targets = input.targets;
        let before = layer.checked_sub(1).map_or(&targets.depth, |before| targets.peeled(before));
        let mut pass = render_pass(encoder, "peel", None, Some(targets.peeled(layer)), true);
        pass.set_bind_group(2, &self.peel_layout.bind(&[before, &targets.depth]), &[]);
        sorted.draw(&mut pass, input, |variant| {
            let spec = RenderSpec { depth: Some(depth_state(true)), ..variant.silhouette_spec(&input.view) };
            is_blended(variant).then(|| self.peel_program.render(spec.with("IS_FIRST", layer == 0)))
        });
    }

    fn shade(
        &self,
        encoder: &mut CommandEncoder,
        input: &PassInput,
        lights: &LightBindings,
        sorted: &VisibleSet,
        target: &TextureView,
        fragments: Fragments,
    ) {
        let targets = input.targets;
        // The steady depth only fills the binding where the shader does not read it.
        let (depth, comparison, peeled) = match fragments {
            Fragments::All => (&targets.depth, CompareFunction::GreaterEqual, &targets.steady_depth),
            Fragments::Behind(layer) => (&targets.depth, CompareFunction::GreaterEqual, layer),
            Fragments::Within(layer) => (layer, CompareFunction::Equal, &targets.steady_depth),
        };
        let mut pass = render_pass(encoder, "blended", Some(target), Some(depth), false);
        pass.set_bind_group(2, &lights.group, &[]);
        pass.set_bind_group(3, &self.layout.bind(&[peeled]), &[]);
        sorted.draw(&mut pass, input, |variant| {
            let spec = RenderSpec {
                fragment: Some("fragment_blended"),
                depth: Some(wgpu::DepthStencilState { depth_compare: Some(comparison), ..depth_state(false) }),
                ..shading_spec(variant, input, lights).with("BEHIND_PEELED", matches!(fragments, Fragments::Behind(_)))
            };
            let has_two_sides = variant.material.is_double_sided && variant.has_faces();
            let culled = match fragments {
                _ if !is_blended(variant) => vec![],
                // The far side first, so that a closed shape blends in order.
                Fragments::All | Fragments::Behind(_) if has_two_sides => vec![Some(Face::Front), Some(Face::Back)],
                _ => vec![spec.primitive.cull_mode],
            };
            culled.into_iter().map(move |cull_mode| {
                self.program.render(RenderSpec {
                    primitive: wgpu::PrimitiveState { cull_mode, ..spec.primitive },
                    ..spec.clone()
                })
            })
        });
    }
}

fn is_blended(variant: &PipelineVariant) -> bool {
    variant.material.queue == RenderQueue::Blended
}
