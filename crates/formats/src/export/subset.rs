//! Cuts a copy of the scene down to what is to be exported. The rest of the export then sees ordinary edits.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use maquette_scene::{
    DerivedMesh, Edit, EditError, Node, NodeId, NodeProperties, ParentLink, Property, Scene, StableId, Transform,
};

use crate::ExportOptions;

/// The scene as `options` want it exported. It is borrowed if they leave nothing out.
pub(super) fn subset<'a>(scene: &'a Scene, options: &ExportOptions) -> Result<Cow<'a, Scene>, EditError> {
    let skips = options.skip_hidden && scene.walk_all().any(|id| scene[id].details.hidden);
    if !skips && options.selection.is_none() {
        return Ok(Cow::Borrowed(scene));
    }
    let mut scene = scene.clone();
    scene.set_playhead(None);
    let tops = options.selection.as_ref().map_or_else(|| scene.siblings_under(None).to_vec(), |ids| scene.topmost(ids));
    let wanted = wanted_nodes(&scene, &tops, options.skip_hidden);
    let kept = with_supports(&scene, &tops, &wanted);
    let mut edits = Vec::new();
    let mut slot = scene.last_slot(None);
    let has_lost_parent = |id: &NodeId| scene.parent(*id).is_some_and(|parent| !kept.contains(&parent));
    for id in tops.iter().copied().filter(|id| kept.contains(id)).filter(has_lost_parent) {
        edits.extend([Edit::Place(id, slot), Edit::Transform(id, scene.world_transform(id))]);
        slot.order += 1.0;
    }
    for id in scene.walk_all() {
        if !kept.contains(&id) && !has_lost_parent(&id) {
            edits.push(Edit::Remove(id));
        } else if kept.contains(&id) && !wanted.contains(&id) {
            edits.extend(without_content(&scene, id));
        }
    }
    scene.apply(edits)?;
    if let Some(&top) = tops.first().filter(|&&top| options.at_origin && scene.contains(top)) {
        move_to_origin(&mut scene, top)?;
    }
    Ok(Cow::Owned(scene))
}

/// Whether the artist hid the node or an ancestor. Isolation does not count, as it is only a way of looking.
pub(super) fn is_hidden(scene: &Scene, id: NodeId) -> bool {
    scene.lineage(id).any(|id| scene[id].details.hidden)
}

fn wanted_nodes(scene: &Scene, tops: &[NodeId], skips_hidden: bool) -> HashSet<NodeId> {
    let mut wanted = HashSet::new();
    let mut pending: Vec<NodeId> =
        tops.iter().copied().filter(|&top| !(skips_hidden && is_hidden(scene, top))).collect();
    while let Some(id) = pending.pop() {
        wanted.insert(id);
        pending.extend(scene.children(id).iter().filter(|&&child| !(skips_hidden && scene[child].details.hidden)));
    }
    wanted
}

/// Adds the joints that the wanted nodes are bound to, and the ancestors that cannot be folded into a transform.
fn with_supports(scene: &Scene, tops: &[NodeId], wanted: &HashSet<NodeId>) -> HashSet<NodeId> {
    let joints = scene.skinned_nodes().filter(|id| wanted.contains(id)).flat_map(|id| scene.joints(id));
    let needs_ancestors = |top: &NodeId| {
        let is_switched = |id: NodeId| scene[id].details.invisible || scene.is_driven(id, Property::Visible);
        wanted.contains(top)
            && (scene.lineage(*top).any(|id| is_animated(scene, id)) || scene.ancestors(*top).any(is_switched))
    };
    let mut supports = HashSet::new();
    for id in joints.chain(tops.iter().copied().filter(needs_ancestors)) {
        for above in scene.lineage(id) {
            if !supports.insert(above) {
                break;
            }
        }
    }
    &supports | wanted
}

fn is_animated(scene: &Scene, id: NodeId) -> bool {
    [Property::Translation, Property::Rotation, Property::Scale]
        .into_iter()
        .any(|property| scene.is_driven(id, property))
}

/// The edit that leaves a node only its transform, unless it has no more.
fn without_content(scene: &Scene, id: NodeId) -> Option<Edit> {
    let old = &scene[id].details;
    let mut details = NodeProperties { light: None, lens: None, ..old.clone() };
    if scene.mesh(id).is_some() {
        details.mesh = Some(Arc::new(DerivedMesh::empty()));
        details.materials.clear();
        details.instances = None;
    }
    (details != *old).then(|| Edit::Details(id, Box::new(details)))
}

/// Moves everything so that `top` stands at the origin. Roots that a clip moves get a parent to take the offset.
fn move_to_origin(scene: &mut Scene, top: NodeId) -> Result<(), EditError> {
    let offset = -scene.world(top).translation;
    let roots = scene.siblings_under(None).to_vec();
    let mut edits = Vec::new();
    if offset == glam::DVec3::ZERO {
        return Ok(());
    } else if roots.iter().any(|&root| scene.is_driven(root, Property::Translation)) {
        let group = scene.reserve_id();
        let node = Node::made(StableId::random(), &format!("{} Offset", scene.label(top)));
        let node = Node { transform: Transform::from_translation(offset), slot: scene.last_slot(None), ..node };
        edits.push(Edit::Insert(vec![(group, node)]));
        let below = |root: NodeId| ParentLink { parent: Some(group), file_scene: None, ..scene[root].slot };
        edits.extend(roots.iter().map(|&root| Edit::Place(root, below(root))));
    } else {
        let moved = |old: Transform| Transform { translation: old.translation + offset, ..old };
        edits.extend(roots.iter().map(|&root| Edit::Transform(root, moved(scene[root].transform))));
    }
    scene.apply(edits).map(drop)
}
