//! The asset browser: a folder's models and saved scenes as pictures, to place in the scene.

mod shelves;
mod tile;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Id, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use self::shelves::{Shelf, Shelves};
pub(in crate::ui) use self::tile::DraggedAsset;
use crate::config::TileSize;
use crate::paths::file_name;
use crate::state::{AppState, UiAction};
use crate::ui::search::SearchQuery;
use crate::ui::widgets::{self, ButtonWidget, ListRow, Tip};

const CHOOSE: &str = "Choose a folder…";

/// Decides which assets of a listing are shown.
#[derive(PartialEq)]
struct AssetFilter {
    query: String,
    shelf: Shelf,
    favourites: Vec<PathBuf>,
}

#[derive(Default)]
pub(super) struct Browser {
    query: String,
    shelves: Shelves,
    matches: Vec<PathBuf>,
    /// The listing that `matches` were found in.
    listing: Arc<[PathBuf]>,
    /// The filter that `matches` were found with.
    filter: Option<AssetFilter>,
}

impl Browser {
    pub(super) fn folder_button(&self, ui: &mut Ui, state: &mut AppState) {
        let Some(folder) = &state.preferences.asset_folder else { return };
        let name = file_name(folder);
        let button = ui.add(ButtonWidget::new(&name).named("Asset folder").with_icon(Icon::FolderOpen).quiet());
        if Tip::new(CHOOSE, &folder.to_string_lossy()).on(button).clicked() {
            state.actions.push(UiAction::ChooseAssetFolder);
        }
    }

    /// The controls at the end of the header, from right to left.
    pub(super) fn controls(&mut self, ui: &mut Ui, state: &mut AppState) {
        if state.preferences.asset_folder.is_none() {
            return;
        }
        let button = Tip::new("Tile size", "").on(ui.add(ButtonWidget::icon(Icon::LayoutGrid, "Tile size")));
        widgets::menu(&button, |ui| {
            for (size, label) in [(TileSize::Small, "Small"), (TileSize::Medium, "Medium"), (TileSize::Large, "Large")]
            {
                if ui.add(ListRow::new(label).checked(state.preferences.tile_size == size)).clicked() {
                    state.preferences.tile_size = size;
                    ui.close();
                }
            }
        });
        ui.allocate_ui(vec2(ui.available_width().min(200.0), 24.0), |ui| {
            widgets::search_field(ui, Id::unique("asset search"), "Search assets", &mut self.query);
        });
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        ui.spacing_mut().item_spacing.y = 4.0;
        let Some(folder) = &state.preferences.asset_folder else {
            widgets::empty_state(ui, Icon::LibraryBig, "No asset folder", "Its models appear here, ready to place.");
            if ui.vertical_centered(|ui| ui.add(ButtonWidget::new(CHOOSE).primary())).inner.clicked() {
                state.actions.push(UiAction::ChooseAssetFolder);
            }
            return;
        };
        let Some(assets) = &state.assets else {
            return widgets::empty_state(ui, Icon::FolderSearch, "Looking for models", &folder.to_string_lossy());
        };
        let favourites = &state.preferences.favourite_assets;
        if assets.is_empty() && favourites.is_empty() {
            return widgets::empty_state(ui, Icon::FolderX, "No models", "This folder holds no model or saved scene.");
        }
        self.find(folder, assets, favourites);
        let has_favourites = !favourites.is_empty();
        ui.horizontal_top(|ui| {
            self.shelves.show(ui, has_favourites);
            ui.vertical(|ui| match self.matches.is_empty() {
                true => widgets::empty_state(ui, Icon::SearchX, "No match", "No file here has these words."),
                false => self.grid(ui, state),
            });
        });
    }

    fn find(&mut self, folder: &Path, assets: &Arc<[PathBuf]>, favourites: &[PathBuf]) {
        if !Arc::ptr_eq(&self.listing, assets) {
            self.listing = assets.clone();
            self.filter = None;
            self.shelves.follow(folder, assets);
        }
        if favourites.is_empty() && self.shelves.chosen == Shelf::Favourites {
            self.shelves.chosen = Shelf::All;
        }
        let shelf = self.shelves.chosen.clone();
        let filter = AssetFilter { query: self.query.clone(), shelf, favourites: favourites.to_vec() };
        if self.filter.as_ref() == Some(&filter) {
            return;
        }
        let on_shelf: Vec<&PathBuf> = match &filter.shelf {
            Shelf::All => assets.iter().collect(),
            Shelf::Favourites => favourites.iter().collect(),
            Shelf::Folder(path) => assets.iter().filter(|asset| asset.starts_with(path)).collect(),
        };
        let mut search = SearchQuery::new(&self.query);
        let is_match = |path: &&PathBuf| search.matches(&path.strip_prefix(folder).unwrap_or(path).to_string_lossy());
        self.matches = on_shelf.into_iter().filter(is_match).cloned().collect();
        self.filter = Some(filter);
    }

    fn grid(&self, ui: &mut Ui, state: &mut AppState) {
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let least = tile::size(state.preferences.tile_size);
        let columns = ((ui.available_width() / least.x) as usize).max(1);
        let size = vec2((ui.available_width() / columns as f32).floor(), least.y);
        let rows = self.matches.len().div_ceil(columns);
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, size.y, rows, |ui, visible| {
            for row in self.matches.chunks(columns).skip(visible.start).take(visible.len()) {
                ui.horizontal(|ui| {
                    for path in row {
                        let rect = ui.allocate_space(size).1;
                        tile::show(ui, state, path, rect);
                    }
                });
            }
        });
    }
}
