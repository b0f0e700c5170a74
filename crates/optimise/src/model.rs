//! The file that is being optimised.

use std::sync::Arc;

use maquette_formats::raw::RawGltf;
use maquette_scene::Asset;
use serde_json::Value;

use crate::Monitor;
use crate::column::Column;
use crate::error::Result;
use crate::json::{self, Verbatim, index, items};

pub(crate) const DRACO: &str = "KHR_draco_mesh_compression";
pub(crate) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
pub(crate) const QUANTIZATION: &str = "KHR_mesh_quantization";
pub(crate) const WEBP: &str = "EXT_texture_webp";
pub(crate) const BASISU: &str = "KHR_texture_basisu";

/// A decoded file, as tables and as an asset.
pub(crate) struct Model {
    pub(crate) asset: Arc<Asset>,
    pub(crate) raw: RawGltf,
    pub(crate) root: Value,
    pub(crate) verbatim: Verbatim,
}

impl Model {
    pub(crate) fn new(asset: Arc<Asset>, monitor: &Monitor<'_>) -> Result<Self> {
        let raw = RawGltf::of(&asset, &monitor.open_options())?;
        let mut verbatim = Verbatim::default();
        let root = verbatim.parse(&raw.json, &raw.unknown_extensions)?;
        Ok(Self { asset, raw, root, verbatim })
    }

    /// Whether nothing may be renumbered. That is so with any unknown extension, since it may hold indices.
    pub(crate) fn keeps_indices(&self) -> bool {
        !self.raw.unknown_extensions.is_empty()
    }

    pub(crate) fn uses(&self, extension: &str) -> bool {
        items(&self.root["extensionsUsed"]).iter().any(|name| name == extension)
    }

    /// Whether a clip animates an element of this table through `KHR_animation_pointer`.
    pub(crate) fn animates(&self, table: &str) -> bool {
        let channels = items(&self.root["animations"]).iter().flat_map(|clip| items(&clip["channels"]));
        let pointers =
            channels.filter_map(|channel| channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"].as_str());
        pointers.map(|pointer| pointer.split('/').nth(1)).any(|first| first == Some(table))
    }

    /// Whether an unknown extension occurs anywhere in `value`.
    pub(crate) fn has_unknown_extension(&self, value: &Value) -> bool {
        let mut found = false;
        json::visit_extensions(value, &mut |_, extension| found |= self.verbatim.text(extension).is_some());
        found
    }

    /// Whether a clip or an unknown extension might read an attribute, a channel or a texel that no material reads at
    /// rest. An extension that describes physics or sound does not.
    pub(crate) fn has_unknown_shading(&self) -> bool {
        let mut mentions_textures = false;
        json::visit_extensions(&self.root, &mut |_, extension| {
            let text = self.verbatim.text(extension).map(|text| text.get().to_ascii_lowercase());
            mentions_textures |= text.is_some_and(|text| text.contains("texture") || text.contains("texcoord"));
        });
        mentions_textures
            || self.animates("materials")
            || ["meshes", "materials", "textures"].iter().any(|table| self.has_unknown_extension(&self.root[table]))
    }

    /// The elements of the accessor that `reference` points at.
    pub(crate) fn column(&self, reference: &Value) -> Option<Column> {
        self.raw.accessors.get(index(reference)?)?.as_ref().map(Column::from)
    }
}

/// The buffer view of a primitive's Draco stream.
pub(crate) fn draco_view(primitive: &Value) -> Option<usize> {
    index(&primitive["extensions"][DRACO]["bufferView"])
}

/// The buffer views that an accessor reads.
pub(crate) fn accessor_views(accessor: &Value) -> impl Iterator<Item = usize> {
    ACCESSOR_VIEWS.into_iter().filter_map(|path| index(json::get(accessor, path)))
}

/// Where an accessor refers to buffer views.
pub(crate) const ACCESSOR_VIEWS: [&str; 3] = ["bufferView", "sparse/indices/bufferView", "sparse/values/bufferView"];

/// Every accessor that a primitive refers to.
pub(crate) fn primitive_accessors(primitive: &Value) -> impl Iterator<Item = usize> {
    let lists = std::iter::once(&primitive["attributes"]).chain(items(&primitive["targets"]));
    lists.flat_map(json::members).map(|member| member.1).chain([&primitive["indices"]]).filter_map(index)
}

/// The image that a viewer with every extension shows for a texture.
pub(crate) fn texture_image(texture: &Value) -> Option<usize> {
    [&texture["extensions"][WEBP], &texture["extensions"][BASISU], texture]
        .into_iter()
        .find_map(|holder| index(&holder["source"]))
}
