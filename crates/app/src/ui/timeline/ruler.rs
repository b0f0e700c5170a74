//! The scale of seconds, along which the playhead is dragged.

use egui::{Align2, Id, Key, Rect, Response, Sense, Ui, WidgetInfo, pos2, vec2};
use maquette_editor::FRAMES_PER_SECOND;
use maquette_scene::Playhead;

use super::axis::{TimeAxis, snapped};
use super::list::ClipList;
use crate::state::AppState;
use crate::ui::theme::colors;
use crate::ui::widgets::paint;
use crate::ui::{commands, fonts, wording};

/// The least distance between two numbers.
const LABEL_SPACING: f32 = 56.0;
const TICKS_PER_LABEL: i64 = 5;

pub(super) fn show(ui: &mut Ui, state: &mut AppState, list: &ClipList, rect: Rect, axis: TimeAxis) -> Response {
    let scene = state.editor.scene();
    let now = scene.playhead().map(|playhead| playhead.seconds);
    let response = ui.interact(rect, Id::unique("time ruler"), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, now.unwrap_or(0.0).into(), "Time"));
    // The folded strip ends with what plays. The unfolded timeline goes on, to where the next key may go.
    let last = if state.layout.timeline { f32::INFINITY } else { list.length(scene) };
    let wanted = scrubbed(ui, &response, axis, now.unwrap_or(0.0)).map(|seconds| seconds.clamp(0.0, last));
    let clip = list.shown_clip(scene);
    if let Some(seconds) = wanted.filter(|&seconds| Some(seconds) != now) {
        if state.editor.is_checked("play") == Some(true) {
            commands::run(state, "play", &[]);
        }
        state.editor.set_playhead(Some(Playhead { clip, seconds }));
    }
    paint_scale(ui, rect, axis);
    if let Some(now) = wanted.or(now) {
        let marker = Rect::from_center_size(pos2(axis.x_of(now), rect.center().y), vec2(3.0, rect.height()));
        ui.painter_at(rect).rect_filled(marker, 1.5, colors(ui).accent);
    }
    paint::focus_ring(ui, &response);
    response
}

/// The moment that the pointer or the arrow keys ask for.
fn scrubbed(ui: &Ui, response: &Response, axis: TimeAxis, now: f32) -> Option<f32> {
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| !ui.input(|input| input.pointer.middle_down())) {
        return Some(snapped(ui, axis.seconds_at(pointer.x)));
    }
    if !response.has_focus() {
        return None;
    }
    let arrows = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
    let frames = ui.input(|input| input.num_presses(Key::ArrowRight) as f32 - input.num_presses(Key::ArrowLeft) as f32);
    (frames != 0.0).then(|| snapped(ui, now + frames / FRAMES_PER_SECOND))
}

/// The smallest of 1, 2 or 5 times a power of ten that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|&step| step >= least).unwrap_or(10.0 * power)
}

fn paint_scale(ui: &Ui, rect: Rect, axis: TimeAxis) {
    let painter = ui.painter_at(rect);
    let weak = colors(ui).weak;
    let tick = round_step(f64::from(LABEL_SPACING / axis.points_per_second)) / TICKS_PER_LABEL as f64;
    let first = (f64::from(axis.seconds_at(rect.left())) / tick).ceil() as i64;
    let count = (rect.width() / LABEL_SPACING) as i64 * TICKS_PER_LABEL + TICKS_PER_LABEL;
    for index in first..=first.saturating_add(count) {
        let seconds = index as f64 * tick;
        let x = axis.x_of(seconds as f32).round();
        let has_label = index % TICKS_PER_LABEL == 0;
        let top = rect.bottom() - if has_label { 16.0 } else { 4.0 };
        painter.vline(x, top..=rect.bottom(), (1.0, weak.gamma_multiply(0.4)));
        if has_label && x + 24.0 < rect.right() {
            painter.text(pos2(x + 4.0, top - 3.0), Align2::LEFT_TOP, wording::number(seconds), fonts::small(), weak);
        }
    }
}
