//! One animation taken apart for changing. Whatever is not changed keeps its text and its accessors.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::cast_slice;
use gltf::json::accessor::{ComponentType, Type};
use maquette_scene::{Channel, Interpolation, Property};

use crate::gltf::layout::{AccessorLayout, Component};
use crate::gltf::pointer::ChannelTarget;
use crate::gltf::tables::Table;
use crate::gltf::write::draft::Draft;
use crate::gltf::write::schema;
use crate::json::{self, Json};

/// The element and the property that a channel animates.
pub(super) type Target = (Table, u32, String);

#[derive(Clone)]
pub(super) struct DraftChannel {
    pub(super) text: String,
    pub(super) target: Option<Target>,
    pub(super) sampler: usize,
}

#[derive(Clone)]
pub(super) struct DraftSampler {
    text: String,
    /// `None` if its accessors do not make whole keyframes.
    pub(super) keys: Option<Channel>,
    /// The numbers in one element of its output.
    element_width: usize,
    /// Its output is bytes that stand for true and false.
    is_boolean: bool,
    /// `keys` are no longer what its accessors hold.
    is_changed: bool,
}

impl DraftSampler {
    pub(super) fn new(keys: Channel) -> Self {
        let element_width = if keys.property == Property::Weights { 1 } else { keys.width() };
        Self { text: "{}".to_owned(), keys: Some(keys), element_width, is_boolean: false, is_changed: true }
    }

    /// The sampler with other keys. One whose keys cannot be read stays as it is.
    pub(super) fn changed(&self, change: impl FnOnce(&Channel) -> Channel) -> Self {
        let keys = self.keys.as_ref().map(change);
        Self { is_changed: keys.is_some(), keys, text: self.text.clone(), ..*self }
    }

    fn accessors(&self) -> impl Iterator<Item = (Table, u32)> + '_ {
        let indices = ["input", "output"].into_iter().filter_map(|key| Json::new(&self.text).get(key).index());
        indices.map(|index| (Table::Accessors, index))
    }
}

#[derive(Clone, Default)]
pub(super) struct ClipDraft {
    pub(super) channels: Vec<DraftChannel>,
    pub(super) samplers: Vec<DraftSampler>,
}

impl ClipDraft {
    /// `floats` gives the decoded numbers of an accessor.
    pub(super) fn parse(draft: &Draft<'_>, index: u32, floats: impl Fn(u32) -> Option<Arc<[f32]>>) -> Self {
        let animation = draft[Table::Animations].get(index);
        let channel = |channel: Json<'_>| DraftChannel {
            text: channel.text().to_owned(),
            target: ChannelTarget::of(channel).map(|target| (target.table, target.index, target.property.into_owned())),
            sampler: channel.get("sampler").whole().unwrap_or(0),
        };
        let channels: Vec<DraftChannel> = animation.get("channels").items().map(channel).collect();
        let mut properties = vec![Property::Weights; animation.get("samplers").items().count()];
        for channel in &channels {
            if let Some((Table::Nodes, _, path)) = &channel.target
                && let Some(property) = Property::TRANSFORM.into_iter().find(|&property| path_of(property) == path)
            {
                properties[channel.sampler] = property;
            }
        }
        let sampler = |(sampler, property): (Json<'_>, Property)| {
            let output = sampler.get("output").index();
            let layout =
                output.map(|output| AccessorLayout::new(draft[Table::Accessors].get(output))).unwrap_or_default();
            let interpolation = INTERPOLATIONS.into_iter().find(|entry| sampler.get("interpolation").text() == entry.1);
            let interpolation = interpolation.map_or(Interpolation::Linear, |entry| entry.0);
            let keys = sampler.get("input").index().and_then(&floats).zip(output.and_then(&floats));
            let keys = keys.map(|(times, values)| Channel { node: 0, property, interpolation, times, values });
            DraftSampler {
                text: sampler.text().to_owned(),
                keys: keys.filter(|keys| keys.width() > 0 && keys.times.is_sorted()),
                element_width: layout.width.unwrap_or(1),
                is_boolean: layout.component == Some(Component::U8) && !layout.normalized,
                is_changed: false,
            }
        };
        Self { samplers: animation.get("samplers").items().zip(properties).map(sampler).collect(), channels }
    }

    pub(super) fn add_sampler(&mut self, sampler: DraftSampler) -> usize {
        self.samplers.push(sampler);
        self.samplers.len() - 1
    }

    pub(super) fn add_channel(&mut self, node: u32, property: Property, sampler: usize) {
        let target = json::object([("node", node.to_string()), ("path", json::string(path_of(property)))]);
        let text = json::object([("sampler", sampler.to_string()), ("target", target)]);
        self.channels.push(DraftChannel { text, target: Some(node_target(node, property)), sampler });
    }

    /// Stores the changed keys and drops the unused samplers. Returns `text` with the channels and samplers.
    pub(super) fn write(&mut self, text: &str, store: &mut KeyStore<'_, '_>) -> String {
        let mut is_used = vec![false; self.samplers.len()];
        self.channels.iter().for_each(|channel| is_used[channel.sampler] = true);
        let mut positions = Vec::new();
        for (mut sampler, is_used) in std::mem::take(&mut self.samplers).into_iter().zip(is_used) {
            positions.push(self.samplers.len());
            if !is_used || sampler.is_changed {
                store.released.extend(sampler.accessors());
            }
            if is_used {
                store.store(&mut sampler);
                self.samplers.push(sampler);
            }
        }
        for channel in &mut self.channels {
            channel.sampler = positions[channel.sampler];
            channel.text = json::set(&channel.text, "sampler", channel.sampler);
        }
        let text = json::set(text, "channels", json::list(self.channels.iter().map(|channel| &channel.text)));
        json::set(&text, "samplers", json::list(self.samplers.iter().map(|sampler| &sampler.text)))
    }
}

