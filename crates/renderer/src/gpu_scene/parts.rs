//! Meshes on the GPU. A large geometry is cut into parts, which keeps each within the device's limits, lets them be
//! prepared in parallel and uploaded over several frames, and gives each its own culling and level of detail.

use std::ops::Range;
use std::sync::Arc;

use maquette_geom::Aabb;
use maquette_scene::{Geometry, NodeId, Topology};

use super::arena::{Allocation, Arena};
use super::rest_pose::RestPose;
use super::slab::{ByAddress, KeyedSlab};
use super::{JobQueue, JobResult};
use crate::Gpu;
use crate::prepare::{DrawMode, JobPriority, Lod, MeshRequest, PreparedMesh, can_simplify, vertex};

const MAX_INDICES: u64 = 3 << 17;
/// The most indices that are kept in parts that nothing draws.
const MAX_UNUSED_INDICES: usize = 6_000_000;
/// From this many instances on, the first picture waits for LODs. Simplifying a triangle takes about as long as drawing
/// it this many times in software.
const MIN_INSTANCES_TO_AWAIT_LODS: u64 = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct PartKey {
    pub(crate) geometry: ByAddress<Geometry>,
    pub(crate) indices: Range<usize>,
    /// The texture coordinates to make tangents from.
    pub(crate) tangent_uvs: Option<usize>,
    /// The node that skins or morphs it. Such a node has vertices of its own.
    pub(crate) posed_by: Option<NodeId>,
}

