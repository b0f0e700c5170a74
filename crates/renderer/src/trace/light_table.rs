//! The lights of one view as the tracer samples them: the environment's distribution, then the punctual lights.

use glam::{DVec3, UVec4, Vec3};
use maquette_scene::LightKind;
use wgpu::TextureView;

use super::records::{Record, record_texture, texel, write_records};
use super::sky::{SKY_RECORDS, SkyDistribution};
use crate::light::{FrameLights, WorldLight};
use crate::{Environment, Gpu};

/// Past this many punctual lights, the dimmest from the viewpoint are left out.
pub(super) const MAX_TRACED_LIGHTS: usize = 1 << 14;
/// How many punctual lights a point weighs before it chooses one.
const MAX_CANDIDATES: u32 = 16;
/// With more lights than that, this many of the first are still weighed at every point.
const FIXED_CANDIDATES: u32 = 4;
/// The tangent of the sun's radius, which a scene's directional lights get.
const SUN_RADIUS: f32 = 0.0047;

/// Which punctual lights a point weighs.
#[derive(Clone, Copy, Default)]
pub(super) struct LightCandidates {
    pub(super) count: u32,
    /// How many of those are always the first lights.
    pub(super) fixed: u32,
    /// How many lights each of the others stands for.
    pub(super) stride: f32,
}

pub(super) struct LightTable {
    pub(super) view: TextureView,
    environment: Option<Environment>,
    pub(super) sky_illuminance: f32,
    pub(super) candidates: LightCandidates,
}

impl LightTable {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let view = record_texture(gpu, "traced lights", SKY_RECORDS + MAX_TRACED_LIGHTS as u32 + 1);
        Self { view, environment: None, sky_illuminance: 0.0, candidates: LightCandidates::default() }
    }

    pub(super) fn set_environment(&mut self, gpu: &Gpu, environment: &Environment) {
        if self.environment.as_ref() != Some(environment) {
            let distribution = SkyDistribution::new(&environment.0);
            write_records(gpu, &self.view, 0, &distribution.records);
            self.sky_illuminance = distribution.illuminance;
            self.environment = Some(environment.clone());
        }
    }

    /// Uploads the key light and `lights`, which must be sorted brightest first.
    pub(super) fn set_lights(&mut self, gpu: &Gpu, ambient: &FrameLights, lights: &[WorldLight], origin: DVec3) {
        // As in the viewport, a key light that is not part of the map gives way to the scene's own sun.
        let has_sun = lights.iter().any(|light| light.kind == LightKind::Directional);
        let key = ambient.sun.filter(|key| !key.is_in_map && !has_sun);
        let key = key.map(|key| directional(key.direction, key.illuminance, key.spread.tan()));
        let punctual = lights.iter().take(MAX_TRACED_LIGHTS).map(|light| light_record(light, origin));
        let records: Vec<Record> = key.into_iter().chain(punctual).collect();
        write_records(gpu, &self.view, SKY_RECORDS, &records);
        let count = records.len() as u32;
        self.candidates = if count <= MAX_CANDIDATES {
            LightCandidates { count, fixed: MAX_CANDIDATES, stride: 1.0 }
        } else {
            // A little short, so that rounding never reaches past the last light.
            let stride = ((count - FIXED_CANDIDATES) as f32 - 0.01) / (MAX_CANDIDATES - FIXED_CANDIDATES) as f32;
            LightCandidates { count: MAX_CANDIDATES, fixed: FIXED_CANDIDATES, stride }
        };
    }
}

fn directional(towards: DVec3, illuminance: Vec3, radius: f32) -> Record {
    let floats = |vector: Vec3, last: f32| texel(vector, last.to_bits());
    [floats(towards.as_vec3(), -1.0), floats(illuminance, 1.0), floats(Vec3::ZERO, radius), UVec4::ZERO]
}

/// A punctual light, as `load_light` in `light_sampling.wesl` reads it.
fn light_record(source: &WorldLight, origin: DVec3) -> Record {
    if source.kind == LightKind::Directional {
        return directional(-source.axis, source.intensity, SUN_RADIUS);
    }
    let inverse_range_squared = source.range.map_or(0.0, |range| range.powi(-2) as f32);
    let (cone_axis, cone_offset) = source.cone();
    [
        texel((source.position - origin).as_vec3(), inverse_range_squared.to_bits()),
        texel(source.intensity, cone_offset.to_bits()),
        texel(cone_axis, 0),
        UVec4::ZERO,
    ]
}
