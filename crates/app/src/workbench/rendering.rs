//! Draws the render window's pictures and measures the exposure, off the UI thread and on a device of their own.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::Result;
use maquette_renderer::Environment;
use maquette_scene::{Pixels, Revision};

use super::report_error;
use crate::jobs::{Job, JobRunner, Waker};
use crate::message::{self, Level};
use crate::paths::file_name;
use crate::picture::{
    ExposureMeter, Look, Offscreen, Overlays, Picture, PictureWriter, RenderOptions, Sequence, Shot, ShotObserver,
    write_picture,
};
use crate::state::{AppState, RenderStatus, TabId};

/// How often progress is shown.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);
/// The time left is guessed once this much is done.
const MIN_FRACTION_FOR_ESTIMATE: f32 = 0.02;

/// All that a picture depends on, besides the view, which cannot move while the render window is open.
#[derive(PartialEq)]
struct RenderInputs {
    options: RenderOptions,
    scene: Revision,
    environment: Option<Environment>,
}

struct RunningRender {
    job: Job<(Offscreen, Vec<String>)>,
    pictures: mpsc::Receiver<Picture>,
    started: Instant,
    /// The file that a sequence goes to.
    output: Option<PathBuf>,
    is_stopping: bool,
}

#[derive(Default)]
pub(super) struct RenderJobs {
    running: Option<RunningRender>,
    /// The renderer. It is kept between pictures, so that a changed option does not upload the scene again.
    offscreen: Option<Offscreen>,
    drawn: Option<RenderInputs>,
    /// A sequence to write once the running job has ended.
    wanted_output: Option<PathBuf>,
    writes: Vec<Job<PathBuf>>,
    exposure: Option<Job<f64>>,
    /// The tab whose exposure is being measured. The result is dropped if another is active by then, or the scene
    /// has been left.
    exposure_tab: Option<TabId>,
}

impl RenderJobs {
    /// Saves the still that is shown, or renders the sequence to files.
    pub(super) fn save(&mut self, path: PathBuf, state: &AppState, runner: &JobRunner) {
        if state.render.options.sequence != Sequence::Still {
            self.wanted_output = Some(path);
            self.stop();
        } else if let Some(picture) = state.render.picture.clone() {
            self.writes.push(runner.spawn(move |_| write_picture(&path, &picture).map(|()| path)));
        }
    }

    pub(super) fn stop(&mut self) {
        if let Some(running) = &mut self.running {
            running.is_stopping = true;
            running.job.progress.cancel();
        }
    }

    pub(super) fn measure_exposure(&mut self, state: &AppState, environment: Option<Environment>, runner: &JobRunner) {
        if self.exposure.is_none() {
            let look = Look::new(state.preferences.quality, environment, Overlays::Hidden);
            let meter = ExposureMeter::new(&state.editor, &look);
            self.exposure_tab = Some(state.active_tab);
            self.exposure = Some(runner.spawn(|_| meter.measure(&mut Offscreen::new()?)));
        }
    }

    #[cfg(test)]
    pub(super) fn is_measuring(&self) -> bool {
        self.exposure.is_some()
    }

    /// Drops the exposure that is being measured for a tab, whose scene has been left.
    pub(super) fn forget_exposure(&mut self, tab: TabId) {
        self.exposure_tab.take_if(|measured| *measured == tab);
    }

    /// Takes in finished work, and starts a picture if one is due. `environment` is `None` while it is being loaded.
    /// Returns whether anything changed.
    pub(super) fn poll(
        &mut self,
        state: &mut AppState,
        environment: Option<&Option<Environment>>,
        runner: &JobRunner,
    ) -> bool {
        let before = state.render.status.clone();
        let has_news = self.poll_small_jobs(state) | self.poll_running(state);
        let is_saving = self.running.as_ref().is_some_and(|running| running.output.is_some());
        if !state.render.is_open {
            self.stop();
            self.offscreen = None;
            self.drawn = None;
            self.wanted_output = None;
            state.render.picture = None;
        } else if let Some(environment) = environment.filter(|_| !is_saving && !state.editor.is_previewing()) {
            self.start_if_stale(state, environment, runner);
        }
        has_news || state.render.status != before
    }

    pub(super) fn next_deadline(&self) -> Option<Instant> {
        self.running.as_ref().map(|_| Instant::now() + PROGRESS_INTERVAL)
    }

    /// Waits for every job, since drivers crash when the process exits under them.
    pub(super) fn finish(&mut self) {
        self.stop();
        drop(self.running.take().map(|running| running.job.wait()));
        drop(self.exposure.take().map(Job::wait));
        self.writes.drain(..).for_each(|job| drop(job.wait()));
    }

    fn poll_small_jobs(&mut self, state: &mut AppState) -> bool {
        let mut has_news = false;
        for job in self.writes.extract_if(.., Job::is_finished) {
            has_news = true;
            // The render window covers the notices, so it says this too.
            let written = job.wait();
            if self.running.is_none() {
                state.render.status = match &written {
                    Ok(path) => RenderStatus::Saved(file_name(path)),
                    Err(error) => RenderStatus::Failed(message::of_error(error)),
                };
            }
            match written {
                Ok(path) => state.notify(Level::Info, format!("Saved {}", file_name(&path))),
                Err(error) => report_error(state, Level::Error, &error, ""),
            }
        }
        let is_free = !state.editor.is_busy() && !state.editor.is_previewing();
        if is_free
            && let Some(measured) = Job::take_finished(&mut self.exposure)
            && self.exposure_tab == Some(state.active_tab)
        {
            has_news = true;
            if let Err(error) = measured.and_then(|stops| ExposureMeter::apply(stops, &mut state.editor)) {
                report_error(state, Level::Error, &error, "");
            }
        }
        has_news
    }

