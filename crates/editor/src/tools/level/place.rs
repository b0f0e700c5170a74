//! Placing: a ghost of the piece follows the pointer, and each click or drag leaves copies as one undo step.

use glam::{DAffine3, DVec2};
use maquette_geom::{Color, Depth, DrawList};

use super::ghosts::Ghosts;
use super::landing::{landing, row, snapped_to_geometry};
use crate::context::Context;
use crate::input::CLICK_SLACK_PT;
use crate::input::models::whole_model;
use crate::operations::level::layers::{ScatterLayer, holds_copies};
use crate::operations::level::piece::{Piece, turn_about_y};
use crate::refusal::Outcome;
use crate::scene_swap::go_to_history;
use crate::tools::snapping::SnapHit;
use crate::tools::{InputMode, Tool, ToolEvent, ToolResponse, ToolView};
use crate::{Button, Hint, Key, KeyPress, PointerShape};

const FOOTPRINT: Color = Color::hex(0x6c_c8_ff);
const LABEL: &str = "Place";

pub(crate) struct PlaceTool {
    ghosts: Ghosts,
    degrees: f64,
    /// While the button is down: where the pointer was and where the first piece landed.
    pressed: Option<(DVec2, DAffine3)>,
    /// Whether the press has become a drag.
    is_dragging: bool,
    /// Wheel travel that is not yet a whole step.
    wheel: f64,
    /// The geometry that the ghost has snapped to.
    snapped: Option<SnapHit>,
    is_dirty: bool,
    /// Whether the pointer was over a viewport when the ghost was last shown.
    was_inside: bool,
}

pub(crate) fn start(context: &mut Context, piece: Piece) -> Outcome {
    context.document.begin(LABEL);
    context.document.selection.set(&[]);
    context.start_tool(PlaceTool::new(piece))
}

/// Leaves one piece under the pointer, as a click would.
pub(crate) fn place_once(context: &mut Context, piece: Piece) -> Outcome {
    let mut ghosts = Ghosts::new(vec![piece]);
    let matrix = landing(context, &ghosts.nodes, &ghosts.pieces[0], 0.0);
    context.document.transact(LABEL, |document| ghosts.show(document, vec![(0, matrix)]))
}

impl PlaceTool {
    fn new(piece: Piece) -> Self {
        Self {
            degrees: piece.degrees,
            ghosts: Ghosts::new(vec![piece]),
            pressed: None,
            is_dragging: false,
            wheel: 0.0,
            snapped: None,
            is_dirty: true,
            was_inside: false,
        }
    }

    fn show(&mut self, context: &mut Context) -> Outcome {
        self.is_dirty = false;
        self.was_inside = context.input.pointer.is_inside;
        let ghosts = &self.ghosts.nodes;
        let piece = &self.ghosts.pieces[0];
        self.snapped =
            (self.was_inside && self.pressed.is_none()).then(|| snapped_to_geometry(context, ghosts)).flatten();
        let matrices = match self.pressed {
            Some((_, first)) if self.is_dragging => row(context, ghosts, piece, first, context.input.modifiers.ctrl),
            Some((_, first)) => vec![first],
            None if self.was_inside => vec![landing(context, ghosts, piece, self.degrees)],
            None => Vec::new(),
        };
        self.ghosts.show(&mut context.document, matrices.into_iter().map(|matrix| (0, matrix)).collect())
    }

    /// Takes the ghosts away for `work`, and then starts over with new ones.
    fn without_ghosts(&mut self, context: &mut Context, work: impl FnOnce(&mut Context) -> Outcome) -> Outcome {
        context.document.cancel();
        work(context)?;
        self.ghosts.forget();
        self.pressed = None;
        self.is_dragging = false;
        context.document.begin(LABEL);
        context.document.selection.set(&[]);
        Ok(())
    }

    fn keep(&mut self, context: &mut Context) -> Outcome {
        self.show(context)?;
        context.document.commit();
        self.without_ghosts(context, |_| Ok(()))
    }

