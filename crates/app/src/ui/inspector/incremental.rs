//! A value that is computed from the scene in steps, one a frame, so that no click waits for a pass over a large scene.
//!
//! A value that takes one step follows every change. One that takes more waits for the gesture to end and for a pause,
//! so that computing it never slows the drag that is changing it.

use egui::Ui;
use maquette_editor::Editor;
use maquette_scene::{NodeId, Revision};

/// The number of nodes that one step handles, which takes about a millisecond.
pub(super) const NODES_PER_STEP: usize = 10_000;
const PAUSE_SECONDS: f64 = 0.15;

#[derive(Default)]
pub(super) struct Incremental<Key, Value> {
    /// What the value is computed for.
    key: Option<Key>,
    revision: Revision,
    /// The last value that was finished for this key, or else the default.
    value: Value,
    /// The next value so far, and how many steps it has had.
    unfinished: Option<(Value, usize)>,
    takes_several_steps: bool,
    changed_at: f64,
}

impl<Key: PartialEq + Default, Value: Default> Incremental<Key, Value> {
    pub(super) fn value(&self) -> &Value {
        &self.value
    }

    pub(super) fn is_up_to_date(&self) -> bool {
        self.unfinished.is_none()
    }

    /// Takes one step, starting again if `key` or `revision` is new. `step` is given the value so far and the step's
    /// number, and returns whether that was the last.
    pub(super) fn update(
        &mut self,
        ui: &Ui,
        editor: &Editor,
        (key, revision): (Key, Revision),
        step: impl FnOnce(&mut Value, usize) -> bool,
    ) {
        if self.key.as_ref() != Some(&key) {
            *self = Self { key: Some(key), revision, unfinished: Some(Default::default()), ..Self::default() };
        } else if self.revision != revision {
            self.revision = revision;
            self.changed_at = ui.time();
            self.unfinished = Some(Default::default());
        }
        let Some((value, steps)) = &mut self.unfinished else { return };
        if self.takes_several_steps && *steps == 0 {
            let pause_left = self.changed_at + PAUSE_SECONDS - ui.time();
            if pause_left > 0.0 {
                return ui.request_repaint_after_secs(pause_left as f32);
            } else if editor.is_previewing() {
                return;
            }
        }
        let finished = step(value, *steps);
        self.takes_several_steps = !finished || *steps > 0;
        *steps += 1;
        if finished {
            self.value = std::mem::take(value);
            self.unfinished = None;
        } else {
            ui.request_repaint();
        }
    }
}

/// The nodes that one step handles, and whether they are the last.
pub(super) fn chunk(nodes: &[NodeId], step: usize) -> (&[NodeId], bool) {
    (nodes.chunks(NODES_PER_STEP).nth(step).unwrap_or_default(), (step + 1) * NODES_PER_STEP >= nodes.len())
}
