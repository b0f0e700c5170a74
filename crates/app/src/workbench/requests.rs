//! Routes the editor's requests, the panels' actions and the artist's answers to the part that serves them.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use maquette_editor::Request;
use maquette_scene::{ExportSettings, Pixels};

use super::dialogs::{PathPurpose, PathRequest, PathStep};
use super::leaving::Leave;
use super::questions::{self, Answer};
use super::queue::QueueItem;
use super::tab::Tab;
use super::{Workbench, export, report_error};
use crate::document::file_types::{ENVIRONMENTS, IMAGES, RENDERS};
use crate::document::{self, PathKind, PathQuery, PieceUse, RequestResponse, Task};
use crate::message::Level;
use crate::paths::{absolute, has_extension};
use crate::state::{TabId, UiAction};

impl Workbench {
    /// Serves a request in the active tab. Gives it back if it is for the panels, or needs the viewport's pixels.
    pub(crate) fn serve(&mut self, request: Request) -> Option<Request> {
        if matches!(request, Request::Screenshot(_)) {
            return Some(request);
        }
        let unserved = self.submit(self.tabs.active().id, request, None);
        self.advance(Instant::now());
        unserved
    }

    pub(crate) fn save_screenshot(&mut self, pixels: Result<Pixels>, path: Option<PathBuf>) {
        self.screenshots.hold(pixels);
        self.submit(self.tabs.active().id, Request::Screenshot(path), None);
        self.advance(Instant::now());
    }

    /// Serves the panels' actions. Returns whether there were any.
    pub(crate) fn serve_actions(&mut self) -> bool {
        let actions = std::mem::take(&mut self.state.actions);
        let any = !actions.is_empty();
        for action in actions {
            let active = self.tabs.active().id;
            match action {
                UiAction::Place(path) => self.place(Some(Task::Piece(path, PieceUse::Place))),
                UiAction::Drop(path, pointer) => self.place(Some(Task::Piece(path, PieceUse::DropAt(pointer)))),
                UiAction::StopPlacing => self.place(None),
                UiAction::Textures(task) => self.tabs.active_mut().run(Task::Textures(task), None),
                UiAction::Answer(choice) => self.answer(choice),
                UiAction::Request(request) => drop(self.serve(request)),
                UiAction::Export => self.ask_for_export_path(),
                UiAction::CancelProgress => {
                    self.tabs.active_mut().cancel(&self.state.editor);
                    self.close_if_unused(active);
                }
                UiAction::ChooseAssetFolder => {
                    let query = PathQuery { title: "Choose a folder of assets", kind: PathKind::Folder, given: None };
                    self.ask_for_path(query, PathPurpose::AssetFolder);
                }
                UiAction::SaveRender => {
                    let kind = PathKind::New(RENDERS, self.tabs.active().file.name_with_extension("png"));
                    self.ask_for_path(PathQuery { title: "Save the render", kind, given: None }, PathPurpose::Render);
                }
                UiAction::StopRender => self.renders.stop(),
                UiAction::SwitchTab(id) => self.switch_to(id),
                UiAction::CloseTab(id) => self.leave(id, Leave::Close),
            }
            self.advance(Instant::now());
        }
        any
    }

    /// Ends any placing, which would hold up the queue, and runs `task`.
    fn place(&mut self, task: Option<Task>) {
        self.state.editor.cancel();
        let tab = self.tabs.active_mut();
        tab.queue.cancel_where(|task| matches!(task, Task::Piece(_, PieceUse::Place)));
        task.into_iter().for_each(|task| tab.run(task, None));
    }

    pub(crate) fn drop_file(&mut self, path: PathBuf) {
        self.state.file_hovering = false;
        if path.is_dir() && !document::is_folder_of_maps(&path) {
            self.state.preferences.asset_folder = Some(absolute(&path));
        } else if has_extension(&path, ENVIRONMENTS.extensions) {
            self.tabs.active_mut().run(Task::SetEnvironment(path), None);
        } else {
            self.dropped.push(path);
        }
    }

