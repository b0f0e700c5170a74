//! Commands that the host carries out.

use super::{Command, Parameter};
use crate::{Menu, Panel, Request};

const PATH: &[Parameter] = &[Parameter::FILE];

#[rustfmt::skip]
pub(super) const FILE: &[Command] = &[
    Command::new("new", "New", "Start an empty scene.",
        |editor, _| editor.request(Request::New)),
    Command::new("open", "Open…", "Open a glTF file or a saved scene.",
        |editor, given| editor.request(Request::Open(given.path(0)))).takes(PATH),
    Command::new("open-sample", "Open the sample", "Open the built-in sample scene.",
        |editor, _| editor.request(Request::OpenSample)),
    Command::new("reload", "Reload assets", "Read the scene's glTF files and textures again, keeping your edits.",
        |editor, _| editor.request(Request::Reload)),
    Command::new("save", "Save", "Save the scene as a RON document.",
        |editor, _| editor.request(Request::Save)),
    Command::new("save-as", "Save as…", "Save the scene under another name.",
        |editor, given| editor.request(Request::SaveAs(given.path(0)))).takes(PATH),
    Command::new("save-with-assets", "Save with assets…", "Save the scene with copies of every file it uses, in one folder.",
        |editor, given| editor.request(Request::SaveWithAssets(given.path(0)))).takes(PATH),
    Command::new("import", "Import…", "Place another glTF file at the 3D cursor.",
        |editor, given| editor.request(Request::Import(given.path(0)))).takes(PATH),
    Command::new("export", "Export glTF…", "Write a .glb or .gltf in which only your edits differ.",
        |editor, given| editor.request(Request::Export(given.path(0)))).takes(PATH),
    Command::new("screenshot", "Save a screenshot…", "Save the viewport as a PNG.",
        |editor, given| editor.request(Request::Screenshot(given.path(0)))).takes(PATH),
    Command::new("fix", "Fix a problem", "Apply the fix of a listed problem; relinking takes the file.",
        |editor, given| editor.request(Request::Fix { problem: given.whole(0), path: given.path(1) }))
        .for_scripts(&[Parameter::count("Problem", 1, u32::MAX, "1"), Parameter::FILE]),
    Command::new("quit", "Quit", "Close Maquette.",
        |editor, _| editor.request(Request::Quit)),
];

#[rustfmt::skip]
pub(super) const WINDOW: &[Command] = &[
    Command::new("palette", "Command palette", "Find any command by name.",
        |editor, _| editor.request(Request::Palette)),
    Command::new("search", "Find a node", "Search the outliner by name.",
        |editor, _| editor.request(Request::Panel(Panel::Search))),
    Command::new("assets", "Asset browser", "Browse a folder of glTF files and drag them into the scene.",
        |editor, _| editor.request(Request::Panel(Panel::Assets))),
    Command::new("problems", "Problems", "List what is odd or missing in the scene's files.",
        |editor, _| editor.request(Request::Panel(Panel::Problems))),
    Command::new("history", "Undo history", "List the undo steps and go to any of them.",
        |editor, _| editor.request(Request::Panel(Panel::History))),
    Command::new("preferences", "Preferences", "Change the theme, navigation, handles, quality and keys.",
        |editor, _| editor.request(Request::Panel(Panel::Preferences))),
    Command::new("shortcuts", "Shortcuts", "Show every key.",
        |editor, _| editor.request(Request::Panel(Panel::Shortcuts))),
    Command::new("about", "About Maquette", "Show the version and licence.",
        |editor, _| editor.request(Request::Panel(Panel::About))),
    Command::new("add-menu", "Add menu", "Open the menu of things to add at the pointer.",
        |editor, _| editor.request(Request::Menu(Menu::Add))),
    Command::new("space-menu", "Space menu", "Open the menu of spaces at the pointer.",
        |editor, _| editor.request(Request::Menu(Menu::Space))),
    Command::new("pivot-menu", "Pivot menu", "Open the menu of pivots at the pointer.",
        |editor, _| editor.request(Request::Menu(Menu::Pivot))),
    Command::new("snap-menu", "Cursor and snap menu", "Open the cursor and snap menu at the pointer.",
        |editor, _| editor.request(Request::Menu(Menu::Snap))),
    Command::new("shading-menu", "Shading menu", "Open the menu of shading modes at the pointer.",
        |editor, _| editor.request(Request::Menu(Menu::Shading))),
    Command::new("context-menu", "Context menu", "Open the selection's menu at the pointer.",
        |editor, _| editor.request(Request::Menu(Menu::Context))),
];
