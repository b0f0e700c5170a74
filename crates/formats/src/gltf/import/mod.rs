//! Opens FBX, OBJ, STL, PLY and ZIP files as glTF in memory, so that documents, bindings and export work unchanged.
//!
//! The asset's path and stamp are the original file's. It is converted again whenever it is opened or changes.

mod archive;
mod resolver;
mod search;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use maquette_importers::{Archive, Format, ImportError, ImportLimits};
use maquette_scene::Asset;

use self::archive::ModelArchive;
pub(super) use self::resolver::ImportResolver;
use super::container::{self, Container};
use super::read::{ParsedFile, read_parsed};
use super::source::{AppliedFixes, Source};
use crate::error::{Fallible, invalid, refused};
use crate::limits::{self, MemoryBudget};
use crate::output::Output;
use crate::problem::ProblemSink;
use crate::{ErrorKind, FileKind, OpenOptions, ProblemKind, Stamp, decode_text, disk, images, paths};

/// How an asset that is not a glTF file was read.
#[derive(Debug)]
pub(crate) struct ImportSource {
    /// The format that it was converted from, or `None` for glTF in an archive.
    pub(crate) format: Option<Format>,
    /// Each side file that was read from disk, with the name under which it can be relinked.
    side_files: Vec<(String, PathBuf)>,
}

/// Reads `bytes` as the content of the file at `path`, which [`FileKind::of_file`] found to be imported.
pub(crate) fn import(
    path: &Path,
    mut bytes: Vec<u8>,
    stamp: Stamp,
    fixes: &AppliedFixes,
    options: &OpenOptions<'_>,
) -> Fallible<Arc<Asset>> {
    let path = paths::absolute(path);
    let problems = ProblemSink::new(&path);
    let limits = limits_for(bytes.len());
    let mut archive = None;
    if Archive::is_archive(&bytes) {
        let opened = ModelArchive::open(bytes, limits, &problems)?;
        bytes = opened.read_model()?;
        archive = Some(opened);
    }
    let entry = archive.as_ref().map(|archive| archive.model_path().to_owned());
    let resolver = ImportResolver::new(&path, archive, limits, fixes, options);
    let read = || {
        let name = entry.as_deref().map_or(path.as_path(), Path::new);
        let length = bytes.len();
        let head = &bytes[..length.min(disk::HEAD_BYTES)];
        let format = match FileKind::of_content(head, length as u64, name)? {
            FileKind::Gltf => None,
            _ => Some(format_of(head, length as u64, name).ok_or_else(|| refused("it is not a model"))?),
        };
        let container = match format {
            Some(format) => convert(format, bytes, name, &resolver, &problems)?,
            None => container::split(bytes, &problems)?,
        };
        let length = length.max(container.binary.as_ref().map_or(0, |binary| binary.len()));
        let file = ParsedFile { container, length, stamp, problems, import: Some((&resolver, format)) };
        options.during(resolver::CONVERTED_SHARE, 1.0, |options| read_parsed(&path, file, fixes, options))
    };
    read().map_err(|error| match (error, entry) {
        (error @ (ErrorKind::Invalid { .. } | ErrorKind::Refused(_)), Some(entry)) => invalid(entry, error),
        (error, _) => error,
    })
}

fn limits_for(file_length: usize) -> ImportLimits {
    ImportLimits {
        max_file_bytes: limits::MAX_FILE_BYTES,
        max_decoded_bytes: MemoryBudget::for_stored(file_length as u64).left(),
        max_nodes: limits::MAX_NODES,
        max_image_side: limits::MAX_IMAGE_SIDE,
    }
}

/// Fails unless the file can be an imported model's texture, which may have more formats than glTF's.
pub(crate) fn check_imported_texture(file: &Path) -> Fallible<()> {
    let bytes = images::read_file(file, true)?;
    let name = paths::file_name(file);
    let converted = maquette_importers::to_png_or_jpeg(bytes.clone(), &name, &limits_for(bytes.len()));
    images::from_bytes(name, None, converted.map_err(refused)?).map(drop).map_err(refused)
}

/// The format of a model that is not glTF: by its content, or failing that by its name.
pub(crate) fn format_of(head: &[u8], length: u64, name: &Path) -> Option<Format> {
    let by_name = || Format::of_extension(name.extension()?.to_str()?);
    Format::of_content(head, &decode_text(head), length).or_else(by_name)
}

fn convert(
    format: Format,
    bytes: Vec<u8>,
    name: &Path,
    resolver: &ImportResolver<'_>,
    problems: &ProblemSink,
) -> Fallible<Container> {
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let imported = maquette_importers::import(format, bytes, &stem, resolver)?;
    for warning in imported.warnings {
        problems.note(ProblemKind::NotImported, warning.place, warning.message);
    }
    Ok(Container { json: imported.json.into(), binary: Some(imported.binary.into()), ..Container::default() })
}

impl From<ImportError> for ErrorKind {
    fn from(error: ImportError) -> Self {
        match error {
            ImportError::Invalid { place, cause } => Self::Invalid { place, cause },
            ImportError::OutsideFile(name) => Self::OutsideBuffer(name),
            ImportError::Cancelled => Self::Cancelled,
            other => refused(other),
        }
    }
}

/// Where [`ImportSource::copy_into`] put a model and its side files.
pub(crate) struct ImportCopy {
    pub(crate) model: PathBuf,
    /// The copied side files, by the name under which each is relinked. A copy may have had to take another name than
    /// the model asks for.
    pub(crate) side_files: Vec<(String, PathBuf)>,
}

impl ImportSource {
    /// Copies the original files as they are. Side files keep their place below the model.
    pub(crate) fn copy_into(&self, source: &Source, model: &Path, output: &mut Output) -> Fallible<ImportCopy> {
        let mut copy = |file: &Path, name: String| -> Fallible<PathBuf> {
            let read = disk::read(file, &OpenOptions::default(), |_| Ok(()));
            let (bytes, stamp) = read.map_err(|cause| refused(format!("{name}: {cause}")))?;
            if !source.files.contains(&(file.to_owned(), Some(stamp))) {
                return Err(refused(format!("{name} has changed on disk since it was read; reload it first")));
            }
            let name = output.add(&name, &[bytes])?;
            Ok(output.folder.join(name))
        };
        let folder = paths::base_folder(model);
        let mut side_files = Vec::new();
        for (key, file) in &self.side_files {
            let below = file.strip_prefix(&folder).ok().and_then(|below| paths::to_stored(below).ok());
            side_files.push((key.clone(), copy(file, below.unwrap_or_else(|| paths::file_name(file)))?));
        }
        Ok(ImportCopy { model: copy(model, paths::file_name(model))?, side_files })
    }
}
