//! The timeline under the viewport. It is a strip that plays the scene, and unfolds to show the clips and their keys.

mod axis;
mod clip_row;
mod key_rows;
mod key_selection;
mod list;
mod ruler;
mod transport;

use egui::{Frame, Panel, Rect, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use maquette_scene::{KeyMode, Playhead};

use self::axis::{TimeAxis, TimeView};
use self::key_selection::KeySelection;
use self::list::{ClipList, TimelineRow};
use super::focus::{self, Region};
use super::theme::{ROW, colors};
use super::widgets::{self, HEADER};
use super::{commands, layout};
use crate::state::AppState;

const MIN_HEIGHT: f32 = HEADER + 3.0 * ROW;
/// What the timeline leaves of the viewport's height.
const MIN_VIEWPORT_HEIGHT: f32 = 140.0;
const MAX_NAMES_WIDTH: f32 = 220.0;
/// The room beside the lanes for the scroll bar.
const SCROLL_MARGIN: f32 = 10.0;

#[derive(Default)]
pub(super) struct TimelinePanel {
    list: ClipList,
    view: TimeView,
    keys: KeySelection,
    was_keying: bool,
    /// How far the rows are scrolled, in points.
    scrolled: f32,
}

impl TimelinePanel {
    /// Whether the timeline is shown. The folded strip is only there while there is something to play.
    pub(super) fn is_shown(&self, state: &AppState) -> bool {
        state.layout.timeline || !self.list.models.is_empty() || state.editor.scene().playhead().is_some()
    }

    /// Whether Delete is meant for keys, and not for the selected nodes.
    pub(super) fn has_selected_keys(&self) -> bool {
        !self.keys.is_empty()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        let is_keying = state.editor.scene().key_mode() != KeyMode::Off;
        state.layout.timeline |= is_keying && !self.was_keying;
        self.was_keying = is_keying;
        self.list.update(&state.editor, state.layout.timeline);
        self.keys.follow(self.list.open_clip.filter(|_| state.layout.timeline));
        if state.layout.timeline {
            let limits = MIN_HEIGHT..=ui.available_height() - MIN_VIEWPORT_HEIGHT;
            let panel = Panel::bottom("unfolded timeline");
            let height = state.layout.timeline_height;
            state.layout.timeline_height = layout::resizable(ui, panel, height, limits, |ui| self.unfolded(ui, state));
        } else if self.is_shown(state) {
            let strip = Panel::bottom("timeline").frame(Frame::new().fill(colors(ui).panel)).exact_size(HEADER + 1.0);
            strip.show(ui, |ui| self.header(ui, state));
        }
    }

    fn header(&mut self, ui: &mut Ui, state: &mut AppState) {
        focus::enter(ui, Region::Timeline);
        widgets::header(ui, |ui| {
            transport::leading(ui, state, &self.list);
            widgets::trailing(ui, |ui| {
                transport::trailing(ui, state, &self.list);
                if state.layout.timeline {
                    return self.keys.controls(ui, state, &self.list);
                }
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
                let axis = TimeAxis::new(rect.x_range().shrink(8.0), 0.0..=self.list.length(state.editor.scene()));
                widgets::paint::fill(ui, rect, colors(ui).control);
                ruler::show(ui, state, &self.list, rect, axis);
            });
        });
    }

    fn unfolded(&mut self, ui: &mut Ui, state: &mut AppState) {
        ui.spacing_mut().item_spacing.y = 0.0;
        self.header(ui, state);
        let body = ui.available_rect_before_wrap();
        let lanes = body.with_min_x(body.left() + (body.width() * 0.32).min(MAX_NAMES_WIDTH).round());
        ui.painter().rect_filled(lanes, 0.0, colors(ui).chrome);
        let axis =
            self.view.axis(ui, state.editor.scene(), &self.list, lanes.with_max_x(lanes.right() - SCROLL_MARGIN));
        let (_, top) = ui.allocate_space(vec2(body.width(), ROW));
        if ruler::show(ui, state, &self.list, top.with_min_x(lanes.left()), axis).double_clicked() {
            self.view = TimeView::default();
        }
        if self.list.rows.is_empty() {
            let advice = format!("Select something and press {} to key it.", commands::keys(state, "key"));
            let mut rest = layout::confined(ui, "empty", lanes.with_min_y(top.bottom()));
            widgets::empty_state(&mut rest, Icon::Diamond, "Nothing is animated", &advice);
        } else {
            self.rows(ui, state, lanes.left(), axis);
        }
        if let Some(Playhead { seconds, .. }) = state.editor.scene().playhead() {
            let lanes = lanes.with_min_y(top.bottom());
            ui.painter_at(lanes).vline(axis.x_of(seconds), lanes.y_range(), (1.5, colors(ui).accent));
        }
        self.keys.follow_input(ui, state, &self.list);
    }

    /// Shows the rows. Only those in sight are laid out.
    fn rows(&mut self, ui: &mut Ui, state: &mut AppState, lanes_left: f32, axis: TimeAxis) {
        let mut scroll = ScrollArea::vertical().auto_shrink(false);
        if let Some(rows) = self.list.rows_to_reveal.take() {
            let (top, bottom) = (*rows.start() as f32 * ROW, (rows.end() + 1) as f32 * ROW);
            scroll = scroll.vertical_scroll_offset(self.scrolled.max(bottom - ui.available_height()).min(top));
        }
        let shown = scroll.show_rows(ui, ROW, self.list.rows.len(), |ui, visible| {
            let mut key_lanes = Vec::new();
            for index in visible {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
                let (name, lane): (Rect, Rect) = rect.split_left_right_at_x(lanes_left);
                let place = list::RowPlace { name, lane, axis };
                match self.list.rows[index] {
                    TimelineRow::Model(model) => clip_row::model(ui, state, &self.list, model, place),
                    TimelineRow::Clip(model, clip) => clip_row::clip(ui, state, &self.list, (model, clip), place),
                    TimelineRow::Keys(row) => key_lanes.push((row, place)),
                }
            }
            key_rows::show(ui, state, &self.list, &mut self.keys, &key_lanes);
        });
        self.scrolled = shown.state.clamped_offset().y;
    }
}
