//! Decides what shines in a frame. One distant light is the sun, which gets the cascaded shadow maps: the environment's
//! key light, or the scene's brightest directional light.

use glam::{DQuat, DVec3, Quat, Vec3};
use maquette_geom::Shading;
use maquette_scene::LightKind;

use super::MAX_LIGHTS;
use super::punctual::{PunctualLight, WorldLight};
use crate::environment::{luminance, studio};
use crate::notices::Notices;
use crate::passes::PassInput;
use crate::{Environment, Settings};

/// An illuminance that leaves even dark surfaces white, as lights exported in watts from other tools often do.
const BLINDING_LUX: f64 = 100.0;
/// An environment's key light with less than this share of a directional light's strength leaves it the cascades.
const MIN_KEY_SHARE: f32 = 0.1;
/// The angular radius that is assumed for a directional light.
const DIRECTIONAL_SPREAD: f32 = 0.01;

/// The distant light that has the cascaded shadow maps.
#[derive(Clone, Copy)]
pub(crate) struct Sun {
    /// The direction towards it.
    pub(crate) direction: DVec3,
    pub(crate) illuminance: Vec3,
    /// Its angular radius.
    pub(crate) spread: f32,
    /// Whether it is the brightest part of the environment map.
    pub(crate) is_in_map: bool,
}

/// The environment, the sun and the punctual lights of one frame, with the exposure multiplied in.
pub(crate) struct FrameLights {
    pub(crate) exposure: f32,
    pub(crate) environment: Environment,
    pub(crate) environment_intensity: f32,
    pub(crate) world_from_environment: Quat,
    pub(crate) sun: Option<Sun>,
    /// The lights in view besides the sun.
    pub(crate) punctual: Vec<PunctualLight>,
    /// How many shadow tiles the scene's lights would take, in view or not.
    pub(crate) wanted_tiles: u32,
}

impl FrameLights {
    pub(crate) fn gather(input: &PassInput, notices: &mut Notices) -> Self {
        if matches!(input.settings.shading, Shading::Solid | Shading::BackFaces) {
            // The studio turns with the viewer, so that no side of a form is ever in the dark.
            return Self::ambient(
                studio::environment(),
                1.0,
                1.0,
                input.view.orientation * DQuat::from_rotation_x(0.35),
            );
        }
        let mut lights = Self::of_environment(input.settings);
        if input.is_lit() {
            lights.add_scene_lights(input, notices);
        }
        lights
    }

    /// The environment and its key light, without the scene's lights.
    pub(crate) fn of_environment(settings: &Settings) -> Self {
        Self::ambient(
            settings.environment.as_ref().unwrap_or_else(|| studio::environment()),
            settings.exposure.clamp(-40.0, 40.0).exp2(),
            settings.environment_intensity.max(0.0),
            DQuat::from_rotation_y(f64::from(settings.environment_rotation)),
        )
    }

    fn ambient(environment: &Environment, exposure: f32, intensity: f32, turn: DQuat) -> Self {
        let sun = environment.0.key_light.filter(|_| intensity > 0.0).map(|key| Sun {
            direction: turn * key.direction.as_dvec3().normalize(),
            illuminance: key.illuminance * intensity * exposure,
            spread: key.spread,
            is_in_map: key.is_in_map,
        });
        Self {
            exposure,
            environment: environment.clone(),
            environment_intensity: intensity * exposure,
            world_from_environment: turn.as_quat(),
            sun,
            punctual: Vec::new(),
            wanted_tiles: 0,
        }
    }

    fn add_scene_lights(&mut self, input: &PassInput, notices: &mut Notices) {
        let mut lights = WorldLight::brightest_first(input, self.exposure);
        let corners = input.scene.bounds.corners();
        if lights.iter().any(|light| corners.iter().all(|&corner| light.illuminance_at(corner) > BLINDING_LUX)) {
            notices.add("The scene's lights are far brighter than white: lower the exposure to see it");
        }
        if let Some(at) = lights.iter().position(|light| light.kind == LightKind::Directional) {
            let WorldLight { axis, intensity, .. } = lights[at];
            let outshines =
                |key: Sun| key.is_in_map && luminance(key.illuminance) > MIN_KEY_SHARE * luminance(intensity);
            if !self.sun.is_some_and(outshines) {
                self.sun = Some(Sun {
                    direction: -axis,
                    illuminance: intensity,
                    spread: DIRECTIONAL_SPREAD,
                    is_in_map: false,
                });
                lights.remove(at);
            }
        }
        let lights: Vec<_> = lights.iter().map(|light| light.for_frame(input)).collect();
        self.wanted_tiles = lights.iter().map(|light| light.shadow.tile_count()).sum();
        let mut in_view = lights.into_iter().filter(|light| light.bounds.is_in(&input.view));
        self.punctual = in_view.by_ref().take(MAX_LIGHTS).collect();
        if in_view.next().is_some() {
            notices.add(format!("Only the {MAX_LIGHTS} lights that are brightest from the viewpoint are shown"));
        }
    }
}