    /// Goes on with the piece under the pointer, with its turn, size and edits.
    fn take_up(&mut self, context: &mut Context) -> Outcome {
        let pointer = context.pointer();
        let is_placed = |id| !self.ghosts.nodes.contains(id);
        let Some(hit) = context.on_screen(&is_placed).first_under_pointer(pointer, 0.0) else { return Ok(()) };
        self.without_ghosts(context, |_| Ok(()))?;
        let scene = &context.document.scene;
        *self = Self::new(
            match hit.gpu_instance.filter(|_| holds_copies(scene, hit.node)).zip(ScatterLayer::of_node(scene, hit.node))
            {
                Some((index, layer)) => {
                    Piece::of_layer(scene, &layer, layer.copies.copy_matrix(index).unwrap_or_default().matrix3)?
                }
                None => Piece::of_node(scene, whole_model(scene, hit.node)),
            },
        );
        Ok(())
    }

    fn press_key(&mut self, context: &mut Context, press: KeyPress) -> Outcome<ToolResponse> {
        let modifiers = context.input.modifiers;
        let history = &context.document.history;
        let position = match context.session.keymap.resolve(press, modifiers) {
            Some("undo") => history.position().saturating_sub(1),
            Some("redo") => history.position() + usize::from(history.can_redo()),
            _ if matches!(press.key, Key::Char('r' | 'R')) && !modifiers.ctrl && !modifiers.alt => {
                self.turn(if modifiers.shift { -90.0 } else { 90.0 });
                return Ok(ToolResponse::Handled);
            }
            _ => return Ok(ToolResponse::Ignored),
        };
        self.without_ghosts(context, |context| go_to_history(context, position)).map(|()| ToolResponse::Handled)
    }

    fn turn(&mut self, degrees: f64) {
        self.degrees = (self.degrees + degrees).rem_euclid(360.0);
        if let Some((_, first)) = &mut self.pressed {
            first.matrix3 *= turn_about_y(degrees);
        }
    }
}

impl Tool for PlaceTool {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        self.is_dirty = true;
        match event {
            ToolEvent::PointerMoved => {
                self.is_dragging |= self.pressed.is_some_and(|(at, _)| at.distance(context.pointer()) > CLICK_SLACK_PT);
            }
            ToolEvent::Press(Button::Left) => {
                let first = landing(context, &self.ghosts.nodes, &self.ghosts.pieces[0], self.degrees);
                self.pressed = Some((context.pointer(), first));
            }
            ToolEvent::Release(Button::Left) if self.pressed.is_some() => self.keep(context)?,
            ToolEvent::Release(Button::Left) if context.input.modifiers.alt => self.take_up(context)?,
            ToolEvent::Wheel(lines) if context.input.modifiers.shift => {
                self.wheel += lines.clamp(-100.0, 100.0);
                self.turn(self.wheel.trunc() * context.session.settings.snap.steps().degrees);
                self.wheel = self.wheel.fract();
            }
            ToolEvent::Key(press) => return self.press_key(context, press),
            _ => return Ok(ToolResponse::Ignored),
        }
        Ok(ToolResponse::Handled)
    }

    fn update(&mut self, context: &mut Context) {
        if self.is_dirty || self.was_inside != context.input.pointer.is_inside {
            // What cannot be placed shows no ghost, and a click says why.
            let _ = self.show(context);
        }
    }

    fn input_mode(&self, _: &Context) -> InputMode {
        if self.pressed.is_some() { InputMode::Drag } else { InputMode::Clicks }
    }

    fn yields_to_commands(&self) -> bool {
        true
    }

    fn paint(&self, _: &Context, view: &ToolView, list: &mut DrawList) {
        self.snapped.iter().for_each(|hit| hit.paint(&view.camera, list));
        let bounds = self.ghosts.pieces[0].bounds;
        for (_, matrix) in &self.ghosts.shown {
            let corners = [0, 1, 5, 4].map(|corner| matrix.transform_point3(bounds.corners()[corner]));
            list.layer_mut(Depth::DimmedWhenHidden).outline(&corners, 1.5, FOOTPRINT);
        }
    }

    fn hints(&self, _: &Context) -> Vec<Hint> {
        Hint::list([
            ("Click", "Place"),
            ("Drag", "Row"),
            ("Ctrl+drag", "Rectangle"),
            ("R", "Quarter turn"),
            ("Shift+wheel", "Turn"),
            ("Alt+click", "Take up"),
            ("Esc", "Done"),
        ])
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Crosshair
    }
}
