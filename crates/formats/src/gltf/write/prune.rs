//! Takes deleted nodes and replaced textures out of the file, with the data that only they used. Data that was unused
//! before stays.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::compact::compact;
use super::draft::Draft;
use super::rigs::joints;
use crate::Report;
use crate::gltf::references::{channel_target, each_reference, renumbered};
use crate::gltf::tables::{PerTable, Table};
use crate::json::{self, Json};

/// What becomes of one element.
#[derive(Clone, Copy, Default)]
pub(super) struct Fate {
    pub(super) is_removed: bool,
    /// Something that is removed or changed referred to it.
    was_let_go: bool,
    /// How many references to it stay.
    pub(super) holders: u32,
}

pub(super) type Fates = PerTable<Vec<Fate>>;

/// Empties the deleted nodes where they are, for files whose indices must not move. `deleted` is ascending.
pub(super) fn blank(draft: &mut Draft<'_>, deleted: &[u32]) {
    deleted.iter().for_each(|&node| draft[Table::Nodes].replace(node, "{}".to_owned()));
    // Blank joints no longer share a root, and a blank node has no morph weights to animate.
    for (skin, joint) in skins_with_deleted_joints(draft, deleted) {
        draft[Table::Skins].replace(skin, json::object([("joints", json::list([joint]))]));
    }
    for index in 0..draft[Table::Animations].len() {
        let animation = draft[Table::Animations].get(index);
        let is_void =
            |channel: &Json<'_>| targets(*channel, deleted) && channel_target(*channel).1.starts_with("weights");
        let void = animation.get("channels").items().filter(is_void);
        let unaimed = void.map(|channel| {
            (channel.range_in(animation.text()), json::set(channel.text(), "target", r#"{"path":"weights"}"#))
        });
        let text = json::replace_ranges(animation.text(), unaimed);
        draft[Table::Animations].replace(index, text);
    }
}

/// Each with its first joint.
fn skins_with_deleted_joints(draft: &Draft<'_>, deleted: &[u32]) -> Vec<(u32, u32)> {
    let skins = draft[Table::Skins].iter().map(|(index, skin)| (index, joints(skin)));
    let broken = skins.filter(|(_, joints)| joints.iter().any(|joint| deleted.binary_search(joint).is_ok()));
    broken.map(|(index, joints)| (index, joints[0])).collect()
}

fn targets(channel: Json<'_>, deleted: &[u32]) -> bool {
    channel_target(channel).0.index().is_some_and(|node| deleted.binary_search(&node).is_ok())
}

/// Returns each node's new index. `deleted` is ascending, and no node or scene lists them any more.
/// `textures` go unless some material still uses them.
pub(super) fn prune(draft: &mut Draft<'_>, deleted: &[u32], textures: &[u32], report: &mut Report) -> Vec<u32> {
    let mut fates: Fates = PerTable::new(|table| vec![Fate::default(); draft[table].len() as usize]);
    deleted.iter().for_each(|&node| fates[Table::Nodes][node as usize].is_removed = true);
    textures.iter().for_each(|&texture| fates[Table::Textures][texture as usize].was_let_go = true);
    for (skin, _) in skins_with_deleted_joints(draft, deleted) {
        fates[Table::Skins][skin as usize].is_removed = true;
    }
    (0..draft[Table::Animations].len()).for_each(|animation| drop_channels(draft, animation, deleted, &mut fates));
    sweep(draft, &mut fates);
    let freed = compact(draft, &fates);
    if freed > 0 {
        report.notes.push(format!("{} kB of data removed that nothing uses any more", freed.div_ceil(1000)));
    }
    renumber(draft, &fates)
}

/// Drops the channels of deleted nodes, and the samplers that only those used.
fn drop_channels(draft: &mut Draft<'_>, index: u32, deleted: &[u32], fates: &mut Fates) {
    let animation = draft[Table::Animations].get(index);
    let (gone, kept): (Vec<Json<'_>>, Vec<Json<'_>>) =
        animation.get("channels").items().partition(|&channel| targets(channel, deleted));
    if gone.is_empty() || kept.is_empty() {
        fates[Table::Animations][index as usize].is_removed = !gone.is_empty();
        return;
    }
    let used = |channels: &[Json<'_>]| {
        channels.iter().filter_map(|channel| channel.get("sampler").whole()).collect::<BTreeSet<_>>()
    };
    let freed: Vec<usize> = used(&gone).difference(&used(&kept)).copied().collect();
    let (gone, samplers): (Vec<_>, Vec<_>) =
        animation.get("samplers").items().enumerate().partition(|(at, _)| freed.binary_search(at).is_ok());
    for accessor in
        gone.iter().flat_map(|(_, sampler)| ["input", "output"].map(|key| sampler.get(key).whole())).flatten()
    {
        fates[Table::Accessors][accessor].was_let_go = true;
    }
    let channels = kept.iter().map(|channel| {
        let sampler = channel.get("sampler").whole().unwrap_or(0);
        json::set(channel.text(), "sampler", sampler - freed.partition_point(|&gone| gone < sampler))
    });
    let text = json::set(animation.text(), "channels", json::list(channels));
    let text = json::set(&text, "samplers", json::list(samplers.iter().map(|(_, sampler)| sampler.text())));
    draft[Table::Animations].replace(index, text);
}

/// Data refers only to later tables, so by the time a table is reached, all that could hold its elements is decided.
fn sweep(draft: &Draft<'_>, fates: &mut Fates) {
    for table in Table::ALL {
        for (index, element) in draft[table].iter() {
            let fate = &mut fates[table][index as usize];
            fate.is_removed |= fate.was_let_go && fate.holders == 0;
            let is_removed = fate.is_removed;
            each_reference(table, element, |target, value| {
                if let Some(fate) =
                    value.whole().filter(|_| target != Table::Nodes).map(|index| &mut fates[target][index])
                {
                    fate.was_let_go |= is_removed;
                    fate.holders += u32::from(!is_removed);
                }
            });
        }
    }
}

fn renumber(draft: &mut Draft<'_>, fates: &Fates) -> Vec<u32> {
    let mut indices: PerTable<Vec<u32>> = PerTable::new(|table| {
        let count_kept =
            |next: &mut u32, fate: &Fate| Some(std::mem::replace(next, *next + u32::from(!fate.is_removed)));
        fates[table].iter().scan(0, count_kept).collect()
    });
    for table in Table::ALL.into_iter().filter(|&table| !fates[table].is_empty()) {
        let elements = draft[table].items_mut();
        retain(elements, &fates[table]);
        elements.par_iter_mut().with_min_len(256).for_each(|element| {
            if let Some(text) = renumbered(table, element, |target, index| indices[target][index as usize]) {
                *element = text.into();
            }
        });
    }
    retain(&mut draft.buffers, &fates[Table::Buffers]);
    retain(&mut draft.images, &fates[Table::Images]);
    std::mem::take(&mut indices[Table::Nodes])
}

fn retain<T>(items: &mut Vec<T>, fates: &[Fate]) {
    let mut fates = fates.iter();
    items.retain(|_| fates.next().is_some_and(|fate| !fate.is_removed));
}
