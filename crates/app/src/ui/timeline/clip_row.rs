//! The rows of models and of their clips. A clip is a bar, with a grip at each end that trims it.

use egui::{Align, CursorIcon, Id, Key, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use maquette_editor::SelectMode;
use maquette_scene::{ClipChoice, ClipId, ModelId, Playhead};

use super::axis::snapped;
use super::list::{ClipList, ClipSummary, RowPlace};
use crate::state::AppState;
use crate::ui::theme::{ROW, colors};
use crate::ui::widgets::{self, ButtonWidget, FieldChange, NumberField, Quantity, TextField, Tip, paint};
use crate::ui::{clip_choice, commands, edits, fonts, icons, layout, wording};

const GRIP_WIDTH: f32 = 9.0;
/// The most repeats that are drawn of a looping clip.
const MAX_REPEATS: usize = 64;

/// Shows a model's row. A model that lists no clips shows the bar of its chosen one.
pub(super) fn model(ui: &mut Ui, state: &mut AppState, list: &ClipList, position: usize, place: RowPlace) {
    let model = &list.models[position];
    let is_selected = list.selected.contains(&model.id);
    let response = name_button(ui, Id::unique(("timeline model", model.id)), place.name, &model.label, false);
    let scene = state.editor.scene();
    if !scene.contains(model.node) {
        return;
    }
    let ink = if is_selected { colors(ui).accent } else { colors(ui).text };
    paint::icon(ui, place.name.left_center() + vec2(18.0, 0.0), icons::of_node(scene, model.node), ink);
    let label = paint::line(ui, &model.label, fonts::strong(), place.name.width() - 36.0);
    paint::line_at(ui, place.name.left() + 32.0, place.name, label, ink);
    ui.painter().hline(place.name.left()..=place.lane.right(), place.name.top(), (1.0, colors(ui).line));
    if let Some(choice) = scene.clip_choice(model.id).filter(|_| !list.is_unfolded(model.id)) {
        bar(ui, state, list, (model.id, choice.clip), place);
    }
    if response.clicked() {
        state.editor.select(&[model.node], SelectMode::Replace);
    }
}

pub(super) fn clip(
    ui: &mut Ui,
    state: &mut AppState,
    list: &ClipList,
    (position, clip): (usize, ClipId),
    place: RowPlace,
) {
    let model = list.models[position].id;
    let summary = &list.clips[&clip];
    let scene = state.editor.scene();
    let is_shown = scene.playhead().is_some_and(|playhead| playhead.clip == Some(clip));
    let choice = scene.clip_choice(model);
    let is_chosen = choice.is_some_and(|choice| choice.clip == clip);
    let id = Id::unique(("timeline clip", model, clip));
    let name = name_button(ui, id, place.name, &summary.label, is_shown);
    paint::name_at(
        ui,
        place.name.with_min_x(place.name.left() + 46.0).with_max_x(place.name.right() - ROW),
        &summary.label,
        colors(ui).text,
    );
    if name.clicked() {
        state.editor.set_playhead(Some(Playhead { clip: Some(clip), seconds: 0.0 }));
    }

    let mut button = |left: f32, button: ButtonWidget<'_>, salt: &str| {
        let rect = Rect::from_min_size(pos2(left, place.name.top() + 2.0), vec2(20.0, 20.0));
        ui.new_child(egui::UiBuilder::new().scope_id(id.with(salt)).max_rect(rect)).add(button.height(20.0))
    };
    let choose_name = format!("Play {} in the scene", summary.label);
    let settings_name = format!("Settings of {}", summary.label);
    let icon = if is_chosen { Icon::CircleCheck } else { Icon::Circle };
    let choose = button(place.name.left() + 23.0, ButtonWidget::icon(icon, &choose_name).on(is_chosen), "choose");
    let settings = button(place.name.right() - ROW, ButtonWidget::icon(Icon::Ellipsis, &settings_name), "settings");
    if Tip::new(&choose_name, "Each model plays one clip. The choice is saved and exported.").on(choose).clicked() {
        clip_choice::choose(state, &[model], (!is_chosen).then_some(clip));
    }
    widgets::popover(ui, &settings, Align::Min, 230.0, |ui| clip_settings(ui, state, (model, clip), summary));
    bar(ui, state, list, (model, clip), place);
}

