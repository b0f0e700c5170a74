//! What each menu holds. Only the order is decided here; what an item says and does is the command table's.

use lucide_icons::Icon;
use maquette_editor::{Group, Menu};

#[derive(Clone, Copy)]
pub(in crate::ui) enum MenuEntry {
    /// Command ids with spaces between, and `-` for a line.
    Commands(&'static str),
    /// All of a group's commands but those that are only for scripts.
    All(Group),
    Submenu(&'static str, Option<Icon>, &'static [MenuEntry]),
    RecentFiles,
    /// The switches of the side panels.
    Panels,
}

use MenuEntry::{All, Commands, Panels, RecentFiles, Submenu};

const ADD: &[MenuEntry] = &[Commands(
    "add-cube add-sphere add-cylinder add-cone add-plane add-torus - add-point-light add-spot-light add-sun - \
     add-camera add-empty - import place assets",
)];
const PLACING: MenuEntry =
    Commands("drop-to-floor settle align distribute - array-linear array-radial scatter randomise");
const FIXING: MenuEntry = Commands(
    "set-origin-bottom set-origin-centre set-origin-cursor - unit-scale fit-size z-up-to-y-up unit-and-up-axis",
);
const MESH: &[MenuEntry] = &[
    Commands("clean-up flatten apply-transform - detach-pieces separate-loose separate-material join - simplify"),
    Submenu("Normals", None, &[Commands("normals-smooth normals-flat - normals-flip normals-outward")]),
    Commands("- share-meshes merge-materials"),
];
const CURSOR: &[MenuEntry] = &[Commands(
    "selection-to-cursor selection-to-active selection-to-grid - \
     cursor-to-selection cursor-to-active cursor-to-grid cursor-to-origin - toggle-cursor",
)];
const SHADING: &[MenuEntry] = &[
    Commands("shading-lit shading-traced shading-albedo shading-solid shading-wireframe shading-normals shading-x-ray"),
    Commands("shading-back-faces"),
];
pub(in crate::ui) const OVERLAYS: &[MenuEntry] =
    &[Commands("toggle-grid toggle-icons toggle-cursor toggle-camera-preview toggle-statistics")];
/// The menu in the header of each of several viewports.
pub(in crate::ui) const VIEWPORT: &[MenuEntry] = &[Commands(
    "view-top view-front view-right view-bottom view-back view-left - orthographic view-camera - \
     frame-selection frame-in-all-views - two-views four-views",
)];

const FILE: &[MenuEntry] = &[
    Commands("new new-tab open open-in-tab"),
    RecentFiles,
    Commands(
        "open-sample - save save-as save-with-assets - import export export-again - render screenshot - \
         compare reload - next-tab previous-tab close-tab quit",
    ),
];

const EDIT: &[MenuEntry] = &[Commands(
    "undo redo history repeat - cut copy paste duplicate-move duplicate delete - rename search palette - preferences",
)];

const OBJECT: &[MenuEntry] = &[
    Submenu(
        "Transform",
        Some(Icon::Move),
        &[Commands(
            "move rotate scale shear mirror mirror-copy look-at - \
             clear-position clear-rotation clear-scale clear-shear",
        )],
    ),
    Submenu("Tool", None, &[All(Group::Tool)]),
    Submenu("Space", None, &[All(Group::Space)]),
    Submenu("Pivot", None, &[All(Group::Pivot)]),
    Submenu("Snapping", Some(Icon::Magnet), &[All(Group::Snapping)]),
    Commands(
        "- parent unparent group ungroup reorder - hide unhide hide-others reveal isolate - lock unlock-all - \
         replace make-reusable extract-copy erase-copy - revert",
    ),
    Submenu(
        "Material",
        Some(Icon::SwatchBook),
        &[Commands("new-material material-from-maps revert-material select-users - new-variant - materials")],
    ),
];

const ARRANGE: &[MenuEntry] = &[
    PLACING,
    Commands("-"),
    Submenu("Cursor and snap", Some(Icon::Crosshair), CURSOR),
    Commands("measure -"),
    FIXING,
    Submenu("New parent", None, &[Commands("origin-to-bottom origin-to-centre origin-to-cursor")]),
];

const ANIMATE: &[MenuEntry] = &[Commands(
    "play rest-pose - first-frame previous-frame next-frame last-frame - key auto-key previous-key next-key - \
     import-clips attach - timeline",
)];

const VIEW: &[MenuEntry] = &[
    Commands("frame-selection frame-all frame-in-all-views - two-views four-views -"),
    Submenu(
        "Viewpoint",
        Some(Icon::Axis3d),
        &[Commands("view-front view-back view-right view-left view-top view-bottom - view-opposite")],
    ),
    Submenu(
        "Navigate",
        Some(Icon::Orbit),
        &[Commands(
            "fly - zoom-in zoom-out - orbit-left orbit-right orbit-up orbit-down - pan-left pan-right pan-up pan-down",
        )],
    ),
    Commands("orthographic view-camera camera-to-view pilot -"),
    Submenu("Section", Some(Icon::Slice), &[Commands("section-box section-off")]),
    Submenu("Shading", Some(Icon::Eclipse), SHADING),
    Submenu("Overlays", Some(Icon::Layers), OVERLAYS),
    Commands("environment auto-exposure -"),
    Panels,
    Commands("assets materials timeline problems"),
];

pub(in crate::ui) const BAR: [(&str, &[MenuEntry]); 10] = [
    ("File", FILE),
    ("Edit", EDIT),
    ("Select", &[All(Group::Select), Commands("- pick-models pick-parts")]),
    ("Add", ADD),
    ("Object", OBJECT),
    ("Mesh", MESH),
    ("Arrange", ARRANGE),
    ("Animate", ANIMATE),
    ("View", VIEW),
    ("Help", &[Commands("shortcuts palette - about")]),
];

const CONTEXT: &[MenuEntry] = &[
    Commands(
        "rename duplicate-move copy paste delete - group ungroup parent unparent select-model select-children - \
         frame-selection hide isolate lock -",
    ),
    Submenu("Place", Some(Icon::ArrowDownToLine), &[PLACING]),
    Submenu("Origin and size", Some(Icon::RulerDimensionLine), &[FIXING]),
    Submenu("Mesh", Some(Icon::Box), MESH),
    Submenu("Add", Some(Icon::Plus), ADD),
    Commands("replace make-reusable extract-copy"),
];

/// A menu's title and items.
pub(in crate::ui) fn of(menu: Menu) -> (&'static str, &'static [MenuEntry]) {
    match menu {
        Menu::Space => ("Space", &[All(Group::Space)]),
        Menu::Pivot => ("Pivot", &[All(Group::Pivot)]),
        Menu::Snap => ("Cursor and snap", CURSOR),
        Menu::Add => ("Add", ADD),
        Menu::Shading => ("Shading", SHADING),
        _ => ("Selection", CONTEXT),
    }
}

/// The ids of the commands among `items` and in their submenus.
pub(in crate::ui) fn ids(items: &[MenuEntry]) -> Vec<&'static str> {
    let of_item = |item: &MenuEntry| match *item {
        Commands(ids) => ids.split_whitespace().filter(|id| *id != "-").collect(),
        All(group) => {
            group.commands().iter().filter(|command| !command.is_for_scripts).map(|command| command.id).collect()
        }
        Submenu(_, _, items) => ids(items),
        RecentFiles | Panels => Vec::new(),
    };
    items.iter().flat_map(of_item).collect()
}
