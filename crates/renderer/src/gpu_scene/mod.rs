//! The scene as it lives on the GPU, shared by all views. It syncs from the scene's revision, at a cost that follows
//! what changed.
//!
//! A node has instance rows; a row belongs to a batch; a batch is one part of a mesh with one material.

mod arena;
mod bulk_rows;
mod chunk_rows;
mod contents;
mod deformer;
mod draw_tables;
mod ground;
mod history;
mod instances;
mod material_features;
mod material_uniform;
mod materials;
mod outline_ids;
mod parts;
mod plan;
mod rest_pose;
mod row;
mod slab;
mod sync;
mod textures;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DAffine3;
use maquette_geom::{Aabb, Shading};
use maquette_scene::{Asset, Light, NodeId, Revision};

pub(crate) use draw_tables::{DrawTables, ShadingLease};
pub(crate) use history::ShadowDirtyRegion;
pub(crate) use material_features::{MaterialFeatures, RenderQueue};
pub(crate) use material_uniform::{MaterialValues, uv_from_set};
pub(crate) use outline_ids::OutlineIds;
pub(crate) use parts::PartKey;
pub(crate) use plan::{DrawBatch, DrawPlan, DrawRun, DrawState, PipelineVariant};
pub(crate) use row::{InstanceRow, split_position};
pub(crate) use sync::WaitMode;
pub(crate) use textures::is_srgb;

use crate::Gpu;
use crate::gpu::BindLayout;
use crate::prepare::{JobPriority, Jobs, PreparedMesh};
use deformer::Deformer;
use ground::GroundLevel;
use history::ChangeHistory;
use instances::InstanceTable;
use materials::MaterialTable;
use parts::DrawParts;
use slab::ByAddress;
use textures::TextureKey;

/// What a background job hands back.
enum JobResult {
    Mesh(PartKey, PreparedMesh),
    Texture(Result<wgpu::TextureView, String>, TextureKey),
}

type JobQueue = Jobs<JobResult>;

/// Running totals of what has been sent to the GPU.
#[derive(Clone, Copy, Default)]
pub(crate) struct UploadTotals {
    pub(crate) rows: u64,
    pub(crate) bytes: u64,
}

/// The meshes, materials, instances and lights of one scene.
pub(crate) struct GpuScene {
    gpu: Gpu,
    revision: Revision,
    /// Each of the scene's assets and its chosen variant, as of the last sync.
    assets: Vec<(ByAddress<Asset>, Option<u32>)>,
    instances: InstanceTable,
    parts: DrawParts,
    deformer: Deformer,
    materials: MaterialTable,
    /// The tables of each shading mode that a view shows.
    draw_tables: Vec<DrawTables>,
    jobs: JobQueue,
    /// The rows written since `bounds` was last measured. In between it only grows.
    rows_since_measured: usize,
    /// Whether the scene was heavy, and whether it was idle, when parts were last requested.
    requested: (bool, bool),
    /// The number of rows in use.
    pub(crate) instance_count: u64,
    /// The triangles of those rows at full detail.
    pub(crate) triangle_count: u64,
    /// The visible nodes that have a light, with it and their world matrix.
    pub(crate) lights: BTreeMap<NodeId, (Light, DAffine3)>,
    /// A world box that holds everything that is drawn.
    pub(crate) bounds: Aabb,
    /// The scene's section box.
    pub(crate) section: Option<Aabb>,
    pub(crate) ground: GroundLevel,
    pub(crate) history: ChangeHistory,
    /// Counts the times that nodes came, went or changed parent.
    pub(crate) hierarchy_revision: u64,
    pub(crate) uploaded: UploadTotals,
}

impl GpuScene {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            revision: Revision::default(),
            assets: Vec::new(),
            instances: InstanceTable::new(gpu),
            parts: DrawParts::new(gpu),
            deformer: Deformer::new(gpu),
            materials: MaterialTable::new(gpu),
            draw_tables: Vec::new(),
            jobs: JobQueue::new(),
            rows_since_measured: 0,
            requested: (false, false),
            instance_count: 0,
            triangle_count: 0,
            lights: BTreeMap::new(),
            bounds: Aabb::EMPTY,
            section: None,
            ground: GroundLevel::default(),
            history: ChangeHistory::default(),
            hierarchy_revision: 0,
            uploaded: UploadTotals::default(),
        }
    }

    /// Keeps the scene ready for a shading mode, from the next sync until the lease is dropped.
    pub(crate) fn lease(&mut self, shading: Shading) -> ShadingLease {
        if let Some(tables) = self.draw_tables(shading) {
            return tables.shading.clone();
        }
        let lease = Arc::new(shading);
        self.draw_tables.push(DrawTables::new(&self.gpu, lease.clone()));
        lease
    }

    /// The tables of a shading mode, if it is leased.
    pub(crate) fn draw_tables(&self, shading: Shading) -> Option<&DrawTables> {
        self.draw_tables.iter().find(|tables| *tables.shading == shading)
    }

    pub(crate) fn rows(&self) -> &[InstanceRow] {
        &self.instances.rows
    }

    pub(crate) fn row_buffer(&self) -> &wgpu::Buffer {
        self.instances.rows.buffer()
    }

    /// The world box round some rows.
    pub(crate) fn bounds_of(&self, rows: impl IntoIterator<Item = u32>) -> Aabb {
        let bounds = |index: u32| self.instances.bounds_of(&self.rows()[index as usize], &self.parts);
        rows.into_iter().map(bounds).fold(Aabb::EMPTY, Aabb::union)
    }

    pub(crate) fn material_layout(&self) -> &BindLayout {
        &self.materials.layout
    }

    /// Binds the material and the mesh buffer of `state`, unless `previous` had the same.
    pub(crate) fn bind(
        &self,
        pass: &mut wgpu::RenderPass,
        shading: Shading,
        state: &DrawState,
        previous: Option<&DrawState>,
    ) {
        if previous.is_none_or(|previous| previous.material != state.material) {
            pass.set_bind_group(1, self.materials.slots[state.material].shaded[&shading].group.as_ref(), &[]);
        }
        if previous.is_none_or(|previous| previous.page != state.page) {
            let buffer = self.parts.arena.buffer(state.page);
            pass.set_vertex_buffer(1, buffer.slice(..));
            pass.set_index_buffer(buffer.slice(..), wgpu::IndexFormat::Uint32);
        }
    }

    /// Whether every mesh and texture that the picture needs has arrived.
    pub(crate) fn is_complete(&self) -> bool {
        self.jobs.pending(JobPriority::Needed) == 0
    }

    pub(crate) fn pending_jobs(&self) -> u64 {
        self.jobs.pending(JobPriority::Needed) + self.jobs.pending(JobPriority::Optional)
    }

    pub(crate) fn size_in_bytes(&self) -> u64 {
        self.parts.arena.size_in_bytes() + self.materials.textures.bytes + self.row_buffer().size()
    }
}
