//! From a document to a scene: place the assets, add the made nodes, and apply each record that finds its node.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use maquette_scene::{AssetId, Edit, NodeId, NodeSource, PlacementId, RigAdjustment, Scene, Scope, StableId};

use super::assemble::Forest;
use super::bindings::Subject;
use super::capture::empty_node;
use super::links::{Expansion, Link};
use super::mesh_records::MeshRef;
use super::node_records::NodeRecord;
use super::provider::AssetProvider;
use super::records::Document;
use super::references::{Hex, NodeRef};
use super::usage::is_in_use;
use crate::error::{Fallible, InFile, invalid, refused};
use crate::{Error, ProblemKind, limits, paths};

/// Builds the scene that a document describes. `path` is where the document is.
pub(crate) fn expand(mut document: Document, path: &Path, provider: &AssetProvider<'_>) -> Result<Scene, Error> {
    document.migrate();
    document.list_lost_assets();
    let mut expansion = Expansion::new(path, provider, document.lost_bindings());
    let assets = std::mem::take(&mut document.assets);
    let step = 1.0 / assets.len() as f32;
    for (done, (id, record)) in assets.into_iter().enumerate() {
        expansion.add_asset(id, record, [done as f32 * step, (done + 1) as f32 * step])?;
    }
    expansion.expand_materials(&document.materials)?;
    expansion.expand_clips(&document).in_file(path)?;
    expansion.expand_variants(&document);
    let nodes = Nodes {
        expansion: &mut expansion,
        document: &document,
        placements: HashMap::new(),
        made: HashMap::new(),
        meshes: HashMap::new(),
        forest: Forest::default(),
    };
    nodes.expand().in_file(path)?;

    expansion.edits.push(Edit::Lighting(Box::new(document.lighting.expand(&paths::base_folder(path)))));

    let Expansion { mut scene, mut unresolved, edits, .. } = expansion;
    scene.apply(edits).map_err(refused).in_file(path)?;
    let has_gaps = |asset: AssetId| {
        unresolved.assets.get(&asset).is_some_and(|unresolved| !unresolved.orphans[Subject::Node as usize].is_empty())
    };
    let unshown =
        scene.placements().filter(|(_, placement)| has_gaps(placement.asset) && !is_in_use(&scene, placement));
    unresolved.dormant =
        unshown.map(|(_, placement)| placement.key).chain(unresolved.subtrees.keys().copied()).collect();
    scene.attach(unresolved);
    scene.set_export_settings(document.export.as_ref().map(|record| record.expand(&paths::base_folder(path)).into()));
    if let Some(previous) = provider.previous.filter(|previous| previous.shown_scene() != scene.shown_scene()) {
        scene.show_scene(previous.shown_scene());
    }
    Ok(scene)
}

struct Nodes<'a, 'b> {
    expansion: &'a mut Expansion<'b>,
    document: &'a Document,
    placements: HashMap<StableId, PlacementId>,
    /// Made nodes and wrappers.
    made: HashMap<StableId, NodeId>,
    /// The derived mesh that each node is to show.
    meshes: HashMap<NodeId, &'a MeshRef>,
    forest: Forest,
}

