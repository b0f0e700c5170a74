//! The groups that commands are listed in.

use super::{
    Command, add, animation, cursor, edit, file, fix, level, materials, mesh, object, place, properties, select,
    settings, tools, transform, view, visibility, window,
};

/// Commands that are listed together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names say it all")]
#[non_exhaustive]
pub enum Group {
    File,
    Edit,
    Select,
    Transform,
    Tool,
    Space,
    Pivot,
    Snapping,
    Add,
    Object,
    Visibility,
    Place,
    Cursor,
    Fix,
    Properties,
    Material,
    View,
    Shading,
    Animation,
    Window,
    Level,
    Mesh,
}

/// Each group's name and commands, in the order of [`Group`].
static TABLE: [(Group, &str, &[Command]); 22] = [
    (Group::File, "File", file::FILE),
    (Group::Edit, "Edit", edit::EDIT),
    (Group::Select, "Select", select::SELECT),
    (Group::Transform, "Transform", transform::TRANSFORM),
    (Group::Tool, "Tool", tools::TOOL),
    (Group::Space, "Space", settings::SPACE),
    (Group::Pivot, "Pivot", settings::PIVOT),
    (Group::Snapping, "Snapping", settings::SNAPPING),
    (Group::Add, "Add", add::ADD),
    (Group::Object, "Object", object::OBJECT),
    (Group::Visibility, "Visibility", visibility::VISIBILITY),
    (Group::Place, "Place", place::PLACE),
    (Group::Cursor, "Cursor and snap", cursor::CURSOR),
    (Group::Fix, "Fix", fix::FIX),
    (Group::Properties, "Properties", properties::PROPERTIES),
    (Group::Material, "Materials", materials::MATERIALS),
    (Group::View, "View", view::VIEW),
    (Group::Shading, "Shading", settings::SHADING),
    (Group::Animation, "Animation", animation::ANIMATION),
    (Group::Window, "Window", window::WINDOW),
    (Group::Level, "Level", level::LEVEL),
    (Group::Mesh, "Mesh", mesh::MESH),
];

impl Group {
    /// Every group, in the order of the key reference.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    /// Its heading.
    pub fn label(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// Its commands, in the order in which they are listed.
    pub fn commands(self) -> &'static [Command] {
        TABLE[self as usize].2
    }

    /// Whether its commands leave the scene and the selection alone, and so may run during a gesture.
    pub(super) fn is_passive(self) -> bool {
        matches!(self, Self::View | Self::Shading | Self::Snapping)
    }
}
