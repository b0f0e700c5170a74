//! A point of view in pixels: the camera's, or a light's for a shadow map.
//!
//! Perspective depth is reversed and needs no far plane. A float then has the same relative precision at any distance
//! (Reed 2015, "Depth Precision Visualized"), so the near plane can be very close and nothing needs tuning to the
//! scene.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DQuat, DVec2, DVec3, DVec4, IVec3, Mat4, UVec2, Vec2, Vec3};
use maquette_geom::{Aabb, Camera, ClipPlanes, Shading};

use crate::gpu_scene::split_position;
use crate::pixel_rect::PixelRect;
use crate::sampling;

/// The margin round the covered pixels, which is as far as any filter reads beyond them.
const COVERED_MARGIN_PX: f64 = 10.0;
/// The near plane of a perspective view of an ordinary scene, in metres.
const USUAL_NEAR: f64 = 1e-3;
/// Stands in for an infinite distance in shaders.
const MAX_FAR: f64 = 1e30;

#[derive(Clone, Copy, Debug)]
pub(crate) struct View {
    pub(crate) eye: DVec3,
    pub(crate) orientation: DQuat,
    pub(crate) is_perspective: bool,
    /// Metres that a pixel covers, at a distance of one metre.
    pub(crate) pixel_size: f64,
    pub(crate) size: UVec2,
    pub(crate) pixels_per_point: f32,
    pub(crate) near: f64,
    /// The far side of what can be seen.
    pub(crate) far: f64,
    /// A perspective view's far plane. An orthographic view clips at `far`.
    pub(crate) perspective_far: f64,
    /// The pixels that the scene may cover, or of a shadow map those to redraw. Culling and the costly passes leave
    /// the others alone.
    pub(crate) covered: PixelRect,
    pub(crate) shading: Shading,
    /// How far a level of detail may stray from the full mesh.
    pub(crate) error_px: f32,
    /// The sample's number. Every sample but the first is taken off the pixel's centre.
    pub(crate) sample_index: u32,
    /// The world box outside which nothing is drawn.
    pub(crate) section: Option<Aabb>,
    /// The height of the ground that catches shadows, if it is on.
    pub(crate) ground: Option<f64>,
}

/// `View` in `view.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ViewUniform {
    clip_from_eye: Mat4,
    pub(crate) eye_cell: IVec3,
    shading: u32,
    pub(crate) eye_remainder: Vec3,
    pub(crate) perspective: f32,
    pub(crate) right: Vec3,
    pixel_size: f32,
    pub(crate) up: Vec3,
    sample_index: u32,
    pub(crate) forward: Vec3,
    pixels_per_point: f32,
    pub(crate) size_px: Vec2,
    pub(crate) jitter_px: Vec2,
    pub(crate) near: f32,
    pub(crate) far: f32,
    pub(crate) covered_corner: UVec2,
    section_min: Vec3,
    ground_height: f32,
    section_max: Vec3,
    padding: f32,
    pub(crate) covered_end: UVec2,
    tail_padding: UVec2,
}

impl ViewUniform {
    pub(crate) fn pixel_size_at(&self, distance: f32) -> f32 {
        self.pixel_size * if self.perspective > 0.0 { distance } else { 1.0 }
    }
}

impl View {
    /// The camera's view of a picture of `size`, with its planes fitted round `contents` and within `clip`.
    pub(crate) fn of_camera(camera: &Camera, clip: ClipPlanes, size: UVec2, contents: &Aabb, shading: Shading) -> Self {
        let pixels_per_point = f64::from(size.y) / camera.viewport.y.max(1.0);
        let mut view = Self {
            eye: camera.eye,
            orientation: camera.orientation,
            is_perspective: !camera.is_orthographic(),
            pixel_size: camera.metres_per_point_at_depth(1.0) / pixels_per_point,
            size,
            pixels_per_point: pixels_per_point as f32,
            near: 0.0,
            far: 0.0,
            perspective_far: MAX_FAR,
            covered: PixelRect::default(),
            shading,
            error_px: 0.0,
            sample_index: 0,
            section: None,
            ground: None,
        };
        let [nearest, farthest] = view.distances_to(contents);
        if view.is_perspective {
            view.far = farthest.min(clip.far).max(1e-9);
            let near = if clip.near > 0.0 { clip.near } else { (view.far * 1e-5).min(USUAL_NEAR) };
            view.near = near.max(view.far * 1e-9);
            view.perspective_far = clip.far.max(view.near * 1.000_001).min(MAX_FAR);
        } else {
            let margin = 0.01 * (farthest - nearest) + 1e-5 * farthest.abs() + view.pixel_size;
            view.near = (nearest - margin).max(clip.near);
            view.far = (farthest + margin).min(clip.far).max(view.near + 0.01 * margin);
        }
        view.covered = view.rectangle_of(contents, COVERED_MARGIN_PX).unwrap_or_default();
        view
    }

    /// Whether the view shows the final look, with the scene's lights and their shadows.
    pub(crate) fn is_lit(&self) -> bool {
        shading_code(self.shading) == 0
    }

    /// This view without a scene camera's near plane, which must not hide handles that can be grabbed.
    pub(crate) fn unclipped(&self) -> Self {
        Self { near: self.near.min(USUAL_NEAR), ..*self }
    }

    /// How far in front of the eye the nearest and farthest corners of `bounds` lie.
    pub(crate) fn distances_to(&self, bounds: &Aabb) -> [f64; 2] {
        if bounds.is_empty() {
            return [0.0, 1.0];
        }
        let along = Aabb::from_points(bounds.corners().map(|corner| self.along_axes(corner)));
        [along.min.z, along.max.z]
    }

