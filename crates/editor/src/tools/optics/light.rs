//! The grips of a light's range and cone.

use glam::DVec3;
use maquette_geom::Camera;
use maquette_gizmo::{Grip, GripShape, Unit};

use super::{COLOR, HasGrips, NodePose, ValueGrip};
use crate::overlay::icons::UNLIMITED_RANGE_PT;
use crate::tools::slider::{Rate, SliderQuantity};
use crate::{LightType, LightValues};

const RANGES: [f64; 2] = [0.001, 1e15];

impl HasGrips for LightValues {
    const GRIP_NAME: &'static str = "light";

    fn value_grips(&self, pose: &NodePose, camera: &Camera) -> Vec<ValueGrip<Self>> {
        let length = self.range.unwrap_or(pose.metres_per_point * UNLIMITED_RANGE_PT);
        let range = |direction: DVec3| ValueGrip {
            grip: Grip::new(
                pose.origin + direction * length,
                if self.range.is_some() { GripShape::Dot } else { GripShape::Ring },
                COLOR,
            ),
            direction,
            quantity: SliderQuantity {
                title: "Range",
                unit: Unit::Length,
                start: length,
                rate: Rate::PerMetre(1.0),
                range: RANGES,
            },
            write: |light: &mut Self, metres| light.range = Some(metres),
        };
        // The cone's grips sit on its outline as it is seen, and slide round the light.
        let forward = pose.forward();
        let across = forward.cross(camera.toward_eye(pose.origin)).normalize_or(pose.axes.x_axis);
        let cone = |title, side: DVec3, angle: f64, range, write| {
            let (sine, cosine) = angle.sin_cos();
            let rate = Rate::Angle { ahead: length, aside: 0.0, multiple: 1.0 };
            ValueGrip {
                grip: Grip::new(pose.origin + (forward * cosine + side * sine) * length, GripShape::Square, COLOR),
                direction: side * cosine - forward * sine,
                quantity: SliderQuantity { title, unit: Unit::Angle, start: angle.to_degrees(), rate, range },
                write,
            }
        };
        match self.kind {
            LightType::Sun => Vec::new(),
            LightType::Point => vec![range(camera.right())],
            LightType::Spot => {
                let outer =
                    cone("Outer angle", across, self.outer_angle, [0.1, 90.0], set_outer_angle as fn(&mut Self, f64));
                let inner = cone(
                    "Inner angle",
                    -across,
                    self.inner_angle,
                    [0.0, self.outer_angle.to_degrees()],
                    set_inner_angle,
                );
                // With no inner cone its grip would lie on the range's, so it waits a little way towards the light.
                let is_crowded = length * self.inner_angle < pose.metres_per_point * 14.0;
                let back = if is_crowded { -forward * pose.metres_per_point * 18.0 } else { DVec3::ZERO };
                vec![range(forward), outer, ValueGrip { grip: inner.grip.moved_by(back), ..inner }]
            }
        }
    }
}

fn set_outer_angle(light: &mut LightValues, degrees: f64) {
    light.outer_angle = degrees.to_radians();
}

fn set_inner_angle(light: &mut LightValues, degrees: f64) {
    light.inner_angle = degrees.to_radians();
}
