//! The inspector: the values of what is selected. With several nodes a field shows their common value, or "Mixed",
//! and sets all of them.

mod animation;
mod contents;
mod dimensions;
mod extras;
mod incremental;
mod inspected;
mod material;
mod mesh;
mod node_sections;
mod overview;
mod property_rows;
mod texture_slot;
mod textures;
mod transform;
mod typed_angles;
mod variants;
mod vector;

use egui::{Id, ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use maquette_scene::{MaterialId, NodeProperties};

pub(super) use self::contents::ContentsCache;
use self::inspected::InspectedNodes;
pub(super) use self::property_rows::PropertyRows;
use super::focus::{self, Region};
use super::theme::{ROW, colors};
use super::widgets::{self, TextField, paint};
use super::{edits, fonts, icons, wording};
use crate::config::Section;
use crate::state::AppState;

#[derive(Default)]
pub(super) struct Inspector {
    inspected: InspectedNodes,
    transform: transform::TransformSection,
    material: material::MaterialSection,
    clips: animation::ClipSection,
    /// The materials chosen in the materials panel, which are shown in place of the selection.
    materials: Vec<MaterialId>,
    overview: overview::Overview,
    extras: extras::ExtrasSection,
    /// Whether a field had the keyboard in the last pass. A click that ends typing may also select something else, but
    /// the text is still meant for the old nodes.
    was_typing: bool,
}

impl Inspector {
    pub(super) fn follow_materials(&mut self, chosen: &[MaterialId]) {
        if !self.was_typing {
            chosen.clone_into(&mut self.materials);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        self.inspected.update(ui, &state.editor, self.was_typing);
        let inspected = &self.inspected;
        focus::enter(ui, Region::Inspector);
        widgets::header(ui, |ui| match self.materials[..] {
            [] => title(ui, state, inspected),
            _ => material::title(ui, state, &self.materials),
        });
        ui.add_space(-ui.spacing().item_spacing.y);
        let sections = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if !self.materials.is_empty() {
                return self.material.show_chosen(ui, state, &self.materials);
            }
            if inspected.nodes.is_empty() {
                return self.overview.show(ui, state);
            }
            self.transform.show(ui, state, inspected);
            node_sections::light(ui, state, inspected);
            node_sections::camera(ui, state, inspected);
            self.clips.show(ui, state, inspected);
            animation::morph_targets(ui, state, inspected);
            self.material.show(ui, state, inspected);
            mesh::show(ui, state, inspected);
            node_sections::visibility(ui, state, inspected);
            self.extras.show(ui, state, inspected);
        });
        if sections.state.clamped_offset().y > 0.0 {
            ui.painter().hline(ui.max_rect().x_range(), sections.inner_rect.top(), (1.0, colors(ui).line));
        }
        self.was_typing = ui.text_edit_focused();
    }
}

/// Shows a section that can be folded. The layout remembers which are.
fn section(ui: &mut Ui, state: &mut AppState, section: Section, content: impl FnOnce(&mut Ui, &mut AppState)) {
    let is_open = !state.layout.folded.contains(&section);
    let clicked = widgets::section(ui, section.title(), is_open, |ui| content(ui, state));
    if clicked && !state.layout.folded.remove(&section) {
        state.layout.folded.insert(section);
    }
}

fn title(ui: &mut Ui, state: &mut AppState, inspected: &InspectedNodes) {
    let scene = state.editor.scene();
    let (icon, ink) = match inspected.nodes[..] {
        [] => (Icon::Globe, colors(ui).weak),
        [only] => (icons::of_node(scene, only), colors(ui).accent),
        _ => (Icon::Boxes, colors(ui).accent),
    };
    paint::inline_icon(ui, vec2(16.0, ROW), icon, ink);
    let &[id] = inspected.nodes.as_slice() else {
        let text = if inspected.nodes.is_empty() {
            "Scene".to_owned()
        } else {
            wording::counted(inspected.nodes.len(), "node")
        };
        ui.label(egui::RichText::new(text).font(fonts::strong()));
        return;
    };
    let label = scene.label(id);
    let name = scene[id].details.name.clone();
    let is_renamed = scene.source_node(id).is_some_and(|source| source.name != name);
    widgets::trailing(ui, |ui| {
        if widgets::revert_button(ui, "Name", is_renamed) {
            edits::revert(state, edits::property::<NodeProperties>("name"), &[id]);
        }
        let field = TextField::new(Id::unique("inspector name"), "Name", name.as_deref().unwrap_or(""));
        if let Some(name) = field.hint(&label).show(ui) {
            edits::rename(state, id, &name);
        }
    });
}
