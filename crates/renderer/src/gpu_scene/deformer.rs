//! Skins and morphs meshes in a compute shader, straight into the arena, so that every pass draws them like any other.
//!
//! A frame sends only the joints' matrices and the morph weights, and one dispatch poses all the nodes that share a
//! mesh. On a software adapter plain code is faster, and the vertices are posed on the CPU instead.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Weak};

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use glam::Mat4;
use maquette_geom::Aabb;
use maquette_scene::{NodeId, Scene};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use wgpu::BufferUsages;

use super::parts::{DrawParts, PartKey};
use super::rest_pose::{Morph, RestPose};
use crate::Gpu;
use crate::gpu::{BindLayout, BindingKind, GrowingBuffer, Program, Shader};
use crate::prepare::vertex;

/// `deform.wesl` has the same number.
const WORKGROUP: u32 = 64;
/// The most poses of one dispatch, which every adapter allows.
const MAX_POSES: usize = 65_535;
/// Fewer poses than this take less time than waking another thread.
const POSES_PER_TASK: usize = 64;

/// Threads of its own, since a frame must not wait behind background work.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| ThreadPoolBuilder::new().build().ok());

/// A part's skinning matrices, and the box round its posed vertices.
struct SkinnedPose {
    joints: Vec<Mat4>,
    unweighted: Mat4,
    bounds: Aabb,
}

impl SkinnedPose {
    fn new(scene: &Scene, node: NodeId, rest: &RestPose) -> Self {
        let (joints, unweighted) = scene.skinning_matrices(node);
        Self { bounds: rest.bounds(scene.morph_weights(node), &joints, &unweighted), joints, unweighted }
    }
}

/// `Pose` in `deform.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct PoseRow {
    first_word: u32,
    first_matrix: u32,
    joint_count: u32,
    first_morph: u32,
    morph_count: u32,
}

/// The poses that one dispatch can write.
struct PoseGroup {
    rest: Arc<RestPose>,
    poses: Vec<PoseRow>,
}

/// The poses of one frame.
#[derive(Default)]
struct PoseBatch {
    matrices: Vec<Mat4>,
    morphs: Vec<Morph>,
    /// The poses that share a rest pose and a page of the arena, by that page and the rest pose's address.
    groups: BTreeMap<(u32, *const RestPose), PoseGroup>,
}

pub(super) struct Deformer {
    gpu: Gpu,
    program: Program,
    layout: BindLayout,
    /// The rest poses that parts hold, by their key without a node.
    rest_poses: HashMap<PartKey, Weak<RestPose>>,
    /// Kept between frames only for its memory.
    matrices: Vec<Mat4>,
    matrix_buffer: GrowingBuffer,
}

