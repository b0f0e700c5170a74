//! The path array: each click adds a point, the pieces show along the line as it grows, and Enter keeps them.

use glam::{DVec2, DVec3};
use maquette_geom::{Color, Depth, DrawList};

use super::ghosts::Ghosts;
use super::landing::{grid_step, on_ground_grid, snapped_to_geometry, surface_under_pointer};
use super::palette::{chosen_pieces, has_pieces};
use crate::context::Context;
use crate::input::CLICK_SLACK_PT;
use crate::operations::level::path::{lay_out, spans};
use crate::operations::level::resting::rested;
use crate::refusal::Outcome;
use crate::tools::{Tool, ToolEvent, ToolResponse, ToolView};
use crate::{Button, Hint, Key, PathSettings, PointerShape};

const LINE: Color = Color::hex(0x6c_c8_ff);

/// The chosen tool, which waits for the first point.
#[derive(Default)]
pub(crate) struct PathTool;

impl Tool for PathTool {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        if event != ToolEvent::Press(Button::Left) || context.input.modifiers.ctrl || !has_pieces(context) {
            return Ok(ToolResponse::Ignored);
        }
        let ghosts = Ghosts::new(chosen_pieces(context)?);
        let mut path = PathInProgress { ghosts, points: Vec::new(), last_click: None, next: None, shown: None };
        path.add_point(context);
        context.document.begin("Path array");
        context.start_tool(path).map(|()| ToolResponse::Handled)
    }

    fn hints(&self, context: &Context) -> Vec<Hint> {
        Hint::list([("Click", if has_pieces(context) { "First point" } else { "Select the piece to repeat" })])
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Crosshair
    }
}

struct PathInProgress {
    ghosts: Ghosts,
    points: Vec<DVec3>,
    last_click: Option<DVec2>,
    /// The point that a click would add.
    next: Option<DVec3>,
    /// What the ghosts were laid out for.
    shown: Option<(Vec<DVec3>, PathSettings)>,
}

impl PathInProgress {
    fn point_under_pointer(&self, context: &mut Context) -> DVec3 {
        if let Some(hit) = snapped_to_geometry(context, &self.ghosts.nodes) {
            return hit.point;
        }
        let (point, _) = surface_under_pointer(context, &self.ghosts.nodes);
        let Some(snapped) = grid_step(context).map(|step| on_ground_grid(point, step)) else { return point };
        rested(&mut context.document, &self.ghosts.nodes, snapped, snapped.distance(point))
    }

    fn add_point(&mut self, context: &mut Context) {
        self.points.push(self.point_under_pointer(context));
        self.last_click = Some(context.pointer());
    }

    fn line(&self) -> Vec<DVec3> {
        self.points.iter().copied().chain(self.next).collect()
    }

    fn show(&mut self, context: &mut Context) -> Outcome {
        let line = self.line();
        let settings = context.session.settings.path;
        let poses = lay_out(&mut context.document, &self.ghosts.nodes, &self.ghosts.pieces, &line, &settings);
        self.shown = Some((line, settings));
        self.ghosts.show(&mut context.document, poses?)
    }

    /// Keeps the pieces up to the last click. The selection goes back to the originals, ready for another path.
    fn finish(&mut self, context: &mut Context) -> Outcome<ToolResponse> {
        self.next = None;
        self.show(context)?;
        context.document.restore_selection();
        Ok(if self.ghosts.shown.is_empty() { ToolResponse::Cancel } else { ToolResponse::Confirm })
    }
}

impl Tool for PathInProgress {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        let is_repeated = self.last_click.is_some_and(|at| at.distance(context.pointer()) <= CLICK_SLACK_PT);
        let settings = &mut context.session.settings.path;
        match event {
            ToolEvent::Press(Button::Left) if is_repeated && self.points.len() > 1 => return self.finish(context),
            ToolEvent::Press(Button::Left) => self.add_point(context),
            ToolEvent::Key(press) => match press.key {
                Key::Enter | Key::Space => return self.finish(context),
                Key::Backspace if self.points.len() <= 1 => return Ok(ToolResponse::Cancel),
                Key::Backspace => {
                    self.points.pop();
                    self.last_click = None;
                }
                Key::Char('s') => settings.smooth ^= true,
                Key::Char('r') => settings.turn = (settings.turn + 90.0).rem_euclid(360.0),
                _ => return Ok(ToolResponse::Ignored),
            },
            _ => return Ok(ToolResponse::Ignored),
        }
        Ok(ToolResponse::Handled)
    }

    fn update(&mut self, context: &mut Context) {
        self.next = context.input.pointer.is_inside.then(|| self.point_under_pointer(context));
        if self.shown != Some((self.line(), context.session.settings.path)) {
            // A path that is too long keeps its last good ghosts, and finishing it says why.
            let _ = self.show(context);
        }
    }

    fn paint(&self, context: &Context, _: &ToolView, list: &mut DrawList) {
        let shapes = list.layer_mut(Depth::DimmedWhenHidden);
        for span in spans(&self.line(), context.session.settings.path.smooth) {
            span.windows(2).for_each(|step| shapes.line(step[0], step[1], 2.0, LINE));
        }
        self.points.iter().for_each(|&point| list.on_top().dot(point, 4.0, LINE));
    }

    fn hints(&self, _: &Context) -> Vec<Hint> {
        Hint::list([
            ("Click", "Next point"),
            ("Enter", "Done"),
            ("S", "Smooth"),
            ("R", "Quarter turn"),
            ("Backspace", "Remove point"),
            ("Esc", "Cancel"),
        ])
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Crosshair
    }
}
