//! Animation preview. It poses the scene and never changes the document.

use std::collections::BTreeSet;

use maquette_scene::{AssetId, ClipId, KEY_TIME_TOLERANCE, KeyMode, Playhead, Scene};

use crate::animated_models;
use crate::document::Document;
use crate::operations::clips::{MAX_SECONDS, find_clip};
use crate::operations::keying::edited_clip;
use crate::refusal::{Outcome, Refusal, require};

/// glTF has no frames. Steps and the timeline's snapping use this rate.
pub const FRAMES_PER_SECOND: f32 = 30.0;
const NOT_ANIMATED: &str = "nothing in the scene is animated";

/// An animation that can be played.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clip {
    /// Whose animation it is.
    pub asset: AssetId,
    /// Its position among the asset's animations.
    pub index: usize,
    /// Its own name, or else one with its number.
    pub name: String,
    /// Its duration.
    pub seconds: f32,
}

/// The animations that came with the scene's models, and where playback stands. [`animated_models`] has every clip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timeline {
    /// The clips, of which there is at least one.
    pub clips: Vec<Clip>,
    /// A position in `clips`, or `None` in the rest pose.
    pub current: Option<usize>,
    /// The moment shown.
    pub seconds: f32,
    /// Whether time is running.
    pub is_playing: bool,
}

/// The clips of the shown models: the files' own by asset, then the made ones.
fn shown_clips(scene: &Scene) -> Vec<ClipId> {
    let shown: BTreeSet<ClipId> = animated_models(scene).into_iter().flat_map(|model| model.clips).collect();
    scene.clip_ids().into_iter().filter(|clip| shown.contains(clip)).collect()
}

/// Implements [`crate::Editor::timeline`].
pub(crate) fn timeline(document: &Document) -> Option<Timeline> {
    let scene = &document.scene;
    let describe = |id: ClipId| {
        let ClipId::Source { asset, index } = id else { return None };
        Some(Clip { asset, index: index as usize, name: scene.clip_label(id), seconds: scene.clip_duration(id) })
    };
    let clips: Vec<Clip> = shown_clips(scene).into_iter().filter_map(describe).collect();
    let playback = scene.playback();
    let current =
        playback.and_then(|now| clips.iter().position(|clip| (clip.asset, clip.index) == (now.asset, now.clip)));
    let seconds = playback.map_or(0.0, |now| now.seconds);
    (!clips.is_empty()).then_some(Timeline { clips, current, seconds, is_playing: document.is_playing })
}

/// Implements [`crate::Editor::set_playhead`].
pub(crate) fn set_playhead(document: &mut Document, playhead: Option<Playhead>) {
    document.is_playing &= playhead.is_some();
    document.scene.set_playhead(playhead);
}

/// A quick test, which may pass for clips that only another of the file's scenes shows.
pub(crate) fn require_animation(document: &Document) -> Outcome {
    let scene = &document.scene;
    let assets: BTreeSet<AssetId> =
        scene.clip_ids().into_iter().filter_map(|clip| Some(scene.clip_animation(clip)?.0)).collect();
    let mut placements = scene.placements().filter(|(_, placement)| assets.contains(&placement.asset));
    let is_placed = placements.any(|(_, placement)| placement.node_ids().iter().any(|&(_, id)| scene.is_shown(id)));
    require(is_placed || scene.keyed_nodes().next().is_some(), NOT_ANIMATED)
}

/// What plays when nothing else is asked for: the chosen clips together, or without any the shown clip or the first.
fn default_clip(scene: &Scene) -> Outcome<Option<ClipId>> {
    if scene.chosen_duration().is_some() {
        return Ok(None);
    }
    let clips = shown_clips(scene);
    let shown = scene.playhead().and_then(|playhead| playhead.clip).filter(|clip| clips.contains(clip));
    shown.or(clips.first().copied()).map(Some).ok_or_else(|| Refusal::new(NOT_ANIMATED))
}

/// The playhead, or at rest the start of what would play.
fn playhead_or_start(scene: &Scene) -> Outcome<Playhead> {
    let shows_something =
        |now: &Playhead| now.clip.map_or(scene.chosen_duration().is_some(), |clip| scene.has_clip(clip));
    match scene.playhead() {
        Some(now) if shows_something(&now) => Ok(now),
        other => Ok(Playhead { clip: default_clip(scene)?, seconds: other.map_or(0.0, |now| now.seconds) }),
    }
}

