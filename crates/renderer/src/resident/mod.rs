//! The scene as it lives on the GPU. It catches up from the scene's revision, at a cost that follows what changed.
//!
//! A node has rows; a row belongs to a batch; a batch is one part of a mesh with one material.

mod arena;
mod catch_up;
mod instances;
mod marks;
mod material_traits;
mod material_uniform;
mod materials;
mod parts;
mod plan;
mod row;
mod slots;
mod textures;

use std::collections::BTreeMap;

use glam::DAffine3;
use maquette_geom::Aabb;
use maquette_scene::{Asset, Light, NodeId, Revision};

pub(crate) use catch_up::Patience;
pub(crate) use marks::Marks;
pub(crate) use material_traits::Route;
pub(crate) use plan::{Batch, DrawState, Plan, Run, Variant};
pub(crate) use row::{Row, split_position};

use crate::Gpu;
use crate::gpu::{GrowingBuffer, Layout};
use crate::prepare::{Jobs, PreparedMesh, Urgency};
use instances::Instances;
use materials::Materials;
use parts::{PartKey, Parts};
use slots::Shared;
use textures::TextureKey;

enum Arrival {
    Mesh(PartKey, PreparedMesh),
    Texture(Result<wgpu::TextureView, String>, TextureKey),
}

type Work = Jobs<Arrival>;

/// Where what casts shadows has changed.
#[derive(Clone, Copy)]
pub(crate) enum Disturbance {
    Within(Aabb),
    Everywhere,
}

pub(crate) struct Resident {
    gpu: Gpu,
    revision: Revision,
    /// Each of the scene's assets and its chosen variant, when last seen.
    assets: Vec<(Shared<Asset>, Option<u32>)>,
    instances: Instances,
    parts: Parts,
    materials: Materials,
    work: Work,
    /// Rows written since `bounds` was last measured; in between it only grows.
    rows_since_measured: usize,
    /// Whether parts were last asked for in a heavy scene, and with time to spare.
    requested: (bool, bool),
    pub(crate) plan: Plan,
    pub(crate) batch_buffer: GrowingBuffer,
    pub(crate) command_buffer: GrowingBuffer,
    /// The visible nodes that have a light, with it and their world matrix.
    pub(crate) lights: BTreeMap<NodeId, (Light, DAffine3)>,
    /// Holds everything that is drawn.
    pub(crate) bounds: Aabb,
    /// Since the shadows last caught up.
    pub(crate) disturbance: Disturbance,
    /// Counts the times that nodes came, went or changed parent.
    pub(crate) hierarchy_revision: u64,
    /// By the last catching up.
    pub(crate) rows_written: u64,
    pub(crate) bytes_written: u64,
}

impl Resident {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            revision: Revision::default(),
            assets: Vec::new(),
            instances: Instances::new(gpu),
            parts: Parts::new(gpu),
            materials: Materials::new(gpu),
            work: Work::new(),
            rows_since_measured: 0,
            requested: (false, false),
            plan: Plan::default(),
            batch_buffer: GrowingBuffer::new(gpu, "batches", wgpu::BufferUsages::STORAGE),
            command_buffer: GrowingBuffer::new(gpu, "empty commands", wgpu::BufferUsages::COPY_SRC),
            lights: BTreeMap::new(),
            bounds: Aabb::EMPTY,
            disturbance: Disturbance::Everywhere,
            hierarchy_revision: 0,
            rows_written: 0,
            bytes_written: 0,
        }
    }

    pub(crate) fn rows(&self) -> &[Row] {
        &self.instances.rows
    }

    pub(crate) fn row_buffer(&self) -> &wgpu::Buffer {
        self.instances.rows.buffer()
    }

    pub(crate) fn bounds_of(&self, rows: impl IntoIterator<Item = u32>) -> Aabb {
        let bounds = |index: u32| self.instances.bounds_of(&self.rows()[index as usize], &self.parts);
        rows.into_iter().map(bounds).fold(Aabb::EMPTY, Aabb::union)
    }

    pub(crate) fn material_layout(&self) -> &Layout {
        &self.materials.layout
    }

    /// Binds the material and the mesh buffer of `state`, unless `previous` had the same.
    pub(crate) fn bind(&self, pass: &mut wgpu::RenderPass, state: &DrawState, previous: Option<&DrawState>) {
        if previous.is_none_or(|previous| previous.material != state.material) {
            pass.set_bind_group(1, self.materials.slots[state.material].group.as_ref(), &[]);
        }
        if previous.is_none_or(|previous| previous.page != state.page) {
            let buffer = self.parts.arena.buffer(state.page);
            pass.set_vertex_buffer(1, buffer.slice(..));
            pass.set_index_buffer(buffer.slice(..), wgpu::IndexFormat::Uint32);
        }
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.work.pending(Urgency::Needed) == 0
    }

    pub(crate) fn pending_jobs(&self) -> u64 {
        self.work.pending(Urgency::Needed) + self.work.pending(Urgency::Optional)
    }

    pub(crate) fn size_in_bytes(&self) -> u64 {
        self.parts.arena.size_in_bytes() + self.materials.textures.bytes + self.row_buffer().size()
    }
}
