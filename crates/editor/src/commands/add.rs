//! Commands that add a node.

use maquette_gizmo::Unit;
use maquette_scene::Shape;

use super::{Command, Parameter};
use crate::LightType;
use crate::operations::add::{add_camera, add_empty, add_light, add_shape, light_position};

const SIZE: &[Parameter] = &[Parameter::number("Size", Unit::Length, "1")];

pub(super) const ADD: &[Command] = &[
    Command::on_document("add-empty", "Add empty", "Add an empty node at the 3D cursor.", |document, _| {
        add_empty(document)
    }),
    Command::on_document("add-cube", "Add cube", "Add a cube at the 3D cursor.", |document, given| {
        add_shape(document, Shape::Cube, given.number("Size"))
    })
    .adjusts(SIZE),
    Command::on_document("add-sphere", "Add sphere", "Add a sphere at the 3D cursor.", |document, given| {
        add_shape(document, Shape::Sphere, given.number("Size"))
    })
    .adjusts(SIZE),
    Command::on_document("add-cylinder", "Add cylinder", "Add a cylinder at the 3D cursor.", |document, given| {
        add_shape(document, Shape::Cylinder, given.number("Size"))
    })
    .adjusts(SIZE),
    Command::on_document("add-cone", "Add cone", "Add a cone at the 3D cursor.", |document, given| {
        add_shape(document, Shape::Cone, given.number("Size"))
    })
    .adjusts(SIZE),
    Command::on_document("add-plane", "Add plane", "Add a level square at the 3D cursor.", |document, given| {
        add_shape(document, Shape::Plane, given.number("Size"))
    })
    .adjusts(SIZE),
    Command::on_document("add-torus", "Add torus", "Add a ring at the 3D cursor.", |document, given| {
        add_shape(document, Shape::Torus, given.number("Size"))
    })
    .adjusts(SIZE),
    Command::on_document("add-point-light", "Add point light", "Add a bulb above the 3D cursor.", |document, given| {
        add_light(document, LightType::Point, given.vector("X"))
    })
    .adjusts(Parameter::POSITION)
    .suggests(|context| light_position(&context.document)),
    Command::on_document(
        "add-spot-light",
        "Add spot light",
        "Add a spot above the 3D cursor, shining down.",
        |document, given| add_light(document, LightType::Spot, given.vector("X")),
    )
    .adjusts(Parameter::POSITION)
    .suggests(|context| light_position(&context.document)),
    Command::on_document("add-sun", "Add sun", "Add a directional light.", |document, given| {
        add_light(document, LightType::Sun, given.vector("X"))
    })
    .adjusts(Parameter::POSITION)
    .suggests(|context| light_position(&context.document)),
    Command::new("add-camera", "Add camera", "Add a camera that sees what the viewport does.", |context, _| {
        let view = context.camera();
        let distance = context.shown_orbit().distance;
        add_camera(&mut context.document, &view, distance)
    }),
];
