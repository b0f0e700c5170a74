//! Puts another file's clips on a model, by the names of its nodes.

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{DAffine3, DQuat, DVec3, Quat, Vec3};

use crate::{Animation, Asset, AssetId, Channel, Property, Transform};

/// A clip of one file, converted for the nodes of another.
#[derive(Clone, Debug, PartialEq)]
pub struct ImportedClip {
    /// The file that has the motion. It need not be placed.
    pub from: AssetId,
    /// An index into that file's animations.
    pub index: u32,
    /// The model that it moves.
    pub onto: AssetId,
    /// The channels that found a node there.
    pub animation: Animation,
}

/// Which node of a model stands for each node of a file of clips.
pub struct NodeMatching<'a> {
    from: &'a Asset,
    onto: &'a Asset,
    /// The map from an index in `from` to one in `onto`.
    matches: BTreeMap<u32, u32>,
    /// The model's size over the size of the clips' skeleton, in the world.
    size_ratio: f64,
    /// The nodes of `from` that any of its clips drives.
    animated: HashSet<u32>,
}

impl<'a> NodeMatching<'a> {
    /// Matches equal names first, and then names that differ only in a prefix such as `mixamorig:`, in case or in
    /// punctuation.
    pub fn new(from: &'a Asset, onto: &'a Asset) -> Self {
        let mut matches = BTreeMap::new();
        let mut is_taken = vec![false; onto.nodes.len()];
        for spelling in [str::to_owned, plain_name] {
            // Of nodes with one name, the first in one file stands for the first in the other.
            let mut free: HashMap<String, Vec<u32>> = HashMap::new();
            for (index, name) in names(onto).rev().filter(|(index, _)| !is_taken[*index as usize]) {
                free.entry(spelling(name)).or_default().push(index);
            }
            free.remove("");
            for (index, name) in names(from) {
                if !matches.contains_key(&index)
                    && let Some(target) = free.get_mut(&spelling(name)).and_then(Vec::pop)
                {
                    is_taken[target as usize] = true;
                    matches.insert(index, target);
                }
            }
        }
        let channels = from.animations.iter().flat_map(|animation| &animation.channels);
        let animated = channels.map(|channel| channel.node).collect();
        let mut matching = Self { from, onto, matches, size_ratio: 1.0, animated };
        matching.size_ratio = matching.measure_size_ratio();
        matching
    }

    /// Whether a node of the file of clips has a counterpart.
    pub fn is_matched(&self, node: u32) -> bool {
        self.matches.contains_key(&node)
    }

    /// Converts one of the file's clips for the model.
    pub fn retarget(&self, animation: &Animation) -> Animation {
        let channels = animation.channels.iter().filter_map(|channel| self.convert(channel));
        Animation { name: animation.name.clone(), channels: channels.collect() }
    }

    /// The median ratio of the bones' lengths. It covers units and a model of another size alike. Without bones, a
    /// power of ten between the nodes' distances from the origin is taken for a change of unit.
    fn measure_size_ratio(&self) -> f64 {
        let ratio = |(&source, &target): (&u32, &u32)| {
            let length = |asset: &Asset, node: u32| {
                parent_world(asset, node).transform_vector3(asset.nodes[node as usize].transform.translation).length()
            };
            Some(length(self.onto, target) / length(self.from, source)).filter(|ratio| ratio.is_normal())
        };
        let bones = self.matches.iter().filter(|&(&source, &target)| self.has_same_parent(source, target));
        let mut ratios: Vec<f64> = bones.filter_map(ratio).collect();
        ratios.sort_by(f64::total_cmp);
        let unit = || {
            let ratio = self.matches.iter().find_map(ratio)?;
            Some(10_f64.powf(ratio.log10().round())).filter(|unit| (unit / ratio - 1.0).abs() < 0.2)
        };
        ratios.get(ratios.len() / 2).copied().or_else(unit).unwrap_or(1.0)
    }

    fn has_same_parent(&self, source: u32, target: u32) -> bool {
        let parent = self.from.nodes[source as usize].parent.and_then(|parent| self.matches.get(&parent).copied());
        parent.is_some() && parent == self.onto.nodes[target as usize].parent
    }

    /// Whether the node's parent is moved by the clips in both files, so that the node's keys are in the same axes.
    fn is_inner_joint(&self, source: u32, target: u32) -> bool {
        let parent = self.from.nodes[source as usize].parent;
        self.has_same_parent(source, target) && parent.is_some_and(|parent| self.animated.contains(&parent))
    }

    fn convert(&self, channel: &Channel) -> Option<Channel> {
        let source = channel.node;
        let target = *self.matches.get(&source)?;
        let [from, onto] = [parent_world(self.from, source), parent_world(self.onto, target)];
        let [from, onto] = [from, onto].map(|matrix| Transform::from_matrix(&matrix));
        // Above the skeleton, one exporter turns Z up into Y up and another does not.
        let turn =
            if self.is_inner_joint(source, target) { DQuat::IDENTITY } else { onto.rotation.inverse() * from.rotation };
        let turn = if turn.is_near_identity() { Quat::IDENTITY } else { turn.as_quat() };
        let converted = match channel.property {
            Property::Translation => {
                let factor = self.size_ratio * mean(from.scale) / mean(onto.scale);
                let factor = if factor.is_normal() && (factor - 1.0).abs() > 1e-4 { factor as f32 } else { 1.0 };
                channel.mapped(|value, _| (turn * Vec3::from_slice(value) * factor).to_array().to_vec())
            }
            Property::Rotation => channel.mapped(|value, _| (turn * Quat::from_slice(value)).to_array().to_vec()),
            Property::Scale => {
                // A root's scale often holds the unit, which must stay the model's.
                let rest = |asset: &Asset, node: u32| asset.nodes[node as usize].transform.scale;
                let factor =
                    (rest(self.onto, target) / rest(self.from, source)).map(|k| if k.is_normal() { k } else { 1.0 });
                channel.mapped(|value, _| (Vec3::from_slice(value) * factor.as_vec3()).to_array().to_vec())
            }
            Property::Weights if morph_target_count(self.onto, target) == channel.width() => channel.clone(),
            _ => return None,
        };
        Some(Channel { node: target, ..converted })
    }
}

fn names(asset: &Asset) -> impl DoubleEndedIterator<Item = (u32, &str)> {
    asset.nodes.iter().enumerate().filter_map(|(index, node)| Some((index as u32, node.name.as_deref()?)))
}

/// The name's letters and digits in lower case, without a namespace. Some exporters drop the colon of Mixamo's.
fn plain_name(name: &str) -> String {
    let last = name.rsplit([':', '|']).next().unwrap_or(name);
    let plain: String = last.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    match plain.strip_prefix("mixamorig") {
        Some(rest) => rest.trim_start_matches(|letter: char| letter.is_ascii_digit()).to_owned(),
        None => plain,
    }
}

fn parent_world(asset: &Asset, node: u32) -> DAffine3 {
    let parent = |node: &u32| asset.nodes[*node as usize].parent;
    let above = std::iter::successors(parent(&node), parent);
    above.fold(DAffine3::IDENTITY, |below, node| asset.nodes[node as usize].transform.matrix() * below)
}

fn mean(scale: DVec3) -> f64 {
    scale.element_product().abs().cbrt()
}

fn morph_target_count(asset: &Asset, node: u32) -> usize {
    let mesh = asset.nodes[node as usize].mesh.map(|mesh| &asset.meshes[mesh as usize]);
    mesh.map_or(0, |mesh| mesh.morph_target_count())
}
