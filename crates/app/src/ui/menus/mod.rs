//! The menu bar, and the menus that open at the pointer.

pub(super) mod contents;

use egui::{Context, Id, Key, Popup, PopupKind, Pos2, Rect, Response, Ui, vec2};
use lucide_icons::Icon;
use maquette_editor::{Menu, Request};

use self::contents::MenuEntry;
use super::theme::colors;
use super::widgets::{self, ButtonWidget, ListRow, Tip, paint};
use super::{commands, fonts, start};
use crate::state::{AppState, UiAction};

pub(super) fn bar(ui: &mut Ui, state: &mut AppState) {
    ui.horizontal_centered(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        let titles = contents::BAR.map(|(title, _)| ui.add(ButtonWidget::new(title).quiet()));
        follow_between_menus(ui, &titles);
        for (title, (_, entries)) in titles.iter().zip(contents::BAR) {
            widgets::menu(title, |ui| items(ui, state, entries));
        }
        let menus_end = ui.cursor().left();
        let tools = widgets::trailing(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            panel_button(ui, Icon::PanelRight, "inspector", &mut state.layout.inspector);
            panel_button(ui, Icon::PanelLeft, "outliner", &mut state.layout.outliner);
            if ui.available_width() > 320.0 {
                ui.add_space(6.0);
                let text = format!("Find a command   {}", commands::keys(state, "palette"));
                let button = ButtonWidget::new(text.trim_end()).named("Find a command").with_icon(Icon::Search);
                commands::button(ui, state, "palette", button.ink(colors(ui).weak));
            }
            ui.min_rect().left()
        });
        file_title(ui, state, ui.max_rect().with_min_x(menus_end + 12.0).with_max_x(tools - 12.0));
    });
}

/// F10 opens the first menu. While one is open, the pointer or the left and right keys lead to its neighbours.
fn follow_between_menus(ui: &Ui, titles: &[Response]) {
    let open = titles.iter().position(|title| Popup::is_id_open(ui, Popup::default_response_id(title)));
    let pressed = |key: Key| ui.input(|input| input.key_pressed(key) && input.modifiers.is_none());
    let in_a_menu = open.is_some_and(|open| !widgets::has_submenu_open(ui, Popup::default_response_id(&titles[open])));
    let by_key = match open {
        None => (pressed(Key::F10) && ui.memory(|memory| memory.top_modal_layer().is_none())).then_some(0),
        Some(open) if in_a_menu && pressed(Key::ArrowRight) => Some((open + 1) % titles.len()),
        Some(open) if in_a_menu && pressed(Key::ArrowLeft) => Some((open + titles.len() - 1) % titles.len()),
        Some(_) => None,
    };
    let pointer_moved = ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO);
    let by_pointer = open.and(titles.iter().position(|title| title.hovered() && pointer_moved && !title.clicked()));
    if let Some(next) = by_key.or(by_pointer).filter(|next| Some(*next) != open) {
        Popup::open_id(ui, Popup::default_response_id(&titles[next]));
    }
    if let Some(next) = by_key {
        titles[next].request_focus();
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
    }
    if let Some(open) = open {
        paint::fill(ui, titles[open].rect, colors(ui).control);
    }
}

fn panel_button(ui: &mut Ui, icon: Icon, panel: &str, shown: &mut bool) {
    let name = format!("{} the {panel}", if *shown { "Hide" } else { "Show" });
    let ink = if *shown { colors(ui).text } else { colors(ui).weak.gamma_multiply(0.7) };
    *shown ^= Tip::new(&name, "").on(ui.add(ButtonWidget::icon(icon, &name).ink(ink))).clicked();
}

/// Shows the file's name in the middle of the window if there is room, and else as near as `room` allows.
fn file_title(ui: &Ui, state: &AppState, room: Rect) {
    if state.start_screen || state.tabs.len() > 1 || room.width() < 60.0 {
        return;
    }
    let galley = paint::line(ui, &state.name, fonts::body(), room.width() - 14.0);
    let width = galley.size().x;
    let left = (ui.content_rect().center().x - width / 2.0).min(room.right() - width - 14.0).max(room.left());
    paint::line_at(ui, left, room, galley, colors(ui).weak);
    if state.editor.is_modified() {
        ui.painter().circle_filled(egui::pos2(left + width + 9.0, room.center().y), 3.0, colors(ui).accent);
    }
}

pub(super) fn items(ui: &mut Ui, state: &mut AppState, entries: &[MenuEntry]) {
    for entry in entries {
        match *entry {
            MenuEntry::Commands(ids) => ids.split_whitespace().for_each(|id| match id {
                "-" => widgets::menu_line(ui),
                id => commands::menu_item(ui, state, id),
            }),
            MenuEntry::All(_) => contents::ids(&[*entry]).into_iter().for_each(|id| commands::menu_item(ui, state, id)),
            MenuEntry::Submenu(title, icon, entries) => {
                widgets::submenu(ui, title, icon, true, |ui| items(ui, state, entries))
            }
            MenuEntry::RecentFiles => widgets::submenu(ui, "Open recent", None, !state.recent_files.is_empty(), |ui| {
                for path in &state.recent_files {
                    if start::recent_row(ui, path) {
                        state.actions.push(UiAction::Request(Request::Open(Some(path.clone()))));
                        ui.close();
                    }
                }
            }),
            MenuEntry::Panels => {
                for (name, shown) in
                    [("Outliner", &mut state.layout.outliner), ("Inspector", &mut state.layout.inspector)]
                {
                    *shown ^= ui.add(ListRow::new(name).checked(*shown)).clicked();
                }
            }
        }
    }
}

#[derive(Default)]
pub(super) struct PointerMenu {
    open: Option<(Menu, Pos2)>,
}

impl PointerMenu {
    fn id() -> Id {
        Id::unique("pointer menu")
    }

    pub(super) fn open(&mut self, ctx: &Context, menu: Menu, viewport: Rect) {
        // Any but the context menu opens with its first item under the pointer.
        let offset = if menu == Menu::Context { vec2(2.0, 2.0) } else { vec2(-48.0, -42.0) };
        self.open = Some((menu, ctx.pointer_latest_pos().unwrap_or(viewport.center()) + offset));
        ctx.memory_mut(|memory| memory.stop_text_input());
        Popup::open_id(ctx, Self::id());
    }

    pub(super) fn show(&mut self, ui: &Ui, state: &mut AppState) {
        let Some((menu, position)) = self.open else { return };
        let (title, entries) = contents::of(menu);
        let popup =
            Popup::new(Self::id(), ui.ctx().clone(), position, ui.layer_id()).kind(PopupKind::Menu).open_memory(None);
        let popup = popup.layout(egui::Layout::top_down_justified(egui::Align::Min)).style(widgets::menu_style);
        let shown = popup.accessible_name(title).show(|ui| {
            if menu != Menu::Context {
                widgets::menu_caption(ui, title);
            }
            widgets::menu_rows(ui, ui.content_rect().height() - 24.0, |ui| items(ui, state, entries));
        });
        self.open = self.open.filter(|_| shown.is_some());
    }
}
