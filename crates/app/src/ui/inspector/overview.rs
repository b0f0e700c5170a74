//! What the inspector shows while nothing is selected: the whole scene.

use std::collections::BTreeSet;

use egui::Ui;
use maquette_scene::{AssetId, Changes, Revision};

use super::subject::Totals;
use super::{material, mesh};
use crate::state::AppState;
use crate::ui::widgets::{self, fact};
use crate::ui::{lighting, wording};

#[derive(Default)]
pub(super) struct Overview {
    seen: Revision,
    nodes: usize,
    totals: Totals,
    assets: BTreeSet<AssetId>,
}

impl Overview {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        let scene = state.editor.scene();
        if !matches!(scene.changes_since(self.seen), Changes::Some { altered: [], .. }) {
            self.nodes = scene.walk().count();
            self.totals = Totals::of(scene, scene.walk());
            self.assets.clear();
            self.assets.extend(scene.walk().filter_map(|id| Some(scene.source(id)?.0)));
        }
        self.seen = scene.revision();
        widgets::section(ui, "Contents", true, |ui| {
            fact(ui, "Nodes", &wording::grouped(self.nodes));
            mesh::totals(ui, self.totals);
            fact(ui, "glTF files", &wording::grouped(self.assets.len()));
        });
        let with_variants: Vec<AssetId> =
            self.assets.iter().copied().filter(|&id| !scene.asset(id).variants.is_empty()).collect();
        if !with_variants.is_empty() {
            widgets::section(ui, "Material variants", true, |ui| {
                for &asset in &with_variants {
                    let label = if with_variants.len() > 1 {
                        state.editor.scene().asset(asset).label()
                    } else {
                        "Variant".to_owned()
                    };
                    ui.push_id(asset, |ui| material::variant_row(ui, state, asset, &label));
                }
            });
        }
        widgets::section(ui, "Viewport lighting", true, |ui| lighting::rows(ui, state));
    }
}
