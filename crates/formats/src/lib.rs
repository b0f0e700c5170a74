//! glTF import and export, the RON document and safe writing.
//!
//! Everything here takes a [`maquette_scene::Scene`] by reference and can run on a copy of it off the UI thread.
//! Whatever changes a scene, such as a fix or a reload, returns a new one for `Edit::Replace`.
//!
//! ```no_run
//! use std::path::Path;
//! use maquette_formats::{OpenOptions, open, problems, save};
//!
//! let scene = open(Path::new("room.glb"), &OpenOptions::default())?.scene;
//! problems(&scene).iter().for_each(|problem| eprintln!("{problem}"));
//! save(&scene, Path::new("room.ron"))?;
//! # Ok::<(), maquette_formats::Error>(())
//! ```

#![warn(missing_docs)]

mod bytes;
mod disk;
mod document;
mod error;
mod export;
mod fix;
mod gltf;
mod images;
mod json;
mod limits;
mod maps;
mod migration;
mod nested;
mod open;
mod options;
mod output;
mod paths;
mod problem;
pub mod raw;
mod reload;
mod report;
mod save;
mod text;

pub use disk::{FileSet, Overwrite, Stamp, write_atomically};
pub use document::{Conflict, Difference, diff, merge};
pub use error::{Error, ErrorKind};
pub use export::{
    ExportOptions, Exported, ExportedGlb, SideFile, SplitPart, export, export_glb, is_source, split_parts,
};
pub use fix::{Choice, apply_fix, problems};
pub use maps::{apply_map, materials_from_maps, save_image};
pub use migration::{Migrated, Migration};
pub use nested::refuse_cycle;
pub use open::{FileKind, Opened, load_asset, load_image, open, states_units};
pub use options::OpenOptions;
pub use problem::{Fix, Needs, Problem, ProblemKind, Severity};
pub use reload::{Refreshed, counterparts, refresh, reload, watched_files};
pub use report::Report;
pub use save::{SaveOptions, Saved, save, save_with, save_with_assets};
pub use text::decode_text;
