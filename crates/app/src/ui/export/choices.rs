//! What goes into the export, and how it is made small.

use egui::Ui;
use maquette_scene::{ExportSettings, GeometryCodec, OptimiseSettings, OptimiseTarget, Scene};

use crate::ui::widgets::{self, NumberField, Quantity};

/// Each choice, with what it is for.
const TARGETS: [(Option<OptimiseTarget>, &str, &str); 5] = [
    (None, "Nothing", "Only your edits differ from the source files."),
    (Some(OptimiseTarget::Web), "Web", "The fewest bytes: Draco or meshopt, and WebP."),
    (Some(OptimiseTarget::Game), "Game", "The least GPU memory: meshopt, and KTX2 with mipmaps."),
    (Some(OptimiseTarget::Compatible), "Compatibility", "Opens in Godot, Blender and old viewers: PNG and JPEG."),
    (Some(OptimiseTarget::Lossless), "Lossless", "The same vertices and pixels, packed tightly."),
];
const CODECS: [(Option<GeometryCodec>, &str); 3] =
    [(None, "Smaller"), (Some(GeometryCodec::Draco), "Draco"), (Some(GeometryCodec::Meshopt), "meshopt")];
/// What a size limit starts at, which is the `banner` budget's.
const FIRST_LIMIT: u64 = 500_000;

pub(super) fn contents(ui: &mut Ui, settings: &mut ExportSettings, scene: &Scene) {
    if settings.split || settings.optimise.is_some() {
        ui.add_enabled_ui(false, |ui| widgets::switch_row(ui, "Embed everything", &mut true));
    } else {
        widgets::switch_row(ui, "Embed everything", &mut settings.embed);
    }
    widgets::switch_row(ui, "Selection only", &mut settings.selection_only);
    widgets::switch_row(ui, "Skip hidden", &mut settings.skip_hidden);
    widgets::switch_row(ui, "A file for each node", &mut settings.split);
    if settings.instances_as_nodes || scene.total_instances() > 0 {
        widgets::switch_row(ui, "Instances as nodes", &mut settings.instances_as_nodes);
    }
}

pub(super) fn optimise(ui: &mut Ui, settings: &mut ExportSettings, compares: &mut bool) {
    let current = settings.optimise.as_ref().map(|optimise| optimise.target);
    let (_, label, help) = TARGETS.into_iter().find(|entry| entry.0 == current).unwrap_or(TARGETS[0]);
    let options = TARGETS.into_iter().map(|(target, label, _)| (target, label.to_owned()));
    let chosen =
        widgets::property(ui, "Optimise for", |ui| widgets::dropdown(ui, "Optimise for", (current, label), options));
    if let Some(target) = chosen {
        settings.optimise = target.map(|target| with_target(settings.optimise.take().unwrap_or_default(), target));
    }
    widgets::remark(ui, help);
    let Some(optimise) = &mut settings.optimise else { return };
    if optimise.target == OptimiseTarget::Web {
        widgets::choice_row(ui, "Geometry", &CODECS, &mut optimise.geometry);
    }
    if optimise.target != OptimiseTarget::Lossless {
        size_limit(ui, &mut optimise.max_bytes);
        triangle_share(ui, &mut optimise.simplify, 1.0);
    }
    widgets::switch_row(ui, "Before and after", compares);
}

/// Drops the choices that the target does not have.
fn with_target(mut settings: OptimiseSettings, target: OptimiseTarget) -> OptimiseSettings {
    settings.target = target;
    settings.geometry.take_if(|_| target != OptimiseTarget::Web);
    if target == OptimiseTarget::Lossless {
        settings.simplify = None;
        settings.max_bytes = None;
    }
    settings
}

fn size_limit(ui: &mut Ui, limit: &mut Option<u64>) {
    widgets::property(ui, "Size limit", |ui| {
        if let Some(is_on) = widgets::switch(ui, "Size limit", Some(limit.is_some())) {
            *limit = is_on.then_some(FIRST_LIMIT);
        }
        let Some(bytes) = limit else { return };
        let mut kilobytes = *bytes as f64 / 1e3;
        if NumberField::new("Most kilobytes", kilobytes, Quantity::Open(" kB")).range(1.0..=4e6).set(ui, &mut kilobytes)
        {
            *bytes = kilobytes.round() as u64 * 1000;
        }
    });
}

/// Shows the row for the share of triangles to keep. A `share` of `None` stands for `default`.
pub(super) fn triangle_share(ui: &mut Ui, share: &mut Option<f32>, default: f32) {
    let mut percent = f64::from(share.unwrap_or(default) * 100.0).round();
    let field = NumberField::new("Triangles kept", percent, Quantity::Open("%")).range(1.0..=100.0);
    if widgets::property(ui, "Triangles kept", |ui| field.set(ui, &mut percent)) {
        *share = Some(percent.round() as f32 / 100.0).filter(|share| *share != default);
    }
}
