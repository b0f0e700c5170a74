//! glTF in and out. Reading keeps the file's text and bytes beside the decoded asset, and writing patches them.

mod container;
mod extensions;
mod external;
mod folder_index;
mod import;
mod layout;
mod material_fields;
mod pointer;
mod read;
mod references;
mod source;
mod tables;
mod uri;
mod write;

pub(crate) use extensions::is_known_extension;
pub(crate) use external::external_uris;
pub(crate) use import::{ImportCopy, check_imported_texture, format_of, import};
pub(crate) use read::{load, raw, read};
pub use references::index_sites;
pub(crate) use source::{AppliedFixes, FixCategory, Source};
pub(crate) use tables::{JsonOutline, Table};
pub(crate) use write::{Composed, SCENE_CLIP, compose, copy_into};
