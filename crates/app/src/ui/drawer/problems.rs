//! What was odd or missing in the open files, each with its fix where there is one.

use std::ops::Range;

use egui::{Align, Label, Layout, ScrollArea, TextWrapMode, Ui, vec2};
use lucide_icons::Icon;
use maquette_editor::Request;

use crate::state::{AppState, ProblemRow, UiAction};
use crate::ui::notices;
use crate::ui::widgets::{self, ButtonWidget, paint};

const ROW_HEIGHT: f32 = 28.0;
/// With more problems than this, each gets one line, so that only those on screen need be laid out.
const MAX_IN_FULL: usize = 100;

pub(super) fn show(ui: &mut Ui, state: &mut AppState) {
    if state.problems.is_empty() {
        return widgets::empty_state(
            ui,
            Icon::CircleCheck,
            "No problems",
            "Whatever is odd or missing in a file is listed here.",
        );
    }
    let problems = &state.problems;
    let list = ScrollArea::vertical().auto_shrink(false);
    let mut rows = |ui: &mut Ui, range: Range<usize>, wrap: TextWrapMode| {
        ui.skip_ahead_auto_ids(range.start);
        for problem in &problems[range] {
            if let Some(fix) = row(ui, problem, wrap) {
                state.actions.push(UiAction::Request(Request::Fix { problem: fix, path: None }));
            }
        }
    };
    if problems.len() <= MAX_IN_FULL {
        list.show(ui, |ui| rows(ui, 0..problems.len(), TextWrapMode::Wrap));
    } else {
        list.show_rows(ui, ROW_HEIGHT, problems.len(), |ui, visible| rows(ui, visible, TextWrapMode::Truncate));
    }
}

/// Returns the fix that was chosen.
fn row(ui: &mut Ui, problem: &ProblemRow, wrap: TextWrapMode) -> Option<usize> {
    let mut chosen = None;
    ui.allocate_ui_with_layout(vec2(ui.available_width() - 6.0, ROW_HEIGHT), Layout::right_to_left(Align::Min), |ui| {
        ui.set_min_height(ROW_HEIGHT);
        for &(fix, label) in problem.fixes.iter().rev() {
            if ui.add(ButtonWidget::new(label).height(22.0)).clicked() {
                chosen = Some(fix);
            }
        }
        ui.with_layout(Layout::left_to_right(Align::Min), |ui| {
            let (icon, color) = notices::mark(ui, problem.level);
            paint::inline_icon(ui, vec2(22.0, 22.0), icon, color);
            ui.vertical(|ui| {
                ui.add_space(3.0);
                let ProblemRow { place, message, .. } = problem;
                let text = if place.is_empty() { message.clone() } else { format!("{message} ({place})") };
                ui.add(Label::new(text).wrap_mode(wrap));
                ui.add_space(8.0);
            });
        });
    });
    chosen
}
