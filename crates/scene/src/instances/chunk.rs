//! An immutable run of instances: the unit that edits replace, and that the picker and the renderer catch up by.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DAffine3, DVec3, Quat, Vec3};
use maquette_geom::Aabb;

use crate::Transform;

/// Where one copy stands in its node's space, as `EXT_mesh_gpu_instancing` stores it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// The copy's origin.
    pub translation: Vec3,
    /// The rotation, of unit length.
    pub rotation: Quat,
    /// The scale. A component may be negative.
    pub scale: Vec3,
}

impl Instance {
    /// The nearest instance to a matrix. Shear is left out.
    pub fn from_matrix(matrix: &DAffine3) -> Self {
        let Transform { translation, rotation, scale, .. } = Transform::from_matrix(matrix);
        Self { translation: translation.as_vec3(), rotation: rotation.as_quat(), scale: scale.as_vec3() }
    }

    /// The node-from-copy matrix.
    #[inline]
    pub fn matrix(&self) -> DAffine3 {
        let rotation = self.rotation.as_dquat();
        DAffine3::from_scale_rotation_translation(self.scale.as_dvec3(), rotation, self.translation.as_dvec3())
    }
}

#[derive(Debug)]
pub(super) enum InstanceRows {
    Owned(Box<[Instance]>),
    /// Some of the instances of a file's node.
    InFile {
        matrices: Arc<[DAffine3]>,
        indices: Box<[u32]>,
    },
}

impl InstanceRows {
    fn len(&self) -> usize {
        match self {
            Self::Owned(instances) => instances.len(),
            Self::InFile { indices, .. } => indices.len(),
        }
    }

    #[inline]
    fn matrix(&self, index: usize) -> DAffine3 {
        match self {
            Self::Owned(instances) => instances[index].matrix(),
            Self::InFile { matrices, indices } => matrices[indices[index] as usize],
        }
    }

    /// An instance's origin, and at least the most that it stretches a length.
    fn origin_and_stretch(&self, index: usize) -> (DVec3, f64) {
        if let Self::Owned(instances) = self {
            let Instance { translation, scale, .. } = instances[index];
            return (translation.as_dvec3(), f64::from(scale.abs().max_element()) * (1.0 + 1e-5));
        }
        let matrix = self.matrix(index);
        let squares: f64 = matrix.matrix3.to_cols_array().iter().map(|part| part * part).sum();
        (matrix.translation, squares.sqrt())
    }
}

#[derive(Debug)]
struct ChunkData {
    id: u64,
    rows: InstanceRows,
    origins: Aabb,
    max_stretch: f64,
}

/// Up to [`InstanceChunk::MAX_LEN`] instances. A clone shares them.
#[derive(Clone, Debug)]
pub struct InstanceChunk(Arc<ChunkData>);

impl InstanceChunk {
    /// The most instances that a chunk holds.
    pub const MAX_LEN: usize = 1024;

    pub(super) fn new(rows: InstanceRows) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let mut origins = Aabb::EMPTY;
        let mut max_stretch = 0.0_f64;
        for index in 0..rows.len() {
            let (origin, stretch) = rows.origin_and_stretch(index);
            origins = origins.including(origin);
            max_stretch = max_stretch.max(stretch);
        }
        Self(Arc::new(ChunkData { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), rows, origins, max_stretch }))
    }

    /// A number that only this chunk and its clones have, for keying caches.
    #[inline]
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// How many instances it holds.
    #[inline]
    pub fn len(&self) -> usize {
        self.0.rows.len()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The node-from-copy matrix of one instance.
    #[inline]
    pub fn matrix(&self, index: usize) -> DAffine3 {
        self.0.rows.matrix(index)
    }

    /// The node-from-copy matrices, in order.
    pub fn matrices(&self) -> impl ExactSizeIterator<Item = DAffine3> + '_ {
        (0..self.len()).map(|index| self.matrix(index))
    }

    /// The instances, in order. Those of a file are factored from their matrices.
    pub fn instances(&self) -> impl ExactSizeIterator<Item = Instance> + '_ {
        (0..self.len()).map(|index| match self.rows() {
            InstanceRows::Owned(instances) => instances[index],
            InstanceRows::InFile { .. } => Instance::from_matrix(&self.matrix(index)),
        })
    }

    /// The box round the instances' origins.
    pub fn origins(&self) -> Aabb {
        self.0.origins
    }

    /// A box that holds every copy of the box `in_copy`, found without reading the instances.
    pub fn loose_bounds(&self, in_copy: &Aabb) -> Aabb {
        if in_copy.is_empty() || self.is_empty() {
            return Aabb::EMPTY;
        }
        let reach = in_copy.min.abs().max(in_copy.max.abs()).length() * self.0.max_stretch;
        Aabb::new(self.0.origins.min - reach, self.0.origins.max + reach)
    }

    pub(super) fn rows(&self) -> &InstanceRows {
        &self.0.rows
    }

    /// The chunk with only the instances whose index `keeps` accepts. If that is all, it is the same chunk.
    pub(super) fn filtered(&self, mut keeps: impl FnMut(usize) -> bool) -> Self {
        let kept: Vec<usize> = (0..self.len()).filter(|&index| keeps(index)).collect();
        if kept.len() == self.len() {
            return self.clone();
        }
        Self::new(match self.rows() {
            InstanceRows::Owned(instances) => InstanceRows::Owned(kept.iter().map(|&index| instances[index]).collect()),
            InstanceRows::InFile { matrices, indices } => InstanceRows::InFile {
                matrices: matrices.clone(),
                indices: kept.iter().map(|&index| indices[index]).collect(),
            },
        })
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        size_of::<ChunkData>()
            + match self.rows() {
                InstanceRows::Owned(instances) => size_of_val(&**instances),
                InstanceRows::InFile { indices, .. } => size_of_val(&**indices),
            }
    }
}
