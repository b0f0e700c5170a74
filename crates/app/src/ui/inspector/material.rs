//! The materials of the selection: which they are, which to use instead, and the chosen one's values.

use egui::{Id, ScrollArea, Ui};
use lucide_icons::Icon;
use maquette_editor::{MaterialReplacement, PropertyValue};
use maquette_scene::{Material, MaterialId, NodeId, Scene};

use super::inspected::InspectedNodes;
use super::property_rows::PropertyRows;
use super::texture_slot::SlotDetails;
use super::{section, textures, variants};
use crate::config::Section;
use crate::state::AppState;
use crate::ui::theme::{ROW, colors};
use crate::ui::widgets::{self, ButtonWidget, ListRow, TextField, Tip, paint};
use crate::ui::{commands, edits, fonts, wording};

#[derive(Default)]
pub(super) struct MaterialSection {
    /// A position in the list of the selection's materials.
    chosen: usize,
    /// The revision of the selection that it was chosen for.
    selection: Option<u64>,
    details: SlotDetails,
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
            if let Some(&mesh) = contents.meshes.first() {
                variants::of_node(ui, state, mesh);
            }
            if let Some(rows) = &rows {
                rows.show(ui, state, false);
            }
        });
        let (Some(id), Some(rows)) = (id, rows) else { return };
        section(ui, state, Section::Textures, |ui, state| textures::show(ui, state, id, &mut self.details));
        section(ui, state, Section::Finish, |ui, state| rows.show(ui, state, true));
    }

    /// Shows the materials that were chosen in the materials panel. A value is set on all of them.
    pub(super) fn show_chosen(&mut self, ui: &mut Ui, state: &mut AppState, ids: &[MaterialId]) {
        let Some(rows) = PropertyRows::<Material>::new(state.editor.scene(), ids) else { return };
        section(ui, state, Section::Material, |ui, state| {
            if ui
                .add(ButtonWidget::new("Select users").with_icon(Icon::MousePointerClick).width(ui.available_width()))
                .clicked()
            {
                let outcome = state.editor.select_users(ids);
                commands::report(state, outcome);
            }
            rows.show(ui, state, false);
        });
        if let &[only] = ids {
            section(ui, state, Section::Textures, |ui, state| textures::show(ui, state, only, &mut self.details));
        }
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
            let button = ui.add(ButtonWidget::new("Assign").opens_menu());
            let button =
                Tip::new("Assign a material", "Use another material, or a new one, in this one's place.").on(button);
            if let Some(replacement) =
                widgets::menu(&button, |ui| replacements(ui, state.editor.scene(), meshes, id)).flatten()
            {
                let outcome = state.editor.replace_material(meshes, id, replacement);
                commands::report(state, outcome);
            }
            name_field(ui, state, id);
        });
    });
}

fn name_field(ui: &mut Ui, state: &mut AppState, id: Option<MaterialId>) {
    let name = label(state.editor.scene(), id);
    let field = TextField::new(Id::unique("material name"), "Material name", &name);
    if let (Some(id), Some(name)) = (id, ui.add_enabled_ui(id.is_some(), |ui| field.show(ui)).inner) {
        let name = PropertyValue::Text(name.into());
        edits::set(state, "Rename material", edits::property::<Material>("name"), &[id], name);
    }
}

/// The inspector's header while it shows materials.
pub(super) fn title(ui: &mut Ui, state: &mut AppState, ids: &[MaterialId]) {
    paint::inline_icon(ui, egui::vec2(16.0, ROW), Icon::SwatchBook, colors(ui).accent);
    match *ids {
        [only] => name_field(ui, state, Some(only)),
        _ => drop(ui.label(egui::RichText::new(wording::counted(ids.len(), "material")).font(fonts::strong()))),
    }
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
