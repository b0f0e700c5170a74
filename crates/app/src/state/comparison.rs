//! How the open scene differs from another file.

use maquette_geom::Aabb;
use maquette_scene::NodeId;

#[derive(Clone, Debug, Default)]
pub(crate) struct Comparison {
    /// The other file's name.
    pub(crate) file_name: String,
    pub(crate) rows: Vec<ComparisonRow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChangeKind {
    Added,
    Removed,
    Moved,
    Changed,
}

/// One difference.
#[derive(Clone, Debug)]
pub(crate) struct ComparisonRow {
    pub(crate) kind: ChangeKind,
    pub(crate) name: String,
    /// The field and its two values.
    pub(crate) detail: String,
    /// The node in the open scene.
    pub(crate) node: Option<NodeId>,
    /// The world box of the node's subtree in the other file, if it was moved or removed.
    pub(crate) old_bounds: Option<Aabb>,
    /// That box in the open scene, if it was moved or added.
    pub(crate) new_bounds: Option<Aabb>,
}
