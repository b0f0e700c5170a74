//! Supplies an imported model's side files, from disk or from its archive: first to the importer, and then by URI to
//! the glTF reader. It keeps what it read, so that both see the same bytes and a change to any of them reloads.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use maquette_importers::{Format, Host, HostImage, ImportError, ImportLimits};

use super::ImportSource;
use super::archive::ModelArchive;
use super::search::{self, bare_name};
use crate::bytes::Bytes;
use crate::error::{Fallible, refused};
use crate::gltf::folder_index::FolderIndex;
use crate::gltf::source::{AppliedFixes, Source, StorageLocation, Stored};
use crate::gltf::uri;
use crate::problem::{FixAction, ProblemSink};
use crate::{OpenOptions, Problem, ProblemKind, Stamp, disk, images, paths, text};

/// The share of the progress that is done once the model is glTF.
pub(super) const CONVERTED_SHARE: f32 = 0.8;

pub(in crate::gltf) struct ImportResolver<'a> {
    model: &'a Path,
    archive: Option<ModelArchive>,
    limits: ImportLimits,
    fixes: &'a AppliedFixes,
    options: &'a OpenOptions<'a>,
    state: Mutex<ResolverState>,
}

#[derive(Default)]
struct ResolverState {
    folders: FolderIndex,
    /// The importer's textures, by URI.
    images: BTreeMap<String, ResolvedImage>,
    /// The URI of each path that the model has written.
    uris: HashMap<PathBuf, String>,
    /// The archive's entries that were unpacked.
    entries: HashMap<usize, Bytes>,
    watched: Vec<(PathBuf, Option<Stamp>)>,
    side_files: Vec<(String, PathBuf)>,
    /// What was found under another name.
    substitutions: Vec<String>,
}

struct ResolvedImage {
    /// The image, or why there is none.
    found: Result<Stored, String>,
    /// Whether the glTF refers to it. A map that is only packed into another is reported here instead.
    is_referenced: bool,
}

/// Where a side file is.
#[derive(Clone)]
enum SideFileLocation {
    Disk(PathBuf),
    Entry(usize),
}

impl<'a> ImportResolver<'a> {
    pub(super) fn new(
        model: &'a Path,
        archive: Option<ModelArchive>,
        limits: ImportLimits,
        fixes: &'a AppliedFixes,
        options: &'a OpenOptions<'a>,
    ) -> Self {
        Self { model, archive, limits, fixes, options, state: Mutex::default() }
    }

    /// The buffer or image at a URI of the glTF. Fails with the cause.
    pub(in crate::gltf) fn read_uri(&self, uri: &str) -> Result<Stored, String> {
        let state = &mut *self.state();
        if let Some(image) = state.images.get_mut(uri) {
            image.is_referenced = true;
            return image.found.clone();
        }
        // Otherwise the model is glTF in an archive, whose files stay as they are.
        let written = uri::decoded(uri);
        let relinked = self.fixes.images.get(uri).cloned().map(SideFileLocation::Disk);
        let file = relinked.or_else(|| self.find(&[written.clone(), uri.to_owned()], state));
        let file = file.ok_or_else(|| format!("{uri} not found in the archive"))?;
        let bytes = self.read(&file, uri, state, |path| images::read_file(path, false));
        let is_uri_right = match (&file, &self.archive) {
            (SideFileLocation::Entry(entry), Some(archive)) => {
                archive.path(*entry) == archive.expected_path(&written)
                    && uri::is_well_formed(uri)
                    && !written.contains('\\')
            }
            _ => false,
        };
        let location = StorageLocation::File { path: self.path_of(&file), is_uri_right };
        Ok(Stored { location, bytes: bytes.map_err(|cause| format!("{uri}: {cause}"))? })
    }

    /// Records the side files and the problems, once the glTF is read.
    pub(in crate::gltf) fn finish(&self, format: Option<Format>, source: &mut Source, problems: &ProblemSink) {
        let state = std::mem::take(&mut *self.state());
        for (uri, image) in state.images {
            if let (Err(cause), false) = (image.found, image.is_referenced) {
                let problem = Problem::new(ProblemKind::MissingImage, self.model, "", cause);
                problems.add(problem.with(FixAction::RelinkImage { asset: self.model.to_owned(), uri }));
            }
        }
        state.substitutions.iter().for_each(|message| problems.note(ProblemKind::Path, "", message));
        source.files.extend(state.watched);
        source.import = Some(ImportSource { format, side_files: state.side_files });
    }

