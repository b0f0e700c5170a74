//! From recipes to the table of meshes. A record's id is a hash of its text, so equal recipes are stored once and two
//! branches that mend a mesh alike agree.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use maquette_scene::{DerivedMesh, JoinedMesh, MeshInput, MeshRecipe, NodeId, NodeSource, Scene};

use super::bindings::Subject;
use super::identities::hash;
use super::mesh_records::{JoinedRecord, MeshRecord, MeshRef, RigRecord};
use super::namer::Namer;
use super::node_records::NodeRecord;
use super::references::Hex;
use super::unresolved::UnresolvedEdits;

/// The table of meshes while it is being written.
#[derive(Default)]
pub(super) struct MeshTable {
    pub(super) records: BTreeMap<Hex, MeshRecord>,
    /// What the scene shows for each reference, so that rebuilding it need not evaluate them again.
    pub(super) results: HashMap<MeshRef, Arc<DerivedMesh>>,
    /// The names, by the address of the recipe, which the scene keeps alive.
    names: HashMap<*const MeshRecipe, MeshRef>,
}

impl MeshTable {
    /// Adds a node's derived mesh and rig adjustment to its record.
    pub(super) fn capture(&mut self, scene: &Scene, id: NodeId, namer: &mut Namer<'_>, record: &mut NodeRecord) {
        let details = &scene[id].details;
        if let Some(derived) = &details.mesh {
            let name = self.name(&derived.recipe, namer);
            self.results.insert(name.clone(), derived.clone());
            record.mesh = Some(name);
        }
        if let Some(rig) = &details.rig {
            let source = |(placement, index)| NodeSource::Source { placement, index };
            let deformer = rig.deformer.map(|deformer| namer.origin(source(deformer)));
            let mut own = RigRecord::of(rig);
            own.deformer = deformer.or_else(|| UnresolvedEdits::of(scene).deformers.get(&id).cloned());
            record.rig = Some(Box::new(own));
        }
    }

    /// The reference to a recipe. From now on the table lists it.
    pub(super) fn name(&mut self, recipe: &Arc<MeshRecipe>, namer: &mut Namer<'_>) -> MeshRef {
        if let Some(known) = self.names.get(&Arc::as_ptr(recipe)) {
            return known.clone();
        }
        let mut record = MeshRecord { steps: recipe.steps().iter().map(Into::into).collect(), ..MeshRecord::default() };
        record.from = match recipe.input() {
            MeshInput::Empty => Some(MeshRef::None),
            MeshInput::Shape(shape) => Some(MeshRef::Shape(*shape)),
            MeshInput::Source { asset, node } => {
                Some(MeshRef::Source(namer.asset(*asset), namer.binding(*asset, Subject::Node, *node)))
            }
            MeshInput::Missing(text) => {
                let name = MeshRef::parse(text).unwrap_or(MeshRef::None);
                name.source().into_iter().for_each(|(asset, _)| namer.keep(asset));
                Some(name)
            }
            MeshInput::Recipe(input) => Some(self.name(input, namer)),
            MeshInput::Join(meshes) => {
                let joined = |JoinedMesh { recipe, matrix, merged_into }: &JoinedMesh| JoinedRecord {
                    mesh: self.name(recipe, namer),
                    matrix: (*matrix).into(),
                    merged_into: merged_into.clone(),
                };
                record.join = meshes.iter().map(joined).collect();
                None
            }
        };
        let name = match record {
            MeshRecord { from: Some(input), steps, .. } if steps.is_empty() => input,
            record => {
                let id = Hex(hash(ron::to_string(&record).unwrap_or_default()));
                self.records.insert(id, record);
                MeshRef::Recipe(id)
            }
        };
        self.names.insert(Arc::as_ptr(recipe), name.clone());
        name
    }
}
