//! The grips of a camera's field of view, or orthographic size, and of its clip planes.

use glam::DVec3;
use maquette_geom::Camera;
use maquette_gizmo::{Grip, GripShape, Unit};

use super::{COLOR, HasGrips, NodePose, ValueGrip};
use crate::LensValues;
use crate::overlay::icons::{FRAME_DISTANCE_PT, MAX_FAR_PT};
use crate::tools::slider::{Rate, SliderQuantity};

/// A nearer plane's grip is shown at this distance, clear of the camera's icon.
const MIN_NEAR_PT: f64 = 56.0;
const LENGTHS: [f64; 2] = [1e-6, 1e15];

impl HasGrips for LensValues {
    const GRIP_NAME: &'static str = "camera";

    fn value_grips(&self, pose: &NodePose, _: &Camera) -> Vec<ValueGrip<Self>> {
        let forward = pose.forward();
        let [right, up] = [pose.axes.x_axis, pose.axes.y_axis];
        let ahead = pose.metres_per_point * FRAME_DISTANCE_PT;
        let on_frame = |offset: DVec3| Grip::new(pose.origin + forward * ahead + offset, GripShape::Square, COLOR);
        let size = |title, direction: DVec3, half: f64, write: fn(&mut Self, f64)| ValueGrip {
            grip: on_frame(direction * half),
            direction,
            quantity: SliderQuantity {
                title,
                unit: Unit::Length,
                start: half * 2.0,
                rate: Rate::PerMetre(2.0),
                range: LENGTHS,
            },
            write,
        };
        // The half height of the picture at a distance is `base + spread * distance`.
        let (base, spread) = if self.orthographic { (self.half_height, 0.0) } else { (0.0, (self.fov_y * 0.5).tan()) };
        // A clip plane's grip slides along the middle of the picture's lower side.
        let lower_side = forward - up * spread;
        let plane = |title, actual: Option<f64>, shown: f64, range, write: fn(&mut Self, f64)| ValueGrip {
            grip: Grip::new(
                pose.origin - up * base + lower_side * shown,
                if actual == Some(shown) { GripShape::Dot } else { GripShape::Ring },
                COLOR,
            ),
            direction: lower_side.normalize(),
            quantity: SliderQuantity {
                title,
                unit: Unit::Length,
                start: shown,
                rate: Rate::PerMetre(lower_side.length_recip()),
                range,
            },
            write,
        };
        let far = self.far.unwrap_or(f64::INFINITY);
        let shown_near = self.near.max((pose.metres_per_point * MIN_NEAR_PT).min(far * 0.5));
        let shown_far = far.min(pose.metres_per_point * MAX_FAR_PT).max(shown_near * 1.2);
        let mut grips = vec![
            plane("Near", Some(self.near), shown_near, [LENGTHS[0], (far * 0.999).min(LENGTHS[1])], |lens, metres| {
                lens.near = metres
            }),
            plane("Far", self.far, shown_far, [self.near * 1.001 + LENGTHS[0], LENGTHS[1]], |lens, metres| {
                lens.far = Some(metres)
            }),
        ];
        if self.orthographic {
            grips.push(size("Width", right, self.half_width, |lens, metres| lens.half_width = metres * 0.5));
            grips.push(size("Height", up, self.half_height, |lens, metres| lens.half_height = metres * 0.5));
        } else {
            let rate = Rate::Angle { ahead, aside: ahead * spread, multiple: 2.0 };
            grips.push(ValueGrip {
                grip: on_frame(up * ahead * spread),
                direction: up,
                quantity: SliderQuantity {
                    title: "Field of view",
                    unit: Unit::Angle,
                    start: self.fov_y.to_degrees(),
                    rate,
                    range: [1.0, 179.0],
                },
                write: |lens, degrees| lens.fov_y = degrees.to_radians(),
            });
        }
        grips
    }
}
