//! One asset's tile. A click puts its ghost under the pointer, or with the brush or the path array chooses it.

use std::path::{Path, PathBuf};

use egui::{Id, PointerButton, Popup, Rect, Response, Role, Sense, Ui, Vec2, WidgetInfo, vec2};
use lucide_icons::Icon;
use maquette_editor::Request;

use crate::config::TileSize;
use crate::paths::file_name;
use crate::state::{AppState, UiAction};
use crate::ui::theme::colors;
use crate::ui::widgets::{self, ListRow, Tip, paint};
use crate::ui::{fonts, thumbnail};

/// The room that a tile has round its picture, with the name below.
const PADDING: Vec2 = vec2(12.0, 26.0);

/// The payload of a drag from the browser to the viewport.
pub(in crate::ui) struct DraggedAsset(pub(in crate::ui) PathBuf);

fn picture_side(size: TileSize) -> f32 {
    match size {
        TileSize::Small => 52.0,
        TileSize::Medium => 86.0,
        TileSize::Large => 136.0,
    }
}

/// The least room that a tile needs.
pub(super) fn size(size: TileSize) -> Vec2 {
    (Vec2::splat(picture_side(size)) + PADDING).max(vec2(76.0, 0.0))
}

pub(super) fn show(ui: &mut Ui, state: &mut AppState, path: &Path, rect: Rect) {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let chooses = ["tool-scatter", "tool-path"].into_iter().any(|id| state.editor.is_checked(id) == Some(true));
    let is_chosen = chooses && state.editor.chosen_pieces().iter().any(|asset| asset.path == path);
    let response = ui.interact(rect, Id::unique(("asset", path)), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::selected(Role::ListBoxOption, true, is_chosen, &name));
    if is_chosen {
        paint::fill(ui, rect.shrink(1.0), colors(ui).accent.gamma_multiply(0.45));
    } else if response.hovered() || response.dragged() {
        paint::fill(ui, rect, colors(ui).control);
    }
    let side = picture_side(state.preferences.tile_size);
    let picture = Rect::from_center_size(rect.center_top() + vec2(0.0, 4.0 + side / 2.0), Vec2::splat(side));
    let failure = thumbnail::paint(ui, picture, state.thumbnails.of_asset(path), Icon::Box);
    if state.preferences.favourite_assets.iter().any(|favourite| favourite == path) {
        let corner = picture.right_top() + vec2(-10.0, 10.0);
        ui.painter().circle_filled(corner, 8.5, egui::Color32::from_black_alpha(150));
        paint::sized_icon(ui, corner, Icon::Star, 11.0, egui::Color32::GOLD);
    }
    let galley = paint::line(ui, &name, fonts::small(), rect.width() - 6.0);
    let left = rect.center().x - galley.size().x / 2.0;
    paint::line_at(ui, left, rect.with_min_y(picture.bottom()), galley, colors(ui).text);
    paint::focus_ring(ui, &response);

    let help = match chooses {
        true => "Click to add it to the tool's pieces, or to take it out again.",
        false => "Click it and then click in the scene, or drag it there.",
    };
    let response = Tip { title: &file_name(path), help, refusal: &failure.unwrap_or_default(), keys: "" }.on(response);
    response.dnd_set_drag_payload(DraggedAsset(path.to_owned()));
    if response.dragged() && !state.editor.is_previewing() {
        widgets::drag_label(ui, &name);
    }
    if response.clicked_by(PointerButton::Primary) && chooses {
        state.request(Request::ChoosePiece(Some(path.to_owned())));
    } else if response.clicked_by(PointerButton::Primary) || response.drag_started_by(PointerButton::Primary) {
        state.actions.push(UiAction::Place(path.to_owned()));
    }
    menu(state, path, &response);
}

/// Shows the tile's menu, which a right click, Enter or Space opens.
fn menu(state: &mut AppState, path: &Path, tile: &Response) {
    let by_key = tile.clicked() && !tile.clicked_by(PointerButton::Primary);
    let open = (by_key || tile.secondary_clicked()).then_some(egui::SetOpenCommand::Bool(true));
    if open.is_some() && state.editor.is_previewing() {
        state.actions.push(UiAction::StopPlacing);
    }
    Popup::menu(tile).open_memory(open).style(widgets::menu_style).gap(-tile.rect.height() / 2.0).show(|ui| {
        let has_selection = !state.editor.selection().is_empty();
        let with_path = |request: fn(Option<PathBuf>) -> Request| UiAction::Request(request(Some(path.to_owned())));
        let rows = [
            (Icon::MousePointerClick, "Place with the pointer", true, UiAction::Place(path.to_owned())),
            (Icon::Crosshair, "Place at the 3D cursor", true, with_path(Request::Import)),
            (Icon::Replace, "Replace the selection", has_selection, with_path(Request::ReplaceWithAsset)),
            (Icon::FolderOpen, "Open in a new tab", true, with_path(Request::OpenInTab)),
        ];
        for (icon, label, enabled, action) in rows {
            let row = ui.add_enabled(enabled, ListRow::new(label).icon(icon));
            if row.on_disabled_hover_text("Nothing is selected").clicked() {
                state.actions.push(action);
                ui.close();
            }
        }
        let favourites = &mut state.preferences.favourite_assets;
        let position = favourites.iter().position(|favourite| favourite == path);
        let label = if position.is_some() { "Remove from favourites" } else { "Add to favourites" };
        if ui.add(ListRow::new(label).icon(Icon::Star)).clicked() {
            match position {
                Some(position) => drop(favourites.remove(position)),
                None => favourites.push(path.to_owned()),
            }
            ui.close();
        }
    });
}
