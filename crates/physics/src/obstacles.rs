//! The triangles of what stays. They are read in small batches, and only where something comes near, so the cost
//! follows the bodies' surroundings and not the size of the scene.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::{DAffine3, Vec3};
use maquette_geom::Aabb;
use maquette_scene::{Geometry, NodeId, Scene, Topology};
use rapier3d::math::Vector;
use rapier3d::parry::bounding_volume::Aabb as ParryAabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};

use crate::space::{PhysicsSpace, to_rapier};

const TRIANGLES_PER_BATCH: usize = 1024;

pub(crate) type TriangleCorners = [Vector; 3];

/// A node's mesh, or one chunk of its instances.
struct Obstacle {
    node: NodeId,
    chunk: Option<usize>,
}

/// A primitive in its present pose, with the box of each batch of its triangles.
struct ObstacleSurface {
    geometry: Arc<Geometry>,
    posed: Option<Vec<Vec3>>,
    batches: Vec<Aabb>,
}

impl ObstacleSurface {
    fn new(geometry: &Arc<Geometry>, posed: Option<Vec<Vec3>>) -> Self {
        let mut surface = Self { geometry: geometry.clone(), posed, batches: Vec::new() };
        let batches = 0..geometry.triangle_count().div_ceil(TRIANGLES_PER_BATCH);
        let bounds = |batch| Aabb::from_points(surface.triangles(batch).flatten().map(|point| point.as_dvec3()));
        surface.batches = batches.map(bounds).collect();
        surface
    }

    fn triangles(&self, batch: usize) -> impl Iterator<Item = [Vec3; 3]> {
        let positions = self.posed.as_ref().unwrap_or(&self.geometry.positions);
        let (all, _) = self.geometry.indices.as_chunks::<3>();
        let own = all[batch * TRIANGLES_PER_BATCH..].iter().take(TRIANGLES_PER_BATCH);
        own.map(|corners| corners.map(|at| positions[at as usize]))
    }
}

pub(crate) struct Obstacles {
    /// The scene as it was at the start.
    scene: Scene,
    physics_from_world: DAffine3,
    all: Vec<Obstacle>,
    tree: Bvh,
    /// The surfaces, by the geometry's address, and the node if it is deformed.
    surfaces: HashMap<(usize, Option<NodeId>), Arc<ObstacleSurface>>,
    surfaces_of_node: HashMap<NodeId, Vec<Arc<ObstacleSurface>>>,
    /// The obstacle, instance, surface and batch of each batch that was handed out.
    taken: HashSet<[usize; 4]>,
    /// No obstacle is lower than this, in world space.
    pub(crate) lowest: f64,
}

impl Obstacles {
    /// Every visible mesh but those of the `moving` nodes.
    pub(crate) fn new(scene: &Scene, space: &PhysicsSpace, moving: &HashSet<NodeId>) -> Self {
        let physics_from_world = space.physics_from_world();
        let mut found = Vec::new();
        for node in scene.walk().filter(|id| scene.is_visible(*id) && !moving.contains(id)) {
            let Some(mesh) = scene.mesh(node) else { continue };
            match scene.gpu_instances(node).filter(|_| scene.skin(node).is_none()) {
                Some(instances) => {
                    let in_copy = mesh.bounds().transformed(&instances.copy_from_mesh());
                    let boxes =
                        instances.chunks().iter().map(|one| one.loose_bounds(&in_copy).transformed(&scene.world(node)));
                    found.extend(
                        boxes.enumerate().map(|(chunk, bounds)| (Obstacle { node, chunk: Some(chunk) }, bounds)),
                    );
                }
                None => found.push((Obstacle { node, chunk: None }, scene.loose_bounds(node))),
            }
        }
        found.retain(|(_, bounds)| !bounds.is_empty() && (bounds.size() / space.unit()).max_element() < 1e12);
        let leaves: Vec<ParryAabb> =
            found.iter().map(|(_, bounds)| to_parry(&bounds.transformed(&physics_from_world))).collect();
        let mut nodes: Vec<NodeId> =
            found.iter().filter(|(_, bounds)| bounds.min.y < 0.0).map(|(one, _)| one.node).collect();
        nodes.dedup();
        Self {
            scene: scene.clone(),
            physics_from_world,
            lowest: scene.exact_bounds(nodes).min.y.min(0.0),
            all: found.into_iter().map(|(obstacle, _)| obstacle).collect(),
            tree: Bvh::from_leaves(BvhBuildStrategy::default(), &leaves),
            surfaces: HashMap::new(),
            surfaces_of_node: HashMap::new(),
            taken: HashSet::new(),
        }
    }

