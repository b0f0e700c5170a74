//! The snap settings, as the toolbar's pop-over and the preferences both show them.

use egui::{Align, Ui};
use lucide_icons::Icon;
use maquette_editor::{SnapMode, SnapSettings, command};

use super::widgets::{self, ButtonWidget, Quantity, Tip};
use super::wording;
use crate::state::AppState;

const MODES_PER_ROW: usize = 4;

pub(super) fn button(ui: &mut Ui, state: &mut AppState, labelled: bool) {
    let snap = &mut state.editor.settings_mut().snap;
    let text = match chosen_modes(snap)[..] {
        [SnapMode::Step] => format!("{} m", wording::number(snap.step)),
        [mode] => mode.label().to_owned(),
        ref several => format!("{} modes", several.len()),
    };
    let name = "Snap settings";
    let button = if labelled {
        ButtonWidget::new(&text).named(name).quiet().opens_menu()
    } else {
        ButtonWidget::icon(Icon::ChevronDown, name)
    };
    let button = Tip::new(name, "What moves snap to, and by how much.").on(ui.add(button.height(26.0)));
    widgets::popover(ui, &button, Align::Min, 340.0, |ui| {
        widgets::caption(ui, "Snap to");
        rows(ui, snap);
    });
}

pub(super) fn rows(ui: &mut Ui, snap: &mut SnapSettings) {
    for row in SnapMode::all().collect::<Vec<_>>().chunks(MODES_PER_ROW) {
        mode_buttons(ui, snap, row);
    }
    let help = command(&format!("snap-{}", snap.mode.name())).map_or("", |command| command.help);
    widgets::remark(ui, &format!("{help} Shift+click adds a mode."));
    widgets::switch_row(ui, "Always snap", &mut snap.enabled);
    widgets::switch_row(ui, "Guides", &mut snap.guides);
    if snap.has_mode(SnapMode::Surface) {
        widgets::switch_row(ui, "Align to surface", &mut snap.align_to_normal);
    }
    widgets::number_row(ui, "Move step", Quantity::Metres, 1e-6..=1e6, &mut snap.step);
    widgets::number_row(ui, "Rotate step", Quantity::Degrees, 0.01..=360.0, &mut snap.angle_step);
    widgets::number_row(ui, "Scale step", Quantity::Factor, 0.001..=1000.0, &mut snap.scale_step);
}

fn chosen_modes(snap: &SnapSettings) -> Vec<SnapMode> {
    SnapMode::all().filter(|&mode| snap.has_mode(mode)).collect()
}

/// A click chooses one mode alone, and Shift+click adds or removes it.
fn mode_buttons(ui: &mut Ui, snap: &mut SnapSettings, row: &[SnapMode]) {
    let width = (ui.available_width() - 2.0 * (row.len() - 1) as f32) / row.len() as f32;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for &mode in row {
            if ui.add(ButtonWidget::new(mode.label()).on(snap.has_mode(mode)).width(width.floor())).clicked() {
                let mut modes = if ui.input(|input| input.modifiers.shift) { chosen_modes(snap) } else { Vec::new() };
                match modes.iter().position(|&other| other == mode) {
                    Some(position) => _ = modes.remove(position),
                    None => modes.insert(0, mode),
                }
                snap.set_modes(&modes);
                // Whoever picks a mode wants to use it.
                snap.enabled = true;
            }
        }
    });
}
