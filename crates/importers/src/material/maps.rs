//! Packs separate maps into glTF's: opacity into the base colour's alpha, roughness and metalness into one image, and
//! heights into normals.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use foldhash::HashMap;
use glam::Vec3;
use gltf::json::material::AlphaMode;
use gltf::json::texture::Info;
use image::imageops::{self, FilterType};
use image::{Pixel, Rgba, RgbaImage};

use super::MaterialDescription;
use super::textures::{self, ImageId};
use crate::builder::GltfBuilder;
use crate::error::Result;
use crate::images;

/// The height of a bump map's white over its black, as a share of the image's width.
const BUMP_HEIGHT: f32 = 1.0 / 256.0;

/// What was computed for earlier materials, by its source images.
#[derive(Default)]
pub(super) struct DerivedImages {
    /// The combined images, by base colour and opacity.
    base_colors: HashMap<[Option<ImageId>; 2], Option<(ImageId, AlphaMode)>>,
    /// The packed images, by metalness and roughness, and whether that is glossiness.
    surfaces: HashMap<([Option<ImageId>; 2], bool), Option<PackedSurface>>,
    normals: HashMap<ImageId, ImageId>,
}

#[derive(Clone, Copy)]
struct PackedSurface {
    image: ImageId,
    has_metallic: bool,
    has_roughness: bool,
}

pub(super) struct BaseColorMap {
    pub(super) texture: Option<Info>,
    pub(super) alpha_mode: AlphaMode,
}

/// The packed map, and the factors that go with it.
pub(super) struct PackedMap {
    pub(super) texture: Option<Info>,
    pub(super) metallic: f32,
    pub(super) roughness: f32,
}

pub(super) fn base_color(builder: &mut GltfBuilder<'_>, material: &MaterialDescription<'_>) -> Result<BaseColorMap> {
    let maps = [&material.maps.base_color, &material.maps.opacity].map(Option::as_ref);
    let key = maps.map(|map| map.map(|map| textures::find(builder, map)));
    let packed = cached(builder, |all| &mut all.base_colors, key, |builder| pack_opacity(builder, key))?;
    Ok(match packed.zip(maps[0].or(maps[1])) {
        Some(((image, alpha_mode), map)) => {
            BaseColorMap { texture: Some(textures::info(builder, image, map)?), alpha_mode }
        }
        None => BaseColorMap { texture: None, alpha_mode: AlphaMode::Opaque },
    })
}

pub(super) fn metallic_roughness(
    builder: &mut GltfBuilder<'_>,
    material: &MaterialDescription<'_>,
) -> Result<PackedMap> {
    let all = &material.maps;
    let maps = [all.metallic.as_ref(), all.roughness.as_ref().or(all.glossiness.as_ref())];
    let key = (maps.map(|map| map.map(|map| textures::find(builder, map))), all.roughness.is_none());
    let packed = cached(builder, |all| &mut all.surfaces, key, |builder| pack_surface(builder, key.0, key.1))?;
    let mut surface = PackedMap { texture: None, metallic: material.metallic, roughness: material.roughness };
    if let Some((packed, map)) = packed.zip(maps[1].or(maps[0])) {
        surface.texture = Some(textures::info(builder, packed.image, map)?);
        surface.metallic = if packed.has_metallic { 1.0 } else { material.metallic };
        surface.roughness = if packed.has_roughness { 1.0 } else { material.roughness };
    }
    Ok(surface)
}

pub(super) fn normal(builder: &mut GltfBuilder<'_>, material: &MaterialDescription<'_>) -> Result<Option<Info>> {
    let (None, Some(map)) = (&material.maps.normal, &material.maps.bump) else {
        return textures::unchanged(builder, material.maps.normal.as_ref());
    };
    let source = textures::find(builder, map);
    let convert = |builder: &mut GltfBuilder<'_>| match textures::pixels(builder, source) {
        Some(pixels) if !is_normal_map(&pixels) => {
            textures::add_derived(builder, source, "normal", normals_of(&pixels))
        }
        _ => Ok(source),
    };
    let image = cached(builder, |all| &mut all.normals, source, convert)?;
    textures::info(builder, image, map).map(Some)
}

