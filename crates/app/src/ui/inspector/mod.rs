//! The inspector: the values of what is selected. With several nodes a field shows their common value, or "Mixed",
//! and sets all of them.

mod camera;
mod contents;
mod dimensions;
mod extras;
mod fields;
mod lagging;
mod light;
mod material;
mod mesh;
mod overview;
mod subject;
mod surface;
mod textures;
mod transform;
mod vector;

use egui::{Id, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use self::subject::Subject;
use super::focus::{self, Region};
use super::layout::Section;
use super::theme::{ROW, colors};
use super::widgets::{self, Change, TextField, paint};
use super::{edits, fonts, icons, wording};
use crate::state::AppState;

#[derive(Default)]
pub(super) struct Inspector {
    subject: Subject,
    transform: transform::TransformSection,
    material: material::MaterialSection,
    overview: overview::Overview,
    extras: extras::ExtrasSection,
    /// A click that ends typing may also select something else; the text is still meant for the old subject.
    was_typing: bool,
}

impl Inspector {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        self.subject.update(ui, &state.editor, self.was_typing);
        let subject = &self.subject;
        focus::enter(ui, Region::Inspector);
        widgets::header(ui, |ui| title(ui, state, subject));
        ui.add_space(-ui.spacing().item_spacing.y);
        let sections = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if subject.nodes.is_empty() {
                return self.overview.show(ui, state);
            }
            self.transform.show(ui, state, subject);
            light::show(ui, state, subject);
            camera::show(ui, state, subject);
            self.material.show(ui, state, subject);
            mesh::show(ui, state, subject);
            self.extras.show(ui, state, subject);
        });
        if sections.state.clamped_offset().y > 0.0 {
            ui.painter().hline(ui.max_rect().x_range(), sections.inner_rect.top(), (1.0, colors(ui).line));
        }
        self.was_typing = ui.text_edit_focused();
    }
}

/// A part of the inspector that folds away, and is remembered so.
fn section(ui: &mut Ui, state: &mut AppState, section: Section, content: impl FnOnce(&mut Ui, &mut AppState)) {
    let is_open = !state.layout.folded.contains(&section);
    let clicked = widgets::section(ui, section.title(), is_open, |ui| content(ui, state));
    if clicked && !state.layout.folded.remove(&section) {
        state.layout.folded.insert(section);
    }
}

fn title(ui: &mut Ui, state: &mut AppState, subject: &Subject) {
    let scene = state.editor.scene();
    let (icon, ink) = match subject.nodes[..] {
        [] => (Icon::Globe, colors(ui).weak),
        [only] => (icons::of_node(scene, only), colors(ui).accent),
        _ => (Icon::Boxes, colors(ui).accent),
    };
    paint::inline_icon(ui, vec2(16.0, ROW), icon, ink);
    let &[id] = subject.nodes.as_slice() else {
        let text =
            if subject.nodes.is_empty() { "Scene".to_owned() } else { wording::counted(subject.nodes.len(), "node") };
        ui.label(egui::RichText::new(text).font(fonts::strong()));
        return;
    };
    let (label, name) = (scene.label(id), scene[id].details.name.clone());
    let source_name = scene.source_node(id).map(|source| source.name.clone()).filter(|source| *source != name);
    widgets::trailing(ui, |ui| {
        if widgets::revert_button(ui, "Name", source_name.is_some()) {
            let name = Change::Commit(source_name.flatten());
            edits::details(state, "Revert name", &[id], name, |details, _, name| details.name = name);
        }
        let field = TextField::new(Id::unique("inspector name"), "Name", name.as_deref().unwrap_or(""));
        if let Some(name) = field.hint(&label).show(ui) {
            edits::rename(state, id, &name);
        }
    });
}
