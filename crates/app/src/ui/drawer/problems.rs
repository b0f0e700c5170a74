//! What was odd or missing in the open files, each with its fix where there is one.

use egui::{Label, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use crate::state::{Action, AppState};
use crate::ui::notices;
use crate::ui::widgets::{self, Button, paint};

const ROW_HEIGHT: f32 = 28.0;

pub(super) fn show(ui: &mut Ui, state: &mut AppState) {
    if state.problems.is_empty() {
        return widgets::empty_state(
            ui,
            Icon::CircleCheck,
            "No problems",
            "Whatever is odd or missing in a file is listed here.",
        );
    }
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, state.problems.len(), |ui, visible| {
        ui.skip_ahead_auto_ids(visible.start);
        for index in visible {
            let problem = &state.problems[index];
            let size = vec2(ui.available_width() - 6.0, ROW_HEIGHT);
            ui.allocate_ui_with_layout(size, egui::Layout::right_to_left(egui::Align::Center), |ui| {
                ui.set_min_size(size);
                for &(fix, label) in problem.fixes.iter().rev() {
                    if ui.add(Button::new(label).height(22.0)).clicked() {
                        state.actions.push(Action::Fix(fix));
                    }
                }
                widgets::leading(ui, |ui| {
                    let (icon, color) = notices::mark(ui, problem.level);
                    paint::inline_icon(ui, vec2(22.0, 22.0), icon, color);
                    ui.add(Label::new(&problem.message).truncate());
                });
            });
        }
    });
}
