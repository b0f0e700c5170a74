//! Setting keys on the transforms that nodes show.

use std::collections::HashSet;
use std::sync::Arc;

use maquette_scene::{
    ClipId, ClipProperties, Edit, Interpolation, KEY_TIME_TOLERANCE, KeyMode, Keyframe, NodeId, Playhead, Property,
    Scene, StableId, Track, Transform,
};

use super::clips::{MAX_SECONDS, require_usable_name};
use super::rigid_groups::RigidGroups;
use crate::document::Document;
use crate::refusal::{Outcome, Refusal, require};

/// Keys the selection as it is shown. Without `seconds` the key goes at the playhead, and without a name into the clip
/// that is being edited.
pub(crate) fn key_selection(document: &mut Document, seconds: Option<f64>, clip_name: &str) -> Outcome {
    let nodes = nodes_to_key(&document.scene, &document.require_movable()?);
    require(
        seconds.is_none_or(|seconds| (0.0..=MAX_SECONDS).contains(&seconds)),
        "a key's time must be from 0 to 86400 s",
    )?;
    let playhead = document.transact("Key", |document| {
        let (edits, playhead) = key_edits(&document.scene, &nodes, seconds.map(|seconds| seconds as f32), clip_name)?;
        document.stage(edits).map(|()| playhead)
    })?;
    document.is_playing = false;
    keep_keying(&mut document.scene, playhead);
    Ok(())
}

/// Keys the nodes that a step has posed, while auto-key is on. Returns the edits that undo that.
pub(crate) fn auto_key(document: &mut Document) -> Vec<Edit> {
    if document.scene.key_mode() != KeyMode::Auto {
        return Vec::new();
    }
    // Nodes that the step added are posed from now on.
    document.scene.set_key_mode(KeyMode::Auto);
    let nodes: Vec<NodeId> = document.scene.held_nodes().collect();
    if nodes.is_empty() {
        return Vec::new();
    }
    let keyed = key_edits(&document.scene, &nodes, None, "").and_then(|(edits, playhead)| {
        let inverse = document.scene.apply(edits)?;
        keep_keying(&mut document.scene, playhead);
        Ok(inverse)
    });
    keyed.unwrap_or_else(|refusal| {
        document.notify(refusal.as_sentence());
        Vec::new()
    })
}

/// Turns auto-key on or off. A scene in its rest pose then shows the start of its animation.
pub(crate) fn toggle_auto_key(document: &mut Document) -> Outcome {
    let scene = &mut document.scene;
    if scene.playhead().is_none() {
        scene.set_playhead(Some(Playhead { clip: None, seconds: 0.0 }));
    }
    let is_on = scene.key_mode() == KeyMode::Auto;
    // A pose that was never keyed would be keyed by the next step, whatever that is.
    let unposed = scene.held_nodes().map(|id| Edit::Pose(id, None)).collect();
    scene.apply(unposed)?;
    scene.set_key_mode(if is_on { KeyMode::Manual } else { KeyMode::Auto });
    Ok(())
}

fn keep_keying(scene: &mut Scene, playhead: Playhead) {
    scene.set_playhead(Some(playhead));
    scene.set_key_mode(if scene.key_mode() == KeyMode::Auto { KeyMode::Auto } else { KeyMode::Manual });
}

/// The nodes that take the selection's keys. glTF ignores a skinned mesh's own transform, so its joints stand in.
fn nodes_to_key(scene: &Scene, selected: &[NodeId]) -> Vec<NodeId> {
    let roots = RigidGroups::new(scene, selected).roots.into_iter().map(|member| member.0);
    let mut seen = HashSet::new();
    selected.iter().copied().chain(roots).filter(|&id| scene.joints(id).is_empty() && seen.insert(id)).collect()
}

/// The edits that key the nodes, and the playhead that shows those keys.
fn key_edits(scene: &Scene, nodes: &[NodeId], seconds: Option<f32>, name: &str) -> Outcome<(Vec<Edit>, Playhead)> {
    let &last = nodes.last().ok_or_else(|| Refusal::new("the selection has nothing to key"))?;
    if let Some(&sheared) = nodes.iter().find(|&&id| scene[id].transform.has_shear()) {
        let name = scene.label(sheared);
        return Err(Refusal::new(format!(
            "{name} has shear, which glTF cannot animate; clear it, or key a group above"
        )));
    }
    let existing = if name.is_empty() { edited_clip(scene, last) } else { clip_by_name(scene, last, name) };
    let clip = existing.unwrap_or_else(|| ClipId::Made(StableId::random()));
    let seconds = seconds.unwrap_or_else(|| shown_seconds(scene, last, clip));
    let mut properties = scene.clip(clip);
    if existing.is_none() {
        let name = if name.is_empty() { unused_clip_name(scene, &scene.label(last)) } else { name.to_owned() };
        require_usable_name(&name, "clip")?;
        properties = ClipProperties { name: Some(Arc::from(name)), ..ClipProperties::default() };
    }
    let time = properties.trim.map_or(0.0, |trim| trim[0]) + seconds;
    properties.trim = properties.trim.map(|[start, end]| [start, end.max(time)]);
    let mut edits = vec![scene.clip_edit(clip, properties)];
    for &id in nodes {
        let shown = scene.posed_transform(id);
        let mut details = scene[id].details.clone();
        let keys = details.rig.as_ref().map_or(shown, |rig| rig.keys_for(&shown));
        for property in Property::TRANSFORM {
            let value = numbers(&keys, property);
            require(value.iter().all(|part| part.is_finite()), "the result is too large for a glTF file")?;
            details.set_track(with_key(&scene.editable_track(clip, id, property), time, value));
        }
        edits.extend([Edit::Details(id, Box::new(details)), Edit::Pose(id, None)]);
    }
    Ok((edits, Playhead { clip: Some(clip), seconds }))
}

