//! Many triples of Euler angles mean one rotation. The inspector shows the triple that was typed, while it still fits.

use std::collections::HashMap;

use glam::{DQuat, DVec3};
use maquette_editor::{TransformId, euler_degrees};

#[derive(Default)]
pub(super) struct TypedAngles {
    committed: HashMap<TransformId, (DQuat, DVec3)>,
    /// The angles of a drag that is under way.
    previewed: HashMap<TransformId, (DQuat, DVec3)>,
}

impl TypedAngles {
    /// The degrees to show for a transform that has this rotation.
    pub(super) fn degrees(&self, id: TransformId, rotation: DQuat) -> DVec3 {
        let mut typed = [&self.previewed, &self.committed].into_iter().filter_map(|angles| angles.get(&id));
        match typed.find(|(meant, _)| meant.dot(rotation).abs() > 1.0 - 1e-15) {
            Some(&(_, degrees)) => degrees,
            None if rotation == DQuat::IDENTITY => DVec3::ZERO,
            None => euler_degrees(rotation),
        }
    }

    pub(super) fn preview(&mut self, id: TransformId, rotation: DQuat, degrees: DVec3) {
        self.previewed.insert(id, (rotation, degrees));
    }

    pub(super) fn cancel(&mut self) {
        self.previewed.clear();
    }

    pub(super) fn commit(&mut self) {
        self.committed.extend(self.previewed.drain());
    }
}
