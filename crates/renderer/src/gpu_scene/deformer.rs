//! Skins and morphs meshes in a compute shader, straight into the arena, so that every pass draws them like any other.
//!
//! A frame sends only the joints' matrices and the morph weights, and one dispatch poses all the nodes that share a
//! mesh. On a software adapter plain code is faster, and the vertices are posed on the CPU instead.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use glam::Mat4;
use maquette_geom::Aabb;
use maquette_scene::{Geometry, NodeId, Scene};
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
    /// Scratch space for the joints' matrices, kept between frames to save allocating it.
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
        for &number in dirty {
            let key = parts.slots.key(number).clone();
            let part = &mut parts.slots[number];
            let (Some(node), Some(geometry), Some(mesh)) = (key.posed_by, &part.rest_geometry, &part.mesh) else {
                continue;
            };
            let page = parts.arena.buffer(mesh.allocation.page);
            let on_gpu = prefers_gpu && page.size() <= self.gpu.storage_capacity::<u8>() as u64;
            if on_gpu && part.rest_pose.is_none() {
                part.rest_pose = self.rest_pose(PartKey { posed_by: None, ..key }, geometry);
            }
            let start = mesh.allocation.bytes.start;
            if let Some(rest) = part.rest_pose.as_ref().filter(|_| on_gpu && batch.has_room(&self.gpu)) {
                part.bounds = batch.add(scene, node, rest, mesh.allocation.page, start);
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

    fn rest_pose(&mut self, key: PartKey, geometry: &Geometry) -> Option<Arc<RestPose>> {
        let shared = self.rest_poses.entry(key).or_default();
        let rest = shared.upgrade().or_else(|| RestPose::new(&self.gpu, geometry).map(Arc::new))?;
        *shared = Arc::downgrade(&rest);
        Some(rest)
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

    /// Adds a node's pose, to be written at `start` in a page. Returns a box round the posed vertices.
    fn add(&mut self, scene: &Scene, node: NodeId, rest: &Arc<RestPose>, page: u32, start: u64) -> Aabb {
        let weights = scene.morph_weights(node);
        let (joints, unweighted) = scene.skinning_matrices(node);
        let bounds = rest.bounds(weights, &joints, &unweighted);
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
        bounds
    }
}
