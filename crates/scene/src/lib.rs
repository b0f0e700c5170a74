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
mod clips;
mod content;
mod decode_budget;
mod deform;
mod deprecated;
mod derived_mesh;
mod edit;
mod edit_pool;
mod export_settings;
mod file_scenes;
mod image;
mod index;
mod instances;
mod light;
mod lighting;
mod material;
mod material_equality;
mod mesh;
mod mesh_recipe;
mod node;
mod node_map;
mod packed_image;
mod paged;
mod persistent_id;
mod placement;
mod pointer_channels;
mod pose;
mod primary;
mod propagate;
mod release;
mod rig;
mod sampled_pose;
mod scene;
mod section;
mod shape;
mod shared_list;
mod surface_map;
mod transform;
mod uv_decoding;
mod variants;

pub use animation::{Animation, Channel, Interpolation, Property};
pub use asset::{Asset, AssetId, AssetNode, FileScene, Skin};
pub use changes::{Changes, Revision};
pub use clips::{
    ClipChoice, ClipId, ClipProperties, ImportedClip, KEY_TIME_TOLERANCE, Keyframe, ModelId, NodeMatching, Track,
};
pub use deprecated::*;
pub use derived_mesh::{DerivedMesh, SourceMesh};
pub use edit::{Edit, EditError};
pub use export_settings::{
    ExportSettings, Fidelity, GeometryCodec, ImageOverride, MeshOverride, OptimiseSettings, OptimiseTarget,
};
pub use image::{Image, Pixels};
pub use instances::{Instance, InstanceChunk, InstanceEdit, Instances, MAX_INSTANCES};
pub use light::{CameraProjection, Light, LightKind};
pub use lighting::{EnvironmentSource, Lighting};
pub use material::{AlphaMode, Filter, Material, MaterialId, Sampler, TextureSlot, TextureUse, UvTransform, Wrap};
pub use mesh::{Geometry, Mesh, MorphTarget, Primitive, Topology, VertexAttribute};
pub use mesh_recipe::{JoinedMesh, MAX_RECIPE_DEPTH, MeshInput, MeshParts, MeshRecipe, MeshStep, PieceKey};
pub use node::{Node, NodeId, NodeKind, NodeProperties, NodeSource, ParentLink, StableId};
pub use node_map::NodeMap;
pub use packed_image::{ImageChannel, PackedImage};
pub use persistent_id::PersistentId;
pub use placement::{Placement, PlacementId, Scope};
pub use pointer_channels::{PointerChannel, PointerField, PointerTarget};
pub use pose::{KeyMode, Playback, Playhead, Pose};
pub use rig::RigAdjustment;
pub use scene::{MAX_NODES, Scene};
pub use shape::Shape;
pub use shared_list::SharedList;
pub use surface_map::SurfaceMap;
pub use transform::Transform;
pub use variants::{VariantChanges, VariantMaterial};
