//! Commands that ask the host to open a panel or a menu.

use super::Command;
use crate::{Menu, Panel, Request};

pub(super) const WINDOW: &[Command] = &[
    Command::new("palette", "Command palette", "Find any command by name.", |context, _| {
        context.request(Request::Palette)
    }),
    Command::new("search", "Find a node", "Search the outliner by name.", |context, _| {
        context.request(Request::Panel(Panel::Search))
    }),
    Command::new(
        "assets",
        "Asset browser",
        "Browse a folder of glTF files and drag them into the scene.",
        |context, _| context.request(Request::Panel(Panel::Assets)),
    ),
    Command::new("problems", "Problems", "List what is odd or missing in the scene's files.", |context, _| {
        context.request(Request::Panel(Panel::Problems))
    }),
    Command::new("history", "Undo history", "List the undo steps and go to any of them.", |context, _| {
        context.request(Request::Panel(Panel::History))
    }),
    Command::new(
        "preferences",
        "Preferences",
        "Change the theme, navigation, handles, quality and keys.",
        |context, _| context.request(Request::Panel(Panel::Preferences)),
    ),
    Command::new("shortcuts", "Shortcuts", "Show every key.", |context, _| {
        context.request(Request::Panel(Panel::Shortcuts))
    }),
    Command::new("about", "About Maquette", "Show the version and licence.", |context, _| {
        context.request(Request::Panel(Panel::About))
    }),
    Command::new("add-menu", "Add menu", "Open the menu of things to add at the pointer.", |context, _| {
        context.request(Request::Menu(Menu::Add))
    }),
    Command::new("space-menu", "Space menu", "Open the menu of spaces at the pointer.", |context, _| {
        context.request(Request::Menu(Menu::Space))
    }),
    Command::new("pivot-menu", "Pivot menu", "Open the menu of pivots at the pointer.", |context, _| {
        context.request(Request::Menu(Menu::Pivot))
    }),
    Command::new("snap-menu", "Cursor and snap menu", "Open the cursor and snap menu at the pointer.", |context, _| {
        context.request(Request::Menu(Menu::Snap))
    }),
    Command::new("shading-menu", "Shading menu", "Open the menu of shading modes at the pointer.", |context, _| {
        context.request(Request::Menu(Menu::Shading))
    }),
    Command::new("context-menu", "Context menu", "Open the selection's menu at the pointer.", |context, _| {
        context.request(Request::Menu(Menu::Context))
    }),
];
