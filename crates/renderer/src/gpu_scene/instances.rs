//! The rows of every visible node. A node keeps its range of the table for good, so moving it writes only there.

use std::ops::Range;

use glam::DAffine3;
use maquette_geom::Aabb;
use maquette_scene::{NodeId, Scene, Topology};

use super::chunk_rows::ChunkRows;
use super::materials::{MaterialKey, MaterialTable};
use super::parts::{DrawParts, PartKey};
use super::row::InstanceRow;
use super::slab::{ByAddress, KeyedSlab};
use crate::Gpu;
use crate::gpu::MirroredBuffer;
use crate::prepare::vertex::has_tangents;

/// Rows that can be drawn by one command.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BatchKey {
    pub(super) part: u32,
    pub(super) material: u32,
    pub(super) is_mirrored: bool,
}

/// A part of a node's mesh, with its material.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct DrawnPart {
    pub(super) part: u32,
    pub(super) material: u32,
}

/// The instance rows of all nodes, and the batches that they fall into.
pub(super) struct InstanceTable {
    pub(super) rows: MirroredBuffer<InstanceRow>,
    /// How many rows each batch has.
    pub(super) batches: KeyedSlab<BatchKey, u64>,
    /// The rows of each node, by node index.
    pub(super) row_ranges: Vec<Range<u32>>,
    pub(super) chunks: ChunkRows,
    /// Scratch space for [`InstanceTable::place`], kept between calls to save allocating it.
    drawn: Vec<DrawnPart>,
    pub(super) capacity: usize,
    /// Whether any row has joined or left a batch since this was last cleared.
    pub(super) batches_changed: bool,
    /// Whether a node was left out for want of room.
    pub(super) overflowed: bool,
    /// The world box round the old and new places of the rows changed since this was last taken.
    pub(super) dirty_bounds: Aabb,
    /// The skinned and morphed parts that may be out of date.
    pub(super) dirty_poses: Vec<u32>,
}

impl InstanceTable {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let one_dispatch = gpu.device.limits().max_compute_workgroups_per_dimension as usize * crate::cull::WORKGROUP;
        Self {
            rows: MirroredBuffer::new(gpu, "rows"),
            batches: KeyedSlab::default(),
            row_ranges: Vec::new(),
            chunks: ChunkRows::default(),
            drawn: Vec::new(),
            capacity: gpu.storage_capacity::<InstanceRow>().min(one_dispatch).min(1 << 24),
            batches_changed: false,
            overflowed: false,
            dirty_bounds: Aabb::EMPTY,
            dirty_poses: Vec::new(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.rows.resize(0, InstanceRow::UNUSED);
        self.batches = KeyedSlab::default();
        self.row_ranges.clear();
        self.chunks = ChunkRows::default();
        self.batches_changed = true;
    }

    pub(super) fn rows_of(&self, id: NodeId) -> impl Iterator<Item = u32> + Clone + '_ {
        self.own_rows(id).chain(self.chunks.rows_of(id))
    }

    /// The rows of a node without GPU instances.
    fn own_rows(&self, id: NodeId) -> Range<u32> {
        self.row_ranges.get(id.index()).cloned().unwrap_or_default()
    }

    pub(super) fn bounds_of(&self, row: &InstanceRow, parts: &DrawParts) -> Aabb {
        let in_mesh = |batch| parts.slots[self.batches.key(batch).part].bounds;
        row.batch().map_or(Aabb::EMPTY, |batch| in_mesh(batch).transformed(&row.world_from_mesh()))
    }

    /// Writes a node's rows afresh, one for each part of its mesh and each of its GPU instances.
    pub(super) fn place(&mut self, scene: &Scene, id: NodeId, parts: &mut DrawParts, materials: &mut MaterialTable) {
        let mut drawn = std::mem::take(&mut self.drawn);
        drawn.clear();
        self.find_parts(scene, id, parts, materials, &mut drawn);
        let world = scene.mesh_world(id);
        if let Some(instances) = scene.gpu_instances(id).filter(|_| !drawn.is_empty()) {
            self.clear_rows(id, parts);
            self.place_chunks(id, instances, world, &drawn, parts);
        } else {
            self.free_chunks(id, parts);
            for (row, &DrawnPart { part, material }) in self.reserve(id, drawn.len(), parts).zip(&drawn) {
                let key = BatchKey { part, material, is_mirrored: is_mirrored(&world) };
                let batch = self.batches.find_or_add(key, |_| 0);
                self.set(row, InstanceRow::new(&world, batch), parts);
            }
        }
        self.drawn = drawn;
    }

