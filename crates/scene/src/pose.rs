//! Animation preview. A pose lies over the nodes' transforms and never changes them.

use std::collections::BTreeMap;

use crate::sampled_pose::SampledPose;
use crate::{AssetId, ClipId, NodeId, Scene, Transform};

/// A moment in one of an asset's animations, shown by every placement of that asset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playback {
    /// The asset that has the animation.
    pub asset: AssetId,
    /// An index into that asset's animations.
    pub clip: usize,
    /// The time since the clip's start.
    pub seconds: f32,
}

/// The moment that the scene shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead {
    /// The clip to show on every model that it drives. The other models, or with `None` all, play their chosen clips.
    pub clip: Option<ClipId>,
    /// The time since the start.
    pub seconds: f32,
}

impl From<Playback> for Playhead {
    fn from(Playback { asset, clip, seconds }: Playback) -> Self {
        let index = u32::try_from(clip).unwrap_or(u32::MAX);
        Self { clip: Some(ClipId::Source { asset, index }), seconds }
    }
}

/// What moving a node does while a moment is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeyMode {
    /// It moves the node with all its motion.
    #[default]
    Off,
    /// For a node that the playhead's clip moves, it changes the pose for the next key.
    Manual,
    /// It changes the pose of any node, which is keyed at once.
    Auto,
}

/// What the scene shows over its rest pose.
#[derive(Clone, Debug, Default)]
pub struct Pose {
    playhead: Option<Playhead>,
    key_mode: KeyMode,
    /// Nodes from this id on were added after the key mode was set. They move as a whole, as a duplicate should.
    first_new_node: usize,
    /// Transforms that were set for the next key. They last until the playhead moves.
    pub(crate) held: BTreeMap<NodeId, Transform>,
    pub(crate) sampled: SampledPose,
}

impl Scene {
    /// The moment that is shown; `None` in the rest pose.
    pub fn playhead(&self) -> Option<Playhead> {
        self.pose.playhead
    }

    /// Poses the scene, or with `None` returns it to its rest pose and ends keying.
    pub fn set_playhead(&mut self, playhead: Option<Playhead>) {
        let key_mode = if playhead.is_some() { self.pose.key_mode } else { KeyMode::Off };
        let held = if playhead == self.pose.playhead { self.pose.held.clone() } else { BTreeMap::new() };
        self.swap_pose(Pose {
            playhead,
            key_mode,
            held,
            first_new_node: self.pose.first_new_node,
            sampled: SampledPose::default(),
        });
    }

    /// The moment that is shown, if it is in a file's own clip.
    pub fn playback(&self) -> Option<Playback> {
        let Playhead { clip: Some(ClipId::Source { asset, index }), seconds } = self.playhead()? else { return None };
        Some(Playback { asset, clip: index as usize, seconds })
    }

    /// Like [`Scene::set_playhead`], for a file's own clip.
    pub fn set_playback(&mut self, playback: Option<Playback>) {
        self.set_playhead(playback.map(Playhead::from));
    }

    /// Shows the rest pose, and returns the pose that was shown.
    #[must_use = "give it to `resume_pose`"]
    pub fn suspend_pose(&mut self) -> Pose {
        self.swap_pose(Pose::default())
    }

    /// Shows again what [`Scene::suspend_pose`] took away.
    pub fn resume_pose(&mut self, pose: Pose) {
        self.swap_pose(pose);
    }

    /// What moving a node does.
    pub fn key_mode(&self) -> KeyMode {
        self.pose.key_mode
    }

    /// Sets what moving a node does. It has no effect in the rest pose.
    pub fn set_key_mode(&mut self, mode: KeyMode) {
        self.pose.key_mode = if self.pose.playhead.is_some() { mode } else { KeyMode::Off };
        self.pose.first_new_node = self.id_limit();
    }

