//! The keys and buttons that work during a transform. They follow Blender.

use maquette_gizmo::{Handle, Operation};

use crate::refusal::Outcome;
use crate::{Button, Chord, Editor, Key, KeyPress, Preset};

impl Editor {
    pub(super) fn transform_key(&mut self, press: KeyPress) -> Outcome {
        let modifiers = self.input.modifiers;
        let meaning = Chord::of(press, modifiers).key;
        let Some(gesture) = self.transform_gesture_mut() else { return Ok(()) };
        let manipulation = &mut gesture.manipulation;
        let mut tool = None;
        match (press.key, meaning) {
            (_, Key::Enter | Key::Space) if !press.repeat => return self.confirm_transform(),
            (_, Key::Escape) => self.abandon_transform(),
            (_, Key::Tab) if modifiers.shift => self.settings.snap.enabled ^= !press.repeat,
            (_, Key::Tab) => manipulation.next_field(),
            (_, Key::Backspace) => manipulation.backspace(),
            (_, Key::NumpadDecimal) => _ = manipulation.type_character('.'),
            // Letters are typed by their meaning, so that `cm` and `pi` work on any layout.
            (Key::Char(typed), Key::Char(meant)) => {
                let is_taken = manipulation.type_character(if meant.is_alphabetic() { meant } else { typed });
                match meant {
                    _ if is_taken || press.repeat => {}
                    'x' | 'y' | 'z' => manipulation.cycle_lock(meant as usize - 'x' as usize, modifiers.shift),
                    'c' => manipulation.clear_lock(),
                    'g' => tool = Some(Operation::Move),
                    'r' => tool = Some(Operation::Rotate),
                    's' => tool = Some(Operation::Scale),
                    _ => {}
                }
            }
            _ => {}
        }
        if let Some((tool, gesture)) = tool.zip(self.transform_gesture_mut()) {
            gesture.manipulation.switch(tool);
            self.settings.tool = tool;
        }
        self.refresh_gesture();
        Ok(())
    }

    pub(super) fn transform_press(&mut self, button: Button) -> Outcome {
        let (pointer, wants_view) =
            (self.unwrapped_pointer(), self.input.modifiers.alt || self.keymap.preset() == Preset::Industry);
        let Some(gesture) = self.transform_gesture_mut() else { return Ok(()) };
        match button {
            Button::Left => return self.confirm_transform(),
            Button::Right => self.abandon_transform(),
            Button::Middle if gesture.pressed.is_some() || wants_view => _ = self.begin_view_drag(button),
            Button::Middle => gesture.axis_pick = Some(pointer),
        }
        self.refresh_gesture();
        Ok(())
    }

    /// Blender keeps a duplicate whose move is cancelled, so those who expect that are told.
    fn abandon_transform(&mut self) {
        if self.is_interactive && self.transform_gesture().is_some_and(|gesture| gesture.duplicates) {
            self.notify("No copy was made. To leave a copy in place, press Enter instead");
        }
        self.cancel_gesture();
    }

    pub(super) fn transform_release(&mut self, button: Button) -> Outcome {
        let Some(gesture) = self.transform_gesture_mut() else { return Ok(()) };
        match (button, gesture.pressed) {
            (Button::Middle, _) => gesture.axis_pick = None,
            (Button::Left, Some(handle)) if !gesture.has_moved && !gesture.manipulation.is_typing() => {
                let at = gesture.start_pointer;
                self.cancel_gesture();
                self.click_through_handle(at, handle == Handle::Centre);
            }
            (Button::Left, Some(_)) => return self.confirm_transform(),
            _ => {}
        }
        self.refresh_gesture();
        Ok(())
    }
}
