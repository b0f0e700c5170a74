//! Position, rotation, scale, shear and size, relative to the parent or to the world.

use egui::Ui;
use glam::DVec3;
use lucide_icons::Icon;
use maquette_editor::{PropertyDef, PropertyOwner, PropertyType, PropertyValue, TransformId};
use maquette_scene::{NodeId, Property, Scene, Transform};

use super::dimensions::Dimensions;
use super::incremental::{self, Incremental};
use super::inspected::InspectedNodes;
use super::property_rows::quantity;
use super::typed_angles::TypedAngles;
use super::{section, vector};
use crate::config::Section;
use crate::state::AppState;
use crate::ui::widgets::{self, ButtonWidget, FieldChange, NumberEntry, Quantity, Tip};
use crate::ui::{commands, edits};

/// What one row shows for the whole selection.
#[derive(Clone, Copy)]
struct RowSummary {
    /// The numbers that the nodes agree on.
    shared: [Option<f64>; 3],
    /// Whether any node's value differs from its file's.
    is_edited: bool,
    is_shown: bool,
}

#[derive(Default)]
pub(super) struct TransformSection {
    in_world: bool,
    uniform_scale: bool,
    angles: TypedAngles,
    /// The property that is being dragged, whose row must not vanish meanwhile.
    dragged: Option<&'static str>,
    /// One entry for each property of a transform.
    summaries: Incremental<(Option<u64>, bool), Vec<RowSummary>>,
    dimensions: Dimensions,
}

impl TransformSection {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState, inspected: &InspectedNodes) {
        let scene = state.editor.scene();
        let space = self.space();
        let input = ((inspected.selection, self.in_world), scene.revision());
        self.summaries.update(ui, &state.editor, input, |summaries, step| {
            let (nodes, is_last) = incremental::chunk(&inspected.nodes, step);
            nodes.iter().for_each(|&id| summarise(summaries, scene, space(id), &self.angles));
            is_last
        });
        section(ui, state, Section::Transform, |ui, state| {
            widgets::segmented(ui, &mut self.in_world, &[(false, "Local"), (true, "World")]);
            if inspected.is_locked {
                widgets::remark(ui, "Locked. The padlock in the outliner frees it.");
                ui.disable();
            }
            for (index, property) in Transform::PROPERTIES.iter().enumerate() {
                let is_shown = property.is_shown(&Transform::IDENTITY);
                let unread = RowSummary { shared: [None; 3], is_edited: false, is_shown };
                let summary = self.summaries.value().get(index).copied().unwrap_or(unread);
                if summary.is_shown || self.dragged == Some(property.name) {
                    ui.push_id(index, |ui| self.row(ui, state, &inspected.nodes, property, summary));
                }
            }
            ui.push_id("dimensions", |ui| self.dimensions.show(ui, state, inspected, self.in_world));
            if let Some(&active) = inspected.nodes.first() {
                explain_indirection(ui, state.editor.scene(), active);
            }
        });
    }

    fn space(&self) -> fn(NodeId) -> TransformId {
        if self.in_world { TransformId::World } else { TransformId::Local }
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        state: &mut AppState,
        nodes: &[NodeId],
        property: &PropertyDef<Transform>,
        summary: RowSummary,
    ) {
        let label = property.label;
        vector::label(ui, label, |ui| {
            if property.name == "scale" {
                vector::proportions_toggle(ui, "scale", &mut self.uniform_scale);
            }
            if property.name == "shear" && !self.in_world && clear_shear_button(ui) {
                commands::run(state, "clear-shear", &[]);
            }
            if widgets::revert_button(ui, label, summary.is_edited) {
                edits::revert(state, property, &Vec::from_iter(nodes.iter().copied().map(TransformId::Local)));
            }
        });
        let quantity = match property.value_type(&Transform::IDENTITY) {
            PropertyType::Vector(unit) => quantity(unit),
            _ => Quantity::Degrees,
        };
        let Some((axis, change)) = vector::fields(ui, label, quantity, summary.shared) else { return };
        let is_commit = matches!(change, FieldChange::Commit(_));
        self.dragged = matches!(change, FieldChange::Preview(_)).then_some(property.name);
        self.angles.cancel();
        let ids: Vec<TransformId> = nodes.iter().copied().map(self.space()).collect();
        edits::transact(state, &format!("Set {}", label.to_lowercase()), change, |editor, entry| {
            editor.preview_property(property, &ids, |id, old| self.changed(property, id, old, (axis, entry)))
        });
        if is_commit {
            self.angles.commit();
        }
    }

    /// The value that `old` becomes when `entry` is made in the field of one axis.
    fn changed(
        &mut self,
        property: &PropertyDef<Transform>,
        id: TransformId,
        old: PropertyValue,
        (axis, entry): (usize, NumberEntry),
    ) -> PropertyValue {
        let mut numbers = numbers(id, &old, &self.angles);
        let before = numbers[axis];
        let after = entry.applied_to(before);
        if after == before {
            return old;
        }
        if property.name == "scale" && self.uniform_scale {
            numbers = if before == 0.0 { DVec3::splat(after) } else { numbers / before * after };
        }
        numbers[axis] = after;
        let new = property.value_type(&Transform::IDENTITY).value_of_numbers(numbers);
        if let PropertyValue::Rotation(rotation) = new {
            self.angles.preview(id, rotation, numbers);
        }
        new
    }
}

