//! An editor without a window. It serves the same requests at once, and where the window would ask, it refuses.

use std::mem::ManuallyDrop;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use glam::UVec2;
use maquette_editor::{Editor, Effect, Event, Menu, Request};
use maquette_formats::FileKind;
use maquette_scene::Scene;

use super::arguments::{InputArguments, Writing};
use super::drawing::Drawing;
use super::{describe, progress_line};
use crate::document::{
    self, DocumentFile, ExportRequest, FileSummary, Permissions, ProblemRow, RequestResponse, Snapshot, TabList, Task,
    TaskInputs,
};
use crate::jobs::JobRunner;
use crate::message::{self, Level, Notice};
use crate::paths::is_same_file;
use crate::picture::Offscreen;

pub(super) struct Batch {
    /// The editor. It is never freed, since the process is about to end and a large scene takes long to drop.
    pub(super) editor: ManuallyDrop<Editor>,
    pub(super) drawing: Drawing,
    /// The files that exports have written.
    pub(super) exported: Vec<FileSummary>,
    tabs: TabList<DocumentFile>,
    permissions: Permissions,
    /// The notices so far. They are held back until the end, since a failure prints one message only.
    pub(super) notices: Vec<Notice>,
}

impl Batch {
    pub(super) fn open(input: &InputArguments, writing: &Writing, size: Option<[u32; 2]>) -> Result<Self> {
        let permissions = Permissions {
            allow_outside: input.reading.allow_outside,
            keep_indices: writing.keep_indices,
            accept_loss: writing.accept_loss,
            overwrite_changed: false,
        };
        let mut batch = Self {
            editor: ManuallyDrop::new(Editor::new(Scene::new())),
            drawing: Drawing::default(),
            exported: Vec::new(),
            tabs: TabList::new(DocumentFile::Untitled),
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

    /// Opens the file while the graphics device and its shaders get ready. Also returns when the reading ended.
    pub(super) fn open_for_drawing(input: &InputArguments, size: [u32; 2]) -> Result<(Self, Offscreen, Instant)> {
        let starting = JobRunner::without_event_loop().spawn(|_| Offscreen::new());
        let batch = Self::open(input, &Writing::default(), Some(size));
        let opened = Instant::now();
        // Even after a failure: drivers crash when the process exits under them.
        let offscreen = starting.wait();
        Ok((batch?, offscreen?, opened))
    }

    pub(super) fn perform(&mut self, task: &Task) -> Result<()> {
        ensure!(!self.editor.is_previewing(), "a gesture is still running");
        let file = self.tabs.active_mut();
        let snapshot = Snapshot::of(&self.editor);
        let inputs = TaskInputs {
            snapshot,
            file: file.clone(),
            permissions: self.permissions,
            autosave: None,
            starting_lighting: Default::default(),
        };
        let mut outcome = progress_line::show_during(&task.label(), |progress| task.perform(&inputs, progress))?;
        self.exported.append(&mut outcome.exported);
        self.notices.extend(outcome.apply(file, &mut self.editor, &inputs.snapshot)?);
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
        match document::respond(request, &self.editor, self.tabs.active().saved_as(), None)? {
            RequestResponse::Run(task) => {
                // A step that names an environment file comes after the flag.
                self.drawing.light.environment.take_if(|_| matches!(task, Task::SetEnvironment(_)));
                self.perform(&task)?;
            }
            RequestResponse::New => {
                *self.tabs.active_mut() = DocumentFile::Untitled;
                self.editor.open(Scene::new());
            }
            RequestResponse::NewTab => self.tabs.open(DocumentFile::Untitled, &mut self.editor),
            RequestResponse::OpenInTab(path) => {
                match self.tabs.position(|file| file.path().is_some_and(|own| is_same_file(own, &path))) {
                    Some(index) => self.tabs.switch_to(index, &mut self.editor),
                    None => {
                        self.tabs.open(DocumentFile::Untitled, &mut self.editor);
                        self.perform(&Task::Open(path))?;
                    }
                }
            }
            RequestResponse::CloseTab => {
                drop(self.tabs.close(self.tabs.active_index(), &mut self.editor, DocumentFile::default))
            }
            RequestResponse::CycleTab(steps) => self.tabs.cycle(steps, &mut self.editor),
            RequestResponse::Screenshot(path) => {
                let notices = self.drawing.save_screenshot(&mut self.editor, &path)?;
                self.notices.extend(notices.into_iter().map(|text| Notice::new(Level::Warning, text)));
            }
            RequestResponse::AutoExposure => self.drawing.auto_expose(&mut self.editor)?,
            RequestResponse::Compare(_) => bail!("it works only in the window; use maquette diff"),
            // A right click is not a mistake, and dismissing its menu changes nothing.
            RequestResponse::ForPanels(Request::Menu(Menu::Context)) => {}
            RequestResponse::Quit | RequestResponse::ForPanels(_) => bail!("it works only in the window"),
        }
        Ok(())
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

/// The task that writes `path`, chosen by its extension.
pub(super) fn output_task(path: &Path, writing: &Writing) -> Result<Task> {
    match if writing.split { Some(FileKind::Gltf) } else { FileKind::for_output(path) } {
        Some(FileKind::Document) if writing.has_export_choices() => {
            bail!(
                "{}: a .ron document holds the whole scene; the export choices are for .glb and .gltf",
                path.display()
            )
        }
        Some(FileKind::Document) => Ok(Task::Save { path: path.to_owned(), with_assets: writing.with_assets }),
        Some(FileKind::Gltf) => {
            let settings = writing.export_settings(path)?;
            Ok(Task::Export(Box::new(ExportRequest { settings, ..ExportRequest::plain(path.to_owned()) })))
        }
        _ => bail!("{}: the name must end in .gltf, .glb or .ron", path.display()),
    }
}
