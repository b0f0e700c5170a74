//! The camera moves of one viewport: framing, axis views and steps.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::{DVec2, DVec3};
use maquette_geom::{Camera, Projection};
use maquette_scene::{NodeId, Scene};

use super::Viewport;
use super::framing_bounds::FramingBounds;
use super::orbit::Orbit;
use crate::Navigation;

const ZOOM_PER_STEP: f64 = 1.25;

/// A viewport, borrowed together with the scene and the settings that its camera moves depend on.
pub(crate) struct CameraController<'a> {
    pub(crate) viewport: &'a mut Viewport,
    pub(crate) scene: &'a Scene,
    pub(crate) navigation: &'a Navigation,
}

impl CameraController<'_> {
    /// Puts the view at `eye` at once, looking at `target` with Y up.
    pub(crate) fn look_at(&mut self, eye: DVec3, target: DVec3, projection: Projection) {
        let camera = Camera::look_at(eye, target, projection, self.viewport.size());
        self.viewport.is_auto_orthographic = false;
        self.viewport.set_orbit(Orbit { target, ..Orbit::ahead_of(&camera, eye.distance(target)) });
    }

    /// Moves the view, with a transition where there is a window to show it.
    pub(crate) fn animate_to(&mut self, orbit: Orbit) {
        let start = self.viewport.shown_orbit(self.scene);
        self.viewport.set_orbit(orbit);
        let is_animated = self.viewport.is_interactive && self.navigation.animate_views;
        self.viewport.transition = is_animated.then_some((start, 0.0));
    }

    /// Fits `subject` into the view, and keeps it there through resizes.
    pub(super) fn frame(&mut self, subject: &Arc<FramingBounds>) {
        self.animate_to(self.viewport.orbit.framing(subject, self.viewport.size()));
        self.viewport.framed = Some(subject.clone());
    }

    /// Looks along a world axis, from the end `side`.
    pub(crate) fn view_from(&mut self, side: DVec3) {
        let mut orbit = self.viewport.orbit.seen_from(side);
        if self.navigation.auto_orthographic && !orbit.is_orthographic() {
            orbit = orbit.with_other_projection(self.viewport.fov_y);
            self.viewport.is_auto_orthographic = true;
        }
        self.animate_to(orbit);
    }

    pub(crate) fn view_opposite(&mut self) {
        let orbit = self.goal();
        let is_vertical = (orbit.orientation * DVec3::Z).y.abs() > 0.999;
        self.animate_to(orbit.turned(if is_vertical { DVec2::Y } else { DVec2::X } * PI, orbit.target));
    }

    pub(crate) fn toggle_orthographic(&mut self) {
        self.viewport.is_auto_orthographic = false;
        self.viewport.set_orbit(self.goal().with_other_projection(self.viewport.fov_y));
    }

    /// Looks through `camera`, or returns to the viewport's own view if it does already.
    pub(super) fn toggle_looking_through(&mut self, camera: NodeId) {
        self.viewport.pilot = None;
        let is_leaving = self.viewport.looking_through(self.scene) == Some(camera);
        self.animate_to(self.viewport.orbit);
        self.viewport.camera_node = (!is_leaving).then_some(camera);
    }

    pub(crate) fn step_orbit(&mut self, angles: DVec2) {
        let orbit = self.leave_axis_view(self.goal());
        self.animate_to(orbit.turned(angles, orbit.target));
    }

    pub(crate) fn step_pan(&mut self, travel_pt: DVec2) {
        let orbit = self.goal();
        self.animate_to(orbit.panned(travel_pt, orbit.distance, self.viewport.size()));
    }

    pub(crate) fn step_zoom(&mut self, steps: f64) {
        let orbit = self.goal();
        self.animate_to(orbit.zoomed(ZOOM_PER_STEP.powf(-steps), orbit.target));
    }

    /// Slides the view at once, so that things at `depth` follow the pointer's travel.
    pub(crate) fn pan(&mut self, travel_pt: DVec2, depth: f64) {
        let orbit = self.viewport.shown_orbit(self.scene);
        self.viewport.set_orbit(orbit.panned(travel_pt, depth, self.viewport.size()));
    }

    /// Returns `orbit`, in perspective again if only an axis view had made it orthographic.
    pub(crate) fn leave_axis_view(&mut self, orbit: Orbit) -> Orbit {
        let was_automatic = std::mem::take(&mut self.viewport.is_auto_orthographic);
        if was_automatic && orbit.is_orthographic() { orbit.with_other_projection(self.viewport.fov_y) } else { orbit }
    }

    fn goal(&self) -> Orbit {
        self.viewport.goal_orbit(self.scene)
    }
}
