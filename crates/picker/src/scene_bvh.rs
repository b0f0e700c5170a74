//! The top level (TLAS): trees over every visible instance of the scene, kept up to date from its change log.
//!
//! A move refits a tree. Insertions make a tree of their own, and trees of like size merge (Bentley and Saxe 1980), so
//! there are few trees and adding a node rarely rebuilds a large one. A removal leaves a hole until the next merge.

use std::num::NonZero;
use std::ops::Range;

use maquette_geom::Aabb;
use maquette_scene::{Changes, NodeId, Revision, Scene};

use crate::instance::{BvhInstance, KnownChunks};
use crate::mesh_bvh_cache::MeshBvhCache;
use crate::tree::{Bounds, DynamicTree, Tree};

#[derive(Debug)]
pub(crate) struct BvhLayer {
    /// The instances of one node are consecutive.
    instances: Vec<Option<BvhInstance>>,
    tree: DynamicTree,
}

impl BvhLayer {
    pub(crate) fn tree(&self) -> &Tree {
        self.tree.tree()
    }

    pub(crate) fn instance(&self, item: u32) -> Option<&BvhInstance> {
        self.instances[item as usize].as_ref()
    }
}

/// The position of a node's instances in a layer.
#[derive(Clone, Copy, Debug)]
struct InstanceLocation {
    layer: u32,
    first: u32,
    count: NonZero<u32>,
}

impl InstanceLocation {
    fn items(self) -> Range<usize> {
        self.first as usize..(self.first + self.count.get()) as usize
    }
}

#[derive(Debug, Default)]
pub(crate) struct SceneBvh {
    revision: Revision,
    /// The layers, largest first.
    layers: Vec<BvhLayer>,
    /// The place of each node, by node index.
    places: Vec<Option<InstanceLocation>>,
}

impl SceneBvh {
    pub(crate) fn layers(&self) -> &[BvhLayer] {
        &self.layers
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.layers.iter().fold(Aabb::EMPTY, |all, layer| all.union(layer.tree().bounds()))
    }

    /// Each place where a primitive of the node is drawn.
    pub(crate) fn instances_of(&self, node: NodeId) -> impl Iterator<Item = BvhInstance> {
        self.items_of(node).flat_map(BvhInstance::members)
    }

    fn known_chunks(&self, node: NodeId) -> KnownChunks {
        let chunks = self.items_of(node).filter_map(|item| Some((item.primitive, item.chunk.as_ref()?)));
        // A list knows its length, so the map never has to grow.
        Vec::from_iter(chunks).into_iter().map(|(primitive, bvh)| ((primitive, bvh.chunk.id()), bvh.clone())).collect()
    }

    fn items_of(&self, node: NodeId) -> impl Iterator<Item = &BvhInstance> {
        let place = self.places.get(node.index()).copied().flatten();
        place.into_iter().flat_map(|place| &self.layers[place.layer as usize].instances[place.items()]).flatten()
    }

    pub(crate) fn sync(&mut self, scene: &Scene, meshes: &mut MeshBvhCache) {
        let mut added = Vec::new();
        match scene.changes_since(self.revision) {
            Changes::Some { moved: [], altered: [], .. } => return,
            Changes::Some { moved, altered, .. } => {
                self.places.resize(scene.id_limit(), None);
                let altered = distinct(altered);
                let mut instances = Vec::new();
                let mut dirty = distinct(moved);
                dirty.retain(|&node| altered.binary_search(&node).is_err() && !self.refit_rigid(scene, node));
                for node in altered.into_iter().chain(dirty) {
                    BvhInstance::gather(scene, meshes, node, &self.known_chunks(node), &mut instances);
                    self.replace(scene, node, &mut instances);
                    added.append(&mut instances);
                }
                self.layers.iter_mut().for_each(|layer| layer.tree.refit());
            }
            Changes::Everything => {
                *self = Self { places: vec![None; scene.id_limit()], ..Self::default() };
                added.reserve(scene.node_count());
                let none = KnownChunks::default();
                scene.walk().for_each(|node| BvhInstance::gather(scene, meshes, node, &none, &mut added));
            }
        }
        self.add_layer(scene, added);
        self.revision = scene.revision();
    }

    /// Moves the boxes of a node that has only moved. Returns false when it may have changed its shape as well.
    fn refit_rigid(&mut self, scene: &Scene, node: NodeId) -> bool {
        let Some(place) = self.places[node.index()] else { return true };
        let BvhLayer { instances, tree } = &mut self.layers[place.layer as usize];
        for item in place.items() {
            let Some(rigid) = instances[item].as_ref().filter(|instance| instance.is_rigid) else { return false };
            tree.set(item, rigid.bounds(scene));
        }
        true
    }

    /// Puts `instances` in the node's old place if they fit. Otherwise it vacates that and leaves `instances` alone.
    fn replace(&mut self, scene: &Scene, node: NodeId, instances: &mut Vec<BvhInstance>) {
        let Some(place) = self.places[node.index()] else { return };
        let fits = place.items().len() == instances.len();
        self.places[node.index()] = fits.then_some(place);
        let mut replacements = instances.drain(..if fits { instances.len() } else { 0 });
        let layer = &mut self.layers[place.layer as usize];
        for item in place.items() {
            let instance = replacements.next();
            layer.tree.set(item, instance.as_ref().map_or(Bounds::EMPTY, |instance| instance.bounds(scene)));
            layer.instances[item] = instance;
        }
    }

    /// Makes one layer of `instances`, the layers that need a rebuild, and those that are not much larger.
    fn add_layer(&mut self, scene: &Scene, mut instances: Vec<BvhInstance>) {
        let first_degraded =
            self.layers.iter_mut().position(|layer| layer.tree.needs_rebuild()).unwrap_or(self.layers.len());
        instances.extend(self.layers.drain(first_degraded..).flat_map(|layer| layer.instances).flatten());
        while let Some(layer) = self.layers.pop_if(|layer| layer.instances.len() <= 2 * instances.len()) {
            instances.extend(layer.instances.into_iter().flatten());
        }
        if instances.is_empty() {
            return;
        }
        let layer = self.layers.len() as u32;
        let mut first = 0;
        for group in instances.chunk_by(|a, b| a.node == b.node) {
            let count = group.len() as u32;
            self.places[group[0].node.index()] =
                NonZero::new(count).map(|count| InstanceLocation { layer, first, count });
            first += count;
        }
        let boxes: Vec<Bounds> = instances.iter().map(|instance| instance.bounds(scene)).collect();
        self.layers
            .push(BvhLayer { tree: DynamicTree::build(&boxes), instances: instances.into_iter().map(Some).collect() });
    }
}

/// The nodes in order, without repeats.
fn distinct(nodes: &[NodeId]) -> Vec<NodeId> {
    let mut nodes = nodes.to_vec();
    nodes.sort_unstable();
    nodes.dedup();
    nodes
}
