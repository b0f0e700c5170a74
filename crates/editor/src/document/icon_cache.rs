//! The list of nodes that are shown as icons, which is rebuilt only when the hierarchy changes.

use std::cell::RefCell;
use std::sync::Arc;

use maquette_scene::{Changes, NodeId, NodeKind, Revision};

use super::Document;
use crate::operations::ranges::has_light_or_camera;

#[derive(Debug, Default)]
pub(super) struct IconCache(RefCell<(Revision, Arc<[NodeId]>)>);

impl Document {
    /// The shown scene's lights and cameras, then its empties.
    pub(crate) fn icon_nodes(&self) -> Arc<[NodeId]> {
        let scene = &self.scene;
        let mut cache = self.icon_cache.0.borrow_mut();
        if !matches!(scene.changes_since(cache.0), Changes::Some { altered: [], .. }) {
            let is_empty = |id: NodeId| {
                scene.children(id).is_empty() && matches!(scene.kind(id), NodeKind::Empty | NodeKind::Asset)
            };
            let mut nodes: Vec<NodeId> =
                scene.walk().filter(|&id| has_light_or_camera(scene, id) || is_empty(id)).collect();
            nodes.sort_by_key(|&id| !has_light_or_camera(scene, id));
            cache.1 = nodes.into();
        }
        cache.0 = scene.revision();
        cache.1.clone()
    }
}
