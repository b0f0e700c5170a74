//! What all passes have in common: the layouts they are built on, and what they are given to draw.

use std::cell::Cell;

use maquette_geom::DrawList;

use crate::gpu::{BindLayout, BindingKind, RenderSpec};
use crate::gpu_scene::{DrawTables, GpuScene, OutlineIds, PipelineVariant};
use crate::prepare::{DrawMode, vertex};
use crate::profile::QualityProfile;
use crate::targets::Targets;
use crate::view::View;
use crate::{Background, Gpu, Settings, light};

/// The shared bind group layouts. Group 0 is the view. Group 1 is a mesh's material, or else the pass's own. Group 2 is
/// the lights.
pub(crate) struct Layouts {
    pub(crate) gpu: Gpu,
    pub(crate) view: BindLayout,
    pub(crate) material: BindLayout,
    pub(crate) lights: BindLayout,
    pub(crate) smooth_sampler: wgpu::Sampler,
}

impl Layouts {
    pub(crate) fn new(gpu: &Gpu, scene: &GpuScene) -> Self {
        Self {
            gpu: gpu.clone(),
            view: BindLayout::new(gpu, "view", &[BindingKind::Uniform, BindingKind::Storage]),
            material: scene.material_layout().clone(),
            lights: BindLayout::new(gpu, "lights", &light::SLOTS),
            smooth_sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
        }
    }

    /// Group 0 for a point of view.
    pub(crate) fn bind_view(&self, scene: &GpuScene, view: &View) -> wgpu::BindGroup {
        self.view.bind(&[&self.gpu.uniform(&view.uniform()), scene.row_buffer()])
    }
}

/// What every pass is given: the scene, one point of view, and the textures to draw into.
pub(crate) struct PassInput<'a> {
    pub(crate) layouts: &'a Layouts,
    pub(crate) gpu: &'a Gpu,
    pub(crate) scene: &'a GpuScene,
    /// The draw plan of the view's shading mode.
    pub(crate) tables: &'a DrawTables,
    pub(crate) settings: &'a Settings,
    pub(crate) outline_ids: &'a OutlineIds,
    pub(crate) shapes: &'a DrawList,
    pub(crate) targets: &'a Targets,
    pub(crate) profile: &'a QualityProfile,
    pub(crate) draw_calls: &'a Cell<u64>,
    /// Whether the picture keeps its full range of light, with no tone mapping.
    pub(crate) is_hdr: bool,
    /// Whether this sample does without reflections for speed, and will be taken again when the view is still.
    pub(crate) is_draft: bool,
    pub(crate) view: View,
    pub(crate) view_group: wgpu::BindGroup,
}

impl PassInput<'_> {
    /// Whether the view shows the final look, with the scene's lights and their shadows.
    pub(crate) fn is_lit(&self) -> bool {
        self.view.is_lit()
    }

    pub(crate) fn is_transparent(&self) -> bool {
        self.settings.background == Background::Transparent
    }

    /// The overrides of `background.wesl`.
    pub(super) fn with_background(&self, spec: RenderSpec) -> RenderSpec {
        spec.with("ENVIRONMENT_BACKGROUND", matches!(self.settings.background, Background::Environment { .. }))
            .with("TRANSPARENT", self.is_transparent())
            .with("HDR", self.is_hdr)
    }

    /// The same input from another point of view, such as a light's.
    pub(crate) fn seen_from(&self, view: View) -> Self {
        Self { view, view_group: self.layouts.bind_view(self.scene, &view), ..*self }
    }
}

impl PipelineVariant {
    /// A pipeline for this variant, with a shader that includes `material.wesl`. It has no targets yet.
    pub(super) fn spec(&self, view: &View) -> RenderSpec {
        let primitive = wgpu::PrimitiveState {
            topology: self.mode.topology(),
            front_face: if self.is_mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (self.has_faces() && !self.material.is_double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        };
        let (vertex, buffers) = if self.is_rich {
            ("vertex_rich", &vertex::RICH_BUFFERS)
        } else {
            ("vertex_plain", &vertex::PLAIN_BUFFERS)
        };
        RenderSpec { vertex, fragment: Some("fragment"), buffers, primitive, ..RenderSpec::default() }
            .with("RICH", self.is_rich)
            .with("HAS_FACES", self.has_faces())
            .with("SQUARES", self.mode == DrawMode::Squares)
            .with("TEXTURES", self.material.textures)
            .with("CUTOUT", self.material.is_cut_out)
            .with("SECTION", view.section.is_some())
    }

    /// A pipeline for passes that only need the silhouette. Fewer variants differ in that, so fewer are compiled.
    pub(super) fn silhouette_spec(&self, view: &View) -> RenderSpec {
        let mut plain = *self;
        plain.material.textures = self.material.textures.min(self.material.is_cut_out.into());
        plain.spec(view)
    }
}
