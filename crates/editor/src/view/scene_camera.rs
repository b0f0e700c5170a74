//! A camera node of the scene, as a viewport or the camera preview sees through it.

use glam::{DMat3, DQuat, DVec2, DVec3};
use maquette_geom::{Camera, ClipPlanes, Projection};
use maquette_scene::{CameraProjection, LightKind, NodeId, Scene, Transform};

use crate::settings::within;

/// A camera node's projection and pose.
pub(crate) struct SceneCamera {
    pub(super) node: NodeId,
    projection: CameraProjection,
    eye: DVec3,
    orientation: DQuat,
}

impl SceneCamera {
    /// The camera of `node`, unless the node is gone or has none.
    pub(crate) fn of(scene: &Scene, node: NodeId) -> Option<Self> {
        Some(Self::with_projection(scene, node, scene.shown_lens(node)?))
    }

    /// Like [`SceneCamera::of`], and for a light a square view that holds a spot's cone.
    pub(crate) fn of_camera_or_light(scene: &Scene, node: NodeId) -> Option<Self> {
        Self::of(scene, node).or_else(|| {
            let fov_y = match scene.get(node)?.details.light.as_ref()?.kind {
                LightKind::Spot { outer_angle, .. } => (outer_angle * 2.0).clamp(0.1, 2.6),
                LightKind::Point | LightKind::Directional => 1.0,
            };
            let projection = CameraProjection::Perspective { fov_y, aspect: Some(1.0), near: 0.001, far: None };
            Some(Self::with_projection(scene, node, projection))
        })
    }

    fn with_projection(scene: &Scene, node: NodeId, projection: CameraProjection) -> Self {
        let world = scene.world(node);
        let orientation = upright_rotation(world.matrix3).unwrap_or_else(|| Transform::from_matrix(&world).rotation);
        Self { node, projection, eye: world.translation, orientation }
    }

    /// The size of the largest picture that fits into `room`. A camera with no aspect ratio fills it.
    pub(super) fn frame_size(&self, room: DVec2) -> DVec2 {
        let aspect = match self.projection {
            CameraProjection::Perspective { aspect, .. } => aspect.unwrap_or(room.x / room.y),
            CameraProjection::Orthographic { half_width, half_height, .. } => (half_width / half_height).abs(),
        };
        let aspect = within(aspect, 0.01, 100.0);
        DVec2::new(aspect, 1.0) * room.y.min(room.x / aspect)
    }

    /// The view in which this camera's picture is `frame_height` points high, in the middle of `viewport`.
    pub(super) fn camera(&self, viewport: DVec2, frame_height: f64) -> Camera {
        let widening = viewport.y / frame_height;
        let projection = match self.projection {
            CameraProjection::Perspective { fov_y, .. } => {
                Projection::Perspective { fov_y: 2.0 * ((within(fov_y, 1e-4, 3.1) * 0.5).tan() * widening).atan() }
            }
            CameraProjection::Orthographic { half_height, .. } => {
                Projection::Orthographic { height: 2.0 * within(half_height.abs(), 1e-9, 1e12) * widening }
            }
        };
        Camera { eye: self.eye, orientation: self.orientation, projection, viewport }
    }

    pub(super) fn clip_planes(&self) -> ClipPlanes {
        let (near, far) = match self.projection {
            CameraProjection::Perspective { near, far, .. } => (near, far),
            CameraProjection::Orthographic { near, far, .. } => (near, Some(far)),
        };
        // glTF forbids a far plane that is not beyond the near one. Obeying it would show nothing.
        ClipPlanes { near, far: far.filter(|&far| far > near).unwrap_or(f64::INFINITY) }
    }
}

/// The rotation that keeps the Z and Y directions of `axes`, so that a mirrored camera still looks along its own -Z.
pub(crate) fn upright_rotation(axes: DMat3) -> Option<DQuat> {
    let back = axes.z_axis.try_normalize()?;
    let right = axes.y_axis.cross(back).try_normalize()?;
    Some(DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).normalize())
}
