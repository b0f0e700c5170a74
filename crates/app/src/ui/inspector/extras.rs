//! Custom properties: a node's `extras`.

use std::sync::Arc;

use egui::{Ui, vec2};
use lucide_icons::Icon;
use maquette_editor::Properties;
use maquette_scene::{NodeId, NodeProperties};

use super::inspected::InspectedNodes;
use super::section;
use crate::config::Section;
use crate::state::AppState;
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, ButtonWidget, TextField, Tip};
use crate::ui::{edits, wording};

/// Values longer than this are not offered for editing in one line.
const MAX_VALUE_BYTES: usize = 4096;

#[derive(Default)]
pub(super) struct ExtrasSection {
    text: Option<Arc<str>>,
    /// The parsed `text`, or `None` if it is not a JSON object.
    parsed: Option<Properties>,
}

enum RowEdit {
    Rename(String),
    Retype(String),
    Remove,
}

impl ExtrasSection {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState, inspected: &InspectedNodes) {
        let &[id] = inspected.nodes.as_slice() else { return };
        let scene = state.editor.scene();
        let Some(text) = scene.get(id).map(|node| node.details.extras.clone()) else { return };
        if text.is_none() || text != self.text {
            self.parsed = Properties::parse(text.as_deref());
            self.text = text;
        }
        let is_edited = scene.source_node(id).is_some_and(|source| source.extras != self.text);
        section(ui, state, Section::CustomProperties, |ui, state| {
            if let Some(properties) = &self.parsed {
                rows(ui, state, id, properties);
            } else if let Some(typed) = value_field(ui, "Extras", self.text.as_deref().unwrap_or_default()) {
                set(state, id, "Set custom properties", Some(Properties::json_from_typed(&typed).into()));
            }
            ui.horizontal(|ui| {
                if let Some(properties) = &self.parsed
                    && ui.add(ButtonWidget::new("Add a property").with_icon(Icon::Plus)).clicked()
                {
                    set(state, id, "Add custom property", with_one_more(properties).to_extras());
                }
                let revert =
                    ButtonWidget::new("Revert").named("Revert custom properties").with_icon(Icon::Undo2).quiet();
                if is_edited && ui.add(revert).clicked() {
                    edits::revert(state, edits::property::<NodeProperties>("extras"), &[id]);
                }
            });
        });
    }
}

fn rows(ui: &mut Ui, state: &mut AppState, id: NodeId, properties: &Properties) {
    for (index, (name, json)) in properties.iter().enumerate() {
        if widgets::skipped_row(ui) {
            continue;
        }
        let Some(edit) = ui.push_id(index, |ui| ui.horizontal(|ui| row(ui, properties, name, json)).inner).inner else {
            continue;
        };
        let mut edited = properties.clone();
        let label = if matches!(edit, RowEdit::Remove) { "Remove custom property" } else { "Set custom property" };
        match edit {
            RowEdit::Rename(new) => edited.rename(name, &new),
            RowEdit::Retype(typed) => edited.set(name, &typed),
            RowEdit::Remove => edited.remove(name),
        }
        set(state, id, label, edited.to_extras());
    }
}

fn row(ui: &mut Ui, all: &Properties, name: &str, json: &str) -> Option<RowEdit> {
    let gap = ui.spacing().item_spacing.x;
    let (_, rect) = ui.allocate_space(vec2((ui.available_width() * widgets::LABEL_SHARE).round() - gap, ROW));
    let renamed = TextField::new(ui.make_persistent_id("name"), &format!("Name of {name}"), name)
        .accepts(&|new| !all.contains(new))
        .show_at(ui, rect);
    let (_, rect) = ui.allocate_space(vec2(ui.available_width() - ROW - gap, ROW));
    let retyped =
        value_field(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)), &format!("Value of {name}"), json);
    let removed = Tip::new("Remove", "").on(ui.add(ButtonWidget::icon(Icon::X, &format!("Remove {name}")))).clicked();
    removed.then_some(RowEdit::Remove).or(renamed.map(RowEdit::Rename)).or(retyped.map(RowEdit::Retype))
}

/// Returns what was typed in the value's place.
fn value_field(ui: &mut Ui, name: &str, json: &str) -> Option<String> {
    if json.len() > MAX_VALUE_BYTES {
        ui.weak(wording::counted(json.len(), "character"));
        return None;
    }
    TextField::new(ui.make_persistent_id("value"), name, &Properties::typed_from_json(json))
        .hint("Text or JSON")
        .show(ui)
}

fn set(state: &mut AppState, id: NodeId, label: &str, extras: Option<Arc<str>>) {
    edits::set(state, label, edits::property::<NodeProperties>("extras"), &[id], extras.into());
}

fn with_one_more(properties: &Properties) -> Properties {
    let mut names = (1..).map(|number| if number == 1 { "property".to_owned() } else { format!("property{number}") });
    let mut more = properties.clone();
    more.set(&names.find(|name| !properties.contains(name)).unwrap_or_default(), "");
    more
}
