//! Commands that add, remove, rearrange, hide and lock nodes.

use maquette_gizmo::Unit;
use maquette_scene::Shape;

use super::{Command, Parameter};
use crate::operations::light_position;
use crate::{LightType, Request};

const SIZE: &[Parameter] = &[Parameter::number("Size", Unit::Length, "1")];
const POSITION: &[Parameter] = &Parameter::xyz(Unit::Length, "0");

#[rustfmt::skip]
pub(super) const ADD: &[Command] = &[
    Command::new("add-empty", "Add empty", "Add an empty node at the 3D cursor.",
        |editor, _| editor.add_empty()),
    Command::new("add-cube", "Add cube", "Add a cube at the 3D cursor.",
        |editor, given| editor.add_shape(Shape::Cube, given.number(0))).adjusts(SIZE),
    Command::new("add-sphere", "Add sphere", "Add a sphere at the 3D cursor.",
        |editor, given| editor.add_shape(Shape::Sphere, given.number(0))).adjusts(SIZE),
    Command::new("add-cylinder", "Add cylinder", "Add a cylinder at the 3D cursor.",
        |editor, given| editor.add_shape(Shape::Cylinder, given.number(0))).adjusts(SIZE),
    Command::new("add-cone", "Add cone", "Add a cone at the 3D cursor.",
        |editor, given| editor.add_shape(Shape::Cone, given.number(0))).adjusts(SIZE),
    Command::new("add-plane", "Add plane", "Add a level square at the 3D cursor.",
        |editor, given| editor.add_shape(Shape::Plane, given.number(0))).adjusts(SIZE),
    Command::new("add-torus", "Add torus", "Add a ring at the 3D cursor.",
        |editor, given| editor.add_shape(Shape::Torus, given.number(0))).adjusts(SIZE),
    Command::new("add-point-light", "Add point light", "Add a bulb above the 3D cursor.",
        |editor, given| editor.add_light(LightType::Point, given.vector(0))).adjusts(POSITION).suggests(light_position),
    Command::new("add-spot-light", "Add spot light", "Add a spot above the 3D cursor, shining down.",
        |editor, given| editor.add_light(LightType::Spot, given.vector(0))).adjusts(POSITION).suggests(light_position),
    Command::new("add-sun", "Add sun", "Add a directional light.",
        |editor, given| editor.add_light(LightType::Sun, given.vector(0))).adjusts(POSITION).suggests(light_position),
    Command::new("add-camera", "Add camera", "Add a camera that sees what the viewport does.",
        |editor, _| editor.add_camera()),
];

#[rustfmt::skip]
pub(super) const OBJECT: &[Command] = &[
    Command::new("duplicate-move", "Duplicate and move", "Copy the selection, sharing its meshes, and start moving the copy.",
        |editor, _| editor.start_duplicate()).needs_selection(),
    Command::new("duplicate", "Duplicate", "Copy the selection in place, or by an offset.",
        |editor, given| editor.duplicate_by(given.vector(0))).adjusts(POSITION).needs_selection(),
    Command::new("delete", "Delete", "Remove the selection and everything under it.",
        |editor, _| editor.delete()).needs(|editor| editor.require_deletable()),
    Command::new("rename", "Rename", "Change the active node's name.",
        |editor, given| match given.text(0) {
            "" => editor.request(Request::Rename),
            name => editor.rename(name),
        })
        .takes(&[Parameter::text("Name")]).needs_selection(),
    Command::new("replace", "Replace with asset…", "Put another glTF file in the place of each selected node.",
        |editor, given| editor.request(Request::ReplaceWithAsset(given.path(0))))
        .takes(&[Parameter::FILE]).needs(|editor| editor.require_deletable()),
    Command::new("camera-to-view", "Camera to view", "Move the selected camera, or else the first one, to where the viewport is.",
        |editor, _| editor.camera_to_view()).needs(|editor| editor.scene_camera().map(drop)),
    Command::new("parent", "Parent to active", "Put the selection under the node selected last; nothing moves.",
        |editor, _| editor.parent_to_active()).needs(|editor| editor.require_parentable()),
    Command::new("unparent", "Unparent", "Take the selection out to the top level; nothing moves.",
        |editor, _| editor.unparent()).needs_selection(),
    Command::new("group", "Group", "Put the selection under a new group; nothing moves.",
        |editor, _| editor.group()).needs_selection(),
    Command::new("reorder", "Reorder", "Move the selection among its siblings.",
        |editor, given| editor.reorder(given.whole(0)))
        .adjusts(&[Parameter::choice("To", &["up", "down", "first", "last"], 0)]).needs_selection(),
];

#[rustfmt::skip]
pub(super) const VISIBILITY: &[Command] = &[
    Command::new("hide", "Hide", "Hide the selection while you work; it is still exported.",
        |editor, _| editor.hide()).needs_selection(),
    Command::new("hide-others", "Hide others", "Hide everything but the selection.",
        |editor, _| editor.hide_others()).needs_selection(),
    Command::new("reveal", "Reveal hidden", "Show and select everything that was hidden.",
        |editor, _| editor.reveal()),
    Command::new("unhide", "Unhide", "Show the selected nodes again.",
        |editor, _| editor.unhide()).needs_selection(),
    Command::new("isolate", "Isolate", "Show only the selection, or everything again.",
        |editor, _| editor.toggle_isolation())
        .needs(|editor| if editor.scene.is_isolating() { Ok(()) } else { editor.require_selection() })
        .checked(|editor| editor.scene.is_isolating()),
    Command::new("lock", "Lock", "Keep the selection from being picked or moved, or free it again.",
        |editor, _| editor.toggle_lock()).needs_selection(),
    Command::new("unlock-all", "Unlock all", "Free everything that was locked.",
        |editor, _| editor.unlock_all()),
    Command::new("show-scene", "Show scene", "Show another of the file's scenes, by name or by number from 1.",
        |editor, given| editor.show_scene_named(given.text(0))).for_scripts(&[Parameter::text("Scene")]),
];
