//! The shear tool: a slanted grip for each ordered pair of axes, and the modal shear whose axis keys choose the pair.

use glam::DVec3;
use maquette_geom::{AXIS_NAMES, Camera, Color, DrawList};
use maquette_gizmo::{GizmoConfig, Grip, GripShape, Operation, Space, Unit};

use super::ToolView;
use super::grips::GripTool;
use super::slider::{Rate, SliderDrag, SliderEdit, SliderQuantity, dot_at};
use crate::Hint;
use crate::context::Context;
use crate::operations::shear::{Shear, shared_pivot};
use crate::operations::targets::TransformTargets;
use crate::overlay::INK;
use crate::refusal::{Outcome, Refusal};

/// The axis that each grip moves along, and the axis that it stands on.
const PAIRS: [[usize; 2]; 6] = [[0, 1], [2, 1], [1, 0], [2, 0], [0, 2], [1, 2]];
/// A grip's distance from its axis, and its half length and half height, as shares of the handle size.
const GRIP_OFFSET: f64 = 0.27;
const GRIP_SIZE: [f64; 2] = [0.15, 0.06];
const MAX_FACTOR: f64 = 1e4;

#[derive(Default)]
pub(crate) struct ShearTool;

/// The handle size in metres at the pivot.
fn arm_length(config: &GizmoConfig, camera: &Camera) -> f64 {
    config.size_pt * camera.metres_per_point(config.pivot)
}

impl GripTool for ShearTool {
    const NAME: &'static str = "shear";

    fn grips(&self, context: &Context, camera: &Camera) -> Vec<Grip> {
        let Some(config) = context.gizmo_config().filter(|config| arm_length(config, camera) > 0.0) else {
            return Vec::new();
        };
        let axes = config.handle_axes(Operation::Scale) * arm_length(&config, camera);
        let grip = |[along, by]: [usize; 2]| {
            let [sideways, up] = [axes.col(along), axes.col(by)];
            let shape = GripShape::Panel([sideways * GRIP_SIZE[0], (up + sideways * 0.7) * GRIP_SIZE[1]]);
            Grip::new(config.pivot + up + sideways * GRIP_OFFSET, shape, Color::AXES[along]).along(sideways.normalize())
        };
        PAIRS.map(grip).into()
    }

    fn press_grip(&mut self, context: &mut Context, grips: Vec<Grip>, index: usize) -> Outcome {
        let edit = ShearEdit::new(context, PAIRS[index], Operation::Scale)?;
        let [_, direction] = edit.line();
        SliderDrag::press(context, edit, grips, index, direction)
    }

    fn paint_frame(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        let Some(config) = context.gizmo_config() else { return };
        let axes = config.handle_axes(Operation::Scale) * arm_length(&config, &view.camera).max(0.0);
        for axis in 0..3 {
            list.on_top().line(config.pivot, config.pivot + axes.col(axis), 3.5, INK.faded(0.5));
            list.on_top().line(config.pivot, config.pivot + axes.col(axis), 1.5, Color::AXES[axis]);
        }
    }

    fn grip_hints(&self, _: &Context, hovered: Option<usize>) -> Vec<Hint> {
        Hint::list(hovered.map(|_| ("Drag", "Shear")))
    }
}

/// Starts shearing with the pointer, along the axis that lies most nearly across the screen.
pub(crate) fn start_modal(context: &mut Context) -> Outcome {
    let mut edit = ShearEdit::new(context, [0, 1], Operation::Move)?;
    let camera = context.camera();
    let agreement = |direction: DVec3| (edit.shear.axes.transpose() * direction).abs();
    let along = agreement(camera.right()).max_position();
    let by = (agreement(camera.up()) - DVec3::AXES[along] * 2.0).max_position();
    edit.shear = Shear { along, by, ..edit.shear };
    let [origin, direction] = edit.line();
    SliderDrag::modal(context, edit, dot_at(origin), direction)
}

struct ShearEdit {
    shear: Shear,
    space: Space,
    targets: TransformTargets,
    /// Where the handles stand, and how high above that the grip is, in metres.
    centre: DVec3,
    height: f64,
    /// Whether the next axis key gives the second axis of the pair.
    awaits_second_axis: bool,
    factor: f64,
}

impl ShearEdit {
    /// The shear uses the axes of the handles of `like`, which decides what the Auto space means.
    fn new(context: &mut Context, [along, by]: [usize; 2], like: Operation) -> Outcome<Self> {
        let nodes = context.document.require_movable()?;
        let config = context.gizmo_config().ok_or_else(|| Refusal::new("nothing is selected"))?;
        let pivot = context.session.settings.pivot;
        Ok(Self {
            shear: Shear { axes: config.handle_axes(like), along, by, pivot: shared_pivot(&context.document, pivot) },
            space: config.space.for_handles(like),
            targets: TransformTargets::new(&mut context.document.scene, &nodes)?,
            centre: config.pivot,
            height: arm_length(&config, &config.camera).abs().max(1e-12),
            awaits_second_axis: false,
            factor: 0.0,
        })
    }

    /// The point that follows the pointer, and its direction.
    fn line(&self) -> [DVec3; 2] {
        let Shear { axes, along, by, .. } = self.shear;
        [self.centre + axes.col(by) * self.height, axes.col(along)]
    }
}

impl SliderEdit for ShearEdit {
    fn quantity(&self, _: &Context) -> SliderQuantity {
        let rate = Rate::PerMetre(self.height.recip());
        SliderQuantity { title: "Shear", unit: Unit::Plain, start: 0.0, rate, range: [-MAX_FACTOR, MAX_FACTOR] }
    }

    fn apply(&mut self, context: &mut Context, factor: f64, is_final: bool) -> Outcome {
        context.document.preview(self.targets.drag_edits(|_, group| self.shear.motion(factor, group), is_final))?;
        self.factor = factor;
        Ok(())
    }

    fn choose_axis(&mut self, axis: usize) -> Option<[DVec3; 2]> {
        let Shear { along, by, .. } = &mut self.shear;
        if self.awaits_second_axis && axis != *along {
            *by = axis;
            self.awaits_second_axis = false;
        } else {
            *by = if *by == axis { *along } else { *by };
            *along = axis;
            self.awaits_second_axis = true;
        }
        Some(self.line())
    }

    fn description(&self) -> String {
        format!("along {} {} by {}", self.space.label(), AXIS_NAMES[self.shear.along], AXIS_NAMES[self.shear.by])
    }

    /// Shows a square in the plane of the shear, before and after.
    fn paint(&self, _: &Context, _: &ToolView, list: &mut DrawList) {
        let Shear { axes, along, by, .. } = self.shear;
        let [sideways, up] = [along, by].map(|axis| axes.col(axis) * self.height);
        let square = |factor: f64| {
            let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];
            corners.map(|(x, y): (f64, f64)| self.centre + sideways * (x + y * factor) + up * y)
        };
        let shapes = list.on_top();
        shapes.outline(&square(0.0), 1.0, Color::WHITE.faded(0.35));
        shapes.fill(&square(self.factor), Color::AXES[along].faded(0.12));
        shapes.outline(&square(self.factor), 1.5, Color::AXES[along]);
    }

    fn extra_hints(&self) -> Vec<Hint> {
        Hint::list([("X Y Z", if self.awaits_second_axis { "By which axis" } else { "Along which axis" })])
    }
}
