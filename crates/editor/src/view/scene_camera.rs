//! Looking through one of the scene's cameras.

use glam::{DAffine3, DMat3, DQuat, DVec2, DVec3};
use maquette_geom::{Camera, ClipPlanes, Projection};
use maquette_scene::{CameraProjection, NodeId, Transform};

use super::Orbit;
use crate::Editor;
use crate::refusal::{Outcome, Refusal};
use crate::settings::within;

/// The share of the viewport that the camera's frame fills in a window, so that its edges show.
const FRAME_FILL: f64 = 0.94;

impl Editor {
    /// The camera node whose view is shown.
    pub(crate) fn looking_through(&self) -> Option<NodeId> {
        self.view.through.filter(|&id| self.lens(id).is_some())
    }

    /// The corners, in the viewport, of what the camera that is looked through would record.
    pub fn camera_frame(&self) -> Option<[DVec2; 2]> {
        let size = self.frame_size(self.lens(self.view.through?)?);
        Some([(self.view.viewport - size) * 0.5, (self.view.viewport + size) * 0.5])
    }

    /// The clip planes of the camera that is looked through. The editor's own views clip nothing.
    pub fn clip_planes(&self) -> ClipPlanes {
        let arrived = self.view.through.filter(|_| self.view.transition.is_none());
        let (near, far) = match arrived.and_then(|id| self.lens(id)) {
            Some(&CameraProjection::Perspective { near, far, .. }) => (near, far),
            Some(&CameraProjection::Orthographic { near, far, .. }) => (near, Some(far)),
            None => return ClipPlanes::NONE,
        };
        // glTF forbids a far plane that is not beyond the near one. Obeying it would show nothing.
        ClipPlanes { near, far: far.filter(|&far| far > near).unwrap_or(f64::INFINITY) }
    }

    pub(super) fn orbit_through_camera(&self) -> Option<Orbit> {
        let id = self.view.through?;
        let (lens, world) = (self.lens(id)?, self.scene.world(id));
        let widening = self.view.viewport.y / self.frame_size(lens).y;
        let projection = match *lens {
            CameraProjection::Perspective { fov_y, .. } => {
                Projection::Perspective { fov_y: 2.0 * ((within(fov_y, 1e-4, 3.1) * 0.5).tan() * widening).atan() }
            }
            CameraProjection::Orthographic { half_height, .. } => {
                Projection::Orthographic { height: 2.0 * within(half_height.abs(), 1e-9, 1e12) * widening }
            }
        };
        let orientation = camera_orientation(&world);
        let camera = Camera { eye: world.translation, orientation, projection, viewport: self.view.viewport };
        Some(Orbit::ahead_of(&camera, self.view.orbit.distance)).filter(Orbit::is_finite)
    }

    /// The active node if it is a camera, else the one looked through, else the scene's first.
    pub(crate) fn scene_camera(&self) -> Outcome<NodeId> {
        let is_camera = |id: &NodeId| self.lens(*id).is_some();
        let first = || self.icon_nodes().iter().copied().find(is_camera);
        let chosen = self.selection.active().filter(is_camera).or(self.looking_through());
        chosen.or_else(first).ok_or_else(|| Refusal::new("the scene has no camera"))
    }

    pub(crate) fn toggle_looking_through(&mut self) -> Outcome {
        let camera = self.scene_camera()?;
        let through = (self.looking_through() != Some(camera)).then_some(camera);
        self.glide_to(self.view.orbit);
        self.view.through = through;
        Ok(())
    }

    pub(crate) fn stop_looking_through(&mut self) {
        if let Some(orbit) = self.orbit_through_camera() {
            self.set_orbit(orbit);
        }
    }

    pub(crate) fn camera_to_view(&mut self) -> Outcome {
        let (id, view) = (self.scene_camera()?, self.camera());
        let world = DAffine3::from_scale_rotation_translation(DVec3::ONE, view.orientation, view.eye);
        self.transact("Camera to view", |editor| {
            editor.preview_world_transforms(vec![(id, Transform::from_matrix(&world))])
        })?;
        self.view.through = Some(id);
        Ok(())
    }

    fn lens(&self, id: NodeId) -> Option<&CameraProjection> {
        self.scene.get(id)?.details.lens.as_deref()
    }

    fn frame_size(&self, lens: &CameraProjection) -> DVec2 {
        let room = self.view.viewport * if self.is_interactive { FRAME_FILL } else { 1.0 };
        let aspect = match *lens {
            CameraProjection::Perspective { aspect, .. } => aspect.unwrap_or(room.x / room.y),
            CameraProjection::Orthographic { half_width, half_height, .. } => (half_width / half_height).abs(),
        };
        let aspect = within(aspect, 0.01, 100.0);
        DVec2::new(aspect, 1.0) * room.y.min(room.x / aspect)
    }
}

/// The rotation that looks along a node's -Z with its Y up. It ignores scale, shear and mirroring, as glTF asks.
fn camera_orientation(world: &DAffine3) -> DQuat {
    let back = world.matrix3.z_axis.normalize_or_zero();
    match world.matrix3.y_axis.cross(back).try_normalize() {
        Some(right) => DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).normalize(),
        None => Transform::from_matrix(world).rotation,
    }
}
