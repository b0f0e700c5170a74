//! How pointer travel becomes an amount. The rule behind each mapping: what was grabbed stays under the pointer.

use std::f64::consts::{LN_2, PI, TAU};

use glam::{DQuat, DVec2, DVec3};
use maquette_geom::Camera;

use crate::handles::{ARM_FADE, fade};
use crate::track::Stroke;

/// A ring whose axis is within 20° of the line of sight is turned like a dial.
const MIN_DIAL_COSINE: f64 = 0.939_692_620_785_908_4;
/// A plane whose normal is this near to square with the line of sight is edge-on.
const EDGE_ON_PLANE: f64 = 0.03;
const EDGE_ON_RING: f64 = 0.15;
/// Hits nearer or farther than these multiples of the pivot's depth are past the horizon.
const DEPTH_RANGE: [f64; 2] = [0.02, 2000.0];
/// A grab whose depth is further than this factor from the pivot's would move at the wrong speed.
const MAX_GRAB_DEPTH_RATIO: f64 = 1.6;
const MIN_SCALE_DISTANCE_PT: f64 = 10.0;

/// A way to measure pointer travel. Moves give a world offset, trackballs a rotation vector, and the rest one number,
/// in `x`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mapping {
    Axis(DVec3),
    /// A plane, given by its normal.
    Plane(DVec3),
    ViewPlane,
    /// Radians about an axis, from the pointer's angle round the pivot.
    Dial(DVec3),
    /// Radians about an axis, by whichever of dial, roller and ring plane suits the view.
    Ring {
        axis: DVec3,
        follows_plane: bool,
    },
    /// A trackball, held where the pointer touches it.
    Ball,
    /// A trackball, held at its middle wherever the pointer is.
    RemoteBall,
    /// Growth of a factor from 1. An arm cannot be pulled through the pivot and out again.
    Ratio {
        is_arm: bool,
    },
    /// The logarithm of a factor.
    Exponential,
}

/// What a stroke is measured against.
pub(crate) struct Reference<'a> {
    pub(crate) pivot: DVec3,
    pub(crate) size_pt: f64,
    pub(crate) first: &'a Stroke,
    /// The sum of the strokes before this one.
    pub(crate) so_far: DVec3,
}

impl Mapping {
    /// What one stroke adds at full speed, or `None` past the horizon.
    pub(crate) fn measure(self, stroke: &Stroke, reference: &Reference) -> Option<DVec3> {
        if stroke.from == stroke.to && stroke.turns == 0 {
            return Some(DVec3::ZERO);
        }
        let camera = &stroke.camera;
        let pivot = reference.pivot;
        let size_pt = reference.size_pt;
        let travel = stroke.to - stroke.from;
        let moved_pivot = pivot + reference.so_far;
        let number = |value: f64| DVec3::X * value;
        let measured = match self {
            Self::ViewPlane => in_view_plane(camera, moved_pivot, travel),
            Self::Axis(axis) => along_axis(stroke, moved_pivot, axis)?,
            Self::Plane(normal) => across_plane(stroke, moved_pivot, normal)?,
            Self::Dial(axis) => number(dial(stroke, pivot, axis)),
            Self::Ring { axis, follows_plane } => {
                let facing = axis.dot(camera.toward_eye(pivot)).abs();
                number(if follows_plane && facing > EDGE_ON_RING {
                    ring_plane(stroke, pivot, axis)?
                } else if facing >= MIN_DIAL_COSINE {
                    dial(stroke, pivot, axis)
                } else {
                    roller(stroke, pivot, axis, size_pt)
                })
            }
            Self::Ball => {
                let [from, to] = [stroke.from, stroke.to].map(|at| on_ball((at - stroke.centre) / size_pt));
                camera.orientation * DQuat::from_rotation_arc(from, to).to_scaled_axis()
            }
            Self::RemoteBall => camera.orientation * DVec3::new(travel.y, travel.x, 0.0) / size_pt,
            Self::Ratio { is_arm } => number(ratio_growth(stroke, reference, is_arm)),
            Self::Exponential => number((travel.x - travel.y) / size_pt * LN_2),
        };
        measured.is_finite().then_some(measured)
    }
}

fn in_view_plane(camera: &Camera, point: DVec3, travel: DVec2) -> DVec3 {
    camera.orientation * DVec3::new(travel.x, -travel.y, 0.0) * camera.metres_per_point(point).abs()
}

fn along_axis(stroke: &Stroke, point: DVec3, axis: DVec3) -> Option<DVec3> {
    let camera = &stroke.camera;
    let toward_eye = camera.toward_eye(point);
    if axis.cross(toward_eye).length() < ARM_FADE[0] {
        let downwards = stroke.to.y - stroke.from.y;
        return Some(axis * axis.dot(toward_eye).signum() * downwards * camera.metres_per_point(point).abs());
    }
    slide(stroke, point, |pointer| {
        let ray = camera.ray(pointer);
        let across = axis.cross(ray.direction);
        let between = ray.origin - point;
        let along_ray = between.cross(axis).dot(across) / across.length_squared();
        let along_axis = between.cross(ray.direction).dot(across) / across.length_squared();
        (along_ray > 0.0 || camera.is_orthographic()).then_some(axis * along_axis)
    })
}