fn cached<K: Copy + Eq + Hash, V: Copy>(
    builder: &mut GltfBuilder<'_>,
    table: fn(&mut DerivedImages) -> &mut HashMap<K, V>,
    key: K,
    compute: impl FnOnce(&mut GltfBuilder<'_>) -> Result<V>,
) -> Result<V> {
    if let Entry::Occupied(known) = table(&mut builder.materials.textures.derived).entry(key) {
        return Ok(*known.get());
    }
    let value = compute(builder)?;
    table(&mut builder.materials.textures.derived).insert(key, value);
    Ok(value)
}

fn pack_opacity(
    builder: &mut GltfBuilder<'_>,
    [color, opacity]: [Option<ImageId>; 2],
) -> Result<Option<(ImageId, AlphaMode)>> {
    if let Some(color) = color.filter(|&color| opacity.is_none_or(|opacity| opacity == color)) {
        let has_alpha = builder.materials.textures.bytes(color).is_some_and(|bytes| images::has_alpha_channel(bytes));
        let pixels = has_alpha.then(|| textures::pixels(builder, color)).flatten();
        let mode = pixels.map_or(AlphaMode::Opaque, |pixels| alpha_mode(&pixels));
        // An alpha channel that the material does not name may hold anything, so only a clear cutout is believed.
        let is_meant = opacity.is_some() || mode == AlphaMode::Mask;
        return Ok(Some((color, if is_meant { mode } else { AlphaMode::Opaque })));
    }
    let as_it_is = color.map(|color| (color, AlphaMode::Opaque));
    let Some((opacity, mask)) = opacity.and_then(|image| Some((image, textures::pixels(builder, image)?))) else {
        return Ok(as_it_is);
    };
    let colors = match color.map(|color| textures::pixels(builder, color)) {
        Some(None) => return Ok(as_it_is),
        colors => colors.flatten(),
    };
    let uses_alpha = mask.pixels().any(|pixel| pixel[3] < u8::MAX);
    let [mut packed, mask] = same_size([colors, Some(mask)]);
    for (pixel, mask) in packed.pixels_mut().zip(mask.pixels()) {
        pixel[3] = if uses_alpha { mask[3] } else { mask.to_luma()[0] };
    }
    let mode = alpha_mode(&packed);
    Ok(Some((textures::add_derived(builder, color.unwrap_or(opacity), "alpha", packed)?, mode)))
}

/// A cutout is mostly clear or solid, with few pixels in between along its edges.
fn alpha_mode(pixels: &RgbaImage) -> AlphaMode {
    let [mut clear, mut partial, mut solid] = [0_u64; 3];
    for pixel in pixels.pixels() {
        match pixel[3] {
            ..16 => clear += 1,
            240.. => solid += 1,
            _ => partial += 1,
        }
    }
    match clear + partial {
        0 => AlphaMode::Opaque,
        _ if solid > partial * 2 && clear > partial * 2 => AlphaMode::Mask,
        _ => AlphaMode::Blend,
    }
}

fn pack_surface(
    builder: &mut GltfBuilder<'_>,
    sources: [Option<ImageId>; 2],
    is_glossiness: bool,
) -> Result<Option<PackedSurface>> {
    let decoded = sources.map(|image| textures::pixels(builder, image?));
    let [has_metallic, has_roughness] = decoded.each_ref().map(Option::is_some);
    let Some(source) = sources[1].or(sources[0]).filter(|_| has_metallic || has_roughness) else { return Ok(None) };
    // One image for both is packed as glTF packs it already.
    if sources[0] == sources[1] && !is_glossiness {
        return Ok(Some(PackedSurface { image: source, has_metallic, has_roughness }));
    }
    let [mut packed, roughness] = same_size(decoded);
    for (pixel, roughness) in packed.pixels_mut().zip(roughness.pixels()) {
        let roughness = if is_glossiness && has_roughness { u8::MAX - roughness[1] } else { roughness[1] };
        *pixel = Rgba([u8::MAX, roughness, pixel[2], u8::MAX]);
    }
    let image = textures::add_derived(builder, source, "metallic_roughness", packed)?;
    Ok(Some(PackedSurface { image, has_metallic, has_roughness }))
}

/// Both images at the size of the larger. One that is absent is white.
fn same_size(images: [Option<RgbaImage>; 2]) -> [RgbaImage; 2] {
    let (width, height) = images.iter().flatten().max_by_key(|image| image.len()).map_or((1, 1), RgbaImage::dimensions);
    images.map(|image| match image {
        Some(image) if image.dimensions() == (width, height) => image,
        Some(image) => imageops::resize(&image, width, height, FilterType::Triangle),
        None => RgbaImage::from_pixel(width, height, Rgba([u8::MAX; 4])),
    })
}

/// Normal maps are blue on average, and height maps are not.
fn is_normal_map(pixels: &RgbaImage) -> bool {
    let excess = |pixel: &Rgba<u8>| i64::from(pixel[2]) - i64::from(pixel[0].midpoint(pixel[1]));
    pixels.pixels().map(excess).sum::<i64>() > 48 * pixels.pixels().len() as i64
}

fn normals_of(heights: &RgbaImage) -> RgbaImage {
    let (width, height) = heights.dimensions();
    let level = |x: u32, y: u32| f32::from(heights[(x % width, y % height)][1]) / 255.0;
    let steepness = BUMP_HEIGHT * width as f32 / 2.0;
    RgbaImage::from_fn(width, height, |x, y| {
        let leftwards = level(x + width - 1, y) - level(x + 1, y);
        let downwards = level(x, y + 1) - level(x, y + height - 1);
        let normal = Vec3::new(leftwards * steepness, downwards * steepness, 1.0).normalize();
        Rgba((normal * 127.5 + 128.0).extend(255.0).to_array().map(|code| code as u8))
    })
}
