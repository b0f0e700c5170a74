//! What a running manipulation shows: axis lines, the start, the swept sector, snap ticks and targets.

use std::f64::consts::TAU;

use glam::{DMat3, DVec2, DVec3};
use maquette_geom::{AXIS_NAMES, ArcShape, Color, DrawList, Label, Shapes};

use crate::handles::VIEW_RING_RADIUS;
use crate::manipulation::Style;
use crate::mapping::screen_direction;
use crate::paint::{GOLD, NEUTRAL, SHADOW, fan, shadowed_line, shadowed_ring};
use crate::{Amount, Constraint, Emphasis, Handle, Handles, Manipulation, Operation, Snap, SnapTarget, TransformDelta};

/// Ticks closer together than this would merge into a band.
const MIN_TICK_GAP_PT: f64 = 4.0;
const DASH_PT: f64 = 5.0;

impl Manipulation {
    /// Draws the state that `change` came from. `others_opacity` fades the handles that are not being dragged.
    pub fn paint(&self, change: &TransformDelta, snap: Option<&Snap>, others_opacity: f32, list: &mut DrawList) {
        let snap = self.effective_snap(snap);
        let position = self.setup.pivot + change.amount.offset(&change.axes);
        if self.constraint() != Constraint::Free {
            self.constraint().free_axes().iter().for_each(|&axis| self.paint_axis_line(axis, change, position, list));
        }
        if self.camera().project(self.setup.pivot).is_none() {
            return;
        }
        let shapes = list.on_top();
        match change.amount {
            Amount::Move(distances) => self.paint_move(change, distances, snap.as_ref(), shapes),
            Amount::Rotate { .. } if self.style == Style::Trackball && self.handle.is_none() => {
                self.paint_handles(Handle::Centre, change, 0.0, shapes);
            }
            Amount::Rotate { .. } if self.style == Style::Trackball => {}
            Amount::Rotate { axis, degrees } => {
                let tick = snap.map(|snap| snap.steps.degrees.to_radians());
                self.paint_sector((change.axes * axis).normalize_or(DVec3::Y), degrees.to_radians(), tick, shapes);
            }
            Amount::Scale(_) => {}
        }
        match self.handle {
            Some(handle) => self.paint_handles(handle, change, others_opacity, shapes),
            None if self.operation != Operation::Move && self.style == Style::Plain && !self.is_typing() => {
                self.paint_tether(shapes);
            }
            None => {}
        }
    }

    fn paint_handles(&self, held: Handle, change: &TransformDelta, others_opacity: f32, shapes: &mut Shapes) {
        let start = Handles {
            camera: *self.camera(),
            is_combined: self.is_combined,
            ..Handles::new(self.operation, &self.setup)
        };
        let now = match change.amount {
            Amount::Move(_) => Handles { pivot: start.pivot + change.amount.offset(&change.axes), ..start },
            Amount::Rotate { .. } if held == Handle::Centre => {
                Handles { axes: change.amount.linear(&change.axes) * start.axes, ..start }
            }
            Amount::Rotate { .. } => start,
            Amount::Scale(stretch) => Handles { stretch, ..start },
        };
        if self.operation != Operation::Rotate && !change.amount.is_nothing() {
            let is_ghost = |handle: Handle| match (held, handle) {
                (Handle::Centre, Handle::Axis(_)) => self.operation == Operation::Scale,
                _ => handle == held,
            };
            start.paint(|handle| Emphasis { glow: 0.0, opacity: if is_ghost(handle) { 0.35 } else { 0.0 } }, shapes);
        }
        // The centre of a rotation or scale shows its effect through the other handles.
        let shows_others = held == Handle::Centre && self.operation != Operation::Move;
        let emphasis = |handle: Handle| match handle {
            // The sector draws a held ring whole.
            Handle::Axis(_) | Handle::ViewRing if handle == held && self.operation == Operation::Rotate => {
                Emphasis { glow: 0.0, opacity: 0.0 }
            }
            _ if handle == held => Emphasis { glow: 1.0, opacity: 1.0 },
            Handle::Axis(_) if shows_others => Emphasis { glow: 0.0, opacity: others_opacity.max(0.7) },
            _ => Emphasis { glow: 0.0, opacity: others_opacity },
        };
        now.paint(emphasis, shapes);
    }

