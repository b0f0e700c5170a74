//! The 3D cursor, and snapping the selection to it and to the grid.

use glam::DVec3;
use maquette_geom::round_significant;

use super::anchor::mean_origin;
use crate::Editor;
use crate::last_operation::Deed;
use crate::refusal::{Outcome, Refusal, require};

impl Editor {
    /// Goes through the `cursor` command, so that the place can be retyped afterwards.
    pub(crate) fn place_cursor(&mut self, at: DVec3) -> Outcome {
        self.perform(Deed::with_numbers("cursor", &at.to_array())?)
    }

    pub(crate) fn cursor_to_grid(&mut self) -> Outcome {
        self.place_cursor(on_grid(self.cursor, self.settings.snap.steps().metres))
    }

    pub(crate) fn selection_to_grid(&mut self, step: f64) -> Outcome {
        require(step > 0.0, "the step must be more than zero")?;
        self.move_each("Selection to grid", |_, origin| on_grid(origin, step) - origin)
    }

    pub(crate) fn gather_at(&mut self, goal: DVec3, keeps_offsets: bool) -> Outcome {
        let median = self.median_origin();
        self.move_each("Move", |_, origin| goal - if keeps_offsets { median } else { origin })
    }

    pub(crate) fn active_origin(&self) -> Outcome<DVec3> {
        let active = self.selection.active().ok_or_else(|| Refusal::new("nothing is selected"))?;
        Ok(self.scene.world(active).translation)
    }

    pub(crate) fn median_origin(&self) -> DVec3 {
        mean_origin(&self.scene, &self.scene.topmost(self.selection.nodes()))
    }
}

fn on_grid(point: DVec3, step: f64) -> DVec3 {
    point.map(|value| round_significant((value / step).round() * step))
}
