//! The rows of nodes with GPU instances. Each chunk has a range of its own, so a stroke writes only what it changed.

use std::ops::Range;

use foldhash::HashMap;
use glam::DAffine3;
use maquette_scene::{InstanceChunk, Instances, NodeId};

use super::instances::{BatchKey, DrawnPart, InstanceTable, is_mirrored};
use super::parts::DrawParts;
use super::row::InstanceRow;

/// All that a chunk's rows depend on, besides the chunk.
#[derive(PartialEq)]
struct RowInputs {
    world_from_node: DAffine3,
    copy_from_mesh: DAffine3,
    parts: Vec<DrawnPart>,
}

struct NodeChunks {
    inputs: RowInputs,
    /// Each chunk's id and rows.
    ranges: Vec<(u64, Range<u32>)>,
}

#[derive(Default)]
pub(super) struct ChunkRows {
    nodes: HashMap<NodeId, NodeChunks>,
    /// The starts of unused ranges, by their length. There are few lengths, so a range is soon used again.
    free: HashMap<usize, Vec<u32>>,
}

impl ChunkRows {
    pub(super) fn contains(&self, id: NodeId) -> bool {
        !self.nodes.is_empty() && self.nodes.contains_key(&id)
    }

    pub(super) fn rows_of(&self, id: NodeId) -> impl Iterator<Item = u32> + Clone + '_ {
        self.nodes.get(&id).into_iter().flat_map(|node| &node.ranges).flat_map(|(_, rows)| rows.clone())
    }
}

impl InstanceTable {
    /// Brings the rows of a node's instances up to date. Chunks that have their rows already are left alone.
    pub(super) fn place_chunks(
        &mut self,
        id: NodeId,
        instances: &Instances,
        world_from_node: DAffine3,
        drawn: &[DrawnPart],
        parts: &DrawParts,
    ) {
        let inputs = RowInputs { world_from_node, copy_from_mesh: instances.copy_from_mesh(), parts: drawn.to_vec() };
        let old = self.chunks.nodes.remove(&id);
        let is_current = old.as_ref().is_some_and(|old| old.inputs == inputs);
        let same_lengths = old.as_ref().is_some_and(|old| old.inputs.parts.len() == drawn.len());
        let old_ranges = old.map(|old| old.ranges).unwrap_or_default();
        let mut kept: HashMap<u64, Option<Range<u32>>> =
            instances.chunks().iter().map(|chunk| (chunk.id(), None)).collect();
        for (chunk, rows) in old_ranges {
            match kept.get_mut(&chunk).filter(|_| same_lengths) {
                Some(slot) => *slot = Some(rows),
                None => self.free_rows(rows, parts),
            }
        }
        let mut ranges = Vec::with_capacity(instances.chunks().len());
        for chunk in instances.chunks() {
            let known = kept.remove(&chunk.id()).flatten();
            let is_written = is_current && known.is_some();
            let Some(rows) = known.or_else(|| self.allocate(chunk.len().next_power_of_two() * drawn.len())) else {
                continue;
            };
            if !is_written {
                self.write_chunk(chunk, rows.start, &inputs, parts);
            }
            ranges.push((chunk.id(), rows));
        }
        self.chunks.nodes.insert(id, NodeChunks { inputs, ranges });
    }

    pub(super) fn free_chunks(&mut self, id: NodeId, parts: &DrawParts) {
        if self.chunks.contains(id) {
            let ranges = self.chunks.nodes.remove(&id).into_iter().flat_map(|node| node.ranges);
            ranges.for_each(|(_, rows)| self.free_rows(rows, parts));
        }
    }

    fn write_chunk(&mut self, chunk: &InstanceChunk, first: u32, inputs: &RowInputs, parts: &DrawParts) {
        let matrices: Vec<DAffine3> =
            chunk.matrices().map(|copy| inputs.world_from_node * (copy * inputs.copy_from_mesh)).collect();
        let mut rows = first..;
        for &DrawnPart { part, material } in &inputs.parts {
            let mut batches = [None; 2];
            for (matrix, row) in matrices.iter().zip(&mut rows) {
                let key = BatchKey { part, material, is_mirrored: is_mirrored(matrix) };
                let batch =
                    *batches[usize::from(key.is_mirrored)].get_or_insert_with(|| self.batches.find_or_add(key, |_| 0));
                self.set(row, InstanceRow::new(matrix, batch), parts);
            }
        }
    }

    fn allocate(&mut self, count: usize) -> Option<Range<u32>> {
        let reused = self.chunks.free.get_mut(&count).and_then(Vec::pop);
        reused.map(|start| start..start + count as u32).or_else(|| self.append_rows(count))
    }

    fn free_rows(&mut self, rows: Range<u32>, parts: &DrawParts) {
        self.chunks.free.entry(rows.len()).or_default().push(rows.start);
        rows.for_each(|index| self.set(index, InstanceRow::UNUSED, parts));
    }
}
