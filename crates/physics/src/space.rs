//! The space that Rapier works in. Its `f32` tolerances suit things of size one near the origin, so the world is
//! moved and scaled to make that true, whatever the scene's unit and place.

use glam::{DAffine3, DQuat, DVec3};
use maquette_geom::Aabb;
use rapier3d::math::{Pose, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct PhysicsSpace {
    origin: DVec3,
    /// The world length of one unit.
    unit: f64,
}

impl PhysicsSpace {
    /// A space centred on these world boxes, whose unit is the size of the median one.
    pub(crate) fn around(bodies: &[Aabb]) -> Self {
        let is_usable = |bounds: &&Aabb| bounds.size().max_element() > 0.0 && bounds.size().is_finite();
        let mut usable: Vec<&Aabb> = bodies.iter().filter(is_usable).collect();
        usable.sort_by(|a, b| a.size().max_element().total_cmp(&b.size().max_element()));
        let Some(median) = usable.get(usable.len() / 2) else { return Self { origin: DVec3::ZERO, unit: 1.0 } };
        let all = usable.iter().fold(Aabb::EMPTY, |all, bounds| all.union(**bounds));
        Self { origin: all.centre(), unit: median.size().max_element() }
    }

    pub(crate) fn unit(&self) -> f64 {
        self.unit
    }

    pub(crate) fn physics_from_world(&self) -> DAffine3 {
        DAffine3::from_scale(DVec3::splat(self.unit.recip())) * DAffine3::from_translation(-self.origin)
    }

    /// The world matrix that does what a body did in going from `start`, unturned, to `pose`.
    pub(crate) fn motion(&self, start: Vector, pose: &Pose) -> DAffine3 {
        let [from, to] = [start, pose.translation].map(|point| self.origin + to_glam(point) * self.unit);
        let rotation = DQuat::from_array(pose.rotation.to_array().map(f64::from)).normalize();
        DAffine3::from_rotation_translation(rotation, to) * DAffine3::from_translation(-from)
    }
}

/// Converts to the vector of Rapier's own version of glam.
pub(crate) fn to_rapier(vector: DVec3) -> Vector {
    Vector::from_array(vector.as_vec3().to_array())
}

pub(crate) fn to_glam(vector: Vector) -> DVec3 {
    DVec3::from_array(vector.to_array().map(f64::from))
}
