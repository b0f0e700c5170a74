//! Makes meshes from recipes. Commands and the opening of a document both come here, so they give the same vertices.

use std::sync::Arc;

use foldhash::HashMap;
use maquette_scene::{
    Asset, AssetId, DerivedMesh, JoinedMesh, Mesh, MeshInput, MeshParts, MeshRecipe, MeshStep, NodeId, PieceKey, Scene,
    SourceMesh,
};

use crate::join_recipe::join_meshes;
use crate::parts::{MatchedPieces, Side, separate_primitives};
use crate::{JoinTooLarge, JoinedResult, LoosePieces, MeshPart, normals, orient, simplify, transform};

/// Evaluates the recipes of one scene. It remembers its results, so that nodes which shared a mesh and get the same
/// steps share the result too. Drop it when the work is done.
#[derive(Debug)]
pub struct Evaluator {
    assets: Vec<Arc<Asset>>,
    /// The results, by the address of the recipe, which the result keeps alive.
    by_recipe: HashMap<usize, DerivedMesh>,
    /// The results, by the address of the input, which the entry keeps alive, and the steps as text.
    by_steps: HashMap<(usize, String), (Arc<Mesh>, Arc<Mesh>)>,
    /// The pieces, by the address of the mesh, which they keep alive.
    pieces: HashMap<usize, MatchedPieces>,
    /// The keys of all recipes that start by separating one input.
    expected_keys: HashMap<InputId, Vec<PieceKey>>,
}

#[derive(Debug, PartialEq, Eq, Hash)]
enum InputId {
    Source(AssetId, u32),
    Recipe(usize),
}

fn address<T>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

impl Evaluator {
    /// An evaluator for the assets that `scene` has now.
    pub fn new(scene: &Scene) -> Self {
        Self {
            assets: scene.assets().map(|entry| entry.1.clone()).collect(),
            by_recipe: HashMap::default(),
            by_steps: HashMap::default(),
            pieces: HashMap::default(),
            expected_keys: HashMap::default(),
        }
    }

