//! Turns the editor's requests and the panels' actions into tasks, asking for paths where needed.

use std::path::PathBuf;

use anyhow::Result;
use maquette_editor::Request;
use maquette_formats::Needs;
use maquette_scene::Pixels;

use super::dialogs::{IMAGES, MODELS, PICTURES, SCENES, Wanted};
use super::{Leave, Workbench};
use crate::document::{ChosenFix, Task, absolute, file_name};
use crate::picture::write_png;
use crate::state::{Action, Level};

impl Workbench {
    /// Gives back a request that is not about files.
    pub(crate) fn serve(&mut self, request: Request) -> Option<Request> {
        match request {
            Request::New => self.leave(Leave::New),
            Request::Open(path) => self.with_path(path, "Open", Wanted::Existing(SCENES), Self::open),
            Request::OpenSample => self.leave(Leave::For(vec![Task::OpenSample(self.folders.data.clone())])),
            Request::Save => self.save(None),
            Request::SaveAs(path) => self.save_as(path, false, None),
            Request::SaveWithAssets(path) => self.save_as(path, true, None),
            Request::Export(path) => self.export(path),
            Request::Import(path) => self.with_model(path, "Import", |path| Task::Import { path, at: None }),
            Request::ReplaceWithAsset(path) => self.with_model(path, "Replace the selection", Task::ReplaceSelection),
            Request::ReplaceTexture { material, slot, path } => {
                self.with_path(path, "Choose a texture", Wanted::Existing(IMAGES), move |bench, path| {
                    bench.run(Task::ReplaceTexture { material, slot, path });
                });
            }
            Request::Reload => self.run(Task::Reload { asked_for: true }),
            Request::Fix { problem, path } => self.fix(problem, path),
            Request::Environment(path) => self.choose_environment(path),
            Request::Quit => self.quit(),
            other => return Some(other),
        }
        None
    }

    /// Returns whether there were any.
    pub(crate) fn serve_actions(&mut self) -> bool {
        let actions = std::mem::take(&mut self.state.actions);
        let any = !actions.is_empty();
        for action in actions {
            match action {
                Action::Import { path, at } => self.run(Task::Import { path, at }),
                Action::Answer(choice) => self.answer(choice),
                Action::Request(request) => drop(self.serve(request)),
                Action::CancelProgress => self.cancel_job(),
                Action::ChooseAssetFolder => self.choose_asset_folder(None),
            }
        }
        any
    }

    fn open(&mut self, path: PathBuf) {
        self.open_and_import(vec![path]);
    }

    fn with_model(&mut self, path: Option<PathBuf>, title: &'static str, task: fn(PathBuf) -> Task) {
        self.with_path(path, title, Wanted::Existing(MODELS), move |bench, path| bench.run(task(path)));
    }

    pub(super) fn choose_asset_folder(&mut self, path: Option<PathBuf>) {
        self.with_path(path, "Choose a folder of assets", Wanted::Folder, |bench, folder| {
            bench.state.preferences.asset_folder = Some(absolute(&folder));
        });
    }

    fn fix(&mut self, number: usize, path: Option<PathBuf>) {
        let fix = match ChosenFix::numbered(&self.state.editor, number) {
            Ok(fix) => fix,
            Err(error) => return self.complain(Level::Error, &error, ""),
        };
        let (title, filter) = match fix.fix.needs() {
            Needs::ImageFile => ("Relink the image", IMAGES),
            Needs::ModelFile => ("Relink the asset", MODELS),
            _ => return self.run(Task::Fix(fix, None)),
        };
        self.with_path(path, title, Wanted::Existing(filter), |bench, path| bench.run(Task::Fix(fix, Some(path))));
    }

    pub(crate) fn save_screenshot(&mut self, pixels: Result<Pixels>, path: Option<PathBuf>) {
        let wanted = Wanted::New(PICTURES, self.suggested_name("png"));
        self.with_path(path, "Save a screenshot", wanted, |bench, path| {
            let mailbox = bench.mailbox.clone();
            bench.scribe.queue(move || {
                let written = pixels.and_then(|pixels| write_png(&path, &pixels));
                mailbox.post(move |bench| match written {
                    Ok(()) => bench.state.notify(Level::Info, format!("Saved {}", file_name(&path))),
                    Err(error) => bench.complain(Level::Error, &error, ""),
                });
                Ok(())
            });
        });
    }
}
