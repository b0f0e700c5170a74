//! glTF's material model with its ratified extensions. Colours are linear, and defaults are the specification's.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, DVec4, Vec2};

use crate::{AssetId, Image, PackedImage, StableId};

/// Names a material in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MaterialId {
    /// One that came from a file.
    Source {
        /// The file.
        asset: AssetId,
        /// An index into its materials.
        index: u32,
    },
    /// One that the editor made.
    Made(StableId),
}

impl MaterialId {
    /// The asset that the material came from; `None` for one that the editor made.
    pub fn asset(self) -> Option<AssetId> {
        match self {
            Self::Source { asset, .. } => Some(asset),
            Self::Made(_) => None,
        }
    }
}

/// What the base colour's alpha does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AlphaMode {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// The surface is absent where alpha is below the cutoff.
    Mask,
    /// The surface is mixed with what lies behind it.
    Blend,
}

/// What a texture controls. Most multiply the [`Material`] value of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TextureSlot {
    /// The base colour, or the diffuse colour of a spec-gloss material.
    BaseColor,
    /// Roughness in green, metalness in blue.
    MetallicRoughness,
    /// Normals, in tangent space.
    Normal,
    /// Ambient occlusion, in red.
    Occlusion,
    /// The emitted colour, in sRGB.
    Emissive,
    /// The strength of the specular reflection, in alpha.
    Specular,
    /// The tint of the specular reflection, in sRGB.
    SpecularColor,
    /// sRGB specular colour, with glossiness in alpha.
    SpecularGlossiness,
    /// The clear coat's strength, in red.
    Clearcoat,
    /// The clear coat's roughness, in green.
    ClearcoatRoughness,
    /// The clear coat's normals, in tangent space.
    ClearcoatNormal,
    /// The sheen's colour, in sRGB.
    SheenColor,
    /// The sheen's roughness, in alpha.
    SheenRoughness,
    /// The share of light that is transmitted, in red.
    Transmission,
    /// The volume's thickness, in green.
    Thickness,
    /// Direction in red and green, strength in blue.
    Anisotropy,
    /// The strength of the iridescence, in red.
    Iridescence,
    /// The film's thickness in green, from the least to the greatest.
    IridescenceThickness,
    /// The share of light that is transmitted diffusely, in alpha.
    DiffuseTransmission,
    /// The tint of the diffusely transmitted light, in sRGB.
    DiffuseTransmissionColor,
}

/// What lies outside texture coordinates of 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The image again.
    #[default]
    Repeat,
    /// The image again, flipped each time.
    Mirror,
    /// The pixels of its edge.
    Clamp,
}

/// How to sample between pixels, or between levels of detail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Filter {
    /// Take the closest.
    Nearest,
    /// Mix the neighbours.
    #[default]
    Linear,
}

/// How an image is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// The wrapping along U and along V.
    pub wrap: [Wrap; 2],
    /// The filter where the image is enlarged.
    pub magnify: Filter,
    /// The filter where the image is reduced.
    pub minify: Filter,
    /// The filter between mipmap levels. `None` samples the full-size image only.
    pub mipmap: Option<Filter>,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { wrap: [Wrap::Repeat; 2], magnify: Filter::Linear, minify: Filter::Linear, mipmap: Some(Filter::Linear) }
    }
}

/// A transform of texture coordinates, as in `KHR_texture_transform`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct UvTransform {
    /// The offset, which is added last.
    pub offset: Vec2,
    /// The rotation, in radians anticlockwise.
    pub rotation: f32,
    /// The scale, which is applied first.
    pub scale: Vec2,
}

impl Default for UvTransform {
    fn default() -> Self {
        Self { offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE }
    }
}

/// An image as one slot of a material uses it.
#[derive(Clone, Debug)]
pub struct TextureUse {
    /// The image, which is compared by pointer.
    pub image: Arc<Image>,
    /// Its filtering and wrapping.
    pub sampler: Sampler,
    /// Which of the mesh's sets of texture coordinates it follows.
    pub uv_set: u32,
    /// The transform of those coordinates.
    pub transform: UvTransform,
}

impl TextureUse {
    /// The image with the default sampler, on the first set of coordinates.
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

/// The values of a surface.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// Its name, which need not be unique.
    pub name: Option<Arc<str>>,
    /// The base colour, with alpha.
    pub base_color: DVec4,
    /// The metalness, from 0 for a dielectric to 1 for a metal.
    pub metallic: f64,
    /// The perceptual roughness, from 0 to 1.
    pub roughness: f64,
    /// The colour that it gives off.
    pub emissive: DVec3,
    /// Multiplies `emissive`.
    pub emissive_strength: f64,
    /// Multiplies the normal texture's X and Y.
    pub normal_scale: f64,
    /// How much of the occlusion texture applies.
    pub occlusion_strength: f64,
    /// What the base colour's alpha does.
    pub alpha_mode: AlphaMode,
    /// The alpha below which [`AlphaMode::Mask`] leaves the surface out.
    pub alpha_cutoff: f64,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Shows the base colour with no lighting.
    pub unlit: bool,
    /// The index of refraction.
    pub ior: f64,
    /// The strength of a dielectric's reflection.
    pub specular: f64,
    /// The tint of a dielectric's reflection.
    pub specular_color: DVec3,
    /// Specular colour and glossiness of a spec-gloss material, whose diffuse colour is `base_color`.
    pub specular_glossiness: Option<DVec4>,
    /// The strength of a clear layer on top.
    pub clearcoat: f64,
    /// That layer's roughness.
    pub clearcoat_roughness: f64,
    /// Multiplies the X and Y of that layer's normal texture.
    pub clearcoat_normal_scale: f64,
    /// The colour of cloth-like sheen; black has none.
    pub sheen_color: DVec3,
    /// The sheen's roughness.
    pub sheen_roughness: f64,
    /// The share of light that passes through.
    pub transmission: f64,
    /// The thickness of the volume below the surface, in mesh units; 0 is a thin wall.
    pub thickness: f64,
    /// What white light turns into over `attenuation_distance` inside the volume.
    pub attenuation_color: DVec3,
    /// The distance over which light takes on `attenuation_color`, in metres. It may be infinite.
    pub attenuation_distance: f64,
    /// How far highlights are stretched.
    pub anisotropy: f64,
    /// The direction of stretching, in radians from the tangent.
    pub anisotropy_rotation: f64,
    /// The strength of a thin film's colours.
    pub iridescence: f64,
    /// That film's index of refraction.
    pub iridescence_ior: f64,
    /// That film's least and greatest thickness, in nanometres.
    pub iridescence_thickness: [f64; 2],
    /// How far a volume splits light into colours: 20 over the Abbe number.
    pub dispersion: f64,
    /// The share of diffuse light that is scattered through to the other side, as in leaves and paper.
    pub diffuse_transmission: f64,
    /// The tint of that light.
    pub diffuse_transmission_color: DVec3,
    /// The texture of each slot that has one.
    pub textures: BTreeMap<TextureSlot, TextureUse>,
    /// The sources of each of its images that was packed from others.
    pub packed_images: Vec<PackedImage>,
    /// The source material that a made material is a copy of. An export takes from it all that these values do not
    /// cover, such as `extras` and other extensions.
    pub copied_from: Option<MaterialId>,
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
            dispersion: 0.0,
            diffuse_transmission: 0.0,
            diffuse_transmission_color: DVec3::ONE,
            textures: BTreeMap::new(),
            packed_images: Vec::new(),
            copied_from: None,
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
