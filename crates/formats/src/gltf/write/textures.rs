//! The texture, sampler and image behind a slot of a material that was given another image or sampling.

use std::collections::HashMap;
use std::sync::Arc;

use maquette_scene::{Image, Sampler, Scene, TextureUse};

use super::Offsets;
use super::draft::{Draft, Payload};
use super::materials::put;
use crate::document::owner_of;
use crate::error::{Fallible, refused};
use crate::gltf::material_fields::{FILTERS, UV_TRANSFORM, WRAPS, code};
use crate::gltf::source::Home;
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
            let (offset, scale) = (json::list(transform.offset.to_array()), json::list(transform.scale.to_array()));
            [("offset", offset), ("rotation", transform.rotation.to_string()), ("scale", scale)]
        };
        for ((key, after), _) in
            fields(Some(new)).into_iter().zip(fields(old)).filter(|(after, before)| after != before)
        {
            info = put(draft, &info, &format!("{UV_TRANSFORM}/{key}"), Some(after));
        }
        Ok(info)
    }

    fn texture(&mut self, draft: &mut Draft<'_>, texture: &TextureUse) -> Fallible<u32> {
        let extension = match images::media_type(texture.image.bytes()) {
            Some(images::WEBP) => Some("EXT_texture_webp"),
            Some(images::KTX2) => Some("KHR_texture_basisu"),
            _ => None,
        };
        if let Some(name) = extension {
            draft.list_extension("extensionsRequired", name);
        }
        let path = extension.map_or("source".to_owned(), |name| format!("extensions/{name}/source"));
        let image = self.image(draft, &texture.image)?;
        let sampler = (texture.sampler != Sampler::default())
            .then(|| find_or_add(draft, Table::Samplers, sampler(&texture.sampler)));
        let text = put(draft, &json::put("{}", "sampler", sampler), &path, Some(image.to_string()));
        Ok(find_or_add(draft, Table::Textures, text))
    }

    fn image(&mut self, draft: &mut Draft<'_>, image: &Arc<Image>) -> Fallible<u32> {
        let merged = owner_of(self.scene, image)
            .and_then(|(asset, index)| Some(self.offsets.get(&asset)?[Table::Images] + index));
        if let Some(index) = merged.or(self.added_images.get(&Arc::as_ptr(image)).copied()) {
            return Ok(index);
        }
        let text = json::object([("name", json::string(&image.label))]);
        let (text, home) = match (&image.path, image.bytes().is_empty()) {
            (Some(path), false) => (text, Home::File { path: path.clone(), is_uri_right: false }),
            (None, false) => (text, Home::Chunk),
            (Some(path), true) => {
                (json::set(&text, "uri", json::string(&uri::encoded(&paths::file_name(path)))), Home::Elsewhere)
            }
            (None, true) => {
                return Err(refused(format!("the image {} is missing; replace or remove it first", image.label)));
            }
        };
        draft.images.push(Payload::new(home, image.bytes().to_vec().into()));
        Ok(*self.added_images.entry(Arc::as_ptr(image)).or_insert(draft[Table::Images].push(text)))
    }
}

fn find_or_add(draft: &mut Draft<'_>, table: Table, text: String) -> u32 {
    let found = draft[table].iter().find(|(_, other)| other.text() == text).map(|entry| entry.0);
    found.unwrap_or_else(|| draft[table].push(text))
}

fn sampler(sampler: &Sampler) -> String {
    json::object([
        ("magFilter", code(&FILTERS, (sampler.magnify, None))),
        ("minFilter", code(&FILTERS, (sampler.minify, sampler.mipmap))),
        ("wrapS", code(&WRAPS, sampler.wrap[0])),
        ("wrapT", code(&WRAPS, sampler.wrap[1])),
    ])
}