    fn state(&self) -> MutexGuard<'_, ResolverState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn find(&self, spellings: &[String], state: &mut ResolverState) -> Option<SideFileLocation> {
        spellings.iter().find_map(|path| match &self.archive {
            Some(archive) => archive.find(path).map(SideFileLocation::Entry),
            None => search::find(path, self.model, &mut state.folders).map(SideFileLocation::Disk),
        })
    }

    fn find_similar_image(&self, path: &str, state: &mut ResolverState) -> Option<SideFileLocation> {
        let file = match &self.archive {
            Some(archive) => SideFileLocation::Entry(archive.find_similar_image(path)?),
            None => SideFileLocation::Disk(search::find_similar_image(path, self.model, &mut state.folders)?),
        };
        state.substitutions.push(format!(
            "{} was found as {}",
            bare_name(path),
            paths::file_name(&self.path_of(&file))
        ));
        Some(file)
    }

    /// An entry's path leads through its archive, as if that were a folder.
    fn path_of(&self, file: &SideFileLocation) -> PathBuf {
        match file {
            SideFileLocation::Disk(path) => path.clone(),
            SideFileLocation::Entry(entry) => {
                self.model.join(self.archive.as_ref().map_or("", |archive| archive.path(*entry)))
            }
        }
    }

    /// Reads a side file and records it. `key` is the name under which the file can be relinked.
    fn read(
        &self,
        file: &SideFileLocation,
        key: &str,
        state: &mut ResolverState,
        read_disk: impl FnOnce(&Path) -> Fallible<Bytes>,
    ) -> Fallible<Bytes> {
        match file {
            SideFileLocation::Disk(path) => {
                state.watched.push((path.clone(), Stamp::of(path)));
                let bytes = read_disk(path)?;
                state.side_files.push((key.to_owned(), path.clone()));
                Ok(bytes)
            }
            SideFileLocation::Entry(entry) => {
                if let (Some(archive), false) = (&self.archive, state.entries.contains_key(entry)) {
                    state.entries.insert(*entry, archive.read(*entry)?.into());
                }
                Ok(state.entries.get(entry).cloned().unwrap_or_default())
            }
        }
    }

    /// Watches the places where an artist would put a file that is missing.
    fn watch_for(&self, path: &str, state: &mut ResolverState) {
        let places = [search::portable(path), bare_name(path).to_owned(), format!("textures/{}", bare_name(path))];
        let places = places.map(|place| paths::base_folder(self.model).join(place));
        state.watched.extend(
            places.into_iter().filter(|place| self.archive.is_none() && !place.exists()).map(|place| (place, None)),
        );
    }

    /// Only what is an image by its content, or decodes as one, is kept. So an export carries off no private file.
    fn read_image(&self, file: &SideFileLocation, uri: &str, state: &mut ResolverState) -> Fallible<Stored> {
        let mut path = self.path_of(file);
        let known_side_files = state.side_files.len();
        let original = self.read(file, uri, state, |path| images::read_file(path, true))?;
        let converted = maquette_importers::to_png_or_jpeg(original.clone(), &paths::file_name(&path), &self.limits);
        let bytes = converted.inspect_err(|_| state.side_files.truncate(known_side_files)).map_err(refused)?;
        if bytes.as_ptr() != original.as_ptr() {
            path.set_extension("png");
        }
        Ok(Stored { location: StorageLocation::File { path, is_uri_right: false }, bytes })
    }
}

impl Host for ImportResolver<'_> {
    fn limits(&self) -> ImportLimits {
        self.limits
    }

    fn decode_text<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        text::decode(bytes).text
    }

    /// Like a buffer it can be any file, so one outside the model's folder needs consent.
    fn material_library(&self, name: &str) -> Result<Option<Bytes>, ImportError> {
        let state = &mut *self.state();
        let relinked = self.fixes.images.get(name).filter(|path| path.is_file()).cloned().map(SideFileLocation::Disk);
        let Some(file) = relinked.or_else(|| self.find(&[name.to_owned()], state)) else {
            self.watch_for(name, state);
            return Ok(None);
        };
        if let SideFileLocation::Disk(path) = &file
            && !self.options.allow_outside
            && !paths::is_beside(path, self.model)
        {
            return Err(ImportError::OutsideFile(name.to_owned()));
        }
        let read_disk = |path: &Path| Ok(disk::read(path, &OpenOptions::default(), |_| Ok(()))?.0.into());
        let bytes = self.read(&file, name, state, read_disk);
        bytes.map(Some).map_err(|cause| ImportError::Refused(format!("{name}: {cause}")))
    }

    fn image(&self, spellings: &[String]) -> HostImage {
        let state = &mut *self.state();
        let written = &spellings[0];
        // The URI depends only on what the model says, so that a relink still applies when files come and go.
        let identity = PathBuf::from(written.replace('\\', "/"));
        let mut numbered = (1..).map(|number| uri::encoded(&paths::with_number(&search::portable(written), number)));
        let free = || numbered.find(|uri| !state.images.contains_key(uri)).unwrap_or_default();
        let uri = state.uris.entry(identity).or_insert_with(free).clone();
        if !state.images.contains_key(&uri) {
            let relinked = self.fixes.images.get(&uri).cloned().map(SideFileLocation::Disk);
            let file =
                relinked.or_else(|| self.find(spellings, state)).or_else(|| self.find_similar_image(written, state));
            let found = match file {
                Some(file) => self.read_image(&file, &uri, state).map_err(|cause| format!("{written}: {cause}")),
                None => {
                    self.watch_for(written, state);
                    Err(format!("{written} not found"))
                }
            };
            state.images.insert(uri.clone(), ResolvedImage { found, is_referenced: false });
        }
        HostImage { bytes: state.images[&uri].found.as_ref().ok().map(|stored| stored.bytes.clone()), uri }
    }

    fn progress(&self, share: f32) -> Result<(), ImportError> {
        self.options.report_progress(0.2 + share * (CONVERTED_SHARE - 0.2)).map_err(|_| ImportError::Cancelled)
    }
}
