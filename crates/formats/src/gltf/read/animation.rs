//! Skins and animations. A channel that cannot be played is left out of the preview and kept in the file.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{DMat4, Mat4};
use maquette_scene::{Animation, Channel, Interpolation, PointerChannel, Property, Skin};

use super::accessor::Data;
use super::pointer_targets;
use crate::error::{Fallible, invalid};
use crate::gltf::pointer::ChannelTarget;
use crate::gltf::tables::Table;
use crate::json::Json;

pub(super) fn read_skins(data: &Data<'_>) -> Fallible<Vec<Skin>> {
    let read = |(index, skin): (usize, &Json<'_>)| {
        let joints: Vec<u32> = skin.get("joints").items().filter_map(Json::index).collect();
        let matrices = skin.get("inverseBindMatrices").whole();
        let matrices = matrices.map(|accessor| data.read(accessor, |parts| Mat4::from_cols_array(&parts).as_dmat4()));
        let matrices = matrices.transpose()?;
        if matrices.as_ref().is_some_and(|matrices| matrices.len() < joints.len()) {
            data.reader.wrong_value(Table::Skins.at(index), "it has fewer inverse bind matrices than joints");
        }
        let mut inverse_binds = matrices.unwrap_or_default();
        inverse_binds.resize(joints.len(), DMat4::IDENTITY);
        Ok(Skin { joints, inverse_binds })
    };
    data.reader.outline[Table::Skins].iter().enumerate().map(read).collect()
}

/// Reads the animations and their pointer channels. `keyframes` gets the numbers of every sampler, by accessor.
pub(super) fn read_animations(
    data: &Data<'_>,
    keyframes: &mut HashMap<usize, Arc<[f32]>>,
) -> Fallible<(Vec<Animation>, Vec<PointerChannel>)> {
    let mut pointer_channels = Vec::new();
    let mut keys = SamplerKeys { data, read: HashMap::new() };
    let mut animations = Vec::new();
    for (index, &animation) in data.reader.outline[Table::Animations].iter().enumerate() {
        data.reader.options.check_cancelled()?;
        let samplers: Vec<Json<'_>> = animation.get("samplers").items().collect();
        let mut channels = Vec::new();
        for (number, channel) in animation.get("channels").items().enumerate() {
            let place = || format!("animations[{index}].channels[{number}]");
            let sampler = channel.get("sampler").whole().and_then(|sampler| samplers.get(sampler));
            let sampler = sampler.ok_or_else(|| {
                invalid(place(), format!("its sampler index is out of range: there are {}", samplers.len()))
            })?;
            match keys.channel(channel, *sampler)? {
                Some(channel) if is_playable(&channel) => channels.push(channel),
                Some(_) => data.reader.wrong_value(place(), "its times and values do not match, so it is not played"),
                None => pointer_channels.extend(keys.pointer_channels(index, channel, *sampler)),
            }
        }
        animations.push(Animation { name: super::name(animation), channels });
    }
    *keyframes = keys.read;
    Ok((animations, pointer_channels))
}

/// Decodes each accessor once, as channels often share their times.
struct SamplerKeys<'a> {
    data: &'a Data<'a>,
    read: HashMap<usize, Arc<[f32]>>,
}

impl SamplerKeys<'_> {
    /// Reads a node's channel. `None` for a target that is not a node's transform, weights or visibility.
    fn channel(&mut self, channel: Json<'_>, sampler: Json<'_>) -> Fallible<Option<Channel>> {
        let Some(target) = ChannelTarget::of(channel).filter(|target| target.table == Table::Nodes) else {
            return Ok(None);
        };
        let property = match &*target.property {
            "translation" => Property::Translation,
            "rotation" => Property::Rotation,
            "extensions/KHR_node_visibility/visible" => Property::Visible,
            "scale" => Property::Scale,
            "weights" => Property::Weights,
            other => match other.strip_prefix("weights/").and_then(|target| target.parse().ok()) {
                Some(target) => Property::Weight(target),
                None => return Ok(None),
            },
        };
        let interpolation = interpolation(sampler);
        let times = self.floats(sampler.get("input"))?;
        let values = self.floats(sampler.get("output"))?;
        Ok(Some(Channel { node: target.index, property, interpolation, times, values }))
    }

    /// What a channel drives of materials, lights and cameras. A fault in one is no reason to refuse the file.
    fn pointer_channels(&mut self, clip: usize, channel: Json<'_>, sampler: Json<'_>) -> Vec<PointerChannel> {
        let [times, values] = ["input", "output"].map(|key| self.floats(sampler.get(key)).unwrap_or_default());
        let interpolation = interpolation(sampler);
        let keys = Channel { node: 0, property: Property::Weights, interpolation, times, values };
        let Some(pointer) = ChannelTarget::of_pointer(channel).filter(|_| is_playable(&keys)) else {
            return Vec::new();
        };
        let (targets, first) = pointer_targets::read(self.data.reader.outline, &pointer);
        let channel = |target| PointerChannel {
            clip,
            target,
            first,
            interpolation,
            times: keys.times.clone(),
            values: keys.values.clone(),
        };
        targets.into_iter().map(channel).collect()
    }

    fn floats(&mut self, accessor: Json<'_>) -> Fallible<Arc<[f32]>> {
        let Some(index) = accessor.whole() else { return Ok(Arc::default()) };
        if !self.read.contains_key(&index) {
            let elements = self.data.elements(index)?;
            let floats = match elements.width {
                1 => self.data.convert(&elements, index, |parts: [f32; 1]| parts)?.into_flattened(),
                2 => self.data.convert(&elements, index, |parts: [f32; 2]| parts)?.into_flattened(),
                3 => self.data.convert(&elements, index, |parts: [f32; 3]| parts)?.into_flattened(),
                4 => self.data.convert(&elements, index, |parts: [f32; 4]| parts)?.into_flattened(),
                _ => Vec::new(),
            };
            self.read.insert(index, floats.into());
        }
        Ok(self.read[&index].clone())
    }
}

fn interpolation(sampler: Json<'_>) -> Interpolation {
    match sampler.get("interpolation").string().as_deref() {
        Some("STEP") => Interpolation::Step,
        Some("CUBICSPLINE") => Interpolation::CubicSpline,
        _ => Interpolation::Linear,
    }
}

fn is_playable(channel: &Channel) -> bool {
    let keys = channel.times.len() * if channel.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
    let width = match channel.property {
        Property::Visible => 1,
        Property::Rotation => 4,
        Property::Weight(_) => 1,
        Property::Weights => channel.values.len() / keys.max(1),
        Property::Translation | Property::Scale => 3,
    };
    keys * width > 0 && channel.values.len() == keys * width && channel.times.is_sorted()
}
