//! Gathers the environment, the sun and the scene's lights into the one bind group that all shading reads.

pub(crate) mod atlas;
mod bins;
pub(crate) mod cascades;
mod frame_lights;
mod light_shadow;
mod punctual;

use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Mat3A, UVec2, Vec3, Vec4};
use maquette_geom::{Color, linear_from_srgb};
use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureView};

pub(crate) use frame_lights::FrameLights;
pub(crate) use punctual::WorldLight;

use crate::environment::{Prefiltered, albedo_table, studio};
use crate::gpu::{BindLayout, BindingKind, TextureSpec, write_level};
use crate::passes::{Layouts, PassInput, ShadowMaps};
use crate::{Background, Environment, Gpu};
use atlas::MAX_SHADOWED_LIGHTS;
use bins::LightBins;
use cascades::{CascadeUniform, MAX_CASCADES};
use light_shadow::LightShadowUniform;

/// How many lights can be in view at once. `lights.wesl` has the same number.
const MAX_LIGHTS: usize = 1024;

pub(crate) const SLOTS: [BindingKind; 9] = [
    BindingKind::Uniform,
    BindingKind::Uniform,
    BindingKind::Uniform,
    BindingKind::Cube,
    BindingKind::Filtered,
    BindingKind::DepthArray,
    BindingKind::Unfiltered,
    BindingKind::Sampler,
    BindingKind::ComparisonSampler,
];

/// `Lighting` in `lights.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LightingUniform {
    irradiance: [Vec4; 9],
    environment_from_world: [Vec4; 3],
    cascades: [CascadeUniform; MAX_CASCADES],
    light_shadows: [LightShadowUniform; MAX_SHADOWED_LIGHTS],
    sun_direction: Vec3,
    sun_spread: f32,
    sun_illuminance: Vec3,
    exposure: f32,
    background_top: Vec3,
    background_blur: f32,
    background_bottom: Vec3,
    environment_intensity: f32,
    roughest_level: f32,
    bin_words: u32,
    slice_start: f32,
    slice_scale: f32,
    shadowed_mask: u32,
    atlas_grid: u32,
    atlas_layer: u32,
    padding: u32,
}

