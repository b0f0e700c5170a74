//! Puts the maps that texture libraries ship into a material, packed as glTF wants them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec3, DVec4};
use maquette_scene::{AlphaMode, Image, ImageChannel, Material, Scene, SurfaceMap, TextureSlot, TextureUse};

use crate::error::{InFile, refused};
use crate::{Error, images, load_image, paths};

const RED: usize = 0;
const GREEN: usize = 1;
const BLUE: usize = 2;
const ALPHA: usize = 3;

/// Gives a material a map, and sets the factor that multiplies it so that it shows as it is.
pub fn apply_map(material: &mut Material, map: SurfaceMap, image: Arc<Image>) {
    let channel =
        |channel: usize, is_inverted| Some(ImageChannel { image: image.clone(), channel: channel as u8, is_inverted });
    match map {
        SurfaceMap::BaseColor => {
            material.base_color = DVec3::ONE.extend(material.base_color.w);
            let opacity =
                material.textures.get(&TextureSlot::BaseColor).and_then(|old| material.packing_of(&old.image));
            match opacity.and_then(|packed| packed.channels[ALPHA].clone()) {
                Some(alpha) => {
                    let channels = [channel(RED, false), channel(GREEN, false), channel(BLUE, false), Some(alpha)];
                    put_packed(material, &[TextureSlot::BaseColor], channels);
                }
                None => put(material, TextureSlot::BaseColor, image),
            }
        }
        SurfaceMap::Opacity => {
            let mut channels = channels_of(material, TextureSlot::BaseColor, &[RED, GREEN, BLUE]);
            channels[ALPHA] = channel(RED, false);
            put_packed(material, &[TextureSlot::BaseColor], channels);
            if material.alpha_mode == AlphaMode::Opaque {
                material.alpha_mode = AlphaMode::Blend;
            }
        }
        SurfaceMap::Normal => put(material, TextureSlot::Normal, image),
        SurfaceMap::NormalDirectX => {
            let channels = [channel(RED, false), channel(GREEN, true), channel(BLUE, false), None];
            put_packed(material, &[TextureSlot::Normal], channels);
        }
        SurfaceMap::Emission => {
            material.emissive = DVec3::ONE;
            put(material, TextureSlot::Emissive, image);
        }
        SurfaceMap::OcclusionRoughnessMetallic | SurfaceMap::MetallicRoughness => {
            material.metallic = 1.0;
            material.roughness = 1.0;
            put(material, TextureSlot::MetallicRoughness, image.clone());
            if map == SurfaceMap::OcclusionRoughnessMetallic {
                put(material, TextureSlot::Occlusion, image);
            }
        }
        SurfaceMap::Roughness | SurfaceMap::Gloss => {
            material.roughness = 1.0;
            repack(material, GREEN, channel(GREEN, map == SurfaceMap::Gloss));
        }
        SurfaceMap::Metallic => {
            material.metallic = 1.0;
            repack(material, BLUE, channel(BLUE, false));
        }
        SurfaceMap::Occlusion => {
            put(material, TextureSlot::Occlusion, image.clone());
            if material.textures.contains_key(&TextureSlot::MetallicRoughness) && shares_mapping(material) {
                repack(material, RED, channel(RED, false));
            }
        }
    }
}

/// A slot that had no texture is tiled like the material's others.
fn put(material: &mut Material, slot: TextureSlot, image: Arc<Image>) {
    let like = material.textures.get(&slot).or(material.textures.values().next());
    let texture = match like {
        Some(like) => TextureUse { image, ..*like },
        None => TextureUse::new(image),
    };
    material.textures.insert(slot, texture);
}

fn put_packed(material: &mut Material, slots: &[TextureSlot], channels: [Option<ImageChannel>; 4]) {
    let packed = images::pack(channels);
    slots.iter().for_each(|&slot| put(material, slot, packed.image.clone()));
    material.packed_images.push(packed);
    material.drop_unused_packed_images();
}

/// The sources of some channels of a slot's texture.
fn channels_of(material: &Material, slot: TextureSlot, wanted: &[usize]) -> [Option<ImageChannel>; 4] {
    std::array::from_fn(|channel| {
        let image = &material.textures.get(&slot).filter(|_| wanted.contains(&channel))?.image;
        match material.packing_of(image) {
            Some(packed) => packed.channels[channel].clone(),
            None => Some(ImageChannel { image: image.clone(), channel: channel as u8, is_inverted: false }),
        }
    })
}

