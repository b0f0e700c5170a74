//! Draws over the lit G-buffer what it cannot hold: layered materials, then glass, then blended surfaces.
//! The see-through shading modes are drawn here alone.

use maquette_geom::Shading;
use wgpu::{CommandEncoder, TextureView};

use super::blended::Blended;
use super::{Layouts, PassInput};
use crate::cull::{VisibleSet, back_to_front};
use crate::gpu::{BindLayout, BindingKind, Program, RenderSpec, Shader, blended, depth_state, level_view, render_pass};
use crate::gpu_scene::{PipelineVariant, RenderQueue};
use crate::light::LightBindings;
use crate::notices::Notices;
use crate::targets;

pub(super) struct Forward {
    program: Program,
    behind_program: Program,
    one_texture: BindLayout,
    blended: Blended,
}

impl Forward {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let Layouts { gpu, view, material, lights, .. } = layouts;
        let one_texture = BindLayout::new(gpu, "behind", &[BindingKind::Filtered]);
        Self {
            program: Program::new(gpu, Shader::FORWARD, &[view, material, lights, &one_texture]),
            behind_program: Program::new(gpu, Shader::BEHIND, &[view, &one_texture, lights]),
            one_texture,
            blended: Blended::new(layouts),
        }
    }

    /// Shades the opaque materials that have layers.
    pub(super) fn draw_opaque(
        &self,
        encoder: &mut CommandEncoder,
        input: &PassInput,
        lights: &LightBindings,
        opaque: &[VisibleSet],
    ) {
        if input.tables.plan.has_queue(RenderQueue::Forward) {
            opaque.iter().for_each(|visible| self.draw_queue(encoder, input, lights, visible, RenderQueue::Forward));
        }
    }

    /// Shades the transmissive and the blended materials.
    pub(super) fn draw_sorted(&self, encoder: &mut CommandEncoder, input: &PassInput, lights: &LightBindings) {
        if input.tables.plan.sorted_rows.is_empty() {
            return;
        }
        let radiance = &input.targets.radiance;
        let (sorted, blended_triangles) = back_to_front(input);
        if input.tables.plan.has_queue(RenderQueue::Transmissive) {
            let behind = input.targets.behind();
            let sharpest = level_view(behind, 0, 0);
            self.filter(encoder, input, lights, "compose", radiance, &sharpest);
            if input.tables.plan.has_queue(RenderQueue::Blended) {
                self.blended.draw(encoder, input, lights, &sorted, &sharpest, 0);
            }
            for level in 1..behind.texture().mip_level_count() {
                let [larger, smaller] = [level - 1, level].map(|level| level_view(behind, level, 0));
                self.filter(encoder, input, lights, "halve", &larger, &smaller);
            }
            self.draw_queue(encoder, input, lights, &sorted, RenderQueue::Transmissive);
        }
        if let Some(triangles) = blended_triangles {
            self.blended.draw(encoder, input, lights, &sorted, radiance, input.profile.peeled_layers(triangles));
        }
    }

    fn draw_queue(
        &self,
        encoder: &mut CommandEncoder,
        input: &PassInput,
        lights: &LightBindings,
        visible: &VisibleSet,
        queue: RenderQueue,
    ) {
        let is_glass = queue == RenderQueue::Transmissive;
        let behind = if is_glass { input.targets.behind() } else { &input.targets.average };
        let mut pass =
            render_pass(encoder, "forward", Some(&input.targets.radiance), Some(&input.targets.depth), false);
        pass.set_bind_group(2, &lights.group, &[]);
        pass.set_bind_group(3, &self.one_texture.bind(&[behind]), &[]);
        visible.draw(&mut pass, input, |variant| {
            let mut spec = RenderSpec { depth: Some(depth_state(is_glass)), ..shading_spec(variant, input, lights) };
            if is_glass && input.is_transparent() {
                spec = spec.with("TRANSPARENT", true);
                // Glass brings what lies behind it along, so that must not show through a second time.
                if !variant.material.is_cut_out {
                    spec.target = Some(targets::RADIANCE.into());
                }
            }
            (variant.material.queue == queue).then(|| self.program.render(spec))
        });
    }

    fn filter(
        &self,
        encoder: &mut CommandEncoder,
        input: &PassInput,
        lights: &LightBindings,
        entry_point: &'static str,
        source: &TextureView,
        target: &TextureView,
    ) {
        let spec = input.with_background(RenderSpec::screen(entry_point, targets::RADIANCE));
        let mut pass = render_pass(encoder, "behind", Some(target), None, true);
        self.behind_program.fill(
            &mut pass,
            spec,
            &[&input.view_group, &self.one_texture.bind(&[source]), &lights.group],
        );
    }

    pub(super) fn draw_see_through(
        &self,
        encoder: &mut CommandEncoder,
        input: &PassInput,
        lights: &LightBindings,
        visible: &VisibleSet,
        notices: &mut Notices,
    ) {
        let mut polygon_mode = wgpu::PolygonMode::Fill;
        if input.view.shading == Shading::Wireframe {
            if input.view.error_px > 0.0 {
                notices.add("The wireframe shows simplified meshes: the scene has too many triangles to draw them all");
            }
            if input.gpu.device.features().contains(wgpu::Features::POLYGON_MODE_LINE) {
                polygon_mode = wgpu::PolygonMode::Line;
            } else {
                notices.add("This graphics adapter cannot draw wireframes, so surfaces are shown see-through instead");
            }
        }
        let mut pass = render_pass(encoder, "see-through", Some(&input.targets.radiance), None, true);
        pass.set_bind_group(2, &lights.group, &[]);
        pass.set_bind_group(3, &self.one_texture.bind(&[&input.targets.average]), &[]);
        visible.draw(&mut pass, input, |variant| {
            let mut spec =
                RenderSpec { fragment: Some("fragment_see_through"), ..shading_spec(variant, input, lights) };
            spec.primitive.polygon_mode = polygon_mode;
            Some(self.program.render(spec))
        });
    }
}

/// A pipeline of `forward.wesl` that blends into the radiance.
pub(super) fn shading_spec(variant: &PipelineVariant, input: &PassInput, lights: &LightBindings) -> RenderSpec {
    let mut spec = RenderSpec { target: Some(blended(targets::RADIANCE)), ..variant.spec(&input.view) };
    spec.constants.extend(lights.constants);
    spec.with("LAYERS", variant.material.layers).with("EXTRA_TEXTURES", variant.material.extra_textures)
}
