//! The properties of a camera's projection.

use std::sync::Arc;

use maquette_scene::{Edit, NodeId, NodeProperties, Scene};

use super::value::field;
use super::value_type::{DISTANCE, choice, number};
use super::{NumberType, PropertyDef, PropertyOwner, PropertyType, PropertyUnit, ensure};
use crate::{LensValues, Refusal};

type CameraProperty = PropertyDef<LensValues>;

const TYPES: PropertyType =
    PropertyType::Choice(&[choice(&["perspective"], "Perspective"), choice(&["orthographic"], "Ortho")]);
const LENGTH: PropertyType = PropertyType::Number(DISTANCE);
const FOV: PropertyType =
    PropertyType::Number(NumberType { unit: PropertyUnit::Angle, min: 0.01, max: 179.0, soft_min: 1.0 });
const FOCAL_LENGTH: PropertyType = number(PropertyUnit::Other(" mm"), 1.0, 5000.0);
const ASPECT: PropertyType = PropertyType::OptionalNumber {
    number: NumberType { unit: PropertyUnit::Factor, soft_min: 0.01, ..DISTANCE },
    initial: LensValues::USUAL_ASPECT,
    absent: "Fits the view",
};
const FAR: PropertyType =
    PropertyType::OptionalNumber { number: DISTANCE, initial: LensValues::USUAL_FAR, absent: "Unlimited" };

const CAMERA: &[CameraProperty] = &[
    CameraProperty::new("type", "Projection", TYPES, field!(|lens| lens.orthographic, [false, true])),
    CameraProperty::new("fov", "Field of view", FOV, field!(|lens| lens.fov_y)).applies(perspective),
    CameraProperty::new(
        "focal-length",
        "Focal length",
        FOCAL_LENGTH,
        field!(|lens| lens.focal_length(), |millimetres| lens.set_focal_length(millimetres)),
    )
    .applies(perspective),
    CameraProperty::new("aspect", "Aspect ratio", ASPECT, field!(|lens| lens.aspect)).applies(perspective),
    CameraProperty::new(
        "width",
        "Width",
        LENGTH,
        field!(|lens| lens.half_width * 2.0, |full: f64| lens.half_width = full * 0.5),
    )
    .applies(orthographic)
    .listed_if(|_| false),
    CameraProperty::new(
        "height",
        "Height",
        LENGTH,
        field!(|lens| lens.half_height * 2.0, |full: f64| lens.half_height = full * 0.5),
    )
    .applies(orthographic)
    .listed_if(|_| false),
    CameraProperty::new("half-width", "Half width", LENGTH, field!(|lens| lens.half_width)).applies(orthographic),
    CameraProperty::new("half-height", "Half height", LENGTH, field!(|lens| lens.half_height)).applies(orthographic),
    CameraProperty::new("near", "Near", number(PropertyUnit::Metres, 0.0, DISTANCE.max), field!(|lens| lens.near))
        .valid_if(has_valid_planes),
    CameraProperty::new("far", "Far", FAR, field!(|lens| lens.far))
        .type_override(|lens| lens.orthographic.then_some(LENGTH))
        .valid_if(has_valid_planes),
];

fn perspective(lens: &LensValues) -> Result<(), &'static str> {
    ensure(!lens.orthographic, "that kind of camera")
}

fn orthographic(lens: &LensValues) -> Result<(), &'static str> {
    ensure(lens.orthographic, "that kind of camera")
}

fn has_valid_planes(lens: &LensValues) -> Result<(), &'static str> {
    ensure(lens.orthographic || lens.near > 0.0, "near must be more than zero for a perspective camera")?;
    ensure(lens.far.is_none_or(|far| lens.near < far), "near must be less than far")
}

impl PropertyOwner for LensValues {
    type Id = NodeId;

    const PROPERTIES: &'static [CameraProperty] = CAMERA;

    fn current(scene: &Scene, id: NodeId) -> Option<Self> {
        scene.get(id)?.details.lens.as_deref().map(Self::of)
    }

    fn source(scene: &Scene, id: NodeId) -> Option<Self> {
        scene.source_node(id)?.lens.as_deref().map(Self::of)
    }

    fn edits(scene: &Scene, changed: Vec<(NodeId, Self)>) -> Result<Vec<Edit>, Refusal> {
        let with_lens = |(id, values): (NodeId, Self)| {
            let lens = Some(Arc::new(values.lens()));
            Some((id, NodeProperties { lens, ..NodeProperties::current(scene, id)? }))
        };
        NodeProperties::edits(scene, changed.into_iter().filter_map(with_lens).collect())
    }

    fn label(scene: &Scene, id: NodeId) -> String {
        scene.label(id)
    }
}
