//! What commands and tools do to the scene: plain functions over a [`Document`](crate::document::Document).
//!
//! Each is one transaction. One whose name starts with `stage` or `preview` works within the caller's.

pub(crate) mod add;
pub(crate) mod arrays;
pub(crate) mod attach;
pub(crate) mod clipboard;
pub(crate) mod clips;
pub(crate) mod copied_assets;
pub(crate) mod copied_clips;
pub(crate) mod copied_nodes;
pub(crate) mod cursor;
pub(crate) mod delete;
pub(crate) mod dimensions;
pub(crate) mod drop_to_floor;
pub(crate) mod euler;
pub(crate) mod fields;
pub(crate) mod file_scenes;
pub(crate) mod fixes;
pub(crate) mod grouping;
pub(crate) mod hierarchy;
pub(crate) mod import_clips;
pub(crate) mod key_edits;
pub(crate) mod keying;
pub(crate) mod level;
pub(crate) mod lighting;
pub(crate) mod local_transform;
pub(crate) mod look_at;
pub(crate) mod materials;
pub(crate) mod morphs;
pub(crate) mod motion;
pub(crate) mod names;
pub(crate) mod node_limit;
pub(crate) mod offset_parent;
pub(crate) mod order;
pub(crate) mod packed_uvs;
pub(crate) mod placing;
pub(crate) mod properties;
pub(crate) mod ranges;
pub(crate) mod revert;
pub(crate) mod rigid_groups;
pub(crate) mod select;
pub(crate) mod shear;
pub(crate) mod surfaces;
pub(crate) mod target;
pub(crate) mod targets;
pub(crate) mod transforms;
pub(crate) mod variants;
pub(crate) mod visibility;

pub use euler::{euler_degrees, from_euler_degrees};
pub use key_edits::{KeyChange, KeySpan};
pub use materials::MaterialReplacement;
pub use morphs::morph_target_names;
pub use surfaces::tiling;
