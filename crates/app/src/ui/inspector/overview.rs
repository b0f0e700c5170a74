//! What the inspector shows while nothing is selected: the whole scene.

use egui::Ui;
use maquette_scene::AssetId;

use super::contents::ContentsCache;
use super::{material, mesh, section};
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
            fact(ui, "glTF files", &wording::grouped(contents.assets.len()));
        });
        let in_use = state.editor.scene().assets().filter(|(id, _)| contents.assets.contains(id));
        let with_variants: Vec<(AssetId, String)> =
            in_use.filter(|(_, asset)| !asset.variants.is_empty()).map(|(id, asset)| (id, asset.label())).collect();
        if !with_variants.is_empty() {
            section(ui, state, Section::Variants, |ui, state| {
                for (asset, name) in &with_variants {
                    let label = if with_variants.len() > 1 { name } else { "Variant" };
                    ui.push_id(asset, |ui| material::variant_row(ui, state, *asset, label));
                }
            });
        }
        section(ui, state, Section::Lighting, lighting::rows);
    }
}
