//! Draws the shadow maps: the sun's cascades, and the atlas of the other lights. They are layers of one texture and are
//! kept between frames, so when something moves only the texels round it are redrawn.

use glam::{DVec3, UVec2};
use maquette_geom::Aabb;
use wgpu::{TextureUsages, TextureView};

use super::{Layouts, PassInput};
use crate::cull::Culler;
use crate::gpu::{Program, RenderSpec, Shader, TextureSpec, depth_state, level_view, render_pass};
use crate::gpu_scene::{PipelineVariant, ShadowDirtyRegion};
use crate::light::FrameLights;
use crate::light::atlas::{AtlasLayout, ShadowAtlas};
use crate::light::cascades::Cascades;
use crate::pixel_rect::PixelRect;
use crate::view::View;
use crate::{Gpu, targets};

/// How far a shadow on the ground is followed, in heights of the scene.
const MAX_SHADOW_LENGTH: f64 = 8.0;

/// The shadow maps of one view.
pub(crate) struct ShadowMaps {
    pub(crate) texture: TextureView,
    /// The sun's cascades. There are none when it casts no shadows.
    pub(crate) cascades: Cascades,
    /// How many layers of the texture are set aside for cascades. The atlas follows them.
    pub(crate) cascade_layers: u32,
    pub(crate) atlas: ShadowAtlas,
    /// The scene's generation when the maps were last updated.
    generation: u64,
}

impl ShadowMaps {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            texture: create_maps(gpu, 1, 1),
            cascades: Cascades::default(),
            cascade_layers: 0,
            atlas: ShadowAtlas::new(AtlasLayout::default()),
            generation: 0,
        }
    }

    /// Makes room for the cascades and an atlas. Returns whether that took a new, empty texture.
    fn reserve(&mut self, input: &PassInput, layout: AtlasLayout) -> bool {
        let size = input.profile.shadow_size;
        let wanted = if self.cascades.len() > 1 { input.profile.cascades } else { self.cascades.len() } as u32;
        let cascade_layers = wanted.max(self.cascade_layers);
        let layers = cascade_layers + layout.layers;
        let is_too_small =
            self.texture.texture().width() != size || self.texture.texture().depth_or_array_layers() < layers;
        let is_new = layers > 0 && is_too_small;
        if is_new {
            self.texture = create_maps(input.gpu, size, layers);
        }
        if is_new || layout != self.atlas.layout || cascade_layers != self.cascade_layers {
            self.atlas = ShadowAtlas::new(layout);
        }
        self.cascade_layers = cascade_layers;
        is_new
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
        lights: &mut FrameLights,
        maps: &mut ShadowMaps,
    ) {
        let PassInput { scene, tables, profile, .. } = *input;
        let drawn_generation = std::mem::replace(&mut maps.generation, scene.history.generation());
        let mut dirty = scene.history.dirty_since(drawn_generation);
        let casts = input.is_lit()
            && (1..=profile.shadow_triangles).contains(&tables.plan.coarsest_triangles)
            && !scene.bounds.is_empty();
        let refitted = match lights.sun.filter(|_| casts) {
            Some(sun) => {
                let receivers = receivers(&scene.bounds, input.view.ground, sun.direction);
                let far =
                    if input.view.ground.is_some() { input.view.distances_to(&receivers)[1] } else { input.view.far };
                let camera = View { far: far.max(input.view.far), ..input.view };
                maps.cascades.fit(&camera, &receivers, sun.direction, profile.cascades, profile.shadow_size)
            }
            None => {
                maps.cascades = Cascades::default();
                Vec::new()
            }
        };
        if maps.reserve(input, AtlasLayout::new(if casts { lights.wanted_tiles } else { 0 }, profile.atlas_layers)) {
            dirty = ShadowDirtyRegion::Everywhere;
        }
        let change = (drawn_generation != maps.generation).then_some(dirty);
        for tile in maps.atlas.update(input, &mut lights.punctual, change) {
            let layer = level_view(&maps.texture, 0, maps.cascade_layers + tile.layer);
            self.redraw(encoder, &input.seen_from(tile.view), culler, &layer, tile.corner);
        }
        for (layer, (view, is_new)) in (0..).zip(maps.cascades.iter().zip(refitted)) {
            let stale = match dirty {
                ShadowDirtyRegion::Within(bounds) if !is_new => view.rectangle_of(&bounds, 2.0),
                _ => Some(PixelRect::whole(view.size)),
            };
            if let Some(covered) = stale {
                let layer = level_view(&maps.texture, 0, layer);
                self.redraw(encoder, &input.seen_from(View { covered, ..*view }), culler, &layer, UVec2::ZERO);
            }
        }
    }

    /// Draws the covered pixels of the view of `input`, whose map starts at `corner` of a layer.
    fn redraw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        input: &PassInput,
        culler: &mut Culler,
        layer: &TextureView,
        corner: UVec2,
    ) {
        let visible = culler.all(encoder, input);
        let View { size, covered, .. } = input.view;
        let is_whole = covered.size == UVec2::splat(input.profile.shadow_size);
        let mut pass = render_pass(encoder, "shadows", None, Some(layer), is_whole);
        pass.set_viewport(corner.x as f32, corner.y as f32, size.x as f32, size.y as f32, 0.0, 1.0);
        PixelRect { corner: corner + covered.corner, ..covered }.set_scissor(&mut pass);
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
            (variant.material.casts_shadows && variant.has_faces())
                .then(|| self.casters.render(caster_spec(variant, &input.view)))
        });
    }
}

/// The box round everything that the sun's shadows can fall on.
fn receivers(scene: &Aabb, ground: Option<f64>, to_sun: DVec3) -> Aabb {
    let Some(ground) = ground.filter(|_| to_sun.y > 0.0) else { return *scene };
    let offset = -to_sun * (scene.max.y - ground) / to_sun.y.max(MAX_SHADOW_LENGTH.recip());
    scene.union(Aabb::new((scene.min + offset).with_y(ground), (scene.max + offset).with_y(ground)))
}

fn caster_spec(variant: &PipelineVariant, view: &View) -> RenderSpec {
    let bias = wgpu::DepthBiasState { slope_scale: -1.5, ..Default::default() };
    let spec = variant.silhouette_spec(view);
    let fragment = spec.fragment.filter(|_| variant.material.is_cut_out || view.section.is_some());
    RenderSpec { fragment, depth: Some(wgpu::DepthStencilState { bias, ..depth_state(true) }), ..spec }
}

fn create_maps(gpu: &Gpu, size: u32, layers: u32) -> TextureView {
    let flat = TextureSpec::new("shadow maps", targets::DEPTH, UVec2::splat(size), TextureUsages::RENDER_ATTACHMENT);
    TextureSpec { layers, dimension: wgpu::TextureViewDimension::D2Array, ..flat }.create(gpu)
}
