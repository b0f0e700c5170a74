//! Letting the selection fall and tumble until it rests.

use maquette_physics::Simulation;
use maquette_scene::Edit;

use crate::document::Document;
use crate::operations::motion::Motion;
use crate::operations::order::in_outliner_order;
use crate::operations::rigid_groups::RigidGroups;
use crate::operations::targets::TransformTargets;
use crate::refusal::{Outcome, require};

/// A simulation of the selection, and the nodes that take its motions.
pub(crate) struct Settling {
    pub(crate) simulation: Simulation,
    targets: TransformTargets,
}

impl Settling {
    /// Starts a simulation in which each selected subtree is one rigid body, with its skeleton if it has one.
    pub(crate) fn new(document: &mut Document) -> Outcome<Self> {
        // The order of selecting must not change the result.
        let nodes = in_outliner_order(&document.scene, document.require_movable()?);
        let scene = &mut document.scene;
        let mut bodies = RigidGroups::new(scene, &nodes).members_by_group(scene);
        bodies.iter_mut().for_each(|body| body.retain(|&id| scene.is_visible(id) && scene.mesh(id).is_some()));
        require(bodies.iter().any(|body| !body.is_empty()), "the selection has no mesh to settle")?;
        Ok(Self { simulation: Simulation::new(scene, &bodies), targets: TransformTargets::new(scene, &nodes)? })
    }

    /// The edits that bring the nodes from their start to where the simulation has them.
    pub(crate) fn edits(&self) -> Vec<Edit> {
        let motions = self.simulation.motions();
        self.targets.edits(|group, frame| Motion {
            offset: motions[group].transform_point3(frame.origin) - frame.origin,
            ..Motion::about(frame.origin, motions[group].matrix3)
        })
    }
}

/// Runs the whole simulation at once, as one undo step.
pub(crate) fn settle(document: &mut Document) -> Outcome {
    let mut settling = Settling::new(document)?;
    while settling.simulation.step() {}
    document.edit("Settle", settling.edits())
}
