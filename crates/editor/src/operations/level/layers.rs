//! A layer is all the scattered copies of one piece: a node for each of its meshes, sharing one list of instances.

use glam::{DAffine3, DMat3, DVec3};
use maquette_geom::Aabb;
use maquette_scene::{
    Edit, Instances, MAX_INSTANCES, Node, NodeId, NodeProperties, NodeSource, ParentLink, Scene, StableId, Transform,
};

use super::piece::{MAX_PARTS, Piece, PiecePart};
use crate::node_set::NodeSet;
use crate::operations::names::unused_name;
use crate::refusal::{Outcome, require};

const NAME_SUFFIX: &str = " copies";

pub(crate) struct ScatterLayer {
    /// The node of each mesh, with where that mesh is within a copy.
    parts: Vec<(NodeId, DAffine3)>,
    /// The group of the parts, or else the only one.
    pub(crate) top: NodeId,
    pub(crate) world_from_layer: DAffine3,
    /// The box round the meshes of one copy.
    pub(crate) in_copy: Aabb,
    pub(crate) copies: Instances,
    /// What the scene has without [`ScatterLayer::edits`].
    original: Instances,
    /// For a layer that is not in the scene yet: the edits that insert its materials and nodes.
    insertion: Vec<Edit>,
    /// Whether its nodes exist only for its copies, and so go with the last one.
    is_disposable: bool,
}

impl ScatterLayer {
    /// An empty layer for `piece`, with its origin at `origin`. `position` is its place among layers made together.
    pub(crate) fn new(scene: &mut Scene, piece: &Piece, origin: DVec3, position: usize) -> Outcome<Self> {
        require(!piece.parts.is_empty(), &format!("{} has no mesh to scatter", piece.name))?;
        require(
            piece.parts.len() <= MAX_PARTS,
            &format!("{} has more than {MAX_PARTS} meshes and instances", piece.name),
        )?;
        let count = piece.parts.iter().map(|part| part.instance + 1).max().unwrap_or(1);
        let (mut insertion, copies) = piece.copies(scene, count)?;
        // An import's wrapper stays, so that a click takes the layer as a model.
        let wrapper =
            copies[0].nodes.first().filter(|(_, node)| matches!(node.origin, NodeSource::Wrapper(_))).cloned();
        let group = wrapper
            .or_else(|| (piece.parts.len() > 1).then(|| (scene.reserve_id(), Node::made(StableId::random(), ""))));
        let parent = group.as_ref().map(|group| group.0);
        let mut nodes: Vec<(NodeId, Node)> = group.into_iter().collect();
        let mut parts = Vec::new();
        for (order, part) in piece.parts.iter().enumerate() {
            let copy = &copies[part.instance];
            let Some((id, node)) = copy.nodes.iter().find(|entry| entry.0 == copy.meshes[part.node]) else { continue };
            let slot = ParentLink { parent, order: order as f64, file_scene: None };
            let name = part.name.clone();
            let details =
                NodeProperties { name, light: None, lens: None, rig: None, locked: false, ..node.details.clone() };
            nodes.push((*id, Node { origin: node.origin, slot, transform: Transform::IDENTITY, details }));
            parts.push((*id, part.piece_from_mesh));
        }
        let (top, node) = &mut nodes[0];
        node.details.name = Some(unused_name(scene, &format!("{}{NAME_SUFFIX}", piece.name)));
        node.slot = scene.last_slot(None);
        node.slot.order += position as f64;
        node.transform = Transform::from_translation(origin);
        let top = *top;
        insertion.push(Edit::Insert(nodes));
        Ok(Self {
            top,
            parts,
            world_from_layer: DAffine3::from_translation(origin),
            in_copy: piece.bounds,
            copies: Instances::default(),
            original: Instances::default(),
            insertion,
            is_disposable: true,
        })
    }

    /// The layer that a node with GPU instances is part of. A file's node is a layer of its own.
    pub(crate) fn of_node(scene: &Scene, id: NodeId) -> Option<Self> {
        let copies = scene.gpu_instances(id)?.clone();
        let offset = |id: NodeId| Some((id, scene.gpu_instances(id)?.copy_from_mesh()));
        let parts: Vec<_> = scene.instance_parts(id).into_iter().filter_map(offset).collect();
        let boxes = parts.iter().filter_map(|(id, offset)| Some(scene.mesh(*id)?.bounds().transformed(offset)));
        let is_only_copies = |id: NodeId| {
            let NodeProperties { light, lens, .. } = &scene[id].details;
            scene.children(id).is_empty() && light.is_none() && lens.is_none() && scene.skinned_by(id).next().is_none()
        };
        Some(Self {
            top: group_of_parts(scene, id).unwrap_or(id),
            world_from_layer: scene.mesh_world(id),
            in_copy: boxes.fold(Aabb::EMPTY, Aabb::union),
            original: copies.clone(),
            copies,
            insertion: Vec::new(),
            is_disposable: parts.iter().all(|part| is_only_copies(part.0)),
            parts,
        })
    }

