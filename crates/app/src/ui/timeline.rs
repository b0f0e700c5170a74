//! The strip that previews animations. It is only there while the scene has some, and never changes the document.

use egui::{Key, Rect, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use maquette_editor::{Clip, Timeline};
use maquette_scene::Playback;

use super::focus::{self, Region};
use super::theme::{ROW, colors};
use super::widgets::{self, Button, paint};
use super::{commands, fonts};
use crate::state::AppState;

/// Seconds for one press of an arrow key.
const NUDGE: f32 = 1.0 / 30.0;

pub(super) fn show(ui: &mut Ui, state: &mut AppState, timeline: &Timeline) {
    focus::enter(ui, Region::Timeline);
    widgets::header(ui, |ui| {
        let (icon, name) = if timeline.is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
        commands::button(ui, state, "play", Button::icon(icon, name).height(26.0));
        let label = |clip: Option<usize>| clip.map_or("Rest pose", |clip| &timeline.clips[clip].name);
        let options =
            std::iter::once(None).chain((0..timeline.clips.len()).map(Some)).map(|clip| (clip, label(clip).to_owned()));
        let size = vec2((ui.available_width() * 0.3).min(160.0), ROW);
        let chosen = ui.allocate_ui(size, |ui| {
            widgets::dropdown(ui, "Animation", (timeline.current, label(timeline.current)), options)
        });
        if let Some(clip) = chosen.inner {
            state.editor.set_playback(clip.map(|clip| moment(&timeline.clips[clip], 0.0)));
        }
        let clip = &timeline.clips[timeline.current.unwrap_or(0)];
        widgets::trailing(ui, |ui| {
            let time = format!("{:.2} / {:.2} s", timeline.seconds, clip.seconds);
            let widest = paint::line(ui, &format!("{0:.2} / {0:.2} s", clip.seconds), fonts::body(), f32::INFINITY);
            ui.add_sized(vec2(widest.size().x + 6.0, ROW), egui::Label::new(egui::RichText::new(time).weak()).extend());
            if let Some(seconds) = track(ui, timeline.current.map(|_| timeline.seconds), clip.seconds) {
                if timeline.is_playing {
                    commands::run(state, "play", &[]);
                }
                state.editor.set_playback(Some(moment(clip, seconds)));
            }
        });
    });
}

fn moment(clip: &Clip, seconds: f32) -> Playback {
    Playback { asset: clip.asset, clip: clip.index, seconds }
}

/// Returns the moment that was scrubbed to.
fn track(ui: &mut Ui, now: Option<f32>, length: f32) -> Option<f32> {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::slider(true, now.unwrap_or(0.0).into(), "Time"));
    let (colors, rail) = (colors(ui), rect.shrink2(vec2(8.0, 0.0)));
    let x_of = |seconds: f32| rail.left() + rail.width() * (seconds / length.max(1e-6)).clamp(0.0, 1.0);
    paint::fill(ui, rect, colors.control);
    let tick = 10_f32.powf((length.max(1e-3) * 10.0 / rail.width().max(10.0)).log10().ceil());
    for index in 0..=(length / tick) as u32 {
        let height = if index % 10 == 0 { 6.0 } else { 3.0 };
        ui.painter().vline(
            x_of(index as f32 * tick),
            rect.center().y - height..=rect.center().y + height,
            (1.0, colors.weak.gamma_multiply(0.45)),
        );
    }
    if let Some(now) = now {
        paint::fill(ui, rect.with_max_x(x_of(now)), colors.tint);
        ui.painter().rect_filled(
            Rect::from_center_size(pos2(x_of(now), rect.center().y), vec2(3.0, ROW)),
            1.5,
            colors.accent,
        );
    }
    paint::focus_ring(ui, &response);

    let mut seconds =
        response.interact_pointer_pos().map(|pointer| (pointer.x - rail.left()) / rail.width().max(1.0) * length);
    if response.has_focus() {
        let arrows = egui::EventFilter { horizontal_arrows: true, ..Default::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        let steps =
            ui.input(|input| input.num_presses(Key::ArrowRight) as f32 - input.num_presses(Key::ArrowLeft) as f32);
        seconds = seconds.or((steps != 0.0).then(|| now.unwrap_or(0.0) + steps * NUDGE));
    }
    seconds.map(|seconds| seconds.min(length).max(0.0)).filter(|seconds| Some(*seconds) != now)
}
