//! Which picture stands for which node and which command.

use lucide_icons::Icon;
use maquette_scene::{LightKind, NodeId, NodeKind, Scene};

pub(super) fn of_node(scene: &Scene, id: NodeId) -> Icon {
    match scene.kind(id) {
        NodeKind::Mesh => Icon::Box,
        NodeKind::Light => match scene[id].details.light.as_ref().map(|light| light.kind) {
            Some(LightKind::Directional) => Icon::Sun,
            Some(LightKind::Spot { .. }) => Icon::Spotlight,
            _ => Icon::Lightbulb,
        },
        NodeKind::Camera => Icon::Video,
        NodeKind::Joint => Icon::Bone,
        NodeKind::Asset => Icon::Package,
        NodeKind::Group => Icon::Folder,
        _ => Icon::Axis3d,
    }
}

pub(super) fn of_command(id: &str) -> Option<Icon> {
    COMMANDS.iter().find(|(ids, _)| ids.split(' ').any(|known| known == id)).map(|&(_, icon)| icon)
}

/// For a command's button, which must show something.
pub(super) fn of_button(id: &str) -> Icon {
    of_command(id).unwrap_or(Icon::Dot)
}

/// Ids with spaces between, and their icon.
pub(super) const COMMANDS: &[(&str, Icon)] = &[
    ("new", Icon::FilePlus),
    ("open", Icon::FolderOpen),
    ("open-sample", Icon::Sparkles),
    ("reload", Icon::RefreshCw),
    ("save", Icon::Save),
    ("import", Icon::Import),
    ("export", Icon::Share),
    ("screenshot", Icon::Camera),
    ("undo revert", Icon::Undo2),
    ("redo", Icon::Redo2),
    ("repeat", Icon::Repeat),
    ("cut", Icon::Scissors),
    ("copy", Icon::Copy),
    ("paste", Icon::ClipboardPaste),
    ("select-box", Icon::SquareDashed),
    ("move tool-move", Icon::Move),
    ("rotate tool-rotate", Icon::RotateCw),
    ("scale tool-scale", Icon::Scaling),
    ("mirror", Icon::FlipHorizontal2),
    ("space-auto", Icon::Move3d),
    ("space-world", Icon::Globe),
    ("space-local add-cube", Icon::Box),
    ("space-view", Icon::Monitor),
    ("pivot-median", Icon::CircleDot),
    ("pivot-bounds", Icon::SquareDot),
    ("pivot-active", Icon::MousePointer2),
    ("pivot-individual", Icon::Grip),
    ("pivot-cursor cursor-to-selection toggle-cursor", Icon::Crosshair),
    ("snap-toggle", Icon::Magnet),
    ("snap-step", Icon::Footprints),
    ("snap-grid toggle-grid", Icon::Grid3x3),
    ("snap-vertex", Icon::Waypoints),
    ("snap-surface", Icon::Layers2),
    ("add-empty", Icon::Axis3d),
    ("add-sphere shading-solid", Icon::Circle),
    ("add-cylinder", Icon::Cylinder),
    ("add-cone", Icon::Cone),
    ("add-plane", Icon::Square),
    ("add-torus", Icon::Torus),
    ("add-point-light toggle-icons", Icon::Lightbulb),
    ("add-spot-light", Icon::Spotlight),
    ("add-sun", Icon::Sun),
    ("add-camera view-camera", Icon::Video),
    ("duplicate-move", Icon::CopyPlus),
    ("delete", Icon::Trash2),
    ("rename", Icon::Pencil),
    ("replace", Icon::Replace),
    ("parent", Icon::Link),
    ("unparent", Icon::Unlink),
    ("group", Icon::FolderPlus),
    ("hide", Icon::EyeOff),
    ("reveal", Icon::Eye),
    ("isolate", Icon::Focus),
    ("lock", Icon::Lock),
    ("unlock-all", Icon::LockOpen),
    ("drop-to-floor", Icon::ArrowDownToLine),
    ("align", Icon::AlignStartVertical),
    ("distribute", Icon::AlignHorizontalDistributeCenter),
    ("array-linear", Icon::Columns3),
    ("array-radial", Icon::Loader),
    ("randomise", Icon::Dices),
    ("measure", Icon::Ruler),
    ("fit-size", Icon::RulerDimensionLine),
    ("z-up-to-y-up", Icon::Rotate3d),
    ("new-material shading-albedo", Icon::Palette),
    ("frame-selection", Icon::ScanSearch),
    ("frame-all", Icon::Scan),
    ("orthographic", Icon::Cuboid),
    ("fly", Icon::Plane),
    ("shading-lit", Icon::Eclipse),
    ("shading-wireframe", Icon::Grid2x2),
    ("shading-normals", Icon::ArrowUpFromDot),
    ("shading-x-ray", Icon::Blend),
    ("toggle-statistics", Icon::ChartNoAxesColumn),
    ("environment", Icon::SunMedium),
    ("play", Icon::Play),
    ("rest-pose", Icon::PersonStanding),
    ("palette", Icon::Command),
    ("search", Icon::Search),
    ("assets", Icon::LibraryBig),
    ("problems", Icon::TriangleAlert),
    ("history", Icon::History),
    ("preferences", Icon::Settings),
    ("shortcuts", Icon::Keyboard),
    ("about", Icon::Info),
];
