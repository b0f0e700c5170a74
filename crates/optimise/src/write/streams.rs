//! An accessor's bytes in the form that the codec stores best.

use bytemuck::cast_slice;
use bytes::Bytes;
use glam::Quat;
use meshopt::{encode_filter_oct, encode_filter_quat};
use serde_json::Value;

use crate::column::{BYTE, Column, Grid, SHORT};
use crate::geometry::Codec;

/// What reads a stream. Streams of different roles may not share a buffer view.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum StreamRole {
    Vertices,
    /// The indices of a triangle list.
    Triangles,
    /// The indices of points and lines.
    Indices,
    /// Inverse bind matrices.
    Matrices,
    Other,
}

/// What streams must have in common to share a buffer view.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct StreamLayout {
    pub(super) role: StreamRole,
    /// The bytes from one element to the next, or zero where that does not matter.
    pub(super) stride: usize,
    /// The meshopt filter that the bytes have been through.
    pub(super) filter: Option<&'static str>,
}

pub(super) struct Stream {
    /// The accessor's JSON, without its place in a buffer.
    pub(super) accessor: Value,
    pub(super) layout: StreamLayout,
    pub(super) bytes: Bytes,
}

impl Stream {
    pub(super) fn new(column: &Column, grid: Grid, role: StreamRole, codec: Codec) -> Self {
        let filtered = |accessor: Value, stride: usize, filter: &'static str, bytes: &[u8]| Self {
            accessor,
            layout: StreamLayout { role, stride, filter: Some(filter) },
            bytes: bytes.to_vec().into(),
        };
        let as_integers = |component_type: u32| {
            let mut accessor = column.accessor(false);
            accessor["componentType"] = component_type.into();
            accessor["normalized"] = true.into();
            accessor
        };
        match (grid, codec) {
            (Grid::Step(step), Codec::Meshopt) => {
                let exponent = (step.log2().round() as i32) << 24;
                let words: Vec<i32> =
                    column.floats().iter().map(|value| exponent | (value / step) as i32 & 0xFF_FFFF).collect();
                filtered(column.accessor(false), column.element_size(), "EXPONENTIAL", cast_slice(&words))
            }
            (Grid::Octahedral(bits @ ..=8), Codec::Meshopt) => filtered(
                as_integers(BYTE),
                4,
                "OCTAHEDRAL",
                cast_slice(&encode_filter_oct::<i8>(&vec4s(column), bits.into())),
            ),
            (Grid::Octahedral(bits), Codec::Meshopt) => filtered(
                as_integers(SHORT),
                8,
                "OCTAHEDRAL",
                cast_slice(&encode_filter_oct::<i16>(&vec4s(column), bits.into())),
            ),
            (Grid::Quaternion(bits), Codec::Meshopt) => filtered(
                as_integers(SHORT),
                8,
                "QUATERNION",
                cast_slice(&encode_filter_quat(&unit_quaternions(column), bits.into())),
            ),
            (Grid::Quaternion(_), _) => {
                let shorts =
                    unit_quaternions(column).into_iter().flatten().map(|value| (value * 32767.0).round() as i16);
                Self::exact(&Column::new(SHORT, 4, true, &shorts.collect::<Vec<_>>()), role, codec)
            }
            _ => Self::exact(column, role, codec),
        }
    }

    pub(super) fn exact(column: &Column, role: StreamRole, codec: Codec) -> Self {
        let size = column.element_size();
        let stride = match role {
            StreamRole::Vertices => size.next_multiple_of(4),
            StreamRole::Matrices | StreamRole::Other if codec != Codec::Meshopt || !size.is_multiple_of(4) => 0,
            _ => size,
        };
        let mut bytes = column.bytes.clone();
        if stride > size {
            let padding = &[0; 3][..stride - size];
            bytes =
                column.bytes.chunks_exact(size).flat_map(|element| element.iter().chain(padding)).copied().collect();
        }
        Self { accessor: column.accessor(false), layout: StreamLayout { role, stride, filter: None }, bytes }
    }

    /// Adds the `min` and `max` that positions and key times need.
    pub(super) fn with_bounds(self, column: &Column) -> Self {
        Self { accessor: column.accessor(true), ..self }
    }
}

fn vec4s(column: &Column) -> Vec<[f32; 4]> {
    let padded = |element: &[f32]| std::array::from_fn(|at| element.get(at).copied().unwrap_or(0.0));
    column.floats().chunks_exact(column.width).map(padded).collect()
}

fn unit_quaternions(column: &Column) -> Vec<[f32; 4]> {
    let unit = |value: [f32; 4]| glam::Vec4::from(value).normalize_or(Quat::IDENTITY.into()).to_array();
    vec4s(column).into_iter().map(unit).collect()
}
