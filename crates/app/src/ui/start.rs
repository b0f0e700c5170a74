//! The start screen: what the empty viewport offers until something is opened or made.

use std::path::{Path, PathBuf};

use egui::{Align, Align2, ColorImage, Id, Layout, RichText, ScrollArea, TextureHandle, Ui, vec2};
use lucide_icons::Icon;
use maquette_editor::Request;

use super::focus::{self, Region};
use super::theme;
use super::widgets::{self, ButtonWidget, ListRow};
use super::{commands, fonts};
use crate::document::{file_name, has_extension};
use crate::state::AppState;

const ICON_SIZE: f32 = 48.0;
const WIDTH: f32 = 420.0;
const MAX_RECENT: usize = 6;

pub(super) fn show(ui: &Ui, state: &mut AppState) {
    let viewport = state.viewport.rect;
    widgets::floating(ui, "Start screen", (Align2::CENTER_CENTER, viewport.center()), |ui| {
        theme::card(ui).inner_margin(24).corner_radius(12).show(ui, |ui| {
            ui.set_width(WIDTH.min(viewport.width() - 72.0).max(0.0));
            let tallest = viewport.height() - 64.0;
            ScrollArea::vertical().max_height(tallest).min_scrolled_height(tallest).show(ui, |ui| contents(ui, state));
        });
    });
}

fn contents(ui: &mut Ui, state: &mut AppState) {
    title(ui);
    ui.add_space(16.0);
    focus::enter(ui, Region::Start);
    choices(ui, state);
    if let Some(path) = recent(ui, &state.recent_files) {
        state.request(Request::Open(Some(path)));
    }
    ui.add_space(14.0);
    ui.weak("Or drop a glTF, FBX, OBJ, STL, PLY, ZIP or .ron file on this window.");
}

pub(super) fn title(ui: &mut Ui) {
    ui.horizontal(|ui| {
        let (_, badge) = ui.allocate_space(vec2(ICON_SIZE, ICON_SIZE));
        if let Some(icon) = icon(ui) {
            egui::Image::new(&icon).paint_at(ui, badge);
        }
        ui.add_space(6.0);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.label(RichText::new("Maquette").font(fonts::semibold(21.0)));
            ui.weak("From download to delivery. Only what you edit changes.");
        });
    });
}

/// The program's icon, resampled once for each display scale so that it is sharp.
fn icon(ui: &Ui) -> Option<TextureHandle> {
    let side = (ICON_SIZE * ui.pixels_per_point()).round() as u32;
    let id = Id::unique(("program icon", side));
    ui.data(|data| data.get_temp(id)).or_else(|| {
        let image = image::load_from_memory(include_bytes!("../../../../assets/icon.png")).ok()?;
        let pixels = image.resize_exact(side, side, image::imageops::FilterType::CatmullRom).into_rgba8();
        let texture = ui.load_texture(
            "icon",
            ColorImage::from_rgba_unmultiplied([side as usize; 2], &pixels),
            Default::default(),
        );
        ui.data_mut(|data| data.insert_temp(id, texture.clone()));
        Some(texture)
    })
}

fn choices(ui: &mut Ui, state: &mut AppState) {
    let side_by_side = ui.available_width() >= 390.0;
    let width = if side_by_side { ((ui.available_width() - 12.0) / 3.0).floor() } else { ui.available_width() };
    let first_visit = state.recent_files.is_empty();
    let choices = [
        ("open-sample", "Try the sample", Icon::Sparkles, first_visit),
        ("open", "Open a file…", Icon::FolderOpen, !first_visit),
        ("new", "Empty scene", Icon::FilePlus, false),
    ];
    let layout = if side_by_side { Layout::left_to_right(Align::Min) } else { Layout::top_down(Align::Min) };
    ui.with_layout(layout, |ui| {
        for (id, label, icon, suggested) in choices {
            let button = ButtonWidget::new(label).with_icon(icon).width(width).height(34.0);
            commands::button(ui, state, id, if suggested { button.primary() } else { button });
        }
    });
}

fn recent(ui: &mut Ui, files: &[PathBuf]) -> Option<PathBuf> {
    if files.is_empty() {
        return None;
    }
    ui.add_space(14.0);
    widgets::caption(ui, "Recent files");
    let mut chosen = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for path in files.iter().take(MAX_RECENT) {
            if recent_row(ui, path) {
                chosen = Some(path.clone());
            }
        }
    });
    chosen
}

pub(super) fn recent_row(ui: &mut Ui, path: &Path) -> bool {
    let is_document = has_extension(path, &["ron"]);
    let name = file_name(path);
    let folder = path.parent().map(file_name).unwrap_or_default();
    let row = ListRow::new(&name).icon(if is_document { Icon::FileText } else { Icon::FileBox }).detail(&folder);
    ui.add(row).on_hover_text(path.to_string_lossy()).clicked()
}