    /// Every layer that is visible and not locked.
    pub(crate) fn all(scene: &Scene) -> Vec<Self> {
        let mut seen = NodeSet::default();
        let mut layers = Vec::new();
        for id in scene.walk().filter(|&id| scene.is_visible(id) && !scene.is_locked(id) && holds_copies(scene, id)) {
            let Some(layer) = (!seen.contains(id)).then(|| Self::of_node(scene, id)).flatten() else { continue };
            layer.parts().for_each(|part| _ = seen.insert(part));
            layers.push(layer);
        }
        layers
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = NodeId> + '_ {
        self.parts.iter().map(|part| part.0)
    }

    /// What one of its copies is called.
    pub(crate) fn piece_name(&self, scene: &Scene) -> String {
        scene.label(self.top).replace(NAME_SUFFIX, "")
    }

    /// Whether more copies of `piece` belong in this layer: it has the same meshes, and has only been moved.
    pub(crate) fn takes(&self, scene: &Scene, piece: &Piece) -> bool {
        let is_same = |((id, offset), part): (&(NodeId, DAffine3), &PiecePart)| {
            scene.mesh(*id).is_some_and(|mesh| part.is(mesh, &scene[*id].details.materials, *offset))
        };
        self.copies.is_scattered()
            && self.world_from_layer.matrix3 == DMat3::IDENTITY
            && self.parts.len() == piece.parts.len()
            && self.parts.iter().zip(&piece.parts).all(is_same)
    }

    /// The edits that give the scene [`ScatterLayer::copies`].
    pub(crate) fn edits(&self) -> Vec<Edit> {
        let of_part =
            |&(id, offset): &(NodeId, DAffine3)| Edit::instances(id, Some(self.copies.with_copy_from_mesh(offset)));
        if self.copies.shares_copies_with(&self.original) {
            Vec::new()
        } else if !(self.copies.is_empty() && self.is_disposable) {
            self.insertion.iter().cloned().chain(self.parts.iter().map(of_part)).collect()
        } else if self.parts().any(|part| part == self.top) {
            self.parts().map(Edit::Remove).collect()
        } else {
            vec![Edit::Remove(self.top)]
        }
    }
}

/// Whether a node has GPU instances that can be picked and erased one by one.
pub(crate) fn holds_copies(scene: &Scene, id: NodeId) -> bool {
    scene.mesh(id).is_some() && scene.gpu_instances(id).is_some_and(|instances| !instances.is_once_in_place())
}

pub(crate) fn holds_scattered_copies(scene: &Scene, id: NodeId) -> bool {
    scene.is_scattered(id) && holds_copies(scene, id)
}

/// The node or its first child, if that holds scattered copies.
pub(crate) fn scattered_part(scene: &Scene, id: NodeId) -> Option<NodeId> {
    [id].iter().chain(scene.children(id).first()).copied().find(|&id| holds_scattered_copies(scene, id))
}

/// The parent that holds the parts of a node's layer and nothing else.
pub(crate) fn group_of_parts(scene: &Scene, id: NodeId) -> Option<NodeId> {
    let parent = scene.parent(id).filter(|&parent| scene.is_scattered(id) && scene.mesh(parent).is_none())?;
    let parts = scene.instance_parts(id).len();
    let is_wrapper = matches!(scene[parent].origin, NodeSource::Wrapper(_));
    (parts == scene.children(parent).len() && (parts > 1 || is_wrapper)).then_some(parent)
}

/// Refuses at once what would pass the scene's limit.
pub(crate) fn require_room_for_instances(scene: &Scene, added: usize) -> Outcome {
    let limit = MAX_INSTANCES / 1_000_000;
    let fits = scene.total_instances().saturating_add(added) <= MAX_INSTANCES;
    require(fits, &format!("that would pass the limit of {limit} million instances in a scene"))
}
