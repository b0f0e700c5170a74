//! The names of undo steps, such as "Move Chair" and "Delete 3 nodes".

use maquette_scene::{Edit, NodeId, Scene};

use crate::node_set::NodeSet;
use crate::operations::offset_parent::offset_parent;

/// One node's label, or how many there are.
pub(crate) fn describe_nodes(scene: &Scene, nodes: &[NodeId]) -> String {
    match nodes {
        [only] => scene.label(*only),
        _ => format!("{} nodes", nodes.len()),
    }
}

/// `action`, followed by the nodes that the step changed.
///
/// Selected nodes are preferred to those that changed along with them, such as offset parents and joints.
/// `selections` are those before and after, and `active_label` is from before, in case that node is gone.
pub(crate) fn step_label(
    scene: &Scene,
    action: &str,
    inverse: &[Edit],
    selections: [&[NodeId]; 2],
    active_label: &str,
) -> String {
    let mut is_changed = NodeSet::default();
    let mut changed = Vec::new();
    for id in inverse.iter().flat_map(changed_nodes) {
        if is_changed.insert(id) {
            changed.push(id);
        }
    }
    // A node whose offset parent changed counts as changed itself.
    for &parent in &changed {
        if let [only] = *scene.children(parent)
            && offset_parent(scene, only).is_some()
        {
            is_changed.insert(only);
        }
    }
    let changed_among = |selected: &[NodeId]| -> Vec<NodeId> {
        selected.iter().copied().filter(|&id| is_changed.contains(id)).collect()
    };
    let selected = selections.into_iter().map(changed_among).find(|nodes| !nodes.is_empty());
    let nodes = selected.unwrap_or(changed);
    let subject = match nodes[..] {
        [] => return action.to_owned(),
        [only] if scene.contains(only) => scene.label(only),
        [only] if selections[0].last() == Some(&only) => active_label.to_owned(),
        [_] => "1 node".to_owned(),
        _ => describe_nodes(scene, &nodes),
    };
    let is_named_already = action.split_once(' ').is_some_and(|(_, object)| object.eq_ignore_ascii_case(&subject));
    match action.contains(' ') {
        _ if is_named_already => action.to_owned(),
        true => format!("{action}: {subject}"),
        false => format!("{action} {subject}"),
    }
}

fn changed_nodes(edit: &Edit) -> impl Iterator<Item = NodeId> + '_ {
    let (one, many) = match edit {
        Edit::Insert(nodes) => (None, &nodes[..]),
        Edit::Remove(id) | Edit::Transform(id, _) | Edit::Place(id, _) | Edit::Details(id, _) | Edit::Pose(id, _) => {
            (Some(*id), &[][..])
        }
        _ => (None, &[][..]),
    };
    one.into_iter().chain(many.iter().map(|entry| entry.0))
}
