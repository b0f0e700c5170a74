//! The panels, menus and overlays around the viewport.
//!
//! They hold no scene logic: they read the editor, run its commands and feed its transactions. What they keep is
//! only about themselves, such as what is unfolded or half typed. Nothing here asks for a frame while nothing moves.

mod clip_choice;
mod commands;
mod dialogs;
mod drawer;
mod edits;
mod export;
mod focus;
mod fonts;
mod icons;
mod image_drop;
mod inspector;
mod layout;
mod lighting;
mod menus;
mod notices;
mod outliner;
mod palette;
mod prompt;
mod render;
mod search;
mod snapping;
mod start;
mod status_bar;
mod tab_bar;
#[cfg(test)]
mod tests;
mod theme;
mod thumbnail;
mod timeline;
mod toolbar;
mod viewport;
mod widgets;
mod wording;

use std::collections::HashMap;

use egui::{Context, Frame, Panel, Rect, ThemePreference, Ui};
use maquette_editor::{Key, Modifiers, Request};

use self::theme::colors;
pub(crate) use self::wording::grouped;
use crate::config::{DrawerTab, Layout, Theme};
use crate::state::{AppState, TabId};

/// The least width of the middle column, in points. The side panels give way to keep the toolbar whole, and in the end
/// share one column.
const MIN_MIDDLE_WIDTH: f32 = 380.0;
const MIN_OUTLINER_WIDTH: f32 = 180.0;
const MIN_INSPECTOR_WIDTH: f32 = 260.0;

pub(crate) struct Shell {
    ctx: Context,
    /// The tab that `outliner` and `inspector` are about.
    shown_tab: TabId,
    tab_bar: tab_bar::TabBar,
    outliner: outliner::Outliner,
    /// The outliners of the other tabs.
    parked_outliners: HashMap<TabId, outliner::Outliner>,
    inspector: inspector::Inspector,
    drawer: drawer::Drawer,
    export: export::ExportPanel,
    timeline: timeline::TimelinePanel,
    notices: notices::NoticeStack,
    palette: palette::Palette,
    dialogs: dialogs::Dialogs,
    render: render::RenderWindow,
    pointer_menu: menus::PointerMenu,
    focus: focus::Focus,
}

impl Shell {
    pub(crate) fn new(ctx: &Context) -> Self {
        theme::install(ctx);
        Self {
            ctx: ctx.clone(),
            shown_tab: TabId::default(),
            tab_bar: Default::default(),
            outliner: Default::default(),
            parked_outliners: HashMap::new(),
            inspector: Default::default(),
            drawer: Default::default(),
            export: Default::default(),
            timeline: Default::default(),
            notices: Default::default(),
            palette: Default::default(),
            dialogs: Default::default(),
            render: Default::default(),
            pointer_menu: Default::default(),
            focus: Default::default(),
        }
    }

    /// Serves the requests that are about panels.
    pub(crate) fn request(&mut self, request: Request, state: &mut AppState) {
        use maquette_editor::Panel;
        let layout = &mut state.layout;
        let mut toggle = |tab: DrawerTab| layout.drawer = (layout.drawer != Some(tab)).then_some(tab);
        match request {
            Request::Palette => self.palette.open(),
            Request::Menu(menu) => self.pointer_menu.open(&self.ctx, menu, state.viewport.rect),
            Request::Panel(Panel::Assets) => toggle(DrawerTab::Assets),
            Request::Panel(Panel::Materials) => toggle(DrawerTab::Materials),
            Request::Panel(Panel::Timeline) => layout.timeline ^= true,
            Request::Panel(Panel::Problems) => toggle(DrawerTab::Problems),
            Request::Panel(Panel::History) => toggle(DrawerTab::History),
            Request::Panel(Panel::Preferences) => self.dialogs.open(dialogs::DialogKind::Preferences),
            Request::Panel(Panel::Shortcuts) => self.dialogs.open(dialogs::DialogKind::Shortcuts),
            Request::Panel(Panel::About) => self.dialogs.open(dialogs::DialogKind::About),
            Request::Panel(Panel::Render) => self.render.open(state),
            Request::Panel(Panel::Search) => {
                layout.outliner = true;
                self.outliner.search(&self.ctx);
            }
            Request::Rename => {
                if let Some(active) = state.editor.selection().active() {
                    layout.outliner = true;
                    self.outliner.rename(&self.ctx, state.editor.scene(), active);
                }
            }
            _ => return,
        }
        self.ctx.request_repaint();
    }

