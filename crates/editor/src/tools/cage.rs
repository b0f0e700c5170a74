//! The cage tool: the selection's box, with a grip on each face and corner. The opposite side stays put.

use glam::{DMat3, DVec3};
use maquette_geom::{AXIS_NAMES, Aabb, Camera, Color, Depth, DrawList, Label};
use maquette_gizmo::{Grip, GripShape, Operation, Unit};
use maquette_scene::NodeId;

use super::ToolView;
use super::grips::{GripTool, NEUTRAL};
use super::slider::{Rate, SliderDrag, SliderEdit, SliderQuantity};
use crate::Hint;
use crate::context::Context;
use crate::document::selection_box::OrientedBox;
use crate::node_set::NodeSet;
use crate::operations::motion::{Motion, MotionKind};
use crate::operations::targets::TransformTargets;
use crate::overlay::{INK, metres};
use crate::refusal::Outcome;

/// The least and the most that dragging scales by, as for the scale handles.
const DRAGGED_FACTORS: [f64; 2] = [0.01, 1e6];
/// A side shorter than this share of the longest is flat, and scaling cannot thicken it.
const MIN_SIDE_SHARE: f64 = 1e-6;
/// A shorter edge on screen has no room for its length.
const MIN_LABELLED_PT: f64 = 30.0;

#[derive(Default)]
pub(crate) struct CageTool;

fn cage(context: &Context) -> Option<OrientedBox> {
    let axes = context.gizmo_config()?.handle_axes(Operation::Scale);
    Some(context.document.selection_box(axes)?.shape).filter(|cage| cage.bounds.size().max_element() > 0.0)
}

/// Where the grips are, as the shares of [`OrientedBox::point`]: the faces that can move, then the corners.
fn grip_places(cage: &OrientedBox) -> impl Iterator<Item = DVec3> {
    let size = cage.bounds.size();
    let thick = (0..3).filter(move |&axis| size[axis] > size.max_element() * MIN_SIDE_SHARE);
    let faces = thick.flat_map(|axis| [DVec3::AXES[axis], -DVec3::AXES[axis]]);
    faces.chain(Aabb::new(DVec3::NEG_ONE, DVec3::ONE).corners())
}

/// The axis of a face's grip; `None` for a corner's.
fn face_axis(place: DVec3) -> Option<usize> {
    (place.length_squared() == 1.0).then(|| place.abs().max_position())
}

fn outwards(cage: &OrientedBox, place: DVec3) -> DVec3 {
    cage.world_from_box.matrix3 * (cage.bounds.size() * 0.5 * place)
}

impl GripTool for CageTool {
    const NAME: &'static str = "cage";

    fn grips(&self, context: &Context, _: &Camera) -> Vec<Grip> {
        let Some(cage) = cage(context) else { return Vec::new() };
        let grip = |place: DVec3| {
            let (shape, color) =
                face_axis(place).map_or((GripShape::Square, NEUTRAL), |axis| (GripShape::Dot, Color::AXES[axis]));
            Grip::new(cage.point(place), shape, color).along(outwards(&cage, place).normalize_or(DVec3::Y))
        };
        grip_places(&cage).map(grip).collect()
    }

    fn press_grip(&mut self, context: &mut Context, grips: Vec<Grip>, index: usize) -> Outcome {
        let Some((start, place)) = cage(context).and_then(|cage| Some((cage, grip_places(&cage).nth(index)?))) else {
            return Ok(());
        };
        let nodes = context.document.require_movable()?;
        let targets = TransformTargets::new(&mut context.document.scene, &nodes)?;
        let moving = targets.nodes(&context.document.scene).collect();
        let edit = CageEdit { start, now: start, place, targets, moving };
        SliderDrag::press(context, edit, grips, index, outwards(&start, place).normalize_or(DVec3::Y))
    }

    fn paint_frame(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        if let Some(cage) = cage(context) {
            paint_cage(&cage, &view.camera, list);
        }
    }

    fn grip_hints(&self, _: &Context, hovered: Option<usize>) -> Vec<Hint> {
        Hint::list(hovered.into_iter().flat_map(|_| [("Drag", "Resize"), ("Alt+drag", "From the centre")]))
    }
}

