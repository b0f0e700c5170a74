//! A value worked out from the scene in steps, one a frame, so that no click has to wait for a pass over a city.
//!
//! What takes one step follows every change. What takes more waits for the gesture to end and for a pause, so that
//! reading it never slows the drag that is changing it.

use egui::Ui;
use maquette_editor::Editor;
use maquette_scene::{NodeId, Revision};

/// About a millisecond's worth.
pub(super) const NODES_PER_STEP: usize = 10_000;
const PAUSE_SECONDS: f64 = 0.15;

#[derive(Default)]
pub(super) struct Lagging<Subject, Value> {
    subject: Option<Subject>,
    revision: Revision,
    /// The last that was finished for this subject, or else the default.
    value: Value,
    /// The next value so far, and how many steps it has had.
    unfinished: Option<(Value, usize)>,
    takes_several_steps: bool,
    changed_at: f64,
}

impl<Subject: PartialEq + Default, Value: Default> Lagging<Subject, Value> {
    pub(super) fn value(&self) -> &Value {
        &self.value
    }

    pub(super) fn is_up_to_date(&self) -> bool {
        self.unfinished.is_none()
    }

    /// Starts again if `subject` or `revision` is new. `step` is given the value so far and the step's number, and
    /// returns whether that was the last.
    pub(super) fn update(
        &mut self,
        ui: &Ui,
        editor: &Editor,
        (subject, revision): (Subject, Revision),
        step: impl FnOnce(&mut Value, usize) -> bool,
    ) {
        if self.subject.as_ref() != Some(&subject) {
            *self = Self { subject: Some(subject), revision, unfinished: Some(Default::default()), ..Self::default() };
        } else if self.revision != revision {
            (self.revision, self.changed_at, self.unfinished) = (revision, ui.time(), Some(Default::default()));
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
            (self.value, self.unfinished) = (std::mem::take(value), None);
        } else {
            ui.request_repaint();
        }
    }
}

/// A step's share of `nodes`, and whether it is the last.
pub(super) fn share(nodes: &[NodeId], step: usize) -> (&[NodeId], bool) {
    (nodes.chunks(NODES_PER_STEP).nth(step).unwrap_or_default(), (step + 1) * NODES_PER_STEP >= nodes.len())
}
