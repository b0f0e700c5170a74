//! The lengths of cameras and lights. glTF ignores a node's scale for them, so scaling a model must rewrite them.

use std::sync::Arc;

use glam::DMat3;
use maquette_geom::round_significant;
use maquette_scene::{CameraProjection, Edit, NodeId, NodeProperties, Scene};

pub(crate) fn has_light_or_camera(scene: &Scene, id: NodeId) -> bool {
    scene[id].details.light.is_some() || scene[id].details.lens.is_some()
}

/// Whether the node has a camera, or a light with a range.
pub(crate) fn has_ranges(details: &NodeProperties) -> bool {
    details.lens.is_some() || details.light.as_ref().is_some_and(|light| light.range.is_some())
}

/// Whether the node is only a light, a camera or an empty, and so no model.
pub(crate) fn is_bare(scene: &Scene, id: NodeId) -> bool {
    scene.children(id).is_empty() && scene.mesh(id).is_none()
}

/// The factor by which `linear` changes every length. `None` if that is 1, or 0, or differs between directions.
pub(crate) fn uniform_scale(linear: DMat3) -> Option<f64> {
    let factor = linear.x_axis.length();
    let unit = linear * factor.recip();
    let is_uniform = (unit.transpose() * unit).abs_diff_eq(DMat3::IDENTITY, 1e-9);
    (is_uniform && (factor - 1.0).abs() > 1e-12).then_some(factor)
}

/// The edit that multiplies a node's clip planes, orthographic size and light range by `factor`.
pub(crate) fn scale_ranges(id: NodeId, details: &NodeProperties, factor: f64) -> Edit {
    let scale = |length: &mut f64| *length = round_significant(*length * factor);
    let mut details = details.clone();
    if let Some(light) = &mut details.light {
        Arc::make_mut(light).range.iter_mut().for_each(scale);
    }
    match details.lens.as_mut().map(Arc::make_mut) {
        Some(CameraProjection::Perspective { near, far, .. }) => [near].into_iter().chain(far).for_each(scale),
        Some(CameraProjection::Orthographic { half_width, half_height, near, far }) => {
            [half_width, half_height, near, far].into_iter().for_each(scale);
        }
        None => {}
    }
    Edit::Details(id, Box::new(details))
}
