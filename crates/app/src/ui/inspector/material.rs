//! The materials of the selection: which they are, which to use instead, and the chosen one's values.

use egui::{Id, ScrollArea, Ui};
use lucide_icons::Icon;
use maquette_editor::{MaterialReplacement, PropertyValue};
use maquette_scene::{AssetId, Material, MaterialId, NodeId, Scene};

use super::inspected::InspectedNodes;
use super::property_rows::PropertyRows;
use super::{section, textures};
use crate::config::Section;
use crate::state::AppState;
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, Button, ListRow, TextField, Tip};
use crate::ui::{commands, edits};

#[derive(Default)]
pub(super) struct MaterialSection {
    /// A position in the list of the selection's materials.
    chosen: usize,
    /// The revision of the selection that it was chosen for.
    selection: Option<u64>,
}

impl MaterialSection {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState, inspected: &InspectedNodes) {
        let contents = inspected.contents.get();
        let is_another = std::mem::replace(&mut self.selection, inspected.selection) != inspected.selection;
        if is_another || self.chosen >= contents.materials.len() {
            self.chosen = 0;
        }
        let Some(&id) = contents.materials.get(self.chosen) else { return };
        let rows = PropertyRows::<Material>::new(state.editor.scene(), id.as_slice());
        section(ui, state, Section::Material, |ui, state| {
            if contents.materials.len() > 1 {
                self.list(ui, state.editor.scene(), &contents.materials);
            }
            assignment(ui, state, &contents.meshes, id);
            if let Some((asset, _)) = contents.meshes.first().and_then(|&mesh| state.editor.scene().source(mesh)) {
                variant_row(ui, state, asset, "Variant");
            }
            if let Some(rows) = &rows {
                rows.show(ui, state, false);
            }
        });
        let (Some(id), Some(rows)) = (id, rows) else { return };
        section(ui, state, Section::Textures, |ui, state| textures::show(ui, state, id));
        section(ui, state, Section::Finish, |ui, state| rows.show(ui, state, true));
    }

    fn list(&mut self, ui: &mut Ui, scene: &Scene, materials: &[Option<MaterialId>]) {
        let outline = ui.visuals().widgets.noninteractive.bg_stroke;
        egui::Frame::new().stroke(outline).corner_radius(7).inner_margin(2).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let list = ScrollArea::vertical().max_height(ROW * 4.5).min_scrolled_height(ROW * 4.5);
            list.show_rows(ui, ROW, materials.len(), |ui, visible| {
                ui.skip_ahead_auto_ids(visible.start);
                for index in visible {
                    let response = row(ui, scene, materials[index], index == self.chosen);
                    if response.clicked() {
                        self.chosen = index;
                        response.scroll_to_me(None);
                    }
                }
            });
        });
    }
}

fn label(scene: &Scene, id: Option<MaterialId>) -> String {
    id.map_or("No material".to_owned(), |id| scene.material_label(id))
}

fn row(ui: &mut Ui, scene: &Scene, id: Option<MaterialId>, highlighted: bool) -> egui::Response {
    let response = ui.add(ListRow::new(&label(scene, id)).highlighted(highlighted));
    let [r, g, b, _] =
        id.and_then(|id| scene.material(id)).map_or([0.5; 4], |material| material.base_color.as_vec4().to_array());
    let outline = ui.visuals().window_stroke;
    ui.painter().circle(
        response.rect.left_center() + egui::vec2(15.0, 0.0),
        6.0,
        egui::Rgba::from_rgb(r, g, b),
        outline,
    );
    response
}

/// The chosen material's name, and the menu that swaps it for another on the selection.
fn assignment(ui: &mut Ui, state: &mut AppState, meshes: &[NodeId], id: Option<MaterialId>) {
    ui.horizontal(|ui| {
        widgets::trailing(ui, |ui| {
            let button = ui.add(Button::new("Assign").opens_menu());
            let button =
                Tip::new("Assign a material", "Use another material, or a new one, in this one's place.").on(button);
            if let Some(replacement) =
                widgets::menu(&button, |ui| replacements(ui, state.editor.scene(), meshes, id)).flatten()
            {
                let outcome = state.editor.replace_material(meshes, id, replacement);
                commands::report(state, outcome);
            }
            let name = label(state.editor.scene(), id);
            let field = TextField::new(Id::unique("material name"), "Material name", &name);
            if let (Some(id), Some(name)) = (id, ui.add_enabled_ui(id.is_some(), |ui| field.show(ui)).inner) {
                let name = PropertyValue::Text(name.into());
                edits::set(state, "Rename material", edits::property::<Material>("name"), &[id], name);
            }
        });
    });
}

fn replacements(
    ui: &mut Ui,
    scene: &Scene,
    meshes: &[NodeId],
    current: Option<MaterialId>,
) -> Option<MaterialReplacement> {
    let mut chosen = None;
    if ui.add(ListRow::new("New material").icon(Icon::Plus)).clicked() {
        chosen = Some(MaterialReplacement::New);
    }
    if let Some(id) = current
        && ui.add(ListRow::new("A copy of this one").icon(Icon::Copy)).clicked()
    {
        chosen = Some(MaterialReplacement::CopyOf(id));
    }
    let mut assigned = meshes.iter().filter_map(|&id| scene.get(id)).flat_map(|node| &node.details.materials);
    if assigned.any(|entry| Some(entry.1) == current)
        && ui.add(ListRow::new("Revert to source").icon(Icon::Undo2)).clicked()
    {
        chosen = Some(MaterialReplacement::Source);
    }
    widgets::menu_line(ui);
    for id in scene.material_ids() {
        if !widgets::skipped_row(ui) && row(ui, scene, Some(id), Some(id) == current).clicked() {
            chosen = Some(MaterialReplacement::Existing(id));
        }
    }
    if chosen.is_some() {
        ui.close();
    }
    chosen
}

/// Chooses among an asset's material variants, if it has any.
pub(super) fn variant_row(ui: &mut Ui, state: &mut AppState, asset: AssetId, title: &str) {
    let scene = state.editor.scene();
    let variants = &scene.asset(asset).variants;
    let current = scene.variant(asset);
    if variants.is_empty() {
        return;
    }
    let name =
        |variant: Option<u32>| variant.and_then(|index| variants.get(index as usize)).map_or("Default", |name| name);
    let options = std::iter::once(None)
        .chain((0..variants.len() as u32).map(Some))
        .map(|variant| (variant, name(variant).to_owned()));
    if let Some(variant) =
        widgets::property(ui, title, |ui| widgets::dropdown(ui, "Variant", (current, name(current)), options))
    {
        let outcome = state.editor.set_variant(asset, variant);
        commands::report(state, outcome);
    }
}
