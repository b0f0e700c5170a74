//! Loads the settings into the state, and writes them back off the UI thread soon after they change.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::config_files::ConfigFiles;
use crate::config::Write;
use crate::jobs::{Job, JobRunner};
use crate::message::{self, Level};
use crate::state::AppState;

/// Settings are compared this long after an event, so that dragging a slider writes them seldom.
const DELAY: Duration = Duration::from_secs(2);

pub(crate) struct SettingsWriter {
    pub(crate) config: ConfigFiles,
    pub(super) due: Option<Instant>,
    job: Option<Job<()>>,
    /// The last warning that was given. A full disk fails every write the same way, and once is enough to say so.
    last_warning: Option<String>,
}

impl SettingsWriter {
    pub(super) fn load(folder: &Path, state: &mut AppState) -> Self {
        Self { config: ConfigFiles::load(folder, state), due: None, job: None, last_warning: None }
    }

    /// Notes that the artist did something, which may have changed a setting.
    pub(crate) fn schedule(&mut self) {
        self.due.get_or_insert_with(|| Instant::now() + DELAY);
    }

    /// Starts the writes that are due. Returns whether it added a notice of a failed one.
    pub(super) fn poll(&mut self, now: Instant, state: &mut AppState, runner: &JobRunner) -> bool {
        let failure = Job::take_finished(&mut self.job).and_then(Result::err).map(|error| message::of_error(&error));
        if self.due.take_if(|due| *due <= now).is_some() {
            if self.job.is_some() {
                // One job at a time keeps the writes in order.
                self.schedule();
            } else {
                let writes = self.config.changes(state);
                self.job = (!writes.is_empty()).then(|| runner.spawn(|_| write_all(writes)));
            }
        }
        let Some(warning) = failure.filter(|warning| self.last_warning.as_ref() != Some(warning)) else { return false };
        state.notify(Level::Warning, self.last_warning.insert(warning).as_str());
        true
    }

    pub(super) fn save_now(&mut self, state: &AppState) {
        let earlier = self.job.take().map_or(Ok(()), Job::wait);
        if let Err(error) = write_all(self.config.changes(state)).and(earlier) {
            message::report("maquette", &message::of_error(&error));
        }
    }
}

/// Runs the writes and returns the first error. One file that fails does not stop the others.
fn write_all(writes: Vec<Write>) -> Result<()> {
    let results: Vec<Result<()>> = writes.into_iter().map(Write::run).collect();
    results.into_iter().collect()
}
