//! The properties of a light, in glTF's physical units.

use std::sync::Arc;

use maquette_scene::{Edit, NodeId, NodeProperties, Scene};

use super::value::field;
use super::value_type::{DISTANCE, choice, number};
use super::{PropertyDef, PropertyOwner, PropertyType, PropertyUnit, ensure};
use crate::LightType::{Point, Spot, Sun};
use crate::{LightValues, Refusal};

type Def = PropertyDef<LightValues>;

const TYPES: PropertyType = PropertyType::Choice(&[
    choice(&["point"], "Point"),
    choice(&["spot"], "Spot"),
    choice(&["sun", "directional"], "Sun"),
]);
const CANDELA: PropertyType = number(PropertyUnit::Other(" cd"), 0.0, 1e12);
const LUX: PropertyType = number(PropertyUnit::Other(" lux"), 0.0, 1e12);
const RANGE: PropertyType = PropertyType::OptionalNumber { number: DISTANCE, initial: 10.0, absent: "Unlimited" };
const OTHER_KIND: &str = "that kind of light";

const LIGHT: &[Def] = &[
    Def::new("type", "Type", TYPES, field!(|light| light.kind, [Point, Spot, Sun])),
    Def::new("color", "Colour", PropertyType::Color, field!(|light| light.color)),
    Def::new("intensity", "Intensity", CANDELA, field!(|light| light.intensity))
        .type_override(|light| (light.kind == Sun).then_some(LUX)),
    Def::new("range", "Range", RANGE, field!(|light| light.range))
        .applies(|light| ensure(light.kind != Sun, OTHER_KIND)),
    Def::new("inner-angle", "Inner angle", number(PropertyUnit::Angle, 0.0, 90.0), field!(|light| light.inner_angle))
        .applies(|light| ensure(light.kind == Spot, OTHER_KIND))
        .valid_if(|light| ensure(light.inner_angle <= light.outer_angle, "inner-angle must not exceed outer-angle")),
    Def::new("outer-angle", "Outer angle", number(PropertyUnit::Angle, 0.1, 90.0), field!(|light| light.outer_angle))
        .applies(|light| ensure(light.kind == Spot, OTHER_KIND)),
];

impl PropertyOwner for LightValues {
    type Id = NodeId;

    const PROPERTIES: &'static [Def] = LIGHT;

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
