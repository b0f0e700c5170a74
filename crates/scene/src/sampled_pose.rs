//! The values that the clips give the nodes at the playhead.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};
use glam::{DAffine3, DQuat, DVec3, Vec3, Vec4};
use rayon::prelude::*;

use crate::{
    Asset, Channel, ClipId, ModelId, Node, NodeId, NodeSource, PlacementId, Playhead, Property, Scene, Transform,
    edit_pool,
};

/// The fewest channels that are sampled in parallel. Fewer take less time than waking the other threads.
const MIN_PARALLEL_CHANNELS: usize = 4096;

/// What the clips set of one node.
#[derive(Clone, Debug, Default)]
pub(crate) struct Posed {
    translation: Option<DVec3>,
    rotation: Option<DQuat>,
    scale: Option<DVec3>,
    weights: Option<Vec<f32>>,
    pub(crate) visible: Option<bool>,
}

impl Posed {
    /// A channel without keys leaves its property at rest.
    fn set(&mut self, channel: &Channel, seconds: f32) {
        let value = Some(channel.sample(seconds)).filter(|value| value.iter().all(|part| part.is_finite()));
        let value = value.unwrap_or_default();
        let vector = || Some(Vec3::from_array(value[..].try_into().ok()?).as_dvec3());
        let rotation = || Vec4::from_array(value[..].try_into().ok()?).as_dvec4().try_normalize();
        match channel.property {
            Property::Translation => self.translation = vector(),
            Property::Scale => self.scale = vector(),
            Property::Rotation => self.rotation = rotation().map(DQuat::from_vec4),
            Property::Visible => self.visible = value.first().map(|&flag| flag != 0.0),
            Property::Weights => self.weights = Some(value).filter(|weights| !weights.is_empty()),
            Property::Weight(target) => {
                let slot = self.weights.as_mut().and_then(|weights| weights.get_mut(target as usize));
                if let (Some(slot), &[weight]) = (slot, &value[..]) {
                    *slot = weight;
                }
            }
        }
    }

    fn moves(&self) -> bool {
        self.translation.is_some() || self.rotation.is_some() || self.scale.is_some()
    }

    /// The node's transform with these values in place of its own.
    pub(crate) fn over(&self, node: &Node) -> Transform {
        let rest = node.transform;
        let rig = node.details.rig.as_deref().copied().unwrap_or_default();
        Transform {
            translation: self.translation.map_or(rest.translation, |key| rig.translation_keys.transform_point3(key)),
            rotation: self.rotation.map_or(rest.rotation, |key| rig.rotation_keys * key),
            shear: rest.shear,
            scale: self.scale.map_or(rest.scale, |key| key * rig.scale_keys),
        }
    }
}

/// A clip, and a time in it before any trim.
type Moment = (ClipId, f32);

/// One moment of one clip, by node index in the clip's asset. Placements that are in step share it.
#[derive(Debug)]
struct SampledClip {
    moment: Moment,
    /// The posed nodes, in order of node index.
    nodes: Vec<(u32, Posed)>,
    /// Where each node index stands in `nodes`.
    positions: HashMap<u32, u32>,
}

impl SampledClip {
    /// Samples `channels` at `moment`, reusing the allocation of `nodes`.
    fn new(asset: &Asset, channels: &[Channel], moment: Moment, mut nodes: Vec<(u32, Posed)>) -> Self {
        nodes.clear();
        let mut channels =
            Vec::from_iter(channels.iter().filter(|channel| (channel.node as usize) < asset.nodes.len()));
        channels.sort_by_key(|channel| channel.node);
        let same_node = |a: &&Channel, b: &&Channel| a.node == b.node;
        let sample_node = |channels: &[&Channel]| {
            let mut posed = Posed::default();
            for channel in channels {
                if matches!(channel.property, Property::Weight(_)) && posed.weights.is_none() {
                    posed.weights = weights_in_file(asset, channel.node);
                }
                posed.set(channel, moment.1);
            }
            (channels[0].node, posed)
        };
        match edit_pool::for_work(channels.len(), MIN_PARALLEL_CHANNELS) {
            Some(pool) => {
                let groups = Vec::from_iter(channels.chunk_by(same_node));
                pool.install(|| {
                    groups.into_par_iter().with_min_len(2048).map(sample_node).collect_into_vec(&mut nodes)
                });
            }
            None => nodes.extend(channels.chunk_by(same_node).map(sample_node)),
        }
        let positions = nodes.iter().map(|entry| entry.0).zip(0..).collect();
        Self { moment, nodes, positions }
    }