    fn poll_running(&mut self, state: &mut AppState) -> bool {
        let Some(running) = &mut self.running else { return false };
        let is_finished = running.job.is_finished();
        let picture = running.pictures.try_iter().last().map(Arc::new);
        let has_picture = picture.is_some();
        state.render.picture = picture.or(state.render.picture.take());
        let elapsed = running.started.elapsed();
        let Some(RunningRender { job, output, is_stopping, .. }) = self.running.take_if(|_| is_finished) else {
            state.render.status = self.running.as_ref().map(|running| running.status(elapsed)).unwrap_or_default();
            return has_picture;
        };
        state.render.status = match job.wait() {
            Ok((offscreen, notices)) => {
                self.offscreen = Some(offscreen);
                notices.into_iter().for_each(|text| state.notify(Level::Warning, text));
                if let Some(path) = output.filter(|_| !is_stopping) {
                    state.notify(Level::Info, format!("Saved {}", file_name(&path)));
                }
                if is_stopping { RenderStatus::Stopped } else { RenderStatus::Done(elapsed) }
            }
            Err(error) => RenderStatus::Failed(message::of_error(&error)),
        };
        true
    }

    fn start_if_stale(&mut self, state: &mut AppState, environment: &Option<Environment>, runner: &JobRunner) {
        // The preview of a sequence is a still, so the sequence's own options do not start it again.
        let defaults = RenderOptions::default();
        let options = RenderOptions {
            sequence: defaults.sequence,
            frames_per_second: defaults.frames_per_second,
            ..state.render.options.clone()
        };
        let inputs = RenderInputs { options, scene: state.editor.scene().revision(), environment: environment.clone() };
        if self.drawn.as_ref() == Some(&inputs) && self.wanted_output.is_none() {
            return;
        }
        if self.running.is_some() {
            return self.stop();
        }
        let output = self.wanted_output.take();
        let options = if output.is_some() { state.render.options.clone() } else { inputs.options.clone() };
        let look = Look::new(state.preferences.quality, environment.clone(), Overlays::Hidden);
        self.drawn = Some(inputs);
        let started = Shot::new(&state.editor, &look, &options).and_then(|shot| self.start(shot, output, runner));
        state.render.status = match started {
            Ok(running) => self.running.insert(running).status(Duration::ZERO),
            Err(error) => RenderStatus::Failed(message::of_error(&error)),
        };
    }

    fn start(&mut self, shot: Shot, output: Option<PathBuf>, runner: &JobRunner) -> Result<RunningRender> {
        let writer = output.as_deref().map(|path| PictureWriter::new(path, &shot.plan())).transpose()?;
        let (sender, pictures) = mpsc::channel();
        let is_transparent = shot.plan().is_transparent;
        let mut observer = WindowObserver { sender, waker: runner.waker.clone(), writer, is_transparent };
        let offscreen = self.offscreen.take();
        let job = runner.spawn(move |progress| {
            let mut offscreen = offscreen.map_or_else(Offscreen::new, Ok)?;
            let notices = shot.draw(&mut offscreen, progress, &mut observer)?;
            // A cancelled animation must not replace a whole one.
            observer.writer.filter(|_| !progress.is_cancelled()).map_or(Ok(()), PictureWriter::finish)?;
            Ok((offscreen, notices))
        });
        Ok(RunningRender { job, pictures, started: Instant::now(), output, is_stopping: false })
    }
}

impl RunningRender {
    fn status(&self, elapsed: Duration) -> RenderStatus {
        let fraction = self.job.progress.fraction().unwrap_or(0.0).min(1.0);
        let seconds_left = || (elapsed.as_secs_f32() * (1.0 - fraction) / fraction).ceil() as u64;
        let time_left = (fraction >= MIN_FRACTION_FOR_ESTIMATE).then(|| Duration::from_secs(seconds_left()));
        RenderStatus::Running { fraction, time_left, is_saving: self.output.is_some() }
    }
}

/// Sends each picture to the window, and to the files of a sequence.
struct WindowObserver {
    sender: mpsc::Sender<Picture>,
    waker: Waker,
    writer: Option<PictureWriter>,
    is_transparent: bool,
}

impl WindowObserver {
    fn show(&self, picture: Picture) {
        self.sender.send(picture).ok();
        (self.waker)();
    }
}

impl ShotObserver for WindowObserver {
    /// A still always needs them, since its format is chosen only afterwards.
    fn needs_linear(&self) -> bool {
        self.writer.as_ref().is_none_or(PictureWriter::needs_linear)
    }

    fn wants_previews(&self) -> bool {
        self.writer.is_none()
    }

    fn preview(&mut self, pixels: Pixels) {
        self.show(Picture { pixels, linear: None, is_transparent: self.is_transparent });
    }

    fn finished(&mut self, picture: Picture) -> Result<()> {
        self.writer.as_mut().map_or(Ok(()), |writer| writer.add(&picture))?;
        self.show(picture);
        Ok(())
    }
}
