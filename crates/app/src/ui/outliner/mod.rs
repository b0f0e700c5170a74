//! The outliner: the scene as a tree to search, select in and rearrange.
//!
//! The tree is one stop for the keyboard, which then moves the selection with the arrow keys.

mod drag;
mod keys;
mod row;
mod rows;

use std::path::PathBuf;

use egui::{EventFilter, Id, Rect, Role, ScrollArea, Sense, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use maquette_editor::{Editor, SelectMode};
use maquette_scene::{NodeId, NodeMap, Scene};

use self::rows::Rows;
use super::commands;
use super::widgets::{self, ButtonWidget, Tip};
use crate::state::AppState;

const ROW_HEIGHT: f32 = 22.0;

pub(super) fn tree_id() -> Id {
    Id::unique("outliner tree")
}

fn search_id() -> Id {
    Id::unique("outliner search")
}

/// Whether `id` is one of the outliner's text fields. They are given the focus before they are first shown, when egui
/// cannot yet know that they take text.
pub(super) fn is_text_field(id: Id) -> bool {
    id == search_id() || id == row::name_id()
}

/// The selection's revision, and the parent of its active node.
type SelectionStamp = (u64, Option<NodeId>);

fn selection_stamp(editor: &Editor) -> SelectionStamp {
    (editor.selection().revision(), editor.selection().active().and_then(|active| editor.scene().parent(active)))
}

#[derive(Default)]
pub(super) struct Outliner {
    rows: Rows,
    query: String,
    /// The file whose tree is unfolded.
    file: Option<PathBuf>,
    seen: Option<SelectionStamp>,
    seen_ids: usize,
    /// Where a range selected with Shift starts.
    anchor: Option<NodeId>,
    renaming: Option<NodeId>,
    /// Whether the tree got the focus from a click, which needs no ring to show where the keyboard is.
    clicked: bool,
    scroll_to: Option<NodeId>,
}

impl Outliner {
    pub(super) fn rename(&mut self, ctx: &egui::Context, scene: &Scene, id: NodeId) {
        self.reveal(scene, id);
        self.renaming = Some(id);
        if self.rows.position(id).is_none() {
            self.query.clear();
        }
        ctx.memory_mut(|memory| memory.request_focus(row::name_id()));
    }

    pub(super) fn search(&mut self, ctx: &egui::Context) {
        self.query.clear();
        ctx.memory_mut(|memory| memory.request_focus(search_id()));
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        if let Some(nodes) = state.editor.take_node_map() {
            self.follow_swap(&state.editor, &nodes);
        }
        self.follow(&state.editor);
        ui.spacing_mut().item_spacing.y = 0.0;
        let search = widgets::header(ui, |ui| {
            widgets::trailing(ui, |ui| {
                self.fold_button(ui, state.editor.scene());
                widgets::search_field(ui, search_id(), "Search the scene", &mut self.query)
            })
        });
        scene_switcher(ui, state);
        self.rows.update(state.editor.scene(), &self.query);
        self.follow_search_keys(ui, &search, &mut state.editor);
        match (self.rows.all().is_empty(), self.rows.is_searching()) {
            (false, _) => self.tree(ui, state),
            (true, true) => {
                widgets::empty_state(ui, Icon::SearchX, "No match", "No name in the scene has these words.")
            }
            (true, false) => {
                widgets::empty_state(
                    ui,
                    Icon::ListTree,
                    "The scene is empty",
                    "Drop a model here, or use the Add menu.",
                );
            }
        }
    }

    /// Follows a reload, which gives the nodes other ids. The tree stays folded and scrolled as it was.
    fn follow_swap(&mut self, editor: &Editor, nodes: &NodeMap) {
        self.rows.renumber(nodes);
        self.file = editor.scene().primary_asset().map(|asset| asset.path.clone());
        self.seen = Some(selection_stamp(editor));
        self.seen_ids = editor.scene().id_limit();
        self.anchor = self.anchor.and_then(|id| nodes.get(id));
        self.renaming = self.renaming.and_then(|id| nodes.get(id));
        self.scroll_to = None;
    }

    /// Keeps up with what happened elsewhere: another file, or a selection made in the viewport.
    fn follow(&mut self, editor: &Editor) {
        let scene = editor.scene();
        let selection = editor.selection();
        let file = scene.primary_asset().map(|asset| &asset.path);
        if file != self.file.as_ref() {
            *self = Self { file: file.cloned(), ..Self::default() };
            self.rows.start_over(scene);
        }
        if self.seen.replace(selection_stamp(editor)) != Some(selection_stamp(editor)) {
            self.anchor = selection.active();
            if let Some(active) = selection.active() {
                self.reveal(scene, active);
                // A new group must not swallow the rows that it was made round.
                let is_new = |id: &NodeId| id.index() >= self.seen_ids;
                if is_new(&active) && !scene.children(active).iter().all(is_new) {
                    self.rows.set_unfolded([active], true);
                }
            }
        }
        self.seen_ids = scene.id_limit();
    }

    fn reveal(&mut self, scene: &Scene, id: NodeId) {
        self.rows.set_unfolded(scene.ancestors(id), true);
        self.scroll_to = Some(id);
    }

    /// Selects nodes without the unfolding and scrolling that follow a selection made elsewhere.
    fn select(&mut self, editor: &mut Editor, nodes: &[NodeId], mode: SelectMode) {
        editor.select(nodes, mode);
        self.seen = Some(selection_stamp(editor));
    }

    /// Selects the rows from the anchor to `position`, which becomes active.
    fn select_range(&mut self, editor: &mut Editor, position: usize) {
        let anchor = self.anchor.and_then(|anchor| self.rows.position(anchor)).unwrap_or(position);
        let range = &self.rows.all()[anchor.min(position)..=anchor.max(position)];
        let mut nodes: Vec<NodeId> = range.iter().filter(|row| row.matches).map(|row| row.id).collect();
        if position < anchor {
            nodes.reverse();
        }
        self.select(editor, &nodes, SelectMode::Replace);
    }

    fn fold_button(&mut self, ui: &mut Ui, scene: &Scene) {
        let any_unfolded = self.rows.any_unfolded();
        let (icon, name) =
            if any_unfolded { (Icon::ChevronsDownUp, "Collapse all") } else { (Icon::ChevronsUpDown, "Expand all") };
        let button = ui.add_enabled(!self.rows.is_searching(), ButtonWidget::icon(icon, name));
        if Tip::new(name, "Shift-click a row's arrow to do this to one branch.").on(button).clicked() {
            self.rows.set_unfolded(scene.walk(), !any_unfolded);
        }
    }

    fn tree(&mut self, ui: &mut Ui, state: &mut AppState) {
        let tree = ui.interact(ui.available_rect_before_wrap(), tree_id(), Sense::click());
        tree.widget_info(|| WidgetInfo::labeled(Role::Tree, true, "Outliner"));
        self.clicked &= tree.has_focus();
        if tree.has_focus() {
            let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
            ui.memory_mut(|memory| memory.set_focus_lock_filter(tree_id(), arrows));
            self.follow_keys(ui, &mut state.editor);
            self.rows.update(state.editor.scene(), &self.query);
        }
        if tree.clicked_by(egui::PointerButton::Primary) {
            self.select(&mut state.editor, &[], SelectMode::Replace);
        }
        if tree.has_focus() && !self.clicked {
            widgets::paint::outline(ui, tree.rect.shrink(1.0), super::theme::colors(ui).accent);
        }

        let mut asked_for_menu = tree.secondary_clicked();
        ScrollArea::vertical().auto_shrink(false).show_viewport(ui, |ui, window| {
            let count = self.rows.all().len();
            // The space after the last row is where to drop what should have no parent.
            ui.set_height((count + 1) as f32 * ROW_HEIGHT);
            let list = ui.max_rect();
            let rect_of = |position: usize| {
                Rect::from_min_size(
                    pos2(list.left(), list.top() + position as f32 * ROW_HEIGHT),
                    vec2(list.width(), ROW_HEIGHT),
                )
            };
            if let Some(position) = self.scroll_to.take().and_then(|id| self.rows.position(id)) {
                ui.scroll_to_rect(rect_of(position).expand2(vec2(0.0, ROW_HEIGHT)), None);
            }
            let end = ((window.max.y / ROW_HEIGHT).ceil() as usize).min(count);
            let visible = ((window.min.y / ROW_HEIGHT) as usize).min(end)..end;
            let indent = row::Indent::fitting(&self.rows.all()[visible.clone()], list.width());
            for position in visible {
                asked_for_menu |= self.row(ui, state, position, rect_of(position), indent);
            }
            self.follow_drag(ui, state, list, indent);
        });
        if asked_for_menu {
            commands::run(state, "context-menu", &[]);
        }
    }
}

/// Offers a file's other scenes, if it has any.
fn scene_switcher(ui: &mut Ui, state: &mut AppState) {
    let Some(asset) = state.editor.scene().primary_asset().filter(|asset| asset.scenes.len() > 1).cloned() else {
        return;
    };
    let label = |index: usize| match asset.scenes.get(index).and_then(|scene| scene.name.as_deref()) {
        Some(name) if !name.is_empty() => name.to_owned(),
        _ => format!("Scene {}", index + 1),
    };
    let shown = state.editor.scene().shown_scene() as usize;
    let options = (0..asset.scenes.len()).map(|index| (index, label(index)));
    ui.add_space(-8.0);
    if let Some(index) = widgets::header(ui, |ui| widgets::dropdown(ui, "Shown scene", (shown, &label(shown)), options))
    {
        state.editor.show_scene(index as u32);
    }
}