impl<'a> Nodes<'a, '_> {
    fn expand(mut self) -> Fallible<()> {
        let document = self.document;
        self.add_all()?;
        for (&id, record) in document.nodes.iter().filter(|(_, record)| record.subtrees.is_none()) {
            self.apply(self.made[&StableId(id.0)], record, &|| format!("nodes[\"{id}\"]"))?;
        }
        let mut applied = Vec::new();
        for (name, record) in &document.overrides {
            let place = || format!("overrides[\"{name}\"]");
            if name.binding().is_none() || record.asset.is_some() || record.subtrees.is_some() {
                return Err(invalid(place(), "an override changes one source node; anything else belongs in `nodes`"));
            }
            match self.find(name) {
                Link::Found(Some(id)) => {
                    self.apply(id, record, &place)?;
                    applied.push((id, name, record));
                }
                Link::Orphan => {
                    self.report_if_out_of_scope(name, place());
                    self.expansion.unresolved.overrides.insert(name.clone(), record.clone());
                }
                _ => self.expansion.note(
                    ProblemKind::Orphan,
                    place(),
                    "its placement or binding is gone, so it was dropped",
                ),
            }
        }
        let mut assembled =
            self.forest.assemble(|place, message| self.expansion.note(ProblemKind::Hierarchy, place, message));
        // An edit of a node that a re-export moved below a removed one waits for it to come back.
        let removed_with_ancestor = applied.into_iter().filter(|(id, ..)| assembled.removed_with_ancestor.contains(id));
        self.expansion
            .unresolved
            .overrides
            .extend(removed_with_ancestor.map(|(_, name, record)| (name.clone(), record.clone())));
        self.expansion.expand_meshes(document, &self.meshes, &mut assembled.nodes)?;
        self.expansion.edits.push(Edit::Insert(assembled.nodes));
        Ok(())
    }

    /// Reports a binding that matches a node which its placement lacks. An orphaned binding has its own problem.
    fn report_if_out_of_scope(&mut self, name: &NodeRef, place: String) {
        let NodeRef::Source(placement, binding) = name else { return };
        let asset = self.placements.get(placement).map(|&id| self.expansion.scene.placement(id).asset);
        if matches!(self.expansion.follow(asset, Subject::Node, binding), Link::Found(_)) {
            self.expansion.note(
                ProblemKind::Orphan,
                place,
                "its node has left this copy of the model; the edit is kept",
            );
        }
    }

    fn asset(&self, id: &str) -> AssetId {
        self.expansion.asset(id).expect("every placed asset is listed")
    }

    /// Adds the placements and made nodes. They are counted first, since a short document can place a large asset any
    /// number of times.
    fn add_all(&mut self) -> Fallible<()> {
        let document = self.document;
        let mut placements = Vec::new();
        if let Some(main) = &document.main {
            placements.push((StableId::PRIMARY, self.asset(main), Scope::Primary));
        }
        for (&id, record) in &document.nodes {
            placements.extend(self.placement(id, record)?.map(|(asset, scope)| (StableId(id.0), asset, scope)));
        }
        let mut total = document.nodes.values().filter(|record| record.subtrees.is_none()).count();
        for (_, asset, scope) in &placements {
            total += scope.node_count(self.expansion.scene.asset(*asset));
            if total > limits::MAX_NODES {
                return Err(refused(format!(
                    "it places more than the limit of {} million nodes",
                    limits::MAX_NODES / 1_000_000
                )));
            }
        }
        placements.into_iter().try_for_each(|(key, asset, scope)| self.place(key, asset, scope))?;
        for (id, _) in document.nodes.iter().filter(|(_, record)| record.asset.is_none()) {
            let key = StableId(id.0);
            let id = self.expansion.scene.reserve_id();
            self.made.insert(key, id);
            self.forest.add([(id, empty_node(key))]);
        }
        Ok(())
    }

    /// The asset and scope that a record places, or `None` for a made node.
    fn placement(&mut self, id: Hex, record: &NodeRecord) -> Fallible<Option<(AssetId, Scope)>> {
        let key = StableId(id.0);
        let place = format!("nodes[\"{id}\"]");
        if key == StableId::PRIMARY {
            return Err(invalid(place, "the id 0 is reserved"));
        }
        let asset = record.asset.as_ref().map(|asset| self.asset(asset));
        match (asset, &record.subtrees) {
            (Some(asset), Some(roots)) if record.is_bare_placement() => {
                Ok(Some((asset, self.subtrees(key, asset, roots))))
            }
            (_, Some(_)) => Err(invalid(place, "a record with `subtrees` has an `asset` and nothing else")),
            (asset, None) => Ok(asset.map(|asset| (asset, Scope::Wrapped))),
        }
    }

    /// A top that is an orphan, or that now lies below another, is left out and remembered.
    fn subtrees(&mut self, placement: StableId, asset: AssetId, keys: &[String]) -> Scope {
        let index = |key: &String| match self.expansion.follow(Some(asset), Subject::Node, key) {
            Link::Found((_, index)) => Some(index),
            _ => None,
        };
        let found: Vec<Option<u32>> = keys.iter().map(index).collect();
        let mut unused: HashSet<u32> = found.iter().flatten().copied().collect();
        let all = unused.clone();
        let nodes = &self.expansion.scene.asset(asset).nodes;
        let is_nested = |index: u32| {
            let mut above = std::iter::successors(nodes[index as usize].parent, |&above| nodes[above as usize].parent);
            all.len() > 1 && above.any(|above| all.contains(&above))
        };
        let mut roots = Vec::new();
        for (key, index) in keys.iter().zip(found) {
            match index.filter(|&index| !is_nested(index)) {
                Some(index) => roots.extend(unused.take(&index)),
                None => self.expansion.unresolved.subtrees.entry(placement).or_default().push(key.clone()),
            }
        }
        Scope::Subtrees(roots)
    }

    fn place(&mut self, key: StableId, asset: AssetId, scope: Scope) -> Fallible<()> {
        let scene = &mut self.expansion.scene;
        let placement = scene.add_placement(key, asset, scope);
        self.made.extend(scene.placement(placement).wrapper.map(|wrapper| (key, wrapper)));
        self.placements.insert(key, placement);
        self.forest.add(scene.pristine_nodes(placement));
        self.expansion.provider.options.check_cancelled()
    }

    /// Resolves a reference to a node. The root is found as `None`.
    fn find(&self, name: &NodeRef) -> Link<Option<NodeId>> {
        let (placement, binding) = match name {
            NodeRef::Root => return Link::Found(None),
            NodeRef::Made(key) => return self.made.get(key).map_or(Link::Dangling, |&id| Link::Found(Some(id))),
            NodeRef::Source(placement, binding) => (self.placements.get(placement), binding),
        };
        let Some(placement) = placement.map(|&id| self.expansion.scene.placement(id)) else { return Link::Dangling };
        // The node may still be in the file, but no longer among those that this placement brings.
        let in_placement = |(_, index)| placement.node_id(index).map_or(Link::Orphan, |id| Link::Found(Some(id)));
        self.expansion.follow(Some(placement.asset), Subject::Node, binding).and_then(in_placement)
    }

    /// The source node whose skin and weights the part `id` uses. An orphan is remembered.
    fn deformer(&mut self, id: NodeId, name: &NodeRef) -> Option<(PlacementId, u32)> {
        let NodeRef::Source(placement, binding) = name else { return None };
        let placement = *self.placements.get(placement)?;
        let asset = self.expansion.scene.placement(placement).asset;
        if let Link::Found((_, index)) = self.expansion.follow(Some(asset), Subject::Node, binding) {
            return Some((placement, index));
        }
        self.expansion.unresolved.deformers.insert(id, name.clone());
        None
    }

    fn apply(&mut self, id: NodeId, record: &'a NodeRecord, place: &dyn Fn() -> String) -> Fallible<()> {
        record.apply(self.forest.node_mut(id)).map_err(|cause| invalid(place(), cause))?;
        if let Some(instances) = &record.instances {
            let scene = &self.expansion.scene;
            let node = self.forest.node_mut(id);
            let in_file = match node.origin {
                NodeSource::Source { placement, index } => {
                    scene.asset(scene.placement(placement).asset).nodes[index as usize].instances.as_ref()
                }
                _ => None,
            };
            node.details.instances = instances.over(in_file);
        }
        self.meshes.extend(record.mesh.as_ref().map(|name| (id, name)));
        if let Some(rig) = &record.rig {
            let adjustment = rig.adjustment().map_err(|cause| invalid(place(), cause))?;
            let deformer = rig.deformer.as_ref().and_then(|name| self.deformer(id, name));
            self.forest.node_mut(id).details.rig = Some(Arc::new(RigAdjustment { deformer, ..adjustment }));
        }
        if record.removed {
            self.forest.remove(id);
        }
        if let Some(parent) = &record.parent {
            let found = match self.find(parent) {
                Link::Found(found) => found,
                Link::Orphan => {
                    self.expansion.unresolved.parents.insert(id, parent.clone());
                    None
                }
                Link::Dangling => {
                    self.expansion.note(ProblemKind::Hierarchy, place(), "its parent is gone, so it is now a root");
                    None
                }
            };
            self.forest.reparent(id, found, place());
        }
        let details = &mut self.forest.node_mut(id).details;
        self.expansion.apply_keys(&record.keys, self.document, details, place)?;
        self.expansion.assign_in_variants(id, &record.variants, self.document, details, place);
        for (&primitive, name) in &record.materials {
            match self.expansion.material(name, &self.document.materials) {
                Link::Found(material) => self.forest.node_mut(id).details.assign_material(primitive, Some(material)),
                Link::Orphan => {
                    self.expansion.unresolved.assignments.entry(id).or_default().insert(primitive, name.clone());
                }
                Link::Dangling => {
                    self.expansion.note(ProblemKind::Orphan, place(), format!("its material \"{name}\" is gone"))
                }
            }
        }
        Ok(())
    }
}
