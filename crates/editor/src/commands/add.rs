//! Commands that add a node.

use maquette_gizmo::Unit;
use maquette_scene::Shape;

use super::{Command, Parameter};
use crate::LightType;
use crate::operations::light_position;

const SIZE: &[Parameter] = &[Parameter::number("Size", Unit::Length, "1")];

pub(super) const ADD: &[Command] = &[
    Command::new("add-empty", "Add empty", "Add an empty node at the 3D cursor.", |editor, _| editor.add_empty()),
    Command::new("add-cube", "Add cube", "Add a cube at the 3D cursor.", |editor, given| {
        editor.add_shape(Shape::Cube, given.number(0))
    })
    .adjusts(SIZE),
    Command::new("add-sphere", "Add sphere", "Add a sphere at the 3D cursor.", |editor, given| {
        editor.add_shape(Shape::Sphere, given.number(0))
    })
    .adjusts(SIZE),
    Command::new("add-cylinder", "Add cylinder", "Add a cylinder at the 3D cursor.", |editor, given| {
        editor.add_shape(Shape::Cylinder, given.number(0))
    })
    .adjusts(SIZE),
    Command::new("add-cone", "Add cone", "Add a cone at the 3D cursor.", |editor, given| {
        editor.add_shape(Shape::Cone, given.number(0))
    })
    .adjusts(SIZE),
    Command::new("add-plane", "Add plane", "Add a level square at the 3D cursor.", |editor, given| {
        editor.add_shape(Shape::Plane, given.number(0))
    })
    .adjusts(SIZE),
    Command::new("add-torus", "Add torus", "Add a ring at the 3D cursor.", |editor, given| {
        editor.add_shape(Shape::Torus, given.number(0))
    })
    .adjusts(SIZE),
    Command::new("add-point-light", "Add point light", "Add a bulb above the 3D cursor.", |editor, given| {
        editor.add_light(LightType::Point, given.vector(0))
    })
    .adjusts(Parameter::POSITION)
    .suggests(light_position),
    Command::new(
        "add-spot-light",
        "Add spot light",
        "Add a spot above the 3D cursor, shining down.",
        |editor, given| editor.add_light(LightType::Spot, given.vector(0)),
    )
    .adjusts(Parameter::POSITION)
    .suggests(light_position),
    Command::new("add-sun", "Add sun", "Add a directional light.", |editor, given| {
        editor.add_light(LightType::Sun, given.vector(0))
    })
    .adjusts(Parameter::POSITION)
    .suggests(light_position),
    Command::new("add-camera", "Add camera", "Add a camera that sees what the viewport does.", |editor, _| {
        editor.add_camera()
    }),
];
