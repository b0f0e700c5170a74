//! The detach tool. The connected piece under the pointer lights up, and a click makes it a node. Shift+click and a box
//! mark several, which Enter makes one node.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3};
use maquette_geom::{Aabb, Color, Depth, DrawList, invert};
use maquette_mesh::LoosePieces;
use maquette_scene::{Geometry, NodeId, Scene, Topology};

use super::{InputMode, Tool, ToolEvent, ToolResponse, ToolView};
use crate::context::Context;
use crate::input::CLICK_SLACK_PT;
use crate::input::pick::pick_unlocked;
use crate::mending::job::mend;
use crate::mending::{ChosenPieces, MendOperation, nearest_in_node};
use crate::refusal::Outcome;
use crate::{Button, Hint, Key, PointerShape};

const HOVERED: Color = Color::hex(0xff_d9_8c);
const MARKED: Color = Color::hex(0xf0_7c_1e);
/// Past this many triangles in all, pieces show only their boxes, so that a frame stays quick.
const MAX_LIT_TRIANGLES: usize = 100_000;
/// How far a highlight lies in front of its surface, so that the two do not fight.
const LIFT_PT: f64 = 1.5;

/// A node, and a position among its mesh's pieces.
type PieceId = (NodeId, usize);

/// A piece as it is drawn, in the world.
struct Highlight {
    triangles: Vec<[DVec3; 3]>,
    bounds: Aabb,
}

#[derive(Default)]
struct DetachTool {
    /// Each mesh's pieces, found when the pointer first reaches it. The scene cannot change while the tool runs.
    pieces: HashMap<NodeId, Arc<LoosePieces>>,
    hovered: Option<(PieceId, Highlight)>,
    marked: BTreeMap<PieceId, Highlight>,
    /// Where the button went down, while it is down.
    press: Option<DVec2>,
    is_boxing: bool,
    is_hover_stale: bool,
}

pub(crate) fn start(context: &mut Context) -> Outcome {
    context.document.is_playing = false;
    context.start_tool(DetachTool { is_hover_stale: true, ..DetachTool::default() })
}

impl DetachTool {
    fn pieces_of(&mut self, scene: &Scene, node: NodeId) -> Option<Arc<LoosePieces>> {
        let mesh = scene.mesh(node)?;
        Some(self.pieces.entry(node).or_insert_with(|| Arc::new(LoosePieces::new(mesh.clone()))).clone())
    }

    /// The piece under the pointer, and which of its node's GPU instances it is in.
    fn piece_under_pointer(&mut self, context: &mut Context) -> Option<(PieceId, usize)> {
        let pointer = context.pointer();
        let hit = pick_unlocked(context, |query| query.first_under_pointer(pointer, 0.0))?;
        let scene = &context.document.scene;
        let pieces = self.pieces_of(scene, hit.node)?;
        let is_at_rest = scene.deformed(hit.node, hit.primitive).is_none();
        let instance = hit.gpu_instance.unwrap_or(0);
        let world = scene.world(hit.node) * scene.instance_matrices(hit.node).nth(instance)?;
        if let Some(local_from_world) = invert(&world).filter(|_| is_at_rest) {
            return Some(((hit.node, pieces.piece_at(local_from_world.transform_point3(hit.point))?), instance));
        }
        let nearest = nearest_in_node(scene, hit.node, hit.point, f64::INFINITY)?;
        Some(((hit.node, pieces.piece_of(nearest.primitive, nearest.element)?), instance))
    }

    fn refresh_hover(&mut self, context: &mut Context) {
        let found = self.piece_under_pointer(context);
        if found.map(|found| found.0) != self.hovered.as_ref().map(|hovered| hovered.0) {
            self.hovered = found.map(|(id @ (node, piece), instance)| {
                (id, PosedMesh::new(&context.document.scene, node, instance).highlight(&self.pieces[&node], piece))
            });
        }
    }

    /// Marks the pieces that lie wholly in the box, or with Ctrl unmarks them.
    fn mark_box(&mut self, context: &mut Context, [low, high]: [DVec2; 2]) {
        let nodes = pick_unlocked(context, |query| query.in_rectangle([low, high]));
        let scene = &context.document.scene;
        let camera = context.camera();
        let is_inside = |point| camera.project(point).is_some_and(|at| at.cmpge(low).all() && at.cmple(high).all());
        for node in nodes {
            let Some(pieces) = self.pieces_of(scene, node) else { continue };
            let posed = PosedMesh::new(scene, node, 0);
            for piece in (0..pieces.keys().len())
                .filter(|&piece| posed.corners(&pieces, piece).all(|corner| is_inside(corner.1)))
            {
                if context.input.modifiers.ctrl {
                    self.marked.remove(&(node, piece));
                } else {
                    self.marked.insert((node, piece), posed.highlight(&pieces, piece));
                }
            }
        }
    }

    fn click(&mut self, context: &mut Context) -> Outcome<ToolResponse> {
        let is_single = self.marked.is_empty() && !context.input.modifiers.shift;
        self.refresh_hover(context);
        let Some((id, highlight)) = self.hovered.take() else { return Ok(ToolResponse::Handled) };
        if self.marked.remove(&id).is_none() {
            self.marked.insert(id, highlight);
        }
        if is_single { self.confirm(context) } else { Ok(ToolResponse::Handled) }
    }

