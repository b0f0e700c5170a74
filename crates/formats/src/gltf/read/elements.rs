//! A strided run of numbers. Plain, sparse and compressed accessors all become this, so they share one conversion.

use std::borrow::Cow;

use crate::gltf::layout::Component;

/// `bytes` holds `count` elements of `width` components, `stride` bytes apart.
pub(super) struct Elements<'a> {
    pub(super) bytes: Cow<'a, [u8]>,
    pub(super) stride: usize,
    pub(super) count: usize,
    pub(super) component: Component,
    pub(super) width: usize,
    pub(super) normalized: bool,
}

impl Elements<'_> {
    /// The bytes of one element.
    pub(super) fn size(&self) -> usize {
        self.width * self.component.size()
    }

    pub(super) fn element(&self, row: usize) -> &[u8] {
        &self.bytes[row * self.stride..][..self.size()]
    }

    /// A copy of only these rows, each of which is below `count`.
    pub(super) fn gather(&self, rows: impl ExactSizeIterator<Item = usize>) -> Elements<'static> {
        let count = rows.len();
        let size = self.size();
        let mut bytes = Vec::with_capacity(count * size);
        rows.for_each(|row| bytes.extend_from_slice(self.element(row)));
        let Self { component, width, normalized, .. } = *self;
        Elements { bytes: bytes.into(), stride: size, count, component, width, normalized }
    }

    /// Visits each element's first `N` components. Those it lacks are 1, as the alpha of an RGB colour is.
    pub(super) fn each<const N: usize>(&self, visit: impl FnMut([f32; N])) {
        let unit = if self.normalized { self.component.unit() } else { 1.0 };
        let least = if self.normalized { -1.0 } else { f32::MIN };
        let scaled = |value: f32| (value / unit).max(least);
        match self.component {
            Component::I8 => self.scan(|bytes| scaled(i8::from_le_bytes(bytes).into()), visit),
            Component::U8 => self.scan(|bytes| scaled(u8::from_le_bytes(bytes).into()), visit),
            Component::I16 => self.scan(|bytes| scaled(i16::from_le_bytes(bytes).into()), visit),
            Component::U16 => self.scan(|bytes| scaled(u16::from_le_bytes(bytes).into()), visit),
            Component::I32 => self.scan(|bytes| scaled(i32::from_le_bytes(bytes) as f32), visit),
            Component::U32 => self.scan(|bytes| scaled(u32::from_le_bytes(bytes) as f32), visit),
            Component::F32 => self.scan(f32::from_le_bytes, visit),
        }
    }

    fn scan<const N: usize, const SIZE: usize>(
        &self,
        convert: impl Fn([u8; SIZE]) -> f32,
        mut visit: impl FnMut([f32; N]),
    ) {
        let bytes = &*self.bytes;
        let size = self.width * SIZE;
        for row in 0..self.count {
            let components = bytes[row * self.stride..][..size].as_chunks().0;
            visit(std::array::from_fn(|at| components.get(at).map_or(1.0, |&bytes| convert(bytes))));
        }
    }

    /// The first component of each element as a whole number; `None` for floats.
    pub(super) fn wholes(&self) -> Option<Vec<u32>> {
        match self.component {
            Component::I8 | Component::U8 => Some(self.firsts(|[byte]| byte.into())),
            Component::I16 | Component::U16 => Some(self.firsts(|bytes| u16::from_le_bytes(bytes).into())),
            Component::I32 | Component::U32 => Some(self.firsts(u32::from_le_bytes)),
            Component::F32 => None,
        }
    }

    fn firsts<const SIZE: usize>(&self, convert: impl Fn([u8; SIZE]) -> u32) -> Vec<u32> {
        if self.stride == SIZE {
            return self.bytes.as_chunks().0[..self.count].iter().map(|&bytes| convert(bytes)).collect();
        }
        (0..self.count).map(|row| convert(self.element(row).as_chunks().0[0])).collect()
    }
}
