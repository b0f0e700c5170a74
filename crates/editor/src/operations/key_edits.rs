//! Moving and deleting keys, and setting their interpolation.

use std::collections::BTreeMap;

use maquette_scene::{ClipId, Edit, Interpolation, KEY_TIME_TOLERANCE, Keyframe, NodeId, Property, Scene, Track};

use super::clips::{MAX_SECONDS, clip_named};
use super::keying::edited_clip;
use super::rigid_groups::RigidGroups;
use crate::document::Document;
use crate::refusal::{Outcome, Refusal, require};

/// The properties whose keys can be edited.
const KEYED_PROPERTIES: [Property; 4] = [Property::Translation, Property::Rotation, Property::Scale, Property::Weights];

/// A node's keys from one time of the untrimmed clip to another, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KeySpan {
    /// Whose keys they are.
    pub node: NodeId,
    /// The first and the last time, in seconds.
    pub times: [f32; 2],
}

impl KeySpan {
    /// Whether a key at this time is one of them.
    pub fn contains(&self, time: f32) -> bool {
        (self.times[0] - KEY_TIME_TOLERANCE..=self.times[1] + KEY_TIME_TOLERANCE).contains(&time)
    }
}

/// What [`crate::Editor::edit_keys`] does to keys.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum KeyChange {
    /// Moves them by some seconds. They replace the keys that they land on.
    Move(f32),
    /// Removes them.
    Delete,
    /// Sets the way from each to the next.
    Interpolation(Interpolation),
}

/// Implements [`crate::Editor::edit_keys`].
pub(crate) fn edit_keys(document: &mut Document, clip: ClipId, spans: &[KeySpan], change: KeyChange) -> Outcome {
    let scene = &document.scene;
    require(scene.has_clip(clip), "the clip no longer exists")?;
    let mut by_node = BTreeMap::<NodeId, Vec<KeySpan>>::new();
    for span in spans.iter().filter(|span| scene.contains(span.node) && !scene.is_locked(span.node)) {
        by_node.entry(span.node).or_default().push(*span);
    }
    let mut edits = Vec::new();
    for (id, spans) in by_node {
        let mut details = scene[id].details.clone();
        let mut has_keys = false;
        for property in KEYED_PROPERTIES {
            let track = scene.editable_track(clip, id, property);
            let is_chosen = |key: &Keyframe| spans.iter().any(|span| span.contains(key.time));
            if !track.keys().iter().any(is_chosen) {
                continue;
            }
            has_keys = true;
            let changed = Track::new(clip, property, changed_keys(track.keys(), is_chosen, change)?);
            if changed.keys().is_empty() && !has_file_channel(scene, clip, id, property) {
                details.remove_tracks(|other| (other.clip(), other.property()) == (clip, property));
            } else if changed != track {
                details.set_track(changed);
            }
        }
        edits.extend(has_keys.then(|| Edit::Details(id, Box::new(details))));
    }
    require(!edits.is_empty(), "there are no keys there that can be changed")?;
    let label = match change {
        KeyChange::Move(_) => "Move keys",
        KeyChange::Delete => "Delete keys",
        KeyChange::Interpolation(_) => "Set interpolation",
    };
    document.edit(label, edits)
}

fn has_file_channel(scene: &Scene, clip: ClipId, id: NodeId, property: Property) -> bool {
    let Some((asset, animation)) = scene.clip_animation(clip) else { return false };
    animation
        .channels
        .iter()
        .any(|channel| channel.property == property && scene.source(id) == Some((asset, channel.node)))
}

fn changed_keys(keys: &[Keyframe], is_chosen: impl Fn(&Keyframe) -> bool, change: KeyChange) -> Outcome<Vec<Keyframe>> {
    let (mut chosen, mut others): (Vec<Keyframe>, Vec<Keyframe>) = keys.iter().cloned().partition(is_chosen);
    match change {
        KeyChange::Delete => chosen.clear(),
        KeyChange::Move(seconds) => {
            for key in &mut chosen {
                let time = key.time + seconds;
                require(
                    (-KEY_TIME_TOLERANCE..=MAX_SECONDS as f32).contains(&time),
                    "a key's time must be from 0 to 86400 s",
                )?;
                key.time = time.max(0.0);
            }
            others.retain(|other| {
                let nearest = chosen.partition_point(|key| key.time < other.time - KEY_TIME_TOLERANCE);
                chosen.get(nearest).is_none_or(|key| key.time > other.time + KEY_TIME_TOLERANCE)
            });
        }
        KeyChange::Interpolation(interpolation) => {
            for key in chosen.iter_mut().filter(|key| key.interpolation != interpolation) {
                key.interpolation = interpolation;
                key.tangents.clear();
            }
        }
    }
    others.extend(chosen);
    Ok(others)
}

/// Changes the selection's keys between two times of the clip as it plays. An empty name means the clip being edited.
pub(crate) fn edit_selected_keys(document: &mut Document, name: &str, times: [f64; 2], change: KeyChange) -> Outcome {
    let selected = document.require_movable()?;
    let scene = &document.scene;
    let roots = RigidGroups::new(scene, &selected).roots.into_iter().map(|member| member.0);
    let nodes: Vec<NodeId> = selected.iter().copied().chain(roots).collect();
    let edited = || {
        nodes
            .iter()
            .find_map(|&id| edited_clip(scene, id))
            .ok_or_else(|| Refusal::new("name the clip whose keys are meant"))
    };
    let clip = if name.is_empty() { edited()? } else { clip_named(document, name)? };
    let start = scene.clip_range(clip)[0];
    let times = [times[0].min(times[1]), times[0].max(times[1])].map(|seconds| start + seconds as f32);
    let spans: Vec<KeySpan> = nodes.into_iter().map(|node| KeySpan { node, times }).collect();
    edit_keys(document, clip, &spans, change)
}
