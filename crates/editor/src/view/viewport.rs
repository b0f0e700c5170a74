//! One viewport: its rectangle, camera, display options and hover state.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use maquette_geom::{Camera, ClipPlanes, Projection};
use maquette_scene::{NodeId, Scene};

use super::framing_bounds::FramingBounds;
use super::orbit::Orbit;
use super::pilot::Pilot;
use super::scene_camera::SceneCamera;
use crate::Display;
use crate::input::hover::Hover;

const TRANSITION_SECONDS: f64 = 0.22;
/// The first view is from the front, above and to the right.
const HOME_DIRECTION: DVec3 = DVec3::new(0.55, 0.45, 1.0);
/// The share of the viewport that a scene camera's frame fills in a window, so that its edges show.
const FRAME_FILL: f64 = 0.94;
const AXIS_VIEWS: [(DVec3, &str); 6] = [
    (DVec3::Y, "Top"),
    (DVec3::NEG_Y, "Bottom"),
    (DVec3::Z, "Front"),
    (DVec3::NEG_Z, "Back"),
    (DVec3::X, "Right"),
    (DVec3::NEG_X, "Left"),
];

/// A view of the scene that the user can navigate and work in.
#[derive(Clone, Debug)]
pub struct Viewport {
    origin: DVec2,
    size: DVec2,
    pub(crate) display: Display,
    pub(crate) hover: Hover,
    /// Where the view is, or will be when its transition ends.
    pub(super) orbit: Orbit,
    /// Where a running transition began, and its progress from 0 to 1.
    pub(super) transition: Option<(Orbit, f64)>,
    /// What stays framed through resizes, until the user moves the view.
    pub(super) framed: Option<Arc<FramingBounds>>,
    /// Whether an axis view chose the orthographic projection, so that orbiting away ends it.
    pub(super) is_auto_orthographic: bool,
    /// The preferred field of view that the projection was last given.
    pub(super) fov_y: f64,
    /// The camera node that is looked through. It is kept when the node is deleted, so that undo returns to it.
    pub(super) camera_node: Option<NodeId>,
    /// The node that navigation moves.
    pub(crate) pilot: Option<Pilot>,
    pub(super) before_isolation: Option<Orbit>,
    pub(super) is_interactive: bool,
}

impl Viewport {
    pub(super) fn new(size: DVec2, fov_y: f64) -> Self {
        let camera = Camera::look_at(HOME_DIRECTION * 8.0, DVec3::ZERO, Projection::Perspective { fov_y }, size);
        Self {
            origin: DVec2::ZERO,
            size,
            display: Display::default(),
            hover: Hover::default(),
            orbit: Orbit::ahead_of(&camera, camera.eye.length()),
            transition: None,
            framed: None,
            is_auto_orthographic: false,
            fov_y,
            camera_node: None,
            pilot: None,
            before_isolation: None,
            is_interactive: false,
        }
    }

    /// Its top left corner, in points from that of the viewport area.
    pub fn origin(&self) -> DVec2 {
        self.origin
    }

    /// Its size in points.
    pub fn size(&self) -> DVec2 {
        self.size
    }

    /// Its shading and overlays.
    pub fn display(&self) -> &Display {
        &self.display
    }

    /// Its camera at this moment. The scene is needed when it looks through one of the scene's cameras.
    pub fn camera(&self, scene: &Scene) -> Camera {
        self.shown_orbit(scene).camera(self.size)
    }

    /// The corners, in this viewport, of what the camera that it looks through would record.
    pub fn camera_frame(&self, scene: &Scene) -> Option<[DVec2; 2]> {
        let size = self.frame_size(&self.scene_camera(scene)?);
        Some([(self.size - size) * 0.5, (self.size + size) * 0.5])
    }

    /// A name for what it shows, such as "Top", "Perspective" or a camera's name.
    pub fn title(&self, scene: &Scene) -> String {
        if let Some(node) = self.looking_through(scene) {
            return if self.pilot.is_some() { format!("Piloting {}", scene.label(node)) } else { scene.label(node) };
        }
        match (self.axis_name(), self.orbit.is_orthographic()) {
            (Some(name), true) => name.to_owned(),
            (Some(name), false) => format!("{name} perspective"),
            (None, true) => "Orthographic".to_owned(),
            (None, false) => "Perspective".to_owned(),
        }
    }

