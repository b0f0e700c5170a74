//! Keeps a file's other scenes as they are when the hierarchy changes.
//!
//! glTF lets several scenes list the same root, and lets them list only roots. So a node that takes a root's place
//! takes its scenes, and a scene that a new parent is not in keeps a copy of the node.

use std::collections::BTreeMap;

use maquette_scene::{Edit, Node, NodeId, Scene};

use super::copied_nodes::{ClipboardNodes, Destination};
use crate::refusal::Outcome;

pub(crate) fn has_several_scenes(scene: &Scene) -> bool {
    scene.primary_asset().is_some_and(|asset| asset.scenes.len() > 1)
}

/// The scenes that show a node, ascending.
pub(crate) fn scenes_showing(scene: &Scene, id: NodeId) -> Vec<u32> {
    scene.scenes_of_root(scene.ancestors(id).last().unwrap_or(id))
}

/// Gives a new node the parent, order and scenes of `id`.
pub(crate) fn take_place_of(scene: &Scene, id: NodeId, node: Node) -> Node {
    in_scenes(Node { slot: scene.slot_replacing(id), ..node }, &scene.scenes_of_root(id))
}

/// Puts a new root in all of `scenes`. One scene is the shown one, which its slot names already.
pub(crate) fn in_scenes(mut node: Node, scenes: &[u32]) -> Node {
    if scenes.len() > 1 && node.slot.parent.is_none() {
        assign_scenes(&mut node, scenes);
    }
    node
}

/// The edits that put an existing root in exactly these scenes.
pub(crate) fn scene_edits(scene: &Scene, id: NodeId, scenes: &[u32]) -> Vec<Edit> {
    if scene.scenes_of_root(id) == scenes {
        return Vec::new();
    }
    let mut node = scene[id].clone();
    assign_scenes(&mut node, scenes);
    vec![Edit::Place(id, node.slot), Edit::Details(id, Box::new(node.details))]
}

fn assign_scenes(node: &mut Node, scenes: &[u32]) {
    node.slot.file_scene = if let [only] = *scenes { Some(only) } else { None };
    node.details.file_scenes = (scenes.len() > 1).then(|| scenes.into());
}

/// Those of `nodes` that would leave some scenes by going under `parent`, keyed by those scenes.
pub(crate) fn leaving_scenes(scene: &Scene, nodes: &[NodeId], parent: NodeId) -> BTreeMap<Vec<u32>, Vec<NodeId>> {
    let mut leaving: BTreeMap<_, Vec<_>> = BTreeMap::new();
    if has_several_scenes(scene) {
        let kept = scenes_showing(scene, parent);
        for &id in nodes {
            let mut lost = scenes_showing(scene, id);
            lost.retain(|index| kept.binary_search(index).is_err());
            if !lost.is_empty() {
                leaving.entry(lost).or_default().push(id);
            }
        }
    }
    leaving
}

/// The edits that put a copy of `nodes`, under the same names, at the top level of `scenes`.
pub(crate) fn copy_into_scenes(scene: &mut Scene, nodes: &[NodeId], scenes: &[u32]) -> Outcome<Vec<Edit>> {
    let (mut edits, _) = ClipboardNodes::capture(scene, nodes).copies(scene, 1, Destination::OtherScenes)?;
    for edit in &mut edits {
        let Edit::Insert(inserted) = edit else { continue };
        for (_, node) in inserted.iter_mut().filter(|(_, node)| node.slot.parent.is_none()) {
            assign_scenes(node, scenes);
        }
    }
    Ok(edits)
}

/// The scenes' names, as a list for a sentence.
pub(crate) fn scene_names(scene: &Scene, scenes: &[u32]) -> String {
    let name = |&index: &u32| {
        let named = scene.primary_asset().and_then(|asset| asset.scenes.get(index as usize)?.name.as_deref());
        named.map_or_else(|| format!("Scene {}", index + 1), str::to_owned)
    };
    scenes.iter().map(name).collect::<Vec<_>>().join(", ")
}