/// The bind group, and what shaders that read it must be specialised for.
pub(crate) struct LightBindings {
    pub(crate) group: wgpu::BindGroup,
    pub(crate) constants: [(&'static str, u32); 4],
}

pub(crate) struct LightBinder {
    layout: BindLayout,
    pub(crate) albedo_table: TextureView,
    /// The cube map of each environment that is still alive. Views in different modes use different ones.
    environments: Vec<(Weak<Prefiltered>, TextureView)>,
    smooth_sampler: wgpu::Sampler,
    shadow_sampler: wgpu::Sampler,
}

impl LightBinder {
    pub(crate) fn new(layouts: &Layouts) -> Self {
        let gpu = &layouts.gpu;
        let size = UVec2::splat(albedo_table::SIZE);
        let table =
            TextureSpec::new("albedo table", TextureFormat::Rgba16Float, size, TextureUsages::COPY_DST).create(gpu);
        write_level(gpu, &table, 0, bytemuck::cast_slice(&albedo_table::TEXELS));
        // Worked out now, while the caller may still be reading its file, and not in the first frame.
        studio::environment();
        let shadow_sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        Self {
            layout: layouts.lights.clone(),
            albedo_table: table,
            environments: Vec::new(),
            smooth_sampler: layouts.smooth_sampler.clone(),
            shadow_sampler,
        }
    }

    /// The environment on the GPU, uploaded when it is first used.
    pub(crate) fn cube_map(&mut self, gpu: &Gpu, environment: &Environment) -> TextureView {
        self.environments.retain(|(source, _)| source.strong_count() > 0);
        let key = Arc::downgrade(&environment.0);
        if let Some((_, cube)) = self.environments.iter().find(|(source, _)| source.ptr_eq(&key)) {
            return cube.clone();
        }
        let cube = upload(gpu, environment);
        self.environments.push((key, cube.clone()));
        cube
    }

    pub(crate) fn bind(&mut self, input: &PassInput, lights: &FrameLights, shadows: &ShadowMaps) -> LightBindings {
        let PassInput { gpu, settings, .. } = *input;
        let environment = &lights.environment;
        let cube = self.cube_map(gpu, environment);
        let (top, bottom, background_blur) = match settings.background {
            Background::Solid(color) => (color, color, 0.0),
            Background::Gradient { top, bottom } => (top, bottom, 0.0),
            Background::Environment { blur } => (Color::hex(0), Color::hex(0), blur.clamp(0.0, 1.0)),
            Background::Transparent => (Color::hex(0), Color::hex(0), 0.0),
        };
        let bins = LightBins::new(&input.view, input.view.distances_to(&input.scene.bounds), &lights.punctual);
        let turn = Mat3A::from(Mat3::from_quat(lights.world_from_environment.conjugate()));
        let sun_in_map = lights.sun.is_some_and(|sun| sun.is_in_map);
        let irradiance = if sun_in_map { environment.0.irradiance_without_key() } else { environment.0.irradiance };
        let shadowed = shadows.atlas.shadowed_count;
        let rows: Vec<_> = lights.punctual.iter().map(|light| light.row).collect();
        let uniform = LightingUniform {
            irradiance: irradiance.map(|weight| weight.extend(0.0)),
            environment_from_world: [0, 1, 2].map(|axis| turn.col(axis).extend(0.0)),
            cascades: shadows.cascades.uniforms(input.view.eye),
            light_shadows: shadows.atlas.uniforms(&lights.punctual[..shadowed], input.view.eye),
            sun_direction: lights.sun.map_or(Vec3::Y, |sun| sun.direction.as_vec3()),
            sun_spread: lights.sun.map_or(0.0, |sun| sun.spread),
            sun_illuminance: lights.sun.map_or(Vec3::ZERO, |sun| sun.illuminance),
            exposure: lights.exposure,
            background_top: linear(top),
            background_blur,
            background_bottom: linear(bottom),
            environment_intensity: lights.environment_intensity,
            roughest_level: (environment.0.levels.len() - 1) as f32,
            bin_words: bins.words as u32,
            slice_start: bins.slice_start as f32,
            slice_scale: bins.slice_scale as f32,
            shadowed_mask: ((1_u64 << shadowed) - 1) as u32,
            atlas_grid: shadows.atlas.layout.grid.max(1),
            atlas_layer: shadows.cascade_layers,
            padding: 0,
        };
        let group = self.layout.bind(&[
            &gpu.uniform(&uniform),
            &uniform_array(gpu, &rows, MAX_LIGHTS),
            &uniform_array(gpu, &bins.masks, bins::MAX_WORDS),
            &cube,
            &self.albedo_table,
            &shadows.texture,
            &input.targets.occlusion,
            &self.smooth_sampler,
            &self.shadow_sampler,
        ]);
        let constants = [
            ("SHADOWS", !shadows.cascades.is_empty()),
            ("SUN_IN_MAP", sun_in_map),
            ("SHADOWED_LIGHTS", shadowed > 0),
            ("UNSHADOWED_LIGHTS", shadowed < rows.len()),
        ];
        LightBindings { group, constants: constants.map(|(name, is_on)| (name, u32::from(is_on))) }
    }
}

/// A uniform buffer with room for `capacity` items. Lights are read in the innermost loop, where a uniform buffer is
/// several times faster in software than storage.
fn uniform_array<T: Pod>(gpu: &Gpu, items: &[T], capacity: usize) -> wgpu::Buffer {
    let buffer = gpu.buffer("lights", BufferUsages::UNIFORM, (capacity * size_of::<T>()) as u64);
    gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
    buffer
}

pub(crate) fn linear(Color([r, g, b, _]): Color) -> Vec3 {
    Vec3::new(r, g, b).as_dvec3().map(linear_from_srgb).as_vec3()
}

fn upload(gpu: &Gpu, environment: &Environment) -> TextureView {
    let size = UVec2::splat(environment.0.size);
    let levels = &environment.0.levels;
    let flat = TextureSpec::new("environment", TextureFormat::Rgba16Float, size, TextureUsages::COPY_DST);
    let cube =
        TextureSpec { levels: levels.len() as u32, layers: 6, dimension: wgpu::TextureViewDimension::Cube, ..flat }
            .create(gpu);
    (0..).zip(levels).for_each(|(level, texels)| write_level(gpu, &cube, level, bytemuck::cast_slice(texels)));
    cube
}
