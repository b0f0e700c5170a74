//! Which channels each texture slot reads, and how much an error in each changes the picture.

use serde_json::Value;

use super::factor;

/// What an image's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum AlphaUse {
    #[default]
    Unread,
    /// Texels below this cutoff, from 0 to 255, are not drawn.
    Cutout(f32),
    /// Opacity.
    Blend,
    /// A value of its own, or several of these uses at once.
    Data,
}

/// How an image's channels are read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ChannelUse {
    /// The squared error on screen for each unit of squared error in a channel. Zero for one that is not read.
    pub(crate) weights: [f32; 4],
    pub(crate) alpha: AlphaUse,
    pub(crate) is_srgb: bool,
}

impl ChannelUse {
    /// Reads every channel, for an image that an unknown extension may read too.
    pub(crate) const EVERYTHING: Self = Self { weights: [DATA; 4], alpha: AlphaUse::Data, is_srgb: false };

    /// The use that serves both.
    pub(crate) fn merged(self, other: Self) -> Self {
        Self {
            weights: std::array::from_fn(|channel| self.weights[channel].max(other.weights[channel])),
            alpha: if self.alpha == other.alpha { self.alpha } else { AlphaUse::Data },
            is_srgb: self.is_srgb || other.is_srgb,
        }
    }
}

/// The weight of each of three colour channels. Lit surfaces show about as much contrast as their texture has.
const COLOUR: f32 = 1.0 / 3.0;
/// The weight of a channel that scales one effect.
const DATA: f32 = 0.12;

/// How a slot reads its image. `key` is the slot's key in the material, and `slot` its value.
pub(super) fn channel_use(key: &str, slot: &Value, material: &Value, gloss: f32) -> ChannelUse {
    let data = |weights: [f32; 4]| {
        let alpha = if weights[3] > 0.0 { AlphaUse::Data } else { AlphaUse::Unread };
        ChannelUse { weights, alpha, is_srgb: false }
    };
    let colour = |weight: f32, alpha: f32| ChannelUse { is_srgb: true, ..data([weight, weight, weight, alpha]) };
    match key {
        "baseColorTexture" | "diffuseTexture" => match alpha_use(material) {
            AlphaUse::Unread => colour(COLOUR, 0.0),
            alpha => ChannelUse { alpha, ..colour(COLOUR, COLOUR) },
        },
        "emissiveTexture" => {
            let strength = factor(material, "extensions/KHR_materials_emissive_strength/emissiveStrength", 1.0);
            colour(COLOUR * strength.clamp(1.0, 8.0), 0.0)
        }
        "specularColorTexture" | "sheenColorTexture" | "diffuseTransmissionColorTexture" => colour(DATA, 0.0),
        "specularGlossinessTexture" => colour(COLOUR, DATA),
        "normalTexture" | "clearcoatNormalTexture" => {
            let tilt = (0.25 + 4.0 * gloss) * factor(slot, "scale", 1.0).powi(2).clamp(0.01, 16.0);
            data([tilt, tilt, 0.1 * tilt, 0.0])
        }
        "metallicRoughnessTexture" => {
            let is_read = |name: &str| f32::from(factor(&material["pbrMetallicRoughness"], name, 1.0) != 0.0);
            data([0.0, (DATA + 0.5 * gloss) * is_read("roughnessFactor"), DATA * is_read("metallicFactor"), 0.0])
        }
        "occlusionTexture" => data([2.0 * DATA, 0.0, 0.0, 0.0]),
        "clearcoatTexture" | "transmissionTexture" | "iridescenceTexture" => data([DATA, 0.0, 0.0, 0.0]),
        "clearcoatRoughnessTexture" | "thicknessTexture" | "iridescenceThicknessTexture" => data([0.0, DATA, 0.0, 0.0]),
        "specularTexture" | "sheenRoughnessTexture" | "diffuseTransmissionTexture" => data([0.0, 0.0, 0.0, DATA]),
        "anisotropyTexture" => data([DATA + 2.0 * gloss, DATA + 2.0 * gloss, DATA + 0.5 * gloss, 0.0]),
        _ => ChannelUse::EVERYTHING,
    }
}

fn alpha_use(material: &Value) -> AlphaUse {
    let opacity = material["pbrMetallicRoughness"]["baseColorFactor"][3].as_f64().unwrap_or(1.0) as f32;
    match material["alphaMode"].as_str() {
        Some("MASK") => AlphaUse::Cutout((255.0 * factor(material, "alphaCutoff", 0.5) / opacity).min(255.0)),
        Some("BLEND") => AlphaUse::Blend,
        _ => AlphaUse::Unread,
    }
}
