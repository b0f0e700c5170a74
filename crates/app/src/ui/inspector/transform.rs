//! Position, rotation, scale, shear and size, relative to the parent or to the world.

use egui::Ui;
use glam::{DQuat, DVec3};
use lucide_icons::Icon;
use maquette_editor::{Editor, Refusal, euler_degrees, from_euler_degrees};
use maquette_scene::{NodeId, Property, Scene, Transform};

use super::dimensions::Dimensions;
use super::lagging::{self, Lagging};
use super::subject::Subject;
use super::{section, vector};
use crate::state::AppState;
use crate::ui::layout::Section;
use crate::ui::widgets::{self, Button, Change, Entry, Quantity, Tip};
use crate::ui::{commands, edits};

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Position,
    Rotation,
    Scale,
    Shear,
}

impl Part {
    const ALL: [Self; 4] = [Self::Position, Self::Rotation, Self::Scale, Self::Shear];

    fn label_and_quantity(self) -> (&'static str, Quantity) {
        match self {
            Self::Position => ("Position", Quantity::Metres),
            Self::Rotation => ("Rotation", Quantity::Degrees),
            Self::Scale => ("Scale", Quantity::Factor),
            Self::Shear => ("Shear", Quantity::Factor),
        }
    }

    /// `transform` with this part taken from `other`.
    fn taken_from(self, other: &Transform, transform: Transform) -> Transform {
        match self {
            Self::Position => Transform { translation: other.translation, ..transform },
            Self::Rotation => Transform { rotation: other.rotation, ..transform },
            Self::Scale => Transform { scale: other.scale, ..transform },
            Self::Shear => Transform { shear: other.shear, ..transform },
        }
    }
}

/// How transforms are read and written.
#[derive(Clone, Copy, Default, PartialEq)]
struct Reading {
    in_world: bool,
    /// The angles last entered. Many triples mean one rotation, and these are shown for as long as they are one.
    angles: DVec3,
    rotation: DQuat,
}

impl Reading {
    fn transform(self, scene: &Scene, id: NodeId) -> Transform {
        if self.in_world { scene.world_transform(id) } else { scene[id].transform }
    }

    fn degrees(self, rotation: DQuat) -> DVec3 {
        let same = self.rotation.dot(rotation).abs() > 1.0 - 1e-15;
        if same {
            self.angles
        } else if rotation == DQuat::IDENTITY {
            DVec3::ZERO
        } else {
            euler_degrees(rotation)
        }
    }

    fn numbers(self, transform: &Transform, part: Part) -> DVec3 {
        match part {
            Part::Position => transform.translation,
            Part::Rotation => self.degrees(transform.rotation),
            Part::Scale => transform.scale,
            Part::Shear => transform.shear,
        }
    }

    fn preview(
        self,
        editor: &mut Editor,
        nodes: &[NodeId],
        mut change: impl FnMut(&Scene, NodeId, Transform) -> Transform,
    ) -> Result<(), Refusal> {
        let scene = editor.scene();
        let movable = nodes.iter().copied().filter(|&id| scene.contains(id) && !scene.is_locked(id));
        let transforms = movable.map(|id| (id, change(scene, id, self.transform(scene, id)))).collect();
        if self.in_world { editor.preview_world_transforms(transforms) } else { editor.preview_transforms(transforms) }
    }
}

/// By part: the numbers that the selected nodes agree on, and whether any node's differ from its file's.
#[derive(Clone, Copy, Default)]
struct Summary {
    shared: [[Option<f64>; 3]; 4],
    edited: [bool; 4],
    has_shear: bool,
    has_begun: bool,
}

impl Summary {
    fn add(&mut self, scene: &Scene, id: NodeId, reading: Reading) {
        const SAME: f64 = 1e-9;
        let transform = reading.transform(scene, id);
        let (own, source) = (scene[id].transform, scene.source_node(id).map(|source| source.transform));
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        self.has_shear |= transform.has_shear();
        for part in Part::ALL {
            self.edited[part as usize] |= source.is_some_and(|source| part.taken_from(&source, own) != own);
            for (shared, value) in
                self.shared[part as usize].iter_mut().zip(reading.numbers(&transform, part).to_array())
            {
                *shared = if is_first { Some(value) } else { shared.filter(|shared| (shared - value).abs() < SAME) };
            }
        }
    }
}

#[derive(Default)]
pub(super) struct TransformSection {
    reading: Reading,
    /// The part that is being dragged, and how transforms read when that began.
    before_drag: Option<(Part, Reading)>,
    uniform_scale: bool,
    summary: Lagging<(Option<u64>, bool), Summary>,
    dimensions: Dimensions,
}