const INTERPOLATIONS: [(Interpolation, &str); 3] = [
    (Interpolation::Step, "\"STEP\""),
    (Interpolation::Linear, "\"LINEAR\""),
    (Interpolation::CubicSpline, "\"CUBICSPLINE\""),
];

fn path_of(property: Property) -> &'static str {
    match property {
        Property::Translation => "translation",
        Property::Rotation => "rotation",
        Property::Scale => "scale",
        _ => "weights",
    }
}

pub(super) fn node_target(node: u32, property: Property) -> Target {
    (Table::Nodes, node, path_of(property).to_owned())
}

/// Adds accessors for keys. Samplers with equal times share theirs.
pub(super) struct KeyStore<'a, 'b> {
    pub(super) draft: &'a mut Draft<'b>,
    pub(super) released: &'a mut Vec<(Table, u32)>,
    pub(super) inputs: HashMap<Vec<u32>, u32>,
}

impl KeyStore<'_, '_> {
    fn store(&mut self, sampler: &mut DraftSampler) {
        let Some(keys) = sampler.keys.as_ref().filter(|_| sampler.is_changed) else { return };
        let input = *self.inputs.entry(cast_slice(&keys.times).to_vec()).or_insert_with(|| {
            let [first, last] = [0, keys.times.len() - 1].map(|key| [f64::from(keys.times[key])]);
            let view = self.draft.add_view(cast_slice(&keys.times).to_vec().into(), None);
            let bounds = Some([&first[..], &last[..]]);
            let accessor = schema::accessor(Type::Scalar, ComponentType::F32, keys.times.len(), Some(view), bounds);
            self.draft[Table::Accessors].push(accessor)
        });
        let (component, bytes) = match sampler.is_boolean {
            true => (ComponentType::U8, keys.values.iter().map(|&value| value as u8).collect()),
            false => (ComponentType::F32, cast_slice(&keys.values).to_vec()),
        };
        let kinds = [Type::Vec2, Type::Vec3, Type::Vec4];
        let kind = kinds.into_iter().find(|kind| kind.multiplicity() == sampler.element_width).unwrap_or(Type::Scalar);
        let view = self.draft.add_view(bytes.into(), None);
        let output = schema::accessor(kind, component, keys.values.len() / kind.multiplicity(), Some(view), None);
        let output = self.draft[Table::Accessors].push(output);
        let interpolation = INTERPOLATIONS.into_iter().find(|entry| entry.0 == keys.interpolation).map(|entry| entry.1);
        let text = json::set(&json::set(&sampler.text, "input", input), "output", output);
        sampler.text = json::put(&text, "interpolation", interpolation);
        sampler.is_changed = false;
    }
}
