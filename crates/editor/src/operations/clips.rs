//! Renaming, trimming, deleting and choosing clips.

use maquette_gizmo::format_number;
use maquette_scene::{ClipChoice, ClipId, ClipProperties, Edit, KEY_TIME_TOLERANCE, ModelId, NodeId, Playhead, Scene};

use crate::animated_models::{AnimatedModel, animated_models, selected_models};
use crate::document::Document;
use crate::refusal::{Outcome, Refusal, require};

/// The word that steps use for no clip and no variant.
pub(crate) const NONE: &str = "none";
/// The latest time that a key or a start may have: a day.
pub(crate) const MAX_SECONDS: f64 = 86_400.0;

/// The clip of this name among `clips`, or else the one with this number, counted from 1.
pub(crate) fn find_clip(scene: &Scene, clips: &[ClipId], name: &str) -> Option<ClipId> {
    let numbered = || clips.get(name.parse::<usize>().ok()?.checked_sub(1)?);
    clips.iter().find(|&&clip| scene.clip_label(clip) == name).or_else(numbered).copied()
}

fn no_such_clip(scene: &Scene, models: &[AnimatedModel], name: &str) -> Refusal {
    let Some(model) = models.first() else { return Refusal::new("nothing in the scene is animated") };
    let mut names: Vec<String> = model.clips.iter().take(8).map(|&clip| scene.clip_label(clip)).collect();
    names.extend((model.clips.len() > 8).then(|| "…".to_owned()));
    Refusal::new(format!("{} has no clip \"{name}\"; it has {}", model.label, names.join(", ")))
}

/// The selected model's clip of this name, or without one selected the first model's that has it.
pub(crate) fn clip_named(document: &Document, name: &str) -> Outcome<ClipId> {
    let scene = &document.scene;
    let selected = selected_models(scene, document.selection.nodes());
    let models = if selected.is_empty() { animated_models(scene) } else { selected };
    models
        .iter()
        .find_map(|model| find_clip(scene, &model.clips, name))
        .ok_or_else(|| no_such_clip(scene, &models, name))
}

fn require_clip(scene: &Scene, clip: ClipId) -> Outcome {
    require(scene.has_clip(clip), "the clip no longer exists")
}

pub(crate) fn require_usable_name(name: &str, what: &str) -> Outcome {
    require(!name.trim().is_empty(), &format!("a {what} needs a name"))?;
    require(name != NONE, &format!("\"{NONE}\" means no {what}, so it cannot be the name of one"))
}

/// Implements [`crate::Editor::rename_clip`].
pub(crate) fn rename_clip(document: &mut Document, clip: ClipId, name: &str) -> Outcome {
    let scene = &document.scene;
    require_clip(scene, clip)?;
    require_usable_name(name, "clip")?;
    let has_it =
        |model: &AnimatedModel| model.clips.iter().any(|&other| other != clip && scene.clip_label(other) == name);
    if let Some(model) = animated_models(scene).iter().find(|model| model.clips.contains(&clip) && has_it(model)) {
        return Err(Refusal::new(format!("{} already has a clip named \"{name}\"", model.label)));
    }
    let edit = scene.clip_edit(clip, ClipProperties { name: Some(name.into()), ..scene.clip(clip) });
    document.edit("Rename clip", vec![edit])
}

/// Implements [`crate::Editor::delete_clip`].
pub(crate) fn delete_clip(document: &mut Document, clip: ClipId) -> Outcome {
    let scene = &document.scene;
    require_clip(scene, clip)?;
    let mut edits = vec![match clip {
        ClipId::Made(_) => Edit::Clip(clip, None),
        ClipId::Source { .. } => {
            scene.clip_edit(clip, ClipProperties { is_removed: true, ..ClipProperties::default() })
        }
    }];
    let mut keyed: Vec<NodeId> = scene.clip_tracks(clip).map(|entry| entry.0).collect();
    keyed.dedup();
    for id in keyed {
        let mut details = scene[id].details.clone();
        details.remove_tracks(|track| track.clip() == clip);
        edits.push(Edit::Details(id, Box::new(details)));
    }
    let players = scene.all_clip_choices().filter(|(_, choice)| choice.clip == clip);
    edits.extend(players.map(|(model, _)| Edit::ClipChoice(model, None)));
    document.edit("Delete clip", edits)
}

