//! The tables of images and meshes. A row opens to show what became of its part, and to override that.

use std::collections::BTreeMap;

use egui::{Frame, Margin, Ui};
use lucide_icons::Icon;
use maquette_optimise::{BeforeAfter, ImageAudit, MeshAudit};
use maquette_scene::{Fidelity, NodeId, OptimiseSettings, OptimiseTarget};

use super::choices::triangle_share;
use crate::document::OptimisedPreview;
use crate::message::file_size;
use crate::ui::widgets::{self, ButtonWidget, ListRow};
use crate::ui::wording::{self, grouped};

/// A table lists this many of the largest parts, and those that are overridden.
const MAX_ROWS: usize = 200;
const FIDELITIES: [(Fidelity, &str); 4] =
    [(Fidelity::Low, "Low"), (Fidelity::Auto, "Auto"), (Fidelity::High, "High"), (Fidelity::Exact, "Exact")];
const SIDES: [u32; 7] = [4096, 2048, 1024, 512, 256, 128, 64];

#[derive(Default)]
pub(super) struct PartTable {
    /// The open row of each table, by the table's noun.
    open: BTreeMap<&'static str, usize>,
}

/// What differs between the two tables.
struct Columns<T> {
    noun: &'static str,
    icon: Icon,
    name_and_bytes: fn(&T) -> (&str, u64),
    describe: fn(&T) -> String,
}

impl PartTable {
    /// Returns the nodes that the artist asked to select.
    pub(super) fn images(
        &mut self,
        ui: &mut Ui,
        preview: &OptimisedPreview,
        settings: &mut OptimiseSettings,
    ) -> Option<Vec<NodeId>> {
        let describe = |image: &ImageAudit| format!("{} × {} {}", image.size[0], image.size[1], image.format);
        let columns = Columns {
            noun: "image",
            icon: Icon::Image,
            name_and_bytes: |image: &ImageAudit| (&image.name, image.bytes),
            describe,
        };
        let is_lossy = settings.target != OptimiseTarget::Lossless;
        let selected = self.show(ui, &columns, &preview.images, &mut settings.images, |ui, image, choice| {
            if is_lossy {
                widgets::choice_row(ui, "Quality", &FIDELITIES, &mut choice.fidelity);
            }
            let label = |side: Option<u32>| side.map_or("Auto".to_owned(), |side| format!("{side} pixels"));
            let smaller = SIDES.into_iter().filter(|side| image.size.iter().any(|own| own >= side)).map(Some);
            let options = [None].into_iter().chain(smaller).map(|side| (side, label(side)));
            let current = (choice.max_side, &*label(choice.max_side));
            let chosen =
                widgets::property(ui, "Longest side", |ui| widgets::dropdown(ui, "Longest side", current, options));
            choice.max_side = chosen.unwrap_or(choice.max_side);
        });
        selected.map(|image| preview.nodes_of_image(image))
    }

    /// Returns the nodes that the artist asked to select.
    pub(super) fn meshes(
        &mut self,
        ui: &mut Ui,
        preview: &OptimisedPreview,
        settings: &mut OptimiseSettings,
    ) -> Option<Vec<NodeId>> {
        let describe = |mesh: &MeshAudit| format!("{} triangles", grouped(mesh.triangles));
        let columns = Columns {
            noun: "mesh",
            icon: Icon::Box,
            name_and_bytes: |mesh: &MeshAudit| (&mesh.name, mesh.bytes),
            describe,
        };
        let is_lossy = settings.target != OptimiseTarget::Lossless;
        let share = settings.simplify.unwrap_or(1.0);
        let selected = self.show(ui, &columns, &preview.meshes, &mut settings.meshes, |ui, _, choice| {
            if is_lossy {
                widgets::choice_row(ui, "Precision", &FIDELITIES, &mut choice.fidelity);
                triangle_share(ui, &mut choice.simplify, if choice.fidelity == Fidelity::Exact { 1.0 } else { share });
            }
        });
        selected.map(|mesh| preview.nodes_of_mesh(mesh))
    }

    /// `edit` shows the controls of one part's override. Returns the part whose Select was clicked.
    fn show<'a, T, O: Copy + Default + PartialEq>(
        &mut self,
        ui: &mut Ui,
        columns: &Columns<T>,
        parts: &'a [BeforeAfter<T>],
        overrides: &mut BTreeMap<String, O>,
        edit: impl Fn(&mut Ui, &T, &mut O),
    ) -> Option<&'a T> {
        let mut selected = None;
        let mut unlisted = 0;
        let spacing = std::mem::take(&mut ui.spacing_mut().item_spacing.y);
        for (at, part) in parts.iter().enumerate() {
            let is_overridden = overrides.contains_key(&part.key);
            if at >= MAX_ROWS && !is_overridden {
                unlisted += 1;
                continue;
            }
            let is_open = self.open.get(columns.noun) == Some(&at);
            let (name, before) = (columns.name_and_bytes)(&part.before);
            let after =
                part.after.as_ref().map_or("none".to_owned(), |after| file_size((columns.name_and_bytes)(after).1));
            let sizes = format!("{} → {after}", file_size(before));
            let icon = if is_overridden { Icon::SlidersHorizontal } else { columns.icon };
            if ui.add(ListRow::new(name).icon(icon).detail(&sizes).highlighted(is_open)).clicked() {
                self.open.remove(columns.noun);
                self.open.extend((!is_open).then_some((columns.noun, at)));
            }
            if !is_open {
                continue;
            }
            let mut choice = overrides.remove(&part.key).unwrap_or_default();
            Frame::new().inner_margin(Margin { left: 8, right: 0, top: 4, bottom: 8 }).show(ui, |ui| {
                ui.spacing_mut().item_spacing.y = spacing;
                widgets::fact(ui, "Before", &format!("{}, {}", (columns.describe)(&part.before), file_size(before)));
                let gone = || "Not needed".to_owned();
                widgets::fact(
                    ui,
                    "After",
                    &part.after.as_ref().map_or_else(gone, |part| format!("{}, {after}", (columns.describe)(part))),
                );
                edit(ui, &part.before, &mut choice);
                if ui.add(ButtonWidget::new("Select in the scene").with_icon(Icon::MousePointer2)).clicked() {
                    selected = Some(&part.before);
                }
            });
            overrides.extend((choice != O::default()).then(|| (part.key.clone(), choice)));
        }
        if unlisted > 0 {
            widgets::remark(ui, &format!("And {}.", wording::counted(unlisted, "smaller one")));
        }
        selected
    }
}
