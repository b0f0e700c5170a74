//! Writing a scene as glTF.
//!
//! Once a scene is exported over one of its own sources, its edits are in that file and must not be applied to it
//! again. So the scene is rebased onto the new file, and its document is replaced in the same step.

mod in_memory;
pub(crate) mod pending;
mod split;
mod subset;
mod superseded;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use maquette_scene::{Asset, NodeId, Scene};

pub use self::in_memory::{ExportedGlb, export_glb};
use self::pending::DocumentSwitch;
pub use self::split::{SplitPart, split_parts};
use self::superseded::SideFiles;
use crate::disk::{self, Staged, WriteLock};
use crate::error::{InFile, refused};
use crate::gltf::{self, AppliedFixes, Composed, Source};
use crate::output::Output;
use crate::save::to_text;
use crate::{Error, FileKind, Migrated, OpenOptions, Overwrite, Report, Stamp, bytes, document, migration, paths};

/// How to [`export`]. The defaults lose nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Blank deleted nodes instead of removing them, so that every index stays as it is.
    pub keep_indices: bool,
    /// Write a node for each GPU instance, for programs that lack `EXT_mesh_gpu_instancing`.
    pub instances_as_nodes: bool,
    /// Put every buffer and image into the one file. A `.glb` of several models always gets that.
    pub embed: bool,
    /// Export only these nodes and what is under them, where they stand, with the joints that they need.
    pub selection: Option<Vec<NodeId>>,
    /// Leave out hidden nodes.
    pub skip_hidden: bool,
    /// Move the first of the `selection` to the origin, and the rest with it.
    pub at_origin: bool,
    /// Leave out the unknown extensions of merged models instead of refusing.
    pub accept_loss: bool,
    /// Replace a source even if it has changed on disk since it was read.
    pub overwrite_changed: bool,
    /// The scene's document, if it has one. It is written only when exporting over a source.
    pub document: Option<PathBuf>,
    /// When that document may be replaced.
    pub overwrite_document: Overwrite,
    /// A document that holds the scene for crash recovery. It is replaced in the same step as `document`.
    pub autosave: Option<PathBuf>,
}

/// What [`export`] did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exported {
    /// What differs from the sources.
    pub report: Report,
    /// After exporting over a source: the same scene, as an unedited placement of the new file.
    pub rebased: Option<Scene>,
    /// How to bring edits made during the export onto the new file. It comes with `rebased`.
    pub migrated: Option<Migrated>,
    /// The document's new stamp, if it was saved with the rebased scene.
    pub document_stamp: Option<Stamp>,
    /// The size of the file.
    pub bytes: u64,
    /// The files that it needs.
    pub side_files: Vec<SideFile>,
}

/// A file that an export refers to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SideFile {
    /// Its path from the export's folder.
    pub name: String,
    /// Its size, or zero if it is missing.
    pub bytes: u64,
}

/// Whether exporting to `path` would replace one of the scene's own models.
pub fn is_source(scene: &Scene, path: &Path) -> bool {
    source_at(scene, path).is_some()
}

fn source_at<'a>(scene: &'a Scene, path: &Path) -> Option<&'a Arc<Asset>> {
    let real_path = paths::real(&paths::absolute(path));
    document::assets_in_use(scene).find(|asset| Source::of(asset).is_some() && paths::real(&asset.path) == real_path)
}

