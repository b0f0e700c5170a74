//! The materials of the selection: which they are, which to use instead, and the chosen one's values.

use egui::{Id, ScrollArea, Ui};
use lucide_icons::Icon;
use maquette_scene::{AssetId, Edit, Material, MaterialId, NodeId, Scene, StableId};

use super::fields::Fields;
use super::subject::Subject;
use super::{section, surface, textures};
use crate::state::AppState;
use crate::ui::layout::Section;
use crate::ui::theme::ROW;
use crate::ui::widgets::{self, Button, Change, ListRow, TextField, Tip};
use crate::ui::{commands, edits};

#[derive(Default)]
pub(super) struct MaterialSection {
    /// A position in the subject's materials, and the selection it was chosen for.
    chosen: usize,
    selection: Option<u64>,
}

/// What to put in a material's place.
enum Replacement {
    Existing(MaterialId),
    New(Box<Material>),
    /// Whatever the mesh's file assigns.
    Source,
}

impl MaterialSection {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState, subject: &Subject) {
        let contents = subject.survey.contents();
        let is_another = std::mem::replace(&mut self.selection, subject.selection) != subject.selection;
        if is_another || self.chosen >= contents.materials.len() {
            self.chosen = 0;
        }
        let Some(&id) = contents.materials.get(self.chosen) else { return };
        let scene = state.editor.scene();
        let source = id.and_then(|id| scene.source_material(id)).map(|source| Material::clone(source));
        let material = id.and_then(|id| scene.material(id)).map(|material| Material::clone(material));
        let mut fields = Fields::new(material.map(|material| (material, source.clone())));
        section(ui, state, Section::Material, |ui, state| {
            if contents.materials.len() > 1 {
                self.list(ui, state.editor.scene(), &contents.materials);
            }
            assignment(ui, state, &contents.meshes, id);
            if let Some((asset, _)) = contents.meshes.first().and_then(|&mesh| state.editor.scene().source(mesh)) {
                variant_row(ui, state, asset, "Variant");
            }
            if let Some(fields) = &mut fields {
                surface::basic(ui, fields);
            }
        });
        let (Some(id), Some(mut fields)) = (id, fields) else { return };
        section(ui, state, Section::Textures, |ui, state| textures::show(ui, state, id));
        section(ui, state, Section::Finish, |ui, _| surface::finish(ui, &mut fields));
        if let Some((label, change)) = fields.change {
            edits::material(state, &label, id, change, |material, set| set(material, source));
        }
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
                assign(state, meshes, id, replacement);
            }
            let name = label(state.editor.scene(), id);
            let field = TextField::new(Id::unique("material name"), "Material name", &name);
            if let (Some(id), Some(name)) = (id, ui.add_enabled_ui(id.is_some(), |ui| field.show(ui)).inner) {
                edits::material(state, "Rename material", id, Change::Commit(name), |material, name| {
                    material.name = Some(name.into())
                });
            }
        });
    });
}

fn replacements(ui: &mut Ui, scene: &Scene, meshes: &[NodeId], current: Option<MaterialId>) -> Option<Replacement> {
    let mut chosen = None;
    if ui.add(ListRow::new("New material").icon(Icon::Plus)).clicked() {
        chosen = Some(Replacement::New(Box::new(Material::clay("Material"))));
    }
    if let Some(material) = current.and_then(|id| scene.material_copy(id))
        && ui.add(ListRow::new("A copy of this one").icon(Icon::Copy)).clicked()
    {
        let name = Some(format!("{} copy", label(scene, current)).into());
        chosen = Some(Replacement::New(Box::new(Material { name, ..material })));
    }
    let mut assigned = meshes.iter().filter_map(|&id| scene.get(id)).flat_map(|node| &node.details.materials);
    if assigned.any(|entry| Some(entry.1) == current)
        && ui.add(ListRow::new("Revert to source").icon(Icon::Undo2)).clicked()
    {
        chosen = Some(Replacement::Source);
    }
    widgets::menu_line(ui);
    for id in scene.material_ids() {
        if !widgets::skipped_row(ui) && row(ui, scene, Some(id), Some(id) == current).clicked() {
            chosen = Some(Replacement::Existing(id));
        }
    }
    if chosen.is_some() {
        ui.close();
    }
    chosen
}

fn assign(state: &mut AppState, meshes: &[NodeId], old: Option<MaterialId>, replacement: Replacement) {
    let (mut edits, new) = match replacement {
        Replacement::Existing(id) => (Vec::new(), Some(id)),
        Replacement::Source => (Vec::new(), None),
        Replacement::New(material) => {
            let id = MaterialId::Made(StableId::random());
            (vec![Edit::Material(id, Some(material.into()))], Some(id))
        }
    };
    let scene = state.editor.scene();
    for (id, node, mesh) in meshes.iter().filter_map(|&id| Some((id, scene.get(id)?, scene.mesh(id)?))) {
        let mut details = node.details.clone();
        for primitive in (0..mesh.primitives.len() as u32).filter(|&index| scene.material_of(id, index as usize) == old)
        {
            details.assign_material(primitive, new);
        }
        if details != node.details {
            edits.push(Edit::Details(id, Box::new(details)));
        }
    }
    let outcome = state.editor.edit("Assign material", edits);
    commands::report(state, outcome);
}

/// Chooses among an asset's material variants, if it has any.
pub(super) fn variant_row(ui: &mut Ui, state: &mut AppState, asset: AssetId, title: &str) {
    let scene = state.editor.scene();
    let (variants, current) = (&scene.asset(asset).variants, scene.variant(asset));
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
        let outcome = state.editor.edit("Choose variant", vec![Edit::Variant(asset, variant)]);
        commands::report(state, outcome);
    }
}
