//! What each quality means. All of them draw every material and light; they differ in how finely.

use std::time::Duration;

use maquette_geom::Shading;

use crate::targets::MAX_PEELED_LAYERS;
use crate::{Gpu, Quality, Settings};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct QualityProfile {
    /// Samples gathered for each pixel while the view is still.
    samples: u32,
    /// The most triangles that are drawn in all to gather them.
    refinement_triangles: u64,
    /// How long input must pause before refinement starts, so that a slow frame does not get in its way.
    pub(crate) rest: Duration,
    pub(crate) shadow_size: u32,
    pub(crate) cascades: usize,
    /// The most layers of the shadow atlas. Each holds up to sixteen tiles.
    pub(crate) atlas_layers: u32,
    /// A scene with more triangles than this, even at its coarsest, casts no shadows.
    pub(crate) shadow_triangles: u64,
    pub(crate) occlusion_slices: u32,
    pub(crate) occlusion_steps: u32,
    pub(crate) reflection_steps: u32,
    /// Whether a moving view has screen-space reflections. If not, they come when it is still.
    pub(crate) reflects_in_motion: bool,
    /// A scene with fewer triangles than this is always drawn in full.
    pub(crate) min_triangles_for_lods: u64,
    /// How far a level of detail may stray from the full mesh, in the first sample and in the later ones.
    error_px: [f32; 2],
    /// The illuminance, in lux at zero exposure, at which a light is taken to end.
    pub(crate) light_cutoff_lux: f32,
    pub(crate) culls_on_gpu: bool,
    /// Whether compute shaders skin and morph.
    pub(crate) deforms_on_gpu: bool,
}

impl QualityProfile {
    const LOW: Self = Self {
        samples: 8,
        refinement_triangles: 2_400_000,
        rest: Duration::ZERO,
        shadow_size: 1536,
        cascades: 3,
        atlas_layers: 3,
        shadow_triangles: 1_500_000,
        occlusion_slices: 1,
        occlusion_steps: 4,
        reflection_steps: 24,
        reflects_in_motion: false,
        min_triangles_for_lods: 250_000,
        error_px: [0.8, 0.8],
        light_cutoff_lux: 0.01,
        culls_on_gpu: true,
        deforms_on_gpu: true,
    };

    const MEDIUM: Self = Self {
        samples: 16,
        refinement_triangles: 160_000_000,
        shadow_size: 2048,
        cascades: 4,
        atlas_layers: 4,
        reflection_steps: 32,
        reflects_in_motion: true,
        shadow_triangles: 20_000_000,
        occlusion_slices: 2,
        min_triangles_for_lods: 1_000_000,
        error_px: [0.7, 0.35],
        light_cutoff_lux: 0.004,
        ..Self::LOW
    };

    const HIGH: Self = Self {
        samples: 32,
        refinement_triangles: u64::MAX,
        shadow_triangles: u64::MAX,
        occlusion_slices: 3,
        occlusion_steps: 6,
        atlas_layers: 6,
        reflection_steps: 48,
        min_triangles_for_lods: 2_000_000,
        error_px: [0.5, 0.15],
        light_cutoff_lux: 0.002,
        ..Self::MEDIUM
    };

    pub(crate) fn new(gpu: &Gpu, settings: &Settings) -> Self {
        let device_type = gpu.device_type;
        let profile = match (settings.quality, device_type) {
            (Quality::Low, _) | (Quality::Auto, wgpu::DeviceType::Cpu) => Self::LOW,
            (Quality::High, _) | (Quality::Auto, wgpu::DeviceType::DiscreteGpu) => Self::HIGH,
            _ => Self::MEDIUM,
        };
        // In software, plain code culls and skins faster than an emulated shader.
        let prefers_cpu = settings.force_cpu_culling || (gpu.is_software() && profile == Self::LOW);
        Self {
            rest: Duration::from_millis(if gpu.is_software() { 350 } else { 0 }),
            shadow_size: profile.shadow_size.min(gpu.device.limits().max_texture_dimension_2d),
            deforms_on_gpu: !prefers_cpu,
            culls_on_gpu: !prefers_cpu && gpu.device.features().contains(wgpu::Features::INDIRECT_FIRST_INSTANCE),
            ..profile
        }
    }

    /// How far a level of detail may stray in one sample.
    ///
    /// A wireframe shows the true edges, unless the scene's `triangles` are far too many for that. In a still larger
    /// scene, later samples at most halve the error of the first.
    pub(crate) fn error_px(&self, shading: Shading, sample_index: u32, triangles: u64) -> f32 {
        let shows_true_edges = shading == Shading::Wireframe && triangles <= 10 * self.min_triangles_for_lods;
        let least = if triangles > 250 * self.min_triangles_for_lods { self.error_px[0] / 2.0 } else { 0.0 };
        if shows_true_edges { 0.0 } else { self.error_px[usize::from(sample_index > 0)].max(least) }
    }

    /// How many layers of blended surfaces to put in order pixel by pixel. Each draws their `triangles` twice more.
    pub(crate) fn peeled_layers(&self, triangles: u64) -> usize {
        (self.min_triangles_for_lods / triangles.max(1)).min(MAX_PEELED_LAYERS as u64) as usize
    }

    /// How many lights besides the sun can afford a shadow, when each may draw all of the scene's `triangles`.
    pub(crate) fn shadowed_lights(&self, triangles: u64) -> usize {
        // The sun's cascades count as two.
        let affordable = self.shadow_triangles.saturating_mul(2) / triangles.max(1);
        affordable.saturating_sub(2).try_into().unwrap_or(usize::MAX)
    }

    /// How many samples to gather when each draws `triangles`. Too few would look worse than one with smoothed edges.
    pub(crate) fn samples_for(&self, triangles: u64) -> u32 {
        let affordable = (self.refinement_triangles / triangles.max(1)).min(u64::from(self.samples)) as u32;
        if affordable < crate::passes::SAMPLES_WITHOUT_SMOOTHING { 1 } else { affordable }
    }
}
