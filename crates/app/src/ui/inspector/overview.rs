//! What the inspector shows while nothing is selected: the whole scene.

use egui::Ui;
use maquette_scene::AssetId;

use super::contents::ContentsCache;
use super::{mesh, section, variants};
use crate::config::Section;
use crate::state::AppState;
use crate::ui::widgets::fact;
use crate::ui::{lighting, wording};

#[derive(Default)]
pub(super) struct Overview {
    contents: ContentsCache,
}

impl Overview {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        self.contents.update(ui, &state.editor, None, state.editor.scene().roots());
        let contents = self.contents.get();
        section(ui, state, Section::Contents, |ui, _| {
            fact(ui, "Nodes", &wording::grouped(contents.node_count));
            mesh::totals(ui, contents);
            fact(ui, "Models", &wording::grouped(contents.assets.len()));
        });
        let scene = state.editor.scene();
        let in_use = scene.assets().map(|entry| entry.0).filter(|asset| contents.assets.contains(asset));
        let with_variants: Vec<AssetId> =
            in_use.filter(|&asset| scene.asset_variants(asset).next().is_some()).collect();
        if !with_variants.is_empty() || !scene.variant_changes().made.is_empty() {
            section(ui, state, Section::Variants, |ui, state| {
                variants::of_scene(ui, state);
                for &asset in with_variants.iter().filter(|_| with_variants.len() > 1) {
                    ui.push_id(asset, |ui| variants::of_asset(ui, state, asset));
                }
            });
        }
        section(ui, state, Section::Lighting, lighting::rows);
    }
}
