//! The drag of a grip along a line, which sets one number: with typing, snapping, precision and a readout.

use glam::{DVec2, DVec3};
use maquette_geom::{Color, DrawList, round_significant};
use maquette_gizmo::{AxisSlider, Emphasis, Grip, GripShape, Readout, Unit};

use super::{SliderEdit, SliderQuantity};
use crate::context::Context;
use crate::input::CLICK_SLACK_PT;
use crate::input::navigate::begin_view_drag;
use crate::refusal::Outcome;
use crate::snap_modes::SnapModes;
use crate::tools::grips::NEUTRAL;
use crate::tools::snapping::{SnapHit, active_modes, find_snap};
use crate::tools::{InputMode, Tool, ToolEvent, ToolResponse, ToolView};
use crate::{Button, Chord, Hint, Key, KeyPress, Modifiers, PointerShape};

pub(crate) struct SliderDrag<E> {
    edit: E,
    slider: AxisSlider,
    /// The grip as it started, and the direction that it moves in.
    grip: Grip,
    direction: DVec3,
    /// The tool's other grips, which fade.
    others: Vec<Grip>,
    /// Whether a button is held on the grip, so that letting go confirms.
    is_pressed: bool,
    /// The modifiers that have been down since the shortcut that began this, and so ask for nothing.
    from_shortcut: Modifiers,
    start_pointer: DVec2,
    has_moved: bool,
    quantity: SliderQuantity,
    value: f64,
    snap_hit: Option<SnapHit>,
    is_dirty: bool,
}

impl<E: SliderEdit> SliderDrag<E> {
    /// Starts dragging `grips[index]` along a unit direction.
    pub(crate) fn press(
        context: &mut Context,
        edit: E,
        mut grips: Vec<Grip>,
        index: usize,
        direction: DVec3,
    ) -> Outcome {
        let drag = Self::new(context, edit, grips.remove(index), direction);
        context.start_tool(Self { others: grips, is_pressed: true, ..drag })
    }

    /// Starts following the pointer with no button held, until a click or Enter.
    pub(crate) fn modal(context: &mut Context, edit: E, grip: Grip, direction: DVec3) -> Outcome {
        let drag = Self::new(context, edit, grip, direction);
        context.start_tool(Self { from_shortcut: context.input.modifiers, ..drag })
    }

    fn new(context: &mut Context, edit: E, grip: Grip, direction: DVec3) -> Self {
        let quantity = edit.quantity(context);
        context.input.view_drag = None;
        context.document.begin(quantity.title);
        Self {
            edit,
            slider: AxisSlider::new(context.camera(), grip.position(), direction, context.pointer()),
            grip,
            direction,
            others: Vec::new(),
            is_pressed: false,
            from_shortcut: Modifiers::default(),
            start_pointer: context.pointer(),
            has_moved: false,
            quantity,
            value: quantity.start,
            snap_hit: None,
            is_dirty: false,
        }
    }

    fn typed_value(&self) -> Option<f64> {
        self.slider.typed_value(self.quantity.unit, self.quantity.start)
    }

    fn snap_modes(&self, context: &Context) -> Option<SnapModes> {
        active_modes(context, context.input.modifiers.ctrl && !self.from_shortcut.ctrl)
    }

    /// The geometry modes in effect. Only lengths snap to geometry.
    fn geometry_modes(&self, context: &Context) -> Option<SnapModes> {
        self.snap_modes(context).filter(|modes| modes.has_geometry() && self.quantity.unit == Unit::Length)
    }

    fn dragged_value(&mut self, context: &mut Context) -> f64 {
        let quantity = self.quantity;
        let geometry_modes = self.geometry_modes(context);
        self.snap_hit = geometry_modes.and_then(|modes| find_snap(context, modes, &|id| !self.edit.moves(id)));
        let mut value = quantity.value_at(self.slider.travel());
        if let Some(hit) = &self.snap_hit {
            value = round_significant(quantity.value_at(hit.travel_along(self.grip.position(), self.direction)));
        } else if geometry_modes.map_or(self.snap_modes(context).is_some(), SnapModes::has_steps) {
            let change =
                self.slider.in_steps(value - quantity.start, quantity.unit, context.session.settings.snap.steps());
            value = round_significant(quantity.start + change);
        }
        value.max(quantity.range[0]).min(quantity.range[1])
    }

    fn solve(&mut self, context: &mut Context, is_final: bool) -> Outcome {
        self.is_dirty = false;
        self.snap_hit = None;
        self.quantity = self.edit.quantity(context);
        self.value = match self.typed_value() {
            Some(typed) => typed,
            None if self.has_moved => self.dragged_value(context),
            None => {
                self.value = self.quantity.start;
                context.document.clear_preview();
                self.edit.restore(context);
                return Ok(());
            }
        };
        self.edit.apply(context, self.value, is_final)
    }

    fn confirm(&mut self, context: &mut Context) -> Outcome<ToolResponse> {
        self.solve(context, true).map(|()| ToolResponse::Confirm)
    }