    #[inline]
    fn get(&self, index: u32) -> Option<&Posed> {
        Some(&self.nodes[*self.positions.get(&index)? as usize].1)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SampledPose {
    /// The sampled clip of each placement.
    placements: Vec<Option<Arc<SampledClip>>>,
    /// The nodes that own a track in a shown clip, with their files' channels too.
    keyed: BTreeMap<NodeId, Posed>,
}

/// Works out what each model shows.
struct PoseSampler<'a> {
    scene: &'a Scene,
    playhead: Playhead,
    ranges: HashMap<ClipId, [f32; 2]>,
    clips: HashMap<(ClipId, u32), Arc<SampledClip>>,
    /// The last pose's clips. Their memory is used again, since fresh pages cost as much as sampling does.
    spare: Vec<SampledClip>,
}

impl PoseSampler<'_> {
    /// The clip that the playhead names.
    fn shown(&self) -> Option<Moment> {
        let clip = self.playhead.clip.filter(|&clip| self.scene.has_clip(clip))?;
        let seconds = self.playhead.seconds;
        Some((clip, self.scene.clip(clip).trim.map_or(seconds, |[start, end]| (start + seconds).clamp(start, end))))
    }

    fn chosen(&mut self, model: ModelId) -> Option<Moment> {
        let choice = self.scene.clip_choice(model)?;
        let [start, end] = *self.ranges.entry(choice.clip).or_insert_with(|| self.scene.clip_range(choice.clip));
        Some((choice.clip, start + choice.clip_seconds(self.playhead.seconds, end - start)))
    }

    fn sample(mut self) -> SampledPose {
        let scene = self.scene;
        let shown = self.shown();
        let mut pose = SampledPose::default();
        let mut moments = Vec::new();
        for placement in &scene.placements {
            let is_own = |&(clip, _): &Moment| scene.clip_animation(clip).is_some_and(|own| own.0 == placement.asset);
            let moment = shown.filter(is_own).or_else(|| self.chosen(ModelId::Placement(placement.key)));
            pose.placements.push(moment.filter(is_own).and_then(|moment| self.sample_clip(moment)));
            moments.push(moment);
        }
        for id in scene.keyed_nodes() {
            let (own, in_file) = match scene[id].origin {
                NodeSource::Source { placement, index } => {
                    (moments[placement.0 as usize], pose.in_file(placement, index))
                }
                _ => (self.chosen(scene.model_of(id)), None),
            };
            let in_file = in_file.filter(|_| !scene.is_scattered(id));
            let mut posed = None;
            for (clip, seconds) in own.into_iter().chain(shown) {
                for track in scene[id].details.tracks.iter().filter(|track| track.clip() == clip) {
                    posed.get_or_insert_with(|| in_file.cloned().unwrap_or_default()).set(track.channel(), seconds);
                }
            }
            pose.keyed.extend(posed.map(|posed| (id, posed)));
        }
        pose
    }

    fn sample_clip(&mut self, moment @ (clip, seconds): Moment) -> Option<Arc<SampledClip>> {
        let (asset, animation) = self.scene.clip_animation(clip)?;
        let sample = || {
            let memory = self.spare.pop().map(|clip| clip.nodes).unwrap_or_default();
            Arc::new(SampledClip::new(self.scene.asset(asset), &animation.channels, moment, memory))
        };
        let sampled = self.clips.entry((clip, seconds.to_bits())).or_insert_with(sample);
        Some(sampled.clone())
    }
}

impl SampledPose {
    #[inline]
    fn in_file(&self, placement: PlacementId, index: u32) -> Option<&Posed> {
        self.placements.get(placement.0 as usize)?.as_ref()?.get(index)
    }

    /// Every node that it sets something of.
    fn nodes<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = (NodeId, &'a Posed)> {
        let in_files = self.placements.iter().zip(&scene.placements).flat_map(|(sampled, placement)| {
            let nodes = sampled.iter().flat_map(|sampled| &sampled.nodes);
            nodes.filter_map(|(index, posed)| Some((placement.node_id(*index)?, posed)))
        });
        in_files.chain(self.keyed.iter().map(|(&id, posed)| (id, posed)))
    }
}

