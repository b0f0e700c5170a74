//! The models of the shown scene that have clips.

use std::collections::{BTreeMap, BTreeSet};

use maquette_scene::{AssetId, ClipId, ModelId, NodeId, NodeSource, Placement, Scene, Scope};

/// A model and the clips that it can play.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnimatedModel {
    /// The id that [`Scene::clip_choice`] takes.
    pub id: ModelId,
    /// The name of its wrapper, its file or its top node.
    pub label: String,
    /// The node that stands for it: its wrapper, or else its topmost.
    pub node: NodeId,
    /// The clips of its file, then those made in the editor. The list is never empty.
    pub clips: Vec<ClipId>,
}

/// The placements with clips in the order in which they were added, and then the keyed nodes that the editor made.
pub fn animated_models(scene: &Scene) -> Vec<AnimatedModel> {
    let all_clips = scene.clip_ids();
    let mut of_assets = BTreeMap::<AssetId, Vec<usize>>::new();
    for (position, &clip) in all_clips.iter().enumerate() {
        if let Some((asset, _)) = scene.clip_animation(clip) {
            of_assets.entry(asset).or_default().push(position);
        }
    }
    let positions: BTreeMap<ClipId, usize> = all_clips.iter().copied().zip(0..).collect();
    let mut keyed = BTreeMap::<ModelId, BTreeSet<usize>>::new();
    for id in scene.keyed_nodes() {
        let clips = scene[id].details.tracks.iter().filter_map(|track| positions.get(&track.clip()));
        keyed.entry(scene.model_of(id)).or_default().extend(clips);
    }
    let mut clips_of = |model: ModelId, asset: Option<AssetId>| {
        let mut own = keyed.remove(&model).unwrap_or_default();
        own.extend(asset.and_then(|asset| of_assets.get(&asset)).into_iter().flatten());
        Some(own.into_iter().map(|position| all_clips[position]).collect::<Vec<_>>()).filter(|clips| !clips.is_empty())
    };
    let mut models = Vec::new();
    for (_, placement) in scene.placements() {
        let id = ModelId::Placement(placement.key);
        let Some(clips) = clips_of(id, Some(placement.asset)) else { continue };
        let Some(node) = top_node(scene, placement) else { continue };
        let label =
            if placement.scope == Scope::Primary { scene.asset(placement.asset).label() } else { scene.label(node) };
        models.push(AnimatedModel { id, label, node, clips });
    }
    let is_own_model = |&id: &NodeId| scene.is_shown(id) && !matches!(scene[id].origin, NodeSource::Source { .. });
    for node in scene.keyed_nodes().filter(is_own_model) {
        let id = scene.model_of(node);
        models.extend(clips_of(id, None).map(|clips| AnimatedModel { id, label: scene.label(node), node, clips }));
    }
    models
}

/// The placement's wrapper or topmost node; `None` if the shown scene has none of its source nodes.
fn top_node(scene: &Scene, placement: &Placement) -> Option<NodeId> {
    let shown = placement.node_ids().iter().map(|entry| entry.1).find(|&id| scene.is_shown(id))?;
    let is_own =
        |&id: &NodeId| Some(id) == placement.wrapper || scene.model_of(id) == ModelId::Placement(placement.key);
    scene.lineage(shown).filter(is_own).last()
}

/// The models that have a node in the selected subtrees.
pub fn selected_models(scene: &Scene, selected: &[NodeId]) -> Vec<AnimatedModel> {
    let mut models = animated_models(scene);
    if models.is_empty() {
        return models;
    }
    let nodes = scene.topmost(selected).into_iter().flat_map(|top| scene.subtree(top));
    let ids: BTreeSet<ModelId> = nodes.map(|id| scene.model_of(id)).collect();
    models.retain(|model| ids.contains(&model.id));
    models
}