/// Whether a clip came with, or was imported onto, another file than the node's.
fn is_foreign(scene: &Scene, clip: ClipId, id: NodeId) -> bool {
    scene.clip_animation(clip).is_some_and(|(asset, _)| scene.source(id).map(|source| source.0) != Some(asset))
}

/// The clip that a node's keys go into: the shown one unless it is another model's, else its model's choice, else one
/// that it has keys in.
pub(crate) fn edited_clip(scene: &Scene, id: NodeId) -> Option<ClipId> {
    let keyed_in = || scene[id].details.tracks.iter().map(Track::clip);
    let is_own = |&clip: &ClipId| !is_foreign(scene, clip, id) || keyed_in().any(|other| other == clip);
    let shown = scene.playhead().and_then(|playhead| playhead.clip).filter(is_own);
    let chosen = scene.clip_choice(scene.model_of(id)).map(|choice| choice.clip);
    shown.into_iter().chain(chosen).chain(keyed_in()).find(|&clip| scene.has_clip(clip))
}

/// The clip of this name, preferring that of the node's own model. Another model's must be in the shown scene.
fn clip_by_name(scene: &Scene, id: NodeId, name: &str) -> Option<ClipId> {
    let shown = crate::animated_models(scene).into_iter().flat_map(|model| model.clips);
    let emptied = scene.clip_ids().into_iter().filter(|&clip| scene.clip_animation(clip).is_none());
    shown.chain(emptied).filter(|&clip| scene.clip_label(clip) == name).min_by_key(|&clip| is_foreign(scene, clip, id))
}

/// The moment of the clip that the node shows.
fn shown_seconds(scene: &Scene, id: NodeId, clip: ClipId) -> f32 {
    let Some(playhead) = scene.playhead() else { return 0.0 };
    let choice =
        scene.clip_choice(scene.model_of(id)).filter(|choice| choice.clip == clip && playhead.clip != Some(clip));
    let seconds = match choice {
        None => playhead.seconds,
        // A keyed clip grows to reach the playhead, where a file's goes round its loop.
        Some(choice) if scene.clip_animation(clip).is_none() => (playhead.seconds - choice.start) * choice.speed,
        Some(choice) => choice.clip_seconds(playhead.seconds, scene.clip_duration(clip)),
    };
    seconds.clamp(0.0, MAX_SECONDS as f32)
}

fn unused_clip_name(scene: &Scene, node_name: &str) -> String {
    let taken: HashSet<String> = scene.clip_ids().into_iter().map(|clip| scene.clip_label(clip)).collect();
    let first = format!("{node_name} action");
    let mut names = std::iter::once(first.clone()).chain((2..).map(|number| format!("{first} {number}")));
    names.find(|name| !taken.contains(name)).unwrap_or_default()
}

fn numbers(transform: &Transform, property: Property) -> Vec<f32> {
    match property {
        Property::Rotation => transform.rotation.as_quat().normalize().to_array().to_vec(),
        Property::Scale => transform.scale.as_vec3().to_array().to_vec(),
        _ => transform.translation.as_vec3().to_array().to_vec(),
    }
}

/// `track` with a new key. It replaces a key at the same time, and takes the interpolation of that or the one before.
fn with_key(track: &Track, time: f32, value: Vec<f32>) -> Track {
    let mut keys = track.keys().to_vec();
    let after = keys.partition_point(|key| key.time <= time + KEY_TIME_TOLERANCE);
    let interpolation = keys[..after].last().or(keys.first()).map_or(Interpolation::Linear, |key| key.interpolation);
    keys.retain(|key| (key.time - time).abs() > KEY_TIME_TOLERANCE);
    keys.push(Keyframe { time, value, interpolation, tangents: Vec::new() });
    Track::new(track.clip(), track.property(), keys)
}
