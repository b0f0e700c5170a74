//! Removes deleted nodes and released elements from the file, with the data that only they used, by reference
//! counting. Data that was unused before stays, and so does every XMP packet, since packets hold credits.

use std::collections::HashSet;

use rayon::prelude::*;

use super::channels::{ChannelId, ChannelRemoval, disconnect_channels, remove_channels};
use super::compact::compact;
use super::draft::Draft;
use super::rigs::joints;
use super::schema;
use crate::Report;
use crate::gltf::pointer::ChannelTarget;
use crate::gltf::references::{each_owned_reference, renumbered};
use crate::gltf::tables::{PerTable, Table};

/// Whether an element stays in the file.
#[derive(Clone, Copy, Default)]
pub(super) struct Liveness {
    pub(super) is_removed: bool,
    /// The number of references to it from elements that stay.
    pub(super) references: u32,
}

pub(super) type LivenessTables = PerTable<Vec<Liveness>>;

/// What the edits have made obsolete.
pub(super) struct Garbage<'a> {
    /// Deleted nodes in ascending order. No node or scene lists them any more.
    pub(super) nodes: &'a [u32],
    /// Elements that lost a reference. Each goes unless something else uses it.
    pub(super) released: &'a [(Table, u32)],
    /// Channels whose property is no longer defined.
    pub(super) channels: &'a HashSet<ChannelId>,
}

/// Empties the deleted nodes where they are, for files whose indices must not move. `deleted` is ascending.
pub(super) fn blank(draft: &mut Draft<'_>, deleted: &[u32]) {
    for &node in deleted {
        draft[Table::Nodes].replace(node, "{}".to_owned());
    }
    // Blank joints no longer share a root, and a blank node has no morph weights to animate.
    for (skin, joint) in skins_with_deleted_joints(draft, deleted) {
        draft[Table::Skins].replace(skin, schema::skin(joint));
    }
    disconnect_channels(draft, |_, channel| {
        let node = channel.get("target/node").index();
        node.is_some_and(|node| deleted.binary_search(&node).is_ok())
            && channel.get("target/path").string().as_deref() == Some("weights")
    });
}

/// Returns each such skin with its first joint.
fn skins_with_deleted_joints(draft: &Draft<'_>, deleted: &[u32]) -> Vec<(u32, u32)> {
    let skins = draft[Table::Skins].iter().map(|(index, skin)| (index, joints(skin)));
    let broken = skins.filter(|(_, joints)| joints.iter().any(|joint| deleted.binary_search(joint).is_ok()));
    broken.map(|(index, joints)| (index, joints[0])).collect()
}

/// Removes the garbage and renumbers the rest. Returns each node's new index, which is `u32::MAX` for a removed one.
pub(super) fn prune(draft: &mut Draft<'_>, garbage: &Garbage<'_>, report: &mut Report) -> Vec<u32> {
    let mut liveness = count_references(draft);
    let nodes = garbage.nodes.iter().map(|&node| (Table::Nodes, node));
    let skins = skins_with_deleted_joints(draft, garbage.nodes).into_iter().map(|(skin, _)| (Table::Skins, skin));
    let unused =
        garbage.released.iter().copied().filter(|&(table, index)| liveness[table][index as usize].references == 0);
    let removed = nodes.chain(skins).chain(unused).collect();
    remove(draft, &mut liveness, removed);
    for animation in 0..draft[Table::Animations].len() {
        if !liveness[Table::Animations][animation as usize].is_removed {
            remove_obsolete_channels(draft, animation, garbage.channels, &mut liveness);
        }
    }
    let freed = compact(draft, &liveness);
    if freed > 0 {
        report.notes.push(format!("{} kB of unused data removed", freed.div_ceil(1000)));
    }
    renumber(draft, &liveness)
}

fn count_references(draft: &Draft<'_>) -> LivenessTables {
    let mut liveness = PerTable::new(|table| vec![Liveness::default(); draft[table].len() as usize]);
    for table in Table::ALL {
        for (_, element) in draft[table].iter() {
            each_owned_reference(table, element, |target, index| liveness[target][index as usize].references += 1);
        }
    }
    liveness
}

/// Marks the elements as removed, and then whatever that leaves without a reference.
fn remove(draft: &Draft<'_>, liveness: &mut LivenessTables, mut pending: Vec<(Table, u32)>) {
    while let Some((table, index)) = pending.pop() {
        if !std::mem::replace(&mut liveness[table][index as usize].is_removed, true) {
            each_owned_reference(table, draft[table].get(index), |target, index| {
                release(liveness, target, index, &mut pending);
            });
        }
    }
}

/// Takes one reference from an element, and adds the element to `unused` if that was its last.
fn release(liveness: &mut LivenessTables, table: Table, index: u32, unused: &mut Vec<(Table, u32)>) {
    let references = &mut liveness[table][index as usize].references;
    *references -= 1;
    if *references == 0 {
        unused.push((table, index));
    }
}

fn remove_obsolete_channels(
    draft: &mut Draft<'_>,
    animation: u32,
    unresolved: &HashSet<ChannelId>,
    liveness: &mut LivenessTables,
) {
    let removal = remove_channels(draft, animation, |position, channel| {
        unresolved.contains(&(animation, position))
            || ChannelTarget::of(channel).is_some_and(|target| liveness[target.table][target.index as usize].is_removed)
    });
    let mut unused = Vec::new();
    match removal {
        ChannelRemoval::Total => unused.push((Table::Animations, animation)),
        ChannelRemoval::Partial(accessors) => {
            for accessor in accessors {
                release(liveness, Table::Accessors, accessor, &mut unused);
            }
        }
    }
    remove(draft, liveness, unused);
}

fn renumber(draft: &mut Draft<'_>, liveness: &LivenessTables) -> Vec<u32> {
    let mut indices = PerTable::new(|table| new_indices(&liveness[table]));
    for table in Table::ALL.into_iter().filter(|&table| !liveness[table].is_empty()) {
        let elements = draft[table].items_mut();
        retain_live(elements, &liveness[table]);
        elements.par_iter_mut().with_min_len(256).for_each(|element| {
            if let Some(text) = renumbered(table, element, |target, index| indices[target][index as usize]) {
                *element = text.into();
            }
        });
    }
    retain_live(&mut draft.buffers, &liveness[Table::Buffers]);
    retain_live(&mut draft.images, &liveness[Table::Images]);
    retain_live(&mut draft.light_profiles, &liveness[Table::LightProfiles]);
    std::mem::take(&mut indices[Table::Nodes])
}

fn new_indices(liveness: &[Liveness]) -> Vec<u32> {
    let mut indices = vec![u32::MAX; liveness.len()];
    let live = liveness.iter().enumerate().filter(|(_, element)| !element.is_removed);
    for (new, (old, _)) in (0..).zip(live) {
        indices[old] = new;
    }
    indices
}

fn retain_live<T>(items: &mut Vec<T>, liveness: &[Liveness]) {
    let mut liveness = liveness.iter();
    items.retain(|_| liveness.next().is_some_and(|element| !element.is_removed));
}