impl PartKey {
    pub(crate) fn triangles(&self) -> u64 {
        if self.geometry.topology == Topology::Triangles { self.indices.len() as u64 / 3 } else { 0 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RequestedDetail {
    Nothing,
    FullDetail,
    AllLods,
}

/// A piece of a geometry that is culled and drawn as one.
pub(super) struct DrawPart {
    pub(super) bounds: Aabb,
    pub(super) instances: u64,
    pub(super) mesh: Option<GpuMesh>,
    requested: RequestedDetail,
    /// The vertices as they were packed, if a node skins or morphs them.
    pub(super) rest_geometry: Option<Arc<Geometry>>,
    /// The rest pose on the GPU, once the part has been posed there.
    pub(super) rest_pose: Option<Arc<RestPose>>,
}

/// Where a part lies in the arena.
pub(super) struct GpuMesh {
    pub(super) allocation: Allocation,
    pub(super) base_vertex: i32,
    pub(super) first_index: u32,
    pub(super) lods: Vec<Lod>,
}

pub(super) struct DrawParts {
    pub(super) slots: KeyedSlab<PartKey, DrawPart>,
    pub(super) arena: Arena,
    indices_per_part: usize,
    /// The bytes uploaded since this was last taken.
    pub(super) bytes_written: u64,
}

impl DrawParts {
    pub(super) fn new(gpu: &Gpu) -> Self {
        // At worst each index has a rich vertex to itself, and its like in the coarser levels.
        let fitting = Arena::largest_allocation(gpu) / (vertex::RICH_BYTES + 8);
        let indices_per_part = (fitting.min(MAX_INDICES) / 6 * 6) as usize;
        Self { slots: KeyedSlab::default(), arena: Arena::default(), indices_per_part, bytes_written: 0 }
    }

    /// The indices of each of a geometry's parts.
    pub(super) fn cut(&self, geometry: &Geometry) -> impl ExactSizeIterator<Item = Range<usize>> + use<> {
        let count = geometry.indices.len();
        let step = self.indices_per_part / if DrawMode::of(geometry) == DrawMode::Squares { 6 } else { 1 };
        (0..count).step_by(step).map(move |start| start..(start + step).min(count))
    }

    /// The number of a part, which is added if it is new. `bounds` stands in until the part has been prepared.
    pub(super) fn find_or_add(&mut self, key: PartKey, bounds: Aabb) -> u32 {
        self.slots.find_or_add(key, |_| DrawPart {
            bounds,
            instances: 0,
            mesh: None,
            requested: RequestedDetail::Nothing,
            rest_geometry: None,
            rest_pose: None,
        })
    }

    /// Starts on the parts that are missing, and on levels of detail if the scene `is_heavy`. Those of a much repeated
    /// part are needed even for the first picture; the others wait until the renderer `is_idle`.
    pub(super) fn request(&mut self, jobs: &mut JobQueue, is_heavy: bool, is_idle: bool) {
        for (key, part) in self.slots.iter_mut().filter(|(_, part)| part.instances > 0) {
            let with_lods = is_heavy
                && key.posed_by.is_none()
                && can_simplify(key.triangles())
                && (part.instances >= MIN_INSTANCES_TO_AWAIT_LODS || (is_idle && part.mesh.is_some()));
            let wanted = if with_lods { RequestedDetail::AllLods } else { RequestedDetail::FullDetail };
            if part.requested < wanted {
                part.requested = wanted;
                let priority = if part.mesh.is_some() { JobPriority::Optional } else { JobPriority::Needed };
                let key = key.clone();
                let geometry = key.geometry.0.clone();
                let request =
                    MeshRequest { geometry, indices: key.indices.clone(), tangent_uvs: key.tangent_uvs, with_lods };
                jobs.start(priority, move || JobResult::Mesh(key, request.prepare()));
            }
        }
    }

    /// Lets whatever was being prepared be asked for again.
    pub(super) fn forget_requests(&mut self) {
        for (_, part) in self.slots.iter_mut() {
            part.requested = match &part.mesh {
                None => RequestedDetail::Nothing,
                Some(mesh) if mesh.lods.len() == 1 => RequestedDetail::FullDetail,
                Some(_) => RequestedDetail::AllLods,
            };
        }
    }

    /// Copies a prepared part into the arena. Returns whether there was room.
    pub(super) fn upload(&mut self, gpu: &Gpu, number: u32, prepared: PreparedMesh) -> bool {
        if self.slots[number].mesh.as_ref().is_some_and(|mesh| mesh.lods.len() >= prepared.lods.len()) {
            return true;
        }
        let vertices = bytemuck::cast_slice(&prepared.vertices);
        let indices = bytemuck::cast_slice(&prepared.indices);
        let Some(allocation) = self.arena.allocate(gpu, (vertices.len() + indices.len()) as u64) else { return false };
        let start = allocation.bytes.start;
        let buffer = self.arena.buffer(allocation.page);
        let index_start = start + vertices.len() as u64;
        gpu.queue.write_buffer(buffer, start, vertices);
        gpu.queue.write_buffer(buffer, index_start, indices);
        self.bytes_written += (vertices.len() + indices.len()) as u64;

        let base_vertex = (start / vertex::stride(&prepared.geometry)) as i32;
        let mesh = GpuMesh { allocation, base_vertex, first_index: (index_start / 4) as u32, lods: prepared.lods };
        let is_posed = self.slots.key(number).posed_by.is_some();
        let part = &mut self.slots[number];
        part.bounds = prepared.bounds;
        part.rest_geometry = is_posed.then_some(prepared.geometry);
        if let Some(old) = part.mesh.replace(mesh) {
            self.arena.release(old.allocation);
        }
        true
    }

    /// Frees the parts that nothing draws. Unless `thoroughly`, shared ones stay, ready for an undo or an unhide,
    /// as long as they are few: a slider that remakes a mesh leaves a copy behind at every step.
    pub(super) fn sweep(&mut self, thoroughly: bool) {
        let unused = self.slots.iter().filter(|(_, _, part)| part.instances == 0);
        let unused_indices: usize = unused.map(|(_, key, _)| key.indices.len()).sum();
        let thoroughly = thoroughly || unused_indices > MAX_UNUSED_INDICES;
        self.slots.retain(|_, key, part| {
            let stays = part.instances > 0 || !(thoroughly || key.posed_by.is_some());
            if let Some(mesh) = part.mesh.take_if(|_| !stays) {
                self.arena.release(mesh.allocation);
            }
            stays
        });
    }
}
