//! Scenes inside scenes. A document that is placed is opened, exported to memory and read as a model.
//!
//! So overrides, bindings and export treat it like any other asset. It lists its own file and all that it uses as its
//! side files, so it is read again whenever any of them changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use maquette_scene::{Asset, NodeId, NodeSource, Scene};

use crate::document::{self, stable_node_key};
use crate::error::{Fallible, InFile, refused};
use crate::gltf::{self, AppliedFixes, Source};
use crate::{Error, ErrorKind, ExportOptions, OpenOptions, Problem, ProblemKind, Stamp, export_glb, open, paths};

const MAX_DEPTH: usize = 32;

/// What an asset that was read from a document keeps of it.
#[derive(Debug)]
pub(crate) struct NestedScene {
    pub(crate) scene: Scene,
    /// For each of the asset's nodes, the key that identifies it after the document has changed.
    pub(crate) node_keys: Vec<Option<u64>>,
}

/// Reads the document at `path` as a model.
pub(crate) fn load(path: &Path, fixes: &AppliedFixes, options: &OpenOptions<'_>) -> Fallible<Arc<Asset>> {
    let path = paths::absolute(path);
    let enclosing = [options.enclosing, &[paths::real(&path)]].concat();
    if let Some(first) = options.enclosing.iter().position(|other| Some(other) == enclosing.last()) {
        return Err(cycle(&enclosing[first..]));
    }
    if enclosing.len() > MAX_DEPTH {
        return Err(refused(format!("scenes are nested more than {MAX_DEPTH} deep")));
    }
    let with_its_file = |error: Error| match error.kind {
        kind @ (ErrorKind::Cancelled | ErrorKind::OutsideBuffer(_)) => kind,
        kind if error.file == path => kind,
        kind => refused(Error { kind, ..error }),
    };
    let opening = OpenOptions { enclosing: &enclosing, ..*options };
    let opened = opening.during(0.0, 0.6, |options| open(&path, options)).map_err(with_its_file)?;
    let scene = opened.scene;
    for asset in document::assets_in_use(&scene) {
        if let Some(cause) = Source::of(asset).and_then(|source| source.failure.as_ref()) {
            return Err(refused(format!("{}: {cause}", paths::file_name(&asset.path))));
        }
    }
    let (exported, lost) = match export_glb(&scene, &path, &ExportOptions::default()) {
        Err(Error { kind: ErrorKind::UnknownExtensions(lost), .. }) => {
            (export_glb(&scene, &path, &ExportOptions { accept_loss: true, ..ExportOptions::default() }), lost)
        }
        exported => (exported, Vec::new()),
    };
    let exported = exported.map_err(with_its_file)?;
    let mut asset =
        options.during(0.6, 1.0, |options| gltf::read(&path, exported.bytes, opened.stamp, fixes, options))?;

    let unshared = || refused("the flattened scene is in use");
    let Asset { nodes, source, .. } = Arc::get_mut(&mut asset).ok_or_else(unshared)?;
    let source = source.as_mut().and_then(Arc::get_mut).and_then(|source| source.downcast_mut::<Source>());
    let source = source.ok_or_else(unshared)?;
    for (node, id) in nodes.iter_mut().zip(&exported.nodes) {
        node.is_model = id.is_some_and(|id| is_model(&scene, id));
    }
    source.files.extend(files_of(&scene));
    if !lost.is_empty() {
        let message = format!("{} cannot be merged into one model, and is left out", lost.join(", "));
        source.problems.push(Problem::new(ProblemKind::NotImported, &path, "assets", message));
    }
    let node_keys = exported.nodes.iter().map(|id| Some(stable_node_key(&scene, (*id)?))).collect();
    source.nested = Some(NestedScene { scene, node_keys });
    Ok(asset)
}

fn is_model(scene: &Scene, id: NodeId) -> bool {
    matches!(scene[id].origin, NodeSource::Wrapper(_)) || scene.source_node(id).is_some_and(|source| source.is_model)
}

/// The models and images of a scene, as they were when read.
fn files_of(scene: &Scene) -> Vec<(PathBuf, Option<Stamp>)> {
    let of_models = document::sources_in_use(scene).flat_map(|source| source.files.iter().cloned());
    let images = document::loose_images(scene).into_iter().filter_map(|image| image.path.clone());
    let mut files: Vec<_> = of_models.chain(images.map(|file| (file.clone(), Stamp::of(&file)))).collect();
    files.sort_by(|a, b| a.0.cmp(&b.0));
    files.dedup();
    files
}

/// Refuses to place `asset` in the scene that is saved as `document`, if it is that scene or contains it.
pub fn refuse_cycle(asset: &Asset, document: &Path) -> Result<(), Error> {
    let own = paths::real(&paths::absolute(document));
    let is_nested = Source::of(asset).is_some_and(|source| source.nested.is_some());
    match chain_to(asset, &own).filter(|_| is_nested) {
        Some(chain) => Err(cycle(&[vec![own], chain].concat())).in_file(document),
        None => Ok(()),
    }
}

/// Refuses to write over a file that a scene placed in `scene` is made from. That scene would then contain itself.
pub(crate) fn refuse_nested_source(scene: &Scene, path: &Path) -> Result<(), Error> {
    document::assets_in_use(scene).try_for_each(|asset| refuse_cycle(asset, path))
}

/// The files that lead from `asset` down to the one at `real_path`, both included.
fn chain_to(asset: &Asset, real_path: &Path) -> Option<Vec<PathBuf>> {
    let source = Source::of(asset)?;
    let below = match &source.nested {
        _ if source.real_path == real_path => Vec::new(),
        nested => document::assets_in_use(&nested.as_ref()?.scene).find_map(|inner| chain_to(inner, real_path))?,
    };
    Some([vec![asset.path.clone()], below].concat())
}

fn cycle(chain: &[PathBuf]) -> ErrorKind {
    let names: Vec<String> = chain.iter().map(|file| paths::file_name(file)).collect();
    refused(format!("a scene cannot contain itself: {}", names.join(" → ")))
}
