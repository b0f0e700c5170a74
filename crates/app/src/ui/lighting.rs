//! The rows for the scene's lighting. Each is an edit, and is saved in the document.

use egui::Ui;
use lucide_icons::Icon;
use maquette_editor::{PropertyType, PropertyValue};
use maquette_scene::{EnvironmentSource, Lighting};

use super::inspector::PropertyRows;
use super::widgets::{self, ButtonWidget, ListRow, property};
use super::{commands, edits};
use crate::config::StartingLighting;
use crate::paths::file_name;
use crate::state::AppState;

pub(super) fn rows(ui: &mut Ui, state: &mut AppState) {
    environment_row(ui, state);
    if let Some(rows) = PropertyRows::<Lighting>::new(state.editor.scene(), &[()]) {
        rows.show(ui, state, false);
    }
    commands::wide_button(ui, state, "auto-exposure");
}

fn environment_name(lighting: &Lighting) -> String {
    let entry = edits::property::<Lighting>("environment");
    match (&lighting.environment, entry.value_type(lighting), entry.get(lighting)) {
        (EnvironmentSource::File(path), ..) => file_name(path),
        (_, PropertyType::Choice(choices), PropertyValue::Choice(position)) => choices[position].label.to_owned(),
        _ => String::new(),
    }
}

/// Shows the menu of built-in environments, which ends with the choice of a file.
fn environment_row(ui: &mut Ui, state: &mut AppState) {
    let entry = edits::property::<Lighting>("environment");
    let lighting = state.editor.scene().lighting().clone();
    let PropertyType::Choice(choices) = entry.value_type(&lighting) else { return };
    let name = environment_name(&lighting);
    property(ui, entry.label, |ui| {
        let button = ui.add(ButtonWidget::new(&name).named(entry.label).opens_menu().width(ui.available_width()));
        widgets::menu(&button, |ui| {
            for (position, choice) in choices.iter().enumerate() {
                let value = PropertyValue::Choice(position);
                if ui.add(ListRow::new(choice.label).checked(entry.get(&lighting) == value)).clicked() {
                    edits::set(state, "Set environment", entry, &[()], value);
                    ui.close();
                }
            }
            widgets::menu_line(ui);
            if ui.add(ListRow::new("From an .hdr or .exr file…").icon(Icon::FolderOpen)).clicked() {
                commands::run(state, "environment", &[]);
                ui.close();
            }
        });
    });
}

/// Shows the preference for the lighting that a new scene or a newly opened model starts with.
pub(super) fn starting_rows(ui: &mut Ui, state: &mut AppState) {
    let of_scene = StartingLighting::of(state.editor.scene().lighting());
    let starting = &mut state.preferences.lighting;
    widgets::fact(ui, "Environment", &environment_name(&starting.to_scene()));
    ui.horizontal(|ui| {
        if ui.add_enabled(*starting != of_scene, ButtonWidget::new("Use this scene's lighting")).clicked() {
            *starting = of_scene;
        }
        if ui.add_enabled(*starting != StartingLighting::default(), ButtonWidget::new("Reset the lighting")).clicked() {
            *starting = StartingLighting::default();
        }
    });
}