/// Keeps the part between two times of the clip as it now plays.
pub(crate) fn trim_clip_further(document: &mut Document, clip: ClipId, start: f64, end: f64) -> Outcome {
    let [old_start, old_end] = document.scene.clip_range(clip);
    let duration = f64::from(old_end - old_start);
    if end.min(duration) - start.max(0.0) < f64::from(KEY_TIME_TOLERANCE) {
        let [start, end, duration] = [start, end, duration].map(|seconds| format_number(seconds, 3));
        let name = document.scene.clip_label(clip);
        return Err(Refusal::new(format!(
            "a trim from {start} s to {end} s leaves nothing of \"{name}\", which lasts {duration} s"
        )));
    }
    trim_clip(document, clip, [old_start + start.max(0.0) as f32, (old_start + end as f32).min(old_end)])
}

/// Implements [`crate::Editor::trim_clip`].
pub(crate) fn trim_clip(document: &mut Document, clip: ClipId, [start, end]: [f32; 2]) -> Outcome {
    let scene = &document.scene;
    require_clip(scene, clip)?;
    let whole = [0.0, scene.untrimmed_duration(clip)];
    let trim = [start.max(0.0), end.min(whole[1])];
    require(trim == whole || trim[1] - trim[0] >= KEY_TIME_TOLERANCE, "the trim leaves nothing of the clip")?;
    let edit = scene.clip_edit(clip, ClipProperties { trim: (trim != whole).then_some(trim), ..scene.clip(clip) });
    document.edit("Trim clip", vec![edit])
}

/// Makes each selected model that has a clip of this name play it, with the timing that it had.
pub(crate) fn set_clip(document: &mut Document, name: &str) -> Outcome {
    let scene = &document.scene;
    let models = selected_models(scene, document.selection.nodes());
    require(!models.is_empty(), "the selection has no clips")?;
    let edit = |model: &AnimatedModel| {
        let Some(clip) = find_clip(scene, &model.clips, name) else {
            return (name == NONE).then_some(Edit::ClipChoice(model.id, None));
        };
        let choice = ClipChoice { clip, ..scene.clip_choice(model.id).unwrap_or(ClipChoice::new(clip)) };
        Some(Edit::ClipChoice(model.id, Some(choice)))
    };
    let edits: Vec<Edit> = models.iter().filter_map(edit).collect();
    if edits.is_empty() {
        return Err(no_such_clip(scene, &models, name));
    }
    document.edit("Choose clip", edits)?;
    let shown = document.scene.playhead().map(|playhead| Playhead { clip: None, ..playhead });
    document.scene.set_playhead(shown);
    Ok(())
}

/// Changes how the selected models play their chosen clips.
pub(crate) fn set_timing(document: &mut Document, change: impl Fn(ClipChoice) -> ClipChoice) -> Outcome {
    let scene = &document.scene;
    let models = selected_models(scene, document.selection.nodes());
    let choices = models.iter().filter_map(|model| Some((model.id, scene.clip_choice(model.id)?)));
    let edits = choices.map(|(model, choice)| choice_edit(model, Some(change(choice)))).collect::<Outcome<Vec<_>>>()?;
    require(!edits.is_empty(), "the selection plays no clip; choose one first")?;
    document.edit("Change timing", edits)
}

pub(crate) fn choice_edit(model: ModelId, choice: Option<ClipChoice>) -> Outcome<Edit> {
    if let Some(choice) = choice {
        require((0.01..=100.0).contains(&choice.speed), "the speed must be from 0.01 to 100")?;
        require(f64::from(choice.start.abs()) <= MAX_SECONDS, "the start must be within a day of zero")?;
    }
    Ok(Edit::ClipChoice(model, choice))
}
