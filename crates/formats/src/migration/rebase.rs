//! After an export over a source, the scene is the new file. Later edits become edits of that file.

use std::path::Path;
use std::sync::Arc;

use maquette_scene::{Asset, AssetId, Edit, NodeMap, NodeProperties, Scene};

use super::{Migrated, Migration, SourceChange, clips, materials, meshes, nodes};
use crate::document::{self, AssetProvider, UnresolvedEdits};
use crate::error::{Fallible, InFile, refused};
use crate::{Error, OpenOptions};

/// The asset of the rebased scene.
pub(super) const NEW_FILE: AssetId = AssetId(0);

/// The scene that was exported, and the same scene as an unedited placement of the new file.
#[derive(Debug)]
pub(super) struct Rebase {
    pub(super) exported: Scene,
    pub(super) rebased: Scene,
    /// The map from the nodes of `exported` to those of `rebased`.
    pub(super) nodes: NodeMap,
}

/// `exported` as a placement of the `asset` that it was written to, where each node has its index in `node_indices`.
/// It carries over what glTF does not hold: hiding, locking, lighting, export choices and orphaned edits.
pub(crate) fn rebase(
    exported: &Scene,
    asset: Arc<Asset>,
    node_indices: &[u32],
    document: Option<&Path>,
) -> Result<Migrated, Error> {
    let path = asset.path.clone();
    let mut scene = Scene::from_asset(asset).map_err(refused).in_file(&path)?;
    let nodes_in =
        |scene: &Scene| NodeMap::new(exported, |id| scene.placed_node(scene.primary()?, node_indices[id.index()]));
    let nodes = nodes_in(&scene);
    let flagged = exported.walk_all().filter(|&id| exported[id].details.hidden || exported[id].details.locked);
    let flags = flagged.filter_map(|id| {
        let new = nodes.get(id)?;
        let NodeProperties { hidden, locked, .. } = exported[id].details;
        Some(Edit::Details(new, Box::new(NodeProperties { hidden, locked, ..scene[new].details.clone() })))
    });
    let edits = flags
        .chain(clips::choose_scene_clip(exported, &scene))
        .chain([Edit::Lighting(Box::new(exported.lighting().clone()))])
        .collect();
    scene.apply(edits).map_err(refused).in_file(&path)?;
    scene.show_scene(exported.shown_scene());
    scene.set_export_settings(exported.export_settings().cloned());
    scene.attach(UnresolvedEdits::after_export(exported, document));
    let scene = document::rebuild(&scene, &AssetProvider::new(&OpenOptions::default(), Some(&scene)), |_, _| Ok(()))?;
    let nodes = nodes_in(&scene);
    let rebase = Rebase { exported: exported.clone(), rebased: scene.clone(), nodes: nodes.clone() };
    Ok(Migrated { scene, nodes, migration: Migration(Arc::new(SourceChange::Export(Box::new(rebase)))) })
}

impl Rebase {
    /// A three-way merge: whatever `edited` changed since the export is changed in the rebased scene too.
    pub(super) fn apply(&self, edited: &Scene) -> Result<(Scene, NodeMap), Error> {
        let merge = || -> Fallible<_> {
            let mut scene = self.rebased.clone();
            let nodes = nodes::merge(self, edited, &mut scene).map_err(refused)?;
            meshes::merge(self, edited, &nodes, &mut scene)?;
            clips::merge(self, edited, &nodes, &mut scene).map_err(refused)?;
            materials::merge(self, edited, &nodes, &mut scene).map_err(refused)?;
            scene.apply(vec![Edit::Lighting(Box::new(edited.lighting().clone()))]).map_err(refused)?;
            scene.set_export_settings(edited.export_settings().cloned());
            Ok((scene, nodes))
        };
        merge().in_file(self.rebased.primary_asset().map_or(Path::new(""), |asset| &asset.path))
    }

    /// The exported scene's id for an asset of a later state. A fix reads the same file into another asset.
    pub(super) fn exported_asset(&self, asset: &Arc<Asset>) -> Option<AssetId> {
        let same = self.exported.assets().find(|(_, other)| Arc::ptr_eq(other, asset));
        let same_file = || {
            self.exported.assets().find(|(_, other)| other.path == asset.path && other.nodes.len() == asset.nodes.len())
        };
        same.or_else(same_file).map(|(id, _)| id)
    }
}
