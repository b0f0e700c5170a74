//! The image encoders.

use jpeg_encoder::SamplingFactor;
use maquette_formats::raw::decode_image;
use maquette_scene::Pixels;

use super::ktx2;
use crate::materials::{AlphaUse, ChannelUse};

/// A format with its settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Encoding {
    /// No file, for measuring what resizing alone loses.
    Pixels,
    Webp {
        quality: u8,
        effort: Effort,
    },
    /// Below a `fidelity` of 100, smooth areas stay exact and busy ones lose their lowest bits.
    LosslessWebp {
        fidelity: u8,
        effort: Effort,
    },
    Jpeg {
        quality: u8,
    },
    Png,
    Etc1s {
        quality: u8,
    },
    Uastc,
}

/// How long an encoder may work on one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Effort {
    /// A quick encoding, for comparing settings.
    Draft,
    Full,
    /// Also iterates on the subsampled colour, which keeps coloured edges crisp.
    SharpColour,
}

impl Encoding {
    /// Whether it serves only to compare settings, so that its file need not be kept.
    pub(super) fn is_draft(self) -> bool {
        matches!(self, Self::Webp { effort: Effort::Draft, .. } | Self::LosslessWebp { effort: Effort::Draft, .. })
    }
}

/// Encodes pixels as an image file. The error is the cause in words.
pub(super) fn encode(pixels: &Pixels, encoding: Encoding, channels: &ChannelUse) -> Result<Vec<u8>, String> {
    match encoding {
        Encoding::Pixels => Ok(Vec::new()),
        Encoding::Webp { quality, effort } => webp(pixels, |config| {
            config.quality = quality.into();
            config.method = if effort == Effort::Draft { 3 } else { 6 };
            config.use_sharp_yuv = (effort == Effort::SharpColour).into();
            // Strong noise shaping starves the detailed areas, which is where a model is looked at.
            config.sns_strength = 20;
            config.filter_strength = 40;
            config.alpha_quality = (68 + i32::from(quality) / 8).max(2 * i32::from(quality) - 80).min(100);
            // Otherwise libwebp flattens the colour under clear texels.
            config.exact = (channels.alpha == AlphaUse::Data).into();
            // At the highest method, libwebp spends seconds on alpha for a few bytes.
            if channels.alpha != AlphaUse::Unread {
                config.method = config.method.min(5);
            }
        }),
        Encoding::LosslessWebp { fidelity, effort } => webp(pixels, |config| {
            config.lossless = 1;
            config.exact = 1;
            config.near_lossless = fidelity.into();
            config.method = if effort == Effort::Draft { 1 } else { 4 };
            config.quality = if effort == Effort::Draft { 20.0 } else { 70.0 };
        }),
        Encoding::Jpeg { quality } => jpeg(pixels, quality, channels).map_err(|error| error.to_string()),
        Encoding::Png => png(pixels).map_err(|error| error.to_string()),
        Encoding::Etc1s { quality } => ktx2::encode(pixels, Some(quality), channels.is_srgb),
        Encoding::Uastc => ktx2::encode(pixels, None, channels.is_srgb),
    }
}

/// Decodes an image file. WebP goes through libwebp, which is faster than the editor's decoder and is the one that
/// browsers have.
pub(super) fn decode(file: &[u8]) -> Result<Pixels, String> {
    let Some(image) = webp::Decoder::new(file).decode() else { return decode_image(file) };
    let rgba = match image.layout() {
        webp::PixelLayout::Rgba => image.to_vec(),
        webp::PixelLayout::Rgb => image
            .as_chunks()
            .0
            .iter()
            .map(|&[red, green, blue]| [red, green, blue, u8::MAX])
            .collect::<Vec<_>>()
            .into_flattened(),
    };
    Ok(Pixels { width: image.width(), height: image.height(), rgba })
}

fn webp(pixels: &Pixels, configure: impl FnOnce(&mut webp::WebPConfig)) -> Result<Vec<u8>, String> {
    let mut config = webp::WebPConfig::new().map_err(|()| "libwebp has the wrong version")?;
    configure(&mut config);
    let file = webp::Encoder::from_rgba(&pixels.rgba, pixels.width, pixels.height).encode_advanced(&config);
    file.map(|file| file.to_vec()).map_err(|error| format!("{error:?}"))
}

fn jpeg(pixels: &Pixels, quality: u8, channels: &ChannelUse) -> Result<Vec<u8>, jpeg_encoder::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = jpeg_encoder::Encoder::new(&mut file, quality);
    encoder.set_optimized_huffman_tables(true);
    // The channels of data are independent, so halving the resolution of their differences would mix them.
    let halves_colour = channels.is_srgb && quality < 90;
    encoder.set_sampling_factor(if halves_colour { SamplingFactor::R_4_2_0 } else { SamplingFactor::R_4_4_4 });
    encoder.encode(&pixels.rgba, pixels.width as u16, pixels.height as u16, jpeg_encoder::ColorType::Rgba)?;
    Ok(file)
}

fn png(pixels: &Pixels) -> Result<Vec<u8>, oxipng::PngError> {
    let color_type = oxipng::ColorType::RGBA;
    let depth = oxipng::BitDepth::Eight;
    let image = oxipng::RawImage::new(pixels.width, pixels.height, color_type, depth, pixels.rgba.clone())?;
    image.create_optimized_png(&oxipng::Options::from_preset(1))
}
