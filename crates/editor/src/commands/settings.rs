//! Commands that change a setting: the space, pivot, snapping and shading.

use maquette_geom::Shading;
use maquette_gizmo::{Space, Unit};

use super::{Command, Parameter};
use crate::document::anchor::local_axes;
use crate::refusal::require;
use crate::tools::faces::SpaceFromFace;
use crate::{Pivot, Request, SnapMode};

/// One of several commands that each choose a value of a setting.
macro_rules! choice {
    ($id:literal, $label:literal, $help:literal, $($field:ident).+ = $value:expr) => {
        Command::new($id, $label, $help, |context, _| {
            context.session.$($field).+ = $value;
            Ok(())
        })
        .checked(|context| context.session.$($field).+ == $value)
    };
}

/// A command that turns a setting on and off.
macro_rules! toggle {
    ($id:literal, $label:literal, $help:literal, $($field:ident).+) => {
        Command::new($id, $label, $help, |context, _| {
            context.session.$($field).+ ^= true;
            Ok(())
        })
        .checked(|context| context.session.$($field).+)
    };
}

/// A command that chooses a snap mode. In a window it also turns snapping on; a script has `snap MODE` for that.
macro_rules! snap_mode {
    ($id:literal, $label:literal, $help:literal, $mode:expr) => {
        Command::new($id, $label, $help, |context, _| {
            context.session.settings.snap.set_modes(&[$mode]);
            context.session.settings.snap.enabled |= context.session.is_interactive;
            Ok(())
        })
        .checked(|context| context.session.settings.snap.has_mode($mode))
    };
}

/// A command that chooses the active viewport's shading.
macro_rules! shading {
    ($id:literal, $label:literal, $help:literal, $shading:expr) => {
        Command::new($id, $label, $help, |context, _| {
            context.display_mut().shading = $shading;
            Ok(())
        })
        .checked(|context| context.display().shading == $shading)
    };
}

/// A command that turns an overlay on and off in every viewport.
macro_rules! overlay {
    ($id:literal, $label:literal, $help:literal, $field:ident) => {
        Command::new($id, $label, $help, |context, _| {
            let is_on = !context.display().$field;
            context.viewports.all_mut().iter_mut().for_each(|viewport| viewport.display.$field = is_on);
            Ok(())
        })
        .checked(|context| context.display().$field)
    };
}

pub(super) const SPACE: &[Command] = &[
    choice!(
        "space-auto",
        "Auto space",
        "Move along the world's axes; rotate and scale along the node's own.",
        settings.space = Space::Auto
    ),
    choice!("space-world", "World space", "Use the world's axes.", settings.space = Space::World),
    choice!("space-local", "Local space", "Use each node's own axes.", settings.space = Space::Local),
    choice!("space-view", "View space", "Use the screen's axes.", settings.space = Space::View),
    choice!("space-parent", "Parent space", "Use the axes of each node's parent.", settings.space = Space::Parent),
    choice!(
        "space-custom",
        "Custom space",
        "Use the axes last taken from a node or a face.",
        settings.space = Space::Custom
    ),
    Command::new(
        "space-from-node",
        "Space from active node",
        "Take the custom space from the active node's axes, and use it.",
        |context, _| {
            let document = &mut context.document;
            document.custom_axes =
                document.selection.active().map_or(document.custom_axes, |active| local_axes(&document.scene, active));
            context.session.settings.space = Space::Custom;
            Ok(())
        },
    )
    .needs_selection(),
    Command::new(
        "space-from-face",
        "Space from a face",
        "Click a face to take the custom space from it, with Y along its normal.",
        |context, _| context.start_tool(SpaceFromFace::default()),
    ),
];

pub(super) const PIVOT: &[Command] = &[
    choice!(
        "pivot-median",
        "Median point",
        "Rotate and scale about the average of the origins.",
        settings.pivot = Pivot::Median
    ),
    choice!(
        "pivot-bounds",
        "Box centre",
        "Rotate and scale about the centre of the box round the origins.",
        settings.pivot = Pivot::Bounds
    ),
    choice!(
        "pivot-active",
        "Active node",
        "Rotate and scale about the node selected last.",
        settings.pivot = Pivot::Active
    ),
    choice!(
        "pivot-individual",
        "Individual origins",
        "Rotate and scale each node about its own origin.",
        settings.pivot = Pivot::Individual
    ),
    choice!("pivot-cursor", "3D cursor", "Rotate and scale about the 3D cursor.", settings.pivot = Pivot::Cursor),
];