    /// The camera node whose view is shown.
    pub fn looking_through(&self, scene: &Scene) -> Option<NodeId> {
        Some(self.scene_camera(scene)?.node)
    }

    /// The clip planes of the camera that is looked through, once the view has arrived there.
    pub(crate) fn clip_planes(&self, scene: &Scene) -> ClipPlanes {
        let arrived = self.scene_camera(scene).filter(|_| self.transition.is_none());
        arrived.map_or(ClipPlanes::NONE, |camera| camera.clip_planes())
    }

    /// Where the view is at this moment.
    pub(crate) fn shown_orbit(&self, scene: &Scene) -> Orbit {
        let goal = self.goal_orbit(scene);
        self.transition.map_or(goal, |(start, progress)| start.towards(goal, 1.0 - (1.0 - progress).powi(3)))
    }

    /// Where the view will be when its transition ends.
    pub(super) fn goal_orbit(&self, scene: &Scene) -> Orbit {
        self.orbit_through_camera(scene).unwrap_or(self.orbit)
    }

    /// Moves the view at once, leaving a scene camera if it was looking through one.
    pub(crate) fn set_orbit(&mut self, orbit: Orbit) {
        if orbit.is_finite() {
            self.orbit = orbit;
            self.transition = None;
            self.framed = None;
            self.camera_node = None;
        }
    }

    /// Leaves the scene camera without moving the view.
    pub(super) fn stop_looking_through(&mut self, scene: &Scene) {
        self.pilot = None;
        if let Some(orbit) = self.orbit_through_camera(scene) {
            self.set_orbit(orbit);
        }
    }

    /// Whether it is an orthographic view along a world axis.
    pub(super) fn is_axis_view(&self) -> bool {
        self.camera_node.is_none() && self.orbit.is_orthographic() && self.axis_name().is_some()
    }

    /// Whether `point`, from the top left of the viewport area, lies in this viewport.
    pub(super) fn contains(&self, point: DVec2) -> bool {
        point.cmpge(self.origin).all() && point.cmple(self.origin + self.size).all()
    }

    pub(super) fn set_rectangle(&mut self, origin: DVec2, size: DVec2) {
        self.origin = origin;
        let has_resized = std::mem::replace(&mut self.size, size) != size;
        if let Some(subject) = self.framed.as_ref().filter(|_| has_resized) {
            self.orbit = self.orbit.framing(subject, size);
        }
    }

    /// Returns to the first view, keeping the rectangle and the display options.
    pub(super) fn reset(&mut self, fov_y: f64) {
        *self = Self {
            origin: self.origin,
            display: self.display,
            is_interactive: self.is_interactive,
            ..Self::new(self.size, fov_y)
        };
    }

    /// Advances the transition and follows the preferred field of view. Returns whether the view is still moving.
    pub(super) fn advance(&mut self, seconds: f64, fov_y: f64) -> bool {
        let has_changed = std::mem::replace(&mut self.fov_y, fov_y) != fov_y;
        if has_changed && !self.orbit.is_orthographic() {
            // Going through the orthographic projection keeps the size of things at the target.
            self.orbit = self.orbit.with_other_projection(fov_y).with_other_projection(fov_y);
        }
        let advanced = self.transition.map(|(start, progress)| (start, progress + seconds / TRANSITION_SECONDS));
        self.transition = advanced.filter(|&(_, progress)| progress < 1.0);
        self.transition.is_some()
    }

    fn axis_name(&self) -> Option<&'static str> {
        let toward_eye = self.orbit.orientation * DVec3::Z;
        AXIS_VIEWS.into_iter().find(|(side, _)| side.abs_diff_eq(toward_eye, 1e-6)).map(|(_, name)| name)
    }

    fn scene_camera(&self, scene: &Scene) -> Option<SceneCamera> {
        SceneCamera::of_camera_or_light(scene, self.camera_node?)
    }

    fn frame_size(&self, camera: &SceneCamera) -> DVec2 {
        camera.frame_size(self.size * if self.is_interactive { FRAME_FILL } else { 1.0 })
    }

    fn orbit_through_camera(&self, scene: &Scene) -> Option<Orbit> {
        let scene_camera = self.scene_camera(scene)?;
        let camera = scene_camera.camera(self.size, self.frame_size(&scene_camera).y);
        Some(Orbit::ahead_of(&camera, self.orbit.distance)).filter(Orbit::is_finite)
    }
}
