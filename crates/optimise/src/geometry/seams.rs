//! Keeps seams closed. Two vertices that coincide still do after rounding if both are rounded to the same grid in the
//! same space, so the primitives of a mesh, and meshes that touch, share their grid.

use glam::DAffine3;
use rayon::prelude::*;

use super::UniqueMesh;
use crate::placement::Placements;

/// Vertices closer than this share of the model's size count as touching.
const TOUCHING: f64 = 1e-6;

/// Shapes that are rounded to one grid.
pub(crate) struct GridGroup {
    pub(crate) shapes: Vec<usize>,
    /// Whether it meets a mesh that has another transform. No grid suits both, so each is made finer instead.
    pub(super) meets_other_space: bool,
}

pub(super) fn grid_groups(shapes: &[UniqueMesh], placements: &Placements) -> Vec<GridGroup> {
    let mut sets = ShapeSets((0..shapes.len()).collect());
    let mut first_of_mesh = vec![None; placements.meshes.len()];
    for (index, shape) in shapes.iter().enumerate() {
        shape.users.iter().for_each(|&(mesh, _)| sets.join(index, *first_of_mesh[mesh].get_or_insert(index)));
    }
    let world = |shape: usize| &placements.meshes[shapes[shape].users[0].0].world_from_mesh;
    let mut meets_other_space = vec![false; shapes.len()];
    if (1..shapes.len()).any(|shape| sets.find(shape) != sets.find(0)) {
        for [a, b] in touching_pairs(shapes, placements.model_size * TOUCHING, world) {
            if world(a) == world(b) {
                sets.join(a, b);
            } else {
                meets_other_space[a] = true;
                meets_other_space[b] = true;
            }
        }
    }
    let mut groups: Vec<_> =
        shapes.iter().map(|_| GridGroup { shapes: Vec::new(), meets_other_space: false }).collect();
    for (shape, meets) in meets_other_space.into_iter().enumerate() {
        let group = &mut groups[sets.find(shape)];
        group.shapes.push(shape);
        group.meets_other_space |= meets;
    }
    groups.retain(|group| !group.shapes.is_empty());
    groups
}

/// The pairs of shapes that have an edge's worth of vertices in the same places.
fn touching_pairs<'a>(
    shapes: &[UniqueMesh],
    cell: f64,
    world: impl Fn(usize) -> &'a DAffine3 + Sync,
) -> Vec<[usize; 2]> {
    let cells = |(index, shape): (usize, &UniqueMesh)| {
        let world = world(index);
        let positions = shape.data.positions().into_iter().map(|position| world.transform_point3(position.as_dvec3()));
        positions.map(move |position| ((position / cell).round().as_i64vec3().to_array(), index))
    };
    let mut vertices: Vec<_> = shapes.par_iter().enumerate().flat_map_iter(cells).collect();
    vertices.par_sort_unstable();
    vertices.dedup();
    let neighbours = vertices.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let mut pairs: Vec<[usize; 2]> = neighbours.map(|pair| [pair[0].1, pair[1].1]).collect();
    pairs.sort_unstable();
    pairs.chunk_by(|a, b| a == b).filter(|shared| shared.len() >= 2).map(|shared| shared[0]).collect()
}

/// Union-find with path halving.
struct ShapeSets(Vec<usize>);

impl ShapeSets {
    fn find(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    fn join(&mut self, a: usize, b: usize) {
        let [a, b] = [a, b].map(|item| self.find(item));
        self.0[a.max(b)] = a.min(b);
    }
}
