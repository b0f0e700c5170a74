//! From a scene to its document, by comparing each node with what its asset has. No record of edits is kept, so an
//! edit that was undone leaves no trace.

use std::collections::HashSet;
use std::path::Path;

use maquette_scene::{Node, NodeId, NodeProperties, NodeSource, Placement, PlacementId, Scene, Scope, StableId};

use super::bindings::Subject;
use super::capture_meshes::MeshTable;
use super::clips::{capture_clips, capture_keys};
use super::export_record::ExportRecord;
use super::instance_records::InstancesRecord;
use super::lighting_record::LightingRecord;
use super::materials::capture_materials;
use super::namer::Namer;
use super::node_records::NodeRecord;
use super::records::Document;
use super::references::{Hex, MaterialRef, NodeRef};
use super::unresolved::UnresolvedEdits;
use super::usage::is_in_use;
use super::values::{Real, is_default};
use super::variants;
use crate::error::Fallible;
use crate::paths;

struct Capture<'a> {
    scene: &'a Scene,
    unresolved: &'a UnresolvedEdits,
    namer: Namer<'a>,
    meshes: MeshTable,
    document: Document,
}

/// The document for saving at `path`.
pub(crate) fn capture(scene: &Scene, path: &Path) -> Fallible<Document> {
    let unresolved = UnresolvedEdits::of(scene);
    let folder = paths::base_folder(path);
    let mut capture = Capture {
        scene,
        unresolved,
        namer: Namer::new(scene),
        meshes: MeshTable::default(),
        document: Document::default(),
    };
    let mut placed = HashSet::new();
    for (id, placement) in scene.placements().filter(|(_, placement)| is_in_use(scene, placement)) {
        placed.insert(placement.key);
        capture.placement(id, placement);
    }
    for id in scene.walk_all() {
        if let NodeSource::Made(key) = scene[id].origin {
            let record = capture.changes(id, &empty_node(key), true);
            capture.document.nodes.insert(Hex(key.0), record);
        }
    }
    for (node, record) in &unresolved.overrides {
        if matches!(node, NodeRef::Source(placement, _) if placed.contains(placement)) {
            capture.keep_assets_of(record.materials.values());
            let recipe = record.mesh.as_ref().and_then(|name| unresolved.recipes.get(name));
            let mut record = record.clone();
            record.mesh = recipe.map(|recipe| capture.meshes.name(recipe, &mut capture.namer));
            capture.document.overrides.entry(node.clone()).or_insert(record);
        }
    }
    let Capture { mut namer, mut document, meshes, .. } = capture;
    document.meshes = meshes.records;
    document.mesh_results = meshes.results;
    capture_clips(scene, &mut namer, &mut document);
    document.variants = scene.variant_changes().made.iter().map(|name| name.to_string()).collect();
    document.variant = scene.variant_changes().chosen.as_deref().map(str::to_owned);
    document.materials = capture_materials(scene, &mut namer, &folder)?;
    document.lighting = LightingRecord::capture(scene.lighting(), &folder)?;
    document.export = scene.export_settings().map(|settings| ExportRecord::capture(settings, &folder)).transpose()?;
    document.assets = namer.into_assets(&document, &folder)?;
    Ok(document)
}

/// What the record of a made node is measured against.
pub(super) fn empty_node(key: StableId) -> Node {
    Node { details: NodeProperties::default(), ..Node::made(key, "") }
}

impl Capture<'_> {
    fn placement(&mut self, id: PlacementId, placement: &Placement) {
        let scene = self.scene;
        let mut own = NodeRecord::default();
        for (node, base) in scene.pristine_nodes(id) {
            let is_top = base.slot.parent.is_none();
            let record = match scene.get(node) {
                Some(_) => self.changes(node, &base, is_top && placement.scope != Scope::Primary),
                // What is below a removed node goes with it, unless it was given another parent.
                None if base.slot.parent.is_none_or(|parent| scene.contains(parent)) => NodeRecord::removed(),
                None => continue,
            };
            if Some(node) == placement.wrapper {
                own = record;
            } else if !is_default(&record) {
                self.document.overrides.insert(self.namer.origin(base.origin), record);
            }
        }
        own.asset = Some(self.namer.asset(placement.asset));
        if let Scope::Subtrees(roots) = &placement.scope {
            let mut keys: Vec<String> =
                roots.iter().map(|&root| self.namer.binding(placement.asset, Subject::Node, root)).collect();
            keys.extend(self.unresolved.subtrees.get(&placement.key).into_iter().flatten().cloned());
            keys.sort_unstable();
            own.subtrees = Some(keys);
        }
        if placement.scope == Scope::Primary {
            self.document.main = own.asset;
        } else {
            self.document.nodes.insert(Hex(placement.key.0), own);
        }
    }

    /// The record of how a node differs from `base`. Set `is_placed_by_hand` if its order does not come from a file.
    fn changes(&mut self, id: NodeId, base: &Node, is_placed_by_hand: bool) -> NodeRecord {
        let node = &self.scene[id];
        let mut record = if node == base { NodeRecord::default() } else { NodeRecord::between(base, node) };
        if let Some(instances) = &node.details.instances {
            let in_file = self.scene.source_node(id).and_then(|source| source.instances.as_ref());
            record.instances = InstancesRecord::of(instances, in_file).map(Box::new);
        }
        self.meshes.capture(self.scene, id, &mut self.namer, &mut record);
        record.parent = match self.unresolved.parents.get(&id) {
            Some(awaited) if node.slot.parent.is_none() => Some(awaited.clone()),
            _ => (node.slot.parent != base.slot.parent).then(|| self.namer.node(node.slot.parent)),
        };
        if is_placed_by_hand || record.parent.is_some() {
            record.order = Some(Real(node.slot.order));
        }
        if let Some(awaited) = self.unresolved.assignments.get(&id) {
            self.keep_assets_of(awaited.values());
            record.materials = awaited.clone();
        }
        record.variants = variants::capture_assignments(self.scene, &mut self.namer, id);
        record.keys = capture_keys(self.scene, &mut self.namer, &node.details);
        for &(primitive, material) in &node.details.materials {
            record.materials.insert(primitive, self.namer.material(material));
        }
        record
    }

    fn keep_assets_of<'m>(&mut self, materials: impl Iterator<Item = &'m MaterialRef>) {
        for material in materials {
            if let MaterialRef::Source(asset, _) = material {
                self.namer.keep(asset);
            }
        }
    }
}
