//! The sun's shadow maps. They are kept between frames, and when something moves only the texels round it are redrawn.

use glam::UVec2;
use wgpu::{TextureUsages, TextureView};

use super::{Layouts, PassInput};
use crate::area::Area;
use crate::cull::Culler;
use crate::gpu::{Program, RenderSpec, Shader, TextureSpec, depth_state, level_view, render_pass};
use crate::light::cascades::Cascades;
use crate::resident::{Disturbance, Variant};
use crate::view::View;
use crate::{Gpu, targets};

pub(crate) struct ShadowMaps {
    casters: Program,
    eraser: Program,
    pub(crate) texture: TextureView,
    /// Empty when there are no shadows.
    pub(crate) cascades: Cascades,
}

impl ShadowMaps {
    pub(super) fn new(layouts: &Layouts) -> Self {
        Self {
            casters: Program::new(&layouts.gpu, Shader::SHADOWS, &[&layouts.view, &layouts.material]),
            eraser: Program::new(&layouts.gpu, Shader::ERASE_DEPTH, &[]),
            texture: create_maps(&layouts.gpu, 1, 1),
            cascades: Cascades::default(),
        }
    }

    pub(super) fn update(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        culler: &mut Culler,
        to_sun: Option<glam::DVec3>,
        mut disturbance: Disturbance,
    ) {
        let PassInput { resident, profile, .. } = *input;
        let is_affordable = (1..=profile.shadow_triangles).contains(&resident.plan.coarsest_triangles);
        let Some(to_sun) = to_sun.filter(|_| is_affordable && !resident.bounds.is_empty()) else {
            self.cascades = Cascades::default();
            return;
        };
        let refitted = self.cascades.fit(&input.view, &resident.bounds, to_sun, profile.cascades, profile.shadow_size);
        let (maps, layers) = (self.texture.texture(), self.cascades.len() as u32);
        if maps.width() != profile.shadow_size || maps.depth_or_array_layers() < layers {
            self.texture =
                create_maps(input.gpu, profile.shadow_size, if layers > 1 { profile.cascades as u32 } else { 1 });
            disturbance = Disturbance::Everywhere;
        }
        for (layer, (view, is_new)) in (0..).zip(self.cascades.iter().zip(refitted)) {
            let stale = match disturbance {
                Disturbance::Within(bounds) if !is_new => view.rectangle_of(&bounds, 2.0),
                _ => Some(Area::whole(view.size)),
            };
            if let Some(area) = stale {
                self.redraw(encoder, &input.seen_from(window(view, area)), culler, layer, area);
            }
        }
    }

    /// Draws the view of `input` into an area of a layer.
    fn redraw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        culler: &mut Culler,
        layer: u32,
        area: Area,
    ) {
        let visible = culler.all(encoder, input);
        let is_whole = input.view.size == UVec2::splat(input.profile.shadow_size);
        let mut pass = render_pass(encoder, "shadows", None, Some(&level_view(&self.texture, 0, layer)), is_whole);
        let Area { corner, size } = area;
        pass.set_viewport(corner.x as f32, corner.y as f32, size.x as f32, size.y as f32, 0.0, 1.0);
        area.confine(&mut pass);
        if !is_whole {
            let always =
                wgpu::DepthStencilState { depth_compare: Some(wgpu::CompareFunction::Always), ..depth_state(true) };
            self.eraser.fill(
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

fn caster_spec(variant: &Variant) -> RenderSpec {
    let bias = wgpu::DepthBiasState { slope_scale: -1.5, ..Default::default() };
    let spec = variant.silhouette_spec();
    let fragment = spec.fragment.filter(|_| variant.material.is_cut_out);
    RenderSpec { fragment, depth: Some(wgpu::DepthStencilState { bias, ..depth_state(true) }), ..spec }
}

/// The part of an orthographic view within a rectangle of its pixels.
fn window(view: &View, area: Area) -> View {
    View { eye: view.eye + view.offset_at((area.corner + area.end()).as_dvec2() * 0.5, 0.0), size: area.size, ..*view }
}

fn create_maps(gpu: &Gpu, size: u32, layers: u32) -> TextureView {
    let flat = TextureSpec::new("shadow maps", targets::DEPTH, UVec2::splat(size), TextureUsages::RENDER_ATTACHMENT);
    TextureSpec { layers, dimension: wgpu::TextureViewDimension::D2Array, ..flat }.create(gpu)
}
