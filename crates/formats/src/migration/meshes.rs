//! Merges the mending done since an export into the rebased scene. The new file has the earlier steps in its
//! vertices, keys and binds, so only the later ones remain.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use maquette_mesh::Evaluator;
use maquette_scene::{
    AssetId, Edit, JoinedMesh, MeshInput, MeshParts, MeshRecipe, MeshStep, NodeId, NodeMap, NodeProperties,
    PlacementId, RigAdjustment, Scene,
};

use super::rebase::{NEW_FILE, Rebase};
use crate::error::{Fallible, refused};

/// Gives `scene` the mended meshes and rigs of `edited`. `nodes` leads from `edited` to `scene`.
pub(super) fn merge(rebase: &Rebase, edited: &Scene, nodes: &NodeMap, scene: &mut Scene) -> Fallible<()> {
    if edited.mended_nodes().next().is_none() {
        return Ok(());
    }
    let exported = &rebase.exported;
    let in_new_file = |id: NodeId| Some(rebase.rebased.source(rebase.nodes.get(id)?)?.1);
    let exported_at: HashMap<u32, NodeId> = exported.walk_all().filter_map(|id| Some((in_new_file(id)?, id))).collect();
    let mut translator = Translator { rebase, edited, written: HashMap::new(), done: HashMap::new() };
    let recipes = Evaluator::new(exported);
    for id in exported.walk_all() {
        if let Some((derived, node)) = recipes.mesh_of(exported, id).zip(in_new_file(id)) {
            translator.written.entry(input_key(derived.recipe.input())).or_default().push((derived.recipe, node));
        }
    }
    let with_meshes = exported.walk_all().filter(|&id| exported.mesh(id).is_some());
    let deformed: BTreeMap<_, NodeId> = with_meshes.filter_map(|id| Some((deformer_key(exported, id)?, id))).collect();
    let mut changes = Vec::new();
    for (id, new) in edited.mended_nodes().filter_map(|id| Some((id, nodes.get(id)?))) {
        let details = &edited[id].details;
        let source = scene.source(new).filter(|source| source.0 == NEW_FILE);
        let before = source.and_then(|source| exported_at.get(&source.1)).map(|&old| &exported[old].details);
        let is_new = |derived: &&Arc<_>| before.is_none_or(|before| before.mesh.as_ref() != Some(derived));
        let recipe = details.mesh.as_ref().filter(is_new).map(|derived| translator.translate(&derived.recipe, scene));
        let mut rig = since(before.and_then(|before| before.rig.as_deref()), details.rig.as_deref());
        // The deformer may have lost its skin in the export, so a part follows any exported node that had the same.
        let key = deformer_key(edited, id).filter(|_| details.rig.as_ref().is_some_and(|rig| rig.deformer.is_some()));
        let like = key.and_then(|key @ (asset, index, _)| {
            let of_any_placement =
                || deformed.range((asset, index, None)..).next().filter(|own| own.0.0 == asset && own.0.1 == index);
            deformed.get(&key).or_else(|| Some(of_any_placement()?.1)).copied()
        });
        if let Some((like, index)) = like.and_then(|like| Some((like, in_new_file(like)?))) {
            let joint = edited.joints(id).first().and_then(|&joint| scene.deformer(nodes.get(joint)?));
            rig.deformer = joint.map(|joint| joint.0).or(scene.primary()).map(|placement| (placement, index));
            rig.source_from_mesh =
                since(exported[like].details.rig.as_deref(), details.rig.as_deref()).source_from_mesh;
        }
        changes.push((new, recipe, Some(Arc::new(rig)).filter(|rig| **rig != RigAdjustment::default())));
    }
    let mut evaluator = Evaluator::new(scene);
    evaluator.expect(changes.iter().filter_map(|change| change.1.as_ref()));
    let mut edits = Vec::new();
    for (id, recipe, rig) in changes {
        let mesh = recipe.map(|recipe| evaluator.evaluate(&recipe)).transpose().map_err(refused)?.map(Arc::new);
        edits.push(Edit::Details(id, Box::new(NodeProperties { mesh, rig, ..scene[id].details.clone() })));
    }
    scene.apply(edits).map(drop).map_err(refused)
}

/// A node's deformer as its asset, its index and its placement, so that those of one source node sort together.
fn deformer_key(scene: &Scene, id: NodeId) -> Option<(AssetId, u32, Option<PlacementId>)> {
    scene.deformer(id).map(|(placement, index)| (scene.placement(placement).asset, index, Some(placement)))
}

