//! The virtual pointer: the pointer's path, cut into strokes wherever the camera or the speed changed.
//!
//! Only the ends of each stroke count, so the result does not depend on how many events came, and a new lock or
//! operation can measure the whole path afresh. Each stroke starts from nothing, so no change makes a jump.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use maquette_geom::Camera;

use crate::mapping::{Mapping, Reference};

/// The pointer has no angle round the pivot while it is this close.
const DEAD_ZONE_PT: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stroke {
    pub(crate) camera: Camera,
    /// The pivot on screen.
    pub(crate) centre: DVec2,
    pub(crate) from: DVec2,
    pub(crate) to: DVec2,
    /// Full counter-clockwise turns round `centre`.
    pub(crate) turns: i32,
    /// The first and the latest direction from `centre`.
    bearings: Option<[DVec2; 2]>,
    speed: f64,
}

impl Stroke {
    fn new(camera: Camera, pivot: DVec3, pointer: DVec2, speed: f64) -> Self {
        let centre = camera.project(pivot).unwrap_or(camera.viewport * 0.5);
        let mut stroke = Self { camera, centre, from: pointer, to: pointer, turns: 0, bearings: None, speed };
        stroke.extend(pointer);
        stroke
    }

    /// Radians counter-clockwise round the pivot.
    pub(crate) fn winding(&self) -> f64 {
        // Screen Y points down, which reverses angles.
        self.bearings.map_or(0.0, |[first, latest]| latest.angle_to(first)) + f64::from(self.turns) * TAU
    }

    fn extend(&mut self, pointer: DVec2) {
        self.to = pointer;
        let bearing = pointer - self.centre;
        if bearing.length() > DEAD_ZONE_PT {
            let before = self.winding();
            self.bearings.get_or_insert([bearing; 2])[1] = bearing;
            self.turns += ((before - self.winding()) / TAU).round() as i32;
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PointerTrack {
    mapping: Mapping,
    pivot: DVec3,
    size_pt: f64,
    finished: Vec<Stroke>,
    finished_sum: DVec3,
    current: Stroke,
    /// The current stroke's last good measure.
    held: DVec3,
}

impl PointerTrack {
    pub(crate) fn new(camera: Camera, pivot: DVec3, size_pt: f64, pointer: DVec2) -> Self {
        Self {
            mapping: Mapping::ViewPlane,
            pivot,
            size_pt,
            finished: Vec::new(),
            finished_sum: DVec3::ZERO,
            current: Stroke::new(camera, pivot, pointer, 1.0),
            held: DVec3::ZERO,
        }
    }

    pub(crate) fn total(&self) -> DVec3 {
        self.finished_sum + self.held
    }

    pub(crate) fn mapping(&self) -> Mapping {
        self.mapping
    }

    pub(crate) fn first(&self) -> &Stroke {
        self.finished.first().unwrap_or(&self.current)
    }

    pub(crate) fn current(&self) -> &Stroke {
        &self.current
    }

    pub(crate) fn move_to(&mut self, pointer: DVec2) {
        self.current.extend(pointer);
        self.held = self.measure(&self.current, self.finished_sum).unwrap_or(self.held);
    }

    pub(crate) fn set_speed(&mut self, speed: f64) {
        if speed != self.current.speed {
            self.begin_stroke(Stroke::new(self.current.camera, self.pivot, self.current.to, speed));
        }
    }

    /// Carries on from the present total with another camera, from `pointer`.
    pub(crate) fn rebase(&mut self, camera: Camera, pointer: DVec2) {
        self.begin_stroke(Stroke::new(camera, self.pivot, pointer, self.current.speed));
    }

    /// Measures the whole path again, for a point at `pivot`.
    pub(crate) fn set_pivot(&mut self, pivot: DVec3, mapping: Mapping) {
        self.pivot = pivot;
        self.mapping = mapping;
        self.measure_again();
    }

    pub(crate) fn set_mapping(&mut self, mapping: Mapping) {
        if std::mem::replace(&mut self.mapping, mapping) != mapping {
            self.measure_again();
        }
    }

    fn measure_again(&mut self) {
        let add = |sum: DVec3, stroke: &Stroke| sum + self.measure(stroke, sum).unwrap_or_default();
        self.finished_sum = self.finished.iter().fold(DVec3::ZERO, add);
        self.held = self.measure(&self.current, self.finished_sum).unwrap_or_default();
    }

    fn begin_stroke(&mut self, stroke: Stroke) {
        let ended = std::mem::replace(&mut self.current, stroke);
        if ended.from != ended.to || ended.turns != 0 {
            self.finished.push(ended);
        }
        self.finished_sum += std::mem::take(&mut self.held);
    }

    fn measure(&self, stroke: &Stroke, so_far: DVec3) -> Option<DVec3> {
        let reference = Reference { pivot: self.pivot, size_pt: self.size_pt, first: self.first(), so_far };
        Some(self.mapping.measure(stroke, &reference)? * stroke.speed)
    }
}
