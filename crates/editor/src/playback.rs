//! Animation preview. It poses the scene and never changes the document.

use maquette_scene::{AssetId, Playback};

use crate::document::Document;
use crate::refusal::{Outcome, Refusal};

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

/// The scene's animations, and where playback stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timeline {
    /// Never empty.
    pub clips: Vec<Clip>,
    /// A position in `clips`, or `None` in the rest pose.
    pub current: Option<usize>,
    /// The moment shown.
    pub seconds: f32,
    /// Whether time is running.
    pub is_playing: bool,
}

/// Implements [`crate::Editor::timeline`].
pub(crate) fn timeline(document: &Document) -> Option<Timeline> {
    let scene = &document.scene;
    let is_placed = |asset: AssetId| {
        let mut placements = scene.placements().filter(|(_, placement)| placement.asset == asset);
        placements.any(|(_, placement)| placement.node_ids().iter().any(|&(_, id)| scene.is_shown(id)))
    };
    let animated = scene.assets().filter(|(id, asset)| !asset.animations.is_empty() && is_placed(*id));
    let clips: Vec<Clip> = animated
        .flat_map(|(id, asset)| {
            asset.animations.iter().enumerate().map(move |(index, animation)| {
                let name = animation.name.as_deref().filter(|name| !name.is_empty());
                let name = name.map_or_else(|| format!("Animation {}", index + 1), str::to_owned);
                Clip { asset: id, index, name, seconds: animation.duration() }
            })
        })
        .collect();
    let playback = scene.playback();
    let current =
        playback.and_then(|now| clips.iter().position(|clip| (clip.asset, clip.index) == (now.asset, now.clip)));
    let seconds = playback.map_or(0.0, |now| now.seconds);
    (!clips.is_empty()).then_some(Timeline { clips, current, seconds, is_playing: document.is_playing })
}

/// Implements [`crate::Editor::set_playback`].
pub(crate) fn set_playback(document: &mut Document, playback: Option<Playback>) {
    document.is_playing &= playback.is_some();
    document.scene.set_playback(playback);
}

pub(crate) fn require_timeline(document: &Document) -> Outcome<Timeline> {
    timeline(document).ok_or_else(|| Refusal::new("nothing in the scene is animated"))
}

pub(crate) fn toggle_playback(document: &mut Document) -> Outcome {
    let timeline = require_timeline(document)?;
    if timeline.current.is_none() {
        show_pose(document, "", 0.0)?;
    }
    document.is_playing ^= true;
    Ok(())
}

/// `clip` is a name or a number from 1; empty means the current clip, or else the first.
pub(crate) fn show_pose(document: &mut Document, clip: &str, seconds: f64) -> Outcome {
    let Timeline { clips, current, .. } = require_timeline(document)?;
    let position = clips.iter().position(|known| known.name == clip).or_else(|| match clip {
        "" => Some(current.unwrap_or(0)),
        number => number.parse::<usize>().ok()?.checked_sub(1),
    });
    let found = position.and_then(|position| clips.get(position));
    let found = found.ok_or_else(|| Refusal::new(format!("there is no animation \"{clip}\"")))?;
    set_playback(document, Some(Playback { asset: found.asset, clip: found.index, seconds: seconds as f32 }));
    Ok(())
}

/// Time stands still during a gesture, so that what was grabbed does not run away.
pub(crate) fn advance_playback(document: &mut Document, seconds: f64) -> bool {
    let Some(now) = document.scene.playback().filter(|_| document.is_playing && !document.is_previewing()) else {
        return false;
    };
    let asset = document.scene.assets().nth(now.asset.0 as usize);
    let duration = asset.and_then(|(_, asset)| asset.animations.get(now.clip)).map_or(0.0, |clip| clip.duration());
    document.is_playing = duration > 0.0;
    if document.is_playing {
        document.scene.set_playback(Some(Playback { seconds: (now.seconds + seconds as f32) % duration, ..now }));
    }
    document.is_playing
}
