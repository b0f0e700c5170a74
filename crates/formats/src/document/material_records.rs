//! A material's record: the values in which it differs from its source, or for a made one from glTF's defaults.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec4, Vec2};
use maquette_scene::{AlphaMode, Filter, Material, TextureSlot, TextureUse, Wrap};
use serde::{Deserialize, Serialize};

use super::references::{ImageRef, MaterialRef};
use super::values::{MaxDistance, Real, Real32, file_enum, is_default, reals, sparse_record, vector};

file_enum!(FileAlphaMode for AlphaMode { Opaque, Mask, Blend });
file_enum!(FileWrap for Wrap { Repeat, Mirror, Clamp });
file_enum!(FileFilter for Filter { Nearest, Linear });
file_enum!(FileSlot for TextureSlot {
    BaseColor, MetallicRoughness, Normal, Occlusion, Emissive, Specular, SpecularColor, SpecularGlossiness, Clearcoat,
    ClearcoatRoughness, ClearcoatNormal, SheenColor, SheenRoughness, Transmission, Thickness, Anisotropy, Iridescence,
    IridescenceThickness, DiffuseTransmission, DiffuseTransmissionColor,
});

/// Lists each plain value once, for the record's field and for both directions of copying.
macro_rules! material_record {
    (numbers { $($number:ident)* } vectors { $($vector:ident: $length:literal)* }) => {
        sparse_record!(MaterialRecord {
            name: String,
            copy_of: MaterialRef,
            $($vector: [Real; $length],)*
            $($number: Real,)*
            attenuation_distance: MaxDistance,
            alpha_mode: FileAlphaMode,
            double_sided: bool,
            unlit: bool,
            spec_gloss: bool,
            specular_glossiness: [Real; 4],
            textures: BTreeMap<FileSlot, TextureRecord>,
            without: BTreeSet<FileSlot>,
        });

        impl MaterialRecord {
            /// Records every value but the references to images and materials.
            pub(super) fn of(material: &Material) -> Self {
                Self {
                    name: Some(material.name.as_deref().unwrap_or_default().to_owned()),
                    $($vector: Some(reals(material.$vector)),)*
                    $($number: Some(Real(material.$number)),)*
                    attenuation_distance: Some(MaxDistance::new(Some(material.attenuation_distance))),
                    alpha_mode: Some(material.alpha_mode.into()),
                    double_sided: Some(material.double_sided),
                    unlit: Some(material.unlit),
                    spec_gloss: Some(material.specular_glossiness.is_some()),
                    specular_glossiness: material.specular_glossiness.map(reals),
                    copy_of: None,
                    textures: None,
                    without: None,
                }
            }

            fn apply_numbers(&self, material: &mut Material) {
                $(material.$vector = self.$vector.map_or(material.$vector, vector);)*
                $(material.$number = self.$number.map_or(material.$number, f64::from);)*
            }
        }
    };
}

material_record! {
    numbers {
        metallic roughness emissive_strength normal_scale occlusion_strength alpha_cutoff ior specular clearcoat
        clearcoat_roughness clearcoat_normal_scale sheen_roughness transmission thickness anisotropy
        anisotropy_rotation iridescence iridescence_ior dispersion diffuse_transmission
    }
    vectors {
        base_color: 4 emissive: 3 specular_color: 3 sheen_color: 3 attenuation_color: 3 iridescence_thickness: 2
        diffuse_transmission_color: 3
    }
}

impl MaterialRecord {
    pub(super) fn images_mut(&mut self) -> impl Iterator<Item = &mut ImageRef> {
        self.textures.iter_mut().flatten().flat_map(|(_, texture)| {
            let sources = texture.packed.iter_mut().flatten().map(|(_, source)| &mut source.image);
            texture.image.iter_mut().chain(sources)
        })
    }

    /// Applies every value but the textures and `copy_of`.
    pub(super) fn apply(&self, material: &mut Material) {
        self.apply_numbers(material);
        if let Some(name) = &self.name {
            material.name = (!name.is_empty()).then(|| name.as_str().into());
        }
        if let Some(distance) = self.attenuation_distance {
            material.attenuation_distance = distance.limit().unwrap_or(f64::INFINITY);
        }
        material.alpha_mode = self.alpha_mode.map_or(material.alpha_mode, Into::into);
        material.double_sided = self.double_sided.unwrap_or(material.double_sided);
        material.unlit = self.unlit.unwrap_or(material.unlit);
        let values = self.specular_glossiness.map(vector).or(material.specular_glossiness);
        material.specular_glossiness =
            self.spec_gloss.unwrap_or(values.is_some()).then(|| values.unwrap_or(DVec4::ONE));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Mipmap {
    Off,
    Nearest,
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum ColorChannel {
    Red,
    Green,
    Blue,
    Alpha,
}

impl ColorChannel {
    pub(super) const ALL: [Self; 4] = [Self::Red, Self::Green, Self::Blue, Self::Alpha];
}

/// Where one channel of a packed image comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ChannelRecord {
    pub(super) image: ImageRef,
    pub(super) channel: ColorChannel,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) inverted: bool,
}

sparse_record!(TextureRecord {
    image: ImageRef,
    packed: BTreeMap<ColorChannel, ChannelRecord>,
    uv_set: u32,
    wrap: [FileWrap; 2],
    magnify: FileFilter,
    minify: FileFilter,
    mipmap: Mipmap,
    offset: [Real32; 2],
    rotation: Real32,
    scale: [Real32; 2],
});

impl TextureRecord {
    /// Its image, or those that its image is packed from.
    pub(super) fn images(&self) -> impl Iterator<Item = &ImageRef> {
        self.image.iter().chain(self.packed.iter().flatten().map(|(_, source)| &source.image))
    }

    /// Records everything but the image.
    pub(super) fn of(texture: &TextureUse) -> Self {
        let TextureUse { sampler, uv_set, transform, .. } = texture;
        Self {
            image: None,
            packed: None,
            uv_set: Some(*uv_set),
            wrap: Some(sampler.wrap.map(Into::into)),
            magnify: Some(sampler.magnify.into()),
            minify: Some(sampler.minify.into()),
            mipmap: Some(match sampler.mipmap {
                None => Mipmap::Off,
                Some(Filter::Nearest) => Mipmap::Nearest,
                Some(Filter::Linear) => Mipmap::Linear,
            }),
            offset: Some(transform.offset.to_array().map(Real32)),
            rotation: Some(Real32(transform.rotation)),
            scale: Some(transform.scale.to_array().map(Real32)),
        }
    }

    /// Applies everything but the image.
    pub(super) fn apply(&self, texture: &mut TextureUse) {
        let TextureUse { sampler, uv_set, transform, .. } = texture;
        *uv_set = self.uv_set.unwrap_or(*uv_set);
        sampler.wrap = self.wrap.map_or(sampler.wrap, |wrap| wrap.map(Into::into));
        sampler.magnify = self.magnify.map_or(sampler.magnify, Into::into);
        sampler.minify = self.minify.map_or(sampler.minify, Into::into);
        sampler.mipmap = self.mipmap.map_or(sampler.mipmap, |mipmap| match mipmap {
            Mipmap::Off => None,
            Mipmap::Nearest => Some(Filter::Nearest),
            Mipmap::Linear => Some(Filter::Linear),
        });
        let pair = |[x, y]: [Real32; 2]| Vec2::new(x.0, y.0);
        transform.offset = self.offset.map_or(transform.offset, pair);
        transform.rotation = self.rotation.map_or(transform.rotation, f32::from);
        transform.scale = self.scale.map_or(transform.scale, pair);
    }
}
