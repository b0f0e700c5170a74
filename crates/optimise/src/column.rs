//! An accessor's elements in memory.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use bytes::Bytes;
pub(crate) use gltf::json::accessor::{BYTE, FLOAT, SHORT, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT};
use maquette_formats::raw::RawAccessor;
use serde_json::{Value, json};

use crate::json::short_number;

/// Elements of `width` components each, tightly packed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Column {
    pub(crate) component_type: u32,
    pub(crate) width: usize,
    pub(crate) normalized: bool,
    pub(crate) bytes: Bytes,
}

impl From<&RawAccessor> for Column {
    fn from(raw: &RawAccessor) -> Self {
        let RawAccessor { component_type, width, normalized, .. } = *raw;
        Self { component_type, width, normalized, bytes: raw.bytes.clone() }
    }
}

impl Column {
    pub(crate) fn new<T: Pod>(component_type: u32, width: usize, normalized: bool, values: &[T]) -> Self {
        Self { component_type, width, normalized, bytes: cast_slice(values).to_vec().into() }
    }

    pub(crate) fn from_floats(width: usize, values: &[f32]) -> Self {
        Self::new(FLOAT, width, false, values)
    }

    /// A column of whole numbers, in the narrowest type that holds `greatest` and is at least `min_bytes` wide.
    pub(crate) fn from_integers(width: usize, values: &[u32], greatest: u32, min_bytes: usize) -> Self {
        if greatest <= u8::MAX.into() && min_bytes == 1 {
            Self::new(UNSIGNED_BYTE, width, false, &values.iter().map(|&value| value as u8).collect::<Vec<_>>())
        } else if greatest <= u16::MAX.into() {
            Self::new(UNSIGNED_SHORT, width, false, &values.iter().map(|&value| value as u16).collect::<Vec<_>>())
        } else {
            Self::new(UNSIGNED_INT, width, false, values)
        }
    }

    pub(crate) fn is_float(&self) -> bool {
        self.component_type == FLOAT
    }

    pub(crate) fn component_size(&self) -> usize {
        match self.component_type {
            BYTE | UNSIGNED_BYTE => 1,
            SHORT | UNSIGNED_SHORT => 2,
            _ => 4,
        }
    }

    /// The bytes of one element.
    pub(crate) fn element_size(&self) -> usize {
        self.width * self.component_size()
    }

    pub(crate) fn count(&self) -> usize {
        self.bytes.len() / self.element_size()
    }

    pub(crate) fn element(&self, row: usize) -> &[u8] {
        &self.bytes[row * self.element_size()..][..self.element_size()]
    }

    /// A copy of these rows, in this order.
    pub(crate) fn gather(&self, rows: &[u32]) -> Self {
        let mut bytes = Vec::with_capacity(rows.len() * self.element_size());
        rows.iter().for_each(|&row| bytes.extend_from_slice(self.element(row as usize)));
        Self { bytes: bytes.into(), ..*self }
    }

    /// Every component as the number that it stands for.
    pub(crate) fn floats(&self) -> Vec<f32> {
        let unit = match self.component_type {
            BYTE => 127.0,
            UNSIGNED_BYTE => 255.0,
            SHORT => 32767.0,
            _ => 65535.0,
        };
        let mut values = self.stored_values();
        if self.normalized && !self.is_float() {
            values.iter_mut().for_each(|value| *value = (*value / unit).max(-1.0));
        }
        values
    }

    /// Every component as it is stored, which is how an accessor's bounds are given.
    fn stored_values(&self) -> Vec<f32> {
        fn convert<T: Pod + Into<f32>>(bytes: &[u8]) -> Vec<f32> {
            pod_collect_to_vec::<u8, T>(bytes).into_iter().map(Into::into).collect()
        }
        match self.component_type {
            BYTE => convert::<i8>(&self.bytes),
            UNSIGNED_BYTE => convert::<u8>(&self.bytes),
            SHORT => convert::<i16>(&self.bytes),
            UNSIGNED_SHORT => convert::<u16>(&self.bytes),
            UNSIGNED_INT => self.integers().into_iter().map(|value| value as f32).collect(),
            _ => pod_collect_to_vec(&self.bytes),
        }
    }

    /// Every component of a column of indices or joints.
    pub(crate) fn integers(&self) -> Vec<u32> {
        match self.component_size() {
            1 => self.bytes.iter().map(|&value| value.into()).collect(),
            2 => pod_collect_to_vec::<u8, u16>(&self.bytes).into_iter().map(Into::into).collect(),
            _ if self.is_float() => self.floats().into_iter().map(|value| value as u32).collect(),
            _ => pod_collect_to_vec(&self.bytes),
        }
    }

    /// The least and the greatest stored value of each component.
    pub(crate) fn bounds(&self) -> [Vec<f32>; 2] {
        let mut min = vec![f32::MAX; self.width];
        let mut max = vec![f32::MIN; self.width];
        for element in self.stored_values().chunks_exact(self.width) {
            for (axis, &value) in element.iter().enumerate().filter(|(_, value)| value.is_finite()) {
                min[axis] = min[axis].min(value);
                max[axis] = max[axis].max(value);
            }
        }
        [min, max]
    }

    /// The accessor that describes the column, without its place in a buffer.
    pub(crate) fn accessor(&self, has_bounds: bool) -> Value {
        let kind = match self.width {
            1 => "SCALAR",
            2 => "VEC2",
            3 => "VEC3",
            4 => "VEC4",
            9 => "MAT3",
            _ => "MAT4",
        };
        let mut accessor = json!({"componentType": self.component_type, "count": self.count(), "type": kind});
        if self.normalized {
            accessor["normalized"] = true.into();
        }
        if has_bounds {
            let [min, max] = self.bounds();
            accessor["min"] = min.into_iter().map(short_number).collect();
            accessor["max"] = max.into_iter().map(short_number).collect();
        }
        accessor
    }
}

/// The values that a column's elements were rounded to, which lets an encoder store small integers in their place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Grid {
    /// They were not rounded.
    Exact,
    /// Floats that are multiples of this power of two.
    Step(f32),
    /// Unit vectors on an octahedral lattice of this many bits.
    Octahedral(u8),
    /// Unit quaternions that need this many bits.
    Quaternion(u8),
}

/// The power of two that is nearest to `value` in ratio. Grids of such steps nest, and their points are exact floats.
pub(crate) fn power_of_two(value: f64) -> f32 {
    value.log2().round().clamp(-100.0, 100.0).exp2() as f32
}

/// The finest step that still gives these values integers that both codecs hold exactly. `None` if one is not finite.
pub(crate) fn finest_step(values: &[f32]) -> Option<f32> {
    const MAX_STEPS: f32 = (1 << 21) as f32;
    let greatest = values.iter().fold(0.0, |greatest: f32, value| greatest.max(value.abs()));
    values.iter().all(|value| value.is_finite()).then_some(greatest / MAX_STEPS)
}

/// Rounds each value to a multiple of `step`, unless the values are too large for that or not finite. Returns the
/// coarsest step that the results have in common, which for a box on whole numbers is far above `step`.
pub(crate) fn snap(values: &mut [f32], step: f32) -> Option<f32> {
    finest_step(values).filter(|&finest| finest <= step)?;
    // Adding zero turns -0 into 0, so that equal values have equal bytes.
    values.iter_mut().for_each(|value| *value = (*value / step).round() * step + 0.0);
    let bits = values.iter().fold(1 << 20, |bits, value| bits | (value / step) as i32);
    Some(step * (1 << bits.trailing_zeros()) as f32)
}