    fn paint_axis_line(&self, axis: usize, change: &TransformDelta, position: DVec3, list: &mut DrawList) {
        let camera = self.camera();
        let direction = change.axes.col(axis);
        let color = Color::AXES[axis];
        let point = camera.metres_per_point(position).abs();
        let depth = camera.depth(position);
        for way in [direction, -direction] {
            // The half that comes towards the eye stops just short of it.
            let approach = if camera.is_orthographic() { 0.0 } else { -way.dot(camera.forward()) };
            let length = (point * 3e4).min(if approach > 0.0 { 0.98 * depth.abs() / approach } else { f64::INFINITY });
            shadowed_line(list.on_top(), position, position + way * length, 1.5, color.faded(0.9));
        }
        if let Some(centre) = camera.project(position) {
            let along = screen_direction(camera, position, direction).normalize_or(DVec2::from_angle(-0.8));
            let wanted = centre + along * self.setup.size_pt * 1.7 + along.perp() * 11.0;
            let at = camera.unproject(wanted.min(camera.viewport - 14.0).max(DVec2::splat(14.0)), depth);
            list.labels.push(Label { at, text: AXIS_NAMES[axis].to_owned(), color });
        }
    }

    fn paint_move(&self, change: &TransformDelta, distances: DVec3, snap: Option<&Snap>, shapes: &mut Shapes) {
        let start = self.setup.pivot;
        let offset = change.axes * distances;
        shapes.dot(start, 4.0, SHADOW);
        shapes.dot(start, 3.0, NEUTRAL.faded(0.7));
        if !matches!(self.constraint(), Constraint::Axis(_)) {
            self.dashed(start, start + offset, shapes);
        }
        let Some(snap) = snap else { return };
        match snap.target {
            SnapTarget::Step | SnapTarget::Grid => self.paint_move_ticks(start + offset, &change.axes, snap, shapes),
            SnapTarget::Vertex { from, to } => {
                shapes.dot(from + offset, 3.0, NEUTRAL);
                shadowed_ring(shapes, to, self.facing(to, 7.0), 2.0, GOLD);
            }
            SnapTarget::Surface { to, normal, .. } => {
                let radius = 14.0 * self.camera().metres_per_point(to);
                let (x, y) = normal.any_orthonormal_pair();
                shadowed_ring(shapes, to, (x * radius, y * radius), 2.0, GOLD);
                shadowed_line(shapes, to, to + normal * radius * 2.0, 2.0, GOLD);
            }
            SnapTarget::Nothing => {}
        }
    }

    /// Dots at the neighbouring places where the move could land.
    fn paint_move_ticks(&self, position: DVec3, axes: &DMat3, snap: &Snap, shapes: &mut Shapes) {
        let step = snap.steps.metres;
        if step < 2.0 * MIN_TICK_GAP_PT * self.camera().metres_per_point(position) {
            return;
        }
        let (u, v, reach): (DVec3, DVec3, [i32; 2]) = match *self.constraint().free_axes() {
            [only] => (axes.col(only), DVec3::ZERO, [8, 0]),
            [first, second] => (axes.col(first), axes.col(second), [3, 3]),
            _ => return shadowed_ring(shapes, position, self.facing(position, 7.0), 2.0, GOLD),
        };
        for (i, j) in (-reach[0]..=reach[0]).flat_map(|i| (-reach[1]..=reach[1]).map(move |j| (i, j))) {
            let opacity = 1.0 - i.abs().max(j.abs()) as f32 / (reach[0] + 1) as f32;
            let at = position + (u * f64::from(i) + v * f64::from(j)) * step;
            shapes.dot(at, 3.0, SHADOW.faded(opacity));
            shapes.dot(at, 2.0, NEUTRAL.faded(opacity));
        }
    }

