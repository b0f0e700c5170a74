//! Cameras and lights. ufbx has turned their nodes so that they point down -Z.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::Vec3;
use gltf::json::camera::{self, Orthographic, Perspective};
use gltf::json::extensions::scene::khr_lights_punctual::{self as punctual, KhrLightsPunctual, Spot};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Camera, Index};
use ufbx::{Exporter, LightType};

use super::convert;
use crate::builder::GltfBuilder;

/// FBX intensities have no unit. A point light of 100% is taken to light white to white at this distance in metres.
const NOMINAL_DISTANCE: f32 = 2.0;

pub(super) fn camera(scene: &ufbx::Scene, source: &ufbx::Camera, builder: &mut GltfBuilder<'_>) -> Index<Camera> {
    let positive = |value: f64| Some(value as f32).filter(|value| value.is_normal() && *value > 0.0);
    // Where the nodes took the change of unit, the clipping planes still have the file's.
    let znear = positive(source.near_plane * scene.metadata.root_scale).unwrap_or(0.01).min(1e30);
    let zfar = positive(source.far_plane * scene.metadata.root_scale).filter(|&far| far > znear);
    let mut camera = Camera {
        name: Some(source.element.name.to_string()).filter(|name| !name.is_empty()),
        type_: Valid(camera::Type::Perspective),
        perspective: None,
        orthographic: None,
        extensions: None,
        extras: None,
    };
    if source.projection_mode == ufbx::ProjectionMode::Orthographic {
        let size = source.orthographic_size;
        let [xmag, ymag] = [size.x, size.y].map(|side| positive(side / 2.0).unwrap_or(1.0));
        let zfar = zfar.unwrap_or(znear * 1e5);
        camera.type_ = Valid(camera::Type::Orthographic);
        camera.orthographic = Some(Orthographic { xmag, ymag, znear, zfar, extensions: None, extras: None });
    } else {
        let yfov = positive(source.field_of_view_deg.y.to_radians()).filter(|&angle| angle < PI).unwrap_or(FRAC_PI_4);
        let aspect_ratio = positive(source.field_of_view_tan.x / source.field_of_view_tan.y);
        camera.perspective = Some(Perspective { aspect_ratio, yfov, znear, zfar, extensions: None, extras: None });
    }
    builder.root.push(camera)
}

pub(super) fn light(
    scene: &ufbx::Scene,
    source: &ufbx::Light,
    name: &str,
    builder: &mut GltfBuilder<'_>,
) -> KhrLightsPunctual {
    let kind = match source.type_ {
        LightType::Directional => punctual::Type::Directional,
        LightType::Spot => punctual::Type::Spot,
        LightType::Point => punctual::Type::Point,
        LightType::Area | LightType::Volume => {
            builder.warn(name, "an area or volume light became a point light");
            punctual::Type::Point
        }
    };
    // Blender writes its own values: irradiance for a sun, and otherwise the power over the whole sphere.
    let is_from_blender = matches!(scene.metadata.exporter, Exporter::BlenderBinary | Exporter::BlenderAscii);
    let unit = match (kind, is_from_blender) {
        (punctual::Type::Directional, true) => 1.0,
        (punctual::Type::Directional, false) => PI,
        (_, true) => 1.0 / (4.0 * PI),
        (_, false) => PI * NOMINAL_DISTANCE * NOMINAL_DISTANCE,
    };
    let color = convert::scale(&source.color).max(Vec3::ZERO);
    let brightest = color.max_element().max(1.0);
    let intensity =
        Some(source.intensity as f32 * brightest * unit).filter(|value| value.is_finite() && source.cast_light);
    let half_angle = |degrees: f64| (degrees as f32 / 2.0).to_radians();
    let outer =
        Some(half_angle(source.outer_angle)).filter(|&angle| angle > 1e-3).unwrap_or(FRAC_PI_4).min(FRAC_PI_2 - 1e-6);
    let inner = Some(half_angle(source.inner_angle)).filter(|&angle| angle > 0.0).unwrap_or(0.0).min(outer * 0.99);
    let light = punctual::Light {
        name: Some(name.to_owned()),
        type_: Valid(kind),
        color: (color / brightest).to_array(),
        intensity: intensity.unwrap_or(0.0).max(0.0),
        range: None,
        spot: (kind == punctual::Type::Spot).then_some(Spot { inner_cone_angle: inner, outer_cone_angle: outer }),
        extensions: None,
        extras: None,
    };
    builder.use_extension("KHR_lights_punctual");
    let all = builder.root.extensions.get_or_insert_default().khr_lights_punctual.get_or_insert_default();
    KhrLightsPunctual { light: Index::push(&mut all.lights, light) }
}
