//! Finds the images of textures, and writes each image, sampler and texture once.

use bytes::Bytes;
use foldhash::HashMap;
use glam::Vec2;
use gltf::json::image::MimeType;
use gltf::json::texture::{Info, Sampler, WrappingMode};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Image, Index, Texture, extensions};
use image::RgbaImage;
use serde_json::json;

use super::maps::DerivedImages;
use crate::builder::GltfBuilder;
use crate::error::{Result, refused};
use crate::images;

const TEXTURE_TRANSFORM: &str = "KHR_texture_transform";

/// An image and the way a material lays it on. The transform is for UVs whose V points up.
#[derive(Clone)]
pub(crate) struct TextureDescription<'a> {
    /// The paths that the file gives, best first. There is at least one.
    pub(crate) paths: Vec<String>,
    /// The image, if the file embeds it.
    pub(crate) content: &'a [u8],
    pub(crate) uv_set: u32,
    pub(crate) offset: Vec2,
    pub(crate) rotation: f32,
    pub(crate) scale: Vec2,
    /// Whether U and V stop at the edge instead of repeating.
    pub(crate) clamps: [bool; 2],
}

impl TextureDescription<'_> {
    pub(crate) fn new(paths: Vec<String>) -> Self {
        Self { paths, content: &[], uv_set: 0, offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE, clamps: [false; 2] }
    }

    pub(crate) fn file_name(&self) -> &str {
        self.paths[0].rsplit(['/', '\\']).next().unwrap_or_default()
    }
}

/// A position in [`ImportedTextures::images`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ImageId(usize);

struct CachedImage {
    name: String,
    /// Its file's URI; `None` for an image that goes into the buffer.
    uri: Option<String>,
    /// PNG or JPEG data; `None` for a missing file.
    bytes: Option<Bytes>,
    /// Set once a texture uses it. An image that was only packed into another is never written.
    index: Option<Index<Image>>,
}

#[derive(Default)]
pub(super) struct ImportedTextures {
    images: Vec<CachedImage>,
    /// The images found so far, by paths and embedded length.
    found: HashMap<(Vec<String>, usize), ImageId>,
    by_uri: HashMap<String, ImageId>,
    pub(super) derived: DerivedImages,
    samplers: HashMap<[bool; 2], Index<Sampler>>,
    textures: HashMap<(ImageId, [bool; 2]), Index<Texture>>,
}

impl ImportedTextures {
    pub(super) fn bytes(&self, image: ImageId) -> Option<&Bytes> {
        self.images[image.0].bytes.as_ref()
    }

    fn push(&mut self, name: &str, uri: Option<String>, bytes: Option<Bytes>) -> ImageId {
        self.images.push(CachedImage { name: name.to_owned(), uri, bytes, index: None });
        ImageId(self.images.len() - 1)
    }
}

/// The embedded image if it is readable, and otherwise the file.
pub(super) fn find(builder: &mut GltfBuilder<'_>, texture: &TextureDescription<'_>) -> ImageId {
    let key = (texture.paths.clone(), texture.content.len());
    if let Some(&known) = builder.materials.textures.found.get(&key) {
        return known;
    }
    let name = texture.file_name();
    let mut embedded = None;
    if !texture.content.is_empty() {
        match images::to_png_or_jpeg(Bytes::copy_from_slice(texture.content), name, &builder.limits) {
            Ok(bytes) => embedded = Some(bytes),
            Err(cause) => builder.warn(name, format!("the embedded image cannot be read: {cause}")),
        }
    }
    let cache = &mut builder.materials.textures;
    let image = if embedded.is_some() {
        cache.push(name, None, embedded)
    } else {
        let file = builder.host.image(&texture.paths);
        let known = cache.by_uri.get(&file.uri).copied();
        let image = known.unwrap_or_else(|| cache.push(name, Some(file.uri.clone()), file.bytes));
        cache.by_uri.insert(file.uri, image);
        image
    };
    cache.found.insert(key, image);
    image
}

