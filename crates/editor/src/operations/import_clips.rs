//! Adds the clips of another file to a model, which is how a character gets its downloaded motions.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use maquette_scene::{
    Animation, Asset, AssetId, ClipId, ClipProperties, Edit, ImportedClip, NodeId, NodeMatching, Scene, StableId,
};

use crate::document::Document;
use crate::refusal::{Outcome, Refusal, require};

/// How many names a message lists.
const MAX_LISTED: usize = 6;

/// Implements [`crate::Editor::import_clips`].
pub(crate) fn import_clips(document: &mut Document, file: Arc<Asset>) -> Outcome {
    let file_name = file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let animated: BTreeSet<u32> =
        file.animations.iter().flat_map(|clip| &clip.channels).map(|channel| channel.node).collect();
    require(!animated.is_empty(), &format!("{file_name} has no clips"))?;
    let scene = &document.scene;
    let candidates = candidate_assets(scene, document.selection.nodes());
    let first = *candidates.first().ok_or_else(|| Refusal::new("the scene has no model to give the clips to"))?;
    let matchings = candidates.iter().map(|&asset| (asset, NodeMatching::new(&file, scene.asset(asset))));
    let mut matchings = matchings.filter(|(_, matching)| animated.iter().any(|&node| matching.is_matched(node)));
    let node_name =
        |&node: &u32| file.nodes[node as usize].name.as_deref().map_or_else(|| format!("node {node}"), str::to_owned);
    let Some((onto, matching)) = matchings.next() else {
        let model = scene.asset(first).label();
        let joints = listed(animated.iter().map(node_name));
        return Err(Refusal::new(format!(
            "no joint that {file_name} moves matches a node of {model} by name: {joints}"
        )));
    };
    let model = scene.asset(onto).label();
    let unmatched: Vec<String> = animated.iter().filter(|&&node| !matching.is_matched(node)).map(node_name).collect();
    let retargeted = (0..).zip(&file.animations).map(|(index, clip)| (index, matching.retarget(clip)));
    let retargeted: Vec<(u32, Animation)> = retargeted.filter(|(_, clip)| !clip.channels.is_empty()).collect();
    require(!retargeted.is_empty(), &format!("the clips of {file_name} move nothing that {model} has"))?;

    let own_clips =
        scene.clip_ids().into_iter().filter(|&clip| scene.clip_animation(clip).is_some_and(|own| own.0 == onto));
    let mut taken: HashSet<String> = own_clips.map(|clip| scene.clip_label(clip)).collect();
    let count = retargeted.len();
    let named = retargeted.into_iter().map(|(index, clip)| (clip_name(&file, index, count), index, clip));
    let (new, repeated): (Vec<_>, Vec<_>) = named.partition(|(name, ..)| taken.insert(name.clone()));
    let quoted = |clips: &[(String, u32, Animation)]| listed(clips.iter().map(|(name, ..)| format!("\"{name}\"")));
    require(
        !new.is_empty(),
        &format!("{model} already has a clip named {}; rename or delete it first", quoted(&repeated)),
    )?;
    let mut report = format!("Added {} to {model}", quoted(&new));
    if !repeated.is_empty() {
        report += &format!(". It has {} already", quoted(&repeated));
    }
    if !unmatched.is_empty() {
        report += &format!(
            ". Of the {} animated nodes, these found no match: {}",
            animated.len(),
            listed(unmatched.into_iter())
        );
    }

    let from = document.scene.add_asset(file);
    let edit = |(name, index, animation): (String, u32, Animation)| {
        let imported = Some(Arc::new(ImportedClip { from, index, onto, animation }));
        let clip = ClipProperties { name: Some(name.into()), imported, ..ClipProperties::default() };
        Edit::Clip(ClipId::Made(StableId::random()), Some(Arc::new(clip)))
    };
    document.edit("Import clips", new.into_iter().map(edit).collect())?;
    document.notify(report);
    Ok(())
}

/// The files of the selected models, or else of all, as the hierarchy first shows them.
fn candidate_assets(scene: &Scene, selected: &[NodeId]) -> Vec<AssetId> {
    let assets_below = |tops: Vec<NodeId>| {
        let mut seen = HashSet::new();
        let sources = tops.into_iter().flat_map(|top| scene.subtree(top)).filter_map(|id| scene.source(id));
        sources.map(|source| source.0).filter(|&asset| seen.insert(asset)).collect::<Vec<_>>()
    };
    let of_selection = assets_below(scene.topmost(selected));
    if of_selection.is_empty() { assets_below(scene.roots().collect()) } else { of_selection }
}

/// An imported clip's name. Motion libraries give every clip the same one, so the file's name replaces that.
fn clip_name(file: &Asset, index: u32, count: usize) -> String {
    let own = file.animations[index as usize].name.as_deref().unwrap_or_default();
    let is_generic = own.is_empty() || own.contains("mixamo.com") || ["Take 001", "Unreal Take"].contains(&own);
    match (is_generic, count) {
        (false, _) => own.to_owned(),
        (true, 1) => file.label(),
        (true, _) => format!("{} {}", file.label(), index + 1),
    }
}

fn listed(names: impl ExactSizeIterator<Item = String>) -> String {
    let others = names.len().saturating_sub(MAX_LISTED);
    let first = names.take(MAX_LISTED).collect::<Vec<_>>().join(", ");
    if others == 0 { first } else { format!("{first} and {others} more") }
}
