//! Bodies fall and tumble until they rest. Steps have a fixed length, so the result does not depend on the frame rate.

use std::fmt;

use glam::{DAffine3, DVec3};
use maquette_geom::Aabb;
use maquette_scene::{NodeId, Scene};
use rapier3d::dynamics::{RigidBodyBuilder, RigidBodyHandle};
use rapier3d::geometry::{ColliderBuilder, SharedShape, TriMeshFlags};
use rapier3d::math::{Pose, Vector};
use rapier3d::pipeline::PhysicsWorld;
use rayon::prelude::*;

use crate::convex_parts::{self, ConvexPart};
use crate::obstacles::Obstacles;
use crate::space::{PhysicsSpace, to_glam, to_rapier};

const FRICTION: f32 = 0.7;
/// From this step on the air thickens, so that what still rolls or jitters comes to rest.
const CALMING_STEP: u32 = 6 * 60;
const MAX_STEPS: u32 = 40 * 60;

struct Body {
    handle: RigidBodyHandle,
    start: Vector,
    /// No point of it is farther from its origin.
    radius: f64,
    /// The box in which the obstacles are loaded.
    prepared: Aabb,
    /// False while it falls freely, when it must not be slowed.
    has_landed: bool,
}

/// A run of the physics over a copy of a scene. The same scene and bodies always give the same result.
pub struct Simulation {
    world: PhysicsWorld,
    space: PhysicsSpace,
    obstacles: Obstacles,
    /// `None` for a body without a solid.
    bodies: Vec<Option<Body>>,
    steps: u32,
}

impl Simulation {
    /// The time that one step stands for.
    pub const STEP_SECONDS: f64 = 1.0 / 60.0;

    /// Each of `bodies` lists the nodes whose own meshes move as one. Every other visible mesh stays. So does the
    /// ground, which is at height zero or below everything, whichever is lower.
    pub fn new(scene: &Scene, bodies: &[Vec<NodeId>]) -> Self {
        let parts = convex_parts::of_bodies(scene, bodies);
        let boxes: Vec<Aabb> = parts.iter().map(|parts| convex_parts::bounds(parts)).collect();
        let space = PhysicsSpace::around(&boxes);
        let obstacles = Obstacles::new(scene, &space, &bodies.iter().flatten().copied().collect());
        let mut world = PhysicsWorld::new();
        world.integration_parameters.dt = Self::STEP_SECONDS as f32;
        world.integration_parameters.normalized_allowed_linear_error = 0.001;

        // A body that only dips into the ground is lifted onto it.
        let lowest_centre = boxes.iter().filter(|bounds| !bounds.is_empty()).map(|bounds| bounds.centre().y);
        let is_any_below = lowest_centre.fold(f64::INFINITY, f64::min) < obstacles.lowest;
        let ground = boxes.iter().filter(|_| is_any_below).map(|bounds| bounds.min.y).fold(obstacles.lowest, f64::min);
        let height = space.physics_from_world().transform_point3(DVec3::Y * ground).y as f32;
        let plane = ColliderBuilder::new(SharedShape::halfspace(Vector::Y)).friction(FRICTION);
        world.insert_collider(plane.position(Pose::from_translation(Vector::Y * height)), None);

        let solids: Vec<_> = parts.par_iter().map(|parts| compound(parts, &space)).collect();
        let mut added = Vec::with_capacity(solids.len());
        for solid in solids {
            added.push(solid.map(|solid| add_body(&mut world, solid)));
        }
        Self { world, space, obstacles, bodies: added, steps: 0 }
    }

    /// Advances by one step. Returns false, and does nothing, once everything rests.
    pub fn step(&mut self) -> bool {
        let is_awake = |body: &Body| !self.world.bodies[body.handle].is_sleeping();
        if self.steps >= MAX_STEPS || !self.bodies.iter().flatten().any(is_awake) {
            return false;
        }
        self.load_obstacles();
        self.calm();
        self.world.step();
        self.steps += 1;
        true
    }

    /// For each body, the world matrix that takes it from where it started to where it is.
    pub fn motions(&self) -> Vec<DAffine3> {
        let motion = |body: &Body| self.space.motion(body.start, self.world.bodies[body.handle].position());
        let motions = self.bodies.iter().map(|body| body.as_ref().map(motion).filter(DAffine3::is_finite));
        motions.map(Option::unwrap_or_default).collect()
    }

    fn load_obstacles(&mut self) {
        for body in self.bodies.iter_mut().flatten() {
            let state = &self.world.bodies[body.handle];
            let centre = to_glam(state.position().translation);
            let reach = body.radius + 0.1 + f64::from(state.linvel().length()) * 2.0 * Self::STEP_SECONDS;
            let around = |reach: f64| Aabb::new(centre - reach, centre + reach);
            if !centre.is_finite() || body.prepared.union(around(reach)) == body.prepared {
                continue;
            }
            body.prepared = around(2.0 * reach);
            for batch in self.obstacles.take_near(&body.prepared) {
                let indices = (0..batch.len() as u32).map(|at| [0, 1, 2].map(|corner| 3 * at + corner)).collect();
                let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
                if let Ok(shape) = SharedShape::trimesh_with_flags(batch.into_flattened(), indices, flags) {
                    self.world.insert_collider(ColliderBuilder::new(shape).friction(FRICTION), None);
                }
            }
        }
    }

    fn calm(&mut self) {
        let Some(late) = self.steps.checked_sub(CALMING_STEP).filter(|late| late % 30 == 0) else { return };
        let damping = 1.0 + late as f32 / 30.0;
        let free_fall = self.world.gravity.y * self.steps as f32 * Self::STEP_SECONDS as f32;
        for body in self.bodies.iter_mut().flatten() {
            let state = &self.world.bodies[body.handle];
            body.has_landed |= state.linvel().y > 0.25 * free_fall;
            if body.has_landed && !state.is_sleeping() {
                let state = &mut self.world.bodies[body.handle];
                state.set_angular_damping(damping);
                state.set_linear_damping(damping / 4.0);
            }
        }
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Simulation").field("steps", &self.steps).finish_non_exhaustive()
    }
}

/// A body's shape about the centre of its box, and that box in physics space.
fn compound(parts: &[ConvexPart], space: &PhysicsSpace) -> Option<(SharedShape, Aabb)> {
    let bounds = convex_parts::bounds(parts).transformed(&space.physics_from_world());
    let body_from_world = DAffine3::from_translation(-bounds.centre()) * space.physics_from_world();
    let solid = |part: &ConvexPart| convex_parts::solid(&convex_parts::transformed(part, &body_from_world));
    let mut solids: Vec<SharedShape> = parts.iter().filter_map(solid).collect();
    let shape = match solids.len() {
        0 | 1 => solids.pop()?,
        _ => SharedShape::compound(solids.into_iter().map(|solid| (Pose::IDENTITY, solid)).collect()),
    };
    Some((shape, bounds))
}

fn add_body(world: &mut PhysicsWorld, (shape, bounds): (SharedShape, Aabb)) -> Body {
    let start = to_rapier(bounds.centre());
    let mut body = RigidBodyBuilder::dynamic().pose(Pose::from_translation(start)).angular_damping(0.5).build();
    // Rapier's default would put to sleep what is slowly tipping over.
    body.activation_mut().angular_threshold = 0.1;
    let (handle, _) = world.insert(body, ColliderBuilder::new(shape).friction(FRICTION));
    Body { handle, start, radius: bounds.size().length() / 2.0, prepared: Aabb::EMPTY, has_landed: false }
}
