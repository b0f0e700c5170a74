//! The order of drawing. Each level of each batch has one command, and commands that share a pipeline, a material and
//! a buffer lie together in a run, which one indirect call draws.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use wgpu::util::DrawIndexedIndirectArgs;

use super::instances::Instances;
use super::material_traits::{Route, Traits};
use super::materials::Materials;
use super::parts::{Part, Parts, Uploaded};
use crate::prepare::{Form, MOST_LEVELS, vertex};

/// A solid whose box is smaller than this across is not drawn.
const SMALLEST_PX: f32 = 0.25;

/// Everything that decides a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Variant {
    pub(crate) material: Traits,
    pub(crate) form: Form,
    pub(crate) is_rich: bool,
    pub(crate) is_mirrored: bool,
}

impl Variant {
    pub(crate) fn has_faces(&self) -> bool {
        self.form == Form::Triangles
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct DrawState {
    pub(crate) variant: Variant,
    pub(crate) material: u32,
    pub(crate) page: u32,
}

pub(crate) struct Run {
    pub(crate) state: DrawState,
    /// The position of its variant in [`Plan::variants`].
    pub(crate) variant: usize,
    pub(crate) commands: Range<u32>,
}

/// `Batch` in `cull.wgsl`. One with no levels is not drawn.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Batch {
    pub(crate) centre: Vec3,
    pub(crate) first_command: u32,
    pub(crate) half_size: Vec3,
    pub(crate) level_count: u32,
    pub(crate) errors: [f32; MOST_LEVELS],
    pub(crate) smallest_px: f32,
}

#[derive(Default)]
pub(crate) struct Plan {
    pub(crate) batches: Vec<Batch>,
    /// With no instances: culling fills those in.
    pub(crate) commands: Vec<DrawIndexedIndirectArgs>,
    pub(crate) run_of_command: Vec<u32>,
    pub(crate) runs: Vec<Run>,
    pub(crate) variants: Vec<Variant>,
    /// The rows that have to be drawn from back to front.
    pub(crate) sorted_rows: Vec<u32>,
    pub(crate) instances: u64,
    pub(crate) triangles: u64,
    pub(crate) coarsest_triangles: u64,
}

impl Plan {
    pub(super) fn new(instances: &Instances, parts: &Parts, materials: &Materials) -> Self {
        let mut plan = Self { batches: vec![Batch::zeroed(); instances.batches.limit()], ..Self::default() };
        let mut ready = Vec::new();
        for (number, key, &rows) in instances.batches.iter() {
            let (source, part) = (parts.slots.key(key.part), &parts.slots[key.part]);
            plan.instances += rows;
            plan.triangles += rows * source.triangles();
            let Some(mesh) = &part.mesh else { continue };
            plan.coarsest_triangles += rows * mesh.levels.last().map_or(0, |level| level.indices.len() as u64 / 3);
            let variant = Variant {
                material: materials.slots[key.material].traits,
                form: Form::of(&source.geometry),
                is_rich: vertex::is_rich(&source.geometry),
                is_mirrored: key.is_mirrored,
            };
            ready.push((DrawState { variant, material: key.material, page: mesh.allocation.page }, number, part, mesh));
        }
        ready.sort_by_key(|&(state, ..)| state);
        ready.into_iter().for_each(|(state, number, part, mesh)| plan.append(state, number, part, mesh));

        if plan.has_route(Route::Transmissive) || plan.has_route(Route::Blended) {
            let route = |batch| materials.slots[instances.batches.key(batch).material].traits.route;
            let is_sorted = |&index: &u32| {
                instances.rows[index as usize].batch().is_some_and(|batch| route(batch) > Route::Forward)
            };
            plan.sorted_rows = (0..instances.rows.len() as u32).filter(is_sorted).collect();
        }
        plan
    }

    fn append(&mut self, state: DrawState, number: u32, part: &Part, mesh: &Uploaded) {
        let first_command = self.commands.len() as u32;
        self.batches[number as usize] = Batch {
            centre: part.bounds.centre().as_vec3(),
            first_command,
            half_size: (part.bounds.size() * 0.5).as_vec3(),
            level_count: mesh.levels.len() as u32,
            errors: std::array::from_fn(|level| mesh.levels.get(level).map_or(0.0, |level| level.error)),
            // A point or a line keeps its width on screen however small it is.
            smallest_px: if state.variant.has_faces() { SMALLEST_PX } else { 0.0 },
        };
        self.commands.extend(mesh.levels.iter().map(|level| DrawIndexedIndirectArgs {
            index_count: level.indices.len() as u32,
            first_index: mesh.first_index + level.indices.start,
            base_vertex: mesh.base_vertex,
            ..Default::default()
        }));
        let commands = first_command..self.commands.len() as u32;
        if self.variants.last() != Some(&state.variant) {
            self.variants.push(state.variant);
        }
        match self.runs.last_mut().filter(|run| run.state == state) {
            Some(run) => run.commands.end = commands.end,
            None => self.runs.push(Run { state, variant: self.variants.len() - 1, commands }),
        }
        self.run_of_command.resize(self.commands.len(), self.runs.len() as u32 - 1);
    }

    pub(crate) fn has_route(&self, route: Route) -> bool {
        self.variants.iter().any(|variant| variant.material.route == route)
    }
}
