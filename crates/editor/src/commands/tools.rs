//! The registry of tools. Each is a command `tool-NAME`, which is also how the step `tool NAME` finds it.

use maquette_gizmo::Operation;

use super::{Command, Parameter};
use crate::settings::HANDLE_SIZES_PT;
use crate::tools::ToolChoice;
use crate::tools::align::AlignTool;
use crate::tools::cage::CageTool;
use crate::tools::combined::CombinedTool;
use crate::tools::level::brush::BrushTool;
use crate::tools::level::path::PathTool;
use crate::tools::mirror::MirrorTool;
use crate::tools::select::SelectTool;
use crate::tools::shear::ShearTool;
use crate::tools::transform::choose_operation;

/// The command that chooses a tool. The tool's type implements `Default`.
macro_rules! tool {
    ($id:literal, $label:literal, $help:literal, $tool:ty) => {
        Command::new($id, $label, $help, |context, _| {
            context.session.tool = Some(ToolChoice { id: $id, create: || Box::<$tool>::default() });
            Ok(())
        })
        .checked(|context| context.session.tool.is_some_and(|tool| tool.id == $id))
    };
}

/// The command that chooses the move, rotate or scale handles.
macro_rules! handles {
    ($id:literal, $label:literal, $help:literal, $operation:expr) => {
        Command::new($id, $label, $help, |context, _| {
            choose_operation(context, $operation);
            Ok(())
        })
        .checked(|context| context.session.tool.is_none() && context.session.settings.tool == $operation)
    };
}

pub(super) const TOOL: &[Command] = &[
    tool!("tool-select", "Select tool", "Show no handles.", SelectTool),
    handles!("tool-move", "Move tool", "Show the move handles.", Operation::Move),
    handles!("tool-rotate", "Rotate tool", "Show the rotate handles.", Operation::Rotate),
    handles!("tool-scale", "Scale tool", "Show the scale handles.", Operation::Scale),
    tool!("tool-all", "Transform tool", "Show the move, rotate and scale handles together.", CombinedTool),
    tool!("tool-cage", "Cage tool", "Resize the selection by the faces and corners of its box.", CageTool),
    tool!("tool-shear", "Shear tool", "Slant the selection by a grip for each pair of axes.", ShearTool),
    tool!("tool-mirror", "Mirror tool", "Click a plane to flip the selection; Alt+click flips a copy.", MirrorTool),
    tool!("tool-align", "Align tool", "Line up the selection's boxes, or lay one face against another.", AlignTool),
    tool!("tool-scatter", "Scatter brush", "Paint copies of the chosen pieces onto surfaces; Shift erases.", BrushTool),
    tool!("tool-path", "Path array", "Repeat the chosen pieces along clicked points.", PathTool),
    Command::new(
        "ring-plane",
        "Rings follow their plane",
        "Turn by where the pointer meets a ring's plane, instead of rolling the ring.",
        |context, _| {
            context.session.settings.ring_follows_plane ^= true;
            Ok(())
        },
    )
    .checked(|context| context.session.settings.ring_follows_plane),
    Command::new(
        "handle-size",
        "Handle size",
        "Set the length of arms and the radius of rings, in points.",
        |context, given| {
            context.session.settings.handle_size = given.number("Points");
            Ok(())
        },
    )
    .for_scripts(&[Parameter::count("Points", HANDLE_SIZES_PT[0], HANDLE_SIZES_PT[1], "80")]),
];
