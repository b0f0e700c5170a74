//! Where the bytes go, and how the export stands against a budget.

use egui::{Color32, Rect, RichText, Sense, Ui, vec2};
use lucide_icons::Icon;
use maquette_optimise::{Audit, Budget};

use crate::document::ExportPreview;
use crate::message::file_size;
use crate::ui::theme::colors;
use crate::ui::widgets::{self, paint};
use crate::ui::wording::{self, grouped};

const BAR_HEIGHT: f32 = 10.0;
const LINE_HEIGHT: f32 = 18.0;

/// A colour for each kind, in the order of [`maquette_optimise::ByteBreakdown::named`].
fn kind_colors(ui: &Ui) -> [Color32; 4] {
    let colors = colors(ui);
    [colors.accent, colors.axes[2], colors.axes[1], colors.weak]
}

/// The size in a few words.
pub(super) fn total(preview: &ExportPreview) -> String {
    match preview.file_count {
        1 => file_size(preview.audit.bytes),
        count => format!("{} as one, {}", file_size(preview.audit.bytes), wording::counted(count, "file")),
    }
}

pub(super) fn sizes(ui: &mut Ui, preview: &ExportPreview) {
    let after = &preview.audit;
    let before = preview.optimised.as_ref().map(|optimised| &optimised.before);
    let widest = before.map_or(0, |before| before.bytes).max(after.bytes);
    before.into_iter().chain([after]).for_each(|audit| bar(ui, audit, widest));
    let change = |of: &dyn Fn(&Audit) -> u64| match before {
        Some(before) => format!("{} → {}", file_size(of(before)), file_size(of(after))),
        None => file_size(of(after)),
    };
    ui.spacing_mut().item_spacing.y = 1.0;
    for (at, color) in kind_colors(ui).into_iter().enumerate() {
        let kind = |audit: &Audit| audit.bytes_by_kind.named()[at];
        if kind(after).1 + before.map_or(0, |before| kind(before).1) > 0 {
            let codec = preview
                .optimised
                .as_ref()
                .and_then(|optimised| optimised.geometry)
                .filter(|_| kind(after).0 == "meshes");
            let name = wording::sentence(kind(after).0) + &codec.map(|codec| format!(", {codec}")).unwrap_or_default();
            let mark = line(ui, &name, &change(&|audit| kind(audit).1), colors(ui).text);
            ui.painter().rect_filled(Rect::from_center_size(mark, vec2(8.0, 8.0)), 2.0, color);
        }
    }
    line(ui, "GPU memory", &change(&|audit| audit.gpu_bytes), colors(ui).weak);
    let warn = |ui: &mut Ui, text: String| {
        ui.add(egui::Label::new(RichText::new(text).small().color(colors(ui).warning)).wrap())
    };
    if preview.optimised.as_ref().is_some_and(|optimised| optimised.simplified_to_fit) {
        warn(ui, "Triangles were removed to fit the limit.".to_owned());
    }
    if !preview.missing_files.is_empty() {
        warn(ui, format!("It will lack {}.", preview.missing_files.join(", ")));
    }
}

/// A bar of the file's bytes by kind, whose full width stands for `widest`.
fn bar(ui: &mut Ui, audit: &Audit, widest: u64) {
    let (track, _) = ui.allocate_exact_size(vec2(ui.available_width(), BAR_HEIGHT), Sense::hover());
    ui.painter().rect_filled(track, 2.0, colors(ui).control);
    let mut left = track.left();
    for ((_, bytes), color) in audit.bytes_by_kind.named().into_iter().zip(kind_colors(ui)) {
        let right = left + track.width() * bytes as f32 / widest.max(1) as f32;
        ui.painter().rect_filled(Rect::from_x_y_ranges(left..=right, track.y_range()), 0.0, color);
        left = right;
    }
}

/// A name with a value at the far end. Returns the middle of the space for a mark before it.
fn line(ui: &mut Ui, name: &str, value: &str, ink: Color32) -> egui::Pos2 {
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    let row = ui.allocate_ui_with_layout(vec2(ui.available_width(), LINE_HEIGHT), layout, |ui| {
        let (mark, _) = ui.allocate_exact_size(vec2(12.0, LINE_HEIGHT), Sense::hover());
        ui.weak(name);
        widgets::trailing(ui, |ui| ui.label(RichText::new(value).color(ink)));
        mark.center()
    });
    row.inner
}

pub(super) fn budget(ui: &mut Ui, audit: &Audit, name: &mut Option<String>) {
    let mut budget = Budget::named(name.as_deref().unwrap_or_default());
    let labels = ["Web", "Mobile AR", "Banner"];
    if widgets::segmented(ui, &mut budget, &Budget::ALL.into_iter().zip(labels).collect::<Vec<_>>()) {
        *name = (budget != Budget::ALL[0]).then(|| budget.name.to_owned());
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    for check in budget.check(audit) {
        let [value, limit] = [check.value, check.limit]
            .map(|number| if check.name == "bytes" { file_size(number) } else { grouped(number) });
        let colors = colors(ui);
        let (icon, mark_ink, ink) = match check.is_over() {
            true => (Icon::TriangleAlert, colors.warning, colors.warning),
            false => (Icon::Check, colors.weak, colors.text),
        };
        let mark = line(ui, &wording::sentence(check.name.replace('_', " ")), &format!("{value} of {limit}"), ink);
        paint::sized_icon(ui, mark, icon, 12.0, mark_ink);
    }
}
