//! The toolbar over the viewport: how things are moved on the left, how they are shown on the right.

use egui::{Align, Sense, Ui, vec2};
use lucide_icons::Icon;
use maquette_editor::{Group, Menu};

use super::focus::{self, Region};
use super::menus::contents::MenuEntry;
use super::menus::{self, contents};
use super::theme::colors;
use super::widgets::{self, ButtonWidget, Tip};
use super::{commands, icons, lighting, snapping};
use crate::state::AppState;

const HEIGHT: f32 = 26.0;
/// Below this width, the tools have one button between them.
const MIN_WIDTH_FOR_TOOLS: f32 = 440.0;
/// Below this width, menus show their icon alone.
const MIN_WIDTH_FOR_LABELS: f32 = 700.0;
/// The least width with room for commands that the menus also have.
const MIN_WIDTH_FOR_EXTRAS: f32 = 765.0;
/// The tools with a button of their own, each with the command whose key its tip also shows.
const MAIN_TOOLS: [(&str, &str); 4] =
    [("tool-select", "tool-select"), ("tool-move", "move"), ("tool-rotate", "rotate"), ("tool-scale", "scale")];

pub(super) fn show(ui: &mut Ui, state: &mut AppState) {
    let labelled = ui.available_width() >= MIN_WIDTH_FOR_LABELS;
    let has_extras = ui.available_width() >= MIN_WIDTH_FOR_EXTRAS;
    let main_tools = if ui.available_width() >= MIN_WIDTH_FOR_TOOLS { &MAIN_TOOLS[..] } else { &[] };
    focus::enter(ui, Region::Toolbar);
    widgets::header(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &(tool, modal) in main_tools {
            let icon = icons::of_button(tool);
            let button =
                ButtonWidget::icon(icon, commands::label(tool)).on(state.editor.is_checked(tool) == Some(true));
            let response = ui.add(button.height(HEIGHT));
            if commands::tip_with_keys_of(ui, state, tool, modal, response).clicked() {
                commands::run(state, tool, &[]);
            }
        }
        more_tools(ui, state, main_tools);
        divider(ui);
        choice(ui, state, Menu::Space, "space-menu", labelled);
        choice(ui, state, Menu::Pivot, "pivot-menu", labelled);
        divider(ui);
        commands::icon_button(ui, state, "snap-toggle");
        snapping::button(ui, state, labelled);
        if has_extras {
            divider(ui);
            commands::icon_button(ui, state, "drop-to-floor");
            commands::icon_button(ui, state, "measure");
        }
        widgets::trailing(ui, |ui| display(ui, state, labelled));
    });
}

/// One button for all the other tools. It shows the one that is chosen, and opens their menu.
fn more_tools(ui: &mut Ui, state: &mut AppState, main_tools: &[(&str, &str)]) {
    let is_other = |id: &&str| id.starts_with("tool-") && main_tools.iter().all(|main| main.0 != *id);
    let others: Vec<&str> = contents::ids(&[MenuEntry::All(Group::Tool)]).into_iter().filter(is_other).collect();
    let chosen = others.iter().find(|id| state.editor.is_checked(id) == Some(true));
    let icon = chosen.map_or(Icon::Shapes, |id| icons::of_button(id));
    let button = ui.add(ButtonWidget::icon(icon, "More tools").on(chosen.is_some()).opens_menu().height(HEIGHT));
    let button = Tip::new(
        chosen.map_or("More tools", |id| commands::label(id)),
        "Cage, shear, mirror, align and the other tools.",
    )
    .on(button);
    let items: Vec<MenuEntry> = others.into_iter().map(MenuEntry::Commands).collect();
    widgets::menu(&button, |ui| menus::items(ui, state, &items));
}

fn display(ui: &mut Ui, state: &mut AppState, labelled: bool) {
    let button = ui.add(ButtonWidget::icon(Icon::SunMedium, "Lighting").height(HEIGHT));
    let button = Tip::new("Lighting", "The environment and the exposure. They are saved in the document.").on(button);
    widgets::popover(ui, &button, Align::Max, 250.0, |ui| {
        widgets::caption(ui, "Lighting");
        lighting::rows(ui, state);
    });
    let button = ui.add(ButtonWidget::icon(Icon::Layers, "Overlays").height(HEIGHT));
    let button = Tip::new("Overlays", "The grid, icons, 3D cursor, camera preview and statistics.").on(button);
    widgets::menu(&button, |ui| menus::items(ui, state, contents::OVERLAYS));
    choice(ui, state, Menu::Shading, "shading-menu", labelled);
}

/// A button that shows which of a menu's commands is chosen, and opens the menu.
fn choice(ui: &mut Ui, state: &mut AppState, menu: Menu, opener: &str, labelled: bool) {
    let (title, entries) = contents::of(menu);
    let Some(chosen) = contents::ids(entries).into_iter().find(|id| state.editor.is_checked(id) == Some(true)) else {
        return;
    };
    let icon = icons::of_button(chosen);
    let label = commands::label(chosen);
    let text =
        [" space", " origins", " point", " node"].iter().find_map(|noun| label.strip_suffix(noun)).unwrap_or(label);
    let button = if labelled {
        ButtonWidget::new(text).named(title).with_icon(icon).quiet()
    } else {
        ButtonWidget::icon(icon, title)
    };
    let button = ui.add(button.opens_menu().height(HEIGHT));
    let button = commands::tip_with_keys_of(ui, state, chosen, opener, button);
    widgets::menu(&button, |ui| menus::items(ui, state, entries));
}

fn divider(ui: &mut Ui) {
    let (rect, _) = ui.allocate_exact_size(vec2(9.0, 16.0), Sense::hover());
    ui.painter().vline(rect.center().x, rect.y_range(), (1.0, colors(ui).line));
}
