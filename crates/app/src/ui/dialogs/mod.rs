//! The dialogs that the artist opens: Preferences, Shortcuts and About.

mod keymap;
mod preferences;
mod shortcuts;

use egui::Ui;

use super::start;
use super::widgets::{self, Dialog};
use crate::state::{AppState, KeyCapture};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum DialogKind {
    Preferences,
    Shortcuts,
    About,
}

#[derive(Default)]
pub(super) struct Dialogs {
    open: Option<DialogKind>,
    preferences: preferences::Pages,
    shortcut_query: String,
}

impl Dialogs {
    pub(super) fn open(&mut self, kind: DialogKind) {
        self.open = Some(kind);
        self.shortcut_query.clear();
    }

    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub(super) fn show(&mut self, ui: &Ui, state: &mut AppState) {
        let height = ui.content_rect().height() - 140.0;
        let ((), closed) = match self.open {
            None => return,
            Some(DialogKind::Preferences) => {
                Dialog::new("Preferences", 680.0).show(ui, |ui| self.preferences.show(ui, state, height.min(380.0)))
            }
            Some(DialogKind::Shortcuts) => Dialog::new("Shortcuts", 1040.0)
                .show(ui, |ui| shortcuts::show(ui, state, &mut self.shortcut_query, height - 30.0)),
            Some(DialogKind::About) => Dialog::new("About", 420.0).show(ui, |ui| about(ui, state)),
        };
        if closed {
            self.open = None;
            state.key_capture = KeyCapture::Off;
            ui.memory_mut(|memory| memory.stop_text_input());
        }
    }
}

fn about(ui: &mut Ui, state: &AppState) {
    start::title(ui);
    ui.add_space(12.0);
    widgets::fact(ui, "Version", env!("CARGO_PKG_VERSION"));
    widgets::fact(ui, "Licence", env!("CARGO_PKG_LICENSE"));
    widgets::fact(ui, "Graphics", &state.viewport.adapter);
    widgets::fact(ui, "Typeface", "Inter (SIL Open Font License)");
    widgets::fact(ui, "Icons", "Lucide (ISC License)");
}
