//! A value worked out from the scene, which may lag while the scene is in motion.
//!
//! What is cheap follows every change. What proved costly, such as the size of a city, waits for the gesture to end
//! and for a pause, so that reading it never slows the drag that is changing it.

use std::time::{Duration, Instant};

use egui::Ui;
use maquette_editor::Editor;
use maquette_scene::Revision;

const CHEAP: Duration = Duration::from_millis(2);
const PAUSE_SECONDS: f64 = 0.15;

#[derive(Default)]
pub(super) struct Lagging<Subject, Value> {
    value: Value,
    of: Option<(Subject, Revision)>,
    cost: Duration,
    /// The newest revision, and when it was first seen.
    newest: (Revision, f64),
}

impl<Subject: PartialEq, Value: Copy> Lagging<Subject, Value> {
    /// Shows nothing of a new `subject` until the next pause, for work that should not add to the cost of a click.
    pub(super) fn put_off(&mut self, ui: &Ui, subject: Subject, revision: Revision)
    where
        Value: Default,
    {
        if self.of.as_ref().is_none_or(|(of, _)| *of != subject) {
            let of = Some((subject, Revision::default()));
            *self = Self { value: Value::default(), of, cost: Duration::MAX, newest: (revision, ui.time()) };
        }
    }

    /// Another `subject` never waits.
    pub(super) fn get(&mut self, ui: &Ui, subject: Subject, editor: &Editor, work: impl FnOnce() -> Value) -> Value {
        let revision = editor.scene().revision();
        if self.newest.0 != revision {
            self.newest = (revision, ui.time());
        }
        let known = self.of.as_ref().filter(|(of, _)| *of == subject).map(|(_, revision)| *revision);
        let waited = ui.time() - self.newest.1;
        let lags = known.is_some_and(|known| known != revision) && self.cost > CHEAP;
        if lags && waited < PAUSE_SECONDS {
            ui.request_repaint_after_secs((PAUSE_SECONDS - waited) as f32);
        } else if known != Some(revision) && !(lags && editor.is_previewing()) {
            let start = Instant::now();
            (self.value, self.of) = (work(), Some((subject, revision)));
            self.cost = start.elapsed();
        }
        self.value
    }
}
