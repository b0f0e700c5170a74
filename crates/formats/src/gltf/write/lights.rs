//! Lights and cameras. Each is listed as paths and values, so that a change is the entries that differ.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::DVec3;
use maquette_scene::{AssetNode, CameraProjection, Light, LightKind, NodeProperties};

use super::Export;
use crate::gltf::extensions::NODE_LIGHT;
use crate::gltf::tables::Table;
use crate::json::{self, number, string};

type JsonFields = Vec<(&'static str, Option<String>)>;

/// The least that a value which glTF wants above zero is written as.
const TINY: f64 = 1e-6;

impl Export<'_> {
    pub(super) fn write_lights_and_cameras(&mut self) {
        self.write_kind(Table::Lights, NODE_LIGHT, |source| &source.light, |details| &details.light, light_fields);
        self.write_kind(Table::Cameras, "camera", |source| &source.lens, |details| &details.lens, lens_fields);
    }

    fn write_kind<T: PartialEq>(
        &mut self,
        table: Table,
        path: &str,
        of_source: fn(&AssetNode) -> &Option<Arc<T>>,
        of_node: fn(&NodeProperties) -> &Option<Arc<T>>,
        fields: fn(&T) -> JsonFields,
    ) {
        let mut wanted = Vec::new();
        for &id in &self.plan.nodes {
            let old = self.scene.source_node(id).and_then(|source| of_source(source).as_deref());
            let node = self.plan.index(id);
            let new = of_node(&self.scene[id].details).as_deref();
            match new {
                _ if new == old => {}
                None => {
                    self.released
                        .extend(self.draft[Table::Nodes].get(node).get(path).index().map(|index| (table, index)));
                    self.draft[Table::Nodes].remove(node, path);
                }
                Some(new) => {
                    let named = json::put("{}", "name", self.scene[id].name().map(string));
                    let text = if old.is_some() { self.element_of(node, path, table) } else { &named };
                    wanted.push((node, patch(text, &old.map(fields).unwrap_or_default(), &fields(new))));
                }
            }
        }
        self.give(table, path, wanted);
    }
}

fn patch(text: &str, old: &JsonFields, new: &JsonFields) -> String {
    let changed = new.iter().filter(|field| !old.contains(field));
    changed.fold(text.to_owned(), |text, (path, value)| json::put(&text, path, value.as_ref()))
}

fn light_fields(light: &Light) -> JsonFields {
    let (kind, cone) = match light.kind {
        LightKind::Directional => ("directional", vec![("spot", None)]),
        LightKind::Point => ("point", vec![("spot", None)]),
        LightKind::Spot { inner_angle, outer_angle } => {
            let outer = outer_angle.clamp(2.0 * TINY, FRAC_PI_2);
            let inner = inner_angle.clamp(0.0, outer - TINY);
            ("spot", vec![("spot/innerConeAngle", Some(number(inner))), ("spot/outerConeAngle", Some(number(outer)))])
        }
    };
    let range = light.range.filter(|&range| range > 0.0 && range.is_finite() && light.kind != LightKind::Directional);
    let common = [
        ("type", Some(string(kind))),
        ("color", Some(json::numbers(light.color.clamp(DVec3::ZERO, DVec3::ONE).as_ref()))),
        ("intensity", Some(number(light.intensity.max(0.0)))),
        ("range", range.map(number)),
    ];
    common.into_iter().chain(cone).collect()
}

pub(super) fn lens_fields(lens: &CameraProjection) -> JsonFields {
    match *lens {
        CameraProjection::Perspective { fov_y, aspect, near, far } => vec![
            ("type", Some(string("perspective"))),
            ("orthographic", None),
            ("perspective/yfov", Some(number(fov_y.max(TINY)))),
            ("perspective/znear", Some(number(near.max(TINY)))),
            ("perspective/zfar", far.filter(|far| far.is_finite()).map(|far| number(far.max(near.max(TINY) + TINY)))),
            ("perspective/aspectRatio", aspect.filter(|&aspect| aspect > 0.0).map(number)),
        ],
        CameraProjection::Orthographic { half_width, half_height, near, far } => vec![
            ("type", Some(string("orthographic"))),
            ("perspective", None),
            ("orthographic/xmag", Some(number(non_zero(half_width)))),
            ("orthographic/ymag", Some(number(non_zero(half_height)))),
            ("orthographic/znear", Some(number(near.max(0.0)))),
            ("orthographic/zfar", Some(number(far.max(near.max(0.0) + TINY)))),
        ],
    }
}

fn non_zero(value: f64) -> f64 {
    if value == 0.0 { TINY } else { value }
}
