//! Bakes each FBX take into a clip of linear keys.
//!
//! Exporters key every property of every node. One that no clip moves from its rest value gets no channel, so that the
//! artist can still edit it.

use foldhash::{HashMap, HashSet};
use gltf::json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Animation, Index, Node};

use super::geometry::blend_channels;
use super::meshes::MorphedNode;
use super::nodes::NodeTable;
use super::{allocator, convert, explain};
use crate::builder::GltfBuilder;
use crate::error::{Result, over_budget};

const BLEND_WEIGHT: &str = "DeformPercent";
/// A key nearer than this to the rest value is taken for it.
const MAX_REST_DIFFERENCE: f32 = 1e-6;
const DEFAULT_FRAMES_PER_SECOND: f64 = 30.0;

/// The keys of one property of one node.
struct BakedTrack {
    node: Index<Node>,
    property: Property,
    times: Vec<f32>,
    /// The values, with the same count of numbers for each time.
    values: Vec<f32>,
    leaves_rest: bool,
}

impl BakedTrack {
    /// Of keys that fall on one `f32` time, the first is kept.
    fn new<V: AsRef<[f32]>>(
        node: Index<Node>,
        property: Property,
        rest: V,
        keys: impl Iterator<Item = (f64, V)>,
    ) -> Self {
        let mut track = Self { node, property, times: Vec::new(), values: Vec::new(), leaves_rest: false };
        for (time, value) in keys {
            let time = (time as f32).max(0.0);
            if time.is_finite() && track.times.last().is_none_or(|&last| time > last) {
                let mut pairs = value.as_ref().iter().zip(rest.as_ref());
                track.leaves_rest |= pairs.any(|(value, rest)| (value - rest).abs() > MAX_REST_DIFFERENCE);
                track.times.push(time);
                track.values.extend(value.as_ref());
            }
        }
        track
    }

    fn target(&self) -> (usize, u8) {
        (self.node.value(), self.property as u8)
    }
}

pub(super) fn write(
    scene: &ufbx::Scene,
    nodes: &NodeTable,
    morphed: &[MorphedNode<'_>],
    builder: &mut GltfBuilder<'_>,
) -> Result<()> {
    let mut clips = Vec::new();
    let mut bytes_left = builder.limits.max_decoded_bytes;
    for take in &scene.anim_stacks {
        builder.host.progress(0.9)?;
        let baked = bake(scene, take, builder)?;
        // Keys before the take's start move it, since glTF has no negative times.
        let start = baked.key_time_min.min(0.0);
        let transforms = baked.nodes.iter().filter_map(|own| Some((own, nodes.get(own.typed_id)?)));
        let transforms =
            transforms.flat_map(|(own, node)| transform_tracks(own, &scene.nodes[own.typed_id as usize], node, start));
        let weights = weight_keys(scene, &baked, builder);
        let mut tracks = Vec::new();
        for track in transforms.chain(morphed.iter().map(|morphed| weight_track(morphed, &weights, start))) {
            let bytes = size_of_val(&*track.times) + size_of_val(&*track.values);
            bytes_left =
                bytes_left.checked_sub(bytes as u64).ok_or_else(|| over_budget(builder.limits.max_decoded_bytes))?;
            tracks.extend(Some(track).filter(|track| !track.times.is_empty()));
        }
        clips.push((&take.element.name, tracks));
    }
    let all = clips.iter().flat_map(|(_, tracks)| tracks);
    let moving: HashSet<_> = all.filter(|track| track.leaves_rest).map(BakedTrack::target).collect();
    for (name, mut tracks) in clips {
        tracks.retain(|track| moving.contains(&track.target()));
        if !tracks.is_empty() {
            write_clip(name, &tracks, builder)?;
        }
    }
    Ok(())
}

fn bake(scene: &ufbx::Scene, take: &ufbx::AnimStack, builder: &GltfBuilder<'_>) -> Result<ufbx::BakedAnimRoot> {
    let frame_rate = Some(scene.settings.frames_per_second).filter(|rate| (20.0..=120.0).contains(rate));
    let options = ufbx::BakeOpts {
        temp_allocator: allocator(builder),
        result_allocator: allocator(builder),
        trim_start_time: true,
        resample_rate: frame_rate.unwrap_or(DEFAULT_FRAMES_PER_SECOND),
        key_reduction_enabled: true,
        key_reduction_threshold: 1e-12,
        ..ufbx::BakeOpts::default()
    };
    ufbx::bake_anim(scene, &take.anim, options).map_err(|error| explain(&error, builder))
}

fn transform_tracks(baked: &ufbx::BakedNode, source: &ufbx::Node, node: Index<Node>, start: f64) -> [BakedTrack; 3] {
    let rest = &source.local_transform;
    let vectors = |property, rest: &ufbx::Vec3, keys: &[ufbx::BakedVec3], convert: fn(&ufbx::Vec3) -> glam::Vec3| {
        let keys = keys.iter().map(|key| (key.time - start, convert(&key.value).to_array()));
        BakedTrack::new(node, property, convert(rest).to_array(), keys)
    };
    let rotations = baked.rotation_keys.iter().map(|key| (key.time - start, convert::rotation(&key.value).to_array()));
    [
        vectors(Property::Translation, &rest.translation, &baked.translation_keys, convert::translation),
        BakedTrack::new(node, Property::Rotation, convert::rotation(&rest.rotation).to_array(), rotations),
        vectors(Property::Scale, &rest.scale, &baked.scale_keys, convert::scale),
    ]
}

/// The keys of each blend shape, by its `element_id`. Also reports the other properties that move.
fn weight_keys<'a>(
    scene: &ufbx::Scene,
    baked: &'a ufbx::BakedAnim,
    builder: &mut GltfBuilder<'_>,
) -> HashMap<u32, &'a [ufbx::BakedVec3]> {
    let mut weights = HashMap::default();
    for element in &baked.elements {
        let owner = &scene.elements[element.element_id as usize];
        // A mesh repeats the weights of its blend shapes as properties of its own.
        for property in element.props.iter().filter(|_| owner.type_ != ufbx::ElementType::Mesh) {
            if property.name == BLEND_WEIGHT {
                weights.insert(element.element_id, &*property.keys);
            } else if !property.constant_value {
                builder.warn(&owner.name, format!("the animation of {} was left out", property.name));
            }
        }
    }
    weights
}

