//! The one handler of the editor's requests. The window asks for a missing path first; the command line cannot.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use maquette_editor::{Editor, Request};
use maquette_formats::Needs;

use super::file_types::{DOCUMENTS, ENVIRONMENTS, FileType, GLTF_FILES, IMAGES, PICTURES, RELINKED_IMAGES, SCENES};
use super::textures::image_file_name;
use super::{ChosenFix, DocumentFile, ExportRequest, MapTarget, PieceUse, Task, TextureTask};
use crate::config::Folders;

/// What a host does for a request.
pub(crate) enum RequestResponse {
    Run(Task),
    /// Start an empty scene in the active tab.
    New,
    NewTab,
    OpenInTab(PathBuf),
    CloseTab,
    /// Go this many tabs to the right, wrapping round.
    CycleTab(isize),
    AutoExposure,
    Compare(PathBuf),
    Screenshot(PathBuf),
    Quit,
    /// A request that is about panels, not files.
    ForPanels(Request),
}

/// Decides what to do for a request. `saved_as` is where Save writes. Without `folders` the user's own are used.
pub(crate) fn respond(
    request: Request,
    editor: &Editor,
    saved_as: Option<&Path>,
    folders: Option<&Folders>,
) -> Result<RequestResponse> {
    let given = |path: Option<PathBuf>| path.context("it needs a FILE, since there is no dialog to ask for one");
    Ok(RequestResponse::Run(match request {
        Request::Open(path) => Task::Open(given(path)?),
        Request::OpenSample => Task::OpenSample(folders.cloned().map_or_else(Folders::of_user, Ok)?.data),
        Request::Save => {
            let path = saved_as.context("the scene has no .ron document yet; use run save-as FILE")?;
            Task::Save { path: path.to_owned(), with_assets: false }
        }
        Request::SaveAs(path) => Task::Save { path: given(path)?, with_assets: false },
        Request::SaveWithAssets(path) => Task::Save { path: given(path)?, with_assets: true },
        Request::Export(path) => Task::Export(Box::new(ExportRequest::plain(given(path)?))),
        Request::ExportAgain => {
            let settings =
                editor.scene().export_settings().context("the scene has not been exported from the dialog yet")?;
            Task::Export(Box::new(ExportRequest::new((**settings).clone(), editor)))
        }
        Request::Import(path) => Task::Import { path: given(path)?, at: None },
        Request::ReplaceWithAsset(path) => Task::ReplaceSelection(given(path)?),
        Request::ReplaceTexture { material, slot, path } => Task::ReplaceTexture { material, slot, path: given(path)? },
        Request::Environment(path) => Task::SetEnvironment(given(path)?),
        Request::Place(path) => Task::Piece(given(path)?, PieceUse::Place),
        Request::ChoosePiece(path) => Task::Piece(given(path)?, PieceUse::Choose),
        Request::MakeReusable(path) => Task::Piece(given(path)?, PieceUse::MakeReusable(editor.reusable()?.into())),
        Request::ImportClips(path) => Task::ImportClips(given(path)?),
        Request::SetMap { material, map, path } => {
            Task::Textures(TextureTask::SetMap { target: MapTarget::Material(material), map, path: given(path)? })
        }
        Request::MaterialFromMaps(path) => {
            Task::Textures(TextureTask::MaterialFromMaps { files_or_folders: vec![given(path)?], primitive: None })
        }
        Request::SaveImage { material, slot, path } => {
            Task::Textures(TextureTask::SaveImage { material, slot, path: given(path)? })
        }
        Request::Mend(job) => Task::Mend(job),
        Request::Reload => Task::Reload { asked_for: true },
        Request::Fix { problem, path } => Task::Fix(ChosenFix::numbered(editor, problem)?, path),
        Request::New => return Ok(RequestResponse::New),
        Request::NewTab => return Ok(RequestResponse::NewTab),
        Request::OpenInTab(path) => return Ok(RequestResponse::OpenInTab(given(path)?)),
        Request::CloseTab => return Ok(RequestResponse::CloseTab),
        Request::NextTab => return Ok(RequestResponse::CycleTab(1)),
        Request::PreviousTab => return Ok(RequestResponse::CycleTab(-1)),
        Request::AutoExposure => return Ok(RequestResponse::AutoExposure),
        Request::Compare(path) => return Ok(RequestResponse::Compare(given(path)?)),
        Request::Screenshot(path) => return Ok(RequestResponse::Screenshot(given(path)?)),
        Request::Quit => return Ok(RequestResponse::Quit),
        other => return Ok(RequestResponse::ForPanels(other)),
    }))
}