    /// A world point's offset from the eye to the right, upwards and forwards.
    pub(crate) fn along_axes(&self, point: DVec3) -> DVec3 {
        self.orientation.conjugate() * (point - self.eye) * DVec3::new(1.0, 1.0, -1.0)
    }

    pub(crate) fn pixel_size_at(&self, distance: f64) -> f64 {
        self.pixel_size * if self.is_perspective { distance } else { 1.0 }
    }

    /// The pixel of a point given by [`View::along_axes`], in front of the eye.
    pub(crate) fn pixel_of(&self, point: DVec3) -> DVec2 {
        self.size.as_dvec2() * 0.5 + DVec2::new(point.x, -point.y) / self.pixel_size_at(point.z)
    }

    /// The vector from the eye to what `pixel` shows at `distance`, in world axes.
    pub(crate) fn offset_at(&self, pixel: DVec2, distance: f64) -> DVec3 {
        let across = (pixel - self.size.as_dvec2() * 0.5) * self.pixel_size_at(distance);
        self.orientation * DVec3::new(across.x, -across.y, -distance)
    }

    /// The pixels that `bounds` may cover, widened by `margin_px`; `None` when it is out of sight.
    pub(crate) fn rectangle_of(&self, bounds: &Aabb, margin_px: f64) -> Option<PixelRect> {
        if bounds.is_empty() {
            return None;
        }
        let corners = bounds.corners().map(|corner| self.along_axes(corner));
        let behind = corners.iter().filter(|corner| self.is_perspective && corner.z < self.near).count();
        if behind > 0 {
            return (behind < corners.len()).then_some(PixelRect::whole(self.size));
        }
        let pixels = Aabb::from_points(corners.map(|corner| self.pixel_of(corner).extend(0.0)));
        let low = (pixels.min.truncate() - margin_px).floor().as_uvec2();
        let high = (pixels.max.truncate() + margin_px).ceil().as_uvec2().min(self.size);
        PixelRect::between(low, high)
    }

    /// Whether any of `bounds` may lie within the sides of the view.
    pub(crate) fn may_see(&self, bounds: &Aabb) -> bool {
        let outside = |corner: DVec3| {
            let point = self.along_axes(corner);
            let half = (self.size.as_dvec2() * 0.5 + 1.0) * self.pixel_size_at(point.z);
            DVec4::new(point.x, -point.x, point.y, -point.y).cmpgt(DVec4::new(half.x, half.x, half.y, half.y)).bitmask()
        };
        !bounds.is_empty() && bounds.corners().into_iter().fold(u32::MAX, |all, corner| all & outside(corner)) == 0
    }

    fn clip_from_eye(&self, jitter_px: DVec2) -> DMat4 {
        let size = self.size.as_dvec2();
        let scale = 2.0 / (size * self.pixel_size);
        let shift = DVec2::new(-2.0, 2.0) * jitter_px / size;
        let (z_axis, w_axis) = if self.is_perspective {
            let ratio = self.near / (self.perspective_far - self.near);
            (DVec4::new(-shift.x, -shift.y, ratio, -1.0), DVec4::Z * self.near * (1.0 + ratio))
        } else {
            let range = self.far - self.near;
            (DVec4::Z / range, DVec4::new(shift.x, shift.y, self.far / range, 1.0))
        };
        DMat4::from_cols(DVec4::X * scale.x, DVec4::Y * scale.y, z_axis, w_axis)
            * DMat4::from_quat(self.orientation.conjugate())
    }

    pub(crate) fn uniform(&self) -> ViewUniform {
        let jitter_px = sampling::jitter_px(self.sample_index);
        let (eye_cell, eye_remainder) = split_position(self.eye);
        let section = self.section.unwrap_or(Aabb::new(DVec3::NEG_INFINITY, DVec3::INFINITY));
        // A face that lies exactly in a side of the section stays whole.
        let slack = 1e-5 * self.far.abs();
        let from_eye = |point: DVec3| (point - self.eye).clamp(DVec3::splat(-MAX_FAR), DVec3::splat(MAX_FAR)).as_vec3();
        let axis = |local: DVec3| (self.orientation * local).as_vec3();
        ViewUniform {
            clip_from_eye: self.clip_from_eye(jitter_px.as_dvec2()).as_mat4(),
            eye_cell,
            shading: shading_code(self.shading),
            eye_remainder,
            perspective: f32::from(self.is_perspective),
            right: axis(DVec3::X),
            pixel_size: self.pixel_size as f32,
            up: axis(DVec3::Y),
            sample_index: self.sample_index,
            forward: axis(DVec3::NEG_Z),
            pixels_per_point: self.pixels_per_point,
            size_px: self.size.as_vec2(),
            jitter_px,
            near: self.near as f32,
            far: if self.is_perspective { self.perspective_far } else { self.far } as f32,
            covered_corner: self.covered.corner,
            section_min: from_eye(section.min - slack),
            ground_height: (self.ground.unwrap_or_default() - self.eye.y) as f32,
            section_max: from_eye(section.max + slack),
            padding: 0.0,
            covered_end: self.covered.end(),
            tail_padding: UVec2::ZERO,
        }
    }
}

/// The number of a shading mode in `view.wesl`.
fn shading_code(shading: Shading) -> u32 {
    match shading {
        Shading::Albedo => 1,
        Shading::Solid => 2,
        Shading::Wireframe => 3,
        Shading::Normals => 4,
        Shading::XRay => 5,
        Shading::BackFaces => 6,
        _ => 0,
    }
}
