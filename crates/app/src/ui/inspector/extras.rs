//! Custom properties: a node's `extras`. Values that are not touched keep their exact text.

use std::sync::Arc;

use egui::{Ui, vec2};
use lucide_icons::Icon;
use maquette_scene::NodeId;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::subject::Subject;
use crate::state::AppState;
use crate::ui::edits;
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, Button, Change, TextField, Tip};

/// Values longer than this are not offered for editing in one line.
const LONGEST_VALUE: usize = 4096;

/// Keys with their values as JSON text, in the file's order.
type Properties = Vec<(String, String)>;

#[derive(Default)]
pub(super) struct ExtrasSection {
    text: Option<Arc<str>>,
    /// `None` where the extras are not a JSON object.
    parsed: Option<Properties>,
}

impl ExtrasSection {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState, subject: &Subject) {
        let &[id] = subject.nodes.as_slice() else { return };
        let scene = state.editor.scene();
        let Some(text) = scene.get(id).map(|node| node.details.extras.clone()) else { return };
        if text.is_none() || text != self.text {
            self.parsed = parse(text.as_deref().unwrap_or("{}"));
            self.text = text;
        }
        let original =
            scene.source_node(id).map(|source| source.extras.clone()).filter(|original| *original != self.text);
        widgets::section(ui, "Custom properties", true, |ui| {
            match &self.parsed {
                Some(properties) => rows(ui, state, id, properties),
                None => {
                    let text = self.text.as_deref().unwrap_or_default();
                    if let Some(value) = value_field(ui, "Extras", text) {
                        set(state, id, "Set custom properties", Some(value.into()));
                    }
                }
            }
            ui.horizontal(|ui| {
                if let Some(properties) = &self.parsed
                    && ui.add(Button::new("Add a property").with_icon(Icon::Plus)).clicked()
                {
                    set(state, id, "Add custom property", write(&with_one_more(properties)));
                }
                if let Some(original) = original
                    && ui
                        .add(Button::new("Revert").named("Revert custom properties").with_icon(Icon::Undo2).quiet())
                        .clicked()
                {
                    set(state, id, "Revert custom properties", original);
                }
            });
        });
    }
}

fn rows(ui: &mut Ui, state: &mut AppState, id: NodeId, properties: &Properties) {
    for (index, (key, value)) in properties.iter().enumerate() {
        if widgets::skipped_row(ui) {
            continue;
        }
        let Some(row) = ui.push_id(index, |ui| ui.horizontal(|ui| row(ui, properties, key, value)).inner).inner else {
            continue;
        };
        let mut edited = properties.clone();
        let label = if row.is_some() { "Set custom property" } else { "Remove custom property" };
        edited.splice(index..=index, row);
        set(state, id, label, write(&edited));
    }
}

/// What the row becomes if it was changed, which is nothing if it was removed.
fn row(ui: &mut Ui, all: &Properties, key: &str, value: &str) -> Option<Option<(String, String)>> {
    let (rect, _) = ui.allocate_exact_size(
        vec2((ui.available_width() * widgets::LABEL_SHARE).round() - 6.0, ROW),
        egui::Sense::hover(),
    );
    let is_free = |new: &str| all.iter().all(|(other, _)| other != new);
    let name = format!("Name of {key}");
    let renamed = TextField::new(ui.make_persistent_id("key"), &name, key).accepts(&is_free).show_at(ui, rect);
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width() - ROW - 6.0, ROW), egui::Sense::hover());
    let retyped =
        value_field(&mut ui.new_child(egui::UiBuilder::new().max_rect(rect)), &format!("Value of {key}"), value);
    let remove = format!("Remove {key}");
    if Tip::new("Remove", "").on(ui.add(Button::icon(Icon::X, &remove))).clicked() {
        return Some(None);
    }
    (renamed.is_some() || retyped.is_some())
        .then(|| Some((renamed.unwrap_or_else(|| key.to_owned()), retyped.unwrap_or_else(|| value.to_owned()))))
}

/// What is typed is JSON if it reads as JSON, and otherwise a string. Returns the new value as JSON.
fn value_field(ui: &mut Ui, name: &str, json: &str) -> Option<String> {
    if json.len() > LONGEST_VALUE {
        ui.weak(format!("{} characters", crate::ui::wording::grouped(json.len())));
        return None;
    }
    let is_json = |text: &str| serde_json::from_str::<&RawValue>(text).is_ok();
    let plain = serde_json::from_str::<String>(json).ok().filter(|text| !is_json(text) && !text.contains('\n'));
    let shown = plain.unwrap_or_else(|| json.lines().map(str::trim).collect::<Vec<_>>().join(" "));
    let typed = TextField::new(ui.make_persistent_id("value"), name, &shown).hint("Text or JSON").show(ui)?;
    Some(if is_json(&typed) { typed.trim().to_owned() } else { quoted(&typed) })
}

fn set(state: &mut AppState, id: NodeId, label: &str, extras: Option<Arc<str>>) {
    edits::details(state, label, &[id], Change::Commit(extras), |details, extras| details.extras = extras);
}

fn with_one_more(properties: &Properties) -> Properties {
    let mut names = (1..).map(|number| if number == 1 { "property".to_owned() } else { format!("property{number}") });
    let free = names.find(|name| properties.iter().all(|(key, _)| key != name));
    properties.iter().cloned().chain(free.map(|key| (key, quoted("")))).collect()
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn write(properties: &Properties) -> Option<Arc<str>> {
    let entries: Vec<String> = properties.iter().map(|(key, value)| format!("{}:{value}", quoted(key))).collect();
    (!entries.is_empty()).then(|| format!("{{{}}}", entries.join(",")).into())
}

fn parse(json: &str) -> Option<Properties> {
    struct InOrder;
    impl<'de> Visitor<'de> for InOrder {
        type Value = Properties;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("an object")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Properties, A::Error> {
            let entries = std::iter::from_fn(|| map.next_entry::<String, &RawValue>().transpose());
            entries.map(|entry| entry.map(|(key, value)| (key, value.get().to_owned()))).collect()
        }
    }
    serde_json::Deserializer::from_str(json).deserialize_map(InOrder).ok()
}
