//! The two lines of a vector: its label with small buttons, and a field for each axis.

use egui::Ui;
use lucide_icons::Icon;
use maquette_geom::AXIS_NAMES;

use crate::ui::widgets::{self, ButtonWidget, FieldChange, NumberEntry, NumberField, Quantity, Tip};

const SMALL: f32 = 20.0;

pub(super) fn label<R>(ui: &mut Ui, text: &str, buttons: impl FnOnce(&mut Ui) -> R) -> R {
    let line = ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), SMALL),
        egui::Layout::left_to_right(egui::Align::Center),
        |ui| {
            ui.set_min_height(SMALL);
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.weak(text);
            widgets::trailing(ui, buttons)
        },
    );
    ui.add_space(-3.0);
    line.inner
}

pub(super) fn proportions_toggle(ui: &mut Ui, of: &str, kept: &mut bool) {
    let name = format!("Keep the proportions of the {of}");
    let button = ButtonWidget::icon(if *kept { Icon::Link2 } else { Icon::Link2Off }, &name).on(*kept).height(SMALL);
    *kept ^=
        Tip::new("Keep proportions", "Changing one axis changes the other two with it.").on(ui.add(button)).clicked();
}

/// Returns the axis that was changed, and how.
pub(super) fn fields(
    ui: &mut Ui,
    label: &str,
    quantity: Quantity,
    values: [Option<f64>; 3],
) -> Option<(usize, FieldChange<NumberEntry>)> {
    let mut changed = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let width = ((ui.available_width() - 8.0) / 3.0).floor();
        for (axis, value) in values.into_iter().enumerate() {
            let name = format!("{label} {}", AXIS_NAMES[axis]);
            if let Some(change) = NumberField::new(&name, value, quantity).axis(axis, width).show(ui) {
                changed = Some((axis, change));
            }
        }
    });
    changed
}
