//! Screen-space reflections of opaque surfaces in each other: one ray a pixel, then a blur for the rougher ones.

use super::{Layouts, PassInput};
use crate::gpu::{BindLayout, BindingKind, Program, Shader, dispatch_over};
use crate::light::LightBindings;
use crate::targets;

pub(super) struct Reflections {
    program: Program,
    layout: BindLayout,
}

impl Reflections {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let bindings = [
            BindingKind::Unfiltered,
            BindingKind::Integers,
            BindingKind::Unfiltered,
            BindingKind::Writable(targets::RADIANCE),
            BindingKind::Unfiltered,
        ];
        let layout = BindLayout::new(&layouts.gpu, "reflections", &bindings);
        Self {
            program: Program::new(&layouts.gpu, Shader::REFLECTIONS, &[&layouts.view, &layout, &layouts.lights]),
            layout,
        }
    }

    pub(super) fn compute(&self, encoder: &mut wgpu::CommandEncoder, input: &PassInput, lights: &LightBindings) {
        let PassInput { targets, view, .. } = *input;
        let [hits, reflected] = targets.reflections();
        let constants = [&lights.constants[..], &[("STEPS", input.profile.reflection_steps)]].concat();
        // The first step does not read the last binding.
        for (entry_point, destination, source) in [("trace_rays", hits, reflected), ("resolve", reflected, hits)] {
            let group = self.layout.bind(&[&targets.depth, &targets.gbuffer, &targets.radiance, destination, source]);
            let pipeline = self.program.compute(entry_point, &constants);
            dispatch_over(encoder, &pipeline, &[&input.view_group, &group, &lights.group], view.covered.size);
        }
        let origin = wgpu::Origin3d { x: view.covered.corner.x, y: view.covered.corner.y, z: 0 };
        let [from, to] = [reflected, &targets.radiance]
            .map(|whole| wgpu::TexelCopyTextureInfo { origin, ..whole.texture().as_image_copy() });
        let extent =
            wgpu::Extent3d { width: view.covered.size.x, height: view.covered.size.y, depth_or_array_layers: 1 };
        encoder.copy_texture_to_texture(from, to, extent);
    }
}
