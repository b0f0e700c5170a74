//! The sun's shadow maps. They are kept between frames, and when something moves only the texels round it are redrawn.

use glam::UVec2;
use wgpu::{TextureUsages, TextureView};

use super::{Layouts, PassInput};
use crate::cull::Culler;
use crate::gpu::{Program, RenderSpec, Shader, TextureSpec, depth_state, level_view, render_pass};
use crate::gpu_scene::{PipelineVariant, ShadowDirtyRegion};
use crate::light::cascades::Cascades;
use crate::pixel_rect::PixelRect;
use crate::view::View;
use crate::{Gpu, targets};

/// The shadow maps of one view.
pub(crate) struct ShadowMaps {
    pub(crate) texture: TextureView,
    /// The sun's cascades. There are none when it casts no shadows.
    pub(crate) cascades: Cascades,
    /// The scene's generation when the maps were last updated.
    generation: u64,
}

impl ShadowMaps {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self { texture: create_maps(gpu, 1, 1), cascades: Cascades::default(), generation: 0 }
    }
}

pub(super) struct ShadowPass {
    casters: Program,
    clear_program: Program,
}

impl ShadowPass {
    pub(super) fn new(layouts: &Layouts) -> Self {
        Self {
            casters: Program::new(&layouts.gpu, Shader::SHADOWS, &[&layouts.view, &layouts.material]),
            clear_program: Program::new(&layouts.gpu, Shader::CLEAR_DEPTH, &[]),
        }
    }

    pub(super) fn update(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        culler: &mut Culler,
        to_sun: Option<glam::DVec3>,
        maps: &mut ShadowMaps,
    ) {
        let PassInput { scene, tables, profile, .. } = *input;
        let mut dirty = scene.history.dirty_since(std::mem::replace(&mut maps.generation, scene.history.generation()));
        let is_affordable = (1..=profile.shadow_triangles).contains(&tables.plan.coarsest_triangles);
        let Some(to_sun) = to_sun.filter(|_| is_affordable && !scene.bounds.is_empty()) else {
            maps.cascades = Cascades::default();
            return;
        };
        let refitted = maps.cascades.fit(&input.view, &scene.bounds, to_sun, profile.cascades, profile.shadow_size);
        let (texture, layers) = (maps.texture.texture(), maps.cascades.len() as u32);
        if texture.width() != profile.shadow_size || texture.depth_or_array_layers() < layers {
            maps.texture =
                create_maps(input.gpu, profile.shadow_size, if layers > 1 { profile.cascades as u32 } else { 1 });
            dirty = ShadowDirtyRegion::Everywhere;
        }
        for (layer, (view, is_new)) in (0..).zip(maps.cascades.iter().zip(refitted)) {
            let stale = match dirty {
                ShadowDirtyRegion::Within(bounds) if !is_new => view.rectangle_of(&bounds, 2.0),
                _ => Some(PixelRect::whole(view.size)),
            };
            if let Some(area) = stale {
                self.redraw(
                    encoder,
                    &input.seen_from(window(view, area)),
                    culler,
                    &level_view(&maps.texture, 0, layer),
                    area,
                );
            }
        }
    }

    /// Draws the view of `input` into an area of a layer.
    fn redraw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        culler: &mut Culler,
        layer: &TextureView,
        area: PixelRect,
    ) {
        let visible = culler.all(encoder, input);
        let is_whole = input.view.size == UVec2::splat(input.profile.shadow_size);
        let mut pass = render_pass(encoder, "shadows", None, Some(layer), is_whole);
        let PixelRect { corner, size } = area;
        pass.set_viewport(corner.x as f32, corner.y as f32, size.x as f32, size.y as f32, 0.0, 1.0);
        area.set_scissor(&mut pass);
        if !is_whole {
            let always =
                wgpu::DepthStencilState { depth_compare: Some(wgpu::CompareFunction::Always), ..depth_state(true) };
            self.clear_program.fill(
                &mut pass,
                RenderSpec { vertex: "vertex_screen", depth: Some(always), ..Default::default() },
                &[],
            );
        }
        visible.draw(&mut pass, input, |variant| {
            (variant.material.casts_shadows && variant.has_faces()).then(|| self.casters.render(caster_spec(variant)))
        });
    }
}

fn caster_spec(variant: &PipelineVariant) -> RenderSpec {
    let bias = wgpu::DepthBiasState { slope_scale: -1.5, ..Default::default() };
    let spec = variant.silhouette_spec();
    let fragment = spec.fragment.filter(|_| variant.material.is_cut_out);
    RenderSpec { fragment, depth: Some(wgpu::DepthStencilState { bias, ..depth_state(true) }), ..spec }
}

/// The part of an orthographic view within a rectangle of its pixels.
fn window(view: &View, area: PixelRect) -> View {
    View { eye: view.eye + view.offset_at((area.corner + area.end()).as_dvec2() * 0.5, 0.0), size: area.size, ..*view }
}

fn create_maps(gpu: &Gpu, size: u32, layers: u32) -> TextureView {
    let flat = TextureSpec::new("shadow maps", targets::DEPTH, UVec2::splat(size), TextureUsages::RENDER_ATTACHMENT);
    TextureSpec { layers, dimension: wgpu::TextureViewDimension::D2Array, ..flat }.create(gpu)
}