/// The adjustment that makes `exported` into `edited`.
fn since(exported: Option<&RigAdjustment>, edited: Option<&RigAdjustment>) -> RigAdjustment {
    let [old, new] = [exported, edited].map(|rig| rig.copied().unwrap_or_default());
    if old == new {
        return RigAdjustment::default();
    }
    RigAdjustment {
        translation_keys: new.translation_keys * old.translation_keys.inverse(),
        rotation_keys: new.rotation_keys * old.rotation_keys.inverse(),
        scale_keys: new.scale_keys / old.scale_keys,
        joint_from_source: new.joint_from_source * old.joint_from_source.inverse(),
        source_from_mesh: old.source_from_mesh.inverse() * new.source_from_mesh,
        deformer: None,
    }
}

/// Tells inputs apart by identity.
#[derive(PartialEq, Eq, Hash)]
enum InputKey {
    Source(AssetId, u32),
    Shared(*const ()),
    Other,
}

fn input_key(input: &MeshInput) -> InputKey {
    match input {
        MeshInput::Source { asset, node } => InputKey::Source(*asset, *node),
        MeshInput::Recipe(recipe) => InputKey::Shared(Arc::as_ptr(recipe).cast()),
        MeshInput::Join(meshes) => InputKey::Shared(Arc::as_ptr(meshes).cast()),
        _ => InputKey::Other,
    }
}

/// Makes recipes start from the meshes of the new file.
struct Translator<'a> {
    rebase: &'a Rebase,
    edited: &'a Scene,
    /// The exported recipes by their input, each with a node of the new file that shows its result.
    written: HashMap<InputKey, Vec<(Arc<MeshRecipe>, u32)>>,
    done: HashMap<*const MeshRecipe, Arc<MeshRecipe>>,
}

impl Translator<'_> {
    fn translate(&mut self, recipe: &Arc<MeshRecipe>, scene: &mut Scene) -> Arc<MeshRecipe> {
        if let Some(known) = self.done.get(&Arc::as_ptr(recipe)) {
            return known.clone();
        }
        let translated = self.on_written_mesh(recipe).unwrap_or_else(|| {
            let input = match recipe.input() {
                // A model that the export lacks stays in the scene.
                MeshInput::Source { asset, node } => {
                    MeshInput::Source { asset: scene.add_asset(self.edited.asset(*asset).clone()), node: *node }
                }
                MeshInput::Recipe(input) => self.translate(input, scene).as_input(),
                MeshInput::Join(meshes) => {
                    let moved =
                        |mesh: &JoinedMesh| JoinedMesh { recipe: self.translate(&mesh.recipe, scene), ..mesh.clone() };
                    MeshInput::Join(meshes.iter().map(moved).collect())
                }
                other => other.clone(),
            };
            MeshRecipe::new(input, recipe.steps().to_vec())
        });
        self.done.insert(Arc::as_ptr(recipe), translated.clone());
        translated
    }

    /// The recipe as the fewest steps on a mesh of the new file, if it goes on from one.
    fn on_written_mesh(&self, recipe: &MeshRecipe) -> Option<Arc<MeshRecipe>> {
        let key = match input_key(recipe.input()) {
            InputKey::Source(asset, node) => {
                InputKey::Source(self.rebase.exported_asset(self.edited.asset(asset))?, node)
            }
            InputKey::Other => return None,
            shared => shared,
        };
        let candidates = self.written.get(&key)?.iter();
        let candidates = candidates.filter_map(|(old, node)| Some((later_steps(old.steps(), recipe.steps())?, *node)));
        let (steps, node) = candidates.min_by_key(|(steps, _)| steps.len())?;
        Some(MeshRecipe::new(MeshInput::Source { asset: NEW_FILE, node }, steps))
    }
}

/// The steps that lead from the result of `done` to that of `all`. Detaching from the rest of a mesh replaces its
/// step instead of adding one.
fn later_steps(done: &[MeshStep], all: &[MeshStep]) -> Option<Vec<MeshStep>> {
    use MeshParts::Pieces;
    match (all.strip_prefix(done), done, all) {
        (Some(later), ..) => Some(later.to_vec()),
        (None, [MeshStep::Remove(Pieces(gone))], [MeshStep::Remove(Pieces(more)), later @ ..]) => {
            let newly = MeshStep::Remove(Pieces(more.strip_prefix(&gone[..])?.into()));
            Some([newly].into_iter().chain(later.iter().cloned()).collect())
        }
        (None, [MeshStep::Remove(Pieces(gone))], [MeshStep::Keep(Pieces(kept)), ..]) => {
            (!gone.contains(kept.first()?)).then(|| all.to_vec())
        }
        _ => None,
    }
}
