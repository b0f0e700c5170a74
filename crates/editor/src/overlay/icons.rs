//! Icons for the nodes that have no geometry to click: lights, cameras and empties.

use std::f64::consts::TAU;

use glam::{DMat3, DVec2, DVec3};
use maquette_geom::{Aabb, Camera, Color, Depth, DrawList, Shapes};
use maquette_scene::{CameraProjection, Light, LightKind, NodeId};

use super::{ACTIVE, INK, SELECTED, billboard};
use crate::context::Context;
use crate::document::anchor::local_axes;
use crate::{LensValues, Viewport};

const PLAIN: Color = Color::hex(0xc9_ce_d6);
/// With more icons than this, only the selected ones and the first of the rest are shown.
const MAX_ICONS: usize = 600;
const WIDTH_PT: f32 = 1.25;
/// How long a selected light with no range is drawn.
pub(crate) const UNLIMITED_RANGE_PT: f64 = 190.0;
/// How far ahead of a selected camera its picture is drawn, and at most its far plane.
pub(crate) const FRAME_DISTANCE_PT: f64 = 170.0;
pub(crate) const MAX_FAR_PT: f64 = 300.0;

pub(crate) fn shown_icons(context: &Context, viewport: &Viewport) -> Vec<NodeId> {
    if !viewport.display.icons {
        return Vec::new();
    }
    let nodes = context.document.icon_nodes();
    let through = viewport.looking_through(&context.document.scene);
    // `KHR_node_visibility` does not affect cameras.
    let is_unhidden_camera =
        |id| context.document.scene[id].details.lens.is_some() && !context.document.scene.is_hidden(id);
    let has_icon = |id| context.document.scene.is_visible(id) || is_unhidden_camera(id);
    let is_cut_away = |id| {
        let is_outside = |section: Aabb| section.including(context.document.scene.world(id).translation) != section;
        context.document.scene.section().is_some_and(is_outside) && !context.document.selection.contains(id)
    };
    let visible = nodes.iter().copied().filter(|&id| has_icon(id) && !is_cut_away(id) && Some(id) != through);
    let kept = visible.enumerate().filter(|&(at, id)| at < MAX_ICONS || context.document.selection.contains(id));
    kept.map(|(_, id)| id).take(2 * MAX_ICONS).collect()
}

pub(super) fn paint_icons(context: &Context, viewport: &Viewport, camera: &Camera, list: &mut DrawList) {
    let shapes = list.layer_mut(Depth::DimmedWhenHidden);
    for id in shown_icons(context, viewport) {
        let is_selected = context.document.selection.contains(id);
        let color = match is_selected {
            true if context.document.selection.active() == Some(id) => ACTIVE,
            true => SELECTED,
            false if viewport.hover.node == Some(id) => Color::WHITE,
            false => PLAIN.faded(0.85),
        };
        let centre = context.document.scene.world(id).translation;
        let point = camera.metres_per_point(centre);
        if point.is_nan() || point <= 0.0 {
            continue;
        }
        let icon = Icon { camera, centre, axes: local_axes(&context.document.scene, id), point, color, is_selected };
        let details = &context.document.scene[id].details;
        if let Some(light) = &details.light {
            icon.light(light, shapes);
        }
        if let Some(lens) = &details.lens {
            icon.camera(lens, shapes);
        }
        if details.light.is_none() && details.lens.is_none() {
            (0..3).map(|axis| icon.axes.col(axis) * point * 11.0).for_each(|arm| icon.stroke(-arm, arm, shapes));
        }
    }
}

struct Icon<'a> {
    camera: &'a Camera,
    centre: DVec3,
    axes: DMat3,
    /// The metres that one point on screen covers at the centre.
    point: f64,
    color: Color,
    /// Whether the node is selected, and so also shows its range or frustum.
    is_selected: bool,
}

