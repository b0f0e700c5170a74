//! The viewport's camera: framing, axis views and the animation between them.

mod orbit;
mod scene_camera;
mod subject;

use std::f64::consts::PI;

use glam::{DVec2, DVec3};
use maquette_geom::{Camera, Projection};
use maquette_scene::NodeId;
pub(crate) use orbit::Orbit;
use subject::{PART_FILL, Subject};

use crate::Editor;
use crate::refusal::Outcome;

const GLIDE_SECONDS: f64 = 0.22;
/// From the front, above and to the right.
const HOME_DIRECTION: DVec3 = DVec3::new(0.55, 0.45, 1.0);

#[derive(Clone, Debug)]
pub(crate) struct View {
    /// Where the view is, or is on its way to.
    pub(crate) orbit: Orbit,
    pub(crate) viewport: DVec2,
    /// Where an animation began, and how far along it is.
    transition: Option<(Orbit, f64)>,
    /// Kept in frame through resizes, until the user moves the view.
    framed: Option<Subject>,
    /// An axis view chose the orthographic projection, so orbiting away ends it.
    is_orthographic_by_axis: bool,
    /// The preferred angle that the projection was last given.
    fov_y: f64,
    through: Option<NodeId>,
    pub(crate) before_isolation: Option<Orbit>,
}

impl View {
    pub(crate) fn new(fov_y: f64) -> Self {
        let viewport = DVec2::new(1280.0, 720.0);
        let camera = Camera::look_at(HOME_DIRECTION * 8.0, DVec3::ZERO, Projection::Perspective { fov_y }, viewport);
        Self {
            orbit: Orbit::ahead_of(&camera, camera.eye.length()),
            viewport,
            transition: None,
            framed: None,
            is_orthographic_by_axis: false,
            fov_y,
            through: None,
            before_isolation: None,
        }
    }

    pub(crate) fn resize(&mut self, viewport: DVec2) {
        self.viewport = viewport.max(DVec2::ONE);
        if let Some(subject) = &self.framed {
            self.orbit = self.orbit.framing(subject, self.viewport);
        }
    }
}

impl Editor {
    /// The viewport's camera at this moment.
    pub fn camera(&self) -> Camera {
        self.shown_orbit().camera(self.view.viewport)
    }

    /// The point that the view orbits.
    pub(crate) fn view_target(&self) -> DVec3 {
        self.shown_orbit().target
    }

    /// Puts the view at `eye`, looking at `target` with Y up, at once.
    pub(crate) fn look_at(&mut self, eye: DVec3, target: DVec3, projection: Projection) {
        let camera = Camera::look_at(eye, target, projection, self.view.viewport);
        self.view.is_orthographic_by_axis = false;
        self.set_orbit(Orbit { target, ..Orbit::ahead_of(&camera, eye.distance(target)) });
        self.follow_camera();
    }

    pub(crate) fn shown_orbit(&self) -> Orbit {
        let goal = self.goal_orbit();
        self.view.transition.map_or(goal, |(start, share)| start.towards(goal, 1.0 - (1.0 - share).powi(3)))
    }

    /// Moves the view at once, leaving a scene camera if it was looking through one.
    pub(crate) fn set_orbit(&mut self, orbit: Orbit) {
        if orbit.is_finite() {
            let view = &mut self.view;
            (view.orbit, view.transition, view.framed, view.through) = (orbit, None, None, None);
        }
    }

    /// Moves the view smoothly where there is a window to show it.
    pub(crate) fn glide_to(&mut self, orbit: Orbit) {
        let start = self.shown_orbit();
        self.set_orbit(orbit);
        self.view.transition = (self.is_interactive && self.settings.navigation.animate_views).then_some((start, 0.0));
    }

    /// Where the view will be when it stops.
    pub(crate) fn goal_orbit(&self) -> Orbit {
        self.orbit_through_camera().unwrap_or(self.view.orbit)
    }

    /// `orbit`, back in perspective if only an axis view had made it orthographic.
    pub(crate) fn leave_axis_view(&mut self, orbit: Orbit) -> Orbit {
        let was_automatic = std::mem::take(&mut self.view.is_orthographic_by_axis);
        match orbit.projection {
            Projection::Orthographic { .. } if was_automatic => orbit.with_other_projection(self.view.fov_y),
            _ => orbit,
        }
    }

