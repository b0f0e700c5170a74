//! Meshes on the GPU. A large geometry is cut into parts, which keeps each within the device's limits, lets them be
//! prepared in parallel and uploaded over several frames, and gives each its own culling and level of detail.

use std::ops::Range;
use std::sync::Arc;

use maquette_geom::Aabb;
use maquette_scene::{Geometry, NodeId, Scene, Topology};

use super::arena::{Allocation, Arena};
use super::slots::{Shared, Slots};
use super::{Arrival, Work};
use crate::Gpu;
use crate::prepare::{Form, Level, PreparedMesh, Recipe, Urgency, can_simplify, vertex};

const MOST_INDICES: u64 = 3 << 17;
/// Simplifying a triangle takes about as long as drawing it this many times in software.
const WORTH_WAITING_FOR: u64 = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct PartKey {
    pub(super) geometry: Shared<Geometry>,
    pub(super) indices: Range<usize>,
    /// The texture coordinates to make tangents from.
    pub(super) tangent_uvs: Option<usize>,
    /// A skinned or morphed node has vertices of its own.
    pub(super) posed_by: Option<NodeId>,
}

impl PartKey {
    pub(super) fn triangles(&self) -> u64 {
        if self.geometry.topology == Topology::Triangles { self.indices.len() as u64 / 3 } else { 0 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Asked {
    Nothing,
    FullDetail,
    AllLevels,
}

pub(super) struct Part {
    pub(super) bounds: Aabb,
    pub(super) instances: u64,
    pub(super) mesh: Option<Uploaded>,
    asked: Asked,
    rest_pose: Option<Arc<Geometry>>,
}

pub(super) struct Uploaded {
    pub(super) allocation: Allocation,
    pub(super) base_vertex: i32,
    pub(super) first_index: u32,
    pub(super) levels: Vec<Level>,
}

pub(super) struct Parts {
    pub(super) slots: Slots<PartKey, Part>,
    pub(super) arena: Arena,
    indices_per_part: usize,
    /// Since this was last taken.
    pub(super) bytes_written: u64,
}

impl Parts {
    pub(super) fn new(gpu: &Gpu) -> Self {
        // At worst each index has a rich vertex to itself, and its like in the coarser levels.
        let fitting = Arena::largest_allocation(gpu) / (vertex::RICH_BYTES + 8);
        let indices_per_part = (fitting.min(MOST_INDICES) / 6 * 6) as usize;
        Self { slots: Slots::default(), arena: Arena::default(), indices_per_part, bytes_written: 0 }
    }

    /// The indices of each of a geometry's parts.
    pub(super) fn cut(&self, geometry: &Geometry) -> impl ExactSizeIterator<Item = Range<usize>> + use<> {
        let count = geometry.indices.len();
        let step = self.indices_per_part / if Form::of(geometry) == Form::Squares { 6 } else { 1 };
        (0..count).step_by(step).map(move |start| start..(start + step).min(count))
    }

    /// `bounds` stands in until the part has been prepared.
    pub(super) fn find_or_add(&mut self, key: PartKey, bounds: Aabb) -> u32 {
        self.slots.find_or_add(key, |_| Part {
            bounds,
            instances: 0,
            mesh: None,
            asked: Asked::Nothing,
            rest_pose: None,
        })
    }

    /// Starts on the parts that are missing, and on levels of detail if the scene `is_heavy`. Those of a much repeated
    /// part are needed even for the first picture; the others wait until there is `time_to_spare`.
    pub(super) fn request(&mut self, work: &mut Work, is_heavy: bool, time_to_spare: bool) {
        for (key, part) in self.slots.iter_mut().filter(|(_, part)| part.instances > 0) {
            let with_levels = is_heavy
                && key.posed_by.is_none()
                && can_simplify(key.triangles())
                && (part.instances >= WORTH_WAITING_FOR || (time_to_spare && part.mesh.is_some()));
            let wanted = if with_levels { Asked::AllLevels } else { Asked::FullDetail };
            if part.asked < wanted {
                part.asked = wanted;
                let urgency = if part.mesh.is_some() { Urgency::Optional } else { Urgency::Needed };
                let (key, geometry) = (key.clone(), key.geometry.0.clone());
                let recipe =
                    Recipe { geometry, indices: key.indices.clone(), tangent_uvs: key.tangent_uvs, with_levels };
                work.start(urgency, move || Arrival::Mesh(key, recipe.prepare()));
            }
        }
    }

    /// Lets whatever was being prepared be asked for again.
    pub(super) fn forget_requests(&mut self) {
        for (_, part) in self.slots.iter_mut() {
            part.asked = match &part.mesh {
                None => Asked::Nothing,
                Some(mesh) if mesh.levels.len() == 1 => Asked::FullDetail,
                Some(_) => Asked::AllLevels,
            };
        }
    }

    /// Returns whether there was room.
    pub(super) fn upload(&mut self, gpu: &Gpu, number: u32, prepared: PreparedMesh) -> bool {
        if self.slots[number].mesh.as_ref().is_some_and(|mesh| mesh.levels.len() >= prepared.levels.len()) {
            return true;
        }
        let (vertices, indices) = (bytemuck::cast_slice(&prepared.vertices), bytemuck::cast_slice(&prepared.indices));
        let Some(allocation) = self.arena.allocate(gpu, (vertices.len() + indices.len()) as u64) else { return false };
        let (start, buffer) = (allocation.bytes.start, self.arena.buffer(allocation.page));
        let index_start = start + vertices.len() as u64;
        gpu.queue.write_buffer(buffer, start, vertices);
        gpu.queue.write_buffer(buffer, index_start, indices);
        self.bytes_written += (vertices.len() + indices.len()) as u64;

        let base_vertex = (start / vertex::stride(&prepared.geometry)) as i32;
        let mesh = Uploaded { allocation, base_vertex, first_index: (index_start / 4) as u32, levels: prepared.levels };
        let is_posed = self.slots.key(number).posed_by.is_some();
        let part = &mut self.slots[number];
        (part.bounds, part.rest_pose) = (prepared.bounds, is_posed.then_some(prepared.geometry));
        if let Some(old) = part.mesh.replace(mesh) {
            self.arena.release(old.allocation);
        }
        true
    }

    /// Rewrites a skinned or morphed part's vertices and bounds for the scene's present pose.
    pub(super) fn pose(&mut self, gpu: &Gpu, scene: &Scene, number: u32) {
        let node = self.slots.key(number).posed_by;
        let part = &mut self.slots[number];
        let (Some(node), Some(rest), Some(mesh)) = (node, &part.rest_pose, &part.mesh) else { return };
        let deformed = scene.deform(node, rest);
        let posed = deformed.as_ref().unwrap_or(rest);
        part.bounds = posed.bounds();
        let buffer = self.arena.buffer(mesh.allocation.page);
        let vertices = vertex::pack(posed, rest);
        gpu.queue.write_buffer(buffer, mesh.allocation.bytes.start, bytemuck::cast_slice(&vertices));
        self.bytes_written += size_of_val(&*vertices) as u64;
    }

    /// Frees the parts that nothing draws. Unless `thoroughly`, shared ones stay, ready for an undo or an unhide.
    pub(super) fn sweep(&mut self, thoroughly: bool) {
        self.slots.retain(|_, key, part| {
            let stays = part.instances > 0 || !(thoroughly || key.posed_by.is_some());
            if let Some(mesh) = part.mesh.take_if(|_| !stays) {
                self.arena.release(mesh.allocation);
            }
            stays
        });
    }
}
