//! The inspector: the values of what is selected. With several nodes a field shows their common value, or "Mixed",
//! and sets all of them.

mod camera;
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
use super::theme::{ROW, colors};
use super::widgets::{self, Change, TextField, paint};
use super::{edits, fonts, icons, wording};
use crate::state::AppState;

pub(super) fn name_id() -> Id {
    Id::unique("inspector name")
}

#[derive(Default)]
pub(super) struct Inspector {
    subject: Subject,
    transform: transform::TransformSection,
    material: material::MaterialSection,
    overview: overview::Overview,
    extras: extras::ExtrasSection,
}

impl Inspector {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState) {
        // A click that ends typing may also select something else; the text is still meant for the old subject.
        let typing = ui.data(|data| data.get_temp::<bool>(name_id())).unwrap_or(false);
        self.subject.update(&state.editor, typing);
        let subject = &self.subject;
        focus::enter(ui, Region::Inspector);
        widgets::header(ui, |ui| title(ui, state, subject));
        ui.add_space(-ui.spacing().item_spacing.y);
        let sections = ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if subject.active.is_none() {
                return self.overview.show(ui, state);
            }
            self.transform.show(ui, state, subject);
            light::show(ui, state, subject);
            camera::show(ui, state, subject);
            self.material.show(ui, state, subject);
            mesh::show(ui, state.editor.scene(), subject);
            self.extras.show(ui, state, subject);
        });
        if sections.state.clamped_offset().y > 0.0 {
            ui.painter().hline(ui.max_rect().x_range(), sections.inner_rect.top(), (1.0, colors(ui).line));
        }
        let typing = ui.text_edit_focused();
        ui.data_mut(|data| data.insert_temp(name_id(), typing));
    }
}

fn title(ui: &mut Ui, state: &mut AppState, subject: &Subject) {
    let scene = state.editor.scene();
    let (icon, ink) = match subject.active {
        Some(active) if subject.nodes.len() == 1 => (icons::of_node(scene, active), colors(ui).accent),
        Some(_) => (Icon::Boxes, colors(ui).accent),
        None => (Icon::Globe, colors(ui).weak),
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
            edits::details(state, "Revert name", &[id], name, |details, name| details.name = name);
        }
        if let Some(name) = TextField::new(name_id(), "Name", name.as_deref().unwrap_or("")).hint(&label).show(ui) {
            edits::rename(state, id, &name);
        }
    });
}
