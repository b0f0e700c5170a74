//! Routes events: to a flight or a modal tool first, then to navigation, the chosen tool, selection and the keymap.

use glam::DVec2;

use super::Editor;
use crate::commands::{find, is_passive};
use crate::input::{fly, hover, models, navigate, pick, pointer};
use crate::last_operation::{place_cursor, settle_proposal};
use crate::refusal::Outcome;
use crate::tools::select::PendingClick;
use crate::tools::{HandleId, InputMode, ToolEvent, measure};
use crate::view::pilot;
use crate::{Button, Event, Key, KeyPress, Modifiers, Preset};

impl Editor {
    /// Takes one event. A refusal becomes a notice.
    pub fn handle(&mut self, event: Event) {
        if let Err(refusal) = self.try_handle(event) {
            self.context.document.notify(refusal.as_sentence());
        }
    }

    /// Whether a gesture or a drag of the view is under way. It should get every key and pointer event.
    pub fn is_busy(&self) -> bool {
        self.context.is_busy()
    }

    pub(crate) fn try_handle(&mut self, event: Event) -> Outcome {
        // These are frequent and mostly change nothing, so they skip the work that follows other events.
        match event {
            Event::Modifiers(modifiers) if modifiers == self.context.input.modifiers => return Ok(()),
            Event::KeyUp { position } => return self.release_key(position),
            _ => {}
        }
        let was_bound = self.context.is_bound_to_viewport();
        if matches!(event, Event::Button { .. } | Event::Wheel(_) | Event::Scroll(_) | Event::Pinch(_)) {
            pointer::activate_viewport_under_pointer(&mut self.context);
        }
        let outcome = self.route(event);
        if was_bound {
            pointer::activate_viewport_under_pointer(&mut self.context);
        }
        self.finish_event();
        outcome
    }

    /// Brings the tools, the pointer's capture and the hover up to date after an event or a command.
    pub(crate) fn finish_event(&mut self) {
        let context = &mut self.context;
        self.tools.sync(context);
        pilot::follow_view(context, 0.0);
        self.tools.follow_camera(context);
        // In a window many events come in one frame, so the preview waits for `advance`.
        if !context.session.is_interactive {
            self.tools.update(context);
        }
        hover::refresh_hover(context, &self.tools);
    }

    fn route(&mut self, event: Event) -> Outcome {
        let is_sane = |values: DVec2| values.abs().cmplt(DVec2::splat(1e16)).all();
        let context = &mut self.context;
        match event {
            Event::Key(press) => self.press_key(press)?,
            Event::Modifiers(modifiers) => self.set_modifiers(modifiers)?,
            Event::PointerMoved(position) if is_sane(position) => self.move_pointer(position, true)?,
            Event::PointerMovedOutside(position) if is_sane(position) => self.move_pointer(position, false)?,
            Event::PointerLeft => context.input.pointer.is_inside = false,
            Event::Button { button, pressed: true } => self.press(button)?,
            Event::Button { button, pressed: false } => self.release(button)?,
            Event::Wheel(lines) if lines.is_finite() => self.turn_wheel(lines)?,
            Event::Scroll(travel) if is_sane(travel) => navigate::scroll(context, travel),
            Event::Pinch(growth) if growth.is_finite() => {
                navigate::zoom_at_pointer(context, (-growth.clamp(-2.0, 2.0)).exp());
            }
            Event::Resized(size) if is_sane(size) => context.viewports.resize(size),
            Event::FocusLost => self.lose_focus(),
            _ => {}
        }
        Ok(())
    }

    /// Sends an event to the tools, and says whether one took it.
    fn send(&mut self, event: ToolEvent) -> Outcome<bool> {
        self.tools.send(&mut self.context, event)
    }