    /// Whether a key is for the panels rather than a shortcut.
    pub(crate) fn takes_key(&self, ctx: &Context, key: Key, modifiers: Modifiers) -> bool {
        let covered = self.palette.is_open()
            || self.dialogs.is_open()
            || self.render.is_open()
            || widgets::Eyedropper::is_active(ctx);
        let deletes = matches!(key, Key::Delete | Key::Backspace | Key::Char('x') | Key::Escape);
        let is_for_keys = deletes && modifiers == Modifiers::default() && self.timeline.has_selected_keys();
        covered || is_for_keys || self.export.takes_key(key) || self.focus.takes_key(ctx, key, modifiers)
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        follow_preferences(ui, state);
        self.follow_active_tab(state);
        self.focus.follow_input(ui, state, self.timeline.is_shown(state));
        // The lines between panels are translucent.
        ui.painter().rect_filled(ui.max_rect(), 0.0, colors(ui).panel);
        let snapshot = |state: &AppState| {
            let editor = &state.editor;
            let viewports = (editor.viewports().arrangement(), editor.viewports().active_index());
            (editor.scene().revision(), editor.selection().revision(), viewports, state.layout.clone())
        };
        let before = snapshot(state);
        let bar = Frame::new().fill(colors(ui).chrome).inner_margin(egui::Margin::symmetric(6, 0));
        Panel::top("menu bar").frame(bar).exact_size(34.0).show(ui, |ui| menus::bar(ui, state));
        if state.tabs.len() > 1 {
            Panel::top("tab bar").frame(bar).exact_size(tab_bar::HEIGHT).show(ui, |ui| self.tab_bar.show(ui, state));
        }
        Panel::bottom("status bar").frame(bar).exact_size(30.0).show(ui, |ui| status_bar::show(ui, state));
        self.side_panels(ui, state);
        let clear_of_cards = self.middle(ui, state);
        image_drop::finish(ui, state);

        self.notices.show(ui, std::mem::take(&mut state.notices), clear_of_cards);
        self.pointer_menu.show(ui, state);
        self.palette.show(ui, state);
        self.dialogs.show(ui, state);
        self.render.show(ui, state);
        prompt::show(ui, state);
        // Panels that came before a change have yet to show it.
        if snapshot(state) != before || !state.notices.is_empty() {
            ui.request_repaint();
        }
    }

    /// Swaps the panels' state when another tab becomes active. Each tab keeps its outliner. A half-typed value must
    /// not land in another document, so it is dropped.
    fn follow_active_tab(&mut self, state: &AppState) {
        if self.shown_tab != state.active_tab {
            let outliner = self.parked_outliners.remove(&state.active_tab).unwrap_or_default();
            self.parked_outliners.insert(self.shown_tab, std::mem::replace(&mut self.outliner, outliner));
            self.inspector = Default::default();
            self.timeline = Default::default();
            self.drawer.materials = Default::default();
            self.ctx.memory_mut(|memory| memory.stop_text_input());
            self.shown_tab = state.active_tab;
            self.ctx.request_repaint();
        }
        self.parked_outliners.retain(|id, _| state.tabs.iter().any(|tab| tab.id == *id));
    }

    /// Shows the side panels. The inspector goes first, so that it takes what was typed before a click in the outliner
    /// changes its subject.
    fn side_panels(&mut self, ui: &mut Ui, state: &mut AppState) {
        let is_open = state.layout.drawer == Some(DrawerTab::Materials);
        self.inspector.follow_materials(self.drawer.materials.chosen(state, is_open));
        let Layout { outliner, outliner_width, inspector, inspector_width, .. } = state.layout;
        let has_keys =
            !(self.palette.is_open() || self.dialogs.is_open() || self.render.is_open() || state.prompt.is_some());
        let is_exporting = self.export.show(ui, state, ui.available_width() - MIN_MIDDLE_WIDTH, has_keys);
        let spare = ui.available_width() - MIN_MIDDLE_WIDTH;
        let inspector = inspector && !is_exporting;
        let outliner = outliner && (!is_exporting || spare >= MIN_OUTLINER_WIDTH);
        let share_a_column = outliner && inspector && spare < MIN_OUTLINER_WIDTH + MIN_INSPECTOR_WIDTH;
        if inspector {
            let widest = if outliner && !share_a_column { spare - MIN_OUTLINER_WIDTH } else { spare };
            let panel = Panel::right("inspector");
            let limits = MIN_INSPECTOR_WIDTH..=widest;
            state.layout.inspector_width = layout::resizable(ui, panel, inspector_width, limits, |ui| {
                if !share_a_column {
                    return self.inspector.show(ui, state);
                }
                let (upper, lower) =
                    ui.max_rect().split_top_bottom_at_y(ui.max_rect().lerp_inside([0.0, 0.42]).y.round());
                self.inspector.show(&mut layout::confined(ui, "inspector", lower), state);
                self.outliner.show(&mut layout::confined(ui, "outliner", upper), state);
                ui.painter().hline(lower.x_range(), lower.top(), (1.0, colors(ui).line));
            });
        }
        if outliner && !share_a_column {
            let panel = Panel::left("outliner");
            let limits = MIN_OUTLINER_WIDTH..=ui.available_width() - MIN_MIDDLE_WIDTH;
            state.layout.outliner_width =
                layout::resizable(ui, panel, outliner_width, limits, |ui| self.outliner.show(ui, state));
        }
    }

    /// Shows the toolbar, drawer, timeline and viewport. Returns the part of the viewport that is left for notices.
    fn middle(&mut self, ui: &mut Ui, state: &mut AppState) -> Rect {
        let strip = Frame::new().fill(colors(ui).panel);
        Panel::top("toolbar").frame(strip).exact_size(widgets::HEADER + 1.0).show(ui, |ui| toolbar::show(ui, state));
        self.drawer.follow_asset_folder(state);
        if let Some(tab) = state.layout.drawer {
            let height = state.layout.drawer_height;
            let tallest = ui.available_height() - 160.0;
            state.layout.drawer_height =
                layout::resizable(ui, Panel::bottom("drawer"), height, 110.0..=tallest, |ui| {
                    self.drawer.show(ui, state, tab)
                });
        }
        self.timeline.show(ui, state);
        viewport::show(ui, state)
    }
}

fn follow_preferences(ui: &mut Ui, state: &AppState) {
    ui.set_theme(match state.preferences.theme {
        Theme::Dark => ThemePreference::Dark,
        Theme::Light => ThemePreference::Light,
        Theme::System => ThemePreference::System,
    });
    ui.set_style(ui.global_style());
    // Rescaling in the middle of a drag would move the field from under the pointer.
    if ui.dragged_id().is_none() {
        ui.set_zoom_factor(state.preferences.ui_scale);
    }
}
