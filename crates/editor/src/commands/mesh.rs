//! Commands that mend meshes and tidy the hierarchy round them.

use maquette_gizmo::Unit;
use maquette_scene::MeshStep;

use super::{Arguments, Command, Parameter};
use crate::context::Context;
use crate::last_operation::{RecordedOperation, perform};
use crate::mending::clean_up::{CleanUp, UNITS, propose};
use crate::mending::job::mend;
use crate::mending::{MendOperation, SeparateBy};
use crate::operations::fixes::OriginPlace;
use crate::refusal::{Outcome, require};
use crate::tools::detach;

pub(crate) const CLEAN_UP: &str = "clean-up";
const SMOOTH_ANGLE: Parameter = Parameter::number("Angle", Unit::Angle, "30");

/// The menu item for one choice of a command. The adjust panel then offers the others.
macro_rules! choice {
    ($id:literal, $label:literal, $help:literal, $command:literal, $position:literal) => {
        Command::new($id, $label, $help, |context, _| {
            perform(context, RecordedOperation::with_numbers($command, &[f64::from($position)])?)
        })
        .needs_selection()
    };
}

/// The menu item for normals that take no angle.
macro_rules! normals {
    ($id:literal, $label:literal, $help:literal, $position:literal) => {
        Command::new($id, $label, $help, |context, _| normals(context, $position, 0.0)).needs_selection()
    };
}

