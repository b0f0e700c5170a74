//! A piece: a model or a subtree that is placed, painted or repeated.
//!
//! Its own space has the origin of its top node, the world's up, and its turn about Y taken out. It holds copies of its
//! nodes, so it outlives them.

use std::sync::Arc;

use glam::{DAffine3, DMat3, DVec3};
use maquette_geom::Aabb;
use maquette_scene::{
    Asset, Edit, Instances, MaterialId, Mesh, Node, NodeId, ParentLink, Scene, Scope, StableId, Transform,
};

use super::layers::{ScatterLayer, scattered_part};
use crate::operations::copied_nodes::{ClipboardNodes, Destination};
use crate::operations::motion::tidied;
use crate::operations::offset_parent::is_animated;
use crate::operations::rigid_groups::RigidGroups;
use crate::refusal::Outcome;

/// An origin this near to the footprint, as a share of the piece's size, counts as inside.
const GRIP_MARGIN: f64 = 0.05;
/// The most parts that a scattered piece may have. Each is a node, and every stroke changes all of them.
pub(crate) const MAX_PARTS: usize = 4096;

/// One mesh of a piece, drawn once.
#[derive(Clone, Debug)]
pub(crate) struct PiecePart {
    /// Which of the piece's mesh nodes shows it.
    pub(crate) node: usize,
    /// Which of that node's GPU instances it is.
    pub(crate) instance: usize,
    pub(crate) name: Option<Arc<str>>,
    pub(crate) mesh: Arc<Mesh>,
    pub(crate) materials: Vec<(u32, MaterialId)>,
    pub(crate) piece_from_mesh: DAffine3,
}

impl PiecePart {
    /// Whether it draws this mesh with these materials, in the same place up to rounding.
    pub(crate) fn is(&self, mesh: &Arc<Mesh>, materials: &[(u32, MaterialId)], piece_from_mesh: DAffine3) -> bool {
        let tolerance = 1e-6 * (1.0 + piece_from_mesh.translation.length());
        Arc::ptr_eq(&self.mesh, mesh)
            && self.materials == materials
            && self.piece_from_mesh.abs_diff_eq(piece_from_mesh, tolerance)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub(crate) name: String,
    /// The copied nodes, whose selection is the top node and then the mesh nodes.
    nodes: ClipboardNodes,
    /// Its parts, of which there is at most one more than [`MAX_PARTS`].
    pub(crate) parts: Vec<PiecePart>,
    /// The box round its geometry, in its own space.
    pub(crate) bounds: Aabb,
    /// How far the original is turned about Y.
    pub(crate) degrees: f64,
    piece_from_world: DAffine3,
    /// Whether a group must hold a copy, because its top is animated or its skeleton lies beside it.
    needs_group: bool,
}

/// One copy of a piece's nodes, ready to insert. The first is the only top.
#[derive(Clone, Debug)]
pub(crate) struct PieceCopy {
    pub(crate) nodes: Vec<(NodeId, Node)>,
    /// The copies of the piece's mesh nodes.
    pub(crate) meshes: Vec<NodeId>,
}

impl Piece {
    pub(crate) fn of_asset(asset: &Arc<Asset>) -> Outcome<Self> {
        let mut scene = Scene::new();
        let asset = scene.add_asset(asset.clone());
        let placement = scene.add_placement(StableId::random(), asset, Scope::Wrapped);
        let nodes: Vec<_> = scene.pristine_nodes(placement).collect();
        let wrapper = nodes[0].0;
        scene.apply(vec![Edit::Insert(nodes)])?;
        Ok(Self::of_node(&scene, wrapper))
    }

    pub(crate) fn of_node(scene: &Scene, top: NodeId) -> Self {
        let world = scene.world(top);
        let across = world.matrix3.x_axis;
        let degrees = if across.x.hypot(across.z) > 1e-6 * across.length() {
            (-across.z).atan2(across.x).to_degrees()
        } else {
            0.0
        };
        let degrees = (degrees * 1e6).round() / 1e6;
        let piece_from_world =
            DAffine3::from_mat3(turn_about_y(-degrees)) * DAffine3::from_translation(-world.translation);
        let groups = RigidGroups::new(scene, &[top]);
        let is_drawn = |&id: &NodeId| scene.mesh(id).is_some() && (scene.is_visible(id) || !scene.is_visible(top));
        let meshes: Vec<NodeId> = groups.members(scene).map(|member| member.0).filter(is_drawn).collect();
        let parts = meshes.iter().enumerate().flat_map(|(node, &id)| parts_of(scene, id, node, piece_from_world));
        let bounds = scene.exact_bounds_in(&piece_from_world, meshes.iter().copied());
        Self {
            name: scene.label(top),
            parts: parts.take(MAX_PARTS + 1).collect(),
            bounds: if bounds.is_empty() { Aabb::from_points([DVec3::ZERO]) } else { bounds },
            degrees,
            piece_from_world,
            needs_group: is_animated(scene, top) || groups.roots_with_skinned(scene) != [top],
            nodes: ClipboardNodes::capture(scene, &[vec![top], meshes].concat()),
        }
    }

