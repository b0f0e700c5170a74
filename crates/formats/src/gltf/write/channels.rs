//! Keeps animation channels in step with what they animate: a copy gets its original's channels, and a channel goes
//! when its target does.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Export;
use super::draft::Draft;
use crate::gltf::pointer::ChannelTarget;
use crate::gltf::tables::Table;
use crate::json::{self, Json};

/// A channel's animation and its position there.
pub(super) type ChannelId = (u32, usize);

impl Export<'_> {
    /// Gives each copied node, light, camera, mesh and material channels that share its original's samplers.
    pub(super) fn copy_channels(&mut self) {
        if self.copies.is_empty() || self.draft[Table::Animations].len() == 0 {
            return;
        }
        let mut copies_of = HashMap::<(Table, u32), Vec<u32>>::new();
        for copy in &self.copies {
            copies_of.entry((copy.table, copy.original)).or_default().push(copy.index);
        }
        for index in 0..self.draft[Table::Animations].len() {
            let channels = self.draft[Table::Animations].get(index).get("channels").items();
            let mut added = Vec::new();
            for channel in channels.clone() {
                let Some(target) = ChannelTarget::of(channel) else { continue };
                for copy in copies_of.get(&(target.table, target.index)).into_iter().flatten() {
                    added.push(json::replace_ranges(channel.text(), [(target.digits.range_in(channel.text()), copy)]));
                }
            }
            if !added.is_empty() {
                let all = json::list(channels.map(|channel| channel.text().to_owned()).chain(added));
                self.draft[Table::Animations].set(index, "channels", all);
            }
        }
    }

    /// Lists the pointer channels whose property is not defined.
    pub(super) fn unresolved_pointers(&self) -> HashSet<ChannelId> {
        let mut unresolved = HashSet::new();
        if !self.uses_extension("KHR_animation_pointer") {
            return unresolved;
        }
        for (index, animation) in self.draft[Table::Animations].iter() {
            for (position, channel) in animation.get("channels").items().enumerate() {
                let target = ChannelTarget::of_pointer(channel);
                if target.is_some_and(|target| !target.is_defined_in(self.draft[target.table].get(target.index))) {
                    unresolved.insert((index, position));
                }
            }
        }
        unresolved
    }
}

/// What [`remove_channels`] did to an animation.
pub(super) enum ChannelRemoval {
    /// Some or no channels were removed, with the samplers that only they used. These accessors lost a reference.
    Partial(Vec<u32>),
    /// Every channel is to go. The animation is unchanged, since glTF allows none without channels.
    Total,
}

/// Removes the channels for which `is_removed` holds. It is given each channel's position and text.
pub(super) fn remove_channels(
    draft: &mut Draft<'_>,
    index: u32,
    is_removed: impl Fn(usize, Json<'_>) -> bool,
) -> ChannelRemoval {
    let animation = draft[Table::Animations].get(index);
    let (removed, kept): (Vec<_>, Vec<_>) =
        animation.get("channels").items().enumerate().partition(|&(position, channel)| is_removed(position, channel));
    if removed.is_empty() {
        return ChannelRemoval::Partial(Vec::new());
    }
    if kept.is_empty() {
        return ChannelRemoval::Total;
    }
    let samplers_of = |channels: &[(usize, Json<'_>)]| -> BTreeSet<usize> {
        channels.iter().filter_map(|(_, channel)| channel.get("sampler").whole()).collect()
    };
    let unused: Vec<usize> = samplers_of(&removed).difference(&samplers_of(&kept)).copied().collect();
    let (unused_samplers, samplers): (Vec<_>, Vec<_>) =
        animation.get("samplers").items().enumerate().partition(|(position, _)| unused.binary_search(position).is_ok());
    let accessors = unused_samplers.iter().flat_map(|(_, sampler)| ["input", "output"].map(|key| sampler.get(key)));
    let accessors = accessors.filter_map(Json::index).collect();
    let channels = kept.iter().map(|(_, channel)| {
        let sampler = channel.get("sampler").whole().unwrap_or(0);
        json::set(channel.text(), "sampler", sampler - unused.partition_point(|&other| other < sampler))
    });
    let text = json::set(animation.text(), "channels", json::list(channels));
    let text = json::set(&text, "samplers", json::list(samplers.iter().map(|(_, sampler)| sampler.text())));
    draft[Table::Animations].replace(index, text);
    ChannelRemoval::Partial(accessors)
}

/// Leaves some channels without a target, which viewers skip, for files whose indices must not move.
pub(super) fn disconnect_channels(draft: &mut Draft<'_>, is_disconnected: impl Fn(ChannelId, Json<'_>) -> bool) {
    for index in 0..draft[Table::Animations].len() {
        let animation = draft[Table::Animations].get(index);
        let channels = animation.get("channels").items().enumerate();
        let changes =
            channels.filter(|&(position, channel)| is_disconnected((index, position), channel)).map(|(_, channel)| {
                let target = channel.get("target");
                (target.range_in(animation.text()), json::object([("path", target.get("path").text())]))
            });
        let text = json::replace_ranges(animation.text(), changes);
        draft[Table::Animations].replace(index, text);
    }
}
