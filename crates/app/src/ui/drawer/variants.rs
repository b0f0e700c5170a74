//! The list of material variants beside the materials: choosing, making, renaming and deleting them.

use std::sync::Arc;

use egui::{Id, ScrollArea, Ui};
use lucide_icons::Icon;

use crate::state::AppState;
use crate::ui::commands;
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, ButtonWidget, ListRow, TextField, Tip};

#[derive(Default)]
pub(super) struct VariantList {
    /// The variant whose name is being typed.
    renamed: Option<Arc<str>>,
    /// The number of variants in the last pass.
    count: usize,
}

fn name_field() -> Id {
    Id::unique("variant name")
}

fn shown_variant(state: &AppState) -> Option<Arc<str>> {
    state.editor.scene().overall_variant().cloned()
}

impl VariantList {
    pub(super) fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        ui.horizontal(|ui| {
            ui.add_space(4.0);
            widgets::caption(ui, "Variants");
            widgets::trailing(ui, |ui| self.buttons(ui, state));
        });
        let names = state.editor.scene().variant_names();
        let shown = shown_variant(state);
        self.count = names.len();
        if names.is_empty() {
            return widgets::remark(
                ui,
                "A variant is another set of materials for the same objects, such as a finish.",
            );
        }
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW, names.len() + 1, |ui, visible| {
            ui.skip_ahead_auto_ids(visible.start);
            for position in visible {
                let name = position.checked_sub(1).map(|index| &names[index]);
                self.row(ui, state, name, name == shown.as_ref());
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui, state: &mut AppState) {
        ui.spacing_mut().item_spacing.x = 0.0;
        let new = ui.add(ButtonWidget::icon(Icon::Plus, commands::label("new-variant")));
        if commands::tip(ui, state, "new-variant", new).clicked() {
            commands::run(state, "new-variant", &[]);
            self.start_renaming(ui, shown_variant(state));
        }
        let Some(shown) = shown_variant(state) else { return };
        let mut button = |icon: Icon, id: &str| {
            Tip::new(commands::label(id), "").on(ui.add(ButtonWidget::icon(icon, commands::label(id)))).clicked()
        };
        if button(Icon::Trash2, "delete-variant") {
            commands::run(state, "delete-variant", &[&shown]);
        }
        if button(Icon::Pencil, "rename-variant") {
            self.start_renaming(ui, Some(shown));
        }
    }

    fn start_renaming(&mut self, ui: &Ui, name: Option<Arc<str>>) {
        self.renamed = name;
        ui.memory_mut(|memory| memory.request_focus(name_field()));
    }

    /// Shows one variant's row. A `name` of `None` stands for the default materials.
    fn row(&mut self, ui: &mut Ui, state: &mut AppState, name: Option<&Arc<str>>, is_shown: bool) {
        if let Some(old) = name.filter(|_| name == self.renamed.as_ref()) {
            if let Some(new) = TextField::new(name_field(), "Variant name", old).show(ui) {
                commands::run(state, "rename-variant", &[old, &new]);
            }
            self.renamed.take_if(|_| !TextField::is_open(ui, name_field()));
            return;
        }
        let response = ui.add(ListRow::new(name.map_or("Default", |name| name)).checked(is_shown));
        if response.double_clicked() && name.is_some() {
            self.start_renaming(ui, name.cloned());
            // The field must be there in this pass to keep the keyboard.
            ui.request_discard("a variant's row became a field");
        } else if response.clicked() && !is_shown {
            commands::run(state, "variant", &[name.map_or("none", |name| name)]);
        }
    }
}