pub(super) const MESH: &[Command] = &[
    Command::new(
        CLEAN_UP,
        "Clean up a download",
        "Propose units, up axis, origin, flattening and merging for the selection, or else the scene.",
        clean_up,
    )
    .adjusts(&[
        Parameter::choice("Made in", UNITS, 0),
        Parameter::choice("Up axis", &["y", "z"], 0),
        Parameter::choice("Origin", &["bottom", "centre", "keep"], 0),
        Parameter::toggle("Flatten", true),
        Parameter::toggle("Apply", true),
        Parameter::toggle("Merge equal", true),
    ])
    .suggests(|context| {
        let (unit, is_z_up) = propose(&context.document);
        vec![unit as f64, f64::from(is_z_up)]
    }),
    Command::new("ungroup", "Ungroup", "Put the children of each selected group in its place.", |context, _| {
        mend(context, MendOperation::Ungroup)
    })
    .needs_selection(),
    Command::new(
        "flatten",
        "Flatten",
        "Remove the groups under the selection, or else in the scene, that only pass a transform down.",
        |context, _| mend(context, MendOperation::Flatten),
    ),
    Command::new(
        "apply-transform",
        "Apply transform",
        "Put the rotation, scale and shear of the selection and all under it into the vertices.",
        |context, _| mend(context, MendOperation::ApplyTransform),
    )
    .needs_selection(),
    Command::new("set-origin", "Set origin", "Move the origin of each selected mesh or group.", |context, given| {
        let place = given.chosen("To", &[OriginPlace::Bottom, OriginPlace::Centre, OriginPlace::Cursor]);
        mend(context, MendOperation::SetOrigin(place))
    })
    .adjusts(&[Parameter::choice("To", &["bottom", "centre", "cursor"], 0)])
    .needs_arguments()
    .needs_selection(),
    choice!(
        "set-origin-bottom",
        "Origin to bottom",
        "Move each origin to the bottom centre of its box.",
        "set-origin",
        0
    ),
    choice!("set-origin-centre", "Origin to centre", "Move each origin to the centre of its box.", "set-origin", 1),
    choice!("set-origin-cursor", "Origin to cursor", "Move each origin to the 3D cursor.", "set-origin", 2),
    Command::new("separate", "Separate", "Make a child of each material or connected piece.", |context, given| {
        mend(context, MendOperation::Separate(given.chosen("By", &[SeparateBy::Material, SeparateBy::LoosePieces])))
    })
    .adjusts(&[Parameter::choice("By", &["material", "loose"], 0)])
    .needs_arguments()
    .needs_selection(),
    choice!("separate-material", "Separate by material", "Make a child of each material of a mesh.", "separate", 0),
    choice!(
        "separate-loose",
        "Separate loose pieces",
        "Make a child of each connected piece of a mesh.",
        "separate",
        1
    ),
    Command::new(
        "detach-pieces",
        "Detach pieces",
        "Click or box connected pieces of a mesh, to make a node of them.",
        |context, _| detach::start(context),
    ),
    Command::new("detach", "Detach", "Make a node of the connected piece nearest to a point.", |context, given| {
        mend(context, MendOperation::DetachNearest(given.vector("X")))
    })
    .for_scripts(Parameter::POSITION),
    Command::new(
        "join",
        "Join",
        "Make the selected meshes one, in the active node, with a primitive for each material.",
        |context, _| mend(context, MendOperation::Join),
    )
    .needs_selection(),
    Command::new(
        "simplify",
        "Simplify",
        "Keep a share of the triangles, and all seams and borders.",
        |context, given| mend(context, MendOperation::Step("Simplify", MeshStep::Simplify(given.number("Ratio")))),
    )
    .adjusts(&[Parameter::fraction("Ratio", "0.5")])
    .needs_selection(),
    Command::new(
        "normals",
        "Normals",
        "Give the selected meshes new normals, or turn their faces.",
        |context, given| normals(context, given.whole("Kind"), given.number("Angle")),
    )
    .for_scripts(&[Parameter::choice("Kind", &["smooth", "flat", "flip", "outward"], 0), SMOOTH_ANGLE])
    .needs_selection(),
    Command::new(
        "normals-smooth",
        "Shade smooth",
        "Smooth the shading across edges that bend by no more than an angle.",
        |context, given| normals(context, 0, given.number("Angle")),
    )
    .adjusts(&[SMOOTH_ANGLE])
    .needs_selection(),
    normals!("normals-flat", "Shade flat", "Give each face its own normal.", 1),
    normals!("normals-flip", "Flip faces", "Turn every face over.", 2),
    normals!("normals-outward", "Turn faces outward", "Turn over the faces that point inwards.", 3),
    Command::new(
        "share-meshes",
        "Share equal meshes",
        "Make the equal meshes of the selection, or else the scene, into one.",
        |context, _| mend(context, MendOperation::ShareMeshes),
    ),
    Command::new(
        "merge-materials",
        "Merge equal materials",
        "Make the materials of the selection, or else the scene, that differ only in name into one.",
        |context, _| mend(context, MendOperation::MergeMaterials),
    ),
];

fn clean_up(context: &mut Context, given: &Arguments) -> Outcome {
    let choices = CleanUp {
        unit: given.chosen("Made in", UNITS),
        is_z_up: given.is_on("Up axis"),
        origin: given.chosen("Origin", &[Some(OriginPlace::Bottom), Some(OriginPlace::Centre), None]),
        flattens: given.is_on("Flatten"),
        applies_transforms: given.is_on("Apply"),
        merges: given.is_on("Merge equal"),
    };
    mend(context, MendOperation::CleanUp(choices))
}

/// Gives the selection new normals. `kind` is a position among the choices of the `normals` command.
fn normals(context: &mut Context, kind: usize, degrees: f64) -> Outcome {
    require((0.0..=180.0).contains(&degrees), "the angle must be from 0 to 180 degrees")?;
    let operation = match kind {
        0 => MendOperation::Step("Shade smooth", MeshStep::SmoothNormals(degrees.to_radians())),
        1 => MendOperation::Step("Shade flat", MeshStep::SmoothNormals(0.0)),
        2 => MendOperation::Step("Flip faces", MeshStep::FlipNormals),
        _ => MendOperation::Step("Turn faces outward", MeshStep::OutwardNormals),
    };
    mend(context, operation)
}