/// How long a clip plays, or with `None` the chosen ones.
fn duration(scene: &Scene, clip: Option<ClipId>) -> f32 {
    clip.filter(|&clip| scene.has_clip(clip))
        .map(|clip| scene.clip_duration(clip))
        .or_else(|| scene.chosen_duration())
        .unwrap_or(0.0)
}

pub(crate) fn toggle_playback(document: &mut Document) -> Outcome {
    let mut playhead = playhead_or_start(&document.scene)?;
    if document.is_playing && document.scene.key_mode() != KeyMode::Off {
        // Keys belong on frames.
        playhead.seconds = (playhead.seconds * FRAMES_PER_SECOND).round() / FRAMES_PER_SECOND;
    }
    set_playhead(document, Some(playhead));
    document.is_playing ^= true;
    Ok(())
}

/// Shows one moment of `clip`, a name or a number from 1. Without one, every model plays its chosen clip.
pub(crate) fn show_pose(document: &mut Document, clip: &str, seconds: f64) -> Outcome {
    let scene = &document.scene;
    let clip = if clip.is_empty() {
        default_clip(scene)?
    } else {
        require_animation(document)?;
        let found = find_clip(scene, &shown_clips(scene), clip);
        Some(found.ok_or_else(|| Refusal::new(format!("there is no animation \"{clip}\"")))?)
    };
    set_playhead(document, Some(Playhead { clip, seconds: seconds as f32 }));
    Ok(())
}

/// Pauses at the time that `choose` gives for the present playhead. It may lie past the end, where the next key goes.
fn go_to(document: &mut Document, choose: impl FnOnce(&Document, Playhead) -> f32) -> Outcome {
    let now = playhead_or_start(&document.scene).or_else(|refusal| document.scene.playhead().ok_or(refusal))?;
    let seconds = choose(document, now).clamp(0.0, MAX_SECONDS as f32);
    document.is_playing = false;
    set_playhead(document, Some(Playhead { seconds, ..now }));
    Ok(())
}

pub(crate) fn step_frames(document: &mut Document, frames: f32) -> Outcome {
    go_to(document, |_, now| ((now.seconds * FRAMES_PER_SECOND).round() + frames) / FRAMES_PER_SECOND)
}

pub(crate) fn go_to_end(document: &mut Document, is_end: bool) -> Outcome {
    go_to(document, |document, now| if is_end { duration(&document.scene, now.clip) } else { 0.0 })
}

/// Shows the active node's next or previous key.
pub(crate) fn step_key(document: &mut Document, is_forward: bool) -> Outcome {
    let scene = &document.scene;
    let keyed = document.selection.active().and_then(|id| Some((id, edited_clip(scene, id)?)));
    let (id, clip) = keyed.ok_or_else(|| Refusal::new("the active node has no keys"))?;
    let [start, end] = scene.clip_range(clip);
    let now = start + scene.playhead().map_or(0.0, |playhead| playhead.seconds);
    let times = scene.key_times(clip, id, usize::MAX).unwrap_or_default();
    let mut shown = times.into_iter().filter(|time| (start..=end).contains(time));
    let found = match is_forward {
        true => shown.find(|&time| time > now + KEY_TIME_TOLERANCE),
        false => shown.rfind(|&time| time < now - KEY_TIME_TOLERANCE),
    };
    document.is_playing = false;
    set_playhead(document, Some(Playhead { clip: Some(clip), seconds: found.unwrap_or(now) - start }));
    Ok(())
}

/// Advances the playhead, and says whether it runs. It waits during a gesture, so that what was grabbed stays put.
pub(crate) fn advance_playback(document: &mut Document, seconds: f64) -> bool {
    let Some(now) = document.scene.playhead().filter(|_| document.is_playing && !document.is_previewing()) else {
        return false;
    };
    let duration = duration(&document.scene, now.clip);
    document.is_playing = duration > 0.0;
    if document.is_playing {
        document.scene.set_playhead(Some(Playhead { seconds: (now.seconds + seconds as f32) % duration, ..now }));
    }
    document.is_playing
}
