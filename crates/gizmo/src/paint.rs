//! Turns the handles' description into debug shapes.

use std::f64::consts::{PI, TAU};

use glam::{DAffine3, DMat3, DVec3};
use maquette_geom::{ArcShape, Color, Shapes, SolidKind};

use crate::handles::{CENTRE_RADIUS, Figure, HandlePart};
use crate::{Handle, Handles, Operation};

pub(crate) const GOLD: Color = Color::hex(0xff_d2_4d);
pub(crate) const NEUTRAL: Color = Color::hex(0xee_f0_f4);
/// Laid under lines and solids, so that they show against a scene of their own colour too.
pub(crate) const SHADOW: Color = Color([0.0, 0.0, 0.0, 0.32]);

const SHAFT_WIDTH_PT: f32 = 2.5;
/// How much wider a shadow is than its line.
const SHADOW_PT: f32 = 2.0;
/// Lengths as shares of the handle size.
const CONE_LENGTH: f64 = 0.23;
const CONE_RADIUS: f64 = 0.07;
const CUBE_HALF: f64 = 0.06;

/// How one handle is shown at this moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Emphasis {
    /// The highlight, from 0, its own colour, to 1, gold.
    pub glow: f32,
    /// The opacity, from 0, not drawn, to 1.
    pub opacity: f32,
}

impl Handles {
    /// Adds the handles to `shapes`, which must be drawn on top of the scene.
    pub fn paint(&self, emphasis: impl Fn(Handle) -> Emphasis, shapes: &mut Shapes) {
        // Nothing here is depth tested, so what is nearer is painted later.
        let mut parts: Vec<HandlePart> = self.parts().collect();
        let nearness = |part: &HandlePart| match part.figure {
            Figure::Arm { tip, .. } => tip.dot(self.toward_eye()),
            _ => 0.0,
        };
        parts.sort_by(|a, b| nearness(a).total_cmp(&nearness(b)));
        for part in parts {
            let Emphasis { glow, opacity } = emphasis(part.handle);
            let own = match part.handle {
                Handle::Axis(axis) | Handle::Plane(axis) => Color::AXES[axis],
                Handle::Centre | Handle::ViewRing => NEUTRAL,
            };
            if opacity > 0.0 {
                self.paint_part(&part, own.mix(GOLD, glow).faded(opacity * part.opacity as f32), glow, shapes);
            }
        }
    }

    fn paint_part(&self, part: &HandlePart, color: Color, glow: f32, shapes: &mut Shapes) {
        let pivot = self.pivot;
        let size = self.size();
        let facing = |radius: f64| (self.camera.right() * size * radius, self.camera.up() * size * radius);
        match part.figure {
            Figure::Arm { base, tip } => self.paint_arm([base, tip], color, glow, shapes),
            Figure::Square { corners } => {
                let corners = corners.map(|corner| pivot + corner);
                shapes.fill(&corners, color.faded(0.32 + 0.4 * glow));
                shapes.outline(&corners, 1.5 + SHADOW_PT, shadow_of(color).faded(0.6));
                shapes.outline(&corners, 1.5, color);
            }
            Figure::Ring { x, y, .. } if part.handle == Handle::ViewRing => {
                shadowed_ring(shapes, pivot, (x, y), 1.75 + glow, color.faded(0.85 + 0.15 * glow));
            }
            Figure::Ring { x, y, faces_eye } => {
                let arc =
                    |start, sweep, width_pt, color| ArcShape { centre: pivot, x, y, start, sweep, width_pt, color };
                if !faces_eye {
                    shapes.arcs.insert(0, arc(PI, PI, 1.25 + glow, color.faded(0.22 + 0.4 * glow)));
                }
                let sweep = if faces_eye { TAU } else { PI };
                shapes.arcs.push(arc(0.0, sweep, 3.0 + glow + SHADOW_PT, shadow_of(color)));
                shapes.arcs.push(arc(0.0, sweep, 3.0 + glow, color));
            }
            Figure::Ball => {
                let (x, y) = facing(1.0);
                shapes.fill(&fan(pivot, x, y, TAU), color.faded(0.03 + 0.11 * glow));
                shapes.ring(pivot, x, y, 1.0, color.faded(0.18));
            }
            Figure::Knob if self.operation == Operation::Scale => {
                self.paint_cube(pivot, CUBE_HALF * 1.3, color, shapes);
            }
            Figure::Knob => {
                let (x, y) = facing(CENTRE_RADIUS);
                shapes.fill(&fan(pivot, x, y, TAU), color.faded(0.1 + 0.4 * glow));
                shadowed_ring(shapes, pivot, (x, y), 1.75, color);
            }
        }
    }

