//! The status bar: the keys that work right now, background work, and the tabs of the drawer.

use egui::{Rect, RichText, Role, Sense, Ui, WidgetInfo, vec2};

use super::focus::{self, Region};
use super::theme::colors;
use super::widgets::{self, ButtonWidget, Tip, paint};
use super::{commands, fonts, icons, notices, wording};
use crate::config::DrawerTab;
use crate::state::{AppState, Progress, UiAction};

pub(super) fn show(ui: &mut Ui, state: &mut AppState) {
    focus::enter(ui, Region::StatusBar);
    widgets::trailing(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        // A running gesture has many keys to tell of, and the pointer is not free to click here anyway.
        if !state.editor.is_busy() {
            DrawerTab::ALL.into_iter().rev().for_each(|tab| drawer_button(ui, state, tab));
        }
        if state.progress.as_ref().is_some_and(|work| progress(ui, work)) {
            state.actions.push(UiAction::CancelProgress);
        }
        widgets::leading(ui, |ui| hints(ui, state));
    });
}

fn drawer_button(ui: &mut Ui, state: &mut AppState, tab: DrawerTab) {
    let problems = if tab == DrawerTab::Problems { &state.problems[..] } else { &[] };
    let worst_level = problems.iter().map(|problem| problem.level).max();
    let text = worst_level.map_or(tab.title().to_owned(), |_| wording::counted(state.problems.len(), "problem"));
    let mut button = ButtonWidget::new(&text).with_icon(icons::of_button(tab.command())).quiet().height(22.0);
    if let Some(level) = worst_level {
        button = button.ink(notices::mark(ui, level).1);
    }
    commands::button(ui, state, tab.command(), button);
}

/// Returns whether the work should be cancelled.
fn progress(ui: &mut Ui, work: &Progress) -> bool {
    ui.add_space(10.0);
    let cancel = ButtonWidget::new("Cancel").height(22.0);
    let cancelled =
        work.cancellable && Tip::new("Cancel", "The open scene stays as it is.").on(ui.add(cancel)).clicked();
    ui.add_space(6.0);
    let (bar, response) = ui.allocate_exact_size(vec2(120.0, 4.0), Sense::hover());
    response.widget_info(|| WidgetInfo {
        value: work.fraction.map(f64::from),
        ..WidgetInfo::labeled(Role::ProgressIndicator, true, "Progress")
    });
    let (from, to) = work.fraction.map_or_else(
        || {
            ui.request_repaint_after_secs(0.1);
            let swing = 0.375 - 0.375 * (ui.time() * 2.5).cos() as f32;
            (swing, swing + 0.25)
        },
        |fraction| (0.0, fraction.clamp(0.03, 1.0)),
    );
    ui.painter().rect_filled(bar, 2.0, colors(ui).hover);
    ui.painter().rect_filled(
        Rect::from_min_max(bar.lerp_inside([from, 0.0]), bar.lerp_inside([to, 1.0])),
        2.0,
        colors(ui).accent,
    );
    ui.add_space(6.0);
    ui.add(egui::Label::new(&work.label).truncate());
    cancelled
}

/// Shows as many of the editor's hints as fit. The most useful come first.
fn hints(ui: &mut Ui, state: &AppState) {
    ui.spacing_mut().item_spacing.x = 5.0;
    ui.add_space(4.0);
    for hint in state.editor.hints() {
        let width = |text: &str| paint::line(ui, text, fonts::small(), f32::INFINITY).size().x;
        if width(&hint.keys) + width(hint.action) + 26.0 > ui.available_width() {
            break;
        }
        widgets::key_cap(ui, &hint.keys);
        ui.label(RichText::new(hint.action).small().weak());
        ui.add_space(6.0);
    }
}
