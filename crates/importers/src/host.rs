//! What an importer asks of its caller.

use std::borrow::Cow;

use bytes::Bytes;

use crate::ImportError;

/// What a file may ask for. Each limit is checked before the memory is taken.
#[derive(Clone, Copy, Debug)]
pub struct ImportLimits {
    /// The size of one unpacked file.
    pub max_file_bytes: u64,
    /// All that the file may decode or unpack to.
    pub max_decoded_bytes: u64,
    /// The number of nodes.
    pub max_nodes: usize,
    /// An image's width and height in pixels.
    pub max_image_side: u32,
}

/// A texture file that the host has looked for.
#[derive(Clone, Debug)]
pub struct HostImage {
    /// What the glTF calls it.
    pub uri: String,
    /// PNG or JPEG data. `None` if it is missing or unreadable, which the host reports.
    pub bytes: Option<Bytes>,
}

/// Supplies side files, and watches the progress.
pub trait Host: Sync {
    /// The limits for this file.
    fn limits(&self) -> ImportLimits;

    /// The text of bytes in any encoding.
    fn decode_text<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str>;

    /// The MTL file that an OBJ file names, or `None` if it cannot be found.
    fn material_library(&self, name: &str) -> Result<Option<Bytes>, ImportError>;

    /// The texture that has one of these paths, best first. There is at least one.
    fn image(&self, paths: &[String]) -> HostImage;

    /// Reports the share of the work that is done, and fails if the work should stop.
    fn progress(&self, share: f32) -> Result<(), ImportError>;
}
