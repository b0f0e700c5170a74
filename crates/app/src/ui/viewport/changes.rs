//! Marks a comparison in a viewport: green boxes for added nodes, red for removed ones and amber for moved ones.

use egui::{Color32, Painter, Shape, Stroke};
use glam::DVec3;
use maquette_geom::Aabb;

use super::marks::HIGHLIGHT;
use super::pane::Pane;
use crate::state::{ChangeKind, Comparison};

const ADDED: Color32 = Color32::from_rgb(92, 214, 120);
const REMOVED: Color32 = Color32::from_rgb(255, 96, 96);
/// More boxes than this would hide the scene. The list has all the changes.
const MAX_MARKS: usize = 500;
/// A node with no geometry is marked with a ring of this radius.
const POINT_RADIUS_PT: f32 = 6.0;

pub(super) fn paint(painter: &Painter, pane: &Pane, comparison: &Comparison) {
    let pen = Pen { painter, pane };
    for row in comparison.rows.iter().filter(|row| row.kind != ChangeKind::Changed).take(MAX_MARKS) {
        let color = match row.kind {
            ChangeKind::Added => ADDED,
            ChangeKind::Removed => REMOVED,
            _ => HIGHLIGHT,
        };
        let former_color = if row.kind == ChangeKind::Moved { color.gamma_multiply(0.4) } else { color };
        row.old_bounds.iter().for_each(|bounds| pen.outline(bounds, former_color));
        row.new_bounds.iter().for_each(|bounds| pen.outline(bounds, color));
        if let Some((from, to)) = row.old_bounds.zip(row.new_bounds) {
            pen.line([from.centre(), to.centre()], color);
        }
    }
}

struct Pen<'a> {
    painter: &'a Painter,
    pane: &'a Pane,
}

impl Pen<'_> {
    fn outline(&self, bounds: &Aabb, color: Color32) {
        if bounds.size() == DVec3::ZERO {
            let ring = |at| Shape::circle_stroke(self.pane.to_window(at), POINT_RADIUS_PT, Stroke::new(1.5, color));
            return self.painter.extend(self.pane.camera.project(bounds.min).map(ring));
        }
        let corner = |bits: u8| DVec3::select([1, 2, 4].map(|bit| bits & bit != 0).into(), bounds.max, bounds.min);
        for from in 0..8 {
            for bit in [1, 2, 4].into_iter().filter(|bit| from & bit == 0) {
                self.line([corner(from), corner(from | bit)], color);
            }
        }
    }

    /// Paints a line in the scene. The part behind the eye is cut off.
    fn line(&self, ends: [DVec3; 2], color: Color32) {
        let camera = &self.pane.camera;
        let depths = ends.map(|end| camera.depth(end));
        let nearest = depths[0].max(depths[1]) * 1e-3;
        let project = |own: usize| {
            let is_cut = !camera.is_orthographic() && depths[own] < nearest;
            let share = if is_cut { (nearest - depths[own]) / (depths[1 - own] - depths[own]) } else { 0.0 };
            camera.project(ends[own].lerp(ends[1 - own], share.min(1.0))).map(|point| self.pane.to_window(point))
        };
        if let Some((from, to)) = project(0).zip(project(1)) {
            self.painter.line_segment([from, to], Stroke::new(1.5, color));
        }
    }
}