    /// Deals with the files that were dropped on the window. Returns whether there were any.
    pub(super) fn open_dropped_files(&mut self) -> bool {
        let mut files = std::mem::take(&mut self.dropped);
        let maps: Vec<PathBuf> =
            files.extract_if(.., |path| has_extension(path, IMAGES.extensions) || path.is_dir()).collect();
        // Images that come with a model are its own.
        if files.is_empty() && !maps.is_empty() {
            self.state.dropped_images.extend(maps);
            return true;
        }
        files.sort_by_key(|path| !has_extension(path, &["ron"]));
        let Some(first) = files.first() else { return false };
        if self.state.editor.scene().node_count() == 0 || has_extension(first, &["ron"]) {
            self.open_and_import(files);
        } else {
            self.questions.push(questions::import_or_open(files, self.state.editor.pointer()));
        }
        true
    }

    /// Asks for the request's path if it takes one, then serves it. `then` follows if its task succeeds.
    pub(super) fn submit(&mut self, id: TabId, request: Request, then: Option<Leave>) -> Option<Request> {
        let (tab, editor) = self.tab_mut(id)?;
        let writes = matches!(
            request,
            Request::Save | Request::SaveAs(_) | Request::SaveWithAssets(_) | Request::Export(_) | Request::ExportAgain
        );
        if writes && tab.is_blank(editor) && tab.queue.running().is_some_and(|queued| queued.task.opens()) {
            tab.queue.waiting.push_back(QueueItem::Request(request));
            return None;
        }
        let has_no_choices = request == Request::ExportAgain && editor.scene().export_settings().is_none();
        if request == Request::Export(None) || has_no_choices {
            // The key that opened the dialog also accepts it.
            if self.state.export.is_some() {
                self.ask_for_export_path()
            } else {
                self.export.open(id, &mut self.state)
            }
            return None;
        }
        // Save never writes over a glTF file: it makes a document beside it.
        let request =
            if request == Request::Save && tab.save_path().is_none() { Request::SaveAs(None) } else { request };
        let Some(query) = PathQuery::of(&request, editor, &tab.file) else { return self.dispatch(id, request, then) };
        self.ask_for_path(query, PathPurpose::Request { tab: id, request, then });
        None
    }

    fn dispatch(&mut self, id: TabId, request: Request, then: Option<Leave>) -> Option<Request> {
        let index = self.index_of(id)?;
        let (tab, editor) = self.tabs.get_mut(index, &mut self.state.editor);
        match document::respond(request, editor, tab.save_path(), Some(&self.services.folders)) {
            Ok(RequestResponse::Run(task)) if task.opens() => self.leave(id, Leave::Open(vec![task])),
            Ok(RequestResponse::Run(task)) => tab.run(task, then),
            Ok(RequestResponse::New) => self.leave(id, Leave::New),
            Ok(RequestResponse::NewTab) => {
                self.tabs.open(Tab::new(&self.services), &mut self.state.editor);
                self.show_start_screen(true);
            }
            Ok(RequestResponse::OpenInTab(path)) => self.open_in_tab(Task::Open(path)),
            Ok(RequestResponse::CloseTab) => self.leave(id, Leave::Close),
            Ok(RequestResponse::CycleTab(steps)) => self.tabs.cycle(steps, &mut self.state.editor),
            Ok(RequestResponse::AutoExposure) => {
                self.renders.measure_exposure(&self.state, self.environment.loaded.clone(), &self.services.runner)
            }
            Ok(RequestResponse::Compare(path)) => {
                self.comparer.start(path, self.services.permissions.allow_outside, &mut self.state)
            }
            Ok(RequestResponse::Screenshot(path)) => self.screenshots.write(path, &self.services.runner),
            Ok(RequestResponse::Quit) => self.quit(),
            Ok(RequestResponse::ForPanels(request)) => return Some(request),
            Err(error) => report_error(&mut self.state, Level::Error, &error, ""),
        }
        None
    }

    fn ask_for_export_path(&mut self) {
        let Some(settings) = self.state.export.as_ref().map(|dialog| dialog.settings.clone()) else { return };
        let tab = self.tabs.active();
        let query = export::path_query(&settings, &self.state.editor, &tab.file);
        self.ask_for_path(query, PathPurpose::Export(tab.id, Box::new(settings)));
    }

