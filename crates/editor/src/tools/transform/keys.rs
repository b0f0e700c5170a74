//! The keys and buttons that work during a transform. They follow Blender.

use maquette_gizmo::{Handle, Operation};

use super::choose_operation;
use super::drag::TransformDrag;
use crate::context::Context;
use crate::input::navigate::begin_view_drag;
use crate::input::pick::click_through_handle;
use crate::refusal::Outcome;
use crate::tools::ToolResponse;
use crate::{Button, Chord, Key, KeyPress, Preset};

impl TransformDrag {
    pub(super) fn press_key(&mut self, context: &mut Context, press: KeyPress) -> Outcome<ToolResponse> {
        let modifiers = context.input.modifiers;
        if self.is_picking_base() {
            match press.key {
                Key::Escape => self.forget_base(context),
                Key::Enter | Key::Space => self.pick_base(context),
                _ => {}
            }
            return Ok(ToolResponse::Handled);
        }
        let manipulation = &mut self.manipulation;
        match (press.key, Chord::of(press, modifiers).key) {
            (_, Key::Enter | Key::Space) if !press.repeat => return self.confirm(context),
            (_, Key::Escape) => return Ok(self.abandon(context)),
            (_, Key::Tab) if modifiers.shift => context.session.settings.snap.enabled ^= !press.repeat,
            (_, Key::Tab) => manipulation.next_field(),
            (_, Key::Backspace) => manipulation.backspace(),
            (_, Key::NumpadDecimal) => _ = manipulation.type_character('.'),
            // Letters are typed by their meaning, so that `cm` and `pi` work on any layout.
            (Key::Char(typed), Key::Char(meant)) => {
                let is_taken = manipulation.type_character(if meant.is_alphabetic() { meant } else { typed });
                match meant {
                    _ if is_taken || press.repeat => {}
                    'x' | 'y' | 'z' => manipulation.cycle_lock(meant as usize - 'x' as usize, modifiers.shift),
                    'b' => self.start_picking_base(context),
                    'c' => manipulation.clear_lock(),
                    'g' => self.switch(context, Operation::Move),
                    'r' => self.switch(context, Operation::Rotate),
                    's' => self.switch(context, Operation::Scale),
                    _ => {}
                }
            }
            _ => {}
        }
        Ok(ToolResponse::Handled)
    }

    pub(super) fn press(&mut self, context: &mut Context, button: Button) -> Outcome<ToolResponse> {
        let wants_view = context.input.modifiers.alt || context.session.keymap.preset() == Preset::Industry;
        match button {
            Button::Left if self.is_picking_base() => self.pick_base(context),
            Button::Left => return self.confirm(context),
            Button::Right => return Ok(self.abandon(context)),
            Button::Middle if self.pressed.is_some() || wants_view => _ = begin_view_drag(context, button),
            Button::Middle => self.axis_pick = Some(context.unwrapped_pointer()),
        }
        Ok(ToolResponse::Handled)
    }

    pub(super) fn release(&mut self, context: &mut Context, button: Button) -> Outcome<ToolResponse> {
        match (button, self.pressed) {
            (Button::Middle, _) => self.axis_pick = None,
            (Button::Left, Some(handle)) if !self.has_moved && !self.manipulation.is_typing() => {
                context.document.cancel();
                click_through_handle(context, self.start_pointer, handle == Handle::Centre);
                return Ok(ToolResponse::Cancel);
            }
            (Button::Left, Some(_)) => return self.confirm(context),
            _ => {}
        }
        Ok(ToolResponse::Handled)
    }

    fn switch(&mut self, context: &mut Context, operation: Operation) {
        if operation != Operation::Move {
            self.forget_base(context);
        }
        self.manipulation.switch(operation);
        choose_operation(context, operation);
    }

    /// Cancels. Blender keeps a duplicate whose move is cancelled, so those who expect that are told.
    fn abandon(&self, context: &mut Context) -> ToolResponse {
        if context.session.is_interactive && self.duplicates {
            context.document.notify("No copy was made. To leave a copy in place, press Enter instead");
        }
        ToolResponse::Cancel
    }
}