    /// Adds what a node draws to `drawn`.
    pub(super) fn find_parts(
        &mut self,
        scene: &Scene,
        id: NodeId,
        parts: &mut DrawParts,
        materials: &mut MaterialTable,
        drawn: &mut Vec<DrawnPart>,
    ) {
        let Some(mesh) = scene.mesh(id).filter(|_| scene.is_visible(id) && scene.instance_count(id) > 0) else {
            return;
        };
        let is_skinned = scene.skin(id).is_some();
        for (index, primitive) in mesh.primitives.iter().enumerate() {
            let material = materials.find_or_add(scene, MaterialKey::of(scene, id, index));
            let geometry = &primitive.geometry;
            let lacks_tangents = !has_tangents(geometry) && geometry.topology == Topology::Triangles;
            let tangent_uvs =
                materials.slots[material].tangent_uvs.filter(|&set| lacks_tangents && !geometry.uvs[set].is_empty());
            let posed_by = (is_skinned || !geometry.morph_targets.is_empty()).then_some(id);
            for indices in parts.cut(geometry) {
                let key = PartKey { geometry: ByAddress(geometry.clone()), indices, tangent_uvs, posed_by };
                let part = parts.find_or_add(key, primitive.bounds);
                self.dirty_poses.extend(posed_by.map(|_| part));
                drawn.push(DrawnPart { part, material });
            }
        }
    }

    /// Gives a node's rows new matrices, without looking up what it shows. Returns false if that is not enough.
    pub(super) fn shift(&mut self, scene: &Scene, id: NodeId, parts: &DrawParts) -> bool {
        let rows = self.own_rows(id);
        if rows.is_empty() || self.chunks.contains(id) {
            return !self.chunks.contains(id);
        }
        let matrix = scene.mesh_world(id);
        for index in rows {
            let Some(batch) = self.rows[index as usize].batch() else { return false };
            let key = *self.batches.key(batch);
            if key.is_mirrored != is_mirrored(&matrix) {
                return false;
            }
            self.dirty_poses.extend(parts.slots.key(key.part).posed_by.map(|_| key.part));
            self.set(index, InstanceRow::new(&matrix, batch), parts);
        }
        true
    }

    /// The node's `count` rows. There are none when the table is full.
    fn reserve(&mut self, id: NodeId, count: usize, parts: &DrawParts) -> Range<u32> {
        if self.own_rows(id).len() != count {
            self.clear_rows(id, parts);
            let Some(rows) = (count > 0).then(|| self.append_rows(count)).flatten() else { return 0..0 };
            self.row_ranges.resize(self.row_ranges.len().max(id.index() + 1), 0..0);
            self.row_ranges[id.index()] = rows;
        }
        self.own_rows(id)
    }

    /// Adds unused rows at the end, unless the table is full.
    pub(super) fn append_rows(&mut self, count: usize) -> Option<Range<u32>> {
        let start = self.rows.len();
        if start + count > self.capacity {
            self.overflowed = true;
            return None;
        }
        self.rows.resize(start + count, InstanceRow::UNUSED);
        Some(start as u32..(start + count) as u32)
    }

    fn clear_rows(&mut self, id: NodeId, parts: &DrawParts) {
        self.own_rows(id).for_each(|index| self.set(index, InstanceRow::UNUSED, parts));
    }

    pub(super) fn set(&mut self, index: u32, row: InstanceRow, parts: &DrawParts) {
        let Some(old) = self.rows.set(index, row) else { return };
        self.dirty_bounds = self.dirty_bounds.union(self.bounds_of(&old, parts)).union(self.bounds_of(&row, parts));
        if old.batch() != row.batch() {
            if let Some(batch) = old.batch() {
                self.batches[batch] -= 1;
            }
            if let Some(batch) = row.batch() {
                self.batches[batch] += 1;
            }
            self.batches_changed = true;
        }
    }
}

pub(super) fn is_mirrored(matrix: &DAffine3) -> bool {
    matrix.matrix3.determinant() < 0.0
}