pub(super) const SNAPPING: &[Command] = &[
    toggle!(
        "snap-toggle",
        "Snapping",
        "Turn snapping on or off; holding Ctrl inverts it for a moment.",
        settings.snap.enabled
    ),
    snap_mode!("snap-step", "Snap by steps", "Change by whole steps.", SnapMode::Step),
    snap_mode!("snap-grid", "Snap to grid", "Land the pivot on the world grid.", SnapMode::Grid),
    snap_mode!(
        "snap-vertex",
        "Snap to vertices",
        "Land the vertex you start near on the vertex under the pointer.",
        SnapMode::Vertex
    ),
    snap_mode!(
        "snap-surface",
        "Snap to surfaces",
        "Rest the selection on the surface under the pointer.",
        SnapMode::Surface
    ),
    snap_mode!("snap-edge", "Snap to edges", "Land on the outline of the face under the pointer.", SnapMode::Edge),
    snap_mode!("snap-midpoint", "Snap to midpoints", "Land on the middle of an edge.", SnapMode::Midpoint),
    snap_mode!(
        "snap-face-centre",
        "Snap to face centres",
        "Land on the centre of the face under the pointer.",
        SnapMode::FaceCentre
    ),
    snap_mode!("snap-corner", "Snap to box corners", "Land on a corner of another node's box.", SnapMode::Corner),
    toggle!(
        "snap-guides",
        "Guides",
        "Show where a move lines up with its neighbours or repeats a gap, and snap there.",
        settings.snap.guides
    ),
    toggle!(
        "snap-align",
        "Align to surface",
        "When snapping to a surface, turn the selection to its normal.",
        settings.snap.align_to_normal
    ),
    toggle!(
        "collisions",
        "Collisions",
        "Make a dragged selection slide along walls instead of passing through them.",
        settings.collides
    ),
    Command::new("snap-steps", "Snap steps", "Set the steps of moves, rotations and scales.", |context, given| {
        require(given.vector("Metres").min_element() > 0.0, "a step must be more than zero")?;
        let snap = &mut context.session.settings.snap;
        [snap.step, snap.angle_step, snap.scale_step] = given.vector("Metres").to_array();
        Ok(())
    })
    .for_scripts(&[
        Parameter::number("Metres", Unit::Length, "1"),
        Parameter::number("Degrees", Unit::Angle, "5"),
        Parameter::number("Factor", Unit::Plain, "0.1"),
    ]),
];

pub(super) const SHADING: &[Command] = &[
    shading!("shading-lit", "Lit", "Show materials under the scene's lights and the environment.", Shading::Lit),
    shading!("shading-traced", "Traced", "Follow light as it bounces, refining while nothing moves.", Shading::Traced),
    shading!("shading-albedo", "Albedo", "Show base colours without light.", Shading::Albedo),
    shading!("shading-solid", "Solid", "Show shapes in plain clay.", Shading::Solid),
    shading!("shading-wireframe", "Wireframe", "Show the edges of triangles.", Shading::Wireframe),
    shading!("shading-normals", "Normals", "Show surface directions as colours.", Shading::Normals),
    shading!("shading-x-ray", "X-ray", "See through surfaces.", Shading::XRay),
    shading!("shading-back-faces", "Back faces", "Show faces that are seen from behind in red.", Shading::BackFaces),
    Command::new("toggle-x-ray", "Toggle x-ray", "Switch between x-ray and lit shading.", |context, _| {
        let shading = &mut context.display_mut().shading;
        *shading = if *shading == Shading::XRay { Shading::Lit } else { Shading::XRay };
        Ok(())
    }),
    overlay!("toggle-grid", "Grid", "Show the ground grid.", grid),
    overlay!("toggle-icons", "Icons", "Show lights, cameras and empties.", icons),
    overlay!("toggle-cursor", "Show 3D cursor", "Show the 3D cursor; it works the same when hidden.", cursor),
    overlay!(
        "toggle-camera-preview",
        "Camera preview",
        "Show what the selected camera sees, in a corner.",
        camera_preview
    ),
    overlay!("toggle-statistics", "Statistics", "Show counts and frame times.", statistics),
    Command::new(
        "environment",
        "Load environment…",
        "Light the scene with an .hdr or .exr image.",
        |context, given| context.request(Request::Environment(given.path("File"))),
    )
    .takes(&[Parameter::FILE]),
    Command::new(
        "auto-exposure",
        "Auto exposure",
        "Set the exposure once, from the light in the view.",
        |context, _| context.request(Request::AutoExposure),
    ),
];
