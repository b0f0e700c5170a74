//! Bodies fall and tumble until they rest. Steps have a fixed length, so the result does not depend on the frame rate.

use std::fmt;

use glam::{DAffine3, DVec3};
use maquette_geom::Aabb;
use maquette_scene::{NodeId, Scene};
use rapier3d::dynamics::{RigidBodyBuilder, RigidBodyHandle};
use rapier3d::geometry::{ColliderBuilder, SharedShape};
use rapier3d::math::{Pose, Vector};
use rapier3d::pipeline::PhysicsWorld;
use rayon::prelude::*;

use crate::convex_parts::{self, ConvexPart};
use crate::obstacles::Obstacles;
use crate::space::{PhysicsSpace, to_glam, to_rapier};

const FRICTION: f32 = 0.7;
/// The step from which damping grows, so that what still rolls or jitters comes to rest.
const FIRST_DAMPED_STEP: u32 = 3 * 60;
/// Bodies are compared with where they were this many steps ago, and rest if none has moved farther than this share
/// of its size. Rapier's own test never ends for a heap in which something always trembles.
const REST_STEPS: u32 = 30;
const REST_DISTANCE: f32 = 0.01;
/// The distance grows with each test, up to this many times.
const MAX_REST_FACTOR: u32 = 10;
const MAX_STEPS: u32 = 40 * 60;

struct Body {
    handle: RigidBodyHandle,
    start: Vector,
    /// No point of it is farther from its origin.
    radius: f64,
    /// The box in which the obstacles are loaded.
    loaded_region: Aabb,
    /// Its pose at the last test for rest.
    tested_pose: Pose,
    /// False while it falls freely, when it must not be slowed.
    has_landed: bool,
}

/// A run of the physics over a copy of a scene. The same scene and bodies always give the same result.
pub struct Simulation {
    world: PhysicsWorld,
    space: PhysicsSpace,
    obstacles: Obstacles,
    /// The bodies in the order given; `None` for one without a solid.
    bodies: Vec<Option<Body>>,
    steps: u32,
    is_at_rest: bool,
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
        let centre_heights = boxes.iter().filter(|bounds| !bounds.is_empty()).map(|bounds| bounds.centre().y);
        let is_any_below = centre_heights.fold(f64::INFINITY, f64::min) < obstacles.lowest;
        let ground = boxes.iter().filter(|_| is_any_below).map(|bounds| bounds.min.y).fold(obstacles.lowest, f64::min);
        let height = space.physics_from_world().transform_point3(DVec3::Y * ground).y as f32;
        let plane = ColliderBuilder::new(SharedShape::halfspace(Vector::Y)).friction(FRICTION);
        world.insert_collider(plane.position(Pose::from_translation(Vector::Y * height)), None);

        let solids: Vec<_> = parts.par_iter().map(|parts| solids_of(parts, &space)).collect();
        let mut added = Vec::with_capacity(solids.len());
        for solid in solids {
            added.push(solid.map(|solid| add_body(&mut world, solid)));
        }
        Self { world, space, obstacles, bodies: added, steps: 0, is_at_rest: false }
    }

    /// Advances by one step. Returns false, and does nothing, once everything rests.
    pub fn step(&mut self) -> bool {
        let is_awake = |body: &Body| !self.world.bodies[body.handle].is_sleeping();
        if self.is_at_rest || self.steps >= MAX_STEPS || !self.bodies.iter().flatten().any(is_awake) {
            return false;
        }
        self.load_obstacles();
        self.increase_damping();
        self.world.step();
        self.steps += 1;
        self.is_at_rest =
            self.steps >= FIRST_DAMPED_STEP && self.steps.is_multiple_of(REST_STEPS) && self.test_for_rest();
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
            if !centre.is_finite() || body.loaded_region.union(around(reach)) == body.loaded_region {
                continue;
            }
            body.loaded_region = around(2.0 * reach);
            for batch in self.obstacles.take_near(&body.loaded_region) {
                let indices = (0..batch.len() as u32).map(|at| [0, 1, 2].map(|corner| 3 * at + corner)).collect();
                // Rapier's fix for internal edges is left off, since round things never stop trembling with it.
                if let Ok(shape) = SharedShape::trimesh(batch.into_flattened(), indices) {
                    self.world.insert_collider(ColliderBuilder::new(shape).friction(FRICTION), None);
                }
            }
        }
    }

    fn test_for_rest(&mut self) -> bool {
        let tolerance = REST_DISTANCE * (1 + (self.steps - FIRST_DAMPED_STEP) / REST_STEPS).min(MAX_REST_FACTOR) as f32;
        let mut is_at_rest = true;
        for body in self.bodies.iter_mut().flatten() {
            let now = *self.world.bodies[body.handle].position();
            let before = std::mem::replace(&mut body.tested_pose, now);
            let shift = now.translation.distance(before.translation) / (2.0 * body.radius as f32);
            is_at_rest &= shift + now.rotation.angle_between(before.rotation) / 2.0 < tolerance;
        }
        is_at_rest
    }

    fn increase_damping(&mut self) {
        let Some(late) = self.steps.checked_sub(FIRST_DAMPED_STEP).filter(|late| late % 30 == 0) else { return };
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

/// A body's solids about the centre of its box, and that box in physics space.
fn solids_of(parts: &[ConvexPart], space: &PhysicsSpace) -> Option<(Vec<SharedShape>, Aabb)> {
    let bounds = convex_parts::bounds(parts).transformed(&space.physics_from_world());
    let body_from_world = DAffine3::from_translation(-bounds.centre()) * space.physics_from_world();
    let solid = |part: &ConvexPart| {
        let in_body = convex_parts::transformed(part, &body_from_world);
        convex_parts::ball(&in_body).or_else(|| convex_parts::solid(&in_body))
    };
    let solids: Vec<SharedShape> = parts.iter().filter_map(solid).collect();
    (!solids.is_empty()).then_some((solids, bounds))
}

fn add_body(world: &mut PhysicsWorld, (solids, bounds): (Vec<SharedShape>, Aabb)) -> Body {
    let start = to_rapier(bounds.centre());
    let mut body = RigidBodyBuilder::dynamic().pose(Pose::from_translation(start)).angular_damping(0.5).build();
    // Rapier's default would put to sleep what is slowly tipping over.
    body.activation_mut().angular_threshold = 0.1;
    let handle = world.insert_body(body);
    // As one compound shape they would share a few contact points, and sink in.
    for solid in solids {
        world.insert_collider(ColliderBuilder::new(solid).friction(FRICTION), Some(handle));
    }
    Body {
        handle,
        start,
        radius: bounds.size().length() / 2.0,
        loaded_region: Aabb::EMPTY,
        tested_pose: Pose::from_translation(start),
        has_landed: false,
    }
}
