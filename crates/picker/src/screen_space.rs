//! A camera's view about one spot on screen, as an affine space.
//!
//! In this space Z is depth, and X and Y are the offset in points from the spot, multiplied by the perspective
//! divisor. Putting off the division keeps lines straight and boxes conservative, even where they pass behind the eye.

use glam::{DAffine3, DMat3, DVec2, DVec3, Vec3Swizzles};
use maquette_geom::{Aabb, Camera, ClipPlanes};

use crate::tree::MISS;

pub(crate) struct ScreenSpace {
    pub(crate) from_world: DAffine3,
    pub(crate) clip: ClipPlanes,
    is_orthographic: bool,
}

impl ScreenSpace {
    pub(crate) fn new(camera: &Camera, clip: ClipPlanes, spot: DVec2) -> Self {
        let is_orthographic = camera.is_orthographic();
        let offset = (spot - camera.viewport * 0.5).extend(0.0);
        let (lean, shift) = if is_orthographic { (DVec3::ZERO, offset) } else { (offset, DVec3::ZERO) };
        let scale = camera.metres_per_point_at_depth(1.0).recip();
        let from_view = DMat3::from_cols(DVec3::X * scale, DVec3::NEG_Y * scale, lean - DVec3::Z);
        let linear = from_view * DMat3::from_quat(camera.orientation.conjugate());
        Self {
            from_world: DAffine3::from_mat3_translation(linear, -(linear * camera.eye) - shift),
            clip,
            is_orthographic,
        }
    }

    /// The perspective divisor, which is positive in front of the eye.
    pub(crate) fn divisor(&self, point: DVec3) -> f64 {
        if self.is_orthographic { 1.0 } else { point.z }
    }

    /// How many points from the spot `point` is drawn; infinite behind the eye.
    pub(crate) fn distance_pt(&self, point: DVec3) -> f64 {
        let divisor = self.divisor(point);
        if divisor > 0.0 { point.xy().length() / divisor } else { MISS }
    }

    /// A lower bound on [`ScreenSpace::distance_pt`] over a box. It is infinite for a box that is clipped.
    pub(crate) fn box_distance_pt(&self, bounds: &Aabb) -> f64 {
        if self.clip.overlaps(bounds.min.z, bounds.max.z) { self.distance_pt(Self::closest_case(bounds)) } else { MISS }
    }

    /// The part of a line between the clip planes, as fractions of the way from `from` to `to`.
    pub(crate) fn clip_line(&self, from: DVec3, to: DVec3) -> Option<[f64; 2]> {
        let fraction = |end: DVec3, unclipped: f64| {
            let depth = end.z.max(self.clip.near).min(self.clip.far);
            if depth == end.z { unclipped } else { (depth - from.z) / (to.z - from.z) }
        };
        self.clip.overlaps(from.z.min(to.z), from.z.max(to.z)).then(|| [fraction(from, 0.0), fraction(to, 1.0)])
    }

    /// The point, perhaps outside `bounds`, that is drawn no further from the spot on either axis than any inside.
    pub(crate) fn closest_case(bounds: &Aabb) -> DVec3 {
        bounds.min.xy().max(-bounds.max.xy()).max(DVec2::ZERO).extend(bounds.max.z)
    }

    /// The share of the way from `from` to `to` at which a line is drawn nearest to the spot.
    pub(crate) fn nearest_share(&self, from: DVec3, to: DVec3) -> f64 {
        let heading = to.xy() * self.divisor(from) - from.xy() * self.divisor(to);
        let foot = from.xy().dot(heading) / (from - to).xy().dot(heading);
        let nearer_end = if from.z <= to.z { 0.0 } else { 1.0 };
        let shares = [nearer_end, 1.0 - nearer_end, foot].into_iter().filter(|share| (0.0..=1.0).contains(share));
        let distance = |share: &f64| self.distance_pt(from.lerp(to, *share));
        shares.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0.0)
    }
}
