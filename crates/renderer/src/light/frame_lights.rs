//! Decides what shines in a frame. The brightest directional light is the sun, which casts the shadows; a scene without
//! one gets the studio's key light in its place.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DQuat, DVec3, Quat, Vec3};
use maquette_geom::Shading;
use maquette_scene::{Light, LightKind};

use super::MAX_LIGHTS;
use super::bins::LightBounds;
use crate::Settings;
use crate::environment::studio;
use crate::notices::Notices;
use crate::passes::PassInput;

/// An illuminance that leaves even dark surfaces white, as lights exported in watts from other tools often do.
const BLINDING_LUX: f64 = 100.0;

/// `Light` in `punctual.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LightRow {
    position: Vec3,
    inverse_range_squared: f32,
    intensity: Vec3,
    cone_offset: f32,
    cone_axis: Vec3,
    padding: f32,
}

/// The environment, the sun and the punctual lights of one frame.
pub(crate) struct FrameLights {
    pub(super) exposure: f32,
    pub(super) environment_intensity: f32,
    pub(super) world_from_environment: Quat,
    /// The direction towards the sun.
    pub(super) sun_direction: DVec3,
    pub(super) sun_illuminance: Vec3,
    pub(super) lights: Vec<LightRow>,
    pub(super) bounds: Vec<LightBounds>,
}

/// A light of the scene, with the exposure multiplied in.
struct WorldLight {
    light: Light,
    position: DVec3,
    axis: DVec3,
    intensity: Vec3,
}

impl FrameLights {
    pub(crate) fn gather(input: &PassInput, settings: &Settings, notices: &mut Notices) -> Self {
        if settings.shading == Shading::Solid {
            // The studio turns with the viewer, so that no side of a form is ever in the dark.
            return Self::ambient(1.0, 1.0, input.view.orientation * DQuat::from_rotation_x(0.35), true);
        }
        let (exposure, turn) = (settings.exposure.clamp(-40.0, 40.0).exp2(), f64::from(settings.environment_rotation));
        let intensity = settings.environment_intensity.max(0.0);
        let mut sources =
            Self::ambient(exposure, intensity, DQuat::from_rotation_y(turn), settings.environment.is_none());
        if settings.shading == Shading::Lit {
            sources.add_lights(input, notices);
        }
        sources
    }

    /// The direction towards the sun, if there is one.
    pub(crate) fn sun(&self) -> Option<DVec3> {
        (self.sun_illuminance.max_element() > 0.0).then_some(self.sun_direction)
    }

    fn ambient(exposure: f32, intensity: f32, turn: DQuat, has_key_light: bool) -> Self {
        Self {
            exposure,
            environment_intensity: intensity * exposure,
            world_from_environment: turn.as_quat(),
            sun_direction: turn * studio::KEY_DIRECTION.as_dvec3().normalize(),
            sun_illuminance: Vec3::splat(studio::KEY_ILLUMINANCE * intensity * exposure * f32::from(has_key_light)),
            lights: Vec::new(),
            bounds: Vec::new(),
        }
    }

    fn add_lights(&mut self, input: &PassInput, notices: &mut Notices) {
        let place = |&(light, world): &(Light, DAffine3)| {
            let intensity = (light.color * light.intensity).as_vec3().max(Vec3::ZERO) * self.exposure;
            let axis = (-world.matrix3.z_axis).normalize_or(DVec3::NEG_Z);
            (intensity.is_finite() && intensity != Vec3::ZERO).then_some(WorldLight {
                light,
                position: world.translation,
                axis,
                intensity,
            })
        };
        let mut placed: Vec<WorldLight> = input.scene.lights.values().filter_map(place).collect();
        let (eye, corners) = (input.view.eye, input.scene.bounds.corners());
        if placed.iter().any(|placed| corners.iter().all(|&corner| placed.illuminance_at(corner) > BLINDING_LUX)) {
            notices.add("The scene's lights are far brighter than white: lower the exposure to see it");
        }
        placed.sort_by(|a, b| b.illuminance_at(eye).total_cmp(&a.illuminance_at(eye)));
        if let Some(sun) =
            placed.iter().position(|placed| placed.light.kind == LightKind::Directional).map(|at| placed.remove(at))
        {
            self.sun_direction = -sun.axis;
            self.sun_illuminance = sun.intensity;
        }
        let mut in_view = placed.iter().map(|placed| placed.row(input)).filter(|(_, reach)| reach.is_in(&input.view));
        (self.lights, self.bounds) = in_view.by_ref().take(MAX_LIGHTS).unzip();
        if in_view.next().is_some() {
            notices.add(format!("Only the {MAX_LIGHTS} lights that are brightest from the viewpoint are shown"));
        }
    }
}

impl WorldLight {
    /// The illuminance at a point, leaving aside the cone and the range.
    fn illuminance_at(&self, point: DVec3) -> f64 {
        let falloff =
            if self.light.kind == LightKind::Directional { 1.0 } else { self.position.distance_squared(point) };
        f64::from(self.intensity.max_element()) / falloff
    }

    fn row(&self, input: &PassInput) -> (LightRow, LightBounds) {
        let mut row = LightRow { intensity: self.intensity, cone_offset: 1.0, ..LightRow::zeroed() };
        if self.light.kind == LightKind::Directional {
            return (
                LightRow { position: -self.axis.as_vec3(), inverse_range_squared: -1.0, ..row },
                LightBounds::Everywhere,
            );
        }
        let faded_out = f64::from(self.intensity.max_element() / input.profile.light_cutoff_lux).sqrt();
        let range = self.light.range.filter(|&range| range > 0.0).map_or(faded_out, |range| range.min(faded_out));
        row.position = (self.position - input.view.eye).as_vec3();
        row.inverse_range_squared = range.powi(-2) as f32;
        let (mut centre, mut radius) = (self.position, range);
        if let LightKind::Spot { inner_angle, outer_angle } = self.light.kind {
            let steepness = (inner_angle.cos() - outer_angle.cos()).max(1e-3).recip();
            row.cone_axis = (self.axis * steepness).as_vec3();
            row.cone_offset = (-outer_angle.cos() * steepness) as f32;
            if outer_angle.cos() > 0.5 {
                // The sphere through the cone's tip and rim.
                radius = range / (2.0 * outer_angle.cos());
                centre += self.axis * radius;
            }
        }
        (row, LightBounds::Sphere { centre: input.view.along_axes(centre), radius })
    }
}
