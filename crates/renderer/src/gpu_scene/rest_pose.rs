//! What the GPU needs to skin and morph one part of a mesh. All the nodes that show the part share it.

use bytemuck::{Pod, Zeroable};
use glam::{DAffine3, DVec3, Mat4};
use maquette_geom::Aabb;
use maquette_scene::Geometry;

use crate::Gpu;
use crate::prepare::vertex;

/// The start of an attribute that a mesh lacks. `deform.wesl` has the same number.
const ABSENT: u32 = u32::MAX;

/// `Streams` in `deform.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Streams {
    pub(super) vertex_count: u32,
    vertex_words: u32,
    normals: u32,
    tangents: u32,
    influences: u32,
    influence_sets: u32,
    pub(super) first_pose: u32,
}

/// `Morph` in `deform.wesl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Morph {
    weight: f32,
    /// The starts of its offsets to positions, normals and tangents.
    streams: [u32; 3],
}

/// A part's undeformed vertices, influences and morph targets in one buffer, and boxes that bound any pose of it.
pub(super) struct RestPose {
    pub(super) buffer: wgpu::Buffer,
    pub(super) streams: Streams,
    /// The streams of each morph target, and the box round its offsets.
    targets: Vec<([u32; 3], Aabb)>,
    /// The box round the vertices that each joint holds.
    joint_bounds: Vec<Aabb>,
    /// The box round the vertices that no joint holds.
    unweighted_bounds: Aabb,
}

impl RestPose {
    /// Returns `None` if the device has no room for it.
    pub(super) fn new(gpu: &Gpu, geometry: &Geometry) -> Option<Self> {
        let count = geometry.positions.len();
        let influences: Vec<[f32; 2]> = (0..count)
            .flat_map(|vertex| influences_of(geometry, vertex))
            .map(|(joint, weight)| [f32::from(joint), weight])
            .collect();
        let mut numbers: Vec<f32> = bytemuck::cast_slice(&geometry.positions).to_vec();
        let mut append = |stream: &[f32]| {
            let start = if stream.is_empty() { ABSENT } else { numbers.len() as u32 };
            numbers.extend_from_slice(stream);
            start
        };
        let streams = Streams {
            vertex_count: count as u32,
            vertex_words: vertex::stride(geometry) as u32 / 4,
            normals: append(bytemuck::cast_slice(&geometry.normals)),
            tangents: append(bytemuck::cast_slice(&geometry.tangents)),
            influences: append(influences.as_flattened()),
            influence_sets: geometry.influences.len() as u32,
            first_pose: 0,
        };
        let mut targets = Vec::new();
        for target in &geometry.morph_targets {
            let starts = [&target.positions, &target.normals, &target.tangents]
                .map(|offsets| append(bytemuck::cast_slice(offsets)));
            let reach = Aabb::from_points(target.positions.iter().map(|offset| offset.as_dvec3()));
            targets.push((starts, reach.including(DVec3::ZERO)));
        }
        if numbers.len() > gpu.storage_capacity::<f32>() {
            return None;
        }
        let buffer = gpu.unless_out_of_memory(|| gpu.buffer_of("rest pose", wgpu::BufferUsages::STORAGE, &numbers))?;
        let mut pose = Self { buffer, streams, targets, joint_bounds: Vec::new(), unweighted_bounds: Aabb::EMPTY };
        pose.measure(geometry);
        Some(pose)
    }

    fn measure(&mut self, geometry: &Geometry) {
        for (vertex, position) in geometry.positions.iter().enumerate() {
            let mut is_held = false;
            for (joint, _) in influences_of(geometry, vertex).filter(|&(_, weight)| weight > 0.0) {
                let joint = usize::from(joint);
                self.joint_bounds.resize(self.joint_bounds.len().max(joint + 1), Aabb::EMPTY);
                self.joint_bounds[joint] = self.joint_bounds[joint].including(position.as_dvec3());
                is_held = true;
            }
            if !is_held {
                self.unweighted_bounds = self.unweighted_bounds.including(position.as_dvec3());
            }
        }
    }

    /// The targets whose weight is not zero.
    pub(super) fn morphs<'a>(&'a self, weights: &'a [f32]) -> impl Iterator<Item = Morph> + 'a {
        let active = self.targets.iter().zip(weights).filter(|(_, weight)| **weight != 0.0);
        active.map(|(&(streams, _), &weight)| Morph { weight, streams })
    }

    /// A box round the posed vertices, found without reading them. A skinned vertex is a weighted mean of where its
    /// joints would each put it, so it lies within the box round their boxes.
    pub(super) fn bounds(&self, weights: &[f32], joints: &[Mat4], unweighted: &Mat4) -> Aabb {
        let mut reach = Aabb::new(DVec3::ZERO, DVec3::ZERO);
        for ((_, offsets), &weight) in self.targets.iter().zip(weights) {
            let scaled = Aabb::from_points([offsets.min, offsets.max].map(|corner| corner * f64::from(weight)));
            reach = Aabb::new(reach.min + scaled.min, reach.max + scaled.max);
        }
        let held = self.joint_bounds.iter().zip(joints.iter().chain(std::iter::repeat(unweighted)));
        let boxes = held.chain([(&self.unweighted_bounds, unweighted)]).filter(|(bounds, _)| !bounds.is_empty());
        let posed = boxes.map(|(bounds, matrix)| {
            Aabb::new(bounds.min + reach.min, bounds.max + reach.max)
                .transformed(&DAffine3::from_mat4(matrix.as_dmat4()))
        });
        posed.filter(|bounds| bounds.size().is_finite()).fold(Aabb::EMPTY, Aabb::union)
    }
}

/// Four joints and weights for each of the geometry's sets.
fn influences_of(geometry: &Geometry, vertex: usize) -> impl Iterator<Item = (u16, f32)> + '_ {
    geometry.influences.iter().flat_map(move |set| {
        let (joints, weights) = set.get(vertex).copied().unwrap_or_default();
        joints.into_iter().zip(weights)
    })
}