fn paint_cage(cage: &OrientedBox, camera: &Camera, list: &mut DrawList) {
    let shapes = list.layer_mut(Depth::DimmedWhenHidden);
    shapes.wire_box(&cage.bounds, &cage.world_from_box, 3.0, INK.faded(0.5));
    shapes.wire_box(&cage.bounds, &cage.world_from_box, 1.25, NEUTRAL.faded(0.9));
    for axis in 0..3 {
        let middle = cage.outer_edge(axis, camera);
        let [from, to] = [-1.0, 1.0].map(|end| camera.project(cage.point(middle + DVec3::AXES[axis] * end)));
        if from.zip(to).is_some_and(|(from, to)| from.distance(to) >= MIN_LABELLED_PT) {
            // The label stands off its edge, where an axis view has a face's grip.
            let at = cage.point(middle);
            let aside = (cage.world_from_box.matrix3 * middle).reject_from(camera.toward_eye(at)).normalize_or_zero();
            let room_pt = 22.0 + 22.0 * aside.dot(camera.right()).abs();
            let at = at + aside * room_pt * camera.metres_per_point(at);
            list.labels.push(Label { at, text: metres(cage.bounds.size()[axis]), color: Color::AXES[axis] });
        }
    }
}

struct CageEdit {
    start: OrientedBox,
    now: OrientedBox,
    /// Which grip is held.
    place: DVec3,
    targets: TransformTargets,
    moving: NodeSet,
}

impl CageEdit {
    /// The side whose length is the drag's value: the face's own, or for a corner the longest.
    fn measured_axis(&self) -> usize {
        face_axis(self.place).unwrap_or(self.start.bounds.size().max_position())
    }

    fn start_length(&self) -> f64 {
        self.start.bounds.size()[self.measured_axis()]
    }
}

impl SliderEdit for CageEdit {
    fn quantity(&self, context: &Context) -> SliderQuantity {
        let start = self.start_length();
        let lever = outwards(&self.start, self.place).length() * if context.input.modifiers.alt { 1.0 } else { 2.0 };
        let range = DRAGGED_FACTORS.map(|factor| factor * start);
        SliderQuantity { title: "Resize", unit: Unit::Length, start, rate: Rate::PerMetre(start / lever), range }
    }

    fn apply(&mut self, context: &mut Context, length: f64, is_final: bool) -> Outcome {
        let factor = length / self.start_length();
        let factors = self.place.abs().map(|moves| if moves == 1.0 { factor } else { 1.0 });
        let axes = self.start.world_from_box.matrix3;
        let scale = DMat3::from_diagonal(factors);
        let linear = if factors == DVec3::splat(factor) { scale } else { axes * scale * axes.inverse() };
        let anchor = if context.input.modifiers.alt { DVec3::ZERO } else { -self.place };
        let motion = Motion { kind: MotionKind::ExactScale, ..Motion::about(self.start.point(anchor), linear) };
        context.document.preview(self.targets.drag_edits(|_, _| motion, is_final))?;
        let Aabb { min, max } = self.start.bounds;
        let fixed = self.start.bounds.centre() + (max - min) * 0.5 * anchor;
        self.now.bounds = Aabb::from_points([min, max].map(|corner| fixed + (corner - fixed) * factors));
        Ok(())
    }

    fn restore(&mut self, _: &mut Context) {
        self.now = self.start;
    }

    fn moves(&self, node: NodeId) -> bool {
        self.moving.contains(node)
    }

    fn description(&self) -> String {
        let proportion = if face_axis(self.place).is_some() { "" } else { ", in proportion" };
        format!("along {}{proportion}", AXIS_NAMES[self.measured_axis()])
    }

    fn paint(&self, _: &Context, view: &ToolView, list: &mut DrawList) {
        let OrientedBox { bounds, world_from_box } = &self.start;
        list.layer_mut(Depth::DimmedWhenHidden).wire_box(bounds, world_from_box, 1.0, Color::WHITE.faded(0.3));
        paint_cage(&self.now, &view.camera, list);
    }

    fn extra_hints(&self) -> Vec<Hint> {
        Hint::list([("Alt", "From the centre")])
    }
}
