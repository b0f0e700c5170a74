//! The snap settings, as the toolbar's pop-over and the preferences both show them.

use egui::{Align, Ui};
use lucide_icons::Icon;
use maquette_editor::{SnapMode, SnapSettings, command};

use super::widgets::{self, Button, Quantity, Tip};
use super::wording;
use crate::state::AppState;

const MODES: [SnapMode; 4] = [SnapMode::Step, SnapMode::Grid, SnapMode::Vertex, SnapMode::Surface];

/// A mode's name, and the command that chooses it.
fn describe(mode: SnapMode) -> (&'static str, &'static str) {
    match mode {
        SnapMode::Grid => ("Grid", "snap-grid"),
        SnapMode::Vertex => ("Vertex", "snap-vertex"),
        SnapMode::Surface => ("Surface", "snap-surface"),
        _ => ("Step", "snap-step"),
    }
}

pub(super) fn button(ui: &mut Ui, state: &mut AppState, labelled: bool) {
    let snap = &mut state.editor.settings_mut().snap;
    let text = match snap.mode {
        SnapMode::Step => format!("{} m", wording::number(snap.step)),
        mode => describe(mode).0.to_owned(),
    };
    let name = "Snap settings";
    let button = if labelled {
        Button::new(&text).named(name).quiet().opens_menu()
    } else {
        Button::icon(Icon::ChevronDown, name)
    };
    let button = Tip::new(name, "What moves snap to, and by how much.").on(ui.add(button.height(26.0)));
    widgets::popover(ui, &button, Align::Min, 270.0, |ui| {
        widgets::caption(ui, "Snap to");
        rows(ui, snap);
    });
}

pub(super) fn rows(ui: &mut Ui, snap: &mut SnapSettings) {
    // Whoever picks a mode wants to use it.
    snap.enabled |= widgets::segmented(ui, &mut snap.mode, &MODES.map(|mode| (mode, describe(mode).0)));
    widgets::remark(ui, command(describe(snap.mode).1).map_or("", |command| command.help));
    widgets::switch_row(ui, "Always snap", &mut snap.enabled);
    if snap.mode == SnapMode::Surface {
        widgets::switch_row(ui, "Turn to surface", &mut snap.align_to_normal);
    }
    widgets::number_row(ui, "Move step", Quantity::Metres, 1e-6..=1e6, &mut snap.step);
    widgets::number_row(ui, "Rotate step", Quantity::Degrees, 0.01..=360.0, &mut snap.angle_step);
    widgets::number_row(ui, "Scale step", Quantity::Factor, 0.001..=1000.0, &mut snap.scale_step);
}
