//! The drawer under the viewport, which holds what is only wanted now and then. The status bar opens it.

mod assets;
mod changes;
mod history;
mod material_list;
mod materials;
mod problems;
mod variants;

use egui::Ui;
use lucide_icons::Icon;

pub(super) use self::assets::DraggedAsset;
pub(super) use self::materials::DraggedMaterial;
use super::focus::{self, Region};
use super::widgets::{self, ButtonWidget, Tip};
use crate::config::DrawerTab;
use crate::state::AppState;

#[derive(Default)]
pub(super) struct Drawer {
    assets: assets::Browser,
    pub(super) materials: materials::MaterialsPanel,
    history: history::HistoryPanel,
    /// The asset folder as of the last pass, once there has been one.
    seen_folder: Option<Option<std::path::PathBuf>>,
}

impl Drawer {
    /// Opens the asset browser when a folder has just been chosen or dropped on the window.
    pub(super) fn follow_asset_folder(&mut self, state: &mut AppState) {
        let folder = &state.preferences.asset_folder;
        if self.seen_folder.replace(folder.clone()).is_some_and(|seen| seen != *folder) {
            state.layout.drawer = Some(DrawerTab::Assets);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState, tab: DrawerTab) {
        ui.spacing_mut().item_spacing.y = 0.0;
        focus::enter(ui, Region::Drawer);
        widgets::header(ui, |ui| {
            ui.label(egui::RichText::new(tab.title()).font(super::fonts::strong()));
            ui.add_space(6.0);
            if tab == DrawerTab::Assets {
                self.assets.folder_button(ui, state);
            }
            if tab == DrawerTab::Changes {
                changes::summary(ui, state);
            }
            if tab == DrawerTab::Materials {
                self.materials.buttons(ui, state);
            }
            widgets::trailing(ui, |ui| {
                if Tip::new("Close", "").on(ui.add(ButtonWidget::icon(Icon::X, "Close the drawer"))).clicked() {
                    state.layout.drawer = None;
                }
                if tab == DrawerTab::Assets {
                    self.assets.controls(ui, state);
                }
                if tab == DrawerTab::Materials {
                    self.materials.search(ui);
                }
            });
        });
        egui::Frame::new().inner_margin(egui::Margin::symmetric(6, 0)).show(ui, |ui| match tab {
            DrawerTab::Assets => self.assets.show(ui, state),
            DrawerTab::Materials => self.materials.show(ui, state),
            DrawerTab::Problems => problems::show(ui, state),
            DrawerTab::Changes => changes::show(ui, state),
            DrawerTab::History => self.history.show(ui, state),
        });
    }
}
