//! Chooses the grid's plane and spacing for a view. It is drawn by the tone mapping pass, so that it is anti-aliased
//! together with the edges that hide it.

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Vec2, Vec4};
use maquette_geom::Color;

use crate::light::linear;
use crate::view::View;

/// At the middle of the view, the finest lines have faded out when they are this close together.
const FINEST_PT: f64 = 7.0;
const AXIS_OPACITY: f32 = 0.55;

/// `Grid` in `grid.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct GridUniform {
    axes: [Vec4; 3],
    colors: [Vec4; 2],
    wrapped_eye: Vec2,
    spacing: f32,
    fade: f32,
}

impl GridUniform {
    pub(super) fn new(view: &View) -> Self {
        // An orthographic side view would see the ground edge on, so it gets a grid that faces it.
        let facing = (view.orientation * DVec3::Z).abs();
        let is_axis_view = !view.is_perspective && facing.max_element() > 0.9999;
        let normal = if is_axis_view { facing.max_position() } else { 1 };
        let [u, v] = [(normal + 1) % 3, (normal + 2) % 3];

        let distance = view.eye[normal].abs() / facing[normal].max(0.3);
        let decades = (view.pixel_size_at(distance) * f64::from(view.pixels_per_point) * FINEST_PT).max(1e-7).log10();
        let spacing = 10_f64.powf(decades.ceil());
        let mut axes = [u, v, normal].map(|axis| DVec3::AXES[axis].extend(view.eye[axis]).as_vec4());
        if is_axis_view {
            // Behind everything, as graph paper is.
            axes[2].w = (view.orientation * DVec3::Z * view.far)[normal] as f32;
        }
        Self {
            axes,
            colors: [u, v].map(|axis| linear(Color::AXES[axis].mix(Color::hex(0x60_60_60), 0.2)).extend(AXIS_OPACITY)),
            wrapped_eye: (DVec2::new(view.eye[u], view.eye[v]) % (100.0 * spacing)).as_vec2(),
            spacing: spacing as f32,
            fade: (1.0 + decades - decades.ceil()) as f32,
        }
    }
}