    /// Whether a change to the node's transform is a change of its pose, for [`crate::Edit::Pose`].
    pub fn is_posing(&self, id: NodeId) -> bool {
        match self.pose.key_mode {
            KeyMode::Off => false,
            _ if id.index() >= self.pose.first_new_node => false,
            KeyMode::Manual => {
                self.get(id).is_some_and(|node| !node.details.tracks.is_empty()) || self.is_moved_by_shown_clip(id)
            }
            KeyMode::Auto => true,
        }
    }

    /// The nodes whose pose was changed for the next key.
    pub fn held_nodes(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.pose.held.keys().copied().filter(|&id| self.contains(id) && self.pose.playhead.is_some())
    }

    /// A living node's local transform, with the pose over it.
    #[inline]
    pub fn posed_transform(&self, id: NodeId) -> Transform {
        let node = &self[id];
        if self.pose.playhead.is_none() {
            return node.transform;
        }
        let held = self.pose.held.get(&id).map(|held| Transform { shear: node.transform.shear, ..*held });
        held.or_else(|| Some(self.posed(id)?.over(node))).unwrap_or(node.transform)
    }

    /// Whether a living node's own visibility is off, with the pose over it.
    #[inline]
    pub(crate) fn is_posed_invisible(&self, id: NodeId) -> bool {
        self.posed(id).and_then(|posed| posed.visible).map_or(self[id].details.invisible, |visible| !visible)
    }

    /// The morph weights in effect: the pose's, or else those at rest.
    pub fn morph_weights(&self, id: NodeId) -> &[f32] {
        self.posed_weights(id).unwrap_or_else(|| self.rest_weights(id))
    }

    /// A node's morph weights without a pose: the edited ones, else its file's, else its mesh's.
    pub fn rest_weights(&self, id: NodeId) -> &[f32] {
        let edited = self.get(id).map(|node| &*node.details.weights).filter(|weights| !weights.is_empty());
        edited.unwrap_or_else(|| self.source_weights(id))
    }

    /// The morph weights that a node's file gives it.
    pub fn source_weights(&self, id: NodeId) -> &[f32] {
        let own = self.deformer_in_asset(id).and_then(|(_, node)| node.weights.as_deref());
        own.or_else(|| Some(&self.mesh(id)?.weights)).unwrap_or_default()
    }

    /// Takes over the playhead and key mode of the scene that this one replaces.
    pub(crate) fn copy_pose_from(&mut self, old: &Self, nodes: &crate::NodeMap) {
        let counterpart = |clip: ClipId| {
            let ClipId::Source { asset, index } = clip else { return clip };
            let path = old.assets.get(asset.0 as usize).map(|asset| &asset.path);
            let same_file = self.assets().filter(|(_, other)| Some(&other.path) == path).map(|entry| entry.0);
            ClipId::Source { asset: same_file.min_by_key(|&other| other != asset).unwrap_or(asset), index }
        };
        // After an export over a source, the clip is one of the new file's.
        let by_name = |clip: ClipId| {
            let name = old.clip_label(clip);
            let clip = counterpart(clip);
            let named = || self.clip_ids().into_iter().find(|&other| self.clip_label(other) == name);
            if self.has_clip(clip) && self.clip_label(clip) == name { clip } else { named().unwrap_or(clip) }
        };
        let playhead = old.playhead().map(|playhead| Playhead { clip: playhead.clip.map(by_name), ..playhead });
        let held = old.pose.held.iter().filter_map(|(&id, &transform)| Some((nodes.get(id)?, transform))).collect();
        self.swap_pose(Pose { playhead, held, ..Pose::default() });
        self.set_key_mode(old.key_mode());
    }

    fn swap_pose(&mut self, mut pose: Pose) -> Pose {
        std::mem::swap(&mut self.pose, &mut pose);
        self.pose.sampled = std::mem::take(&mut pose.sampled);
        let mut stale = self.resample();
        stale.extend(pose.held.keys().chain(self.pose.held.keys()));
        self.propagate(stale);
        pose
    }
}
