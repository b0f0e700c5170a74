//! Routes events: to a flight or the running gesture first, then to navigation, handles, selection and the keymap.

mod fly;
mod geometry_snap;
mod hover;
mod measure;
mod navigate;
mod pick;
mod pointer;
mod transform;
mod transform_keys;

use glam::DVec2;
pub(crate) use hover::Hover;
pub(crate) use navigate::{DragKind, ViewDrag};
use pointer::Pointer;
pub(crate) use transform::TransformGesture;

use crate::commands::is_passive;
use crate::refusal::{Outcome, require};
use crate::{Button, Editor, Event, Key, KeyPress, Modifiers, SelectMode};

/// A press that strays further than this is a drag, not a click.
pub(crate) const CLICK_SLACK_PT: f64 = 4.0;

#[derive(Debug, Default)]
pub(crate) struct Input {
    pub(crate) modifiers: Modifiers,
    pub(crate) pointer: Pointer,
    buttons: Vec<Button>,
    /// Navigation runs beside a gesture, so the camera can move mid-drag.
    pub(crate) view_drag: Option<ViewDrag>,
    /// Where the last selecting click was, and which of the overlapping nodes it chose.
    last_click: Option<(DVec2, maquette_scene::NodeId)>,
}

impl Input {
    pub(crate) fn last_button_down(&self) -> Option<Button> {
        self.buttons.last().copied()
    }
}

/// What the left button, or a modal key, has under way.
#[derive(Debug)]
pub(crate) enum Gesture {
    None,
    /// It will be a click or a box.
    Pressed {
        at: DVec2,
    },
    /// B was pressed, and the next drag is a box wherever it starts.
    BoxArmed,
    Box {
        from: DVec2,
        mode: SelectMode,
    },
    Transform(Box<TransformGesture>),
    Measure {
        from: Option<glam::DVec3>,
    },
}

impl Editor {
    /// Takes one event. A refusal becomes a notice.
    pub fn handle(&mut self, event: Event) {
        if let Err(refusal) = self.try_handle(event) {
            self.notify(refusal.as_sentence());
        }
    }

    /// Whether a gesture or a drag of the view is under way. It should get every key and pointer event.
    pub fn is_busy(&self) -> bool {
        !matches!(self.gesture, Gesture::None) || self.input.view_drag.is_some()
    }

    /// Refuses while a transform, box or measurement waits to be confirmed.
    pub(crate) fn require_no_gesture(&self) -> Outcome {
        require(matches!(self.gesture, Gesture::None), "a gesture is still open; confirm, release or cancel it first")
    }

    /// Whether a drag or a transform is running, which keeps its viewport active wherever the pointer goes.
    pub(crate) fn is_bound_to_viewport(&self) -> bool {
        let waits_for_a_click = matches!(self.gesture, Gesture::None | Gesture::BoxArmed | Gesture::Measure { .. });
        !waits_for_a_click || self.input.view_drag.is_some()
    }

    pub(crate) fn try_handle(&mut self, event: Event) -> Outcome {
        let is_sane = |values: DVec2| values.abs().cmplt(DVec2::splat(1e16)).all();
        let was_bound = self.is_bound_to_viewport();
        if matches!(event, Event::Button { .. } | Event::Wheel(_) | Event::Scroll(_) | Event::Pinch(_)) {
            self.activate_viewport_under_pointer();
        }
        let mut outcome = Ok(());
        match event {
            Event::Key(press) => outcome = self.press_key(press),
            Event::KeyUp { position } => self.steer_flight(position, false),
            Event::Modifiers(modifiers) => self.set_modifiers(modifiers),
            Event::PointerMoved(position) if is_sane(position) => self.move_pointer(position, true),
            Event::PointerMovedOutside(position) if is_sane(position) => self.move_pointer(position, false),
            Event::PointerLeft => self.input.pointer.is_inside = false,
            Event::Button { button, pressed: true } => outcome = self.press(button),
            Event::Button { button, pressed: false } => outcome = self.release(button),
            Event::Wheel(lines) if lines.is_finite() => self.wheel(lines),
            Event::Scroll(travel) if is_sane(travel) => self.scroll(travel),
            Event::Pinch(growth) if growth.is_finite() => self.zoom_at_pointer((-growth.clamp(-2.0, 2.0)).exp()),
            Event::Resized(size) if is_sane(size) => self.viewports.resize(size),
            Event::FocusLost => self.lose_focus(),
            Event::PointerMoved(_)
            | Event::PointerMovedOutside(_)
            | Event::Wheel(_)
            | Event::Scroll(_)
            | Event::Pinch(_)
            | Event::Resized(_) => {}
        }
        if was_bound {
            self.activate_viewport_under_pointer();
        }
        self.follow_camera();
        self.update_capture();
        self.refresh_hover();
        outcome
    }

