//! Punctual lights and cameras, with the specification's defaults for what is left out.

use std::f64::consts::FRAC_PI_4;
use std::sync::Arc;

use glam::DVec3;
use maquette_scene::{CameraProjection, Light, LightKind};

use super::Reader;
use crate::gltf::tables::Table;
use crate::json::Json;

/// Reads a table of lights or cameras. An entry of an unknown type is `None`.
pub(super) fn read_all<T>(reader: &Reader<'_>, table: Table, read: fn(Json<'_>) -> Option<T>) -> Vec<Option<Arc<T>>> {
    let read = |(index, &text): (usize, &Json<'_>)| {
        let value = read(text).map(Arc::new);
        if value.is_none() {
            reader.wrong_value(table.at(index), "its type is unknown, so it is not shown");
        }
        value
    };
    reader.outline[table].iter().enumerate().map(read).collect()
}

pub(super) fn light(text: Json<'_>) -> Option<Light> {
    let number = |path, default| text.get(path).number().unwrap_or(default);
    let kind = match &*text.get("type").string()? {
        "directional" => LightKind::Directional,
        "point" => LightKind::Point,
        "spot" => LightKind::Spot {
            inner_angle: number("spot/innerConeAngle", 0.0),
            outer_angle: number("spot/outerConeAngle", FRAC_PI_4),
        },
        _ => return None,
    };
    let color = text.get("color").numbers().map_or(DVec3::ONE, DVec3::from);
    Some(Light { kind, color, intensity: number("intensity", 1.0), range: positive(text.get("range")) })
}

pub(in crate::gltf) fn lens(text: Json<'_>) -> Option<CameraProjection> {
    let kind = text.get("type").string()?;
    let value = |key| text.get(&kind).get(key);
    match &*kind {
        "perspective" => Some(CameraProjection::Perspective {
            fov_y: positive(value("yfov")).unwrap_or(FRAC_PI_4),
            aspect: positive(value("aspectRatio")),
            near: positive(value("znear")).unwrap_or(0.1),
            far: positive(value("zfar")),
        }),
        "orthographic" => Some(CameraProjection::Orthographic {
            half_width: value("xmag").number().unwrap_or(1.0),
            half_height: value("ymag").number().unwrap_or(1.0),
            near: value("znear").number().unwrap_or(0.0),
            far: positive(value("zfar")).unwrap_or(100.0),
        }),
        _ => None,
    }
}

fn positive(value: Json<'_>) -> Option<f64> {
    value.number().filter(|&number| number > 0.0)
}