    fn press_key(&mut self, press: KeyPress) -> Outcome {
        if fly::is_flying(&self.context) {
            fly::flight_key(&mut self.context, press);
            return Ok(());
        }
        let is_industry = self.context.session.keymap.preset() == Preset::Industry;
        if is_industry && press.position == Some('v') && !self.context.input.modifiers.ctrl {
            self.context.input.is_vertex_key_held = true;
        }
        if self.send(ToolEvent::Key(press))? {
            return Ok(());
        }
        let context = &mut self.context;
        match (context.input.modal, press.key) {
            (None, Key::Enter | Key::Escape) if settle_proposal(context, press.key == Key::Enter)? => {}
            (None, Key::Escape) if context.document.measurement.is_none() => models::leave(context),
            (None, Key::Escape) => measure::clear(&mut context.document),
            (Some(_), Key::Escape) => self.tools.cancel(context),
            (modal @ (None | Some(InputMode::Clicks)), _) => {
                let may_run =
                    |id: &&str| modal.is_none() || is_passive(id) || self.tools.current().yields_to_commands();
                if let Some(id) = context.session.keymap.resolve(press, context.input.modifiers).filter(may_run)
                    && (!press.repeat || find(id)?.repeats)
                {
                    self.execute(id, &[])?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn release_key(&mut self, position: char) -> Outcome {
        fly::steer_flight(&mut self.context, position, false);
        if position != 'v' || !std::mem::take(&mut self.context.input.is_vertex_key_held) {
            return Ok(());
        }
        let outcome = self.send(ToolEvent::SettingsChanged).map(drop);
        self.finish_event();
        outcome
    }

    fn set_modifiers(&mut self, modifiers: Modifiers) -> Outcome {
        self.context.input.modifiers = modifiers;
        self.send(ToolEvent::SettingsChanged).map(drop)
    }

    fn move_pointer(&mut self, position: DVec2, is_inside: bool) -> Outcome {
        let context = &mut self.context;
        let travel = pointer::track_pointer(context, position);
        context.input.pointer.is_inside = is_inside;
        pointer::activate_viewport_under_pointer(context);
        let drags_view = context.input.view_drag.is_some();
        navigate::drag_view(context, travel);
        self.send(if drags_view { ToolEvent::ViewMoved } else { ToolEvent::PointerMoved }).map(drop)
    }

    fn turn_wheel(&mut self, lines: f64) -> Outcome {
        if !self.send(ToolEvent::Wheel(lines))? {
            navigate::turn_wheel(&mut self.context, lines);
        }
        Ok(())
    }

    fn press(&mut self, button: Button) -> Outcome {
        let context = &mut self.context;
        context.input.set_button(button, true);
        if context.input.view_drag.is_some() {
            navigate::press_during_view_drag(context, button);
            return Ok(());
        }
        let modal = context.input.modal;
        // Alt with a press on a grip belongs to its tool.
        let is_on_grip =
            button == Button::Left && matches!(context.viewports.active().hover.handle, Some(HandleId::Grip(..)));
        let may_navigate =
            modal.is_none() && !is_on_grip || modal == Some(InputMode::Clicks) && button != Button::Right;
        if may_navigate && navigate::begin_view_drag(context, button) || self.send(ToolEvent::Press(button))? {
            return Ok(());
        }
        let context = &mut self.context;
        let at = context.pointer();
        match (modal, button) {
            (None, Button::Left) => context.start_tool(PendingClick { at })?,
            (None, _) => {
                let point = pick::surface_under(context, at);
                place_cursor(context, point)?;
            }
            (Some(_), Button::Right) => self.tools.cancel(context),
            _ => {}
        }
        Ok(())
    }

    fn release(&mut self, button: Button) -> Outcome {
        let context = &mut self.context;
        context.input.set_button(button, false);
        if let Some(drag) = context.input.view_drag.as_ref().filter(|drag| drag.button == Some(button)) {
            // Alt with a drag moves the view, but Alt with a click is the tool's.
            let is_click = button == Button::Left && drag.is_still();
            navigate::release_view_drag(context, button)?;
            self.send(ToolEvent::ViewMoved)?;
            if !is_click {
                return Ok(());
            }
        }
        self.send(ToolEvent::Release(button)).map(drop)
    }

    fn lose_focus(&mut self) {
        self.tools.cancel(&mut self.context);
        self.context.input.release_all();
    }
}