    pub(crate) fn cancel_gesture(&mut self) {
        if self.transform_gesture().is_some() {
            self.cancel();
        }
        if let Gesture::Measure { .. } = self.gesture {
            self.clear_measurement();
        }
        self.gesture = Gesture::None;
    }

    /// A transform cannot outlive its transaction.
    pub(crate) fn leave_transform(&mut self) {
        if self.transform_gesture().is_some() {
            self.gesture = Gesture::None;
            self.update_capture();
        }
    }

    fn press_key(&mut self, press: KeyPress) -> Outcome {
        if self.is_flying() {
            self.flight_key(press);
            return Ok(());
        }
        match (&self.gesture, press.key) {
            (Gesture::Transform(_), _) => return self.transform_key(press),
            (Gesture::None, Key::Escape) => self.clear_measurement(),
            (_, Key::Escape) => self.cancel_gesture(),
            (Gesture::None | Gesture::Measure { .. }, _) => {
                // The view can be changed between the two clicks of a measurement.
                let may_run = |id: &&str| matches!(self.gesture, Gesture::None) || is_passive(id);
                let command = self.keymap.resolve(press, self.input.modifiers).filter(may_run);
                return command.map_or(Ok(()), |id| self.run_by_key(id, press.repeat));
            }
            _ => {}
        }
        Ok(())
    }

    fn set_modifiers(&mut self, modifiers: Modifiers) {
        if std::mem::replace(&mut self.input.modifiers, modifiers) != modifiers {
            self.refresh_gesture();
        }
    }

    fn move_pointer(&mut self, position: DVec2, is_inside: bool) {
        let travel = self.track_pointer(position);
        self.input.pointer.is_inside = is_inside;
        self.activate_viewport_under_pointer();
        if self.input.view_drag.is_some() {
            return self.drag_view(travel);
        }
        match self.gesture {
            Gesture::Transform(_) => self.drag_transform(),
            Gesture::Pressed { at } if at.distance(self.pointer()) > CLICK_SLACK_PT => self.begin_box(at),
            _ => {}
        }
    }

    fn press(&mut self, button: Button) -> Outcome {
        self.input.buttons.retain(|&other| other != button);
        self.input.buttons.push(button);
        if self.input.view_drag.is_some() {
            self.press_during_view_drag(button);
            return Ok(());
        }
        let may_navigate = match self.gesture {
            Gesture::None => true,
            Gesture::Measure { .. } => button != Button::Right,
            _ => false,
        };
        if may_navigate && self.begin_view_drag(button) {
            return Ok(());
        }
        let at = self.pointer();
        match (&self.gesture, button) {
            (Gesture::Transform(_), _) => return self.transform_press(button),
            (Gesture::None, Button::Left) => match self.handles().and_then(|handles| handles.hit(at)) {
                Some(handle) => return self.start_handle_drag(handle),
                None => self.gesture = Gesture::Pressed { at },
            },
            (Gesture::None, _) => {
                let point = self.surface_under(at);
                return self.place_cursor(point);
            }
            (Gesture::BoxArmed, Button::Left) => self.begin_box(at),
            (Gesture::Measure { .. }, Button::Left) => return self.measure_click(),
            (_, Button::Right) => self.cancel_gesture(),
            _ => {}
        }
        Ok(())
    }

    fn release(&mut self, button: Button) -> Outcome {
        self.input.buttons.retain(|&other| other != button);
        self.release_view_drag(button)?;
        match (&self.gesture, button) {
            (Gesture::Transform(_), _) => return self.transform_release(button),
            (&Gesture::Pressed { at }, Button::Left) => self.click(at),
            (&Gesture::Box { from, mode }, Button::Left) => self.finish_box(from, mode),
            _ => {}
        }
        Ok(())
    }

    fn lose_focus(&mut self) {
        self.cancel_gesture();
        self.input.buttons.clear();
        (self.input.view_drag, self.input.modifiers) = (None, Modifiers::default());
    }
}
