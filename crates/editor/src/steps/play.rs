//! Carrying steps out.

use std::collections::HashMap;

use maquette_scene::NodeId;

use super::{Action, Step};
use crate::commands::is_passive;
use crate::refusal::{Outcome, Refusal};
use crate::{Chord, Editor, Event, Key, KeyPress, Modifiers, SelectMode};

/// How long a key in a `keys` step is held, which matters only in flight.
const KEY_SECONDS: f64 = 0.1;

impl Editor {
    /// Carries out a step. What needs files comes out as an [`crate::Effect::Request`], to be served before the next.
    pub fn step(&mut self, step: &Step) -> Result<(), Refusal> {
        match &step.0 {
            Action::Select(names) => {
                self.require_no_gesture()?;
                let nodes = self.find_nodes(names)?;
                self.select(&nodes, SelectMode::Replace);
            }
            Action::Keys(chords) => chords.iter().try_for_each(|&chord| self.tap(chord))?,
            Action::Events(events) => events.iter().try_for_each(|&event| self.try_handle(event))?,
            Action::Release => {
                if let Some(button) = self.input.last_button_down() {
                    self.try_handle(Event::Button { button, pressed: false })?;
                }
            }
            Action::Camera { eye, target, projection } => {
                self.camera_controller().look_at(*eye, *target, *projection);
                self.follow_camera();
            }
            Action::Snap { mode, metres } => {
                let snap = &mut self.settings.snap;
                snap.enabled = mode.is_some();
                snap.mode = mode.unwrap_or(snap.mode);
                snap.step = metres.unwrap_or(snap.step);
                self.refresh_gesture();
            }
            Action::Run(id, words) => {
                // A command would cancel the gesture, which in a script would hide a mistake.
                if !is_passive(id) {
                    self.require_no_gesture()?;
                }
                self.run(id, &words.iter().map(String::as_str).collect::<Vec<_>>())?;
            }
        }
        self.refresh_hover();
        Ok(())
    }

    fn tap(&mut self, chord: Chord) -> Outcome {
        let (held, own) = (self.input.modifiers, chord.modifiers);
        let both = Modifiers { ctrl: held.ctrl || own.ctrl, shift: held.shift || own.shift, alt: held.alt || own.alt };
        let position = if let Key::Char(character) = chord.key { Some(character) } else { None };
        self.try_handle(Event::Modifiers(both))?;
        let outcome = self.try_handle(Event::Key(KeyPress { key: chord.key, position, repeat: false }));
        if let Some(position) = position {
            self.advance_flight(KEY_SECONDS);
            self.try_handle(Event::KeyUp { position })?;
        }
        self.try_handle(Event::Modifiers(held)).and(outcome)
    }

    /// Each word is a unique name, or `@N` for node N of the first asset.
    fn find_nodes(&self, words: &[String]) -> Outcome<Vec<NodeId>> {
        let scene = &self.scene;
        let index_of = |word: &str| word.strip_prefix('@')?.parse::<u32>().ok();
        let names = words.iter().filter(|word| index_of(word).is_none());
        let mut named: HashMap<&str, Vec<NodeId>> = names.map(|name| (name.as_str(), Vec::new())).collect();
        if !named.is_empty() {
            for id in scene.walk() {
                if let Some(ids) = scene[id].name().and_then(|name| named.get_mut(name)) {
                    ids.push(id);
                }
            }
        }
        let first_asset = scene.primary().or_else(|| scene.placements().next().map(|(id, _)| id));
        let find = |word: &String| match (index_of(word), named.get(word.as_str()).map_or(&[][..], Vec::as_slice)) {
            (Some(index), _) => (first_asset.and_then(|placement| scene.placed_node(placement, index)))
                .filter(|&id| scene.is_shown(id))
                .ok_or_else(|| Refusal::new(format!("the shown scene has no node {word}"))),
            (None, &[id]) => Ok(id),
            (None, []) => Err(Refusal::new(format!("no node is named \"{word}\""))),
            (None, several) => {
                Err(Refusal::new(format!("{} nodes are named \"{word}\"; use @N for one", several.len())))
            }
        };
        words.iter().map(find).collect()
    }
}
