//! Draws over the lit G-buffer what it cannot hold: layered materials, then glass, then blended surfaces from back to
//! front. The see-through shading modes are drawn here alone.

use maquette_geom::Shading;
use wgpu::{CommandEncoder, Face, TextureView};

use super::{Layouts, PassInput};
use crate::cull::{VisibleSet, back_to_front};
use crate::gpu::{BindLayout, Binding, Program, RenderSpec, Shader, blended, depth_state, level_view, render_pass};
use crate::gpu_scene::{PipelineVariant, RenderQueue};
use crate::light::LightBindings;
use crate::notices::Notices;
use crate::targets;

pub(super) struct Forward {
    program: Program,
    behind_program: Program,
    one_texture: BindLayout,
}

impl Forward {
    pub(super) fn new(layouts: &Layouts) -> Self {
        let Layouts { gpu, view, material, lights, .. } = layouts;
        let one_texture = BindLayout::new(gpu, "behind", &[Binding::Filtered]);
        Self {
            program: Program::new(gpu, Shader::FORWARD, &[view, material, lights, &one_texture]),
            behind_program: Program::new(gpu, Shader::BEHIND, &[view, &one_texture, lights]),
            one_texture,
        }
    }

    pub(super) fn draw(
        &self,
        encoder: &mut CommandEncoder,
        input: &PassInput,
        lights: &LightBindings,
        opaque: &[VisibleSet],
    ) {
        let (plan, radiance) = (&input.tables.plan, &input.targets.radiance);
        let draw = |encoder: &mut CommandEncoder, visible: &VisibleSet, queue: RenderQueue, target: &TextureView| {
            if plan.has_queue(queue) {
                self.draw_queue(encoder, input, lights, visible, queue, target);
            }
        };
        opaque.iter().for_each(|visible| draw(encoder, visible, RenderQueue::Forward, radiance));
        if plan.sorted_rows.is_empty() {
            return;
        }
        let sorted = back_to_front(input);
        if plan.has_queue(RenderQueue::Transmissive) {
            let behind = input.targets.behind();
            let sharpest = level_view(behind, 0, 0);
            self.filter(encoder, input, lights, "compose", radiance, &sharpest);
            draw(encoder, &sorted, RenderQueue::Blended, &sharpest);
            for level in 1..behind.texture().mip_level_count() {
                self.filter(
                    encoder,
                    input,
                    lights,
                    "halve",
                    &level_view(behind, level - 1, 0),
                    &level_view(behind, level, 0),
                );
            }
            draw(encoder, &sorted, RenderQueue::Transmissive, radiance);
        }
        draw(encoder, &sorted, RenderQueue::Blended, radiance);
    }

    fn draw_queue(
        &self,
        encoder: &mut CommandEncoder,
        input: &PassInput,
        lights: &LightBindings,
        visible: &VisibleSet,
        queue: RenderQueue,
        target: &TextureView,
    ) {
        let behind = if queue == RenderQueue::Transmissive { input.targets.behind() } else { &input.targets.average };
        let mut pass = render_pass(encoder, "forward", Some(target), Some(&input.targets.depth), false);
        pass.set_bind_group(2, &lights.group, &[]);
        pass.set_bind_group(3, &self.one_texture.bind(&[behind]), &[]);
        visible.draw(&mut pass, input, |variant| {
            let spec =
                RenderSpec { depth: Some(depth_state(queue == RenderQueue::Transmissive)), ..spec(variant, lights) };
            let culled = match variant.material.queue {
                other if other != queue => vec![],
                // The far side first, so that a closed shape blends in order.
                RenderQueue::Blended if variant.material.is_double_sided && variant.has_faces() => {
                    vec![Some(Face::Front), Some(Face::Back)]
                }
                _ => vec![spec.primitive.cull_mode],
            };
            let with_culled = move |cull_mode| RenderSpec {
                primitive: wgpu::PrimitiveState { cull_mode, ..spec.primitive },
                ..spec.clone()
            };
            culled.into_iter().map(with_culled).map(|spec| self.program.render(spec))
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
        let spec =
            RenderSpec::screen(entry_point, targets::RADIANCE).with("ENVIRONMENT_BACKGROUND", lights.shows_environment);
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
            let mut spec = RenderSpec { fragment: Some("fragment_see_through"), ..spec(variant, lights) };
            spec.primitive.polygon_mode = polygon_mode;
            Some(self.program.render(spec))
        });
    }
}

fn spec(variant: &PipelineVariant, lights: &LightBindings) -> RenderSpec {
    let mut spec = RenderSpec { target: Some(blended(targets::RADIANCE)), ..variant.spec() };
    spec.constants.extend(lights.constants);
    spec.with("LAYERS", variant.material.layers).with("EXTRA_TEXTURES", variant.material.extra_textures)
}
