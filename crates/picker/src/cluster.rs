//! A leaf of a primitive's tree: neighbouring elements with a copy of their vertices, in one run of memory.
//!
//! A ray through a large mesh spends most of its time on reads that each wait for the one before. A cluster arrives in
//! one burst, and is large enough that the branches above it stay small. Its elements share their vertices and name
//! them in a byte, so it takes about as much room as their indices would.

use bytemuck::{Pod, Zeroable, cast, cast_slice};
use glam::Vec3;

use crate::element::Element;
use crate::tree::{Bounds, STOP, set_bits};

/// The most elements in a cluster. Each has a bit in a `u64`, and each of their corners can be numbered in a byte.
pub(crate) const MAX_ELEMENTS: usize = 64;
const MAX_VERTICES: usize = 3 * MAX_ELEMENTS;

/// The first word of a packed cluster. The vertices follow, and then the elements.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct ClusterHeader {
    vertices: u16,
    elements: u8,
    corners_each: u8,
}

pub(crate) struct Cluster<'a> {
    pub(crate) vertices: &'a [Vec3],
    /// Each element's corners, as indices into `vertices`. A point or a line repeats its last corner.
    elements: &'a [[u8; 3]],
    corners_each: usize,
}

impl<'a> Cluster<'a> {
    /// Appends a cluster to `words` and returns its box. `elements` are indices into `positions`.
    pub(crate) fn pack(
        elements: impl ExactSizeIterator<Item = [u32; 3]>,
        corners_each: usize,
        positions: &[Vec3],
        words: &mut Vec<u32>,
    ) -> Bounds {
        let mut numbering = Numbering::new();
        let mut corners = [[0; 3]; MAX_ELEMENTS];
        let count = elements.len();
        for (corners, [a, b, c]) in corners.iter_mut().zip(elements) {
            *corners = [numbering.number(a), numbering.number(b), numbering.number(c)];
        }
        let vertices = numbering.indices[..numbering.count].iter().map(|&index| positions[index as usize]);
        let header =
            ClusterHeader { vertices: vertices.len() as u16, elements: count as u8, corners_each: corners_each as u8 };
        words.push(cast(header));
        words.extend(vertices.clone().flat_map(cast::<Vec3, [u32; 3]>));
        let (corner_words, _) = corners.as_flattened().as_chunks();
        words.extend(corner_words[..(3 * count).div_ceil(4)].iter().copied().map(u32::from_ne_bytes));
        vertices.map(Bounds::point).fold(Bounds::EMPTY, Bounds::union)
    }

    #[inline]
    pub(crate) fn unpack(words: &'a [u32]) -> Self {
        let header: ClusterHeader = cast(words[0]);
        let (vertices, elements) = words[1..].split_at(3 * usize::from(header.vertices));
        Self {
            vertices: cast_slice(vertices),
            elements: &cast_slice(elements).as_chunks().0[..header.elements.into()],
            corners_each: header.corners_each.into(),
        }
    }

    /// Passes `limit` through a visit to each element, until one returns [`STOP`].
    pub(crate) fn visit(&self, limit: f64, visit: impl FnMut(Element, f64) -> f64) -> f64 {
        self.visit_some(0..self.elements.len(), limit, visit)
    }

    /// Like [`Cluster::visit`], without the elements that lie wholly beyond a plane.
    /// `planes_beyond` gives a bit for each plane that a vertex is beyond.
    #[inline]
    pub(crate) fn visit_within(
        &self,
        planes_beyond: impl Fn(Vec3) -> u8,
        limit: f64,
        visit: impl FnMut(Element, f64) -> f64,
    ) -> f64 {
        let mut beyond = [0; 1 << u8::BITS];
        beyond.iter_mut().zip(self.vertices).for_each(|(planes, &vertex)| *planes = planes_beyond(vertex));
        let is_within = |&[a, b, c]: &[u8; 3]| beyond[a as usize] & beyond[b as usize] & beyond[c as usize] == 0;
        let within = self.elements.iter().rfold(0, |bits, corners| bits << 1 | u64::from(is_within(corners)));
        self.visit_some(set_bits(within), limit, visit)
    }

    #[inline]
    fn visit_some(
        &self,
        chosen: impl Iterator<Item = usize>,
        limit: f64,
        mut visit: impl FnMut(Element, f64) -> f64,
    ) -> f64 {
        chosen.fold(limit, |limit, at| {
            let corner = |corner: usize| self.vertices[usize::from(self.elements[at][corner])];
            let corners = [corner(0), corner(1), corner(2)];
            if limit == STOP { STOP } else { visit(Element::new(corners, self.corners_each), limit) }
        })
    }
}

/// Numbers a mesh's vertices in the order they are met. After a clash of hashes one may get a second number.
struct Numbering {
    indices: [u32; MAX_VERTICES],
    count: usize,
    last_by_hash: [u8; 1 << Self::HASH_BITS],
}

impl Numbering {
    const HASH_BITS: u32 = 10;

    fn new() -> Self {
        Self { indices: [0; _], count: 0, last_by_hash: [u8::MAX; _] }
    }

    #[inline]
    fn number(&mut self, index: u32) -> u8 {
        // Fibonacci hashing.
        let last = &mut self.last_by_hash[(index.wrapping_mul(0x9e37_79b9) >> (u32::BITS - Self::HASH_BITS)) as usize];
        if self.indices.get(usize::from(*last)) != Some(&index) {
            *last = self.count as u8;
            self.indices[self.count] = index;
            self.count += 1;
        }
        *last
    }
}
