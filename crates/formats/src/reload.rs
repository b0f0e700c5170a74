//! Live reload. The scene is turned into its document and opened again, so edits follow by the same rules as ever.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use maquette_scene::{Image, NodeId, NodeSource, Scene, StableId};

use crate::document::{self, Library};
use crate::gltf::{self, Source};
use crate::{Error, OpenOptions, images};

/// Every file whose change [`reload`] would notice. Those of missing assets and images do not exist yet.
pub fn watched_files(scene: &Scene) -> Vec<PathBuf> {
    let of_assets = document::sources_in_use(scene).flat_map(|source| source.files.iter().map(|file| file.0.clone()));
    let of_images = document::loose_images(scene).into_iter().filter_map(|image| image.path.clone());
    let mut files: Vec<PathBuf> = of_assets.chain(of_images).collect();
    files.sort();
    files.dedup();
    files
}

/// The scene with its edits on the sources as they now are, or `None` if no source has changed.
///
/// A source that is half written is an error, and one that has gone stays as it was last read.
pub fn reload(scene: &Scene, options: &OpenOptions<'_>) -> Result<Option<Scene>, Error> {
    let is_stale =
        |image: &Arc<Image>| image.path.as_ref().is_some_and(|path| path.exists()) && !images::is_current(image);
    // A model that failed may have been waiting for a side file, which nothing records.
    let has_healed =
        |source: &Source| source.failure.is_some() && gltf::load(&source.files[0].0, &source.repairs, options).is_ok();
    let is_outdated = |source: &Source| source.can_be_refreshed() || has_healed(source);
    if !document::sources_in_use(scene).any(is_outdated) && !document::loose_images(scene).iter().any(is_stale) {
        return Ok(None);
    }
    document::rebuild(scene, &Library { options, previous: Some(scene), is_reload: true }, |_, _| Ok(())).map(Some)
}

/// The nodes of `new` that stand for `ids` of `old`, where `new` came from `old` by a reload, a fix or an export.
pub fn counterparts(old: &Scene, new: &Scene, ids: &[NodeId]) -> Vec<NodeId> {
    let placements: HashMap<StableId, _> = new.placements().map(|(_, placement)| (placement.key, placement)).collect();
    let made_key = |id: NodeId| if let NodeSource::Made(key) = new[id].origin { Some((key, id)) } else { None };
    let made: HashMap<StableId, NodeId> = new.walk_all().filter_map(made_key).collect();
    let counterpart = |id: &NodeId| match old.get(*id)?.origin {
        NodeSource::Made(key) => made.get(&key).copied(),
        NodeSource::Wrapper(placement) => placements.get(&old.placement(placement).key)?.wrapper,
        NodeSource::Source { placement, index } => {
            let before = old.placement(placement);
            let after = placements.get(&before.key)?;
            after.node_id(document::follow_node(old.asset(before.asset), index, new.asset(after.asset))?)
        }
    };
    ids.iter().filter_map(counterpart).filter(|&id| new.contains(id)).collect()
}
