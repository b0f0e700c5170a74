//! Keeps the loaded environment in step with the active scene's lighting, and with its file on disk.

use maquette_formats::Stamp;
use maquette_renderer::Environment;
use maquette_scene::{EnvironmentSource, Lighting};

use super::report_error;
use crate::jobs::{Job, JobRunner};
use crate::message::Level;
use crate::picture::environment_of;
use crate::state::AppState;

/// The parts of a scene's lighting that its environment is made from.
#[derive(Default, PartialEq)]
struct EnvironmentKey {
    source: EnvironmentSource,
    time_of_day: Option<f64>,
}

impl EnvironmentKey {
    fn of(lighting: &Lighting) -> Self {
        let time_of_day = (lighting.environment == EnvironmentSource::Sky).then_some(lighting.time_of_day);
        Self { source: lighting.environment.clone(), time_of_day }
    }

    fn stamp(&self) -> Option<Stamp> {
        if let EnvironmentSource::File(path) = &self.source { Stamp::of(path) } else { None }
    }
}

#[derive(Default)]
pub(crate) struct EnvironmentLoader {
    /// The environment to draw with, or `None` for the built-in studio.
    pub(crate) loaded: Option<Environment>,
    key: EnvironmentKey,
    stamp: Option<Stamp>,
    is_stale: bool,
    job: Option<Job<Option<Environment>>>,
}

impl EnvironmentLoader {
    /// The environment, unless it is still being made.
    pub(super) fn ready(&self) -> Option<&Option<Environment>> {
        self.job.is_none().then_some(&self.loaded)
    }

    pub(super) fn check_disk(&mut self) {
        self.is_stale |= self.key.stamp() != self.stamp;
    }

    /// Takes in a finished environment, and starts on the next. Returns whether anything changed.
    pub(super) fn poll(&mut self, state: &mut AppState, runner: &JobRunner) -> bool {
        let finished = Job::take_finished(&mut self.job);
        let has_changed = finished.is_some();
        if let Some(result) = finished {
            self.loaded = result.unwrap_or_else(|error| {
                report_error(state, Level::Warning, &error, "The built-in studio is shown instead.");
                None
            });
        }
        // One at a time, so that dragging the time of day shows each sky that there is time to make.
        let lighting = state.editor.scene().lighting();
        if self.job.is_none() && (self.is_stale || EnvironmentKey::of(lighting) != self.key) {
            self.key = EnvironmentKey::of(lighting);
            self.stamp = self.key.stamp();
            self.is_stale = false;
            let lighting = lighting.clone();
            self.job = Some(runner.spawn(move |_| environment_of(&lighting)));
        }
        has_changed
    }
}
