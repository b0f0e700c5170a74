//! An editor without a window. It serves the same requests at once, and where the window would ask, it refuses.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use glam::UVec2;
use maquette_editor::{Editor, Effect, Event, Menu, Request};
use maquette_formats::FileKind;
use maquette_geom::Color;
use maquette_scene::Scene;

use super::arguments::{Input, Writing};
use super::{describe, progress_line};
use crate::config::{Folders, Preferences};
use crate::document::{self, ChosenFix, Document, Inputs, Permissions, Task, Watch};
use crate::message;
use crate::picture::{self, Look, Offscreen, Overlays};
use crate::state::{Level, Notice, ProblemRow};

pub(super) struct Batch {
    /// Never freed: the process is about to end, and a large scene takes long to take apart.
    pub(super) editor: ManuallyDrop<Editor>,
    pub(super) preferences: Preferences,
    pub(super) background: Option<Color>,
    pub(super) offscreen: Option<Offscreen>,
    document: Document,
    permissions: Permissions,
    /// Held back until the end, since a failure prints one message only.
    notices: Vec<Notice>,
}

impl Batch {
    pub(super) fn open(input: &Input, writing: &Writing, size: Option<[u32; 2]>) -> Result<Self> {
        let permissions = Permissions {
            allow_outside: input.reading.allow_outside,
            keep_indices: writing.keep_indices,
            accept_loss: writing.accept_loss,
            overwrite_changed: false,
        };
        let mut batch = Self {
            editor: ManuallyDrop::new(Editor::new(Scene::new())),
            preferences: Preferences::default(),
            background: None,
            offscreen: None,
            document: Document::default(),
            permissions,
            notices: Vec::new(),
        };
        if let Some(size) = size {
            batch.editor.handle(Event::Resized(UVec2::from(size).as_dvec2()));
            batch.editor.handle(Event::PointerMoved(UVec2::from(size).as_dvec2() / 2.0));
        }
        batch.perform(&Task::Open(input.file.clone()))?;
        Ok(batch)
    }

    /// The graphics device and its shaders get ready while the file is read. Also says when the reading ended.
    pub(super) fn open_for_drawing(input: &Input, size: [u32; 2]) -> Result<(Self, Offscreen, Instant)> {
        let starting = std::thread::spawn(Offscreen::new);
        let (batch, opened) = (Self::open(input, &Writing::default(), Some(size)), Instant::now());
        // Even after a failure: drivers crash when the process exits under them.
        let offscreen = starting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Ok((batch?, offscreen?, opened))
    }

    pub(super) fn perform(&mut self, task: &Task) -> Result<()> {
        ensure!(!self.editor.is_previewing(), "a gesture is still running");
        let (watch, state) = (Watch::default(), self.editor.state());
        let inputs = Inputs {
            scene: self.editor.scene(),
            document: &self.document,
            permissions: self.permissions,
            watch: &watch,
        };
        let outcome = progress_line::show_during(&task.label(), &watch, || task.perform(&inputs))?;
        self.notices.extend(outcome.apply(&mut self.document, &mut self.editor, state)?);
        Ok(())
    }

    pub(super) fn serve_effects(&mut self) -> Result<()> {
        self.editor.take_effects().into_iter().try_for_each(|effect| match effect {
            Effect::Request(request) => self.serve(request),
            Effect::Notice(text) => {
                self.notices.push(Notice::new(Level::Info, text));
                Ok(())
            }
            // There is no pointer to warp or capture.
            _ => Ok(()),
        })
    }

    fn serve(&mut self, request: Request) -> Result<()> {
        let named = |path: Option<PathBuf>| path.context("it needs a FILE, since there is no dialog to ask for one");
        let task = match request {
            Request::New => {
                self.document.close(&mut self.editor);
                return Ok(());
            }
            Request::Open(path) => Task::Open(named(path)?),
            Request::OpenSample => Task::OpenSample(Folders::of_user()?.data),
            Request::Save => {
                let path =
                    self.document.saved_as().context("the scene has no .ron document yet; use run save-as FILE")?;
                Task::Save { path: path.to_owned(), with_assets: false }
            }
            Request::SaveAs(path) => Task::Save { path: named(path)?, with_assets: false },
            Request::SaveWithAssets(path) => Task::Save { path: named(path)?, with_assets: true },
            Request::Export(path) => Task::Export(named(path)?),
            Request::Import(path) => Task::Import { path: named(path)?, at: None },
            Request::ReplaceWithAsset(path) => Task::ReplaceSelection(named(path)?),
            Request::ReplaceTexture { material, slot, path } => {
                Task::ReplaceTexture { material, slot, path: named(path)? }
            }
            Request::Reload => Task::Reload { asked_for: true },
            Request::Fix { problem, path } => Task::Fix(ChosenFix::numbered(&self.editor, problem)?, path),
            Request::Environment(path) => {
                let path = named(path)?;
                picture::load_environment(&path)?;
                self.preferences.lighting.environment = Some(path);
                return Ok(());
            }
            Request::Screenshot(path) => return self.save_picture(&named(path)?, Overlays::Shown),
            // A right click is not a mistake, and dismissing its menu changes nothing.
            Request::Menu(Menu::Context) => return Ok(()),
            _ => bail!("it works only in the window"),
        };
        self.perform(&task)
    }

    pub(super) fn save_picture(&mut self, path: &Path, overlays: Overlays) -> Result<()> {
        let environment =
            self.preferences.lighting.environment.as_deref().map(picture::load_environment).transpose()?;
        let mut look = Look::new(&self.preferences, environment, overlays);
        if let Some(color) = self.background {
            look.set_background(color);
        }
        let offscreen = self.offscreen.take().map_or_else(Offscreen::new, Ok)?;
        let drawn = self.offscreen.insert(offscreen).snapshot(&mut self.editor, &look);
        let (pixels, report) = drawn.with_context(|| path.display().to_string())?;
        self.notices.extend(report.notices.into_iter().map(|text| Notice::new(Level::Warning, text)));
        picture::write_png(path, &pixels)
    }

    pub(super) fn problems(&self) -> Vec<ProblemRow> {
        document::problem_rows(self.editor.scene())
    }

    pub(super) fn report(&self, problems: &[ProblemRow]) {
        report_problems(problems);
        for notice in &self.notices {
            let lines = std::iter::once(&notice.text).chain(&notice.details);
            lines.for_each(|line| message::report(describe::severity(notice.level), line));
        }
    }
}

pub(super) fn report_problems(problems: &[ProblemRow]) {
    problems.iter().for_each(|row| message::report(describe::severity(row.level), &describe::problem(row)));
}

/// What writing to `path` means, by its extension.
pub(super) fn output_task(path: &Path, writing: &Writing) -> Result<Task> {
    match FileKind::for_output(path) {
        Some(FileKind::Document) => Ok(Task::Save { path: path.to_owned(), with_assets: writing.with_assets }),
        Some(FileKind::Gltf) if writing.with_assets => bail!("{}: --with-assets is for .ron documents", path.display()),
        Some(FileKind::Gltf) => Ok(Task::Export(path.to_owned())),
        _ => bail!("{}: the name must end in .gltf, .glb or .ron", path.display()),
    }
}
