//! Mending: the commands that change meshes, and those that tidy the hierarchy round them.
//!
//! Each runs on a copy of the scene in its rest pose, and yields edits for the real one. So a quick one can run at once
//! and a long one on any thread, by the same code.

mod apply_transform;
pub(crate) mod clean_up;
mod detach;
mod flatten;
mod generated_names;
pub(crate) mod job;
mod join;
mod merge_equal;
mod mesh_steps;
mod parent_space;
mod separate;
mod set_origin;
mod thickness;
mod ungroup;
mod workspace;

use glam::DVec3;
use maquette_scene::MeshStep;

use self::clean_up::CleanUp;
pub(crate) use self::detach::{ChosenPieces, nearest_in_node};
pub(crate) use self::separate::SeparateBy;
use self::workspace::Workspace;
use crate::operations::fixes::OriginPlace;
use crate::refusal::Outcome;

/// What to do to the selection.
#[derive(Clone, Debug)]
pub(crate) enum MendOperation {
    Ungroup,
    Flatten,
    ApplyTransform,
    SetOrigin(OriginPlace),
    Separate(SeparateBy),
    DetachNearest(DVec3),
    Detach(Vec<ChosenPieces>),
    Join,
    /// A step for each mesh, with the name of the undo step.
    Step(&'static str, MeshStep),
    ShareMeshes,
    MergeMaterials,
    CleanUp(CleanUp),
}

impl MendOperation {
    fn label(&self) -> &'static str {
        match self {
            Self::Ungroup => "Ungroup",
            Self::Flatten => "Flatten",
            Self::ApplyTransform => "Apply transform",
            Self::SetOrigin(_) => "Set origin",
            Self::Separate(_) => "Separate",
            Self::DetachNearest(_) | Self::Detach(_) => "Detach",
            Self::Join => "Join",
            Self::Step(label, _) => label,
            Self::ShareMeshes => "Share meshes",
            Self::MergeMaterials => "Merge materials",
            Self::CleanUp(_) => "Clean up",
        }
    }

    /// Whether its cost grows with the number of triangles.
    fn reads_vertices(&self) -> bool {
        !matches!(self, Self::Ungroup | Self::Flatten | Self::MergeMaterials)
    }

    fn run(&self, workspace: &mut Workspace<'_>) -> Outcome {
        match self {
            Self::Ungroup => ungroup::ungroup(workspace),
            Self::Flatten => flatten::flatten(workspace),
            Self::ApplyTransform => apply_transform::apply_transform(workspace, &|_| false),
            Self::SetOrigin(place) => set_origin::set_origin(workspace, *place),
            Self::Separate(by) => separate::separate(workspace, *by),
            Self::DetachNearest(point) => detach::detach_nearest(workspace, *point),
            Self::Detach(chosen) => detach::detach(workspace, chosen),
            Self::Join => join::join(workspace),
            Self::Step(_, step) => mesh_steps::apply_step(workspace, step),
            Self::ShareMeshes => merge_equal::share_meshes(workspace),
            Self::MergeMaterials => merge_equal::merge_materials(workspace),
            Self::CleanUp(choices) => clean_up::clean_up(workspace, choices),
        }
    }
}
