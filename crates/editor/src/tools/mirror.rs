//! The mirror tool: three planes through the pivot. A click flips, Alt+click flips a copy, and a drag moves the planes.

use glam::{DAffine3, DMat3, DVec3};
use maquette_geom::{AXIS_NAMES, Camera, Color, DrawList};
use maquette_gizmo::{Grip, GripShape, Operation, Unit};

use super::ToolView;
use super::ghost::Ghost;
use super::grips::{GripTool, hovered_grip};
use super::slider::{Rate, SliderDrag, SliderEdit, SliderQuantity};
use crate::Hint;
use crate::context::Context;
use crate::operations::shear::{mirror, reflection};
use crate::refusal::Outcome;

/// Where a plane's panel starts and ends, as shares of the handle size.
const PANEL_SPAN: [f64; 2] = [0.14, 0.9];

#[derive(Default)]
pub(crate) struct MirrorTool {
    ghost: Ghost,
}

/// The three planes.
#[derive(Clone, Copy)]
struct Planes {
    origin: DVec3,
    axes: DMat3,
}

impl Planes {
    /// The planes stand at the pivot, or where they were dragged to while this selection lasts.
    fn of(context: &Context) -> Option<Self> {
        let config = context.gizmo_config()?;
        let document = &context.document;
        let dragged = document.mirror_origin.filter(|&(selection, _)| selection == document.selection.revision());
        Some(Self {
            origin: dragged.map_or(config.pivot, |dragged| dragged.1),
            axes: config.handle_axes(Operation::Move),
        })
    }

    fn paint_result(&self, axis: usize, ghost: &Ghost, camera: &Camera, list: &mut DrawList) {
        let linear = reflection(&self.axes, axis);
        ghost.paint(camera, |_| DAffine3::from_mat3_translation(linear, self.origin - linear * self.origin), list);
    }
}

impl GripTool for MirrorTool {
    const NAME: &'static str = "mirror";

    fn grips(&self, context: &Context, camera: &Camera) -> Vec<Grip> {
        let Some(Planes { origin, axes }) = Planes::of(context) else { return Vec::new() };
        let size = context.handle_size_pt() * camera.metres_per_point(origin).max(0.0);
        // The panels reach towards the eye, so that none covers another.
        let arm =
            |axis: usize| axes.col(axis % 3) * size.copysign(axes.col(axis % 3).dot(camera.toward_eye(origin)) + 1e-9);
        let panel = |axis: usize| {
            let arms = [arm(axis + 1), arm(axis + 2)];
            let centre = origin + (arms[0] + arms[1]) * PANEL_SPAN[0].midpoint(PANEL_SPAN[1]);
            Grip::new(
                centre,
                GripShape::Panel(arms.map(|arm| arm * (PANEL_SPAN[1] - PANEL_SPAN[0]) * 0.5)),
                Color::AXES[axis],
            )
        };
        if size > 0.0 { (0..3).map(panel).collect() } else { Vec::new() }
    }

    fn press_grip(&mut self, context: &mut Context, grips: Vec<Grip>, axis: usize) -> Outcome {
        let Some(start) = Planes::of(context) else { return Ok(()) };
        self.ghost.sync(&context.document);
        let edit =
            PlaneDrag { start, axis, before: context.document.mirror_origin, ghost: std::mem::take(&mut self.ghost) };
        SliderDrag::press(context, edit, grips, axis, start.axes.col(axis))
    }

    fn prepare(&mut self, context: &mut Context, hovered: Option<usize>) {
        if hovered.is_some() {
            self.ghost.sync(&context.document);
        }
    }

    fn paint_frame(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        if let Some((axis, planes)) = hovered_grip::<Self>(context).zip(Planes::of(context)) {
            planes.paint_result(axis, &self.ghost, &view.camera, list);
        }
    }

    fn grip_hints(&self, _: &Context, hovered: Option<usize>) -> Vec<Hint> {
        Hint::list(
            hovered
                .into_iter()
                .flat_map(|_| [("Click", "Mirror"), ("Alt+click", "Mirror a copy"), ("Drag", "Move the plane")]),
        )
    }
}

struct PlaneDrag {
    start: Planes,
    axis: usize,
    before: Option<(u64, DVec3)>,
    ghost: Ghost,
}

impl SliderEdit for PlaneDrag {
    const IS_CLICKABLE: bool = true;

    fn quantity(&self, _: &Context) -> SliderQuantity {
        SliderQuantity {
            title: "Move mirror plane",
            unit: Unit::Length,
            start: 0.0,
            rate: Rate::PerMetre(1.0),
            range: [-1e15, 1e15],
        }
    }

    fn apply(&mut self, context: &mut Context, distance: f64, _: bool) -> Outcome {
        let origin = self.start.origin + self.start.axes.col(self.axis) * distance.clamp(-1e15, 1e15);
        context.document.mirror_origin = Some((context.document.selection.revision(), origin));
        Ok(())
    }

    fn restore(&mut self, context: &mut Context) {
        context.document.mirror_origin = self.before;
    }

    fn click(&mut self, context: &mut Context) -> Outcome {
        let Planes { origin, axes } = self.start;
        mirror(&mut context.document, reflection(&axes, self.axis), Some(origin), context.input.modifiers.alt)
    }

    fn description(&self) -> String {
        format!("along {}", AXIS_NAMES[self.axis])
    }

    fn paint(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        Planes::of(context).unwrap_or(self.start).paint_result(self.axis, &self.ghost, &view.camera, list);
    }
}
