//! Notices: cards in the viewport's corner that never block. Plain ones go by themselves, errors stay until closed.

use egui::{Align2, Color32, Label, Rect, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use super::theme::{self, colors};
use super::widgets::{self, ButtonWidget, paint};
use crate::state::{Level, Notice};

const MAX_SHOWN: usize = 4;
const WIDTH: f32 = 340.0;
const MIN_WIDTH: f32 = 200.0;
const MARGIN: f32 = 12.0;
pub(super) const MIN_ROOM: f32 = MIN_WIDTH + 2.0 * MARGIN;

#[derive(Default)]
pub(super) struct NoticeStack {
    /// The notices on screen, oldest first, each with the time at which it expires.
    shown: Vec<(Notice, f64)>,
}

pub(super) fn mark(ui: &Ui, level: Level) -> (Icon, Color32) {
    match level {
        Level::Info => (Icon::Info, colors(ui).weak),
        Level::Warning => (Icon::TriangleAlert, colors(ui).warning),
        Level::Error => (Icon::CircleAlert, colors(ui).error),
    }
}

/// How many seconds a notice stays, which is long enough to read it.
fn lifetime(notice: &Notice) -> f64 {
    let length = notice.text.len() + notice.details.iter().map(String::len).sum::<usize>();
    match notice.level {
        Level::Info => 3.0 + length as f64 / 25.0,
        Level::Warning => 6.0 + length as f64 / 20.0,
        Level::Error => f64::INFINITY,
    }
}

impl NoticeStack {
    pub(super) fn show(&mut self, ui: &Ui, new: Vec<Notice>, room: Rect) {
        let now = ui.time();
        for notice in new {
            self.shown.retain(|(shown, _)| *shown != notice);
            let until = now + lifetime(&notice);
            self.shown.push((notice, until));
        }
        self.shown.retain(|(_, until)| *until > now);
        while self.shown.len() > MAX_SHOWN {
            let least_severe = (0..MAX_SHOWN).min_by_key(|&index| self.shown[index].0.level);
            self.shown.remove(least_severe.unwrap_or(0));
        }
        let Some(next) = self.shown.iter().map(|(_, until)| *until).min_by(f64::total_cmp) else { return };
        if next.is_finite() {
            ui.request_repaint_after_secs((next - now) as f32);
        }
        // The axes and headers of views that are opened later would lie over the cards.
        ui.move_to_top(egui::LayerId::new(egui::Order::Middle, egui::Id::unique("Notices")));
        widgets::floating(ui, "Notices", (Align2::RIGHT_BOTTOM, room.shrink(MARGIN).right_bottom()), |ui| {
            ui.set_width((room.width() - 2.0 * MARGIN).clamp(MIN_WIDTH, WIDTH));
            for (index, (notice, until)) in self.shown.iter_mut().enumerate() {
                let card =
                    ui.push_id(index, |ui| theme::card(ui).inner_margin(8).show(ui, |ui| card(ui, notice))).inner;
                if card.inner {
                    *until = now;
                } else if card.response.contains_pointer() {
                    *until = until.max(now + 2.0);
                }
            }
        });
    }
}

/// Returns whether it was dismissed.
fn card(ui: &mut Ui, notice: &Notice) -> bool {
    let row = ui.horizontal_top(|ui| {
        let (icon, color) = mark(ui, notice.level);
        paint::inline_icon(ui, vec2(20.0, 20.0), icon, color);
        ui.vertical(|ui| {
            ui.set_width(ui.available_width() - 26.0);
            let scroll = ScrollArea::vertical().auto_shrink([false, true]);
            scroll.max_height(160.0).min_scrolled_height(160.0).show(ui, |ui| {
                ui.add_space(2.0);
                ui.add(Label::new(&notice.text).wrap().selectable(true));
                for line in &notice.details {
                    ui.add(Label::new(egui::RichText::new(line).weak()).wrap());
                }
            });
        });
        widgets::Tip::new("Dismiss", "").on(ui.add(ButtonWidget::icon(Icon::X, "Dismiss").height(20.0))).clicked()
    });
    row.inner
}
