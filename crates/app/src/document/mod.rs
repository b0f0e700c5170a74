//! Open files and the operations on them. The window and the command line share all of it.
//!
//! [`respond`] turns the editor's request into a [`Task`]. A task has a slow half, which needs only a [`Snapshot`] and
//! can run on any thread, and a quick half, its [`TaskOutcome`], which changes the editor.

mod consent;
mod export;
mod export_preview;
mod export_summary;
mod file;
pub(crate) mod file_types;
mod outcome;
mod perform;
mod pieces;
mod problems;
mod requests;
mod snapshot;
mod tab_list;
mod task;
mod textures;

pub(crate) use self::consent::{Consent, Permissions};
pub(crate) use self::export::{ExportRequest, OptimiserCache};
pub(crate) use self::export_preview::{ExportPreview, OptimisedPreview};
pub(crate) use self::export_summary::FileSummary;
pub(crate) use self::file::DocumentFile;
pub(crate) use self::outcome::TaskOutcome;
pub(crate) use self::perform::TaskInputs;
pub(crate) use self::pieces::PieceUse;
pub(crate) use self::problems::{ChosenFix, ProblemRow, problem_rows};
pub(crate) use self::requests::{PathKind, PathQuery, RequestResponse, respond, with_path};
pub(crate) use self::snapshot::Snapshot;
pub(crate) use self::tab_list::TabList;
pub(crate) use self::task::Task;
pub(crate) use self::textures::{MapTarget, NodePrimitive, TextureTask, is_folder_of_maps, map_named};
pub(crate) use crate::paths::{file_name, has_extension};