    fn ask_for_path(&mut self, query: PathQuery, purpose: PathPurpose) {
        let last_export =
            if let PathPurpose::Export(_, settings) = &purpose { Some(settings.path.clone()) } else { None };
        let known = last_export
            .as_deref()
            .into_iter()
            .chain(self.tabs.active().file.path())
            .chain(self.state.recent_files.iter().map(PathBuf::as_path));
        if let Some(step) = self.paths.begin(PathRequest::new(query, purpose, known), &self.services.runner) {
            self.follow_path_step(step);
        }
    }

    pub(super) fn follow_path_step(&mut self, step: PathStep) {
        match step {
            PathStep::Ask(question) => self.questions.push(question),
            PathStep::Chosen(PathPurpose::AssetFolder, path) => {
                self.state.preferences.asset_folder = Some(absolute(&path))
            }
            PathStep::Chosen(PathPurpose::Render, path) => self.renders.save(path, &self.state, &self.services.runner),
            PathStep::Chosen(PathPurpose::Export(tab, settings), path) => {
                self.switch_to(tab);
                if self.tabs.active().id == tab {
                    let request = self.export.request(ExportSettings { path, ..*settings }, &mut self.state);
                    self.tabs.active_mut().run(Task::Export(Box::new(request)), None);
                }
            }
            PathStep::Chosen(PathPurpose::Request { tab, request, then }, path) => {
                self.dispatch(tab, document::with_path(request, path), then);
            }
        }
    }

    /// Shows the next question, unless one is shown already. Returns whether it did.
    pub(super) fn show_next_question(&mut self) -> bool {
        let Some(question) = self.questions.current().filter(|_| self.state.prompt.is_none()) else { return false };
        self.state.prompt = Some(question.prompt.clone());
        question.tab.into_iter().for_each(|id| self.switch_to(id));
        true
    }

    fn answer(&mut self, choice: usize) {
        let Some(answer) = self.questions.answer(choice) else { return };
        let typed = self.state.prompt.take().and_then(|prompt| prompt.path).unwrap_or_default();
        match answer {
            Answer::Nothing => {}
            Answer::LeaveWithoutSaving(id, leave) => self.leave_now(id, leave),
            Answer::SaveAndLeave(id, leave) => drop(self.submit(id, Request::Save, Some(leave))),
            Answer::Consent(id, grant) => {
                self.tab_mut(id).into_iter().for_each(|(tab, editor)| tab.answer_consent(grant, editor));
                if grant.is_none() {
                    self.close_if_unused(id);
                }
            }
            Answer::SaveElsewhere { tab: id, with_assets } => {
                let then = self.tab_mut(id).and_then(|(tab, _)| tab.queue.awaiting_consent.take()?.then);
                self.submit(id, if with_assets { Request::SaveWithAssets(None) } else { Request::SaveAs(None) }, then);
            }
            Answer::TypedPath(request) => self.follow_path_step(request.accept_typed(&typed)),
            Answer::ReplaceFile(request, path) => self.follow_path_step(PathStep::Chosen(request.purpose, path)),
            Answer::OpenFiles(files) => self.open_and_import(files),
            Answer::OpenFilesInTabs(files) => files.into_iter().for_each(|path| self.open_in_tab(Task::Open(path))),
            Answer::ImportFiles(mut files, Some(pointer)) if files.len() == 1 => {
                self.place(files.pop().map(|path| Task::Piece(path, PieceUse::DropAt(pointer))));
            }
            Answer::ImportFiles(files, _) => {
                files.into_iter().for_each(|path| self.tabs.active_mut().run(Task::Import { path, at: None }, None));
            }
            Answer::Recover(task) => self.open_in_tab(task),
            Answer::DiscardRecovery(autosave) => {
                if let Err(error) = self.recovery.discard(&autosave) {
                    report_error(&mut self.state, Level::Warning, &error, "");
                }
            }
        }
    }

    fn switch_to(&mut self, id: TabId) {
        if let Some(index) = self.index_of(id) {
            self.tabs.switch_to(index, &mut self.state.editor);
        }
    }
}
