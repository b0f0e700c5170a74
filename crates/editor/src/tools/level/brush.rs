//! The scatter brush: a ring on the surface under the pointer. A drag paints, and with Shift it erases.

use glam::DVec2;
use maquette_geom::{Camera, Color, DrawList};

use super::landing::{SurfacePoint, surface_at};
use super::palette::has_pieces;
use super::stroke::BrushStroke;
use crate::context::Context;
use crate::node_set::NodeSet;
use crate::refusal::Outcome;
use crate::tools::{InputMode, Tool, ToolEvent, ToolResponse, ToolView};
use crate::{Button, Hint, Key, PointerShape};

const PAINTING: Color = Color::hex(0x7d_e0_8a);
const ERASING: Color = Color::hex(0xff_6b_5e);
/// Each press of a bracket key changes the radius by this factor.
const RADIUS_STEP: f64 = 1.25;
/// However fast the pointer moves, one frame makes no more dabs than this.
const MAX_DABS: f64 = 64.0;

#[derive(Default)]
pub(crate) struct BrushTool {
    ring: Option<SurfacePoint>,
    /// What `ring` was looked up for.
    looked_up: Option<(DVec2, Camera)>,
}

impl Tool for BrushTool {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        let modifiers = context.input.modifiers;
        let settings = &mut context.session.settings.brush;
        match event {
            ToolEvent::Key(press) if press.key == Key::Char('[') => {
                settings.radius = settings.clamped_radius() / RADIUS_STEP
            }
            ToolEvent::Key(press) if press.key == Key::Char(']') => {
                settings.radius = settings.clamped_radius() * RADIUS_STEP
            }
            // Ctrl+click still selects, so the pieces can be changed without leaving the brush.
            ToolEvent::Press(Button::Left) if !modifiers.ctrl && (modifiers.shift || has_pieces(context)) => {
                let Some(dab) = dab_at(context, context.pointer()) else { return Ok(ToolResponse::Handled) };
                context.document.begin(if modifiers.shift { "Erase copies" } else { "Paint copies" });
                let mut stroke = BrushStroke::new(context, modifiers.shift, dab.point)?;
                stroke.dab(&mut context.document, dab);
                context.start_tool(BrushDrag { stroke, dab, pointer: context.pointer() })?;
            }
            _ => return Ok(ToolResponse::Ignored),
        }
        Ok(ToolResponse::Handled)
    }

    fn update(&mut self, context: &mut Context) {
        let now = context.input.pointer.is_inside.then(|| (context.pointer(), context.camera()));
        if std::mem::replace(&mut self.looked_up, now) != now {
            self.ring = now.and_then(|(pointer, _)| dab_at(context, pointer));
        }
    }

    fn paint(&self, context: &Context, _: &ToolView, list: &mut DrawList) {
        if let Some(dab) = self.ring {
            paint_ring(context, dab, context.input.modifiers.shift, list);
        }
    }

    fn hints(&self, context: &Context) -> Vec<Hint> {
        let first = if has_pieces(context) { ("Drag", "Paint") } else { ("Click", "Select the pieces to paint") };
        Hint::list([first, ("Shift+drag", "Erase"), ("[ ]", "Radius")])
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Crosshair
    }
}

/// A stroke under way.
struct BrushDrag {
    stroke: BrushStroke,
    /// The last dab, and where the pointer was for it.
    dab: SurfacePoint,
    pointer: DVec2,
}

impl BrushDrag {
    /// Dabs along the pointer's way, so close together that no gap is left.
    fn follow_pointer(&mut self, context: &mut Context) {
        let (from, to) = (self.pointer, context.pointer());
        let radius_pt =
            context.session.settings.brush.clamped_radius() / context.camera().metres_per_point(self.dab.point);
        let count = (from.distance(to) / (radius_pt.abs() / 3.0).max(1.0)).ceil().min(MAX_DABS);
        for step in 1..=count as usize {
            self.pointer = from.lerp(to, step as f64 / count);
            if let Some(dab) = dab_at(context, self.pointer) {
                self.dab = dab;
                self.stroke.dab(&mut context.document, dab);
            }
        }
    }
}

impl Tool for BrushDrag {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        match event {
            ToolEvent::PointerMoved => {
                self.follow_pointer(context);
                Ok(ToolResponse::Handled)
            }
            ToolEvent::Release(Button::Left) => {
                self.stroke.finish(&mut context.document).map(|()| ToolResponse::Confirm)
            }
            _ => Ok(ToolResponse::Ignored),
        }
    }

    fn update(&mut self, context: &mut Context) {
        // What cannot be shown is refused when the button is let go.
        let _ = self.stroke.preview(&mut context.document);
    }

    fn input_mode(&self, _: &Context) -> InputMode {
        InputMode::Drag
    }

    fn paint(&self, context: &Context, _: &ToolView, list: &mut DrawList) {
        paint_ring(context, self.dab, self.stroke.erases(), list);
    }

    fn hints(&self, _: &Context) -> Vec<Hint> {
        Hint::list([("Release", "Done"), ("Esc", "Cancel")])
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Crosshair
    }
}

fn dab_at(context: &mut Context, pointer: DVec2) -> Option<SurfacePoint> {
    surface_at(context, &NodeSet::default(), pointer)
}

fn paint_ring(context: &Context, dab: SurfacePoint, erases: bool, list: &mut DrawList) {
    let color = if erases { ERASING } else { PAINTING };
    let radius = context.session.settings.brush.clamped_radius();
    let (x, y) = dab.normal.any_orthonormal_pair();
    let shapes = list.on_top();
    shapes.ring(dab.point, x * radius, y * radius, 2.0, color);
    shapes.line(dab.point, dab.point + dab.normal * radius / 4.0, 1.5, color);
}