/// Writes text glTF to a `.gltf` path and binary to a `.glb` or `.vrm` path, as a patch of the scene's sources.
/// On failure no file is changed.
pub fn export(scene: &Scene, path: &Path, options: &ExportOptions) -> Result<Exported, Error> {
    if FileKind::for_output(path) != Some(FileKind::Gltf) {
        return Err(refused("the name must end in .gltf, .glb or .vrm")).in_file(path);
    }
    crate::nested::refuse_nested_source(scene, path)?;
    let replaced = source_at(scene, path);
    // Its name may be a link's, or may not be that of its format.
    if replaced.and_then(|asset| Source::of(asset)).is_some_and(|source| source.import.is_some()) {
        return Err(refused("it is one of the scene's own models, and is not glTF; export under another name"))
            .in_file(path);
    }
    let cut = subset::subset(scene, options).map_err(refused).in_file(path)?;
    if replaced.is_some() && matches!(cut, Cow::Owned(_)) {
        return Err(refused(
            "the scene is made from this file, so what is left out would be lost; choose another name",
        ))
        .in_file(path);
    }
    let scene = &*cut;
    let documents = [&options.document, &options.autosave].into_iter().flatten().filter(|_| replaced.is_some());
    let documents: Vec<&Path> = documents.map(PathBuf::as_path).collect();
    let _lock = WriteLock::acquire(documents.iter().copied().chain([path]))?;
    let writer = Writer { scene, path, options, replaced, documents };
    let first = writer.write(&writer.guards())?;
    if !first.has_freed_names {
        return Ok(first.exported);
    }
    // A side file cannot change under the model that uses it, so the first pass wrote `level-2.bin` and then removed
    // `level.bin`. The second moves it back. Each pass is atomic, and if the second fails the first stands.
    let document = options.document.as_deref().filter(|_| replaced.is_some());
    let guards = document.map(|document| (document, first.exported.document_stamp)).into_iter();
    let guards = guards.chain([(path, Some(first.stamp))]).map(|(file, stamp)| (file, Overwrite::IfUnchanged(stamp)));
    Ok(writer.write(&guards.collect::<Vec<_>>()).unwrap_or(first).exported)
}

struct Writer<'a> {
    scene: &'a Scene,
    path: &'a Path,
    options: &'a ExportOptions,
    /// The scene's own model at `path`.
    replaced: Option<&'a Arc<Asset>>,
    /// The documents that change with that model: the artist's, then the autosave.
    documents: Vec<&'a Path>,
}

struct WrittenFiles {
    exported: Exported,
    stamp: Stamp,
    /// Whether a side file could now have a name that it was denied.
    has_freed_names: bool,
}

impl<'a> Writer<'a> {
    /// The files whose changes by others this export would lose.
    fn guards(&self) -> Vec<(&'a Path, Overwrite)> {
        let Some(source) = self.replaced.and_then(|asset| Source::of(asset)) else { return Vec::new() };
        let read = source.files.iter().filter(|(_, stamp)| stamp.is_some() && !self.options.overwrite_changed);
        let of_source = read.map(|(file, stamp)| (file.as_path(), Overwrite::IfUnchanged(*stamp)));
        let of_document = self.options.document.as_deref().map(|file| (file, self.options.overwrite_document));
        of_document.into_iter().chain(of_source).collect()
    }

    fn write(&self, guards: &[(&Path, Overwrite)]) -> Result<WrittenFiles, Error> {
        let Self { scene, path, options, .. } = *self;
        let check_guards = || guards.iter().try_for_each(|(file, overwrite)| overwrite.check(file));
        check_guards()?;
        let mut output = Output::beside(path).in_file(path)?;
        let old_side_files = SideFiles::of(&output.main, scene, self.replaced);
        let Composed { parts, report, side_files, node_indices } = gltf::compose(scene, path, options, &mut output)?;
        let model = Staged::new(path, &parts).in_file(path)?;
        let mut migrated = None;
        let mut switches = Vec::new();
        if self.replaced.is_some() {
            let reading = OpenOptions { allow_outside: document::has_consent(scene), ..OpenOptions::default() };
            let asset = gltf::read(path, bytes::concatenated(&parts), model.stamp, &AppliedFixes::default(), &reading);
            let rebased = migration::rebase(scene, asset.in_file(path)?, &node_indices, options.document.as_deref())?;
            let hash = std::cell::LazyCell::new(|| disk::hash_parts(&parts));
            for &document in &self.documents {
                let text = to_text(&rebased.scene, document)?;
                switches.push(DocumentSwitch::prepare(document, &text, path, *hash).in_file(document)?);
            }
            migrated = Some(rebased);
        }
        // Other programs take no lock, so the guards are checked again as late as possible.
        check_guards()?;
        let (stamp, document_stamps) = pending::commit(model, path, switches)?;
        let has_freed_names = old_side_files.remove_superseded(&output.keep());
        let document_stamp = options.document.as_ref().and(document_stamps.first().copied().flatten());
        let rebased = migrated.as_ref().map(|migrated| migrated.scene.clone());
        let bytes = bytes::total_length(&parts) as u64;
        Ok(WrittenFiles {
            exported: Exported { report, rebased, migrated, document_stamp, bytes, side_files },
            stamp,
            has_freed_names,
        })
    }
}
