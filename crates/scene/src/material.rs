//! glTF's material model with its ratified extensions. Colours are linear, and defaults are the specification's.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, DVec4, Vec2};

use crate::{AssetId, Image, Key};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MaterialId {
    Source { asset: AssetId, index: u32 },
    Made(Key),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TextureSlot {
    /// Also the diffuse texture of a spec-gloss material.
    BaseColor,
    MetallicRoughness,
    Normal,
    Occlusion,
    Emissive,
    Specular,
    SpecularColor,
    SpecularGlossiness,
    Clearcoat,
    ClearcoatRoughness,
    ClearcoatNormal,
    SheenColor,
    SheenRoughness,
    Transmission,
    Thickness,
    Anisotropy,
    Iridescence,
    IridescenceThickness,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    #[default]
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    Nearest,
    #[default]
    Linear,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    pub magnify: Filter,
    pub minify: Filter,
    /// `None` samples the full-size image only.
    pub mipmap: Option<Filter>,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { wrap: [Wrap::Repeat; 2], magnify: Filter::Linear, minify: Filter::Linear, mipmap: Some(Filter::Linear) }
    }
}

/// `KHR_texture_transform`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvTransform {
    pub offset: Vec2,
    pub rotation: f32,
    pub scale: Vec2,
}

impl Default for UvTransform {
    fn default() -> Self {
        Self { offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE }
    }
}

#[derive(Clone, Debug)]
pub struct TextureUse {
    pub image: Arc<Image>,
    pub sampler: Sampler,
    pub uv_set: u32,
    pub transform: UvTransform,
}

impl TextureUse {
    pub fn new(image: Arc<Image>) -> Self {
        Self { image, sampler: Sampler::default(), uv_set: 0, transform: UvTransform::default() }
    }
}

impl PartialEq for TextureUse {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image, &other.image)
            && (self.sampler, self.uv_set, self.transform) == (other.sampler, other.uv_set, other.transform)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: Option<Arc<str>>,
    pub base_color: DVec4,
    pub metallic: f64,
    pub roughness: f64,
    pub emissive: DVec3,
    pub emissive_strength: f64,
    pub normal_scale: f64,
    pub occlusion_strength: f64,
    pub alpha_mode: AlphaMode,
    pub alpha_cutoff: f64,
    pub double_sided: bool,
    pub unlit: bool,
    pub ior: f64,
    pub specular: f64,
    pub specular_color: DVec3,
    /// Specular colour and glossiness of a spec-gloss material, whose diffuse colour is `base_color`.
    pub specular_glossiness: Option<DVec4>,
    pub clearcoat: f64,
    pub clearcoat_roughness: f64,
    pub clearcoat_normal_scale: f64,
    pub sheen_color: DVec3,
    pub sheen_roughness: f64,
    pub transmission: f64,
    pub thickness: f64,
    pub attenuation_color: DVec3,
    pub attenuation_distance: f64,
    pub anisotropy: f64,
    pub anisotropy_rotation: f64,
    pub iridescence: f64,
    pub iridescence_ior: f64,
    /// Least and greatest thickness, in nanometres.
    pub iridescence_thickness: [f64; 2],
    pub textures: BTreeMap<TextureSlot, TextureUse>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: None,
            base_color: DVec4::ONE,
            metallic: 1.0,
            roughness: 1.0,
            emissive: DVec3::ZERO,
            emissive_strength: 1.0,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            alpha_mode: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            double_sided: false,
            unlit: false,
            ior: 1.5,
            specular: 1.0,
            specular_color: DVec3::ONE,
            specular_glossiness: None,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            sheen_color: DVec3::ZERO,
            sheen_roughness: 0.0,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_color: DVec3::ONE,
            attenuation_distance: f64::INFINITY,
            anisotropy: 0.0,
            anisotropy_rotation: 0.0,
            iridescence: 0.0,
            iridescence_ior: 1.3,
            iridescence_thickness: [100.0, 400.0],
            textures: BTreeMap::new(),
        }
    }
}

impl Material {
    /// A light grey matte surface: where a material made in the editor starts.
    pub fn clay(name: &str) -> Self {
        let base_color = DVec4::new(0.6, 0.6, 0.6, 1.0);
        Self { name: Some(name.into()), base_color, metallic: 0.0, roughness: 0.6, ..Self::default() }
    }
}
