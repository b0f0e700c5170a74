//! The rows of keys: drawing them, selecting them by a click or a box, and dragging them.

use egui::{Color32, Id, Mesh, Pos2, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};
use maquette_editor::{KeyChange, SelectMode};
use maquette_scene::{Interpolation, Playhead};

use super::axis::{ClipTiming, snapped};
use super::clip_row::{dragged_by, name_button};
use super::key_selection::{KeySelection, keys_between};
use super::list::{ClipList, KeyRow, RowPlace};
use crate::state::AppState;
use crate::ui::theme::colors;
use crate::ui::widgets::{self, FieldChange, paint};
use crate::ui::{fonts, wording};

const KEY_RADIUS: f32 = 5.5;
/// Keys that are closer than this share one mark, so that a row costs the same however many it has.
const MIN_KEY_SPACING: f32 = 4.0;

/// A row of keys on screen.
struct Lane<'a> {
    row: &'a KeyRow,
    place: RowPlace,
    timing: ClipTiming,
}

impl Lane<'_> {
    fn x_of(&self, time: f32) -> f32 {
        self.place.axis.x_of(self.timing.shown(time))
    }

    fn time_at(&self, x: f32) -> f32 {
        self.timing.in_clip(self.place.axis.seconds_at(x))
    }

    fn key_at(&self, x: f32) -> Option<f32> {
        let near = keys_between(self.row, [x - KEY_RADIUS - 1.0, x + KEY_RADIUS + 1.0].map(|x| self.time_at(x)));
        let distance = |time: f32| (self.x_of(time) - x).abs();
        near.iter().map(|key| key.0).min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }
}

/// What the press that began a drag was on.
#[derive(Clone, Copy)]
enum PressTarget {
    /// A key, at this time.
    Key(f32),
    /// Nothing, so that the drag draws a box from here.
    Corner(Pos2),
}

pub(super) fn show(
    ui: &Ui,
    state: &mut AppState,
    list: &ClipList,
    selection: &mut KeySelection,
    rows: &[(usize, RowPlace)],
) {
    let Some(clip) = list.open_clip else { return };
    let lane = |&(row, place): &(usize, RowPlace)| {
        let row = &list.key_rows[row];
        Lane { row, place, timing: list.timing(state.editor.scene(), row.model, clip).0 }
    };
    let lanes: Vec<Lane> = rows.iter().map(lane).collect();
    let mut shift = 0.0;
    for lane in &lanes {
        let label = name(ui, state, lane);
        let response = ui.interact(
            lane.place.lane,
            Id::unique(("keys", lane.row.model, lane.row.node)),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Slider, true, format!("Keys of {label}")));
        match press_target(ui, &response, lane, selection) {
            Some(PressTarget::Key(time)) => {
                let seconds_for = |travel: f32| {
                    (snapped(ui, lane.time_at(lane.x_of(time) + travel)) - time).max(-selection.first_time())
                };
                match dragged_by(ui, &response).map(|change| change.map(seconds_for)) {
                    Some(FieldChange::Preview(seconds)) => {
                        shift = seconds;
                        widgets::drag_label(
                            ui,
                            &format!("{} s", wording::number(lane.timing.shown(time + seconds).into())),
                        );
                    }
                    Some(FieldChange::Commit(seconds)) if seconds.abs() > 1e-4 => {
                        selection.apply(state, list, KeyChange::Move(seconds))
                    }
                    _ if response.double_clicked() => state.editor.set_playhead(Some(Playhead {
                        clip: Some(clip),
                        seconds: (time - lane.timing.trim_start).max(0.0),
                    })),
                    _ => {}
                }
            }
            Some(PressTarget::Corner(corner)) => select_in_box(ui, &response, corner, &lanes, selection),
            None => {}
        }
    }
    lanes.iter().for_each(|lane| paint_keys(ui, lane, selection, shift));
}

/// Shows the row's name, which selects its nodes when clicked. Returns the name.
fn name(ui: &Ui, state: &mut AppState, lane: &Lane) -> String {
    let node = lane.row.node.filter(|&id| state.editor.scene().contains(id));
    let rect = lane.place.name;
    let label =
        node.map_or_else(|| wording::counted(lane.row.nodes.len(), "node"), |id| state.editor.scene().label(id));
    let is_selected = node.is_some_and(|id| state.editor.selection().contains(id));
    if name_button(ui, Id::unique(("keyed", lane.row.model, node)), rect, &format!("Keyed {label}"), false).clicked() {
        state.editor.select(&lane.row.nodes, SelectMode::Replace);
    }
    let ink = if is_selected { colors(ui).accent } else { colors(ui).weak };
    paint::line_at(ui, rect.left() + 56.0, rect, paint::line(ui, &label, fonts::small(), rect.width() - 60.0), ink);
    label
}

