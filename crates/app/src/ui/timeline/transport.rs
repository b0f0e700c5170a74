//! The timeline's header: the buttons that play, step and key, what is shown, and the time.

use egui::{Label, RichText, Ui, vec2};
use lucide_icons::Icon;
use maquette_scene::{ClipId, Playhead};

use super::list::ClipList;
use crate::state::AppState;
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, ButtonWidget, paint};
use crate::ui::{commands, fonts};

/// A narrower header leaves out the buttons that go to the first and the last frame, and the time.
const MIN_FULL_WIDTH: f32 = 560.0;

/// What the scene shows.
#[derive(Clone, Copy, PartialEq)]
enum Shown {
    RestPose,
    /// Each model's chosen clip.
    Scene,
    Clip(ClipId),
}

pub(super) fn leading(ui: &mut Ui, state: &mut AppState, list: &ClipList) {
    let has_room = ui.max_rect().width() >= MIN_FULL_WIDTH;
    let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.x);
    for id in ["first-frame", "previous-frame", "play", "next-frame", "last-frame"] {
        match id {
            "play" => {
                let is_playing = state.editor.is_checked(id) == Some(true);
                let (icon, name) = if is_playing { (Icon::Pause, "Pause") } else { (Icon::Play, "Play") };
                commands::button(ui, state, id, ButtonWidget::icon(icon, name).height(26.0));
            }
            "first-frame" | "last-frame" if !has_room => {}
            _ => commands::icon_button(ui, state, id),
        }
    }
    ui.spacing_mut().item_spacing.x = spacing;
    ui.add_space(spacing);
    ui.allocate_ui(vec2((ui.available_width() * 0.3).min(150.0), ROW), |ui| shown_menu(ui, state, list));
}

/// Shows the fold and key buttons and the time, from the header's far end.
pub(super) fn trailing(ui: &mut Ui, state: &mut AppState, list: &ClipList) {
    let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.x);
    let fold = if state.layout.timeline { Icon::ChevronDown } else { Icon::ChevronUp };
    let button = ui.add(ButtonWidget::icon(fold, commands::label("timeline")).height(26.0));
    if commands::tip(ui, state, "timeline", button).clicked() {
        commands::run(state, "timeline", &[]);
    }
    commands::icon_button(ui, state, "auto-key");
    commands::icon_button(ui, state, "key");
    ui.spacing_mut().item_spacing.x = spacing;
    ui.add_space(spacing);
    if ui.available_width() > 200.0 {
        let scene = state.editor.scene();
        let now = scene.playhead().map_or(0.0, |playhead| playhead.seconds);
        let length = list.length(scene);
        let widest = paint::line(ui, &format!("{:.2} / {length:.2} s", length.max(now)), fonts::body(), f32::INFINITY);
        let time = Label::new(RichText::new(format!("{now:.2} / {length:.2} s")).weak()).extend();
        ui.add_sized(vec2((widest.size().x / 8.0).ceil() * 8.0 + 8.0, ROW), time);
    }
}

fn shown_menu(ui: &mut Ui, state: &mut AppState, list: &ClipList) {
    let scene = state.editor.scene();
    let current = match scene.playhead() {
        None => Shown::RestPose,
        Some(_) => list.shown_clip(scene).map_or(Shown::Scene, Shown::Clip),
    };
    let label = |shown: Shown| match shown {
        Shown::RestPose => "Rest pose",
        Shown::Scene => "Scene",
        Shown::Clip(clip) => &list.clips[&clip].label,
    };
    let whole = [Some(Shown::RestPose), list.chosen_duration.map(|_| Shown::Scene)].into_iter().flatten();
    let options =
        whole.chain(list.clips.keys().copied().map(Shown::Clip)).map(|shown| (shown, label(shown).to_owned()));
    if let Some(shown) = widgets::dropdown(ui, "Animation", (current, label(current)), options) {
        state.editor.set_playhead(match shown {
            Shown::RestPose => None,
            Shown::Scene => Some(Playhead { clip: None, seconds: 0.0 }),
            Shown::Clip(clip) => Some(Playhead { clip: Some(clip), seconds: 0.0 }),
        });
    }
}