fn across_plane(stroke: &Stroke, point: DVec3, normal: DVec3) -> Option<DVec3> {
    let camera = &stroke.camera;
    if normal.dot(camera.toward_eye(point)).abs() < EDGE_ON_PLANE {
        return Some(in_view_plane(camera, point, stroke.to - stroke.from).reject_from_normalized(normal));
    }
    slide(stroke, point, |pointer| plane_hit(camera, pointer, point, normal))
}

/// The ray's hit on a plane, as an offset from `point`.
fn plane_hit(camera: &Camera, pointer: DVec2, point: DVec3, normal: DVec3) -> Option<DVec3> {
    let ray = camera.ray(pointer);
    let distance = ray.plane_distance(point, normal).filter(|&distance| distance > 0.0 || camera.is_orthographic())?;
    Some(ray.origin - point + ray.direction * distance)
}

/// The hit at the stroke's end less the hit at its start. Hits are offsets from `point`.
///
/// A modal move can start anywhere on screen, near or past the horizon too. Then the pivot itself is grabbed instead.
fn slide(stroke: &Stroke, point: DVec3, hit: impl Fn(DVec2) -> Option<DVec3>) -> Option<DVec3> {
    let camera = &stroke.camera;
    let hit_within = |pointer: DVec2, [nearest, farthest]: [f64; 2]| {
        let is_within =
            |offset: &DVec3| (nearest..farthest).contains(&(camera.depth(point + *offset) / camera.depth(point)));
        hit(pointer).filter(|offset| camera.is_orthographic() || is_within(offset))
    };
    match hit_within(stroke.from, [MAX_GRAB_DEPTH_RATIO.recip(), MAX_GRAB_DEPTH_RATIO]) {
        Some(grabbed) => Some(hit_within(stroke.to, DEPTH_RANGE)? - grabbed),
        None => hit_within(camera.project(point)? + stroke.to - stroke.from, DEPTH_RANGE),
    }
}

fn dial(stroke: &Stroke, pivot: DVec3, axis: DVec3) -> f64 {
    let faces_away = axis.dot(stroke.camera.toward_eye(pivot)) < -1e-9;
    if faces_away { -stroke.winding() } else { stroke.winding() }
}

fn roller(stroke: &Stroke, pivot: DVec3, axis: DVec3, radius_pt: f64) -> f64 {
    let camera = &stroke.camera;
    let on_screen = screen_direction(camera, pivot, axis);
    (stroke.to - stroke.from).dot(on_screen.perp()) * PI / (2.0 * radius_pt)
}

fn ring_plane(stroke: &Stroke, pivot: DVec3, axis: DVec3) -> Option<f64> {
    let [from, to] = [stroke.from, stroke.to].map(|pointer| plane_hit(&stroke.camera, pointer, pivot, axis));
    let angle = from?.cross(to?).dot(axis).atan2(from?.dot(to?));
    // The angle on screen is always within half a turn of this one, and it has counted the full turns.
    Some(angle + ((dial(stroke, pivot, axis) - angle) / TAU).round() * TAU)
}

/// The unit direction on screen in which `direction` leaves `point`; zero when it points at the eye.
pub(crate) fn screen_direction(camera: &Camera, point: DVec3, direction: DVec3) -> DVec2 {
    let toward_eye = camera.toward_eye(point);
    let flat = direction - toward_eye * (direction.dot(camera.forward()) / toward_eye.dot(camera.forward()));
    let flat = DVec2::new(flat.dot(camera.right()), -flat.dot(camera.up()));
    if flat.length() > 1e-6 { flat.normalize_or_zero() } else { DVec2::ZERO }
}

/// The view-space point of a unit ball under `offset`. Near the rim it carries on round the back at a steady rate.
fn on_ball(offset: DVec2) -> DVec3 {
    const RIM: f64 = 0.9;
    let radius = offset.length();
    let polar = (radius.min(RIM).asin() + (radius - RIM).max(0.0) * 1.2).min(PI * 0.99);
    let across = offset.normalize_or_zero() * polar.sin();
    DVec3::new(across.x, -across.y, polar.cos())
}

fn ratio_growth(stroke: &Stroke, reference: &Reference, is_arm: bool) -> f64 {
    let first = reference.first;
    // Once the view has changed, the side on which the arm was pressed means nothing.
    let pressed = if stroke.camera == first.camera { first } else { stroke };
    let outwards = (pressed.from - pressed.centre).normalize_or_zero();
    let reach = |pointer: DVec2| {
        let offset = pointer - stroke.centre;
        offset.length() * if is_arm { fade([0.0, 0.5], outwards.dot(offset.normalize_or_zero())) } else { 1.0 }
    };
    let unit = first.from.distance(first.centre).max(MIN_SCALE_DISTANCE_PT);
    let least_start = if reference.so_far == DVec3::ZERO { MIN_SCALE_DISTANCE_PT } else { 0.0 };
    (reach(stroke.to) - reach(stroke.from).max(least_start)) / unit
}
