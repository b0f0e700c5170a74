//! The order of drawing. Each level of each batch has one command, and commands that share a pipeline, a material and
//! a buffer lie together in a run, which one indirect call draws.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use maquette_geom::Shading;
use wgpu::util::DrawIndexedIndirectArgs;

use super::instances::InstanceTable;
use super::material_features::{MaterialFeatures, RenderQueue, is_glossy};
use super::materials::MaterialTable;
use super::parts::{DrawPart, DrawParts, GpuMesh};
use crate::prepare::{DrawMode, MAX_LODS, vertex};

/// A solid whose box is smaller than this across is not drawn.
const MIN_SIZE_PX: f32 = 0.25;

/// Everything that decides a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PipelineVariant {
    pub(crate) material: MaterialFeatures,
    pub(crate) mode: DrawMode,
    pub(crate) is_rich: bool,
    pub(crate) is_mirrored: bool,
}

impl PipelineVariant {
    pub(crate) fn has_faces(&self) -> bool {
        self.mode == DrawMode::Triangles
    }
}

/// Everything that must be bound for a draw.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DrawState {
    pub(crate) variant: PipelineVariant,
    pub(crate) material: u32,
    pub(crate) page: u32,
}

/// Consecutive commands with the same state.
pub(crate) struct DrawRun {
    pub(crate) state: DrawState,
    /// The position of its variant in [`DrawPlan::variants`].
    pub(crate) variant: usize,
    pub(crate) commands: Range<u32>,
}

/// `Batch` in `cull.wesl`. One with no levels is not drawn.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct DrawBatch {
    pub(crate) centre: Vec3,
    pub(crate) first_command: u32,
    pub(crate) half_size: Vec3,
    pub(crate) lod_count: u32,
    pub(crate) errors: [f32; MAX_LODS],
    pub(crate) min_size_px: f32,
}

/// The draw commands of the whole scene in one shading mode.
#[derive(Default)]
pub(crate) struct DrawPlan {
    pub(crate) batches: Vec<DrawBatch>,
    /// The commands, with no instances: culling fills those in.
    pub(crate) commands: Vec<DrawIndexedIndirectArgs>,
    pub(crate) run_of_command: Vec<u32>,
    pub(crate) runs: Vec<DrawRun>,
    pub(crate) variants: Vec<PipelineVariant>,
    /// The rows that have to be drawn from back to front.
    pub(crate) sorted_rows: Vec<u32>,
    /// Whether any opaque material is smooth enough for screen-space reflections.
    pub(crate) has_glossy_surfaces: bool,
    /// The triangles of all rows at their coarsest LOD.
    pub(crate) coarsest_triangles: u64,
}

impl DrawPlan {
    pub(super) fn new(
        instances: &InstanceTable,
        parts: &DrawParts,
        materials: &MaterialTable,
        shading: Shading,
    ) -> Self {
        let mut plan = Self { batches: vec![DrawBatch::zeroed(); instances.batches.limit()], ..Self::default() };
        let features = |material: u32| materials.slots[material].shaded[&shading].features;
        let mut ready = Vec::new();
        for (number, key, &rows) in instances.batches.iter() {
            let source = parts.slots.key(key.part);
            let part = &parts.slots[key.part];

            let Some(mesh) = &part.mesh else { continue };
            plan.coarsest_triangles += rows * mesh.lods.last().map_or(0, |lod| lod.indices.len() as u64 / 3);
            plan.has_glossy_surfaces |= is_glossy(&materials.slots[key.material].shaded[&shading].values);
            let variant = PipelineVariant {
                material: features(key.material),
                mode: DrawMode::of(&source.geometry),
                is_rich: vertex::is_rich(&source.geometry),
                is_mirrored: key.is_mirrored,
            };
            ready.push((DrawState { variant, material: key.material, page: mesh.allocation.page }, number, part, mesh));
        }
        ready.sort_by_key(|&(state, ..)| state);
        ready.into_iter().for_each(|(state, number, part, mesh)| plan.append(state, number, part, mesh));

        if plan.has_queue(RenderQueue::Transmissive) || plan.has_queue(RenderQueue::Blended) {
            let queue = |batch| features(instances.batches.key(batch).material).queue;
            let is_sorted = |&index: &u32| {
                instances.rows[index as usize].batch().is_some_and(|batch| queue(batch) > RenderQueue::Forward)
            };
            plan.sorted_rows = (0..instances.rows.len() as u32).filter(is_sorted).collect();
        }
        plan
    }

    fn append(&mut self, state: DrawState, number: u32, part: &DrawPart, mesh: &GpuMesh) {
        let first_command = self.commands.len() as u32;
        self.batches[number as usize] = DrawBatch {
            centre: part.bounds.centre().as_vec3(),
            first_command,
            half_size: (part.bounds.size() * 0.5).as_vec3(),
            lod_count: mesh.lods.len() as u32,
            errors: std::array::from_fn(|lod| mesh.lods.get(lod).map_or(0.0, |lod| lod.error)),
            // A point or a line keeps its width on screen however small it is.
            min_size_px: if state.variant.has_faces() { MIN_SIZE_PX } else { 0.0 },
        };
        self.commands.extend(mesh.lods.iter().map(|lod| DrawIndexedIndirectArgs {
            index_count: lod.indices.len() as u32,
            first_index: mesh.first_index + lod.indices.start,
            base_vertex: mesh.base_vertex,
            ..Default::default()
        }));
        let commands = first_command..self.commands.len() as u32;
        if self.variants.last() != Some(&state.variant) {
            self.variants.push(state.variant);
        }
        match self.runs.last_mut().filter(|run| run.state == state) {
            Some(run) => run.commands.end = commands.end,
            None => self.runs.push(DrawRun { state, variant: self.variants.len() - 1, commands }),
        }
        self.run_of_command.resize(self.commands.len(), self.runs.len() as u32 - 1);
    }

    pub(crate) fn has_queue(&self, queue: RenderQueue) -> bool {
        self.variants.iter().any(|variant| variant.material.queue == queue)
    }
}
