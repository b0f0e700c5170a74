//! Brings any state of a scene over to files that have changed under it.
//!
//! A reload, a save with assets and an export over a source each work on a snapshot, and give that snapshot on the new
//! files. The artist may have gone on editing, and the undo history holds still other states. A [`Migration`] does to
//! any of them what the operation did to its snapshot.

mod added;
mod clips;
mod materials;
mod meshes;
mod nodes;
mod rebase;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use maquette_scene::{NodeMap, Scene};

use self::rebase::Rebase;
pub(crate) use self::rebase::rebase;
use crate::document::{self, AssetProvider, Document, ImageRef};
use crate::error::Fallible;
use crate::gltf::ImportCopy;
use crate::{Error, OpenOptions, paths};

/// A scene after its files changed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Migrated {
    /// The snapshot on the new files.
    pub scene: Scene,
    /// The map from the snapshot's nodes to those of `scene`.
    pub nodes: NodeMap,
    /// The same change, for other states of the snapshot's scene.
    pub migration: Migration,
}

/// One change of the files under a scene. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Migration(Arc<SourceChange>);

#[derive(Debug)]
enum SourceChange {
    /// The scene's files were read again or copied, and `latest` has them.
    Files { latest: Box<Scene>, copies: Copies },
    /// The scene was exported over a source.
    Export(Box<Rebase>),
}

impl Migration {
    /// `scene` on the new files, and where its nodes went. After an export it must be the snapshot or a later state,
    /// since the new file lacks what was deleted earlier.
    pub fn apply(&self, scene: &Scene) -> Result<(Scene, NodeMap), Error> {
        match &*self.0 {
            SourceChange::Files { latest, copies } => {
                let options = OpenOptions { allow_outside: document::has_consent(latest), ..OpenOptions::default() };
                let provider = AssetProvider { latest: Some(latest), ..AssetProvider::new(&options, Some(scene)) };
                let new = document::rebuild(scene, &provider, |document, folder| copies.redirect(document, folder))?;
                let nodes = NodeMap::by_origin(scene, &new, document::follow_node);
                Ok((new, nodes))
            }
            SourceChange::Export(rebase) => rebase.apply(scene),
        }
    }

    /// Whether files were only read again. Of two such migrations in a row, the second is enough.
    pub fn is_reload(&self) -> bool {
        matches!(&*self.0, SourceChange::Files { copies, .. } if copies.files.is_empty())
    }
}

/// The migration from `old` to `new`, which has the same edits on newer versions or `copies` of its files.
pub(crate) fn to_files_of(old: &Scene, new: Scene, copies: Copies) -> Migrated {
    let nodes = NodeMap::by_origin(old, &new, document::follow_node);
    Migrated {
        migration: Migration(Arc::new(SourceChange::Files { latest: new.clone().into(), copies })),
        scene: new,
        nodes,
    }
}

/// Where models and images were copied to.
#[derive(Debug, Default)]
pub(crate) struct Copies {
    /// The path of each copy, by the real path of its original.
    files: HashMap<PathBuf, PathBuf>,
    /// By the copy of an imported model, the side files to relink, since its own paths cannot be rewritten.
    relinks: HashMap<PathBuf, Vec<(String, PathBuf)>>,
}

impl Copies {
    pub(crate) fn insert(&mut self, original: &Path, copy: PathBuf) {
        self.files.insert(paths::real(original), copy);
    }

    pub(crate) fn insert_import(&mut self, original: &Path, copy: ImportCopy) {
        self.insert(original, copy.model.clone());
        self.relinks.insert(copy.model, copy.side_files);
    }

    /// Makes a document in `folder` use the copies.
    pub(crate) fn redirect(&self, document: &mut Document, folder: &Path) -> Fallible<()> {
        let copy_of = |stored: &str| self.files.get(&paths::real(&paths::from_stored(folder, stored)));
        for record in document.assets.values_mut() {
            if let Some(copy) = copy_of(&record.path) {
                record.path = paths::relative(copy, folder)?;
                record.relinked.clear();
                for (name, file) in self.relinks.get(copy).into_iter().flatten() {
                    record.relinked.insert(name.clone(), paths::relative(file, folder)?);
                }
            }
        }
        if let Some(stored) = document.environment_file_mut()
            && let Some(copy) = copy_of(stored)
        {
            *stored = paths::relative(copy, folder)?;
        }
        for image in document.images_mut() {
            if let ImageRef::File(stored) = image
                && let Some(copy) = copy_of(stored)
            {
                *stored = paths::relative(copy, folder)?;
            }
        }
        Ok(())
    }
}