    /// The batches that reach into `region` and were not taken before. Both are in physics space.
    pub(crate) fn take_near(&mut self, region: &Aabb) -> Vec<Vec<TriangleCorners>> {
        let near: Vec<usize> = self.tree.intersect_aabb(&to_parry(region)).map(|leaf| leaf as usize).collect();
        let mut batches = Vec::new();
        for obstacle in near {
            let surfaces = self.surfaces_of(self.all[obstacle].node);
            let whole =
                surfaces.iter().flat_map(|surface| &surface.batches).fold(Aabb::EMPTY, |all, one| all.union(*one));
            for (instance, matrix) in self.matrices(&self.all[obstacle]).into_iter().enumerate() {
                if !whole.transformed(&matrix).intersects(region) {
                    continue;
                }
                for (index, surface) in surfaces.iter().enumerate() {
                    for (batch, bounds) in surface.batches.iter().enumerate() {
                        if bounds.transformed(&matrix).intersects(region)
                            && self.taken.insert([obstacle, instance, index, batch])
                        {
                            batches.push(placed(surface.triangles(batch), &matrix));
                        }
                    }
                }
            }
        }
        batches.retain(|batch| !batch.is_empty());
        batches
    }

    /// The physics-from-mesh matrix of each of an obstacle's instances.
    fn matrices(&self, obstacle: &Obstacle) -> Vec<DAffine3> {
        let from_node = self.physics_from_world * self.scene.mesh_world(obstacle.node);
        match self.scene.gpu_instances(obstacle.node).zip(obstacle.chunk) {
            Some((all, chunk)) => {
                all.chunks()[chunk].matrices().map(|copy| from_node * copy * all.copy_from_mesh()).collect()
            }
            None => self.scene.instance_matrices(obstacle.node).map(|instance| from_node * instance).collect(),
        }
    }

    fn surfaces_of(&mut self, node: NodeId) -> Vec<Arc<ObstacleSurface>> {
        let Self { scene, surfaces, surfaces_of_node, .. } = self;
        let primitives = scene.mesh(node).into_iter().flat_map(|mesh| mesh.primitives.iter().enumerate());
        let solid = primitives.filter(|(_, primitive)| primitive.geometry.topology == Topology::Triangles);
        let known = surfaces_of_node.entry(node).or_insert_with(|| {
            let mut own = Vec::new();
            for (index, primitive) in solid {
                let posed = scene.deformed(node, index).map(|posed| posed.positions);
                let key = (Arc::as_ptr(&primitive.geometry).addr(), posed.is_some().then_some(node));
                own.push(
                    surfaces
                        .entry(key)
                        .or_insert_with(|| Arc::new(ObstacleSurface::new(&primitive.geometry, posed)))
                        .clone(),
                );
            }
            own
        });
        known.clone()
    }
}

/// The triangles that have an area, in physics space and still anticlockwise from the front.
fn placed(triangles: impl Iterator<Item = [Vec3; 3]>, matrix: &DAffine3) -> Vec<TriangleCorners> {
    let is_mirrored = matrix.matrix3.determinant() < 0.0;
    let moved = triangles.map(|corners| corners.map(|point| to_rapier(matrix.transform_point3(point.as_dvec3()))));
    let wound = moved.map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
    wound.filter(|&[a, b, c]| (b - a).cross(c - a).try_normalize().is_some()).collect()
}

pub(crate) fn to_parry(bounds: &Aabb) -> ParryAabb {
    ParryAabb::new(to_rapier(bounds.min), to_rapier(bounds.max))
}