    pub(crate) fn advance_view(&mut self, seconds: f64) -> bool {
        let fov_y = self.settings.navigation.fov_y();
        let has_changed = std::mem::replace(&mut self.view.fov_y, fov_y) != fov_y;
        if has_changed && matches!(self.view.orbit.projection, Projection::Perspective { .. }) {
            // By way of the orthographic projection, so that things at the target keep their size.
            self.view.orbit = self.view.orbit.with_other_projection(fov_y).with_other_projection(fov_y);
        }
        let advanced = self.view.transition.map(|(start, share)| (start, share + seconds / GLIDE_SECONDS));
        self.view.transition = advanced.filter(|&(_, share)| share < 1.0);
        self.view.transition.is_some()
    }

    pub(crate) fn reset_view(&mut self) {
        self.view = View { viewport: self.view.viewport, ..View::new(self.settings.navigation.fov_y()) };
        self.frame(Subject::of(&self.scene, self.scene.walk()));
        self.view.transition = None;
    }

    pub(crate) fn frame_all(&mut self) -> Outcome {
        self.frame(Subject::of(&self.scene, self.scene.walk()));
        Ok(())
    }

    pub(crate) fn frame_selection(&mut self) -> Outcome {
        let roots = self.scene.topmost(self.selection.nodes());
        if roots.is_empty() {
            return self.frame_all();
        }
        let subject = Subject::of(&self.scene, roots.iter().flat_map(|&root| self.scene.subtree(root)));
        self.frame(subject.map(|subject| Subject { fill: PART_FILL, ..subject }));
        Ok(())
    }

    fn frame(&mut self, subject: Option<Subject>) {
        if let Some(subject) = subject {
            self.glide_to(self.view.orbit.framing(&subject, self.view.viewport));
            self.view.framed = Some(subject);
        }
    }

    pub(crate) fn view_from(&mut self, side: DVec3) -> Outcome {
        let mut orbit = self.view.orbit;
        orbit.orientation = Camera::look_at(side, DVec3::ZERO, orbit.projection, self.view.viewport).orientation;
        if self.settings.navigation.auto_orthographic && matches!(orbit.projection, Projection::Perspective { .. }) {
            orbit = orbit.with_other_projection(self.view.fov_y);
            self.view.is_orthographic_by_axis = true;
        }
        self.glide_to(orbit);
        Ok(())
    }

    pub(crate) fn view_opposite(&mut self) -> Outcome {
        let orbit = self.goal_orbit();
        let is_vertical = (orbit.orientation * DVec3::Z).y.abs() > 0.999;
        self.glide_to(orbit.turned(if is_vertical { DVec2::Y } else { DVec2::X } * PI, orbit.target));
        Ok(())
    }

    pub(crate) fn toggle_orthographic(&mut self) -> Outcome {
        self.view.is_orthographic_by_axis = false;
        self.set_orbit(self.goal_orbit().with_other_projection(self.view.fov_y));
        Ok(())
    }

    pub(crate) fn nudge_orbit(&mut self, angles: DVec2) -> Outcome {
        let orbit = self.leave_axis_view(self.goal_orbit());
        self.glide_to(orbit.turned(angles, orbit.target));
        Ok(())
    }

    pub(crate) fn nudge_pan(&mut self, travel_pt: DVec2) -> Outcome {
        let orbit = self.goal_orbit();
        self.glide_to(self.panned(orbit, travel_pt, orbit.distance));
        Ok(())
    }

    pub(crate) fn nudge_zoom(&mut self, steps: f64) -> Outcome {
        let orbit = self.goal_orbit();
        self.glide_to(orbit.zoomed(1.25_f64.powf(-steps), orbit.target));
        Ok(())
    }

    /// Slides `orbit` so that things at `depth` follow the pointer's `travel_pt`.
    pub(crate) fn panned(&self, orbit: Orbit, travel_pt: DVec2, depth: f64) -> Orbit {
        let metres = travel_pt * orbit.camera(self.view.viewport).metres_per_point_at_depth(depth);
        Orbit { target: orbit.target + orbit.orientation * DVec3::new(-metres.x, metres.y, 0.0), ..orbit }
    }
}
