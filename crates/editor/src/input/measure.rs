//! The measuring tool: two clicks, each on a vertex near the pointer or else on the surface under it.

use glam::DVec3;
use maquette_gizmo::format_number;

use super::Gesture;
use crate::Editor;
use crate::last_operation::Deed;
use crate::refusal::Outcome;

const MEASURE_BETWEEN: &str = "measure-between";
const VERTEX_REACH_PT: f64 = 10.0;

impl Editor {
    pub(crate) fn start_measuring(&mut self) -> Outcome {
        (self.gesture, self.measurement) = (Gesture::Measure { from: None }, None);
        Ok(())
    }

    pub(super) fn measure_click(&mut self) -> Outcome {
        let point = self.measured_point();
        let Gesture::Measure { from: Some(from) } = self.gesture else {
            self.gesture = Gesture::Measure { from: Some(point) };
            return Ok(());
        };
        self.gesture = Gesture::None;
        self.perform(Deed::with_numbers(MEASURE_BETWEEN, &[from.to_array(), point.to_array()].concat())?)
    }

    /// Shows the line up to where the next click would land.
    pub(super) fn preview_measurement(&mut self) {
        if let Gesture::Measure { from } = self.gesture {
            let point = self.measured_point();
            self.measurement = Some([from.unwrap_or(point), point]);
        }
    }

    pub(crate) fn show_measurement(&mut self, ends: [DVec3; 2]) -> Outcome {
        self.measurement = Some(ends);
        if !self.is_interactive {
            self.notify(format!("Distance: {} m", format_number(ends[0].distance(ends[1]), 6)));
        }
        Ok(())
    }

    pub(super) fn clear_measurement(&mut self) {
        self.measurement = None;
        self.adjustable.take_if(|adjustable| adjustable.is_of(MEASURE_BETWEEN));
    }

    /// Ctrl turns the pull of vertices off.
    fn measured_point(&mut self) -> DVec3 {
        let (camera, pointer) = (self.camera(), self.pointer());
        let clip = self.clip_planes();
        let vertex =
            self.picker.on_screen(&self.scene, &camera, clip, &|_| true).nearest_vertex(pointer, VERTEX_REACH_PT, true);
        vertex
            .filter(|_| !self.input.modifiers.ctrl)
            .map_or_else(|| self.surface_under(pointer), |vertex| vertex.position)
    }
}
