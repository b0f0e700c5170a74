//! Commands that copy, remove, rename and rearrange nodes.

use super::{Command, Parameter};
use crate::Request;
use crate::operations::Reorder;

pub(super) const OBJECT: &[Command] = &[
    Command::new(
        "duplicate-move",
        "Duplicate and move",
        "Copy the selection, sharing its meshes, and start moving the copy.",
        |editor, _| editor.start_duplicate(),
    )
    .needs_selection(),
    Command::new("duplicate", "Duplicate", "Copy the selection in place, or by an offset.", |editor, given| {
        editor.duplicate_by(given.vector(0))
    })
    .adjusts(Parameter::POSITION)
    .needs_selection(),
    Command::new("delete", "Delete", "Remove the selection and everything under it.", |editor, _| editor.delete())
        .needs(|editor| editor.require_deletable()),
    Command::new("rename", "Rename", "Change the active node's name.", |editor, given| match given.text(0) {
        "" => editor.request(Request::Rename),
        name => editor.rename(name),
    })
    .takes(&[Parameter::text("Name")])
    .needs_selection(),
    Command::new(
        "replace",
        "Replace with asset…",
        "Put another glTF file in the place of each selected node.",
        |editor, given| editor.request(Request::ReplaceWithAsset(given.path(0))),
    )
    .takes(&[Parameter::FILE])
    .needs(|editor| editor.require_deletable()),
    Command::new(
        "camera-to-view",
        "Camera to view",
        "Move the selected camera, or else the first one, to where the viewport is.",
        |editor, _| editor.camera_to_view(),
    )
    .needs(|editor| editor.scene_camera().map(drop)),
    Command::new(
        "parent",
        "Parent to active",
        "Put the selection under the node selected last; nothing moves.",
        |editor, _| editor.parent_to_active(),
    )
    .needs(|editor| editor.require_parentable()),
    Command::new("unparent", "Unparent", "Take the selection out to the top level; nothing moves.", |editor, _| {
        editor.unparent()
    })
    .needs_selection(),
    Command::new("group", "Group", "Put the selection under a new group; nothing moves.", |editor, _| editor.group())
        .needs_selection(),
    Command::new("reorder", "Reorder", "Move the selection among its siblings.", |editor, given| {
        editor.reorder(given.chosen(0, &[Reorder::Up, Reorder::Down, Reorder::First, Reorder::Last]))
    })
    .adjusts(&[Parameter::choice("To", &["up", "down", "first", "last"], 0)])
    .needs_selection(),
];
