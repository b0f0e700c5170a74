//! The panel that retypes the values of the last operation. The editor does it again, so it stays one undo step.

use egui::Ui;
use lucide_icons::Icon;
use maquette_editor::{Field, LastOperation, ParameterKind};
use maquette_gizmo::Unit;

use crate::state::AppState;
use crate::ui::focus::{self, Region};
use crate::ui::widgets::{self, ButtonWidget, Quantity, Tip};
use crate::ui::{commands, theme, wording};

const WIDTH: f32 = 200.0;
const PROPOSAL_WIDTH: f32 = 280.0;

pub(super) fn show(ui: &mut Ui, state: &mut AppState, operation: &LastOperation) {
    theme::card(ui).inner_margin(4).show(ui, |ui| {
        focus::enter(ui, Region::Adjust);
        // A proposal has a fold of its own, so that an artist who keeps this panel folded still sees its choices.
        let proposal_id = egui::Id::unique("proposal unfolded");
        let mut proposal_unfolded = ui.data(|data| data.get_temp(proposal_id)).unwrap_or(true);
        let unfolded = if operation.is_proposal { &mut proposal_unfolded } else { &mut state.layout.adjust_unfolded };
        let chevron = if *unfolded { Icon::ChevronDown } else { Icon::ChevronRight };
        let title =
            ui.add(ButtonWidget::new(&operation.label).named("Adjust last operation").with_icon(chevron).quiet());
        *unfolded ^=
            Tip::new("Adjust last operation", "Change its values; it stays one undo step.").on(title).clicked();
        let is_unfolded = *unfolded;
        ui.data_mut(|data| data.insert_temp(proposal_id, proposal_unfolded));
        if !is_unfolded && !operation.is_proposal {
            return;
        }
        egui::Frame::new().inner_margin(egui::Margin { left: 8, right: 6, top: 0, bottom: 6 }).show(ui, |ui| {
            ui.set_width(if operation.is_proposal { PROPOSAL_WIDTH } else { WIDTH });
            if is_unfolded {
                let tallest = state.viewport.rect.height() - 100.0;
                egui::ScrollArea::vertical()
                    .max_height(tallest)
                    .min_scrolled_height(tallest)
                    .show(ui, |ui| rows(ui, state, operation));
            }
            if operation.is_proposal {
                proposal_buttons(ui, state);
            }
        });
    });
}

fn rows(ui: &mut Ui, state: &mut AppState, operation: &LastOperation) {
    for (index, field) in operation.fields.iter().enumerate() {
        let value = row(ui, field);
        if value != field.value {
            let outcome = state.editor.adjust_last_operation(index, value);
            commands::report(state, outcome);
        }
    }
    operation.summary.iter().for_each(|(label, value)| widgets::fact(ui, label, value));
}

fn proposal_buttons(ui: &mut Ui, state: &mut AppState) {
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
        for (button, is_accepted) in
            [(ButtonWidget::new("Cancel"), false), (ButtonWidget::new("Accept").primary(), true)]
        {
            if ui.add(button.width(width)).clicked() {
                let outcome = state.editor.settle_proposal(is_accepted);
                commands::report(state, outcome);
            }
        }
    });
}

/// Shows one field's row. Returns its value, changed or not.
pub(super) fn row(ui: &mut Ui, field: &Field) -> f64 {
    let mut value = field.value;
    match field.kind {
        ParameterKind::Number(unit) => {
            let quantity = match unit {
                Unit::Length => Quantity::Metres,
                Unit::Angle => Quantity::Degrees,
                _ => Quantity::Factor,
            };
            widgets::number_row(ui, field.name, quantity, f64::MIN..=f64::MAX, &mut value);
        }
        ParameterKind::Fraction => widgets::number_row(ui, field.name, Quantity::Factor, 0.001..=1.0, &mut value),
        ParameterKind::Count { min, max } => {
            widgets::number_row(ui, field.name, Quantity::Count, min.into()..=max.into(), &mut value)
        }
        ParameterKind::Choice(choices) => {
            value = widgets::property(ui, field.name, |ui| choice(ui, field, choices)) as f64
        }
        ParameterKind::Toggle => {
            let mut on = value != 0.0;
            widgets::switch_row(ui, field.name, &mut on);
            value = on.into();
        }
        _ => {}
    }
    value
}

fn choice(ui: &mut Ui, field: &Field, choices: &[&str]) -> usize {
    // Two letters, or m, are a unit's symbol, which a capital would turn into another.
    let label = |choice: &&str| {
        if choice.len() == 2 || *choice == "m" { choice.to_string() } else { wording::sentence(choice) }
    };
    let labels: Vec<String> = choices.iter().map(label).collect();
    widgets::one_of(ui, field.name, (field.value as usize).min(choices.len() - 1), &labels)
}
