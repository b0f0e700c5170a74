//! One row of the outliner: its arrow, icon and name, and the switches that hide and lock it.

use egui::{Color32, Id, Rect, Response, Role, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use maquette_editor::{PropertyValue, SelectMode};
use maquette_scene::{NodeId, NodeProperties};

use super::rows::Row;
use super::{Outliner, ROW_HEIGHT, drag, tree_id};
use crate::state::AppState;
use crate::ui::theme::colors;
use crate::ui::widgets::{TextField, Tip, paint};
use crate::ui::{edits, icons};

const MARGIN: f32 = 6.0;
const ARROW: f32 = 18.0;
const STEP: f32 = 14.0;

pub(super) fn name_id() -> Id {
    Id::unique("outliner name")
}

/// How far rows are set in. Deep hierarchies are squeezed, so that names stay in sight.
#[derive(Clone, Copy)]
pub(super) struct Indent {
    skipped_levels: u32,
    step: f32,
}

impl Indent {
    pub(super) fn fitting(visible: &[Row], width: f32) -> Self {
        let depths = || visible.iter().map(|row| row.depth);
        let (least, most) = (depths().min().unwrap_or(0), depths().max().unwrap_or(0));
        let room = width * 0.24;
        let skipped_levels = if most as f32 * STEP > room { least } else { 0 };
        Self { skipped_levels, step: (room / (most - skipped_levels) as f32).min(STEP) }
    }

    pub(super) fn of(self, depth: u32) -> f32 {
        MARGIN + (depth.saturating_sub(self.skipped_levels) as f32 * self.step).round()
    }
}

impl Outliner {
    /// Returns whether the row asked for the context menu.
    pub(super) fn row(
        &mut self,
        ui: &mut Ui,
        state: &mut AppState,
        position: usize,
        rect: Rect,
        indent: Indent,
    ) -> bool {
        let row = self.rows.all()[position];
        let scene = state.editor.scene();
        let selection = state.editor.selection();
        if !scene.contains(row.id) {
            return false;
        }
        let label = scene.label(row.id);
        let selected = selection.contains(row.id);
        let active = selection.active() == Some(row.id);
        let response = ui.interact(rect, tree_id().with(row.id), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, selected, &label));

        let colors = colors(ui);
        let pointed_at = response.contains_pointer() && ui.dragged_id().is_none();
        let surface = if selected {
            colors.tint
        } else if pointed_at {
            colors.control
        } else {
            Color32::TRANSPARENT
        };
        paint::fill(ui, rect.shrink2(vec2(4.0, 0.5)), surface);
        let strength = if scene.is_visible(row.id) && row.matches { 1.0 } else { 0.45 };
        let left = rect.left() + indent.of(row.depth);
        let icon_ink = if selected { colors.accent } else { colors.weak };
        paint::icon(
            ui,
            pos2(left + ARROW + 7.0, rect.center().y),
            icons::of_node(scene, row.id),
            icon_ink.gamma_multiply(strength),
        );
        if !self.rows.is_searching() && !scene.children(row.id).is_empty() {
            self.arrow(ui, state, row.id, Rect::from_min_size(pos2(left, rect.top()), vec2(ARROW, ROW_HEIGHT)), &label);
        }

        let name = rect.with_min_x(left + ARROW + 20.0).with_max_x(rect.right() - MARGIN);
        if self.renaming == Some(row.id) {
            self.name_field(ui, state, row.id, name.with_min_x(name.left() - 5.0), &label);
            return false;
        }
        let name = name.with_max_x(switches(ui, state, row.id, name, pointed_at, &label));

        let ink = if active { colors.accent } else { colors.text };
        let is_cut = paint::name_at(ui, name, &label, ink.gamma_multiply(strength));
        let response = if is_cut && pointed_at { response.on_hover_text(paint::shortened(&label)) } else { response };
        self.follow_pointer(ui, state, position, &response);
        response.secondary_clicked()
    }

    fn follow_pointer(&mut self, ui: &Ui, state: &mut AppState, position: usize, response: &Response) {
        let id = self.rows.all()[position].id;
        let editor = &mut state.editor;
        let modifiers = ui.input(|input| input.modifiers);
        let dragged = response.drag_started_by(egui::PointerButton::Primary);
        if response.double_clicked() && modifiers.is_none() && self.anchor == Some(id) {
            return self.rename(ui, editor.scene(), id);
        }
        if response.clicked() && modifiers.shift {
            self.select_range(editor, position);
        } else if response.clicked() || ((dragged || response.secondary_clicked()) && !editor.selection().contains(id))
        {
            self.select(editor, &[id], if modifiers.command { SelectMode::Toggle } else { SelectMode::Replace });
            self.anchor = Some(id);
        }
        if response.clicked() {
            ui.memory_mut(|memory| memory.request_focus(tree_id()));
            self.clicked = true;
        }
        if dragged {
            egui::DragAndDrop::set_payload(ui, drag::DraggedSelection);
        }
    }

    fn arrow(&mut self, ui: &Ui, state: &AppState, id: NodeId, rect: Rect, label: &str) {
        let unfolded = self.rows.is_unfolded(id);
        let (icon, verb) = if unfolded { (Icon::ChevronDown, "Collapse") } else { (Icon::ChevronRight, "Expand") };
        let response = glyph_button(ui, rect, (id, "arrow"), icon, || format!("{verb} {label}"));
        if response.clicked() && ui.input(|input| input.modifiers.shift) {
            self.rows.set_unfolded(state.editor.scene().subtree(id), !unfolded);
        } else if response.clicked() {
            self.rows.set_unfolded([id], !unfolded);
        }
    }

    fn name_field(&mut self, ui: &mut Ui, state: &mut AppState, id: NodeId, rect: Rect, label: &str) {
        if let Some(name) = TextField::new(name_id(), "New name", label).show_at(ui, rect) {
            edits::rename(state, id, &name);
        }
        if !TextField::is_open(ui, name_id()) {
            self.renaming = None;
        }
    }
}