impl Deformer {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let bindings =
            [&[BindingKind::Uniform][..], &[BindingKind::Storage; 4], &[BindingKind::WritableStorage]].concat();
        let layout = BindLayout::new(gpu, "deform", &bindings);
        let program = Program::new(gpu, Shader::DEFORM, &[&layout]);
        let matrix_buffer = GrowingBuffer::new(gpu, "joint matrices", BufferUsages::STORAGE);
        Self { gpu: gpu.clone(), program, layout, rest_poses: HashMap::default(), matrices: Vec::new(), matrix_buffer }
    }

    /// Forgets the meshes that no part shows any more.
    pub(super) fn sweep(&mut self) {
        self.rest_poses.retain(|_, rest| rest.strong_count() > 0);
    }

    /// Rewrites the vertices and bounds of the `dirty` parts for the scene's present pose.
    pub(super) fn pose(&mut self, scene: &Scene, parts: &mut DrawParts, dirty: &[u32], prefers_gpu: bool) {
        let mut batch = PoseBatch { matrices: std::mem::take(&mut self.matrices), ..PoseBatch::default() };
        batch.matrices.clear();
        if prefers_gpu {
            dirty.iter().for_each(|&number| self.give_rest_pose(parts, number));
        }
        let skinned_pose = |&number: &u32| {
            let rest = parts.slots[number].rest_pose.as_ref().filter(|_| prefers_gpu)?;
            Some(SkinnedPose::new(scene, parts.slots.key(number).posed_by?, rest))
        };
        let poses: Vec<_> = match (dirty.len() >= 2 * POSES_PER_TASK).then(|| POOL.as_ref()).flatten() {
            Some(pool) => pool.install(|| dirty.par_iter().with_min_len(POSES_PER_TASK).map(skinned_pose).collect()),
            None => dirty.iter().map(skinned_pose).collect(),
        };
        for (&number, pose) in dirty.iter().zip(poses) {
            let posed_by = parts.slots.key(number).posed_by;
            let part = &mut parts.slots[number];
            let (Some(node), Some(geometry), Some(mesh)) = (posed_by, &part.rest_geometry, &part.mesh) else {
                continue;
            };
            let page = parts.arena.buffer(mesh.allocation.page);
            let fits = page.size() <= self.gpu.storage_capacity::<u8>() as u64 && batch.has_room(&self.gpu);
            let start = mesh.allocation.bytes.start;
            if let Some((rest, pose)) = part.rest_pose.as_ref().zip(pose).filter(|_| fits) {
                part.bounds = pose.bounds;
                batch.add(pose, scene.morph_weights(node), rest, mesh.allocation.page, start);
            } else {
                let deformed = scene.deform(node, geometry);
                let posed = deformed.as_ref().unwrap_or(geometry);
                let vertices = vertex::pack(posed, geometry);
                self.gpu.queue.write_buffer(page, start, bytemuck::cast_slice(&vertices));
                parts.bytes_written += size_of_val(&*vertices) as u64;
                part.bounds = posed.bounds();
            }
        }
        if !batch.groups.is_empty() {
            parts.bytes_written += (size_of_val(&*batch.matrices) + size_of_val(&*batch.morphs)) as u64;
            self.matrix_buffer.replace(&self.gpu, &batch.matrices);
            self.dispatch(&batch, parts);
        }
        self.matrices = batch.matrices;
    }

    /// Gives a prepared part the rest pose that all nodes with its mesh share, if the device has room.
    fn give_rest_pose(&mut self, parts: &mut DrawParts, number: u32) {
        let part = &parts.slots[number];
        let Some(geometry) = part.rest_geometry.as_ref().filter(|_| part.rest_pose.is_none()) else { return };
        let shared = self.rest_poses.entry(PartKey { posed_by: None, ..parts.slots.key(number).clone() }).or_default();
        let Some(rest) = shared.upgrade().or_else(|| RestPose::new(&self.gpu, geometry).map(Arc::new)) else { return };
        *shared = Arc::downgrade(&rest);
        parts.slots[number].rest_pose = Some(rest);
    }

    fn dispatch(&self, batch: &PoseBatch, parts: &DrawParts) {
        let gpu = &self.gpu;
        let rows: Vec<PoseRow> = batch.groups.values().flat_map(|group| &group.poses).copied().collect();
        let poses = gpu.buffer_of("poses", BufferUsages::STORAGE, &rows);
        let matrices = &self.matrix_buffer.raw;
        let morphs = gpu.buffer_of("morph weights", BufferUsages::STORAGE, &batch.morphs);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.program.compute("deform", &[]));
        let mut first_pose = 0;
        for (&(page, _), PoseGroup { rest, poses: group }) in &batch.groups {
            for chunk in group.chunks(MAX_POSES) {
                let mut streams = rest.streams;
                streams.first_pose = first_pose;
                let uniform = gpu.uniform(&streams);
                let group =
                    self.layout.bind(&[&uniform, &rest.buffer, &poses, matrices, &morphs, parts.arena.buffer(page)]);
                pass.set_bind_group(0, &group, &[]);
                pass.dispatch_workgroups(streams.vertex_count.div_ceil(WORKGROUP), chunk.len() as u32, 1);
                first_pose += chunk.len() as u32;
            }
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}

impl PoseBatch {
    /// Whether another pose is sure to fit in the device's storage buffers. None can take more than half of one.
    fn has_room(&self, gpu: &Gpu) -> bool {
        size_of_val(&*self.matrices).max(size_of_val(&*self.morphs)) < gpu.storage_capacity::<u8>() / 2
    }

    /// Adds a pose, to be written at `start` in a page.
    fn add(&mut self, pose: SkinnedPose, weights: &[f32], rest: &Arc<RestPose>, page: u32, start: u64) {
        let SkinnedPose { joints, unweighted, .. } = pose;
        let first_morph = self.morphs.len() as u32;
        self.morphs.extend(rest.morphs(weights));
        let pose = PoseRow {
            first_word: (start / 4) as u32,
            first_matrix: self.matrices.len() as u32,
            joint_count: joints.len() as u32,
            first_morph,
            morph_count: self.morphs.len() as u32 - first_morph,
        };
        self.matrices.extend(joints);
        self.matrices.push(unweighted);
        self.groups
            .entry((page, Arc::as_ptr(rest)))
            .or_insert_with(|| PoseGroup { rest: rest.clone(), poses: Vec::new() })
            .poses
            .push(pose);
    }
}
