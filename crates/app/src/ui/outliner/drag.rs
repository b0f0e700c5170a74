//! Dragging the selection in the outliner: onto a row to parent it, between rows to reorder it.

use egui::{CursorIcon, DragAndDrop, Rect, Ui, vec2};
use maquette_scene::{NodeId, Scene};

use super::row::Indent;
use super::{Outliner, ROW_HEIGHT};
use crate::state::AppState;
use crate::ui::theme::colors;
use crate::ui::widgets::{self, paint};
use crate::ui::{commands, wording};

/// The payload of a drag in the outliner, which always carries the selection.
pub(super) struct DraggedSelection;

/// How much of a row, at its top and at its bottom, means beside it rather than inside it.
const EDGE: f32 = 0.27;
/// Points a second that the list scrolls while a drag is held at its end.
const SCROLL_SPEED: f32 = 500.0;

struct DropTarget {
    parent: Option<NodeId>,
    before: Option<NodeId>,
    mark: DropMark,
}

enum DropMark {
    Row(usize),
    /// The gap above the row at this position, indented to this depth.
    Gap(usize, u32),
}

impl Outliner {
    pub(super) fn follow_drag(&mut self, ui: &Ui, state: &mut AppState, list: Rect, indent: Indent) {
        if !DragAndDrop::has_payload_of_type::<DraggedSelection>(ui) {
            return;
        }
        let window = ui.clip_rect();
        let Some(pointer) = ui.pointer_interact_pos().filter(|pointer| window.x_range().contains(pointer.x)) else {
            return;
        };
        scroll_at_ends(ui, window, pointer.y);
        if !window.contains(pointer) {
            return;
        }
        let scene = state.editor.scene();
        let selection = state.editor.selection();
        let DropTarget { parent, before, mark } = self.target(scene, (pointer.y - list.top()) / ROW_HEIGHT);
        if let Some(refusal) = state.editor.reparent_refusal(selection.nodes(), parent) {
            ui.set_cursor_icon(CursorIcon::NoDrop);
            widgets::drag_label(ui, &wording::sentence(refusal));
        } else if ui.input(|input| input.pointer.primary_released()) {
            let nodes = selection.nodes().to_vec();
            let outcome = state.editor.reparent(&nodes, parent, before);
            commands::report(state, outcome);
            self.rows.set_unfolded(parent, true);
        } else {
            paint_mark(ui, &mark, list, indent);
            let what = match selection.nodes() {
                [one] => scene.label(*one),
                many => wording::counted(many.len(), "node"),
            };
            widgets::drag_label(ui, &what);
        }
    }

    /// Where a drop would put the selection. `height` is in rows from the top of the list.
    fn target(&self, scene: &Scene, height: f32) -> DropTarget {
        let rows = self.rows.all();
        let position = height as usize;
        let Some(row) = rows.get(position) else {
            return DropTarget { parent: None, before: None, mark: DropMark::Gap(rows.len(), 0) };
        };
        let parent = scene.parent(row.id);
        let first_child = rows.get(position + 1).filter(|next| next.depth > row.depth);
        match (height.fract(), first_child) {
            (..EDGE, _) => DropTarget { parent, before: Some(row.id), mark: DropMark::Gap(position, row.depth) },
            (within, _) if within < 1.0 - EDGE => {
                DropTarget { parent: Some(row.id), before: None, mark: DropMark::Row(position) }
            }
            (_, Some(child)) => DropTarget {
                parent: Some(row.id),
                before: Some(child.id),
                mark: DropMark::Gap(position + 1, child.depth),
            },
            (_, None) => {
                let before = scene.siblings_under(parent).iter().skip_while(|&&id| id != row.id).nth(1).copied();
                DropTarget { parent, before, mark: DropMark::Gap(position + 1, row.depth) }
            }
        }
    }
}

fn scroll_at_ends(ui: &Ui, window: Rect, y: f32) {
    let push = (window.top() + ROW_HEIGHT - y).max(0.0) - (y - window.bottom() + ROW_HEIGHT).max(0.0);
    if push != 0.0 {
        let seconds = ui.input(|input| input.stable_dt.min(0.1));
        ui.scroll_with_delta(vec2(0.0, push / ROW_HEIGHT * SCROLL_SPEED * seconds));
        ui.request_repaint();
    }
}

fn paint_mark(ui: &Ui, mark: &DropMark, list: Rect, indent: Indent) {
    let top_of = |position: usize| list.top() + position as f32 * ROW_HEIGHT;
    let accent = colors(ui).accent;
    match *mark {
        DropMark::Row(position) => {
            let row = Rect::from_x_y_ranges(list.x_range(), top_of(position)..=top_of(position + 1));
            paint::outline(ui, row.shrink2(vec2(4.0, 0.0)), accent);
        }
        DropMark::Gap(position, depth) => {
            let left = list.left() + indent.of(depth) + 14.0;
            ui.painter().hline(left..=list.right() - 6.0, top_of(position), (2.0, accent));
            ui.painter().circle_filled(egui::pos2(left, top_of(position)), 3.0, accent);
        }
    }
}
