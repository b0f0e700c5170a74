//! What all passes have in common: the layouts they are built on, and what they are given to draw.

use std::cell::Cell;

use crate::gpu::{Layout, RenderSpec, Slot};
use crate::prepare::{Form, vertex};
use crate::profile::Profile;
use crate::resident::{Resident, Variant};
use crate::targets::Targets;
use crate::view::View;
use crate::{Gpu, light};

/// Group 0 is the view. Group 1 is a mesh's material, or else the pass's own. Group 2 is the lights.
pub(crate) struct Layouts {
    pub(crate) gpu: Gpu,
    pub(crate) view: Layout,
    pub(crate) material: Layout,
    pub(crate) lights: Layout,
    pub(crate) smooth_sampler: wgpu::Sampler,
}

impl Layouts {
    pub(crate) fn new(gpu: &Gpu, resident: &Resident) -> Self {
        Self {
            gpu: gpu.clone(),
            view: Layout::new(gpu, "view", &[Slot::Uniform, Slot::Storage]),
            material: resident.material_layout().clone(),
            lights: Layout::new(gpu, "lights", &light::SLOTS),
            smooth_sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            }),
        }
    }
}

pub(crate) struct PassInput<'a> {
    layouts: &'a Layouts,
    pub(crate) gpu: &'a Gpu,
    pub(crate) resident: &'a Resident,
    pub(crate) targets: &'a Targets,
    pub(crate) profile: &'a Profile,
    pub(crate) draw_calls: &'a Cell<u64>,
    pub(crate) view: View,
    pub(crate) view_group: wgpu::BindGroup,
}

impl<'a> PassInput<'a> {
    pub(crate) fn new(
        layouts: &'a Layouts,
        resident: &'a Resident,
        targets: &'a Targets,
        profile: &'a Profile,
        draw_calls: &'a Cell<u64>,
        view: View,
    ) -> Self {
        let gpu = &layouts.gpu;
        let view_group = layouts.view.bind(&[&gpu.uniform(&view.uniform()), resident.row_buffer()]);
        Self { layouts, gpu, resident, targets, profile, draw_calls, view, view_group }
    }

    pub(crate) fn seen_from(&self, view: View) -> Self {
        Self::new(self.layouts, self.resident, self.targets, self.profile, self.draw_calls, view)
    }
}

impl Variant {
    /// A pipeline for this variant, with a shader that includes `material.wgsl`. It has no targets yet.
    pub(super) fn spec(&self) -> RenderSpec {
        let primitive = wgpu::PrimitiveState {
            topology: self.form.topology(),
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
            .with("SQUARES", self.form == Form::Squares)
            .with("TEXTURES", self.material.textures)
            .with("CUTOUT", self.material.is_cut_out)
    }

    /// For passes that only need the outline. Fewer variants differ in that, so fewer are compiled.
    pub(super) fn silhouette_spec(&self) -> RenderSpec {
        let mut plain = *self;
        plain.material.textures = self.material.textures.min(self.material.is_cut_out.into());
        plain.spec()
    }
}
