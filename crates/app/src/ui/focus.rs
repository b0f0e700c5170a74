//! Who has the keyboard. Shortcuts must keep working after a click in a panel, so a control only takes the keys it
//! needs: a text field or a menu all of them, a control reached by keyboard those that operate it, and the outliner
//! after a click just the arrows.

use egui::{Context, FocusDirection, Id, Popup, Ui};
use maquette_editor::{Chord, Key, Modifiers};

use super::outliner;
use crate::state::AppState;

/// Keys that the panels keep for themselves, for the shortcut sheet.
pub(super) const KEYS: [(&str, &str); 4] = [
    ("F10", "Open the menu bar"),
    ("F6", "Go to the next panel"),
    ("Tab", "Go to the next control"),
    ("Escape", "Back to the viewport"),
];

pub(super) fn is_reserved(Chord { key, modifiers }: Chord) -> bool {
    let plain = !modifiers.ctrl && !modifiers.alt;
    plain && (key == Key::Function(6) || (!modifiers.shift && matches!(key, Key::Tab | Key::Function(10))))
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Region {
    Start,
    Outliner,
    Toolbar,
    Adjust,
    Inspector,
    Timeline,
    Drawer,
    StatusBar,
}

#[derive(Default)]
pub(super) struct Focus {
    /// Whether the focus was last moved by a key rather than by the pointer.
    by_keyboard: bool,
    /// Where F6 last went.
    region: Option<Region>,
}

impl Focus {
    pub(super) fn takes_key(&self, ctx: &Context, key: Key, modifiers: Modifiers) -> bool {
        let focused = ctx.memory(|memory| memory.focused());
        let typing = ctx.text_edit_focused() || focused.is_some_and(outliner::is_text_field);
        // Undo is wanted while a colour picker is still open.
        if typing || (Popup::is_any_open(ctx) && !modifiers.ctrl) || ctx.dragged_id().is_some() {
            return true;
        }
        let operated = focused.is_some() && self.by_keyboard;
        match key {
            _ if modifiers.ctrl || modifiers.alt => false,
            _ if is_reserved(Chord { key, modifiers }) => true,
            Key::Up | Key::Down | Key::Left | Key::Right => focused.is_some(),
            Key::Tab | Key::Enter | Key::Space | Key::Escape => operated,
            _ => false,
        }
    }

    pub(super) fn follow_input(&mut self, ui: &Ui, state: &AppState, has_timeline: bool) {
        let pressed = |key: egui::Key| ui.input(|input| input.key_pressed(key));
        self.by_keyboard |= [egui::Key::Tab, egui::Key::F6, egui::Key::F10].into_iter().any(pressed);
        self.by_keyboard &= !ui.input(|input| input.pointer.any_pressed());
        if ui.memory(|memory| memory.focused().is_none()) {
            self.region = None;
        }
        if pressed(egui::Key::F6) && ui.memory(|memory| memory.top_modal_layer().is_none()) {
            self.next_region(ui, state, has_timeline, ui.input(|input| input.modifiers.shift));
        }
    }

    /// Moves the focus to the next open region. After the last comes the viewport, where nothing has the focus.
    fn next_region(&mut self, ui: &Ui, state: &AppState, has_timeline: bool, backwards: bool) {
        let layout = &state.layout;
        let regions = [
            (Region::Start, state.start_screen),
            (Region::Outliner, layout.outliner && state.editor.scene().roots().next().is_some()),
            (Region::Toolbar, true),
            (Region::Adjust, state.editor.last_operation().is_some_and(|operation| !operation.fields.is_empty())),
            (Region::Inspector, layout.inspector || state.export.is_some()),
            (Region::Timeline, has_timeline),
            (Region::Drawer, layout.drawer.is_some()),
            (Region::StatusBar, true),
        ];
        let mut open: Vec<Region> = regions.into_iter().filter(|(_, open)| *open).map(|(region, _)| region).collect();
        if backwards {
            open.reverse();
        }
        let next = open.iter().position(|&region| Some(region) == self.region).map_or(0, |position| position + 1);
        self.region = open.get(next).copied();
        ui.memory_mut(|memory| memory.stop_text_input());
        match self.region {
            Some(Region::Outliner) => ui.memory_mut(|memory| memory.request_focus(outliner::tree_id())),
            Some(region) => {
                ui.data_mut(|data| data.insert_temp(Id::unique(region), true));
            }
            None => {}
        }
    }
}

/// Marks the start of a region: if F6 has just chosen it, its first control takes the focus.
pub(super) fn enter(ui: &Ui, region: Region) {
    if ui.data_mut(|data| data.remove_temp::<bool>(Id::unique(region))).is_some() {
        ui.memory_mut(|memory| memory.move_focus(FocusDirection::Next));
    }
}
