//! The section box, which cuts the view open. It has a grip on each face while it is on, and is never an edit.

use glam::{DAffine3, DVec3};
use maquette_geom::{AXIS_NAMES, Aabb, Camera, Color, Depth, DrawList};
use maquette_gizmo::{Grip, GripShape, Unit};

use super::ToolView;
use super::grips::GripTool;
use super::slider::{Rate, SliderDrag, SliderEdit, SliderQuantity};
use crate::Hint;
use crate::context::Context;
use crate::document::Document;
use crate::operations::dimensions::selection_bounds;
use crate::refusal::{Outcome, require};

const EVERYTHING: Aabb = Aabb { min: DVec3::NEG_INFINITY, max: DVec3::INFINITY };
/// How far a side that cuts nothing stands off the geometry, as a share of its size.
const MARGIN: f64 = 0.02;
/// The share of the scene's height that a new box keeps, so that it opens a closed room at once.
const KEPT_HEIGHT: f64 = 0.65;
const MAX_POSITION: f64 = 1e15;
const COLOR: Color = Color::hex(0x5c_d6_e8);

/// Cuts away what lies beyond `position` on an axis. The cuts on other axes stay.
pub(crate) fn cut(document: &mut Document, axis: usize, position: f64) -> Outcome {
    require(position.abs() <= MAX_POSITION, "that is too far away")?;
    let mut section = document.scene.section().unwrap_or(EVERYTHING);
    section.max[axis] = position;
    if section.min[axis] > position {
        section.min[axis] = f64::NEG_INFINITY;
    }
    document.scene.set_section(Some(section));
    Ok(())
}

/// Ends the section, or starts one round the selection, or else one that takes the top off the scene.
pub(crate) fn toggle(document: &mut Document) -> Outcome {
    if document.scene.section().is_some() {
        document.scene.set_section(None);
        return Ok(());
    }
    let selected = selection_bounds(document);
    if selected.size().max_element() > 0.0 {
        document.scene.set_section(Some(widened(&selected)));
        return Ok(());
    }
    let all = document.picker.bounds(&document.scene);
    require(!all.is_empty(), "the scene has nothing to cut")?;
    cut(document, 1, all.min.y + all.size().y * KEPT_HEIGHT)
}

fn widened(bounds: &Aabb) -> Aabb {
    let margin = bounds.size().max_element() * MARGIN;
    Aabb::new(bounds.min - margin, bounds.max + margin)
}

/// The section as it is drawn, with its open sides brought in to `contents`.
fn drawn(section: &Aabb, contents: &Aabb) -> Aabb {
    let side = |own: DVec3, open: DVec3| DVec3::select(own.is_finite_mask(), own, open);
    Aabb::new(side(section.min, contents.min.min(section.max)), side(section.max, contents.max.max(section.min)))
}

fn paint_box(bounds: &Aabb, list: &mut DrawList) {
    list.layer_mut(Depth::DimmedWhenHidden).wire_box(bounds, &DAffine3::IDENTITY, 1.25, COLOR.faded(0.85));
}

#[derive(Default)]
pub(crate) struct SectionGrips {
    /// The box round the scene, a little widened, while there is a section and a scene.
    contents: Option<Aabb>,
}

impl SectionGrips {
    fn drawn(&self, context: &Context) -> Option<Aabb> {
        Some(drawn(&context.document.scene.section()?, &self.contents?))
    }
}

/// The axis of a grip, and whether it is on the high side.
fn face_of(index: usize) -> (usize, bool) {
    (index / 2, index % 2 == 1)
}

fn side_mut(bounds: &mut Aabb, (axis, is_high): (usize, bool)) -> &mut f64 {
    if is_high { &mut bounds.max[axis] } else { &mut bounds.min[axis] }
}

impl GripTool for SectionGrips {
    const NAME: &'static str = "section";

    fn grips(&self, context: &Context, _: &Camera) -> Vec<Grip> {
        let Some(mut bounds) = self.drawn(context) else { return Vec::new() };
        let grip = |face: (usize, bool)| {
            let mut position = bounds.centre();
            position[face.0] = *side_mut(&mut bounds, face);
            Grip::new(position, GripShape::Square, COLOR).along(DVec3::AXES[face.0])
        };
        (0..6).map(face_of).map(grip).collect()
    }

    fn press_grip(&mut self, context: &mut Context, grips: Vec<Grip>, index: usize) -> Outcome {
        let Some((start, contents)) = context.document.scene.section().zip(self.contents) else { return Ok(()) };
        let face = face_of(index);
        SliderDrag::press(context, FaceDrag { start, contents, face }, grips, index, DVec3::AXES[face.0])
    }

    fn prepare(&mut self, context: &mut Context, _: Option<usize>) {
        let Document { scene, picker, .. } = &mut context.document;
        let bounds = scene.section().map(|_| picker.bounds(scene));
        self.contents = bounds.filter(|bounds| !bounds.is_empty()).map(|bounds| widened(&bounds));
    }

    fn paint_frame(&self, context: &Context, _: &ToolView, list: &mut DrawList) {
        if let Some(bounds) = self.drawn(context) {
            paint_box(&bounds, list);
        }
    }

    fn grip_hints(&self, _: &Context, hovered: Option<usize>) -> Vec<Hint> {
        Hint::list(hovered.map(|_| ("Drag", "Move the cut")))
    }
}

struct FaceDrag {
    start: Aabb,
    contents: Aabb,
    face: (usize, bool),
}

impl FaceDrag {
    /// The least and the greatest position of the face, which cannot pass the opposite one.
    fn range(&self) -> [f64; 2] {
        let (axis, is_high) = self.face;
        let [least, most] =
            if is_high { [self.start.min[axis], f64::INFINITY] } else { [f64::NEG_INFINITY, self.start.max[axis]] };
        [least.max(-MAX_POSITION), most.min(MAX_POSITION)]
    }
}

impl SliderEdit for FaceDrag {
    fn quantity(&self, _: &Context) -> SliderQuantity {
        let start = *side_mut(&mut drawn(&self.start, &self.contents), self.face);
        SliderQuantity { title: "Section", unit: Unit::Length, start, rate: Rate::PerMetre(1.0), range: self.range() }
    }

    fn apply(&mut self, context: &mut Context, position: f64, _: bool) -> Outcome {
        let [least, most] = self.range();
        let mut section = self.start;
        *side_mut(&mut section, self.face) = position.max(least).min(most);
        context.document.scene.set_section(Some(section));
        Ok(())
    }

    fn restore(&mut self, context: &mut Context) {
        context.document.scene.set_section(Some(self.start));
    }

    fn description(&self) -> String {
        format!("on {}", AXIS_NAMES[self.face.0])
    }

    fn paint(&self, context: &Context, _: &ToolView, list: &mut DrawList) {
        paint_box(&drawn(&context.document.scene.section().unwrap_or(self.start), &self.contents), list);
    }
}