/// Whether the occlusion texture lies on the surface as the metallic-roughness one does, or will.
fn shares_mapping(material: &Material) -> bool {
    let [occlusion, surface] =
        [TextureSlot::Occlusion, TextureSlot::MetallicRoughness].map(|slot| material.textures.get(&slot));
    let mapping = |texture: &TextureUse| (texture.uv_set, texture.transform);
    occlusion
        .zip(surface.or(material.textures.values().next()))
        .is_some_and(|(one, other)| mapping(one) == mapping(other))
}

/// Replaces one channel of the metallic-roughness texture. Occlusion joins it where it can.
fn repack(material: &mut Material, target: usize, source: Option<ImageChannel>) {
    let mut channels = channels_of(material, TextureSlot::MetallicRoughness, &[GREEN, BLUE]);
    let has_occlusion = shares_mapping(material);
    if has_occlusion {
        channels[RED] = channels_of(material, TextureSlot::Occlusion, &[RED])[RED].take();
    }
    channels[target] = source;
    let slots = [TextureSlot::MetallicRoughness, TextureSlot::Occlusion];
    put_packed(material, &slots[..1 + usize::from(has_occlusion)], channels);
}

/// One material for each set of maps among these images and in these folders, such as `oak_albedo.png` with
/// `oak_rough.png`. Files whose names say nothing are left out.
pub fn materials_from_maps(scene: &Scene, files_or_folders: &[PathBuf]) -> Result<Vec<Material>, Error> {
    let mut sets = BTreeMap::<String, BTreeMap<SurfaceMap, PathBuf>>::new();
    for given in files_or_folders {
        for path in image_files(given)? {
            let Some((name, map)) = SurfaceMap::of_file_name(&paths::file_name(&path)) else { continue };
            let name =
                if name.is_empty() { paths::file_name(&paths::folder_of(&paths::absolute(&path))) } else { name };
            sets.entry(name).or_default().entry(map).or_insert(path);
        }
    }
    if let Some(first) = files_or_folders.first().filter(|_| sets.is_empty()) {
        return Err(refused("no image has a name that ends like a map's, such as _albedo, _normal or _rough"))
            .in_file(first);
    }
    let material = |(name, maps): (String, BTreeMap<SurfaceMap, PathBuf>)| {
        let mut material = Material { base_color: DVec4::ONE, ..Material::clay(&name) };
        for (&map, path) in
            maps.iter().filter(|(map, _)| !map.superseded_by().iter().any(|other| maps.contains_key(other)))
        {
            apply_map(&mut material, map, load_image(scene, path)?);
        }
        Ok(material)
    };
    sets.into_iter().map(material).collect()
}

/// The file itself, or the images in a folder by name.
fn image_files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return path.metadata().map(|_| vec![path.to_owned()]).map_err(refused).in_file(path);
    }
    let is_image = |file: &PathBuf| {
        let extension = file.extension().unwrap_or_default();
        let is_hidden = paths::file_name(file).starts_with('.');
        !is_hidden && ["png", "jpg", "jpeg", "webp", "ktx2"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    let entries = std::fs::read_dir(path).map_err(refused).in_file(path)?;
    let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).filter(is_image).collect();
    files.sort();
    Ok(files)
}

/// Writes an image to a file. It keeps its bytes if the file's extension is their format's, and else becomes PNG or
/// JPEG.
pub fn save_image(image: &Image, path: &Path) -> Result<(), Error> {
    let wanted = image::ImageFormat::from_path(path).ok().map(|format| format.to_mime_type());
    let wanted = wanted.or(path.extension().is_some_and(|extension| extension == "ktx2").then_some(images::KTX2));
    if wanted.is_some() && wanted == images::media_type(image.bytes()) {
        return crate::write_atomically(path, image.bytes()).map(drop);
    }
    let pixels = image.decode().map_err(|cause| refused(format!("{}: {cause}", image.label))).in_file(path)?;
    let rgba = image::DynamicImage::from(
        image::RgbaImage::from_raw(pixels.width, pixels.height, pixels.rgba).unwrap_or_default(),
    );
    let mut bytes = Vec::new();
    match wanted {
        Some("image/png") => bytes = images::encode_png(&rgba).in_file(path)?,
        Some("image/jpeg") => {
            let encoder = image::codecs::jpeg::JpegEncoder::new_with_quality(&mut bytes, 92);
            rgba.into_rgb8().write_with_encoder(encoder).map_err(refused).in_file(path)?;
        }
        _ => return Err(refused("the name must end in .png or .jpg")).in_file(path),
    }
    crate::write_atomically(path, &bytes).map(drop)
}