    fn paint_arm(&self, [foot, tip]: [DVec3; 2], color: Color, glow: f32, shapes: &mut Shapes) {
        let pivot = self.pivot;
        let size = self.size();
        let Some(direction) = tip.try_normalize() else { return };
        let foreshortening = direction.cross(self.toward_eye()).length().max(0.1);
        let end = if self.operation == Operation::Move {
            let base = tip - direction * size * CONE_LENGTH * 0.8;
            let radius = self.size_pt * self.camera.metres_per_point(pivot + base) * CONE_RADIUS;
            let x = direction.any_orthonormal_vector();
            let cone = DMat3::from_cols(x * radius, direction.cross(x) * radius, direction * size * CONE_LENGTH);
            let cone = DAffine3::from_mat3_translation(cone, pivot + base);
            let grown = DAffine3::from_translation(DVec3::Z * -0.05) * DAffine3::from_scale(DVec3::splat(1.22));
            shapes.solid(SolidKind::Cone, cone * grown, shadow_of(color));
            shapes.solid(SolidKind::Cone, cone, color);
            base
        } else {
            self.paint_cube(pivot + tip, CUBE_HALF, color, shapes);
            tip - direction * size * CUBE_HALF
        };
        let start = direction * foot.length().max(size * (CENTRE_RADIUS + 0.03) / foreshortening);
        if (end - start).dot(direction) > 0.0 {
            shadowed_line(shapes, pivot + start, pivot + end, SHAFT_WIDTH_PT + glow * 0.75, color);
        }
    }

    /// A cube along the axes whose size on screen does not depend on where it is.
    fn paint_cube(&self, centre: DVec3, half: f64, color: Color, shapes: &mut Shapes) {
        let half = half * self.size_pt * self.camera.metres_per_point(centre).max(0.0);
        let x = self.axes.x_axis;
        let z = x.cross(self.axes.y_axis).normalize_or(x.any_orthonormal_vector());
        let cube = |half: f64| DAffine3::from_cols(x * half, z.cross(x) * half, z * half, centre);
        shapes.solid(SolidKind::Box, cube(half * 1.17), shadow_of(color));
        shapes.solid(SolidKind::Box, cube(half), color);
    }
}

pub(crate) fn shadow_of(color: Color) -> Color {
    SHADOW.faded(color.0[3])
}

pub(crate) fn shadowed_line(shapes: &mut Shapes, from: DVec3, to: DVec3, width_pt: f32, color: Color) {
    shapes.line(from, to, width_pt + SHADOW_PT, shadow_of(color));
    shapes.line(from, to, width_pt, color);
}

pub(crate) fn shadowed_ring(shapes: &mut Shapes, centre: DVec3, (x, y): (DVec3, DVec3), width_pt: f32, color: Color) {
    shapes.ring(centre, x, y, width_pt + SHADOW_PT, shadow_of(color));
    shapes.ring(centre, x, y, width_pt, color);
}

/// The centre, then points along the arc from `x` towards `y`.
pub(crate) fn fan(centre: DVec3, x: DVec3, y: DVec3, sweep: f64) -> Vec<DVec3> {
    let count = (sweep.abs() / TAU * 64.0).ceil().max(1.0) as usize;
    let rim = (0..=count).map(|step| (sweep * step as f64 / count as f64).sin_cos());
    std::iter::once(centre).chain(rim.map(|(sin, cos)| centre + x * cos + y * sin)).collect()
}