    /// The piece that a layer holds copies of, with `linear` for its turn and size.
    pub(crate) fn of_layer(scene: &Scene, layer: &ScatterLayer, linear: DMat3) -> Outcome<Self> {
        let once = |id: NodeId| {
            let offset = DAffine3::from_mat3(linear) * scene.gpu_instances(id)?.copy_from_mesh();
            Some(Edit::instances(id, Some(Instances::once_in_place().with_copy_from_mesh(offset))))
        };
        let mut single = scene.clone();
        single.apply(layer.parts().filter_map(once).collect())?;
        let piece = Self::of_node(&single, layer.top);
        Ok(Self { name: layer.piece_name(scene), ..piece })
    }

    /// Whether copies of the two look alike.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        let is_same =
            |(own, other): (&PiecePart, &PiecePart)| own.is(&other.mesh, &other.materials, other.piece_from_mesh);
        self.parts.len() == other.parts.len() && self.parts.iter().zip(&other.parts).all(is_same)
    }

    /// The point that goes on a surface: at the height of the lowest vertex, and below the origin unless that lies
    /// outside the footprint, as in many downloads.
    pub(crate) fn base(&self) -> DVec3 {
        let outside = self.bounds.min.max(-self.bounds.max).with_y(f64::NEG_INFINITY).max_element();
        let is_far = outside > self.bounds.size().max_element() * GRIP_MARGIN;
        if is_far { self.bottom_centre() } else { DVec3::Y * self.bounds.min.y }
    }

    pub(crate) fn bottom_centre(&self) -> DVec3 {
        self.bounds.centre().with_y(self.bounds.min.y)
    }

    pub(crate) fn node_count(&self) -> usize {
        self.nodes.node_count() + usize::from(self.needs_group)
    }

    /// Reserves `count` copies. The edits restore the materials that they need, and go before any of them.
    pub(crate) fn copies(&self, scene: &mut Scene, count: usize) -> Outcome<(Vec<Edit>, Vec<PieceCopy>)> {
        let (mut edits, selections) = self.nodes.copies(scene, count, Destination::TopLevel)?;
        let Some(Edit::Insert(all)) = edits.pop() else { return Ok((edits, Vec::new())) };
        // Previewing even an idle edit of a material would have every shadow drawn again.
        edits.retain(|edit| !scene.is_no_op(edit));
        let mut copies = Vec::with_capacity(count);
        for (nodes, selection) in all.chunks((all.len() / count.max(1)).max(1)).zip(selections) {
            let mut nodes = nodes.to_vec();
            if self.needs_group {
                let group = scene.reserve_id();
                let tops = nodes.iter_mut().filter(|(_, node)| node.slot.parent.is_none());
                tops.for_each(|(_, node)| {
                    node.slot = ParentLink { parent: Some(group), file_scene: None, ..node.slot }
                });
                nodes.insert(0, (group, Node::made(StableId::random(), &self.name)));
            }
            nodes[0].1.details.locked = false;
            nodes[0].1.details.hidden = false;
            copies.push(PieceCopy { nodes, meshes: selection[1..].to_vec() });
        }
        Ok((edits, copies))
    }

    /// The transform of a copy's top node that puts the piece at `world_from_piece`.
    pub(crate) fn top_transform(&self, copy: &PieceCopy, world_from_piece: &DAffine3) -> Transform {
        let moved = copy.nodes[0].1.transform.transformed_by(&(*world_from_piece * self.piece_from_world));
        let translation = if self.needs_group { moved.translation } else { world_from_piece.translation };
        tidied(&Transform { translation, ..moved }, &Transform::IDENTITY)
    }
}

/// The piece that a selected node stands for. For scattered copies, that is the piece that they are copies of.
pub(crate) fn selected_piece(scene: &Scene, id: NodeId) -> Outcome<Piece> {
    match scattered_part(scene, id).and_then(|part| ScatterLayer::of_node(scene, part)).filter(|layer| layer.top == id)
    {
        Some(layer) => Piece::of_layer(scene, &layer, DMat3::IDENTITY),
        None => Ok(Piece::of_node(scene, id)),
    }
}

/// A rotation about Y. It is exact for quarter turns, so that turned pieces stay on the grid.
pub(crate) fn turn_about_y(degrees: f64) -> DMat3 {
    let turn = DMat3::from_rotation_y(degrees.to_radians());
    if degrees % 90.0 == 0.0 {
        DMat3::from_cols_array(&turn.to_cols_array().map(|part| part.round() + 0.0))
    } else {
        turn
    }
}

fn parts_of(scene: &Scene, id: NodeId, node: usize, piece_from_world: DAffine3) -> impl Iterator<Item = PiecePart> {
    // Copies have no skeleton, so a skinned mesh is taken as it was bound, where its first joint puts it.
    let bound = scene
        .joints(id)
        .first()
        .zip(scene.inverse_binds(id).first())
        .map(|(&joint, inverse_bind)| scene.world(joint) * DAffine3::from_mat4(*inverse_bind));
    let piece_from_node = piece_from_world * bound.unwrap_or(scene.world(id));
    scene.instance_matrices(id).enumerate().filter_map(move |(instance, matrix)| {
        let materials = scene[id].details.materials.clone();
        let name = scene[id].details.name.clone();
        Some(PiecePart {
            node,
            instance,
            name,
            mesh: scene.mesh(id)?.clone(),
            materials,
            piece_from_mesh: piece_from_node * matrix,
        })
    })
}
