//! The top-level tree, over instances. Moving some refits it and rewrites only their records and their ancestors'.
//!
//! Its range of the heap holds the tree's nodes, and then a record with the world matrix of each instance.

use std::ops::Range;

use glam::{DAffine3, DMat3, DVec3, UVec4, Vec3A};
use maquette_geom::Aabb;

use super::bvh::{Bvh, FloatBox};
use super::records::{Record, RecordHeap, RecordKind, TooLarge, texel};

// The flags of an instance. `traversal.wesl` has the same numbers.
pub(super) const ONE_SIDED: u32 = 1;
pub(super) const CUT_OUT: u32 = 2;
pub(super) const TRANSMITS: u32 = 4;
pub(super) const HAS_WIDE_VERTICES: u32 = 8;
pub(super) const TAKES_NO_LIGHT: u32 = 16;
pub(super) const INK_OUTLINE: u32 = 32;

/// An instance that is flatter than this share of its size is thickened to it, so that its matrix has an inverse.
const MIN_THICKNESS: f64 = 1e-5;
/// Changed records that are closer together than this are sent as one block.
const MAX_GAP: u32 = 16;

/// What the instances of one batch have in common.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct InstanceKind {
    /// The first record of the BLAS.
    pub(super) blas: u32,
    pub(super) bounds: FloatBox,
    pub(super) material: u32,
    pub(super) flags: u32,
}

/// A BLAS with a material, placed relative to the traced scene's origin.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct TlasInstance {
    pub(super) kind: InstanceKind,
    pub(super) world_from_mesh: DAffine3,
}

impl TlasInstance {
    /// Returns `None` if the matrix leaves nothing with an area.
    pub(super) fn new(kind: InstanceKind, mut world_from_mesh: DAffine3) -> Option<Self> {
        world_from_mesh.matrix3 = invertible(world_from_mesh.matrix3)?;
        let instance = Self { kind, world_from_mesh };
        let bounds = instance.bounds();
        (bounds.max - bounds.min).is_finite().then_some(instance)
    }

    pub(super) fn bounds(&self) -> FloatBox {
        let FloatBox { min, max } = self.kind.bounds;
        let world = Aabb::new(min.as_dvec3(), max.as_dvec3()).transformed(&self.world_from_mesh);
        let rounding = 2.0 * f64::from(f32::EPSILON) * world.min.abs().max(world.max.abs());
        FloatBox {
            min: Vec3A::from((world.min - rounding).as_vec3()),
            max: Vec3A::from((world.max + rounding).as_vec3()),
        }
    }

    /// The rows of a matrix, then the links.
    fn record(&self, matrix: DAffine3, to_blas: u32, world_record: u32) -> Record {
        let row = |axis: usize| texel(matrix.matrix3.row(axis).as_vec3(), (matrix.translation[axis] as f32).to_bits());
        let flags = self.kind.flags | RecordKind::Instance.tag();
        [row(0), row(1), row(2), UVec4::new(to_blas, world_record, self.kind.material, flags)]
    }
}

/// The matrix, with a little thickness added if it flattens space.
fn invertible(matrix: DMat3) -> Option<DMat3> {
    let DMat3 { x_axis, y_axis, z_axis } = matrix;
    let normals = [y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis)];
    let axis = DVec3::from(normals.map(DVec3::length_squared)).max_position();
    let (normal, area) = normals[axis].normalize_and_length();
    if !area.is_normal() {
        return None;
    }
    let thickness = matrix.determinant() / area;
    let least = MIN_THICKNESS * area.sqrt();
    let mut thickened = matrix;
    if thickness.abs() < least {
        *thickened.col_mut(axis) += normal * (if thickness < 0.0 { -least } else { least } - thickness);
    }
    Some(thickened)
}

/// The tree and its instances, before or after they are on the GPU.
#[derive(Default)]
pub(super) struct Tlas {
    tree: Bvh,
    pub(super) instances: Vec<TlasInstance>,
    /// The leaf of each instance.
    leaves: Vec<u32>,
    pub(super) range: Range<u32>,
}

impl Tlas {
    pub(super) fn build(instances: Vec<TlasInstance>) -> Self {
        let tree = Bvh::build(instances.iter().map(TlasInstance::bounds));
        let mut leaves = vec![0; instances.len()];
        for (node, item) in (0..).zip(&tree.nodes).filter_map(|(index, node)| Some((index, node.item()?))) {
            leaves[item] = node;
        }
        Self { tree, instances, leaves, range: 0..0 }
    }

    /// Writes the tree to the heap. With no instances it writes one record of zeros, which is a node without children.
    pub(super) fn upload(&mut self, heap: &mut RecordHeap) -> Result<(), TooLarge> {
        let count = (self.tree.nodes.len() + self.instances.len()).max(1) as u32;
        self.range = heap.allocate(count as usize)?;
        self.write(heap, 0..count);
        Ok(())
    }

    /// Replaces some instances, given by their numbers in rising order.
    pub(super) fn refit(&mut self, heap: &mut RecordHeap, changed: &[(u32, TlasInstance)]) {
        changed.iter().for_each(|&(number, instance)| self.instances[number as usize] = instance);
        let leaves = changed.iter().map(|(number, instance)| (self.leaves[*number as usize], instance.bounds()));
        let mut dirty = self.tree.refit(leaves);
        dirty.extend(changed.iter().map(|(number, _)| self.tree.nodes.len() as u32 + number));
        for run in dirty.chunk_by(|a, b| b - a <= MAX_GAP) {
            self.write(heap, run[0]..run[run.len() - 1] + 1);
        }
    }

    fn write(&self, heap: &mut RecordHeap, records: Range<u32>) {
        heap.write(self.range.start + records.start, &records.map(|index| self.record(index)).collect::<Vec<_>>());
    }

    fn record(&self, index: u32) -> Record {
        let node_count = self.tree.nodes.len();
        let Some(node) = self.tree.nodes.get(index as usize) else {
            let instance = self.instances.get(index as usize - node_count);
            return instance.map_or(Record::default(), |instance| instance.record(instance.world_from_mesh, 0, 0));
        };
        let Some(number) = node.item() else { return self.tree.node_record(index as usize) };
        let instance = &self.instances[number];
        let to_blas = instance.kind.blas.wrapping_sub(self.range.start + index);
        instance.record(instance.world_from_mesh.inverse(), to_blas, self.range.start + (node_count + number) as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flattened_instance_is_thickened_and_a_collapsed_one_dropped() {
        let scaled = |scale: [f64; 3]| invertible(DMat3::from_diagonal(scale.into()));
        assert_eq!(scaled([2.0, -0.001, 2.0]), Some(DMat3::from_diagonal(DVec3::new(2.0, -0.001, 2.0))));
        assert_eq!(scaled([2.0, 0.0, 2.0]), Some(DMat3::from_diagonal(DVec3::new(2.0, 2.0 * MIN_THICKNESS, 2.0))));
        assert_eq!(scaled([2.0, 0.0, 0.0]), None);
    }
}
