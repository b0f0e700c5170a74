//! The clips of a scene: those of its files, those imported onto a model, and those made by keying.
//!
//! A file's keys never change. The scene records how each clip differs, and nodes own the keys that were set on them.

mod choice;
mod motion_index;
mod retarget;
mod retime;
mod track;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use choice::{ClipChoice, ModelId};
pub(crate) use motion_index::MotionIndex;
pub use retarget::{ImportedClip, NodeMatching};
pub use track::{KEY_TIME_TOLERANCE, Keyframe, Track};

use crate::{Animation, AssetId, Channel, NodeId, Property, Scene, StableId};

/// Names a clip in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ClipId {
    /// One that came with its model.
    Source {
        /// The model's file.
        asset: AssetId,
        /// An index into its animations.
        index: u32,
    },
    /// One that was imported or keyed.
    Made(StableId),
}

/// How a clip differs from its file's, or for a made one all that it is besides the nodes' own keys.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClipProperties {
    /// Its name. `None` keeps the file's.
    pub name: Option<Arc<str>>,
    /// Whether a file's clip has been deleted.
    pub is_removed: bool,
    /// The seconds at which it now starts and ends. The keys outside stay, so a trim can be widened again.
    pub trim: Option<[f32; 2]>,
    /// The motion of a made clip that came from another file.
    pub imported: Option<Arc<ImportedClip>>,
}

impl ClipProperties {
    pub(crate) fn is_finite(&self) -> bool {
        self.trim.is_none_or(|[start, end]| start.is_finite() && end.is_finite() && start < end)
    }

    pub(crate) fn size_in_bytes(&self) -> usize {
        let channels = self.imported.iter().flat_map(|imported| &imported.animation.channels);
        size_of::<Self>() + channels.map(|channel| size_of_val(&*channel.values)).sum::<usize>()
    }
}

/// What a scene holds about clips outside its nodes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clips {
    pub(crate) edited: BTreeMap<ClipId, Arc<ClipProperties>>,
    pub(crate) choices: BTreeMap<ModelId, ClipChoice>,
    /// The living nodes that own tracks.
    pub(crate) keyed: BTreeSet<NodeId>,
    /// The rebuilt motion indices of the assets that have lost or gained clips.
    pub(crate) motion_indices: BTreeMap<AssetId, Arc<MotionIndex>>,
}

impl Scene {
    /// The clips of every registered asset, then the made ones by name.
    pub fn clip_ids(&self) -> Vec<ClipId> {
        let in_files = self.assets().flat_map(|(asset, file)| {
            (0..file.animations.len() as u32).map(move |index| ClipId::Source { asset, index })
        });
        let mut made: Vec<_> = self.edited_clips().filter(|(id, _)| matches!(id, ClipId::Made(_))).collect();
        made.sort_by_key(|(_, clip)| &clip.name);
        in_files.filter(|&id| self.has_clip(id)).chain(made.into_iter().map(|(id, _)| id)).collect()
    }

    /// Whether the clip exists and has not been deleted.
    pub fn has_clip(&self, id: ClipId) -> bool {
        let edited = self.clips.edited.get(&id);
        let exists = if let ClipId::Made(_) = id { edited.is_some() } else { self.clip_animation(id).is_some() };
        exists && !edited.is_some_and(|clip| clip.is_removed)
    }

    /// The clips that the editor made or changed.
    pub fn edited_clips(&self) -> impl Iterator<Item = (ClipId, &Arc<ClipProperties>)> {
        self.clips.edited.iter().map(|(&id, clip)| (id, clip))
    }

    /// A clip's present properties.
    pub fn clip(&self, id: ClipId) -> ClipProperties {
        self.clips.edited.get(&id).map(|clip| ClipProperties::clone(clip)).unwrap_or_default()
    }

    /// The edit that gives a clip these properties. Its file's own leave it unedited.
    pub fn clip_edit(&self, id: ClipId, mut clip: ClipProperties) -> crate::Edit {
        let ClipId::Source { .. } = id else { return crate::Edit::Clip(id, Some(Arc::new(clip))) };
        clip.name.take_if(|name| self.clip_animation(id).is_some_and(|(_, file)| file.name.as_ref() == Some(name)));
        crate::Edit::Clip(id, (clip != ClipProperties::default()).then(|| Arc::new(clip)))
    }

    /// A clip's name, or for a nameless one its number in its file.
    pub fn clip_label(&self, id: ClipId) -> String {
        let own = self.clips.edited.get(&id).and_then(|clip| clip.name.as_deref());
        match (own.or_else(|| self.clip_animation(id)?.1.name.as_deref()), id) {
            (Some(name), _) if !name.is_empty() => name.to_owned(),
            (_, ClipId::Source { index, .. }) => format!("Animation {}", index + 1),
            (_, ClipId::Made(_)) => "Animation".to_owned(),
        }
    }

