//! The list beside the tiles: all assets, the favourites, and each subfolder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use egui::{Align, Layout, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use crate::ui::widgets::ListRow;

const WIDTH: f32 = 168.0;

/// A part of the assets to show.
#[derive(Clone, Default, PartialEq)]
pub(super) enum Shelf {
    #[default]
    All,
    Favourites,
    /// A folder, with its own subfolders.
    Folder(PathBuf),
}

#[derive(Default)]
pub(super) struct Shelves {
    pub(super) chosen: Shelf,
    root: PathBuf,
    /// Every folder below the root that leads to an asset, each followed by its subfolders.
    folders: BTreeSet<PathBuf>,
}

impl Shelves {
    /// Takes in a new listing of the folder `root`.
    pub(super) fn follow(&mut self, root: &Path, assets: &[PathBuf]) {
        let is_below_root = |folder: &&Path| folder.starts_with(root) && *folder != root;
        let folders: BTreeSet<&Path> =
            assets.iter().flat_map(|asset| asset.ancestors().skip(1).take_while(is_below_root)).collect();
        self.folders = folders.into_iter().map(Path::to_owned).collect();
        self.root = root.to_owned();
        if matches!(&self.chosen, Shelf::Folder(folder) if !self.folders.contains(folder)) {
            self.chosen = Shelf::All;
        }
    }

    /// Shows the list, unless there is nothing to choose between. Subfolders show once their parent is chosen.
    pub(super) fn show(&mut self, ui: &mut Ui, has_favourites: bool) {
        if self.folders.is_empty() && !has_favourites {
            return;
        }
        let mut rows = vec![(Shelf::All, Icon::LibraryBig, "All assets".to_owned(), 0)];
        rows.extend(has_favourites.then(|| (Shelf::Favourites, Icon::Star, "Favourites".to_owned(), 0)));
        let open = if let Shelf::Folder(folder) = &self.chosen { folder } else { &self.root };
        for folder in
            self.folders.iter().filter(|folder| folder.parent().is_some_and(|parent| open.starts_with(parent)))
        {
            let depth = folder.components().count() - self.root.components().count() - 1;
            rows.push((Shelf::Folder(folder.clone()), Icon::Folder, crate::paths::file_name(folder), depth));
        }
        let size = vec2(WIDTH.min(ui.available_width() / 3.0), ui.available_height());
        ui.allocate_ui_with_layout(size, Layout::top_down_justified(Align::Min), |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ScrollArea::vertical().id_salt("asset folders").auto_shrink(false).show(ui, |ui| {
                for (shelf, icon, name, depth) in rows {
                    let margin = egui::Margin { left: (depth.min(4) * 10) as i8, ..egui::Margin::ZERO };
                    let row = ListRow::new(&name).icon(icon).highlighted(shelf == self.chosen);
                    if egui::Frame::new().inner_margin(margin).show(ui, |ui| ui.add(row)).inner.clicked() {
                        self.chosen = shelf;
                    }
                }
            });
        });
    }
}
