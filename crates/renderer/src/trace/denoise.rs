//! Develops the film into radiance, and filters its noise on the way.
//!
//! Light is divided by albedo before it is filtered, so textures stay sharp. Normals, depth and albedo keep the filter
//! from crossing edges.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use wgpu::{CommandEncoder, TextureFormat, TextureUsages, TextureView};

use super::film::Film;
use super::records::RECORD_FORMAT;
use crate::Gpu;
use crate::gpu::{BindLayout, BindingKind, Program, Shader, TextureSpec, dispatch_over, render_pass};
use crate::passes::{Layouts, PassInput};
use crate::pixel_rect::PixelRect;
use crate::targets::RADIANCE;

const GUIDE: TextureFormat = TextureFormat::Rgba32Float;
/// The distance between taps at each level, and how many standard deviations apart two pixels may be there.
const LEVELS: [(u32, f32); 5] = [(1, 3.0), (2, 3.0), (4, 3.0), (8, 2.5), (16, 2.0)];

/// `Develop` in `develop.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct DevelopUniform {
    corner: UVec2,
    end: UVec2,
    samples: f32,
    padding: u32,
}

/// `DenoiseLevel` in `trace_denoise.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct DenoiseLevel {
    corner: UVec2,
    end: UVec2,
    stride: u32,
    tolerance: f32,
}

/// The textures that one view's noise is filtered in.
pub(super) struct DenoiseTargets {
    guide: TextureView,
    light: TextureView,
    shadow: TextureView,
    spare: TextureView,
}

impl DenoiseTargets {
    pub(super) fn new(gpu: &Gpu, size: UVec2) -> Self {
        let create = |label, format| TextureSpec::new(label, format, size, TextureUsages::STORAGE_BINDING).create(gpu);
        Self {
            guide: create("denoiser guide", GUIDE),
            light: create("denoised light", RADIANCE),
            shadow: create("denoised shadow", RADIANCE),
            spare: create("half denoised", RADIANCE),
        }
    }
}

/// A film to develop.
pub(super) struct DevelopInput<'a> {
    pub(super) film: &'a Film,
    pub(super) targets: &'a DenoiseTargets,
    /// The pixels that were traced. The others are empty.
    pub(super) area: PixelRect,
    pub(super) samples: u32,
    pub(super) has_ground: bool,
}

pub(super) struct Denoiser {
    demodulate_layout: BindLayout,
    filter_layout: BindLayout,
    compose_layout: BindLayout,
    demodulate: Program,
    filter: Program,
    compose: Program,
}

impl Denoiser {
    pub(super) fn new(layouts: &Layouts) -> Self {
        use BindingKind::{Readable, Uniform, Writable};
        let gpu = &layouts.gpu;
        let film = BindingKind::ReadableLayers(RECORD_FORMAT);
        let demodulate_layout =
            BindLayout::new(gpu, "demodulate", &[Uniform, film, Writable(GUIDE), Writable(RADIANCE)]);
        let filter_layout =
            BindLayout::new(gpu, "denoise", &[Uniform, Readable(GUIDE), Readable(RADIANCE), Writable(RADIANCE)]);
        let compose_layout = BindLayout::new(
            gpu,
            "compose",
            &[Uniform, film, Readable(RADIANCE), Readable(RADIANCE), Writable(RADIANCE)],
        );
        Self {
            demodulate: Program::new(gpu, Shader::TRACE_DEMODULATE, &[&demodulate_layout]),
            filter: Program::new(gpu, Shader::TRACE_DENOISE, &[&layouts.view, &filter_layout]),
            compose: Program::new(gpu, Shader::TRACE_COMPOSE, &[&compose_layout]),
            demodulate_layout,
            filter_layout,
            compose_layout,
        }
    }

    /// Fills the view's radiance target from the film.
    pub(super) fn develop(&self, encoder: &mut CommandEncoder, input: &PassInput, source: &DevelopInput) {
        let DevelopInput { film, targets, area, samples, has_ground } = *source;
        if area.size != input.targets.size {
            render_pass(encoder, "nothing traced", Some(&input.targets.radiance), None, true);
        }
        let uniform = DevelopUniform { corner: area.corner, end: area.end(), samples: samples as f32, padding: 0 };
        let uniform = input.gpu.uniform(&uniform);
        if input.settings.denoise {
            self.filter(encoder, input, source, &uniform, false);
            if has_ground {
                self.filter(encoder, input, source, &uniform, true);
            }
        }
        let group =
            self.compose_layout.bind(&[&uniform, &film.sums, &targets.light, &targets.shadow, &input.targets.radiance]);
        let constants = [("DENOISED", input.settings.denoise.into()), ("GROUND", has_ground.into())];
        dispatch_over(encoder, &self.compose.compute("main", &constants), &[&group], area.size);
    }

    /// Filters the surfaces' light, or the ground's shadow.
    fn filter(
        &self,
        encoder: &mut CommandEncoder,
        input: &PassInput,
        source: &DevelopInput,
        uniform: &wgpu::Buffer,
        is_ground: bool,
    ) {
        let DevelopInput { film, targets, area, .. } = *source;
        // The number of levels is odd, so the last one writes the result.
        let mut textures = [&targets.spare, if is_ground { &targets.shadow } else { &targets.light }];
        let group = self.demodulate_layout.bind(&[uniform, &film.sums, &targets.guide, textures[0]]);
        dispatch_over(encoder, &self.demodulate.compute("main", &[("GROUND", is_ground.into())]), &[&group], area.size);
        for (stride, tolerance) in LEVELS {
            let level = input.gpu.uniform(&DenoiseLevel { corner: area.corner, end: area.end(), stride, tolerance });
            let group = self.filter_layout.bind(&[&level, &targets.guide, textures[0], textures[1]]);
            dispatch_over(encoder, &self.filter.compute("main", &[]), &[&input.view_group, &group], area.size);
            textures.reverse();
        }
    }
}
