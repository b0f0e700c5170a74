//! The uniform that all kernels of a wave read.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2, Vec2, Vec3};
use maquette_geom::Aabb;

use super::light_table::LightTable;
use super::scene::TracedScene;
use super::schedule::Wave;
use crate::Background;
use crate::light::{FrameLights, linear};
use crate::passes::PassInput;

// The flags that a path starts with. `path.wesl` has the same numbers.
const SEES_BACKGROUND: u32 = 64;
const NEEDS_GUIDE: u32 = 128;

/// Stands in for a side of the section box that does not cut. Divided by any ray's direction it is still finite.
const UNCUT: f64 = 1e24;
/// The most samples of a pixel. A sample's number shares 32 bits with its pixel's place in a tile.
pub(super) const MAX_SAMPLES: u32 = 1 << 20;
/// What tinted glass is taken to stand before in a transparent picture, since straight alpha cannot filter.
const BEHIND_TRANSPARENT: Vec3 = Vec3::splat(0.6);

/// `Wave` in `bindings.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct WaveUniform {
    corner: UVec2,
    size: UVec2,
    first_sample: u32,
    samples: u32,
    sample_bits: u32,
    camera_flags: u32,
    eye: Vec3,
    ground_height: f32,
    section_min: Vec3,
    focus_distance: f32,
    section_max: Vec3,
    aperture_radius: f32,
    background_top: Vec3,
    transparency: f32,
    background_bottom: Vec3,
    exposure: f32,
    sky_rotation: Vec2,
    sky_intensity: f32,
    sky_illuminance: f32,
    tlas: u32,
    materials: u32,
    emitters: u32,
    emitter_count: u32,
    emitter_centre: Vec3,
    emitter_radius: f32,
    emitter_power: f32,
    light_candidates: u32,
    fixed_lights: u32,
    light_stride: f32,
}

impl WaveUniform {
    /// The uniform of a picture. [`WaveUniform::for_wave`] adds each wave's pixels and samples.
    pub(super) fn new(input: &PassInput, scene: &TracedScene, lights: &FrameLights, table: &LightTable) -> Self {
        let settings = input.settings;
        let origin = scene.instances.origin;
        let local = |point: DVec3| (point - origin).clamp(DVec3::splat(-UNCUT), DVec3::splat(UNCUT)).as_vec3();
        let section = input.view.section.unwrap_or(Aabb::new(DVec3::NEG_INFINITY, DVec3::INFINITY));
        // A face that lies exactly in a side of the section stays whole.
        let slack = 1e-5 * input.view.far.abs();
        let lens = settings.depth_of_field.filter(|lens| lens.is_blurring() && input.view.is_perspective);
        let (top, bottom) = match settings.background {
            Background::Solid(color) => (linear(color), linear(color)),
            Background::Gradient { top, bottom } => (linear(top), linear(bottom)),
            _ => (BEHIND_TRANSPARENT, BEHIND_TRANSPARENT),
        };
        let shows_environment = matches!(settings.background, Background::Environment { .. });
        Self {
            sample_bits: settings.samples.clamp(1, MAX_SAMPLES).next_power_of_two().ilog2(),
            camera_flags: NEEDS_GUIDE | if shows_environment { 0 } else { SEES_BACKGROUND },
            eye: local(input.view.eye),
            ground_height: input.view.ground.map_or(0.0, |height| (height - origin.y) as f32),
            section_min: local(section.min - slack),
            focus_distance: lens.map_or(1.0, |lens| lens.focus_distance as f32),
            section_max: local(section.max + slack),
            aperture_radius: lens.map_or(0.0, |lens| lens.aperture_radius as f32),
            background_top: top,
            transparency: f32::from(settings.background == Background::Transparent),
            background_bottom: bottom,
            exposure: lights.exposure,
            sky_rotation: Vec2::from_angle(settings.environment_rotation),
            sky_intensity: lights.environment_intensity,
            sky_illuminance: table.sky_illuminance * lights.environment_intensity,
            tlas: scene.instances.tlas.range.start,
            materials: scene.material_records.start,
            emitters: scene.emitter_records.start,
            emitter_count: scene.emitters.count,
            emitter_centre: scene.emitters.centre,
            emitter_radius: scene.emitters.radius,
            emitter_power: scene.emitters.power,
            light_candidates: table.candidates.count,
            fixed_lights: table.candidates.fixed,
            light_stride: table.candidates.stride,
            ..Self::zeroed()
        }
    }

    pub(super) fn for_wave(self, wave: &Wave) -> Self {
        Self {
            corner: wave.pixels.corner,
            size: wave.pixels.size,
            first_sample: wave.first_sample,
            samples: wave.samples,
            ..self
        }
    }
}
