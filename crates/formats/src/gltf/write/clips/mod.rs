//! Patches the clips that were renamed, trimmed, keyed or deleted, and appends the made ones. Others are not touched.

mod clip_draft;
mod together;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use maquette_scene::{ClipId, NodeId, Property};

use self::clip_draft::{ClipDraft, DraftSampler, KeyStore, node_target};
pub(crate) use self::together::SCENE_CLIP;
use super::channels::disconnect_channels;
use super::{Export, transform};
use crate::error::Fallible;
use crate::gltf::source::Source;
use crate::gltf::tables::Table;
use crate::json;

impl Export<'_> {
    /// Returns whether it appended the clip that plays the chosen ones together.
    pub(super) fn write_clips(&mut self, keeps_indices: bool) -> Fallible<bool> {
        let scene = self.scene;
        let chosen: BTreeSet<ClipId> = scene.clip_choices().values().map(|choice| choice.clip).collect();
        let keyed: BTreeSet<ClipId> =
            scene.keyed_nodes().flat_map(|id| scene[id].details.tracks.iter().map(|track| track.clip())).collect();
        let is_adjusted = |&id: &NodeId| scene[id].details.rig.as_ref().is_some_and(|rig| rig.changes_keys());
        let adjusted: HashMap<u32, NodeId> =
            self.plan.nodes.iter().copied().filter(is_adjusted).map(|id| (self.plan.index(id), id)).collect();
        let mut removed: Vec<u32> = scene
            .edited_clips()
            .filter(|(_, clip)| clip.is_removed)
            .filter_map(|(id, _)| self.clip_index(id))
            .collect();
        let mut drafts = BTreeMap::new();
        for id in scene.clip_ids() {
            let properties = scene.clip(id);
            let index = self.clip_index(id);
            if let Some((index, name)) = index.zip(properties.name.as_deref()) {
                self.draft[Table::Animations].set(index, "name", json::string(name));
                self.report.note("clips renamed");
            }
            let is_edited = index.is_none() || properties.trim.is_some() || keyed.contains(&id);
            if !is_edited && !chosen.contains(&id) && adjusted.is_empty() {
                continue;
            }
            let mut clip = index.map_or_else(|| self.imported_channels(id), |index| self.parse_clip(id, index));
            self.replace_keyed_channels(id, &mut clip);
            let is_adjusted = self.adjust_keys(&adjusted, &mut clip);
            if let Some([start, end]) = properties.trim {
                clip.samplers = clip.samplers.iter().map(|old| old.changed(|keys| keys.trimmed(start, end))).collect();
            }
            if clip.channels.is_empty() {
                removed.extend(index);
                continue;
            }
            if is_edited || is_adjusted {
                self.store_clip(&mut clip, index, &json::object([("name", json::string(&scene.clip_label(id)))]));
                self.report.note(format!("the clip \"{}\" written", scene.clip_label(id)));
            }
            drafts.extend(chosen.contains(&id).then_some((id, clip)));
        }
        let has_scene_clip = self.write_scene_clip(&drafts, &mut removed)?;
        self.remove_clips(removed, keeps_indices);
        Ok(has_scene_clip)
    }

    /// Writes the morph weights that were edited.
    pub(super) fn write_morph_weights(&mut self) {
        for &id in self.plan.nodes.iter().filter(|&&id| !self.scene[id].details.weights.is_empty()) {
            let mut weights = self.scene[id].details.weights.to_vec();
            weights.resize(self.scene.mesh(id).map_or(0, |mesh| mesh.morph_target_count()), 0.0);
            if !weights.is_empty() {
                self.draft[Table::Nodes].set(self.plan.index(id), "weights", json::list(weights));
                self.report.note("morph weights written");
            }
        }
    }

    /// The position in the output of a file's clip. `None` also if its file is not exported.
    fn clip_index(&self, id: ClipId) -> Option<u32> {
        let ClipId::Source { asset, index } = id else { return None };
        Some(self.offsets.get(&asset)?[Table::Animations] + index)
    }

    /// The index in the output of a node that is written.
    fn written_index(&self, id: NodeId) -> Option<u32> {
        Some(self.plan.index(id)).filter(|&index| index != u32::MAX && !self.plan.is_deleted(index))
    }

    fn parse_clip(&self, id: ClipId, index: u32) -> ClipDraft {
        ClipDraft::parse(&self.draft, index, |accessor| {
            let (asset, _) = self.scene.clip_animation(id)?;
            let own = accessor.checked_sub(self.offsets[&asset][Table::Accessors])?;
            Source::of(self.scene.asset(asset))?.keyframes.get(&(own as usize)).cloned()
        })
    }

    /// The motion of an imported clip, for every placement of its model.
    fn imported_channels(&self, id: ClipId) -> ClipDraft {
        let mut clip = ClipDraft::default();
        let Some((asset, animation)) = self.scene.clip_animation(id) else { return clip };
        clip.samplers = animation.channels.iter().cloned().map(DraftSampler::new).collect();
        let mut targets = Vec::new();
        for (placement, _) in self.scene.placements().filter(|(_, placement)| placement.asset == asset) {
            for (sampler, channel) in animation.channels.iter().enumerate() {
                let node = self.scene.placed_node(placement, channel.node).filter(|&id| !self.scene.is_scattered(id));
                targets
                    .extend(node.and_then(|id| self.written_index(id)).map(|node| (node, channel.property, sampler)));
            }
        }
        // In the output's order, which unlike that of the placements is the same after reopening.
        targets.sort_by_key(|target| target.0);
        targets.into_iter().for_each(|(node, property, sampler)| clip.add_channel(node, property, sampler));
        clip
    }

    fn replace_keyed_channels(&self, id: ClipId, clip: &mut ClipDraft) {
        let written = |(node, track)| Some((node, self.written_index(node)?, track));
        let mut tracks: Vec<_> = self.scene.clip_tracks(id).filter_map(written).collect();
        tracks.sort_by_key(|&(_, index, _)| index);
        let replaced: HashSet<_> =
            tracks.iter().map(|(_, index, track)| node_target(*index, track.property())).collect();
        clip.channels.retain(|channel| !channel.target.as_ref().is_some_and(|target| replaced.contains(target)));
        for (node, index, track) in tracks.into_iter().filter(|(.., track)| !track.keys().is_empty()) {
            // A source that was exported again may have other morph targets.
            let target_count = || self.scene.mesh(node).map_or(0, |mesh| mesh.morph_target_count());
            if track.property() != Property::Weights || track.channel().width() == target_count() {
                let sampler = clip.add_sampler(DraftSampler::new(track.channel().clone()));
                clip.add_channel(index, track.property(), sampler);
            }
        }
    }

    /// Converts the keys of nodes whose spaces mending has changed. Returns whether there were any.
    fn adjust_keys(&self, adjusted: &HashMap<u32, NodeId>, clip: &mut ClipDraft) -> bool {
        let count = clip.samplers.len();
        for channel in &mut clip.channels {
            let Some((Table::Nodes, node, _)) = channel.target else { continue };
            let rig = adjusted.get(&node).and_then(|&id| self.scene[id].details.rig.as_ref());
            let sampler = &clip.samplers[channel.sampler];
            if let Some(keys) = rig.zip(sampler.keys.as_ref()).and_then(|(rig, keys)| rig.adjusted_channel(keys)) {
                channel.sampler = clip.samplers.len();
                clip.samplers.push(sampler.changed(|_| keys));
            }
        }
        clip.samplers.len() > count
    }

    /// Writes a clip over the animation at `index`, or else appends it with the other members of `new`.
    fn store_clip(&mut self, clip: &mut ClipDraft, index: Option<u32>, new: &str) {
        self.decompose_matrices(clip);
        let old = index.map_or(new, |index| self.draft[Table::Animations].get(index).text()).to_owned();
        let mut store = KeyStore { draft: &mut self.draft, released: &mut self.released, inputs: HashMap::new() };
        let text = clip.write(&old, &mut store);
        match index {
            Some(index) => self.draft[Table::Animations].replace(index, text),
            None => _ = self.draft[Table::Animations].push(text),
        }
    }

    /// glTF forbids a `matrix` on a node that is animated.
    fn decompose_matrices(&mut self, clip: &ClipDraft) {
        let nodes = clip.channels.iter().filter_map(|channel| channel.target.as_ref());
        let nodes = nodes.filter(|target| target.0 == Table::Nodes).map(|target| target.1);
        let with_matrix: HashSet<u32> =
            nodes.filter(|&node| self.draft[Table::Nodes].get(node).get("matrix").exists()).collect();
        if with_matrix.is_empty() {
            return;
        }
        for &id in self.plan.nodes.iter().filter(|&&id| with_matrix.contains(&self.plan.index(id))) {
            let index = self.plan.index(id);
            let text = transform::write(self.draft[Table::Nodes].get(index).text(), None, &self.scene[id].transform);
            self.draft[Table::Nodes].replace(index, text);
        }
    }

    fn remove_clips(&mut self, removed: Vec<u32>, keeps_indices: bool) {
        if removed.is_empty() {
            return;
        }
        if keeps_indices {
            disconnect_channels(&mut self.draft, |(animation, _), _| removed.contains(&animation));
            self.report.note("deleted clips keep their places and animate nothing");
        } else {
            self.released.extend(removed.into_iter().map(|index| (Table::Animations, index)));
            self.report.note("clips removed");
        }
    }

    /// Drops the merged models' clips that lost all their channels with an unknown extension, and puts the clip that
    /// plays the chosen ones first, where viewers look for what to play.
    pub(super) fn order_clips(&mut self, has_scene_clip: bool, keeps_indices: bool) {
        let animations = &mut self.draft[Table::Animations];
        let is_emptied = |animation: json::Json<'_>| animation.get("channels").text() == "[]";
        if self.report.merged > 0 && animations.iter().any(|(_, animation)| is_emptied(animation)) {
            animations.items_mut().retain(|animation| !is_emptied(json::Json::new(animation)));
        }
        if has_scene_clip && keeps_indices && animations.len() > 1 {
            self.report.note(format!("the clip \"{SCENE_CLIP}\" comes last, so that the others keep their indices"));
        } else if has_scene_clip {
            animations.items_mut().rotate_right(1);
        }
    }
}
