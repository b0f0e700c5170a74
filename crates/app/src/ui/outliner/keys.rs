//! Arrow keys in the outliner: up and down select, left and right fold and unfold.

use egui::{Key, Modifiers, Response, Ui};
use maquette_editor::{Editor, SelectMode};
use maquette_scene::NodeId;

use super::Outliner;

impl Outliner {
    /// In the search field Enter selects the matches, and the down arrow goes on to the first of them.
    pub(super) fn follow_search_keys(&mut self, ui: &Ui, search: &Response, editor: &mut Editor) {
        let take = |key: Key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        if search.lost_focus() && self.rows.is_searching() && take(Key::Enter) {
            let matches: Vec<NodeId> =
                self.rows.all().iter().rev().filter(|row| row.matches).map(|row| row.id).collect();
            editor.select(&editor.scene().topmost(&matches), SelectMode::Replace);
        } else if search.has_focus()
            && take(Key::ArrowDown)
            && let Some(first) = self.rows.all().iter().position(|row| row.matches)
        {
            self.step_to(editor, first, false);
            ui.memory_mut(|memory| memory.request_focus(super::tree_id()));
        }
    }

    pub(super) fn follow_keys(&mut self, ui: &Ui, editor: &mut Editor) {
        let keys = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight, Key::Enter];
        let Some(key) = keys.into_iter().find(|&key| ui.input(|input| input.key_pressed(key))) else { return };
        // Before egui has learnt that the tree keeps its arrows, it would move the focus on.
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        let Some(last) = self.rows.all().len().checked_sub(1) else { return };
        let Some(position) = editor.selection().active().and_then(|active| self.rows.position(active)) else {
            return self.step_to(editor, 0, false);
        };
        let id = self.rows.all()[position].id;
        let shift = ui.input(|input| input.modifiers.shift);
        let scene = editor.scene();
        let has_children = !scene.children(id).is_empty();
        let unfolded = self.rows.is_unfolded(id);
        let branch = || -> Vec<NodeId> { if shift { scene.subtree(id).collect() } else { vec![id] } };
        match key {
            Key::ArrowUp => self.step_to(editor, position.saturating_sub(1), shift),
            Key::ArrowDown => self.step_to(editor, (position + 1).min(last), shift),
            Key::ArrowRight if shift || !unfolded => self.rows.set_unfolded(branch(), true),
            Key::ArrowRight if has_children => self.step_to(editor, (position + 1).min(last), false),
            Key::ArrowLeft if has_children && unfolded && !self.rows.is_searching() => {
                self.rows.set_unfolded(branch(), false)
            }
            Key::ArrowLeft => {
                if let Some(parent) = scene.parent(id).and_then(|parent| self.rows.position(parent)) {
                    self.step_to(editor, parent, false);
                }
            }
            Key::Enter => {
                ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
                self.rename(ui, scene, id);
            }
            _ => {}
        }
    }

    fn step_to(&mut self, editor: &mut Editor, position: usize, extend: bool) {
        let id = self.rows.all()[position].id;
        self.scroll_to = Some(id);
        if extend {
            self.select_range(editor, position);
        } else {
            self.select(editor, &[id], SelectMode::Replace);
            self.anchor = Some(id);
        }
    }
}
