//! The properties of a light, in glTF's physical units.

use std::sync::Arc;

use glam::DVec3;
use maquette_scene::{Edit, NodeId, NodeProperties, Scene};

use super::value::field;
use super::value_type::{DISTANCE, choice, number};
use super::{NumberType, PropertyDef, PropertyOwner, PropertyType, PropertyUnit, ensure};
use crate::LightType::{Point, Spot, Sun};
use crate::values::temperature::{KELVIN_RANGE, color_of_temperature, temperature_of_color};
use crate::{LightValues, Refusal};

type LightProperty = PropertyDef<LightValues>;

const TYPES: PropertyType = PropertyType::Choice(&[
    choice(&["point"], "Point"),
    choice(&["spot"], "Spot"),
    choice(&["sun", "directional"], "Sun"),
]);
const CANDELA: PropertyType = number(PropertyUnit::Other(" cd"), 0.0, 1e12);
const LUX: PropertyType = number(PropertyUnit::Other(" lux"), 0.0, 1e12);
const RANGE: PropertyType = PropertyType::OptionalNumber { number: DISTANCE, initial: 10.0, absent: "Unlimited" };
const TEMPERATURE: PropertyType = PropertyType::OptionalNumber {
    number: NumberType {
        unit: PropertyUnit::Other(" K"),
        min: KELVIN_RANGE[0],
        max: KELVIN_RANGE[1],
        soft_min: KELVIN_RANGE[0],
    },
    initial: 3200.0,
    absent: "By colour",
};
const OTHER_KIND: &str = "that kind of light";

const LIGHT: &[LightProperty] = &[
    LightProperty::new("type", "Type", TYPES, field!(|light| light.kind, [Point, Spot, Sun])),
    LightProperty::new("color", "Colour", PropertyType::Color, field!(|light| light.color)),
    LightProperty::new(
        "temperature",
        "Temperature",
        TEMPERATURE,
        field!(|light| temperature_of_color(light.color), |kelvin: Option<f64>| light.color =
            kelvin.map_or(DVec3::ONE, color_of_temperature)),
    ),
    LightProperty::new("intensity", "Intensity", CANDELA, field!(|light| light.intensity))
        .type_override(|light| (light.kind == Sun).then_some(LUX)),
    LightProperty::new("range", "Range", RANGE, field!(|light| light.range))
        .applies(|light| ensure(light.kind != Sun, OTHER_KIND)),
    LightProperty::new(
        "inner-angle",
        "Inner angle",
        number(PropertyUnit::Angle, 0.0, 90.0),
        field!(|light| light.inner_angle),
    )
    .applies(|light| ensure(light.kind == Spot, OTHER_KIND))
    .valid_if(|light| ensure(light.inner_angle <= light.outer_angle, "inner-angle must not exceed outer-angle")),
    LightProperty::new(
        "outer-angle",
        "Outer angle",
        number(PropertyUnit::Angle, 0.1, 90.0),
        field!(|light| light.outer_angle),
    )
    .applies(|light| ensure(light.kind == Spot, OTHER_KIND)),
];

impl PropertyOwner for LightValues {
    type Id = NodeId;

    const PROPERTIES: &'static [LightProperty] = LIGHT;

    fn current(scene: &Scene, id: NodeId) -> Option<Self> {
        scene.get(id)?.details.light.as_deref().map(Self::of)
    }

    fn source(scene: &Scene, id: NodeId) -> Option<Self> {
        scene.source_node(id)?.light.as_deref().map(Self::of)
    }

    fn edits(scene: &Scene, changed: Vec<(NodeId, Self)>) -> Result<Vec<Edit>, Refusal> {
        let with_light = |(id, values): (NodeId, Self)| {
            let light = Some(Arc::new(values.light()));
            Some((id, NodeProperties { light, ..NodeProperties::current(scene, id)? }))
        };
        NodeProperties::edits(scene, changed.into_iter().filter_map(with_light).collect())
    }

    fn label(scene: &Scene, id: NodeId) -> String {
        scene.label(id)
    }
}