/// Selects at the press, and remembers what it was on until the release.
fn press_target(ui: &Ui, response: &Response, lane: &Lane, selection: &mut KeySelection) -> Option<PressTarget> {
    let id = response.id.with("held");
    let (is_pressed, adds) =
        ui.input(|input| (input.pointer.primary_pressed(), input.modifiers.shift || input.modifiers.command));
    let pointer = response.interact_pointer_pos();
    if let Some(pointer) = pointer.filter(|_| is_pressed) {
        let pointer = ui.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
        let key = lane.key_at(pointer.x);
        if !key.is_some_and(|time| selection.contains(lane.row, time)) {
            if !adds {
                selection.clear();
            }
            key.into_iter().for_each(|time| selection.add(lane.row, [time, time]));
        }
        ui.data_mut(|data| data.insert_temp(id, key.map_or(PressTarget::Corner(pointer), PressTarget::Key)));
    }
    let held = ui.data(|data| data.get_temp(id));
    if held.is_some() && !ui.input(|input| input.pointer.primary_down()) {
        ui.data_mut(|data| data.remove::<PressTarget>(id));
    }
    held
}

fn select_in_box(ui: &Ui, response: &Response, corner: Pos2, lanes: &[Lane], selection: &mut KeySelection) {
    let Some(area) = response.interact_pointer_pos().map(|pointer| Rect::from_two_pos(corner, pointer)) else { return };
    if response.dragged() {
        ui.painter().rect(area, 0.0, colors(ui).tint, (1.0, colors(ui).accent), egui::StrokeKind::Inside);
    } else if response.drag_stopped() {
        for lane in lanes.iter().filter(|lane| area.intersects(lane.place.lane.shrink2(vec2(0.0, 1.0)))) {
            selection.add(lane.row, [area.left(), area.right()].map(|x| lane.time_at(x)));
        }
    }
}

/// Paints a row's keys. The selected ones are drawn `shift` seconds from where they are.
fn paint_keys(ui: &Ui, lane: &Lane, selection: &KeySelection, shift: f32) {
    let rect = lane.place.lane;
    let colors = colors(ui);
    let mut keys =
        keys_between(lane.row, [rect.left() - KEY_RADIUS, rect.right() + KEY_RADIUS].map(|x| lane.time_at(x)));
    let mut plain = Mesh::default();
    let mut selected = Mesh::default();
    while let [(time, interpolation), later @ ..] = keys {
        let (mesh, time_shown, ink) = match selection.contains(lane.row, *time) {
            true => (&mut selected, time + shift, colors.accent),
            false => (&mut plain, *time, if lane.row.node.is_some() { colors.text } else { colors.weak }),
        };
        let centre = pos2(lane.x_of(time_shown).round(), rect.center().y);
        add_mark(mesh, centre, KEY_RADIUS + 1.5, *interpolation, colors.chrome);
        add_mark(mesh, centre, KEY_RADIUS, *interpolation, ink);
        let next = lane.time_at(lane.x_of(*time) + MIN_KEY_SPACING);
        keys = &later[later.partition_point(|key| key.0 < next)..];
    }
    ui.painter_at(rect).extend([plain.into(), selected.into()]);
}

/// Adds one key's mark to `mesh`: a square for step, a diamond for linear and a disc for smooth.
fn add_mark(mesh: &mut Mesh, centre: Pos2, radius: f32, interpolation: Interpolation, color: Color32) {
    const DIAMOND: &[Vec2] = &[vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0), vec2(0.0, -1.0)];
    const SQUARE: &[Vec2] = &[vec2(0.73, 0.73), vec2(-0.73, 0.73), vec2(-0.73, -0.73), vec2(0.73, -0.73)];
    const DISC: &[Vec2] = &[
        vec2(0.85, 0.36),
        vec2(0.36, 0.85),
        vec2(-0.36, 0.85),
        vec2(-0.85, 0.36),
        vec2(-0.85, -0.36),
        vec2(-0.36, -0.85),
        vec2(0.36, -0.85),
        vec2(0.85, -0.36),
    ];
    let corners = match interpolation {
        Interpolation::Step => SQUARE,
        Interpolation::Linear => DIAMOND,
        Interpolation::CubicSpline => DISC,
    };
    let first = mesh.vertices.len() as u32;
    corners.iter().for_each(|&corner| mesh.colored_vertex(centre + corner * radius, color));
    (2..corners.len() as u32).for_each(|corner| mesh.add_triangle(first, first + corner - 1, first + corner));
}
