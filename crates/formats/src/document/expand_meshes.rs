//! From the table of meshes to recipes on the sources as they are now, and from those to meshes.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use maquette_mesh::Evaluator;
use maquette_scene::{AssetId, DerivedMesh, JoinedMesh, MAX_RECIPE_DEPTH, MeshInput, MeshRecipe, Node, NodeId, Scene};

use super::bindings::Subject;
use super::links::{Expansion, Link};
use super::mesh_records::{JoinedRecord, MeshRecord, MeshRef};
use super::records::Document;
use super::references::Hex;
use crate::ProblemKind;
use crate::error::{Fallible, invalid};

/// Resolves references to recipes, each once.
struct Resolver<'a, 'b> {
    expansion: &'a Expansion<'b>,
    records: &'a BTreeMap<Hex, MeshRecord>,
    recipes: HashMap<MeshRef, Arc<MeshRecipe>>,
}

impl Resolver<'_, '_> {
    fn recipe(&mut self, name: &MeshRef, depth: usize) -> Fallible<Arc<MeshRecipe>> {
        if let Some(known) = self.recipes.get(name) {
            return Ok(known.clone());
        }
        let plain = |input| MeshRecipe::new(input, Vec::new());
        let missing = || plain(MeshInput::Missing(name.to_string().into()));
        let recipe = match name {
            MeshRef::None => plain(MeshInput::Empty),
            MeshRef::Shape(shape) => plain(MeshInput::Shape(*shape)),
            MeshRef::Source(asset, key) => match self.expansion.follow(self.expansion.asset(asset), Subject::Node, key)
            {
                Link::Found((asset, node)) => plain(MeshInput::Source { asset, node }),
                Link::Orphan | Link::Dangling => missing(),
            },
            MeshRef::Recipe(id) => match self.records.get(id) {
                Some(record) => self.recipe_of(*id, record, depth)?,
                None => missing(),
            },
        };
        self.recipes.insert(name.clone(), recipe.clone());
        Ok(recipe)
    }

    fn recipe_of(&mut self, id: Hex, record: &MeshRecord, depth: usize) -> Fallible<Arc<MeshRecipe>> {
        let place = || format!("meshes[\"{id}\"]");
        let too_deep =
            || invalid(place(), format!("it is made from itself, or nests more than {MAX_RECIPE_DEPTH} deep"));
        if depth > MAX_RECIPE_DEPTH {
            return Err(too_deep());
        }
        let input = match (&record.from, &record.join[..]) {
            (Some(from), []) => self.recipe(from, depth + 1)?.as_input(),
            (None, [_, ..]) => {
                let joined = record.join.iter().map(|JoinedRecord { mesh, matrix, merged_into }| {
                    let recipe = self.recipe(mesh, depth + 1)?;
                    Ok(JoinedMesh { recipe, matrix: (*matrix).into(), merged_into: merged_into.clone() })
                });
                MeshInput::Join(joined.collect::<Fallible<_>>()?)
            }
            _ => return Err(invalid(place(), "a mesh has either `from` or `join`")),
        };
        let recipe = MeshRecipe::new(input, record.steps.iter().map(Into::into).collect());
        if recipe.depth() > MAX_RECIPE_DEPTH { Err(too_deep()) } else { Ok(recipe) }
    }
}

impl Expansion<'_> {
    /// Gives `nodes` the meshes that `wanted` names. The recipes of orphaned nodes are kept for the next save.
    pub(super) fn expand_meshes(
        &mut self,
        document: &Document,
        wanted: &HashMap<NodeId, &MeshRef>,
        nodes: &mut [(NodeId, Node)],
    ) -> Fallible<()> {
        let mut resolver = Resolver { expansion: self, records: &document.meshes, recipes: HashMap::new() };
        let mut shown = Vec::new();
        for (id, node) in nodes {
            if let Some(&name) = wanted.get(id) {
                shown.push((node, name, resolver.recipe(name, 0)?));
            }
        }
        let orphaned = self.unresolved.overrides.values().filter_map(|record| record.mesh.as_ref());
        let orphaned = orphaned.map(|name| Ok((name.clone(), resolver.recipe(name, 0)?)));
        self.unresolved.recipes = orphaned.collect::<Fallible<_>>()?;

        let mut results = self.reusable_results(document);
        let mut evaluator = Evaluator::new(&self.scene);
        evaluator.expect(shown.iter().map(|entry| &entry.2));
        for (node, name, recipe) in shown {
            self.provider.options.check_cancelled()?;
            if !results.contains_key(name) {
                let derived =
                    evaluator.evaluate(&recipe).map_err(|cause| invalid(format!("meshes[\"{name}\"]"), cause))?;
                results.insert(name.clone(), Arc::new(derived));
            }
            if results[name].is_incomplete {
                let label = node.name().map_or("a node".to_owned(), |name| format!("\"{name}\""));
                let message =
                    format!("the mesh of {label} needs geometry that its source no longer has; its recipe is kept");
                self.note(ProblemKind::Orphan, format!("meshes[\"{name}\"]"), message);
            }
            node.details.mesh = Some(results[name].clone());
        }
        Ok(())
    }

    /// The meshes of the scene that the document was captured from, if their sources are still the same.
    fn reusable_results(&self, document: &Document) -> HashMap<MeshRef, Arc<DerivedMesh>> {
        let is_unchanged = |previous: &Scene| {
            let now: Vec<_> = self.scene.assets().map(|entry| entry.1).collect();
            let is_same = |id: AssetId| now.get(id.0 as usize).is_some_and(|now| Arc::ptr_eq(now, previous.asset(id)));
            previous.recipe_assets().into_iter().all(is_same)
        };
        // A relinked orphan may complete a mesh.
        let is_complete = document.mesh_results.values().all(|derived| !derived.is_incomplete);
        let is_reusable = is_complete && self.provider.previous.is_some_and(is_unchanged);
        if is_reusable { document.mesh_results.clone() } else { HashMap::new() }
    }
}
