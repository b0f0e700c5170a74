//! Grips: the small handles of the tools that are not move, rotate or scale. Painting and hit testing read one value.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3};
use maquette_geom::{Camera, Color, Shapes};

use crate::Emphasis;
use crate::handles::{ARM_FADE, fade};
use crate::hit::{MIN_OPACITY, REACH_PT, polygon_distance};
use crate::paint::{GOLD, SHADOW, fan, shadow_of, shadowed_line, shadowed_ring};

/// What a grip looks like. All but a panel face the viewer and keep their size on screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum GripShape {
    /// A filled disc.
    Dot,
    /// A hollow disc, for a value that is unlimited or lies elsewhere.
    Ring,
    /// A filled square.
    Square,
    /// A ring with crosshairs.
    Target,
    /// A translucent parallelogram in the world, which reaches these offsets either way from the grip's position.
    Panel([DVec3; 2]),
}

/// A handle at a point in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    position: DVec3,
    shape: GripShape,
    color: Color,
    direction: Option<DVec3>,
}

impl Grip {
    /// A grip that shows from every side.
    pub fn new(position: DVec3, shape: GripShape, color: Color) -> Self {
        Self { position, shape, color, direction: None }
    }

    /// The grip for a drag along a unit direction. Like an arrow, it fades out when that points at the eye.
    pub fn along(self, direction: DVec3) -> Self {
        Self { direction: Some(direction), ..self }
    }

    /// The same grip at another place.
    pub fn moved_by(self, offset: DVec3) -> Self {
        Self { position: self.position + offset, ..self }
    }

    /// Where it is.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The position in `grips` of the one under `pointer`. Of two at one place, the nearer to the eye wins.
    pub fn hit(grips: impl IntoIterator<Item = Self>, camera: &Camera, pointer: DVec2) -> Option<usize> {
        let scored = grips
            .into_iter()
            .enumerate()
            .filter_map(|(index, grip)| Some((grip.score(camera, pointer)?, camera.depth(grip.position), index)));
        let order = |a: &(f64, f64, usize), b: &(f64, f64, usize)| {
            if (a.0 - b.0).abs() < 0.01 { a.1.total_cmp(&b.1) } else { a.0.total_cmp(&b.0) }
        };
        scored.min_by(order).map(|entry| entry.2)
    }

    /// Adds it to `shapes`, which must be drawn on top of the scene.
    pub fn paint(&self, camera: &Camera, Emphasis { glow, opacity }: Emphasis, shapes: &mut Shapes) {
        let at = self.position;
        let point = camera.metres_per_point(at);
        let color = self.color.mix(GOLD, glow).faded(opacity * self.opacity(camera) as f32);
        if !(point > 0.0 && color.0[3] > 0.0 && at.is_finite()) {
            return;
        }
        let radius_pt = 5.0 + 1.5 * glow;
        let facing = |radius_pt: f32| [camera.right(), camera.up()].map(|way| way * point * f64::from(radius_pt));
        match self.shape {
            GripShape::Dot => {
                shapes.dot(at, radius_pt + 1.5, shadow_of(color));
                shapes.dot(at, radius_pt, color);
            }
            GripShape::Ring => shadowed_ring(shapes, at, facing(radius_pt).into(), 2.0, color),
            GripShape::Square => {
                // A line is drawn over the tool's other lines, which a fill would not be.
                for (grow_pt, color) in [(1.5, SHADOW.faded(color.0[3] * 1.5)), (0.0, color)] {
                    let half_pt = radius_pt - 0.5 + grow_pt;
                    shapes.outline(&corners(at, facing(half_pt * 0.5)), half_pt, color);
                }
            }
            GripShape::Target => {
                let [x, y] = facing(radius_pt + 2.0);
                shapes.fill(&fan(at, x, y, TAU), color.faded(0.1 + 0.3 * glow));
                shadowed_ring(shapes, at, (x, y), 1.75, color);
                for way in [x, y, -x, -y] {
                    shadowed_line(shapes, at + way * 0.5, at + way * 1.6, 1.5, color);
                }
            }
            GripShape::Panel(reach) => {
                let corners = corners(at, reach);
                shapes.fill(&corners, color.faded(0.3 + 0.35 * glow));
                shapes.outline(&corners, 3.75, shadow_of(color).faded(0.6));
                shapes.outline(&corners, 1.75, color);
            }
        }
    }

    fn opacity(&self, camera: &Camera) -> f64 {
        self.direction
            .map_or(1.0, |direction| fade(ARM_FADE, direction.cross(camera.toward_eye(self.position)).length()))
    }

    /// How sure a hit is, lower being surer; `None` for a miss.
    fn score(&self, camera: &Camera, pointer: DVec2) -> Option<f64> {
        let distance = match self.shape {
            GripShape::Panel(reach) => {
                let [a, b, c, d] = corners(self.position, reach).map(|corner| camera.project(corner));
                // A panel seen edge-on is only a line, so it wins over a broad one behind it.
                let facing = reach[0].cross(reach[1]).normalize_or_zero().dot(camera.toward_eye(self.position)).abs();
                polygon_distance(pointer, &[a?, b?, c?, d?]) * 1.5 + 4.0 * facing
            }
            _ => camera.project(self.position)?.distance(pointer),
        };
        (distance <= REACH_PT && self.opacity(camera) >= MIN_OPACITY).then_some(distance)
    }
}

fn corners(centre: DVec3, [u, v]: [DVec3; 2]) -> [DVec3; 4] {
    [centre - u - v, centre + u - v, centre + u + v, centre - u + v]
}