    fn confirm(&mut self, context: &mut Context) -> Outcome<ToolResponse> {
        let marked: Vec<PieceId> = self.marked.keys().copied().collect();
        let of_node = |ids: &[PieceId]| ChosenPieces {
            node: ids[0].0,
            pieces: self.pieces[&ids[0].0].clone(),
            chosen: ids.iter().map(|id| id.1).collect(),
        };
        if !marked.is_empty() {
            mend(context, MendOperation::Detach(marked.chunk_by(|a, b| a.0 == b.0).map(of_node).collect()))?;
        }
        Ok(ToolResponse::Confirm)
    }
}

impl Tool for DetachTool {
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse> {
        self.is_hover_stale = true;
        match event {
            ToolEvent::Press(Button::Left) => self.press = Some(context.pointer()),
            ToolEvent::PointerMoved => {
                self.is_boxing |= self.press.is_some_and(|press| press.distance(context.pointer()) > CLICK_SLACK_PT);
            }
            ToolEvent::Release(Button::Left) if self.press.is_some() => {
                let corners = self.selection_box(context);
                self.press = None;
                self.is_boxing = false;
                match corners {
                    Some(corners) => self.mark_box(context, corners),
                    None => return self.click(context),
                }
            }
            ToolEvent::Key(press) if press.key == Key::Enter => return self.confirm(context),
            _ => return Ok(ToolResponse::Ignored),
        }
        Ok(ToolResponse::Handled)
    }

    fn update(&mut self, context: &mut Context) {
        if self.is_boxing || context.input.view_drag.is_some() {
            self.hovered = None;
        } else if std::mem::take(&mut self.is_hover_stale) {
            self.refresh_hover(context);
        }
    }

    fn input_mode(&self, _: &Context) -> InputMode {
        if self.press.is_some() { InputMode::Drag } else { InputMode::Clicks }
    }

    fn paint(&self, _: &Context, view: &ToolView, list: &mut DrawList) {
        let hovered = self.hovered.iter().map(|hovered| (&hovered.1, HOVERED, Depth::Tested));
        // A box also marks pieces behind others, which must not be taken unseen.
        let marked = self.marked.values().map(|marked| (marked, MARKED, Depth::DimmedWhenHidden));
        let mut budget = MAX_LIT_TRIANGLES;
        for (Highlight { triangles, bounds }, color, depth) in hovered.chain(marked) {
            let Some(left) = budget.checked_sub(triangles.len()).filter(|_| !triangles.is_empty()) else {
                list.layer_mut(Depth::DimmedWhenHidden).wire_box(bounds, &DAffine3::IDENTITY, 1.5, color);
                continue;
            };
            budget = left;
            let lifted = |at: DVec3| at + view.camera.toward_eye(at) * view.camera.metres_per_point(at) * LIFT_PT;
            let [red, green, blue, _] = color.0;
            for triangle in triangles {
                list.layer_mut(depth).fill(&triangle.map(lifted), Color([red, green, blue, 0.5]));
            }
        }
    }

    fn hints(&self, _: &Context) -> Vec<Hint> {
        if self.marked.is_empty() {
            Hint::list([
                ("Click", "Detach piece"),
                ("Shift+Click", "Mark several"),
                ("Drag", "Mark a box"),
                ("Esc", "Cancel"),
            ])
        } else {
            Hint::list([
                ("Enter", "Detach as one"),
                ("Click", "Mark or unmark"),
                ("Ctrl+Drag", "Unmark"),
                ("Esc", "Cancel"),
            ])
        }
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Crosshair
    }

    fn selection_box(&self, context: &Context) -> Option<[DVec2; 2]> {
        self.press.filter(|_| self.is_boxing).map(|from| [from.min(context.pointer()), from.max(context.pointer())])
    }
}

/// One instance of a node's mesh in the present pose.
struct PosedMesh {
    world: DAffine3,
    /// The posed geometry of each primitive, unless it is at rest.
    posed: Vec<Option<Geometry>>,
}

impl PosedMesh {
    fn new(scene: &Scene, node: NodeId, instance: usize) -> Self {
        let count = scene.mesh(node).map_or(0, |mesh| mesh.primitives.len());
        let world = scene.mesh_world(node) * scene.instance_matrices(node).nth(instance).unwrap_or_default();
        Self { world, posed: (0..count).map(|primitive| scene.deformed(node, primitive)).collect() }
    }

    /// The world position of each corner of a piece, with the topology that it is a corner in.
    fn corners<'a>(&'a self, pieces: &'a LoosePieces, piece: usize) -> impl Iterator<Item = (Topology, DVec3)> + 'a {
        pieces.indices([piece]).into_iter().flat_map(move |(primitive, indices)| {
            let geometry = self.posed[primitive].as_ref().unwrap_or(&pieces.mesh().primitives[primitive].geometry);
            let position = |index: u32| self.world.transform_point3(geometry.positions[index as usize].as_dvec3());
            indices.into_iter().map(move |index| (geometry.topology, position(index)))
        })
    }

    fn highlight(&self, pieces: &LoosePieces, piece: usize) -> Highlight {
        let is_lit = pieces.keys()[piece].elements as usize <= MAX_LIT_TRIANGLES;
        let mut bounds = Aabb::EMPTY;
        let mut corners = Vec::new();
        for (topology, corner) in self.corners(pieces, piece) {
            bounds = bounds.including(corner);
            corners.extend((is_lit && topology == Topology::Triangles).then_some(corner));
        }
        Highlight { triangles: corners.as_chunks().0.to_vec(), bounds }
    }
}
