//! Commands that copy, remove, rename and rearrange nodes.

use super::{Command, Parameter};
use crate::Request;
use crate::operations::delete::{delete, require_deletable};
use crate::operations::grouping::group;
use crate::operations::hierarchy::{parent_to_active, require_parentable, unparent};
use crate::operations::level::single_copy::{erase_copy, picked_copy};
use crate::operations::order::{Reorder, reorder};
use crate::operations::properties::rename;
use crate::operations::transforms::duplicate_by;
use crate::tools::transform;
use crate::view::actions::{camera_to_view, scene_camera};

pub(super) const OBJECT: &[Command] = &[
    Command::new(
        "duplicate-move",
        "Duplicate and move",
        "Copy the selection, sharing its meshes, and start moving the copy.",
        |context, _| transform::start_duplicate(context),
    )
    .needs_selection(),
    Command::on_document(
        "duplicate",
        "Duplicate",
        "Copy the selection in place, or by an offset.",
        |document, given| duplicate_by(document, given.vector("X")),
    )
    .adjusts(Parameter::POSITION)
    .needs_selection(),
    Command::on_document("delete", "Delete", "Remove the selection and everything under it.", |document, _| {
        if picked_copy(document).is_some() { erase_copy(document) } else { delete(document) }
    })
    .needs(
        |context| if picked_copy(&context.document).is_some() { Ok(()) } else { require_deletable(&context.document) },
    ),
    Command::new("rename", "Rename", "Change the active node's name.", |context, given| match given.text("Name") {
        "" => context.request(Request::Rename),
        name => rename(&mut context.document, name),
    })
    .takes(&[Parameter::text("Name")])
    .needs_selection(),
    Command::new(
        "replace",
        "Replace with asset…",
        "Put another glTF file in the place of each selected node.",
        |context, given| context.request(Request::ReplaceWithAsset(given.path("File"))),
    )
    .takes(&[Parameter::FILE])
    .needs(|context| require_deletable(&context.document)),
    Command::new(
        "camera-to-view",
        "Camera to view",
        "Move the selected camera, or else the first one, to where the viewport is.",
        |context, _| camera_to_view(context),
    )
    .needs(|context| scene_camera(context).map(drop)),
    Command::on_document(
        "parent",
        "Parent to active",
        "Put the selection under the node selected last; nothing moves.",
        |document, _| parent_to_active(document),
    )
    .needs(|context| require_parentable(&context.document)),
    Command::on_document(
        "unparent",
        "Unparent",
        "Take the selection out to the top level; nothing moves.",
        |document, _| unparent(document),
    )
    .needs_selection(),
    Command::on_document("group", "Group", "Put the selection under a new group; nothing moves.", |document, _| {
        group(document)
    })
    .needs_selection(),
    Command::on_document("reorder", "Reorder", "Move the selection among its siblings.", |document, given| {
        reorder(document, given.chosen("To", &[Reorder::Up, Reorder::Down, Reorder::First, Reorder::Last]))
    })
    .adjusts(&[Parameter::choice("To", &["up", "down", "first", "last"], 0)])
    .needs_selection(),
];