    fn press_key(&mut self, context: &mut Context, press: KeyPress) -> Outcome<ToolResponse> {
        let modifiers = context.input.modifiers;
        match (press.key, Chord::of(press, modifiers).key) {
            (_, Key::Enter | Key::Space) if !press.repeat => return self.confirm(context),
            (_, Key::Escape) => return Ok(ToolResponse::Cancel),
            (_, Key::Tab) if modifiers.shift => context.session.settings.snap.enabled ^= !press.repeat,
            (_, Key::Backspace) => self.slider.backspace(),
            (_, Key::NumpadDecimal) => _ = self.slider.type_character('.'),
            (Key::Char(typed), Key::Char(meant)) => {
                let is_taken = self.slider.type_character(if meant.is_alphabetic() { meant } else { typed });
                let axis = "xyz".find(meant).filter(|_| !is_taken && !press.repeat);
                if let Some([origin, direction]) = axis.and_then(|axis| self.edit.choose_axis(axis)) {
                    self.slider.set_line(origin, direction);
                    self.grip = dot_at(origin);
                    self.direction = direction;
                }
            }
            _ => {}
        }
        Ok(ToolResponse::Handled)
    }
}

/// A plain grip, for a drag that no tool's grip began.
pub(crate) fn dot_at(position: DVec3) -> Grip {
    Grip::new(position, GripShape::Dot, NEUTRAL)
}

impl<E: SliderEdit> Tool for SliderDrag<E> {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        let Modifiers { ctrl, shift, .. } = context.input.modifiers;
        self.from_shortcut.ctrl &= ctrl;
        self.from_shortcut.shift &= shift;
        self.slider.set_precise(shift && !self.from_shortcut.shift);
        self.is_dirty = true;
        match event {
            ToolEvent::PointerMoved => {
                let pointer = context.unwrapped_pointer();
                self.has_moved |=
                    pointer.distance(self.start_pointer) > if E::IS_CLICKABLE { CLICK_SLACK_PT } else { 0.0 };
                self.slider.move_pointer(pointer);
            }
            ToolEvent::ViewMoved => self.slider.rebase(context.camera(), context.unwrapped_pointer()),
            ToolEvent::Key(press) => return self.press_key(context, press),
            ToolEvent::Press(Button::Middle) => _ = begin_view_drag(context, Button::Middle),
            ToolEvent::Press(Button::Left) => return self.confirm(context),
            ToolEvent::Release(Button::Left) if self.is_pressed => {
                if !self.has_moved && self.typed_value().is_none() {
                    return self.edit.click(context).map(|()| ToolResponse::Confirm);
                }
                return self.confirm(context);
            }
            _ => return Ok(ToolResponse::Ignored),
        }
        Ok(ToolResponse::Handled)
    }

    fn update(&mut self, context: &mut Context) {
        if self.is_dirty {
            // A value that is refused leaves the last good preview showing; confirming it says why.
            let _ = self.solve(context, false);
        }
    }

    fn cancel(&mut self, context: &mut Context) {
        self.edit.restore(context);
    }

    fn input_mode(&self, context: &Context) -> InputMode {
        InputMode::Grab { wraps: self.geometry_modes(context).is_none() }
    }

    fn paint(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        self.edit.paint(context, view, list);
        let offset = self.direction * self.quantity.travel_to(self.value);
        let held = self.grip.moved_by(if offset.is_finite() { offset } else { DVec3::ZERO });
        let reach = self.direction * view.camera.metres_per_point(held.position()).max(0.0) * 160.0;
        let shapes = list.on_top();
        shapes.line(held.position() - reach, held.position() + reach, 1.0, Color::WHITE.faded(0.45));
        let faded = Emphasis { glow: 0.0, opacity: 1.0 - 0.88 * view.hover.others_faded };
        self.others.iter().for_each(|grip| grip.paint(&view.camera, faded, shapes));
        self.grip.paint(&view.camera, Emphasis { glow: 0.0, opacity: 0.35 }, shapes);
        held.paint(&view.camera, Emphasis { glow: 1.0, opacity: 1.0 }, shapes);
        if let Some(hit) = &self.snap_hit {
            hit.paint(&view.camera, list);
        }
    }

    fn hints(&self, context: &Context) -> Vec<Hint> {
        let confirm = if self.is_pressed { "Release" } else { "Click or Enter" };
        let snap = if context.session.settings.snap.enabled { "No snap" } else { "Snap" };
        let first = Hint::list([(confirm, "Confirm"), ("Esc", "Cancel")]);
        [first, self.edit.extra_hints(), Hint::list([("Ctrl", snap), ("Shift", "Precise"), ("0–9", "Type a value")])]
            .concat()
    }

    fn pointer_shape(&self) -> PointerShape {
        if self.is_pressed { PointerShape::Grabbing } else { PointerShape::Move }
    }

    fn readout(&self) -> Option<Readout> {
        Some(self.slider.readout(self.quantity.title, self.value, self.quantity.unit, self.edit.description()))
    }
}