/// The three numbers that the fields show for a value.
fn numbers(id: TransformId, value: &PropertyValue, angles: &TypedAngles) -> DVec3 {
    match *value {
        PropertyValue::Rotation(rotation) => angles.degrees(id, rotation),
        PropertyValue::Vector(vector) => vector,
        _ => DVec3::ZERO,
    }
}

/// Adds one node to the summaries.
fn summarise(summaries: &mut Vec<RowSummary>, scene: &Scene, id: TransformId, angles: &TypedAngles) {
    const SAME: f64 = 1e-9;
    let Some(shown) = Transform::current(scene, id) else { return };
    let local = TransformId::Local(id.node());
    let against_source = Transform::current(scene, local).zip(Transform::source(scene, local));
    for (index, property) in Transform::PROPERTIES.iter().enumerate() {
        let numbers = numbers(id, &property.get(&shown), angles).to_array();
        if summaries.len() == index {
            summaries.push(RowSummary { shared: numbers.map(Some), is_edited: false, is_shown: false });
        }
        let summary = &mut summaries[index];
        summary.is_shown |= property.is_shown(&shown);
        summary.is_edited |= against_source.as_ref().is_some_and(|(own, source)| property.differs(own, source));
        for (shared, number) in summary.shared.iter_mut().zip(numbers) {
            *shared = shared.filter(|shared| (shared - number).abs() < SAME);
        }
    }
}

/// Says where a change goes when it cannot go into the node itself.
fn explain_indirection(ui: &mut Ui, scene: &Scene, id: NodeId) {
    let parts = [Property::Translation, Property::Rotation, Property::Scale];
    let text = if scene.skin(id).is_some() {
        "Skinned: changes move its joints."
    } else if scene.is_posing(id) {
        "Keying: changes set the pose for the next key."
    } else if parts.into_iter().any(|part| scene.is_driven(id, part)) {
        "Animated: changes apply to every pose."
    } else {
        return;
    };
    widgets::remark(ui, text);
}

fn clear_shear_button(ui: &mut Ui) -> bool {
    let button = ui.add(ButtonWidget::new("Clear").named("Clear shear").with_icon(Icon::Eraser).quiet().height(20.0));
    let help = "Shear keeps a node's shape under an unevenly scaled parent. Clearing it changes the shape.";
    Tip::new("Clear shear", help).on(button).clicked()
}
