//! The clip that plays every model's chosen clip at once, since most viewers play only one.

use std::collections::{BTreeMap, HashMap, HashSet};

use maquette_scene::{ClipChoice, ClipId, KEY_TIME_TOLERANCE, ModelId};

use super::clip_draft::{ClipDraft, DraftChannel, DraftSampler};
use crate::error::{Fallible, refused};
use crate::gltf::tables::Table;
use crate::gltf::write::Export;
use crate::json;

/// The name of the clip that plays the chosen ones together.
pub(crate) const SCENE_CLIP: &str = "Scene";
/// The custom property that marks that clip, so that a later export replaces it and no clip of the artist's.
const MARKER: &str = "extras/maquette_scene_clip";
/// The most keys that repeating short clips may add up to.
const MAX_REPEATED_KEYS: f64 = 20e6;

impl Export<'_> {
    /// Appends the clip if any model has a choice, and adds an earlier export's to `removed`.
    pub(super) fn write_scene_clip(
        &mut self,
        clips: &BTreeMap<ClipId, ClipDraft>,
        removed: &mut Vec<u32>,
    ) -> Fallible<bool> {
        let scene = self.scene;
        let mut choices = scene.clip_choices();
        choices.retain(|_, choice| clips.contains_key(&choice.clip));
        let Some(duration) = scene.chosen_duration().filter(|_| !choices.is_empty()) else { return Ok(false) };
        let is_earlier = |id: ClipId| {
            let is_marked = |index| self.draft[Table::Animations].get(index).get(MARKER).is_true();
            scene.clip_label(id) == SCENE_CLIP && self.clip_index(id).is_some_and(is_marked)
        };
        let first = choices.values().next().map(|choice| choice.clip).filter(|&clip| is_earlier(clip));
        let is_first_already = first.is_some_and(|clip| self.clip_index(clip) == Some(0));
        if is_first_already && choices.values().all(|choice| Some(*choice) == first.map(ClipChoice::new)) {
            return Ok(false);
        }
        let has_choice = |asset| {
            let mut placements = scene.placements().filter(|(_, placement)| placement.asset == asset);
            placements.any(|(_, placement)| choices.contains_key(&ModelId::Placement(placement.key)))
        };
        let superseded = scene.clip_ids().into_iter().filter(|&id| is_earlier(id));
        let superseded = superseded.filter(|&id| scene.clip_animation(id).is_some_and(|(asset, _)| has_choice(asset)));
        removed.extend(superseded.filter_map(|id| self.clip_index(id)));

        let mut together = self.play_together(clips, &choices, duration)?;
        if together.channels.is_empty() {
            return Ok(false);
        }
        let text = json::set(&json::object([("name", json::string(SCENE_CLIP))]), MARKER, true);
        self.store_clip(&mut together, None, &text);
        self.report.note(format!("the clip \"{SCENE_CLIP}\" plays the chosen clips together"));
        Ok(true)
    }

    fn play_together(
        &self,
        clips: &BTreeMap<ClipId, ClipDraft>,
        choices: &BTreeMap<ModelId, ClipChoice>,
        duration: f32,
    ) -> Fallible<ClipDraft> {
        let with_choice = |&id| Some((self.plan.index(id), choices.get(&self.scene.model_of(id))?));
        let node_choices: HashMap<u32, &ClipChoice> = self.plan.nodes.iter().filter_map(with_choice).collect();
        let mut together = ClipDraft::default();
        let mut targets = HashSet::new();
        let mut key_count = 0.0;
        for (&id, clip) in clips {
            let period = self.scene.clip_duration(id);
            // Materials, lights and cameras may be shared between placements, so they follow the first.
            let first_choice = choices.values().find(|choice| choice.clip == id);
            let mut samplers = HashMap::new();
            for channel in &clip.channels {
                let choice = match &channel.target {
                    Some((Table::Nodes, node, _)) => node_choices.get(node).copied().filter(|choice| choice.clip == id),
                    Some(_) => first_choice,
                    None => None,
                };
                let Some(choice) = choice.filter(|_| targets.insert(&channel.target)) else { continue };
                let key = (channel.sampler, choice.speed.to_bits(), choice.start.to_bits(), choice.loops);
                let sampler = match samplers.get(&key) {
                    Some(&sampler) => sampler,
                    None => together.add_sampler(schedule(
                        &clip.samplers[channel.sampler],
                        choice,
                        period,
                        duration,
                        &mut key_count,
                    )?),
                };
                samplers.insert(key, sampler);
                together.channels.push(DraftChannel { sampler, ..channel.clone() });
            }
        }
        Ok(together)
    }
}

/// The sampler as `choice` plays it for `duration`. If that is how it is, it keeps its accessors.
fn schedule(
    sampler: &DraftSampler,
    choice: &ClipChoice,
    period: f32,
    duration: f32,
    key_count: &mut f64,
) -> Fallible<DraftSampler> {
    let own_keys = sampler.keys.as_ref().map_or(0, |keys| keys.times.len());
    let repeats = choice.loops && period > 0.0 && choice.start + period / choice.speed < duration - KEY_TIME_TOLERANCE;
    if own_keys < 2 || duration <= 0.0 || (!repeats && choice.speed == 1.0 && choice.start == 0.0) {
        return Ok(sampler.clone());
    }
    *key_count += own_keys as f64 * if repeats { f64::from(duration * choice.speed / period) } else { 1.0 };
    if *key_count > MAX_REPEATED_KEYS {
        let limit = MAX_REPEATED_KEYS / 1e6;
        return Err(refused(format!(
            "looping the short clips for the {duration} s of the longest takes over {limit} million keys; \
             trim it, or turn their loop off"
        )));
    }
    Ok(sampler.changed(|keys| keys.scheduled(choice.start, choice.speed, repeats.then_some(period), duration)))
}