/// The part of a row that holds its name, which can be clicked.
pub(super) fn name_button(ui: &Ui, id: Id, rect: Rect, name: &str, is_lit: bool) -> Response {
    let response = ui.interact(rect.shrink2(vec2(4.0, 0.0)), id, Sense::click());
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("{name} in the timeline")));
    if is_lit || response.hovered() {
        paint::fill(ui, response.rect, if is_lit { colors(ui).tint } else { colors(ui).control });
    }
    paint::focus_ring(ui, &response);
    response
}

fn clip_settings(ui: &mut Ui, state: &mut AppState, (model, clip): (ModelId, ClipId), summary: &ClipSummary) {
    let field = TextField::new(Id::unique(("clip name", clip)), "Clip name", &summary.label);
    if let Some(name) = widgets::property(ui, "Name", |ui| field.show(ui)) {
        let outcome = state.editor.rename_clip(clip, &name);
        commands::report(state, outcome);
    }
    for (end, label) in ["Trim from", "Trim to"].into_iter().enumerate() {
        let field = NumberField::new(label, f64::from(summary.range[end]), Quantity::Seconds);
        let field = field.range(0.0..=summary.untrimmed_duration.into());
        if let Some(FieldChange::Commit(entry)) = widgets::property(ui, label, |ui| field.show(ui)) {
            trim(state, clip, summary, end, entry.applied_to(0.0) as f32);
        }
    }
    if state.editor.scene().clip_choice(model).is_some_and(|choice| choice.clip == clip) {
        clip_choice::timing_rows(ui, state, &[model]);
    }
    if ui.add(ButtonWidget::new("Delete clip").with_icon(Icon::Trash2).width(ui.available_width())).clicked() {
        let outcome = state.editor.delete_clip(clip);
        commands::report(state, outcome);
        ui.close();
    }
}

/// Moves the start (0) or the end (1) of a clip to a time of the untrimmed clip.
fn trim(state: &mut AppState, clip: ClipId, summary: &ClipSummary, end: usize, time: f32) {
    let mut range = summary.range;
    range[end] = time;
    if range != summary.range {
        let outcome = state.editor.trim_clip(clip, range);
        commands::report(state, outcome);
    }
}

/// How far the pointer has dragged something, while it does and as it lets go. Escape gives the drag up.
pub(super) fn dragged_by(ui: &Ui, response: &Response) -> Option<FieldChange<f32>> {
    let primary = egui::PointerButton::Primary;
    if response.drag_started_by(primary) {
        let start = ui.input(|input| input.pointer.press_origin())?.x;
        ui.data_mut(|data| data.insert_temp(response.id, start));
    }
    let start: f32 = ui.data(|data| data.get_temp(response.id))?;
    let travel = response
        .interact_pointer_pos()
        .filter(|_| !ui.input(|input| input.key_pressed(Key::Escape)))
        .map(|pointer| pointer.x - start);
    if let Some(travel) = travel.filter(|_| response.dragged()) {
        return Some(FieldChange::Preview(travel));
    }
    ui.data_mut(|data| data.remove::<f32>(response.id));
    Some(travel.filter(|_| response.drag_stopped()).map_or(FieldChange::Cancel, FieldChange::Commit))
}