/// How to ask for a path.
#[derive(Clone, Debug)]
pub(crate) struct PathQuery {
    /// The dialog's title. It starts with a verb, which is also the label of the button.
    pub(crate) title: &'static str,
    pub(crate) kind: PathKind,
    /// The path that the request came with.
    pub(crate) given: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub(crate) enum PathKind {
    Existing(FileType),
    /// A file to write, with the name to suggest.
    New(FileType, String),
    Folder,
}

impl PathQuery {
    /// The query for a request, or `None` if it takes no path.
    pub(crate) fn of(request: &Request, editor: &Editor, file: &DocumentFile) -> Option<Self> {
        let new = |file_type, extension| PathKind::New(file_type, file.name_with_extension(extension));
        let (title, kind) = match request {
            Request::Open(_) => ("Open", PathKind::Existing(SCENES)),
            Request::OpenInTab(_) => ("Open in a new tab", PathKind::Existing(SCENES)),
            Request::SaveAs(_) => ("Save as", new(DOCUMENTS, "ron")),
            Request::SaveWithAssets(_) => ("Save with assets", new(DOCUMENTS, "ron")),
            Request::Export(_) => {
                let as_opened = editor.scene().primary_asset().and_then(|asset| asset.path.extension()?.to_str());
                let as_opened = as_opened.filter(|own| GLTF_FILES.extensions.contains(&&*own.to_ascii_lowercase()));
                ("Export glTF", new(GLTF_FILES, as_opened.unwrap_or("glb")))
            }
            Request::Import(_) => ("Import", PathKind::Existing(SCENES)),
            Request::ReplaceWithAsset(_) => ("Replace the selection", PathKind::Existing(SCENES)),
            Request::Place(_) => ("Place a piece", PathKind::Existing(SCENES)),
            Request::MakeReusable(_) => {
                let name = editor.selection().active().map_or("Piece".to_owned(), |id| editor.scene().label(id));
                ("Make reusable", PathKind::New(DOCUMENTS, format!("{}.ron", name.replace(['/', '\\'], " "))))
            }
            Request::ReplaceTexture { .. } | Request::SetMap { .. } => ("Choose a texture", PathKind::Existing(IMAGES)),
            Request::ImportClips(_) => ("Import clips", PathKind::Existing(SCENES)),
            Request::MaterialFromMaps(_) => ("Choose a folder of maps", PathKind::Folder),
            Request::SaveImage { material, slot, .. } => {
                let image = &editor.scene().material(*material)?.textures.get(slot)?.image;
                ("Save image", PathKind::New(IMAGES, image_file_name(image)))
            }
            Request::Environment(_) => ("Choose an environment", PathKind::Existing(ENVIRONMENTS)),
            Request::Compare(_) => ("Compare with", PathKind::Existing(SCENES)),
            Request::Screenshot(_) => ("Save a screenshot", new(PICTURES, "png")),
            Request::Fix { problem, .. } => match ChosenFix::numbered(editor, *problem).ok()?.fix.needs() {
                Needs::ImageFile => ("Relink the image", PathKind::Existing(RELINKED_IMAGES)),
                Needs::ModelFile => ("Relink the asset", PathKind::Existing(SCENES)),
                _ => return None,
            },
            _ => return None,
        };
        Some(Self { title, kind, given: path_mut(&mut request.clone())?.take() })
    }
}

/// `request` with the path that was asked for.
pub(crate) fn with_path(mut request: Request, path: PathBuf) -> Request {
    if let Some(own) = path_mut(&mut request) {
        *own = Some(path);
    }
    request
}

fn path_mut(request: &mut Request) -> Option<&mut Option<PathBuf>> {
    match request {
        Request::Open(path)
        | Request::OpenInTab(path)
        | Request::SaveAs(path)
        | Request::SaveWithAssets(path)
        | Request::Export(path)
        | Request::Import(path)
        | Request::Place(path)
        | Request::MakeReusable(path)
        | Request::ReplaceWithAsset(path)
        | Request::Environment(path)
        | Request::Compare(path)
        | Request::Screenshot(path)
        | Request::ReplaceTexture { path, .. }
        | Request::ImportClips(path)
        | Request::MaterialFromMaps(path)
        | Request::SetMap { path, .. }
        | Request::SaveImage { path, .. }
        | Request::Fix { path, .. } => Some(path),
        _ => None,
    }
}