impl Scene {
    /// Samples the clips at the playhead, and returns the nodes whose world matrices may be out of date.
    pub(crate) fn resample(&mut self) -> Vec<NodeId> {
        let mut stale = Vec::new();
        let mut morphed = Vec::new();
        let mut note_posed_nodes = |scene: &mut Self| {
            scene.log_pointer_targets();
            for (id, posed) in scene.pose.sampled.nodes(scene) {
                stale.push(id);
                morphed.extend(posed.weights.is_some().then_some(id));
            }
        };
        note_posed_nodes(self);
        let before = std::mem::take(&mut self.pose.sampled);
        if let Some(playhead) = self.playhead() {
            let spare = before.placements.into_iter().rev().flatten().filter_map(Arc::into_inner).collect();
            let sampler = PoseSampler { scene: self, playhead, ranges: HashMap::new(), clips: HashMap::new(), spare };
            self.pose.sampled = sampler.sample();
        }
        note_posed_nodes(self);
        // While a clip plays, both poses name the same nodes.
        let half = stale.len() / 2;
        if stale[..half] == stale[half..] {
            stale.truncate(half);
        }
        if !stale.is_empty() {
            morphed.extend(self.deformed_parts.iter().map(|part| part.1));
        }
        self.log.moved.ids.extend(morphed);
        stale
    }

    #[inline]
    pub(crate) fn posed(&self, id: NodeId) -> Option<&Posed> {
        self.playhead()?;
        self.pose.sampled.keyed.get(&id).or_else(|| match self.get(id)?.origin {
            NodeSource::Source { placement, index } if !self.is_scattered(id) => {
                self.pose.sampled.in_file(placement, index)
            }
            _ => None,
        })
    }

    /// Whether the clip that the playhead names sets any part of the node's transform.
    pub(crate) fn is_moved_by_shown_clip(&self, id: NodeId) -> bool {
        let Some(clip) = self.playhead().and_then(|playhead| playhead.clip) else { return false };
        let is_own_file =
            || self.clip_animation(clip).is_some_and(|(asset, _)| self.source(id).is_some_and(|own| own.0 == asset));
        self.posed(id).is_some_and(Posed::moves)
            && (is_own_file() || self[id].details.tracks.iter().any(|track| track.clip() == clip))
    }

    /// A part of another node's mesh follows that node's weights.
    pub(crate) fn posed_weights(&self, id: NodeId) -> Option<&[f32]> {
        self.playhead()?;
        let (placement, index) = self.deformer(id)?;
        let keyed = self.placement(placement).node_id(index).and_then(|owner| self.pose.sampled.keyed.get(&owner));
        keyed.or_else(|| self.pose.sampled.in_file(placement, index))?.weights.as_deref()
    }

    /// Each placement that shows one of its file's own clips, with that clip's index and the time in the file.
    pub fn playing_clips(&self) -> impl Iterator<Item = (PlacementId, usize, f32)> + '_ {
        let placements = (0..self.pose.sampled.placements.len() as u32).map(PlacementId);
        placements
            .filter_map(|placement| self.playing_clip(placement).map(|(clip, seconds)| (placement, clip, seconds)))
    }

    /// The index of the file's own clip that a placement shows, and the time in the file.
    pub(crate) fn playing_clip(&self, placement: PlacementId) -> Option<(usize, f32)> {
        match self.pose.sampled.placements.get(placement.0 as usize)?.as_ref()?.moment {
            (ClipId::Source { index, .. }, seconds) => Some((index as usize, seconds)),
            (ClipId::Made(_), _) => None,
        }
    }

    /// Where a clip puts a node's origin in the world at each of these times of the untrimmed clip. Ancestors that the
    /// clip does not drive stay as they are shown.
    pub fn motion_path(&self, clip: ClipId, id: NodeId, times: &[f32]) -> Vec<DVec3> {
        let mut points = vec![DVec3::ZERO; times.len()];
        for above in self.lineage(id) {
            let channels = self.node_channels(clip, above);
            let shown = self.posed_transform(above).matrix();
            let matrix_at = |seconds: f32| -> DAffine3 {
                let mut posed = Posed::default();
                channels.iter().for_each(|channel| posed.set(channel, seconds));
                if posed.moves() { posed.over(&self[above]).matrix() } else { shown }
            };
            for (point, &seconds) in points.iter_mut().zip(times) {
                *point = matrix_at(seconds).transform_point3(*point);
            }
        }
        points
    }
}

/// A node's morph weights in its file, with zero for each morph target that has none.
fn weights_in_file(asset: &Asset, node: u32) -> Option<Vec<f32>> {
    let node = asset.nodes.get(node as usize)?;
    let mesh = asset.meshes.get(node.mesh? as usize)?;
    let mut weights = node.weights.as_deref().unwrap_or(&mesh.weights).to_vec();
    weights.resize(mesh.morph_target_count(), 0.0);
    Some(weights)
}