    /// Tells it all the recipes of a document first, so that no two are given the same piece of a changed source.
    pub fn expect<'a>(&mut self, recipes: impl IntoIterator<Item = &'a Arc<MeshRecipe>>) {
        for recipe in MeshRecipe::reachable(recipes) {
            if let Some(MeshStep::Keep(MeshParts::Pieces(keys)) | MeshStep::Remove(MeshParts::Pieces(keys))) =
                recipe.steps().first()
                && let Some(input) = input_id(recipe.input())
            {
                self.expected_keys.entry(input).or_default().extend(keys.iter());
            }
        }
    }

    /// The result of a recipe. What its sources lack is left out, and makes it incomplete.
    pub fn evaluate(&mut self, recipe: &Arc<MeshRecipe>) -> Result<DerivedMesh, JoinTooLarge> {
        if let Some(known) = self.by_recipe.get(&address(recipe)) {
            return Ok(known.clone());
        }
        let mut derived = self.input(recipe)?;
        if let Some(keys) = input_id(recipe.input()).and_then(|input| self.expected_keys.remove(&input)) {
            self.matched_pieces(&derived.mesh).add_inexact(&keys);
        }
        // The steps between separations run as one, so that only the results that may be shared are remembered.
        for run in recipe.steps().chunk_by(|a, b| separation(a).is_none() && separation(b).is_none()) {
            derived = match separation(&run[0]) {
                Some((parts, side)) => self.separate(&derived, parts, side).derived,
                None => DerivedMesh { mesh: self.run(&derived.mesh, run), ..derived },
            };
        }
        derived.recipe = recipe.clone();
        self.by_recipe.insert(address(recipe), derived.clone());
        Ok(derived)
    }

    /// The mesh that a node shows, with a recipe for it.
    pub fn mesh_of(&self, scene: &Scene, id: NodeId) -> Option<DerivedMesh> {
        scene.mesh(id)?;
        let details = &scene[id].details;
        let input = match (&details.mesh, details.shape) {
            (Some(derived), _) => return Some(DerivedMesh::clone(derived)),
            (None, Some(shape)) => MeshInput::Shape(shape),
            (None, None) => scene.source(id).map(|(asset, node)| MeshInput::Source { asset, node })?,
        };
        Some(self.plain_input(&MeshRecipe::new(input, Vec::new())))
    }

    /// `base` after one more step, which is not a separation. `None` if that changes nothing.
    pub fn then(&mut self, base: &DerivedMesh, step: MeshStep) -> Option<DerivedMesh> {
        let mesh = self.run(&base.mesh, std::slice::from_ref(&step));
        let mut pairs = mesh.primitives.iter().zip(&base.mesh.primitives);
        let is_same = pairs.all(|(new, old)| Arc::ptr_eq(&new.geometry, &old.geometry) || new.geometry == old.geometry);
        (!is_same).then(|| DerivedMesh { recipe: base.recipe.then([step]), mesh, ..base.clone() })
    }

    /// The connected pieces of a mesh.
    pub fn loose_pieces(&mut self, mesh: &Arc<Mesh>) -> Arc<LoosePieces> {
        self.matched_pieces(mesh).pieces.clone()
    }

    /// Adds pieces that are known already, so that they are not searched for again.
    pub fn add_loose_pieces(&mut self, pieces: Arc<LoosePieces>) {
        self.pieces.insert(address(pieces.mesh()), MatchedPieces::new(pieces));
    }

    /// Keeps only these parts of `base`.
    pub fn keep(&mut self, base: &DerivedMesh, parts: MeshParts) -> MeshPart {
        let mut part = self.separate(base, &parts, Side::Named);
        let input =
            earlier_removal(base, &parts).map_or_else(|| base.recipe.as_input(), |_| base.recipe.input().clone());
        part.derived.recipe = MeshRecipe::new(input, vec![MeshStep::Keep(parts)]);
        part
    }

    /// Keeps all but these parts of `base`.
    pub fn remove(&mut self, base: &DerivedMesh, parts: MeshParts) -> MeshPart {
        let mut part = self.separate(base, &parts, Side::Rest);
        let (input, parts) = match (earlier_removal(base, &parts), &parts) {
            (Some(earlier), MeshParts::Pieces(keys)) => {
                (base.recipe.input().clone(), MeshParts::Pieces([earlier, &keys[..]].concat().into()))
            }
            _ => (base.recipe.as_input(), parts),
        };
        part.derived.recipe = MeshRecipe::new(input, vec![MeshStep::Remove(parts)]);
        part
    }

    /// Joins meshes. Each comes with its entry in the recipe.
    pub fn join(&self, meshes: Vec<(JoinedMesh, DerivedMesh)>) -> Result<JoinedResult, JoinTooLarge> {
        let (parts, meshes): (Vec<_>, Vec<_>) = meshes.into_iter().unzip();
        let parts: Arc<[JoinedMesh]> = parts.into();
        join_meshes(MeshRecipe::new(MeshInput::Join(parts.clone()), Vec::new()), &parts, &meshes)
    }

    fn input(&mut self, recipe: &Arc<MeshRecipe>) -> Result<DerivedMesh, JoinTooLarge> {
        match recipe.input() {
            MeshInput::Recipe(input) => self.evaluate(input),
            MeshInput::Join(parts) => {
                let meshes = parts.iter().map(|part| self.evaluate(&part.recipe)).collect::<Result<Vec<_>, _>>()?;
                Ok(join_meshes(recipe.clone(), parts, &meshes)?.derived)
            }
            _ => Ok(self.plain_input(recipe)),
        }
    }

    /// The input of a recipe that starts from no other.
    fn plain_input(&self, recipe: &Arc<MeshRecipe>) -> DerivedMesh {
        let empty = DerivedMesh { recipe: recipe.clone(), ..DerivedMesh::empty() };
        let in_file = |asset: AssetId, node: u32| {
            let file = self.assets.get(asset.0 as usize)?;
            let index = file.nodes.get(node as usize)?.mesh?;
            Some((SourceMesh { asset, index }, file.meshes.get(index as usize)?.clone()))
        };
        match *recipe.input() {
            MeshInput::Empty => empty,
            MeshInput::Shape(shape) => {
                DerivedMesh { mesh: shape.mesh().clone(), primitive_sources: vec![None], ..empty }
            }
            MeshInput::Source { asset, node } if let Some((source, mesh)) = in_file(asset, node) => {
                let primitive_sources = (0..mesh.primitives.len() as u32).map(|index| Some((source, index))).collect();
                DerivedMesh { mesh, primitive_sources, mesh_sources: vec![source], ..empty }
            }
            _ => DerivedMesh { is_incomplete: true, ..empty },
        }
    }

    /// Applies steps that are not separations.
    fn run(&mut self, input: &Arc<Mesh>, steps: &[MeshStep]) -> Arc<Mesh> {
        let apply = |mesh: Arc<Mesh>, step: &MeshStep| {
            Arc::new(match step {
                MeshStep::Transform(matrix) => transform::transform(&mesh, matrix),
                MeshStep::Simplify(ratio) => simplify::simplify(&mesh, *ratio),
                MeshStep::SmoothNormals(angle) => normals::smooth(&mesh, *angle),
                MeshStep::FlipNormals => orient::flip(&mesh),
                MeshStep::OutwardNormals => orient::outward(&mesh),
                MeshStep::Keep(_) | MeshStep::Remove(_) => return mesh,
            })
        };
        // A mesh that nothing else holds cannot come again, and remembering it would double the memory of separating.
        if Arc::strong_count(input) == 1 {
            return steps.iter().fold(input.clone(), apply);
        }
        let entry = self.by_steps.entry((address(input), format!("{steps:?}")));
        entry.or_insert_with(|| (input.clone(), steps.iter().fold(input.clone(), apply))).1.clone()
    }

    fn separate(&mut self, whole: &DerivedMesh, parts: &MeshParts, side: Side) -> MeshPart {
        match parts {
            MeshParts::Pieces(keys) => self.matched_pieces(&whole.mesh).separate(whole, keys, side),
            _ => separate_primitives(whole, &self.assets, parts, side),
        }
    }

    fn matched_pieces(&mut self, mesh: &Arc<Mesh>) -> &mut MatchedPieces {
        self.pieces.entry(address(mesh)).or_insert_with(|| MatchedPieces::new(Arc::new(LoosePieces::new(mesh.clone()))))
    }
}

fn input_id(input: &MeshInput) -> Option<InputId> {
    match input {
        MeshInput::Source { asset, node } => Some(InputId::Source(*asset, *node)),
        MeshInput::Recipe(recipe) => Some(InputId::Recipe(address(recipe))),
        _ => None,
    }
}

fn separation(step: &MeshStep) -> Option<(&MeshParts, Side)> {
    match step {
        MeshStep::Keep(parts) => Some((parts, Side::Named)),
        MeshStep::Remove(parts) => Some((parts, Side::Rest)),
        _ => None,
    }
}

/// The pieces that `base` is the rest of, if more are to be taken. Then all start from the same input, and detaching
/// hundreds one by one neither nests recipes nor slows opening.
fn earlier_removal<'a>(base: &'a DerivedMesh, parts: &MeshParts) -> Option<&'a [PieceKey]> {
    match (base.recipe.steps(), parts) {
        ([MeshStep::Remove(MeshParts::Pieces(earlier))], MeshParts::Pieces(_)) => Some(earlier),
        _ => None,
    }
}
