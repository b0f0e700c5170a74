//! Keeps the loaded environment in step with the preference that names it.

use std::path::PathBuf;

use maquette_renderer::Environment;

use super::report_error;
use crate::jobs::{Job, JobRunner};
use crate::message::Level;
use crate::picture::load_environment;
use crate::state::AppState;

#[derive(Default)]
pub(crate) struct EnvironmentLoader {
    /// `None` for the built-in studio.
    pub(crate) loaded: Option<Environment>,
    path: Option<PathBuf>,
    job: Option<Job<Environment>>,
}

impl EnvironmentLoader {
    /// Returns whether anything changed.
    pub(super) fn poll(&mut self, state: &mut AppState, runner: &JobRunner) -> bool {
        let wanted = &mut state.preferences.lighting.environment;
        if *wanted != self.path {
            self.path.clone_from(wanted);
            self.job = wanted.clone().map(|path| runner.spawn(move |_| load_environment(&path)));
            return self.loaded.take_if(|_| wanted.is_none()).is_some();
        }
        match Job::take_finished(&mut self.job) {
            Some(Ok(environment)) => self.loaded = Some(environment),
            Some(Err(error)) => {
                *wanted = None;
                *self = Self::default();
                report_error(state, Level::Error, &error, "The built-in studio is used instead.");
            }
            None => return false,
        }
        true
    }
}
