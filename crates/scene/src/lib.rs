//! The scene hierarchy, the immutable assets it shows, and reversible edits.
//!
//! A [`Scene`] changes only through [`Scene::apply`], which returns the edits that undo it:
//!
//! ```
//! use glam::DVec3;
//! use maquette_scene::{Edit, StableId, Node, Scene, Transform};
//!
//! let mut scene = Scene::new();
//! let lamp = scene.reserve_id();
//! scene.apply(vec![Edit::Insert(vec![(lamp, Node::made(StableId::random(), "Lamp"))])])?;
//!
//! let undo = scene.apply(vec![Edit::Transform(lamp, Transform::from_translation(DVec3::Y))])?;
//! assert_eq!(scene.world(lamp).translation, DVec3::Y);
//! scene.apply(undo)?;
//! assert_eq!(scene.world(lamp).translation, DVec3::ZERO);
//! # Ok::<(), maquette_scene::EditError>(())
//! ```

#![warn(missing_docs)]

mod animation;
mod asset;
mod asset_index;
mod bounds;
mod changes;
mod content;
mod decode_budget;
mod deform;
mod deprecated;
mod edit;
mod file_scenes;
mod image;
mod light;
mod lighting;
mod material;
mod mesh;
mod node;
mod node_map;
mod paged;
mod persistent_id;
mod placement;
mod pose;
mod propagate;
mod scene;
mod section;
mod shape;
mod transform;

pub use animation::{Animation, Channel, Interpolation, Property};
pub use asset::{Asset, AssetId, AssetNode, FileScene, Skin};
pub use changes::{Changes, Revision};
pub use deprecated::*;
pub use edit::{Edit, EditError};
pub use image::{Image, Pixels};
pub use light::{CameraProjection, Light, LightKind};
pub use lighting::{EnvironmentSource, Lighting};
pub use material::{AlphaMode, Filter, Material, MaterialId, Sampler, TextureSlot, TextureUse, UvTransform, Wrap};
pub use mesh::{Geometry, Mesh, MorphTarget, Primitive, Topology};
pub use node::{Node, NodeId, NodeKind, NodeProperties, NodeSource, ParentLink, StableId};
pub use node_map::NodeMap;
pub use persistent_id::PersistentId;
pub use placement::{Placement, PlacementId, Scope};
pub use pose::Playback;
pub use scene::{MAX_NODES, Scene};
pub use shape::Shape;
pub use transform::Transform;
