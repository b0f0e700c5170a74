//! Tells the formats apart.

use crate::{fbx, stl};

/// A model format other than glTF.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Autodesk FBX, binary or text.
    Fbx,
    /// Wavefront OBJ, with its MTL files.
    Obj,
    /// Stanford PLY, binary or text.
    Ply,
    /// STL, binary or text.
    Stl,
}

impl Format {
    /// The format that a file name's extension stands for, in any case.
    pub fn of_extension(extension: &str) -> Option<Self> {
        match extension.to_ascii_lowercase().as_str() {
            "fbx" => Some(Self::Fbx),
            "obj" => Some(Self::Obj),
            "ply" => Some(Self::Ply),
            "stl" => Some(Self::Stl),
            _ => None,
        }
    }

    /// The format of a file of `length` bytes that starts with `head`, which reads as `text`.
    pub fn of_content(head: &[u8], text: &str, length: u64) -> Option<Self> {
        if head.starts_with(fbx::BINARY_MAGIC) {
            return Some(Self::Fbx);
        }
        if stl::binary_length(head) == Some(length) {
            return Some(Self::Stl);
        }
        let mut lines = text.split(['\n', '\r']).map(str::trim);
        let first_line = lines.find(|line| !line.is_empty() && !line.starts_with(['#', ';']))?;
        match first_line.split_whitespace().next()?.to_ascii_lowercase().as_str() {
            "fbxheaderextension:" => Some(Self::Fbx),
            "ply" => Some(Self::Ply),
            "solid" if text.to_ascii_lowercase().contains("facet") => Some(Self::Stl),
            "mtllib" | "usemtl" | "o" | "g" | "v" | "vt" | "vn" => Some(Self::Obj),
            _ => None,
        }
    }

    /// Whether its files say which unit and up axis they use.
    pub fn states_units(self) -> bool {
        self == Self::Fbx
    }
}
