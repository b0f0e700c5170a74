//! Carrying steps out.

use super::find_nodes::find_nodes;
use super::{Step, StepAction};
use crate::commands::is_passive;
use crate::input::fly::advance_flight;
use crate::refusal::{Outcome, Refusal};
use crate::tools::ToolEvent;
use crate::{Chord, Editor, Event, Key, KeyPress, Modifiers, SelectMode};

/// How long a key in a `keys` step is held, which matters only in flight.
const KEY_SECONDS: f64 = 0.1;

impl Editor {
    /// Carries out a step. What needs files comes out as an [`crate::Effect::Request`], to be served before the next.
    pub fn step(&mut self, step: &Step) -> Result<(), Refusal> {
        match &step.0 {
            StepAction::Select(names) => {
                self.context.require_no_gesture()?;
                let nodes = find_nodes(self.scene(), names)?;
                self.select(&nodes, SelectMode::Replace);
            }
            StepAction::Keys(chords) => return chords.iter().try_for_each(|&chord| self.tap(chord)),
            StepAction::Events(events) => return events.iter().try_for_each(|&event| self.try_handle(event)),
            StepAction::Release => {
                if let Some(button) = self.context.input.last_button_down() {
                    self.try_handle(Event::Button { button, pressed: false })?;
                }
            }
            StepAction::Camera { eye, target, projection } => {
                self.context.camera_controller().look_at(*eye, *target, *projection);
            }
            StepAction::Snap { modes, metres } => {
                let snap = &mut self.context.session.settings.snap;
                snap.enabled = !modes.is_empty();
                snap.set_modes(modes);
                snap.step = metres.unwrap_or(snap.step);
                self.tools.send(&mut self.context, ToolEvent::SettingsChanged)?;
            }
            StepAction::Run(id, words) => {
                // A command would cancel the gesture, which in a script would hide a mistake.
                if !is_passive(id) {
                    self.context.require_no_gesture()?;
                }
                self.run(id, &words.iter().map(String::as_str).collect::<Vec<_>>())?;
            }
        }
        self.finish_event();
        Ok(())
    }

    fn tap(&mut self, chord: Chord) -> Outcome {
        let held = self.context.input.modifiers;
        let own = chord.modifiers;
        let both = Modifiers { ctrl: held.ctrl || own.ctrl, shift: held.shift || own.shift, alt: held.alt || own.alt };
        let position = if let Key::Char(character) = chord.key { Some(character) } else { None };
        self.try_handle(Event::Modifiers(both))?;
        let outcome = self.try_handle(Event::Key(KeyPress { key: chord.key, position, repeat: false }));
        if let Some(position) = position {
            advance_flight(&mut self.context, KEY_SECONDS);
            self.try_handle(Event::KeyUp { position })?;
        }
        self.try_handle(Event::Modifiers(held)).and(outcome)
    }
}
