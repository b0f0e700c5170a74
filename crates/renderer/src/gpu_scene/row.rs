//! The row that places one instance of one primitive.
//!
//! Its translation is split, in `f64`, into a whole number of cells and what is left over. The eye is split the same
//! way, and shaders subtract cells as integers. Every position is thus relative to the eye and exact near it, however
//! far both are from the origin, and no row has to be written again when the camera moves.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, IVec3, Mat3, Vec3, Vec4};

use crate::view::ViewUniform;

const CELL_SIZE: f64 = 16.0;
/// The greatest cell number, which keeps the difference of two cells within an `i32`.
const MAX_CELL: f64 = 1e9;

pub(crate) fn split_position(position: DVec3) -> (IVec3, Vec3) {
    let cell = (position / CELL_SIZE).map(|cells| cells.clamp(-MAX_CELL, MAX_CELL)).as_ivec3();
    (cell, (position - cell.as_dvec3() * CELL_SIZE).as_vec3())
}

/// `InstanceRow` in `row.wesl`.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct InstanceRow {
    columns: [Vec4; 3],
    cell: IVec3,
    batch: u32,
}

impl InstanceRow {
    pub(super) const UNUSED: Self = Self { columns: [Vec4::ZERO; 3], cell: IVec3::ZERO, batch: u32::MAX };

    /// A matrix too large for the GPU's floats gives an unused row.
    pub(super) fn new(world_from_mesh: &DAffine3, batch: u32) -> Self {
        let (cell, remainder) = split_position(world_from_mesh.translation);
        let columns = [0, 1, 2].map(|axis| world_from_mesh.matrix3.col(axis).as_vec3().extend(remainder[axis]));
        if columns.iter().all(|column| column.is_finite()) { Self { columns, cell, batch } } else { Self::UNUSED }
    }

    pub(crate) fn batch(&self) -> Option<u32> {
        (self.batch != Self::UNUSED.batch).then_some(self.batch)
    }

    pub(crate) fn linear_part(&self) -> Mat3 {
        let [x, y, z] = self.columns.map(Vec4::truncate);
        Mat3::from_cols(x, y, z)
    }

    fn remainder(&self) -> Vec3 {
        Vec3::from(self.columns.map(|column| column.w))
    }

    pub(crate) fn world_from_mesh(&self) -> DAffine3 {
        let translation = self.cell.as_dvec3() * CELL_SIZE + self.remainder().as_dvec3();
        DAffine3::from_mat3_translation(self.linear_part().as_dmat3(), translation)
    }

    /// A mesh point's offset from the eye, as `eye_from_local` in `row.wesl` computes it.
    pub(crate) fn eye_from_local(&self, view: &ViewUniform, point: Vec3) -> Vec3 {
        let coarse = self.linear_part() * point + (self.cell - view.eye_cell).as_vec3() * CELL_SIZE as f32;
        coarse + (self.remainder() - view.eye_remainder)
    }
}
