//! Where an accessor's and a buffer view's bytes lie, as the JSON states it.

use std::ops::Range;

use gltf::json::accessor::{self, Type};
use gltf::json::validation::Checked;

use crate::json::Json;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
}

impl Component {
    pub(super) fn from_code(code: u32) -> Option<Self> {
        /// OpenGL has this type and glTF does not, but some exporters write it.
        const INT: u32 = 5124;
        Some(match code {
            accessor::BYTE => Self::I8,
            accessor::UNSIGNED_BYTE => Self::U8,
            accessor::SHORT => Self::I16,
            accessor::UNSIGNED_SHORT => Self::U16,
            INT => Self::I32,
            accessor::UNSIGNED_INT => Self::U32,
            accessor::FLOAT => Self::F32,
            _ => return None,
        })
    }

    pub(super) fn size(self) -> usize {
        [1, 1, 2, 2, 4, 4, 4][self as usize]
    }

    /// The value that stands for 1 when normalized.
    pub(super) fn unit(self) -> f32 {
        [127.0, 255.0, 32767.0, 65535.0, i32::MAX as f32, u32::MAX as f32, 1.0][self as usize]
    }
}

#[derive(Default)]
pub(super) struct AccessorLayout<'a> {
    pub(super) view: Option<usize>,
    pub(super) offset: usize,
    pub(super) count: Option<usize>,
    pub(super) component: Option<Component>,
    /// The components of an element.
    pub(super) width: Option<usize>,
    pub(super) normalized: bool,
    pub(super) sparse: Json<'a>,
}

impl<'a> AccessorLayout<'a> {
    pub(super) fn new(accessor: Json<'a>) -> Self {
        let mut layout = Self::default();
        for (key, value) in accessor.members() {
            match &*key {
                "bufferView" => layout.view = value.whole(),
                "byteOffset" => layout.offset = value.whole().unwrap_or(0),
                "count" => layout.count = value.whole(),
                "componentType" => layout.component = value.index().and_then(Component::from_code),
                "type" => layout.width = width(value),
                "normalized" => layout.normalized = value.is_true(),
                "sparse" => layout.sparse = value,
                _ => {}
            }
        }
        layout
    }
}

fn width(kind: Json<'_>) -> Option<usize> {
    match serde_json::from_str::<Checked<Type>>(kind.text()) {
        Ok(Checked::Valid(kind)) => Some(kind.multiplicity()),
        _ => None,
    }
}

/// The buffer and the bytes in it that a view, or its meshopt extension, names.
pub(super) fn view_range(view: Json<'_>) -> Option<(usize, Range<usize>)> {
    let start = view.get("byteOffset").whole().unwrap_or(0);
    Some((view.get("buffer").whole()?, start..start.saturating_add(view.get("byteLength").whole()?)))
}
