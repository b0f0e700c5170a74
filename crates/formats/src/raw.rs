//! glTF below the level of the scene, for tools that encode a file again. They share the editor's decoders this way.

pub use crate::gltf::index_sites;
pub use crate::gltf::raw::{RawAccessor, RawDraco, RawGltf, RawView, read_asset};
pub use crate::images::{decode as decode_image, media_type};