fn bar(ui: &mut Ui, state: &mut AppState, list: &ClipList, (model, clip): (ModelId, ClipId), place: RowPlace) {
    let Some(summary) = list.clips.get(&clip) else { return };
    let id = Id::unique(("clip bar", model, clip));
    let ui = &mut layout::confined(ui, "lane", place.lane);
    let (timing, is_playing) = list.timing(state.editor.scene(), model, clip);
    let x_of = |time: f32| place.axis.x_of(timing.shown(time));
    let rect_of = |[from, to]: [f32; 2]| {
        Rect::from_x_y_ranges(x_of(from)..=x_of(to).max(x_of(from) + 2.0), place.lane.y_range().shrink(3.0))
    };
    let choice = state
        .editor
        .scene()
        .clip_choice(model)
        .filter(|choice| choice.clip == clip && list.shown_clip(state.editor.scene()) != Some(clip));
    if choice.is_some() {
        slide(ui, state, model, ui.interact(rect_of(summary.range), id, Sense::DRAG), place);
    }

    let mut range = summary.range;
    let mut grips = Vec::new();
    for (end, name) in ["Start", "End"].into_iter().enumerate().filter(|_| summary.untrimmed_duration > 0.0) {
        let rect = Rect::from_center_size(pos2(x_of(range[end]), place.lane.center().y), vec2(GRIP_WIDTH, ROW));
        let grip = ui.interact(rect, id.with(end), Sense::DRAG).on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        grip.widget_info(|| WidgetInfo::slider(true, range[end].into(), format!("{name} of {}", summary.label)));
        let limits = if end == 0 { [0.0, range[1]] } else { [range[0], summary.untrimmed_duration] };
        let time_at = |travel: f32| {
            snapped(ui, summary.range[end] + travel / place.axis.points_per_second * timing.speed)
                .max(limits[0])
                .min(limits[1])
        };
        match dragged_by(ui, &grip).map(|change| change.map(time_at)) {
            Some(FieldChange::Preview(time)) => {
                range[end] = time;
                widgets::drag_label(ui, &format!("{name} {} s", wording::number(time.into())));
            }
            Some(FieldChange::Commit(time)) => trim(state, clip, summary, end, time),
            _ => {}
        }
        grips.push(grip.hovered() || grip.dragged());
    }

    let colors = colors(ui);
    let kept = rect_of(range);
    let fill = if is_playing { colors.accent.gamma_multiply(0.3) } else { colors.control };
    if choice.is_some_and(|choice| choice.loops) && kept.width() >= GRIP_WIDTH {
        let repeats = (1..=MAX_REPEATS).map(|repeat| kept.translate(vec2(repeat as f32 * kept.width(), 0.0)));
        for repeat in repeats.take_while(|repeat| repeat.left() < place.lane.right()) {
            paint::fill(ui, repeat.with_min_x(repeat.left() + 2.0), fill.gamma_multiply(0.3));
        }
    } else if range != [0.0, summary.untrimmed_duration] {
        paint::outline(ui, rect_of([0.0, summary.untrimmed_duration]), colors.hover);
    }
    paint::fill(ui, kept, fill);
    for (is_lit, x) in grips.into_iter().zip([kept.left() + 2.0, kept.right() - 2.0]) {
        let ink = if is_lit {
            colors.text
        } else if is_playing {
            colors.accent
        } else {
            colors.weak.gamma_multiply(0.6)
        };
        ui.painter().rect_filled(Rect::from_center_size(pos2(x, kept.center().y), vec2(4.0, kept.height())), 2.0, ink);
    }
    let room = kept.intersect(place.lane).shrink2(vec2(10.0, 0.0));
    if room.width() > 24.0 {
        let text = paint::line(ui, &bar_text(summary, choice, !list.is_unfolded(model)), fonts::small(), room.width());
        paint::line_at(ui, room.left(), room, text, if is_playing { colors.text } else { colors.weak });
    }
}

/// Dragging a chosen clip's bar sets when it starts.
fn slide(ui: &Ui, state: &mut AppState, model: ModelId, bar: Response, place: RowPlace) {
    let Some(change) = dragged_by(ui, &bar.on_hover_and_drag_cursor(CursorIcon::Grab)) else { return };
    edits::transact(state, "Change timing", change, |editor, travel| {
        let moved = |old: ClipChoice| ClipChoice {
            start: snapped(ui, old.start + travel / place.axis.points_per_second),
            ..old
        };
        editor.preview_clip_choices(&[model], |old| old.map(moved))
    });
}

fn bar_text(summary: &ClipSummary, choice: Option<ClipChoice>, has_name: bool) -> String {
    let mut parts = Vec::from_iter(has_name.then(|| summary.label.clone()));
    parts.push(format!("{:.2} s", summary.duration()));
    if let Some(choice) = choice {
        parts.extend((choice.speed != 1.0).then(|| format!("{}×", wording::number(choice.speed.into()))));
        parts.extend((!choice.loops).then(|| "once".to_owned()));
    }
    parts.join("  ·  ")
}