    /// The channels that a clip has from a file, and the asset whose nodes they drive. `None` for a keyed clip.
    pub fn clip_animation(&self, id: ClipId) -> Option<(AssetId, &Animation)> {
        match id {
            ClipId::Source { asset, index } => {
                Some((asset, self.assets.get(asset.0 as usize)?.animations.get(index as usize)?))
            }
            ClipId::Made(_) => {
                let imported = self.clips.edited.get(&id)?.imported.as_ref()?;
                Some((imported.onto, &imported.animation))
            }
        }
    }

    /// The living nodes that own tracks.
    pub fn keyed_nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.clips.keyed.iter().copied()
    }

    /// The tracks that nodes own in a clip.
    pub fn clip_tracks(&self, clip: ClipId) -> impl Iterator<Item = (NodeId, &Track)> {
        let tracks = self.keyed_nodes().flat_map(|id| self[id].details.tracks.iter().map(move |track| (id, track)));
        tracks.filter(move |(_, track)| track.clip() == clip)
    }

    /// The channels that drive a node in a clip: its own tracks, and the file's for the other properties.
    pub fn node_channels(&self, clip: ClipId, id: NodeId) -> Vec<&Channel> {
        let Some(details) = self.get(id).map(|node| &node.details) else { return Vec::new() };
        let source = self.source(id).filter(|_| !self.is_scattered(id));
        let in_file = self.clip_animation(clip).into_iter().flat_map(|(asset, animation)| {
            animation.channels.iter().filter(move |channel| source == Some((asset, channel.node)))
        });
        let in_file = in_file.filter(|channel| details.track(clip, channel.property).is_none());
        let own = details.tracks.iter().filter(|track| track.clip() == clip).map(Track::channel);
        in_file.chain(own).filter(|channel| !channel.times.is_empty()).collect()
    }

    /// The keys of a node's property in a clip, for editing: its own, else its file's, else none.
    pub fn editable_track(&self, clip: ClipId, id: NodeId, property: Property) -> Track {
        let own = self.get(id).and_then(|node| node.details.track(clip, property)).cloned();
        let in_file = || {
            let channel = self.node_channels(clip, id).into_iter().rfind(|channel| channel.property == property)?;
            Some(Track::from_channel(clip, channel))
        };
        own.or_else(in_file).unwrap_or_else(|| Track::new(clip, property, Vec::new()))
    }

    /// The times at which a node has keys in a clip, ascending. `None` if one property has more than `limit`.
    pub fn key_times(&self, clip: ClipId, id: NodeId, limit: usize) -> Option<Vec<f32>> {
        let mut times = Vec::new();
        for channel in self.node_channels(clip, id) {
            if channel.times.len() > limit {
                return None;
            }
            // A track's channel has extra keys where it jumps.
            match self[id].details.track(clip, channel.property) {
                Some(track) => times.extend(track.keys().iter().map(|key| key.time)),
                None => times.extend_from_slice(&channel.times),
            }
        }
        times.sort_by(f32::total_cmp);
        times.dedup();
        Some(times)
    }

    /// The seconds of the untrimmed clip at which it starts and ends.
    pub fn clip_range(&self, id: ClipId) -> [f32; 2] {
        self.clips.edited.get(&id).and_then(|clip| clip.trim).unwrap_or_else(|| [0.0, self.untrimmed_duration(id)])
    }

    /// How long the clip plays.
    pub fn clip_duration(&self, id: ClipId) -> f32 {
        let [start, end] = self.clip_range(id);
        end - start
    }

    /// The time of the clip's last key.
    pub fn untrimmed_duration(&self, id: ClipId) -> f32 {
        let own = self.clip_tracks(id).map(|(_, track)| track.channel());
        let has_tracks = self.clip_tracks(id).next().is_some();
        let in_file = self.clip_animation(id).into_iter().flat_map(|(asset, animation)| {
            animation.channels.iter().filter(move |channel| !has_tracks || self.is_played(id, asset, channel))
        });
        let pointers = match id {
            ClipId::Source { asset, index } => Some(self.pointer_channels(asset, index as usize)),
            ClipId::Made(_) => None,
        };
        let times = own
            .chain(in_file)
            .map(|channel| &channel.times)
            .chain(pointers.into_iter().flatten().map(|channel| &channel.times));
        times.filter_map(|times| times.last().copied()).fold(0.0, f32::max)
    }

    /// Whether any living node still follows a file's channel, and not a track of its own.
    fn is_played(&self, clip: ClipId, asset: AssetId, channel: &Channel) -> bool {
        let placements = self.placements.iter().filter(|placement| placement.asset == asset);
        let mut nodes = placements.filter_map(|placement| self.get(placement.node_id(channel.node)?));
        nodes.any(|node| node.details.track(clip, channel.property).is_none())
    }

    /// A number that changes whenever clips, keys or choices may have. Playing leaves it as it is.
    pub fn clips_revision(&self) -> (u64, u64) {
        self.log.clips_revision()
    }
}