/// Decodes an image. Returns `None` if it is missing, or with a warning if it cannot be decoded.
pub(super) fn pixels(builder: &mut GltfBuilder<'_>, image: ImageId) -> Option<RgbaImage> {
    let CachedImage { name, bytes, .. } = &builder.materials.textures.images[image.0];
    match images::decode(bytes.as_ref()?, name, &builder.limits) {
        Ok(pixels) => Some(pixels),
        Err(cause) => {
            let name = name.clone();
            builder.warn(name, format!("the image cannot be read: {cause}"));
            None
        }
    }
}

/// Adds an image that was computed from `source`, and is named after it.
pub(super) fn add_derived(
    builder: &mut GltfBuilder<'_>,
    source: ImageId,
    suffix: &str,
    pixels: RgbaImage,
) -> Result<ImageId> {
    let cache = &mut builder.materials.textures;
    let name = &cache.images[source.0].name;
    let name = format!("{}_{suffix}", name.rsplit_once('.').map_or(name.as_str(), |(stem, _)| stem));
    Ok(cache.push(&name, None, Some(images::encode_png(pixels).map_err(refused)?)))
}

/// A reference to a texture whose image needs no packing.
pub(super) fn unchanged(
    builder: &mut GltfBuilder<'_>,
    texture: Option<&TextureDescription<'_>>,
) -> Result<Option<Info>> {
    let Some(texture) = texture else { return Ok(None) };
    let image = find(builder, texture);
    info(builder, image, texture).map(Some)
}

/// A reference to `image`, laid on as `texture` is.
pub(super) fn info(builder: &mut GltfBuilder<'_>, image: ImageId, texture: &TextureDescription<'_>) -> Result<Info> {
    let key = (image, texture.clamps);
    let index = match builder.materials.textures.textures.get(&key) {
        Some(&known) => known,
        None => {
            let source = write_image(builder, image)?;
            let sampler = texture.clamps.contains(&true).then(|| write_sampler(builder, texture.clamps));
            builder.root.push(Texture { name: None, sampler, source, extensions: None, extras: None })
        }
    };
    builder.materials.textures.textures.insert(key, index);
    let &TextureDescription { offset, rotation, scale, .. } = texture;
    // glTF's V points down, so its offset is where the transform takes the top left corner.
    let corner = offset + Vec2::from_angle(rotation).rotate(Vec2::Y * scale);
    let is_transformed = (offset, rotation, scale) != (Vec2::ZERO, 0.0, Vec2::ONE);
    let mut extensions = None;
    if is_transformed && corner.is_finite() {
        builder.use_extension(TEXTURE_TRANSFORM);
        let transform =
            json!({ "offset": [corner.x, 1.0 - corner.y], "rotation": rotation, "scale": scale.to_array() });
        let others = [(TEXTURE_TRANSFORM.to_owned(), transform)].into_iter().collect();
        extensions = Some(extensions::texture::Info { others, ..Default::default() });
    }
    Ok(Info { index, tex_coord: texture.uv_set, extensions, extras: None })
}

fn write_image(builder: &mut GltfBuilder<'_>, id: ImageId) -> Result<Index<Image>> {
    let CachedImage { name, uri, bytes, index } = &builder.materials.textures.images[id.0];
    if let Some(index) = index {
        return Ok(*index);
    }
    let name = Some(name.clone());
    let mut image =
        Image { name, uri: uri.clone(), buffer_view: None, mime_type: None, extensions: None, extras: None };
    if let Some(bytes) = bytes.clone().filter(|_| image.uri.is_none()) {
        image.mime_type = image::guess_format(&bytes).ok().map(|format| MimeType(format.to_mime_type().to_owned()));
        image.buffer_view = Some(builder.view(bytes.iter().copied(), None)?);
    }
    Ok(*builder.materials.textures.images[id.0].index.insert(builder.root.push(image)))
}

fn write_sampler(builder: &mut GltfBuilder<'_>, clamps: [bool; 2]) -> Index<Sampler> {
    let [wrap_s, wrap_t] =
        clamps.map(|clamps| Valid(if clamps { WrappingMode::ClampToEdge } else { WrappingMode::Repeat }));
    let sampler = builder.materials.textures.samplers.entry(clamps);
    *sampler.or_insert_with(|| builder.root.push(Sampler { wrap_s, wrap_t, ..Sampler::default() }))
}
