//! How the viewport is lit. These are preferences: they never reach a saved or exported file.

use std::ops::RangeInclusive;

use egui::Ui;
use lucide_icons::Icon;
use maquette_editor::Request;

use super::widgets::{self, Button, Quantity, Tip, property};
use crate::document::file_name;
use crate::state::{Action, AppState};

pub(super) fn rows(ui: &mut Ui, state: &mut AppState) {
    let lighting = &mut state.preferences.lighting;
    property(ui, "Environment", |ui| {
        widgets::trailing(ui, |ui| {
            if lighting.environment.is_some() {
                let reset = ui.add(Button::icon(Icon::X, "Use the built-in studio"));
                if Tip::new("Use the built-in studio", "").on(reset).clicked() {
                    lighting.environment = None;
                }
            }
            let name = lighting.environment.as_deref().map_or("Studio".to_owned(), file_name);
            let button =
                Button::new(&name).named("Environment").with_icon(Icon::FolderOpen).width(ui.available_width());
            if Tip::new("Choose an environment…", "Light the viewport with an .hdr file.").on(ui.add(button)).clicked()
            {
                state.actions.push(Action::Request(Request::Environment(None)));
            }
        });
    });
    number(ui, "Rotation", Quantity::Degrees, -360.0..=360.0, &mut lighting.rotation_degrees);
    number(ui, "Strength", Quantity::Open(""), 0.0..=1000.0, &mut lighting.intensity);
    number(ui, "Exposure", Quantity::Open(" stops"), -24.0..=24.0, &mut lighting.exposure_stops);
    widgets::switch_row(ui, "Backdrop", &mut lighting.backdrop);
}

fn number(ui: &mut Ui, label: &str, quantity: Quantity, range: RangeInclusive<f64>, value: &mut f32) {
    let mut wide = f64::from(*value);
    widgets::number_row(ui, label, quantity, range, &mut wide);
    *value = wide as f32;
}
