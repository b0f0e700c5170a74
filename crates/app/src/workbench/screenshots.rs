//! Writes pictures of the viewport off the UI thread.

use std::path::PathBuf;

use anyhow::Result;
use maquette_scene::Pixels;

use super::report_error;
use crate::jobs::{Job, JobRunner};
use crate::message::Level;
use crate::paths::file_name;
use crate::picture::write_png;
use crate::state::AppState;

#[derive(Default)]
pub(super) struct ScreenshotWriter {
    /// The viewport as it was when the screenshot was asked for, while its path is being chosen.
    pixels: Option<Result<Pixels>>,
    jobs: Vec<Job<PathBuf>>,
}

impl ScreenshotWriter {
    pub(super) fn hold(&mut self, pixels: Result<Pixels>) {
        self.pixels = Some(pixels);
    }

    pub(super) fn write(&mut self, path: PathBuf, runner: &JobRunner) {
        if let Some(pixels) = self.pixels.take() {
            self.jobs.push(runner.spawn(|_| write_png(&path, pixels?).map(|()| path)));
        }
    }

    /// Reports the writes that have ended, and returns whether there were any.
    pub(super) fn poll(&mut self, state: &mut AppState) -> bool {
        let count = self.jobs.len();
        for job in self.jobs.extract_if(.., Job::is_finished) {
            match job.wait() {
                Ok(path) => state.notify(Level::Info, format!("Saved {}", file_name(&path))),
                Err(error) => report_error(state, Level::Error, &error, ""),
            }
        }
        self.jobs.len() < count
    }

    pub(super) fn wait(&mut self) {
        self.jobs.drain(..).for_each(|job| drop(job.wait()));
    }
}
