//! File commands. The editor has no file access, so each becomes a request to the host.

use super::{Command, Parameter};
use crate::{Panel, Request};

const PATH: &[Parameter] = &[Parameter::FILE];

pub(super) const FILE: &[Command] = &[
    Command::new("new", "New", "Start an empty scene.", |context, _| context.request(Request::New)),
    Command::new("open", "Open…", "Open a model or a saved scene.", |context, given| {
        context.request(Request::Open(given.path("File")))
    })
    .takes(PATH),
    Command::new("open-sample", "Open the sample", "Open the built-in sample scene.", |context, _| {
        context.request(Request::OpenSample)
    }),
    Command::new(
        "reload",
        "Reload assets",
        "Read the scene's models and textures again, keeping your edits.",
        |context, _| context.request(Request::Reload),
    ),
    Command::new("save", "Save", "Save the scene as a RON document.", |context, _| context.request(Request::Save)),
    Command::new("save-as", "Save as…", "Save the scene under another name.", |context, given| {
        context.request(Request::SaveAs(given.path("File")))
    })
    .takes(PATH),
    Command::new(
        "save-with-assets",
        "Save with assets…",
        "Save the scene with copies of every file it uses, in one folder.",
        |context, given| context.request(Request::SaveWithAssets(given.path("File"))),
    )
    .takes(PATH),
    Command::new("import", "Import…", "Place another model at the 3D cursor.", |context, given| {
        context.request(Request::Import(given.path("File")))
    })
    .takes(PATH),
    Command::new(
        "export",
        "Export glTF…",
        "Write a .glb or .gltf in which only your edits differ, or an optimised one.",
        |context, given| context.request(Request::Export(given.path("File"))),
    )
    .takes(PATH),
    Command::new("render", "Render…", "Make a picture, a turntable or a clip, with no editor aids.", |context, _| {
        context.request(Request::Panel(Panel::Render))
    }),
    Command::new(
        "compare",
        "Compare with…",
        "Show what was added, removed and moved since another version of the scene.",
        |context, given| context.request(Request::Compare(given.path("File"))),
    )
    .takes(PATH),
    Command::new(
        "export-again",
        "Export again",
        "Export to the same place with the same choices as last time.",
        |context, _| context.request(Request::ExportAgain),
    ),
    Command::new("screenshot", "Save a screenshot…", "Save the viewport as a PNG.", |context, given| {
        context.request(Request::Screenshot(given.path("File")))
    })
    .takes(PATH),
    Command::new(
        "fix",
        "Fix a problem",
        "Apply the fix of a listed problem; relinking takes the file.",
        |context, given| context.request(Request::Fix { problem: given.whole("Problem"), path: given.path("File") }),
    )
    .for_scripts(&[Parameter::count("Problem", 1, u32::MAX, "1"), Parameter::FILE]),
    Command::new("new-tab", "New tab", "Start an empty scene beside the open ones.", |context, _| {
        context.request(Request::NewTab)
    }),
    Command::new(
        "open-in-tab",
        "Open in a new tab…",
        "Open a model or a saved scene beside the open ones.",
        |context, given| context.request(Request::OpenInTab(given.path("File"))),
    )
    .takes(PATH),
    Command::new("close-tab", "Close tab", "Close the scene that is shown.", |context, _| {
        context.request(Request::CloseTab)
    }),
    Command::new("next-tab", "Next tab", "Show the open scene to the right.", |context, _| {
        context.request(Request::NextTab)
    }),
    Command::new("previous-tab", "Previous tab", "Show the open scene to the left.", |context, _| {
        context.request(Request::PreviousTab)
    }),
    Command::new("quit", "Quit", "Close Maquette.", |context, _| context.request(Request::Quit)),
];