impl Icon<'_> {
    /// A line between two offsets from the centre, on a dark one so that it shows against anything.
    fn stroke(&self, from: DVec3, to: DVec3, shapes: &mut Shapes) {
        shapes.line(self.centre + from, self.centre + to, WIDTH_PT + 1.25, INK.faded(0.45));
        shapes.line(self.centre + from, self.centre + to, WIDTH_PT, self.color);
    }

    fn light(&self, light: &Light, shapes: &mut Shapes) {
        let Some(across) = billboard(self.camera, self.centre) else { return };
        let [red, green, blue] = light.color.to_array().map(|part| part.max(0.0).powf(1.0 / 2.2) as f32);
        shapes.dot(self.centre, 5.75, INK);
        shapes.dot(self.centre, 4.25, Color([red, green, blue, 1.0]));
        for way in (0..8).map(|ray| DVec2::from_angle(f64::from(ray) * TAU / 8.0)) {
            self.stroke(across(way * 7.5), across(way * 11.0), shapes);
        }
        let forward = -self.axes.z_axis;
        let faint = self.color.faded(0.55);
        match light.kind {
            LightKind::Directional => self.stroke(forward * self.point * 14.0, forward * self.point * 70.0, shapes),
            LightKind::Point => {
                if let Some(range) = light.range.filter(|_| self.is_selected) {
                    for [x, y] in [[DVec3::X, DVec3::Y], [DVec3::Y, DVec3::Z], [DVec3::Z, DVec3::X]] {
                        shapes.ring(self.centre, x * range, y * range, 1.0, faint);
                    }
                }
            }
            LightKind::Spot { inner_angle, outer_angle } => {
                let length = if self.is_selected {
                    light.range.unwrap_or(self.point * UNLIMITED_RANGE_PT)
                } else {
                    self.point * 36.0
                };
                let (x, y) = forward.any_orthonormal_pair();
                let mut rim = |angle: f64, color: Color| {
                    let radius = length * angle.sin();
                    let middle = self.centre + forward * length * angle.cos();
                    shapes.ring(middle, x * radius, y * radius, WIDTH_PT, color);
                    [x, y, -x, -y].map(|way| middle + way * radius)
                };
                if self.is_selected {
                    rim(inner_angle, faint.faded(0.6));
                }
                rim(outer_angle, self.color).into_iter().for_each(|end| shapes.line(self.centre, end, 1.0, faint));
            }
        }
    }

    fn camera(&self, lens: &CameraProjection, shapes: &mut Shapes) {
        // The half size of the picture at a distance is `base + spread * distance`.
        let (base, spread, near, far) = match *lens {
            CameraProjection::Perspective { fov_y, aspect, near, far } => (
                DVec2::ZERO,
                DVec2::new(aspect.unwrap_or(LensValues::USUAL_ASPECT), 1.0) * (fov_y * 0.5).tan(),
                near,
                far,
            ),
            CameraProjection::Orthographic { half_width, half_height, near, far } => {
                (DVec2::new(half_width, half_height), DVec2::ZERO, near, Some(far))
            }
        };
        let rectangle = |half: DVec2, distance: f64| {
            [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)]
                .map(|(x, y)| self.axes * DVec3::new(x * half.x, y * half.y, -distance))
        };
        let shape = (base + spread).abs().normalize_or(DVec2::ONE) * self.point * 22.0;
        let depth = (shape.y / spread.y).clamp(self.point * 10.0, self.point * 44.0);
        let corners = rectangle(shape, depth);
        for (index, corner) in corners.into_iter().enumerate() {
            self.stroke(DVec3::ZERO, corner, shapes);
            self.stroke(corner, corners[(index + 1) % 4], shapes);
        }
        let top = [(-0.55, 1.15), (0.55, 1.15), (0.0, 1.9)]
            .map(|(x, y)| self.centre + self.axes * DVec3::new(x * shape.x, y * shape.y, -depth));
        shapes.fill(&top, self.color.faded(0.6));
        shapes.outline(&top, 1.0, self.color);
        if self.is_selected {
            let far = far.unwrap_or(f64::INFINITY).min(self.point * MAX_FAR_PT).max(near);
            let [near, far] = [near, far]
                .map(|distance| rectangle(base + spread * distance, distance).map(|corner| self.centre + corner));
            let faint = self.color.faded(0.45);
            let ahead = self.point * FRAME_DISTANCE_PT;
            let frame = rectangle(base + spread * ahead, ahead).map(|corner| self.centre + corner);
            shapes.outline(&frame, WIDTH_PT, self.color.faded(0.8));
            [near, far].iter().for_each(|corners| shapes.outline(corners, 1.0, faint));
            near.into_iter().zip(far).for_each(|(from, to)| shapes.line(from, to, 1.0, faint));
        }
    }
}
