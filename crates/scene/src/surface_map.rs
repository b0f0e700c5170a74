//! The kinds of map that texture libraries ship, and the file names that they go by.

use crate::TextureSlot;

/// What an image says about a surface. Several of these share one of glTF's texture slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SurfaceMap {
    /// The base colour, also called albedo or diffuse.
    BaseColor,
    /// Opacity in grey, white where the surface is solid.
    Opacity,
    /// Normals with Y up, as in glTF and OpenGL.
    Normal,
    /// Normals with Y down.
    NormalDirectX,
    /// Occlusion, roughness and metalness, in red, green and blue.
    OcclusionRoughnessMetallic,
    /// Roughness in green, metalness in blue.
    MetallicRoughness,
    /// Roughness, in grey.
    Roughness,
    /// One minus roughness, in grey.
    Gloss,
    /// Metalness, in grey.
    Metallic,
    /// Ambient occlusion, in grey.
    Occlusion,
    /// The light that it gives off.
    Emission,
}

/// The last words of file names, without their separators.
const ENDINGS: &[(SurfaceMap, &[&str])] = &[
    (SurfaceMap::BaseColor, &["albedo", "alb", "basecolor", "basecolour", "color", "colour", "col", "diffuse", "diff"]),
    (SurfaceMap::Opacity, &["opacity", "alpha"]),
    (
        SurfaceMap::Normal,
        &["normal", "normals", "nor", "norm", "nrm", "normalgl", "norgl", "normalogl", "normalopengl"],
    ),
    (SurfaceMap::NormalDirectX, &["normaldx", "nordx", "normaldirectx"]),
    (SurfaceMap::OcclusionRoughnessMetallic, &["orm", "arm", "occlusionroughnessmetallic"]),
    (SurfaceMap::MetallicRoughness, &["metallicroughness", "metalrough", "metalroughness"]),
    (SurfaceMap::Roughness, &["roughness", "rough", "rgh"]),
    (SurfaceMap::Gloss, &["gloss", "glossiness", "smoothness"]),
    (SurfaceMap::Metallic, &["metallic", "metalness", "metal", "mtl"]),
    (SurfaceMap::Occlusion, &["ao", "occlusion", "occ", "ambientocclusion", "mixedao"]),
    (SurfaceMap::Emission, &["emissive", "emission", "emit"]),
];

/// Two words that are only taken together if the first could not end the material's name, as in `rusty_metal_rough`.
const AMBIGUOUS_PAIRS: &[&str] = &["metalrough", "metalroughness"];

impl SurfaceMap {
    /// The material and the map that a file is named for: `Oak_Planks_nor_gl_2k.jpg` is the normal map of `Oak_Planks`.
    pub fn of_file_name(file_name: &str) -> Option<(String, Self)> {
        let is_separator = |letter: char| !letter.is_alphanumeric();
        let last_word = |text: &'_ str| text.rsplit(is_separator).next().unwrap_or_default().to_owned();
        let without =
            |text: &str, word: &str| text[..text.len() - word.len()].trim_end_matches(is_separator).to_owned();
        let mut rest = file_name.rsplit_once('.').map_or(file_name, |name| name.0).to_owned();
        while !rest.is_empty() && is_size_or_filler(&last_word(&rest)) {
            rest = without(&rest, &last_word(&rest));
        }
        let last = last_word(&rest);
        let before_last = without(&rest, &last);
        let second_last = last_word(&before_last);
        let pair = format!("{second_last}{last}").to_lowercase();
        let named = |word: &str| ENDINGS.iter().find(|entry| entry.1.contains(&word)).map(|entry| entry.0);
        let by_pair = named(&pair).filter(|_| !AMBIGUOUS_PAIRS.contains(&pair.as_str()));
        let by_pair = by_pair.map(|map| (without(&before_last, &second_last), map));
        by_pair.or_else(|| Some((before_last, named(&last.to_lowercase())?)))
    }

    /// The texture slot that it goes into.
    pub fn slot(self) -> TextureSlot {
        match self {
            Self::BaseColor | Self::Opacity => TextureSlot::BaseColor,
            Self::Normal | Self::NormalDirectX => TextureSlot::Normal,
            Self::Occlusion => TextureSlot::Occlusion,
            Self::Emission => TextureSlot::Emissive,
            _ => TextureSlot::MetallicRoughness,
        }
    }

    /// The maps that say the same better, so that this one is left out when a set has one of them.
    pub fn superseded_by(self) -> &'static [Self] {
        match self {
            Self::NormalDirectX => &[Self::Normal],
            Self::Gloss => &[Self::Roughness, Self::OcclusionRoughnessMetallic, Self::MetallicRoughness],
            Self::Roughness | Self::Metallic => &[Self::OcclusionRoughnessMetallic, Self::MetallicRoughness],
            Self::Occlusion | Self::MetallicRoughness => &[Self::OcclusionRoughnessMetallic],
            _ => &[],
        }
    }
}

/// Whether a word says nothing about the map, such as `2k`, `1024` or `map`.
fn is_size_or_filler(word: &str) -> bool {
    let word = word.to_lowercase();
    word.trim_end_matches('k').bytes().all(|byte| byte.is_ascii_digit())
        || ["map", "tex", "png", "jpg"].contains(&&*word)
}

#[cfg(test)]
mod tests {
    use super::SurfaceMap::*;
    use super::*;

    #[test]
    fn the_usual_names_give_their_material_and_map() {
        for (file, expected) in [
            ("oak_albedo.png", Some(("oak", BaseColor))),
            ("Oak_Base_Color.png", Some(("Oak", BaseColor))),
            ("metal_plate_nor_gl_2k.jpg", Some(("metal_plate", Normal))),
            ("rusty_metal_rough_1k.jpg", Some(("rusty_metal", Roughness))),
            ("Wood051_1K-JPG_NormalDX.jpg", Some(("Wood051_1K-JPG", NormalDirectX))),
            ("Stone Ambient Occlusion.png", Some(("Stone", Occlusion))),
            ("roughness.png", Some(("", Roughness))),
            ("metal_plate_disp_1k.png", None),
            ("metal_plate.png", None),
            ("_.png", None),
        ] {
            assert_eq!(SurfaceMap::of_file_name(file), expected.map(|(name, map)| (name.to_owned(), map)), "{file}");
        }
    }
}
