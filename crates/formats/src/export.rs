//! Writing a scene as glTF.
//!
//! Once a scene is exported over one of its own sources, its edits are in that file and must not be applied to it
//! again. So the scene is rebased onto the new file, and its document is replaced in the same step.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use maquette_scene::{Asset, Edit, NodeProperties, Scene};

use crate::disk::Staged;
use crate::document::{self, Kept, Library};
use crate::error::{InFile, refused};
use crate::gltf::{self, Composed, Repairs, Source};
use crate::output::Output;
use crate::save::to_text;
use crate::{Error, ErrorKind, FileKind, OpenOptions, Report, Stamp, bytes, paths};

/// How to [`export`]. The defaults lose nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// Blank deleted nodes instead of removing them, so that every index stays as it is.
    pub keep_indices: bool,
    /// Leave out the unknown extensions of merged models instead of refusing.
    pub accept_loss: bool,
    /// Replace a source even if it has changed on disk since it was read.
    pub overwrite_changed: bool,
    /// The scene's document, if it has one. It is written only when exporting over a source.
    pub document: Option<PathBuf>,
}

/// What [`export`] did.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exported {
    /// What differs from the sources.
    pub report: Report,
    /// After exporting over a source: the same scene, as an unedited placement of the new file.
    pub rebased: Option<Scene>,
    /// The document's new stamp, if it was saved with the rebased scene.
    pub document_stamp: Option<Stamp>,
}

/// Whether exporting to `path` would replace one of the scene's own models.
pub fn is_source(scene: &Scene, path: &Path) -> bool {
    source_at(scene, path).is_some()
}

fn source_at<'a>(scene: &'a Scene, path: &Path) -> Option<&'a Source> {
    document::assets_in_use(scene).find(|asset| paths::is_same(&asset.path, path)).and_then(|asset| Source::of(asset))
}

/// Writes text glTF to a `.gltf` path and binary to a `.glb` or `.vrm` path, as a patch of the scene's sources.
/// On failure no file is changed.
pub fn export(scene: &Scene, path: &Path, options: &ExportOptions) -> Result<Exported, Error> {
    if FileKind::for_output(path) != Some(FileKind::Gltf) {
        return Err(refused("the name must end in .gltf, .glb or .vrm")).in_file(path);
    }
    let replaced = source_at(scene, path);
    let has_changed = |source: &Source| Stamp::of(path).is_some_and(|now| source.files[0].1 != Some(now));
    if replaced.is_some_and(has_changed) && !options.overwrite_changed {
        return Err(ErrorKind::ChangedOnDisk).in_file(path);
    }
    let mut output = Output::beside(path).in_file(path)?;
    let Composed { parts, report, node_indices } = gltf::compose(scene, path, options, &mut output)?;
    let staged = Staged::new(path, &parts).in_file(path)?;
    let mut exported = Exported { report, rebased: None, document_stamp: None };
    let mut staged_document = None;
    if replaced.is_some() {
        let reading = OpenOptions { allow_outside: document::has_consent(scene), ..OpenOptions::default() };
        let asset = gltf::read(path, bytes::concatenated(&parts), staged.stamp, &Repairs::default(), &reading);
        let rebased = rebase(scene, asset.in_file(path)?, &node_indices, options.document.as_deref())?;
        if let Some(document) = &options.document {
            staged_document =
                Some((document, Staged::new(document, &[to_text(&rebased, document)?]).in_file(document)?));
        }
        exported.rebased = Some(rebased);
    }
    staged.commit().in_file(path)?;
    output.keep();
    exported.document_stamp = staged_document.map(|(path, staged)| staged.commit().in_file(path)).transpose()?;
    Ok(exported)
}

/// Carries over what glTF does not hold: hiding, locking and orphaned edits.
fn rebase(old: &Scene, asset: Arc<Asset>, node_indices: &[u32], document: Option<&Path>) -> Result<Scene, Error> {
    let path = asset.path.clone();
    let mut scene = Scene::from_asset(asset).map_err(refused).in_file(&path)?;
    let flags = old.walk_all().filter(|&id| old[id].details.hidden || old[id].details.locked).filter_map(|id| {
        let new = scene.placed_node(scene.primary()?, node_indices[id.index()])?;
        let NodeProperties { hidden, locked, .. } = old[id].details;
        Some(Edit::Details(new, Box::new(NodeProperties { hidden, locked, ..scene[new].details.clone() })))
    });
    let flags = flags.collect();
    scene.apply(flags).map_err(refused).in_file(&path)?;
    scene.show_scene(old.shown_scene());
    scene.attach(Kept::after_export(old, document));
    document::rebuild(&scene, &Library::new(&OpenOptions::default(), Some(&scene)), |_, _| Ok(()))
}
