//! The texture, sampler and image behind a slot of a material that was given another image or sampling.

use std::collections::HashMap;
use std::sync::Arc;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use maquette_scene::{Image, Sampler, Scene, TextureUse};

use super::draft::{Draft, Payload};
use super::materials::put;
use super::{Offsets, extension_lists, schema};
use crate::bytes::Bytes;
use crate::document::owner_of;
use crate::error::{Fallible, refused};
use crate::gltf::material_fields::UV_TRANSFORM;
use crate::gltf::source::StorageLocation;
use crate::gltf::tables::Table;
use crate::gltf::uri;
use crate::json::{self, Json};
use crate::{images, paths};

pub(super) struct Textures<'a> {
    scene: &'a Scene,
    offsets: &'a Offsets,
    added_images: HashMap<*const Image, u32>,
}

impl<'a> Textures<'a> {
    pub(super) fn new(scene: &'a Scene, offsets: &'a Offsets) -> Self {
        Self { scene, offsets, added_images: HashMap::new() }
    }

    /// A material's reference to a texture: `info`, which describes `old`, changed to describe `new`.
    pub(super) fn info(
        &mut self,
        draft: &mut Draft<'_>,
        info: Json<'_>,
        old: Option<&TextureUse>,
        new: &TextureUse,
    ) -> Fallible<String> {
        let mut info = old.map_or("{}", |_| info.text()).to_owned();
        if !old.is_some_and(|old| Arc::ptr_eq(&old.image, &new.image) && old.sampler == new.sampler) {
            info = json::set(&info, "index", self.texture(draft, new)?);
        }
        if old.map_or(0, |old| old.uv_set) != new.uv_set {
            info = json::set(&json::remove(&info, &format!("{UV_TRANSFORM}/texCoord")), "texCoord", new.uv_set);
        }
        let fields = |texture: Option<&TextureUse>| {
            let transform = texture.map(|texture| texture.transform).unwrap_or_default();
            let finite = |value: f32, default: f32| if value.is_finite() { value } else { default };
            [
                ("offset", json::list(transform.offset.to_array().map(|value| finite(value, 0.0)))),
                ("rotation", finite(transform.rotation, 0.0).to_string()),
                ("scale", json::list(transform.scale.to_array().map(|value| finite(value, 1.0)))),
            ]
        };
        for ((key, after), _) in
            fields(Some(new)).into_iter().zip(fields(old)).filter(|(after, before)| after != before)
        {
            info = put(draft, &info, &format!("{UV_TRANSFORM}/{key}"), Some(after));
        }
        Ok(info)
    }

    fn texture(&mut self, draft: &mut Draft<'_>, texture: &TextureUse) -> Fallible<u32> {
        let bytes = texture.image.bytes();
        let extension = match images::media_type(bytes) {
            Some(images::WEBP) => Some("EXT_texture_webp"),
            Some(images::KTX2) if !images::ktx::is_plain(bytes) => Some("KHR_texture_basisu"),
            _ => None,
        };
        if let Some(name) = extension {
            draft.list_extension(extension_lists::REQUIRED, name);
            draft.list_extension(extension_lists::USED, name);
        }
        let image = self.image(draft, &texture.image)?;
        let is_default = texture.sampler == Sampler::default();
        let sampler = (!is_default).then(|| find_or_add(draft, Table::Samplers, schema::sampler(&texture.sampler)));
        Ok(find_or_add(draft, Table::Textures, schema::texture(image, sampler, extension)))
    }

    fn image(&mut self, draft: &mut Draft<'_>, image: &Arc<Image>) -> Fallible<u32> {
        if let Some(&index) = self.added_images.get(&Arc::as_ptr(image)) {
            return Ok(index);
        }
        let merged = owner_of(self.scene, image)
            .and_then(|(asset, index)| Some(self.offsets.get(&asset)?[Table::Images] + index));
        let index = match (merged, &image.path) {
            // No extension allows a KTX2 file without Basis Universal data.
            _ if images::ktx::is_plain(image.bytes()) => {
                let pixels = image.decode().map_err(|cause| refused(format!("{}: {cause}", image.label)))?;
                add_png(draft, &image.label, &pixels.rgba, [pixels.width, pixels.height])?
            }
            (Some(index), _) => index,
            (None, path) if !image.bytes().is_empty() => {
                let location = path
                    .clone()
                    .map_or(StorageLocation::Chunk, |path| StorageLocation::File { path, is_uri_right: false });
                draft.images.push(Payload::new(location, image.bytes().to_vec().into()));
                draft[Table::Images].push(schema::image(&image.label, None))
            }
            (None, Some(path)) => {
                draft.images.push(Payload::new(StorageLocation::Elsewhere, Bytes::default()));
                draft[Table::Images].push(schema::image(&image.label, Some(uri::encoded(&paths::file_name(path)))))
            }
            (None, None) => {
                return Err(refused(format!("the image {} is missing; replace or remove it first", image.label)));
            }
        };
        self.added_images.insert(Arc::as_ptr(image), index);
        Ok(index)
    }
}

fn add_png(draft: &mut Draft<'_>, name: &str, rgba: &[u8], [width, height]: [u32; 2]) -> Fallible<u32> {
    let mut png = Vec::new();
    PngEncoder::new(&mut png).write_image(rgba, width, height, ExtendedColorType::Rgba8).map_err(refused)?;
    draft.images.push(Payload::new(StorageLocation::Chunk, png.into()));
    Ok(draft[Table::Images].push(schema::image(name, None)))
}

/// Gives a material a normal texture that changes no normal.
pub(super) fn add_flat_normal_texture(draft: &mut Draft<'_>, material: u32, uv_set: u32) -> Fallible<()> {
    let image = add_png(draft, "Flat normal", &[128, 128, 255, 255], [1, 1])?;
    let texture = draft[Table::Textures].push(schema::texture(image, None, None));
    // Eight bits cannot hold a component of exactly zero, but a scale of zero gives it.
    let info = json::object([("index", texture), ("scale", 0)]);
    draft[Table::Materials].set(
        material,
        "normalTexture",
        json::put(&info, "texCoord", (uv_set > 0).then_some(uv_set)),
    );
    Ok(())
}

fn find_or_add(draft: &mut Draft<'_>, table: Table, text: String) -> u32 {
    let found = draft[table].iter().find(|(_, other)| other.text() == text).map(|entry| entry.0);
    found.unwrap_or_else(|| draft[table].push(text))
}