/// glTF keys all of a mesh's weights together, so each is sampled at the key times of all.
fn weight_track(morphed: &MorphedNode<'_>, keys: &HashMap<u32, &[ufbx::BakedVec3]>, start: f64) -> BakedTrack {
    let keys_of =
        |channel: &ufbx::BlendChannel| keys.get(&channel.element.element_id).copied().filter(|keys| !keys.is_empty());
    let channels: Vec<_> = blend_channels(morphed.mesh).map(|channel| (channel.weight, keys_of(channel))).collect();
    let mut times: Vec<f64> = channels.iter().filter_map(|(_, keys)| *keys).flatten().map(|key| key.time).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    let weights_at = |time: Option<f64>| -> Vec<f32> {
        let weight = |&(rest, keys): &(f64, Option<&[ufbx::BakedVec3]>)| {
            keys.zip(time).map_or(rest, |(keys, time)| ufbx::evaluate_baked_vec3(keys, time).x / 100.0) as f32
        };
        channels.iter().map(weight).map(|weight| if weight.is_finite() { weight } else { 0.0 }).collect()
    };
    let keys = times.into_iter().map(|time| (time - start, weights_at(Some(time))));
    BakedTrack::new(morphed.node, Property::MorphTargetWeights, weights_at(None), keys)
}

fn write_clip(name: &str, tracks: &[BakedTrack], builder: &mut GltfBuilder<'_>) -> Result<()> {
    let name = Some(name.to_owned());
    let mut clip = Animation { name, channels: Vec::new(), samplers: Vec::new(), extensions: None, extras: None };
    let mut inputs = HashMap::<&[u32], Index<Accessor>>::default();
    for BakedTrack { node, property, times, values, .. } in tracks {
        let input = match inputs.get(bytemuck::cast_slice::<f32, u32>(times)) {
            Some(&known) => known,
            None => builder.accessor(times.iter().copied(), None)?,
        };
        inputs.insert(bytemuck::cast_slice(times), input);
        builder.set_bounds(input, &times[..1], &times[times.len() - 1..]);
        let output = match property {
            Property::Rotation => builder.accessor(values.as_chunks::<4>().0.iter().copied(), None)?,
            Property::MorphTargetWeights => builder.accessor(values.iter().copied(), None)?,
            _ => builder.accessor(values.as_chunks::<3>().0.iter().copied(), None)?,
        };
        let sampler =
            Sampler { input, output, interpolation: Valid(Interpolation::Linear), extensions: None, extras: None };
        let sampler = Index::push(&mut clip.samplers, sampler);
        let target = Target { node: *node, path: Valid(*property), extensions: None, extras: None };
        clip.channels.push(Channel { sampler, target, extensions: None, extras: None });
    }
    builder.root.push(clip);
    Ok(())
}
