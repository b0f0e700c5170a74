//! The asset browser: a folder's glTF files as pictures, to drag into the scene.

use std::path::{Path, PathBuf};

use egui::{Id, Popup, Rect, Response, Role, ScrollArea, Sense, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use maquette_editor::Request;

use crate::document::file_name;
use crate::state::{Action, AppState};
use crate::ui::search::Search;
use crate::ui::theme::colors;
use crate::ui::widgets::{self, Button, ListRow, Tip, paint};
use crate::ui::{fonts, thumbnail};

const TILE: egui::Vec2 = vec2(100.0, 112.0);
const CHOOSE: &str = "Choose a folder…";

/// What the pointer carries from the browser to the viewport.
pub(in crate::ui) struct DraggedAsset(pub(in crate::ui) PathBuf);

#[derive(Default)]
pub(super) struct Browser {
    query: String,
    /// Positions in the list of assets, and the query and list they were found with.
    matches: Vec<usize>,
    searched: Option<(String, usize, Option<PathBuf>)>,
}

impl Browser {
    pub(super) fn folder_button(&self, ui: &mut Ui, state: &mut AppState) {
        let Some(folder) = &state.preferences.asset_folder else { return };
        let button = ui.add(Button::new(&file_name(folder)).named("Asset folder").with_icon(Icon::FolderOpen).quiet());
        if Tip::new(CHOOSE, &folder.to_string_lossy()).on(button).clicked() {
            state.actions.push(Action::ChooseAssetFolder);
        }
    }

    pub(super) fn search(&mut self, ui: &mut Ui, state: &AppState) {
        if state.preferences.asset_folder.is_some() {
            ui.allocate_ui(vec2(ui.available_width().min(200.0), 24.0), |ui| {
                widgets::search_field(ui, Id::unique("asset search"), "Search assets", &mut self.query);
            });
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        ui.spacing_mut().item_spacing.y = 4.0;
        let Some(folder) = &state.preferences.asset_folder else {
            widgets::empty_state(
                ui,
                Icon::LibraryBig,
                "No asset folder",
                "Its glTF files appear here, ready to drag into the scene.",
            );
            if ui.vertical_centered(|ui| ui.add(Button::new(CHOOSE).primary())).inner.clicked() {
                state.actions.push(Action::ChooseAssetFolder);
            }
            return;
        };
        let Some(assets) = &state.assets else {
            self.searched = None;
            return widgets::empty_state(ui, Icon::FolderSearch, "Looking for glTF files", &folder.to_string_lossy());
        };
        self.find(folder, assets);
        match (assets.len(), self.matches.len()) {
            (0, _) => {
                widgets::empty_state(ui, Icon::FolderX, "No glTF files", "This folder holds no .gltf or .glb file.")
            }
            (_, 0) => widgets::empty_state(ui, Icon::SearchX, "No match", "No file in the folder has these words."),
            _ => self.grid(ui, state),
        }
    }

    fn find(&mut self, folder: &Path, assets: &[PathBuf]) {
        let searched = Some((self.query.clone(), assets.len(), assets.first().cloned()));
        if self.searched != searched {
            let mut search = Search::new(&self.query);
            let mut matches =
                |path: &Path| search.matches(&path.strip_prefix(folder).unwrap_or(path).to_string_lossy());
            self.matches = (0..assets.len()).filter(|&index| matches(&assets[index])).collect();
            self.searched = searched;
        }
    }

    fn grid(&self, ui: &mut Ui, state: &mut AppState) {
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let columns = ((ui.available_width() / TILE.x) as usize).max(1);
        let size = vec2((ui.available_width() / columns as f32).floor(), TILE.y);
        let rows = self.matches.len().div_ceil(columns);
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, TILE.y, rows, |ui, visible| {
            for row in self.matches.chunks(columns).skip(visible.start).take(visible.len()) {
                ui.horizontal(|ui| {
                    for &index in row {
                        if let Some(path) = state.assets.as_ref().and_then(|assets| assets.get(index)).cloned() {
                            let rect = ui.allocate_space(size).1;
                            tile(ui, state, &path, rect);
                        }
                    }
                });
            }
        });
    }
}

fn tile(ui: &mut Ui, state: &mut AppState, path: &Path, rect: Rect) {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let response = ui.interact(rect, Id::unique(("asset", path)), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::ListBoxOption, true, &name));
    if response.hovered() || response.dragged() {
        paint::fill(ui, rect, colors(ui).control);
    }
    let picture = Rect::from_center_size(rect.center_top() + vec2(0.0, 47.0), vec2(86.0, 86.0));
    let failure = thumbnail::paint(ui, picture, state.thumbnails.of_asset(path), Icon::Box);
    let galley = paint::line(ui, &name, fonts::small(), rect.width() - 8.0);
    paint::line_at(
        ui,
        rect.center().x - galley.size().x / 2.0,
        rect.with_min_y(picture.bottom()),
        galley,
        colors(ui).text,
    );
    paint::focus_ring(ui, &response);

    let help = "Drag it onto a surface, or double-click to place it at the 3D cursor.";
    let response = Tip { title: &file_name(path), help, refusal: &failure.unwrap_or_default(), keys: "" }.on(response);
    response.dnd_set_drag_payload(DraggedAsset(path.to_owned()));
    if response.dragged() {
        widgets::drag_label(ui, &name);
    }
    if response.double_clicked() {
        state.actions.push(Action::Import { path: path.to_owned(), at: None });
    }
    tile_menu(state, path, &response);
}

/// Opens at a right click, or at Enter or Space.
fn tile_menu(state: &mut AppState, path: &Path, tile: &Response) {
    let by_key = tile.clicked() && !tile.clicked_by(egui::PointerButton::Primary);
    let open = (by_key || tile.secondary_clicked()).then_some(egui::SetOpenCommand::Bool(true));
    Popup::menu(tile).open_memory(open).style(widgets::menu_style).gap(-TILE.y / 2.0).show(|ui| {
        let has_selection = !state.editor.selection().nodes().is_empty();
        let with_path = |request: fn(Option<PathBuf>) -> Request| Action::Request(request(Some(path.to_owned())));
        let rows = [
            (Icon::Crosshair, "Place at the 3D cursor", true, Action::Import { path: path.to_owned(), at: None }),
            (Icon::Replace, "Replace the selection", has_selection, with_path(Request::ReplaceWithAsset)),
            (Icon::FolderOpen, "Open", true, with_path(Request::Open)),
        ];
        for (icon, label, enabled, action) in rows {
            if ui
                .add_enabled(enabled, ListRow::new(label).icon(icon))
                .on_disabled_hover_text("Nothing is selected")
                .clicked()
            {
                state.actions.push(action);
                ui.close();
            }
        }
    });
}