    fn paint_sector(&self, axis: DVec3, angle: f64, tick: Option<f64>, shapes: &mut Shapes) {
        let centre = self.setup.pivot;
        let is_view = self.constraint() == Constraint::Free;
        let radius_pt = self.setup.size_pt * if is_view && self.handle.is_some() { VIEW_RING_RADIUS } else { 1.0 };
        let color = if let Constraint::Axis(axis) = self.constraint() { Color::AXES[axis] } else { NEUTRAL };
        let x = self.grabbed_direction(axis) * radius_pt * self.camera().metres_per_point(centre);
        let y = axis.cross(x);
        let rim = |angle: f64| x * angle.cos() + y * angle.sin();

        if angle.abs() >= TAU {
            shapes.fill(&fan(centre, x, y, TAU), color.faded(0.2));
        }
        shapes.fill(&fan(centre, x, y, angle % TAU), color.faded(0.28));
        shadowed_ring(shapes, centre, (x, y), if self.handle.is_some() { 2.5 } else { 1.75 }, color);
        shapes.arcs.push(ArcShape { centre, x, y, start: 0.0, sweep: angle % TAU, width_pt: 3.5, color: GOLD });
        shadowed_line(shapes, centre, centre + x, 1.25, NEUTRAL.faded(0.7));
        shadowed_line(shapes, centre, centre + rim(angle), 2.0, GOLD);
        let Some(mut tick) = tick.filter(|&tick| tick > 1e-6) else { return };
        while tick * radius_pt < MIN_TICK_GAP_PT {
            tick *= 5.0;
        }
        shapes.ring(centre, x * 1.08, y * 1.08, (radius_pt * 0.09) as f32, SHADOW.faded(0.8));
        for index in 0..(TAU / tick).round() as u32 {
            let at = f64::from(index) * tick;
            let is_major = (at.to_degrees() + 1e-6) % 45.0 < 1e-3;
            let spoke = rim(at.copysign(angle));
            shapes.line(
                centre + spoke * 1.05,
                centre + spoke * if is_major { 1.19 } else { 1.11 },
                1.0,
                NEUTRAL.faded(0.8),
            );
        }
    }

    /// The unit direction, square to `axis`, of the place on the ring where the drag began.
    fn grabbed_direction(&self, axis: DVec3) -> DVec3 {
        let first = self.track.first();
        let pivot = self.setup.pivot;
        let ray = first.camera.ray(first.from);
        let toward_eye = first.camera.toward_eye(pivot);
        let direction = if axis.dot(toward_eye).abs() > 0.25 {
            ray.plane_distance(pivot, axis).map(|distance| ray.at(distance) - pivot)
        } else {
            let across = (first.from - first.centre) / self.setup.size_pt;
            let towards = (1.0 - across.length_squared()).max(0.0).sqrt();
            Some(first.camera.right() * across.x - first.camera.up() * across.y + toward_eye * towards)
        };
        let flat = direction.unwrap_or_default().reject_from_normalized(axis);
        flat.normalize_or(first.camera.up().cross(axis).normalize_or(axis.any_orthonormal_vector()))
    }

    /// The line from the pivot to the pointer, with a scale's start length marked on it.
    fn paint_tether(&self, shapes: &mut Shapes) {
        let stroke = self.track.current();
        let first = self.track.first();
        let pivot = self.setup.pivot;
        let at = |screen: DVec2| stroke.camera.unproject(screen, stroke.camera.depth(pivot));
        self.dashed(pivot, at(stroke.to), shapes);
        if self.operation == Operation::Scale {
            let along = (stroke.to - stroke.centre).normalize_or(DVec2::X);
            let mark = stroke.centre + along * first.from.distance(first.centre);
            shadowed_line(shapes, at(mark - along.perp() * 6.0), at(mark + along.perp() * 6.0), 2.0, NEUTRAL);
        }
    }

    fn dashed(&self, from: DVec3, to: DVec3, shapes: &mut Shapes) {
        let length_pt = from.distance(to) / self.camera().metres_per_point(from);
        let count = (length_pt / DASH_PT).clamp(1.0, 600.0);
        shapes.line(from, to, 2.0, SHADOW);
        for dash in (0..count as u32).step_by(2).map(f64::from) {
            shapes.line(from.lerp(to, dash / count), from.lerp(to, (dash + 1.0) / count), 1.25, NEUTRAL.faded(0.9));
        }
    }

    fn facing(&self, at: DVec3, radius_pt: f64) -> (DVec3, DVec3) {
        let radius = radius_pt * self.camera().metres_per_point(at);
        (self.camera().right() * radius, self.camera().up() * radius)
    }
}