impl TransformSection {
    pub(super) fn show(&mut self, ui: &mut Ui, state: &mut AppState, subject: &Subject) {
        let (scene, reading) = (state.editor.scene(), self.reading);
        let of = ((subject.selection, reading.in_world), scene.revision());
        self.summary.update(ui, &state.editor, of, |summary, step| {
            let (nodes, is_last) = lagging::share(&subject.nodes, step);
            nodes.iter().for_each(|&id| summary.add(scene, id, reading));
            is_last
        });
        let summary = *self.summary.value();
        section(ui, state, Section::Transform, |ui, state| {
            widgets::segmented(ui, &mut self.reading.in_world, &[(false, "Local"), (true, "World")]);
            if subject.is_locked {
                widgets::remark(ui, "Locked. The padlock in the outliner frees it.");
                ui.disable();
            }
            let shows_shear = summary.has_shear || matches!(self.before_drag, Some((Part::Shear, _)));
            for part in Part::ALL.into_iter().filter(|&part| part != Part::Shear || shows_shear) {
                ui.push_id(part as usize, |ui| self.part(ui, state, &subject.nodes, part, &summary));
            }
            ui.push_id("dimensions", |ui| self.dimensions.show(ui, state, subject, self.reading.in_world));
            if let Some(&active) = subject.nodes.first() {
                explain_indirection(ui, state.editor.scene(), active);
            }
        });
    }

    fn part(&mut self, ui: &mut Ui, state: &mut AppState, nodes: &[NodeId], part: Part, summary: &Summary) {
        let (label, quantity) = part.label_and_quantity();
        vector::label(ui, label, |ui| {
            if part == Part::Scale {
                vector::proportions_toggle(ui, "scale", &mut self.uniform_scale);
            }
            if part == Part::Shear && !self.reading.in_world && clear_shear_button(ui) {
                commands::run(state, "clear-shear", &[]);
            }
            if widgets::revert_button(ui, label, summary.edited[part as usize]) {
                revert(state, nodes, part);
            }
        });
        let Some((axis, change)) = vector::fields(ui, label, quantity, summary.shared[part as usize]) else { return };
        let start = self.before_drag.map_or(self.reading, |(_, start)| start);
        self.before_drag = matches!(change, Change::Preview(_)).then_some((part, start));
        self.reading = start;
        edits::transact(state, &format!("Set {}", label.to_lowercase()), change, |editor, entry| {
            start.preview(editor, nodes, |_, _, transform| self.changed(transform, start, (part, axis), entry))
        });
    }

    fn changed(
        &mut self,
        transform: Transform,
        start: Reading,
        (part, axis): (Part, usize),
        entry: Entry,
    ) -> Transform {
        let mut numbers = start.numbers(&transform, part);
        let (old, new) = (numbers[axis], entry.applied_to(numbers[axis]));
        if part == Part::Scale && self.uniform_scale {
            numbers = if old == 0.0 { DVec3::splat(new) } else { numbers / old * new };
        }
        numbers[axis] = new;
        match part {
            _ if new == old => transform,
            Part::Position => Transform { translation: numbers, ..transform },
            Part::Scale => Transform { scale: numbers, ..transform },
            Part::Shear => Transform { shear: numbers, ..transform },
            Part::Rotation => {
                (self.reading.angles, self.reading.rotation) = (numbers, from_euler_degrees(numbers));
                Transform { rotation: self.reading.rotation, ..transform }
            }
        }
    }
}

fn revert(state: &mut AppState, nodes: &[NodeId], part: Part) {
    let label = format!("Revert {}", part.label_and_quantity().0.to_lowercase());
    edits::transact(state, &label, Change::Commit(()), |editor, ()| {
        Reading::default().preview(editor, nodes, |scene, id, transform| {
            scene.source_node(id).map_or(transform, |source| part.taken_from(&source.transform, transform))
        })
    });
}

/// Where a change cannot go into the node itself, its fields will not show it. This says why.
fn explain_indirection(ui: &mut Ui, scene: &Scene, id: NodeId) {
    let parts = [Property::Translation, Property::Rotation, Property::Scale];
    let text = if scene.skin(id).is_some() {
        "Skinned: changes move its joints."
    } else if parts.into_iter().any(|part| scene.is_driven(id, part)) {
        "Animated: changes to what the animation drives go to a parent group."
    } else {
        return;
    };
    widgets::remark(ui, text);
}

fn clear_shear_button(ui: &mut Ui) -> bool {
    let button = ui.add(Button::new("Clear").named("Clear shear").with_icon(Icon::Eraser).quiet().height(20.0));
    Tip::new(
        "Clear shear",
        "Shear keeps a node's shape under an unevenly scaled parent. Clearing it changes the shape.",
    )
    .on(button)
    .clicked()
}
