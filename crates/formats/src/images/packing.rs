//! Packs channels of several images into one PNG. That waits until its bytes are needed, so opening stays quick.

use std::sync::{Arc, OnceLock};

use image::imageops::{FilterType, resize};
use image::{DynamicImage, GrayImage, RgbaImage};
use maquette_scene::{Image, ImageChannel, PackedImage, Pixels};

use super::{decode, encode_png, placeholder};

/// An image with these channels, as large as the largest of them. If one is missing, so is the result.
pub(crate) fn pack(channels: [Option<ImageChannel>; 4]) -> PackedImage {
    let sources = || channels.iter().flatten().map(|source| &source.image);
    let mut names: Vec<&str> =
        sources().map(|image| image.label.rsplit_once('.').map_or(&*image.label, |name| name.0)).collect();
    names.dedup();
    let label = names.join(" + ");
    let image = match sources().find(|image| image.size.is_none()) {
        Some(missing) => placeholder(label, None, format!("{} is missing", missing.label)),
        None => {
            let sizes = sources().filter_map(|image| image.size);
            let size = sizes.fold([1, 1], |[width, height], [other_width, other_height]| {
                [width.max(other_width), height.max(other_height)]
            });
            let encoded = Arc::new(LazyPng { channels: channels.clone(), size, bytes: OnceLock::new() });
            Arc::new(Image { label, path: None, size: Some(size), encoded, decoder: Arc::new(decode) })
        }
    };
    PackedImage { image, channels }
}

struct LazyPng {
    channels: [Option<ImageChannel>; 4],
    size: [u32; 2],
    /// Empty if a source could not be decoded.
    bytes: OnceLock<Vec<u8>>,
}

impl AsRef<[u8]> for LazyPng {
    fn as_ref(&self) -> &[u8] {
        self.bytes.get_or_init(|| self.encode().unwrap_or_default())
    }
}

impl LazyPng {
    fn encode(&self) -> Option<Vec<u8>> {
        let [width, height] = self.size;
        let mut packed = RgbaImage::from_pixel(width, height, image::Rgba([u8::MAX; 4]));
        // Neighbouring channels often come from one image.
        let mut last: Option<(&Arc<Image>, Pixels)> = None;
        for (target, source) in self.channels.iter().enumerate() {
            let Some(source) = source else { continue };
            if !last.as_ref().is_some_and(|(image, _)| Arc::ptr_eq(image, &source.image)) {
                last = Some((&source.image, source.image.decode().ok()?));
            }
            let pixels = &last.as_ref()?.1;
            let values = pixels.rgba.iter().skip(usize::from(source.channel)).step_by(4).copied().collect();
            let mut plane = GrayImage::from_raw(pixels.width, pixels.height, values)?;
            if plane.dimensions() != (width, height) {
                plane = resize(&plane, width, height, FilterType::Triangle);
            }
            for (pixel, &value) in packed.chunks_exact_mut(4).zip(plane.as_raw()) {
                pixel[target] = if source.is_inverted { u8::MAX - value } else { value };
            }
        }
        let packed = DynamicImage::from(packed);
        encode_png(&if self.channels[3].is_some() { packed } else { packed.into_rgb8().into() }).ok()
    }
}
