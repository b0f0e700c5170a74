//! Lines, arcs and dots, all as round-ended segments on screen.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Vec2, Vec4};
use maquette_geom::{ArcShape, Color, Dot, Line};

use crate::view::View;

/// How far an arc's segments may lie from the true curve.
const SAG_PX: f64 = 0.05;
const MAX_SEGMENTS: f64 = 512.0;

/// `Stroke` in `debug_draw.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct LineInstance {
    ends: [Vec2; 2],
    joints: [Vec2; 2],
    color: Vec4,
    distances: [f32; 2],
    half_width_px: f32,
    hidden_opacity: f32,
}

pub(super) struct StrokeBuilder<'a> {
    pub(super) view: &'a View,
    pub(super) hidden_opacity: f32,
}

impl StrokeBuilder<'_> {
    pub(super) fn line(&self, line: &Line) -> Option<LineInstance> {
        let mut stroke = self.stroke(line.ends.map(|end| self.view.along_axes(end)), line.width_pt, line.color)?;
        // A level or upright line is moved onto whole pixels, where it would otherwise blur across two.
        let width = (2.0 * stroke.half_width_px).round();
        let span = (stroke.ends[1] - stroke.ends[0]).abs();
        for axis in (0..2).filter(|&axis| span[axis] < 0.01 && span[1 - axis] > 1.0) {
            let snapped = (stroke.ends[0][axis] - 0.5 * width + 0.01).round() + 0.5 * width;
            stroke.ends.iter_mut().for_each(|end| end[axis] = snapped);
        }
        Some(stroke)
    }

    pub(super) fn dot(&self, dot: &Dot) -> Option<LineInstance> {
        self.stroke([self.view.along_axes(dot.centre); 2], 2.0 * dot.radius_pt, dot.color)
    }

    pub(super) fn arc(&self, arc: &ArcShape, strokes: &mut Vec<LineInstance>) {
        let radius = arc.x.length().max(arc.y.length());
        let nearest = (self.view.along_axes(arc.centre).z - radius).max(self.view.near);
        let step = (8.0 * SAG_PX * self.view.pixel_size_at(nearest) / radius).sqrt().min(0.5);
        let count = (arc.sweep.abs() / step).ceil().clamp(1.0, MAX_SEGMENTS) as usize;
        let is_closed = (arc.sweep.abs() - std::f64::consts::TAU).abs() < 1e-9;
        let point = |index: usize| {
            let index = if is_closed { index % count } else { index };
            let (sin, cos) = (arc.start + arc.sweep * index as f64 / count as f64).sin_cos();
            self.view.along_axes(arc.centre + arc.x * cos + arc.y * sin)
        };
        let first = strokes.len();
        strokes.extend(
            (0..count).filter_map(|index| self.stroke([point(index), point(index + 1)], arc.width_pt, arc.color)),
        );
        let segments = &mut strokes[first..];
        for index in 0..segments.len() {
            join(segments, index, (index + 1) % segments.len());
        }
    }

    /// A line under a pixel wide is drawn a pixel wide and fainter.
    fn stroke(&self, ends: [DVec3; 2], width_pt: f32, color: Color) -> Option<LineInstance> {
        let width_px = width_pt * self.view.pixels_per_point;
        let ends = self.clip(ends, f64::from(width_px) + 2.0)?;
        let pixels = ends.map(|end| self.view.pixel_of(end).as_vec2());
        pixels.iter().all(|pixel| pixel.is_finite()).then_some(LineInstance {
            ends: pixels,
            joints: [Vec2::ZERO; 2],
            color: color.faded(width_px.clamp(0.0, 1.0)).0.into(),
            distances: ends.map(|end| end.z as f32),
            half_width_px: 0.5 * width_px.max(1.0),
            hidden_opacity: self.hidden_opacity,
        })
    }

    /// Cuts a segment to the picture and a margin round it, and in perspective to the near plane.
    fn clip(&self, mut ends: [DVec3; 2], margin_px: f64) -> Option<[DVec3; 2]> {
        let inside = |point: DVec3, plane: usize| {
            let half: DVec2 = (self.view.size.as_dvec2() * 0.5 + margin_px) * self.view.pixel_size_at(point.z);
            [point.z - self.view.near, half.x - point.x, half.x + point.x, half.y - point.y, half.y + point.y][plane]
        };
        for plane in usize::from(!self.view.is_perspective)..5 {
            let [a, b] = ends.map(|end| inside(end, plane));
            match (a >= 0.0, b >= 0.0) {
                (true, true) => {}
                (false, false) => return None,
                (keeps_first, _) => ends[usize::from(keeps_first)] = ends[0].lerp(ends[1], a / (a - b)),
            }
        }
        Some(ends)
    }
}

/// Gives two segments that meet one mitre, unless the curve doubles back there, as an edge-on ring does.
fn join(segments: &mut [LineInstance], before: usize, after: usize) {
    let [arriving, leaving] =
        [before, after].map(|at| (segments[at].ends[1] - segments[at].ends[0]).normalize_or_zero());
    if before != after && segments[before].ends[1] == segments[after].ends[0] && arriving.dot(leaving) > 0.0 {
        segments[before].joints[1] = arriving + leaving;
        segments[after].joints[0] = arriving + leaving;
    }
}
