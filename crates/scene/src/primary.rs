//! The scene of an asset that was just opened. Its tables are filled on all cores, since a file may have millions of
//! nodes.

use std::sync::Arc;

use rayon::prelude::*;

use crate::index::{CompactParent, stem_hash_of};
use crate::paged::PAGE;
use crate::placement::Position;
use crate::{Asset, EditError, NodeId, PlacementId, Scene, Scope, StableId};

const MIN_PAGES_PER_TASK: usize = 32;

impl Scene {
    /// A scene whose primary placement is `asset`, unedited.
    pub fn from_asset(asset: Arc<Asset>) -> Result<Self, EditError> {
        let mut scene = Self::new();
        let asset_id = scene.add_asset(asset.clone());
        let positions: Vec<Position> = Scope::Primary.layout(&*asset).collect();
        let indices = positions.iter().map(|position| position.index);
        let placement = scene.add_placement_of(StableId::PRIMARY, asset_id, Scope::Primary, indices);
        for id in scene.fill_tables(placement, &asset, &positions) {
            if scene.placement(placement).node_id(positions[id.index()].index) != Some(id) {
                return Err(EditError::BadId);
            }
            if !scene[id].transform.is_finite() {
                return Err(EditError::NotFinite);
            }
            scene.count_instances(0, scene.counted_instances(scene[id].origin, None))?;
            scene.index_content(id);
        }
        let all = (0..).map(NodeId).zip(&positions);
        scene.roots = all.filter(|(_, position)| position.parent.is_none()).map(|(id, _)| id).collect();
        scene.node_count = positions.len();
        scene.propagate_all();
        Ok(scene)
    }

    /// Writes the node at each of `positions`, whose place in the list is its id. Returns the few that are invalid, or
    /// that must also be counted or listed in a lookup.
    fn fill_tables(&mut self, placement_id: PlacementId, asset: &Asset, positions: &[Position]) -> Vec<NodeId> {
        let placement = &self.placements[placement_id.0 as usize];
        let pages = (
            positions.par_chunks(PAGE),
            self.nodes.pages_mut(),
            self.children.pages_mut(),
            self.index.parents.par_chunks_mut(PAGE),
            self.index.stem_hashes.par_chunks_mut(PAGE),
        );
        let pages = pages.into_par_iter().enumerate().with_min_len(MIN_PAGES_PER_TASK);
        let to_revisit = pages.flat_map_iter(|(page, (positions, nodes, children, parents, stem_hashes))| {
            let nodes = Arc::make_mut(nodes);
            let children = Arc::make_mut(children);
            let mut to_revisit = Vec::new();
            for (row, position) in positions.iter().enumerate() {
                let id = NodeId((page * PAGE + row) as u32);
                let source = &asset.nodes[position.index as usize];
                let node = position.node(placement_id, placement, asset);
                children[row] = source.children.iter().filter_map(|&child| placement.node_id(child)).collect();
                parents[row] = CompactParent::new(node.slot.parent);
                stem_hashes[row] = stem_hash_of(&node.details);
                nodes[row] = Some(node);
                let is_valid = placement.node_id(position.index) == Some(id) && source.transform.is_finite();
                let is_listed = source.light.is_some() || source.lens.is_some() || source.skin.is_some();
                to_revisit.extend((!is_valid || is_listed || source.instances.is_some()).then_some(id));
            }
            to_revisit
        });
        to_revisit.collect()
    }
}
