//! Turns FBX, OBJ, STL and PLY files into glTF, and reads ZIP archives.
//!
//! Each reader fills the same polygon mesh and material description, which are written through the `gltf` crate's
//! types. Nothing here touches the disk: side files come from a [`Host`], which decides what may be read.

#![warn(missing_docs)]

mod archive;
mod builder;
mod error;
mod fbx;
mod format;
mod host;
mod images;
mod material;
mod mesh;
mod obj;
mod ply;
mod scanner;
mod stl;

pub use archive::Archive;
pub use builder::{Imported, Warning};
pub use error::ImportError;
pub use format::Format;
pub use host::{Host, HostImage, ImportLimits};
pub use images::to_png_or_jpeg;

/// Converts a file. `name` is its name without the extension, which names what the file leaves unnamed.
pub fn import(format: Format, bytes: Vec<u8>, name: &str, host: &dyn Host) -> Result<Imported, ImportError> {
    let mut builder = builder::GltfBuilder::new(name, host);
    match format {
        Format::Fbx => fbx::read(bytes, &mut builder)?,
        Format::Obj => obj::read(bytes, &mut builder)?,
        Format::Stl => stl::read(bytes, &mut builder)?,
        Format::Ply => ply::read(bytes, &mut builder)?,
    }
    builder.finish()
}