/// Shows the switches that are on, or both under the pointer. Returns where they begin.
fn switches(ui: &Ui, state: &mut AppState, id: NodeId, row: Rect, pointed_at: bool, label: &str) -> f32 {
    let NodeProperties { hidden, locked, .. } = state.editor.scene()[id].details;
    let eye = if hidden { (Icon::EyeOff, "Show") } else { (Icon::Eye, "Hide") };
    let lock = if locked { (Icon::Lock, "Unlock") } else { (Icon::LockOpen, "Lock") };
    let switches: [(bool, _, &str, &str); 2] = [
        (hidden, eye, "hidden", "Hidden nodes are still exported."),
        (locked, lock, "locked", "Locked nodes cannot be picked or moved."),
    ];
    let mut begin = row.right();
    for (column, (on, (icon, verb), flag, help)) in (1_u8..).zip(switches) {
        if on || pointed_at {
            begin = row.right() - f32::from(column) * ROW_HEIGHT;
            let rect = Rect::from_min_size(pos2(begin, row.top()), vec2(ROW_HEIGHT, ROW_HEIGHT));
            if Tip::new(verb, help).on(glyph_button(ui, rect, (id, help), icon, || format!("{verb} {label}"))).clicked()
            {
                edits::set(state, verb, edits::property::<NodeProperties>(flag), &[id], PropertyValue::Toggle(!on));
            }
        }
    }
    begin
}

/// An icon button that takes no focus, since the keyboard has the arrow keys and the commands.
fn glyph_button(ui: &Ui, rect: Rect, salt: (NodeId, &str), icon: Icon, name: impl Fn() -> String) -> Response {
    let response = ui.interact(rect, tree_id().with(salt), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, name()));
    paint::sized_icon(
        ui,
        rect.center(),
        icon,
        12.5,
        if response.hovered() { colors(ui).text } else { colors(ui).weak },
    );
    response
}
