//! The guides of a move: where its box lines up with a neighbour's or repeats a gap. Snapping lands on them.

use std::collections::{HashMap, HashSet};

use glam::{DAffine3, DMat3, DVec3};
use maquette_geom::{Aabb, Color, Depth, DrawList, Label};
use maquette_gizmo::{Amount, Constraint, Guide, SnapTarget};
use maquette_scene::{NodeId, Scene};

use super::drag::TransformDrag;
use crate::context::Context;
use crate::document::Document;
use crate::node_set::NodeSet;
use crate::overlay::metres;

/// With more moving nodes than this there are no guides, since the picker would have to follow them all.
const MAX_MOVING_NODES: usize = 2000;
/// How many meshes round the box are looked up, and how many of the objects that they are parts of count.
const MAX_NEARBY_MESHES: usize = 48;
const MAX_NEIGHBOURS: usize = 10;
/// A group of more nodes than this is a place rather than an object, so its members count one by one.
const MAX_OBJECT_NODES: usize = 200;
/// How near a guide must be to catch a snapped move, and to show in one that is not snapped.
const SNAP_REACH_PT: f64 = 7.0;
const SHOW_REACH_PT: f64 = 1.5;
const COLOR: Color = Color::hex(0xff_5c_c8);

/// What a move knows of its neighbours.
#[derive(Default)]
pub(super) struct Guides {
    /// The moving nodes and their box at the start, which is empty if there are to be no guides.
    moving: Option<(NodeSet, Aabb)>,
    neighbours: Vec<Aabb>,
    /// The offset at which the neighbours were looked up.
    searched_at: Option<DVec3>,
    /// The object that each nearby mesh is a part of.
    objects: HashMap<NodeId, NodeId>,
    /// The exact box of each object that has been a neighbour.
    boxes: HashMap<NodeId, Aabb>,
    /// The guides to draw, each with the moving box.
    shown: Vec<(Guide, Aabb)>,
}

impl Guides {
    /// Looks the neighbours up again once the box has moved by a good part of its size.
    fn find_neighbours(&mut self, document: &mut Document, offset: DVec3) {
        let Some((moving, start)) = &self.moving else { return };
        if self.searched_at.is_some_and(|last| last.distance(offset) < start.size().max_element() * 0.5) {
            return;
        }
        self.searched_at = Some(offset);
        let scene = &document.scene;
        let nodes = document
            .picker
            .nearest_nodes(scene, &shifted(start, offset), MAX_NEARBY_MESHES, &|id| !moving.contains(id));
        let above: HashSet<NodeId> = document.selection.nodes().iter().flat_map(|&id| scene.ancestors(id)).collect();
        let mut objects = Vec::new();
        for mesh in nodes {
            let object = *self.objects.entry(mesh).or_insert_with(|| object_of(scene, mesh, &above));
            objects.extend((!objects.contains(&object)).then_some(object));
        }
        self.neighbours.clear();
        for id in objects.into_iter().take(MAX_NEIGHBOURS) {
            let parts =
                scene.subtree(id).take(MAX_OBJECT_NODES).filter(|&id| scene.is_visible(id) && !moving.contains(id));
            self.neighbours.push(*self.boxes.entry(id).or_insert_with(|| scene.exact_bounds(parts)));
        }
    }

    pub(super) fn paint(&self, list: &mut DrawList) {
        for (guide, moving) in &self.shown {
            for bounds in guide.neighbour().iter().chain([moving]) {
                list.layer_mut(Depth::DimmedWhenHidden).wire_box(bounds, &DAffine3::IDENTITY, 1.0, COLOR.faded(0.45));
            }
            for [from, to] in guide.lines(moving) {
                let shapes = list.on_top();
                shapes.line(from, to, 1.75, COLOR);
                shapes.dot(from, 2.75, COLOR);
                shapes.dot(to, 2.75, COLOR);
                if from.distance(to) > moving.size().max_element() * 1e-3 {
                    list.labels.push(Label { at: from.midpoint(to), text: metres(from.distance(to)), color: COLOR });
                }
            }
        }
    }
}

/// The whole object that a mesh is a part of: its highest ancestor that is small and is not `above` the selection.
fn object_of(scene: &Scene, mesh: NodeId, above: &HashSet<NodeId>) -> NodeId {
    let is_small =
        |id: NodeId| scene.children(id).len() <= MAX_OBJECT_NODES && scene.subtree(id).nth(MAX_OBJECT_NODES).is_none();
    scene.ancestors(mesh).take_while(|&id| !above.contains(&id) && is_small(id)).last().unwrap_or(mesh)
}

fn shifted(bounds: &Aabb, offset: DVec3) -> Aabb {
    Aabb::new(bounds.min + offset, bounds.max + offset)
}

impl TransformDrag {
    /// Finds the guides of the solved move, and lands it on them if it snaps to nothing nearer.
    pub(super) fn follow_guides(&mut self, context: &mut Context) {
        self.guides.shown.clear();
        let Amount::Move(mut distances) = self.change.amount else { return };
        let is_shown_or_snapped = context.session.is_interactive || self.snap.is_some();
        let follows_pointer = self.has_moved && !self.manipulation.is_typing();
        let is_along_world = self.change.axes.abs_diff_eq(DMat3::IDENTITY, 1e-9) && self.change.tilt.is_none();
        if !(context.session.settings.snap.guides && is_shown_or_snapped && follows_pointer && is_along_world) {
            return;
        }
        let start = self.start_bounds(&mut context.document);
        if start.is_empty() {
            return;
        }
        let dragged = self.manipulation.solve(None).amount.offset(&DMat3::IDENTITY);
        self.guides.find_neighbours(&mut context.document, distances);
        let neighbours = &self.guides.neighbours;
        let point = context.camera().metres_per_point(start.centre() + distances).abs();
        let is_free = |axis: &usize| match self.manipulation.constraint() {
            Constraint::Axis(only) => *axis == only,
            Constraint::Plane(normal) => *axis != normal,
            Constraint::Free => true,
        };
        let moved_axes = || (0..3).filter(is_free).filter(|&axis| dragged[axis].abs() > point * 1e-3);
        let target = self.snap.map(|snap| snap.target);
        for axis in moved_axes() {
            let max_shift = match target {
                Some(SnapTarget::Step) => (distances[axis] - dragged[axis]).abs() - point * 1e-6,
                Some(SnapTarget::Nothing) => f64::INFINITY,
                _ => continue,
            };
            if let Some(guide) =
                Guide::nearest(&shifted(&start, dragged), neighbours, axis, max_shift.min(point * SNAP_REACH_PT))
            {
                distances[axis] = dragged[axis] + guide.shift;
            }
        }
        let now = shifted(&start, distances);
        let reach = point * if target.is_some() { 1e-3 } else { SHOW_REACH_PT };
        let shown = moved_axes().filter_map(|axis| Some((Guide::nearest(&now, neighbours, axis, reach)?, now)));
        self.guides.shown.extend(shown);
        self.change.amount = Amount::Move(distances);
    }

    /// The world box round what moves, as it started.
    fn start_bounds(&mut self, document: &mut Document) -> Aabb {
        let measure = || {
            document.clear_preview();
            let scene = &document.scene;
            let nodes: Vec<NodeId> = self.targets.nodes(scene).take(MAX_MOVING_NODES + 1).collect();
            let counted = nodes.iter().copied().filter(|&id| nodes.len() <= MAX_MOVING_NODES && scene.is_visible(id));
            (nodes.iter().copied().collect(), scene.exact_bounds(counted))
        };
        self.guides.moving.get_or_insert_with(measure).1
    }
}
