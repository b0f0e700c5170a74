//! The material description that every reader fills, and its way into a metal-roughness material.

mod maps;
mod textures;

use foldhash::HashMap;
use glam::Vec3;
use gltf::json::material::{
    AlphaMode, EmissiveFactor, NormalTexture, OcclusionTexture, PbrBaseColorFactor, PbrMetallicRoughness,
    StrengthFactor,
};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Material, extensions};
use serde_json::{Map, Value, json};

use crate::builder::GltfBuilder;
use crate::error::Result;
use textures::ImportedTextures;
pub(crate) use textures::TextureDescription;

/// A material in glTF's terms, with its maps still apart. A map takes the place of its value.
#[derive(Clone)]
pub(crate) struct MaterialDescription<'a> {
    pub(crate) name: String,
    pub(crate) base_color: Vec3,
    pub(crate) opacity: f32,
    pub(crate) metallic: f32,
    pub(crate) roughness: f32,
    /// It multiplies the emissive map, and may exceed 1.
    pub(crate) emissive: Vec3,
    pub(crate) normal_scale: f32,
    pub(crate) transmission: f32,
    pub(crate) ior: f32,
    pub(crate) clearcoat: f32,
    pub(crate) clearcoat_roughness: f32,
    pub(crate) sheen: Vec3,
    pub(crate) maps: MaterialMaps<'a>,
}

#[derive(Clone, Default)]
pub(crate) struct MaterialMaps<'a> {
    pub(crate) base_color: Option<TextureDescription<'a>>,
    pub(crate) opacity: Option<TextureDescription<'a>>,
    pub(crate) metallic: Option<TextureDescription<'a>>,
    pub(crate) roughness: Option<TextureDescription<'a>>,
    /// Used if there is no roughness map.
    pub(crate) glossiness: Option<TextureDescription<'a>>,
    pub(crate) normal: Option<TextureDescription<'a>>,
    /// Used if there is no normal map. Exporters put both height maps and normal maps here.
    pub(crate) bump: Option<TextureDescription<'a>>,
    pub(crate) occlusion: Option<TextureDescription<'a>>,
    pub(crate) emissive: Option<TextureDescription<'a>>,
}

impl MaterialDescription<'_> {
    /// A light grey plastic.
    pub(crate) fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            base_color: Vec3::splat(0.8),
            opacity: 1.0,
            metallic: 0.0,
            roughness: 0.5,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            transmission: 0.0,
            ior: 1.5,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            sheen: Vec3::ZERO,
            maps: MaterialMaps::default(),
        }
    }

    fn extensions(&self, emissive_strength: f32) -> Map<String, Value> {
        let mut all = Map::new();
        let mut add = |name: &str, value| all.insert(format!("KHR_materials_{name}"), value);
        if emissive_strength > 1.0 {
            add("emissive_strength", json!({ "emissiveStrength": emissive_strength }));
        }
        if self.transmission > 0.0 {
            add("transmission", json!({ "transmissionFactor": fraction(self.transmission) }));
            if (1.0..4.0).contains(&self.ior) {
                add("ior", json!({ "ior": self.ior }));
            }
        }
        if self.clearcoat > 0.0 {
            let [factor, roughness] = [self.clearcoat, self.clearcoat_roughness].map(fraction);
            add("clearcoat", json!({ "clearcoatFactor": factor, "clearcoatRoughnessFactor": roughness }));
        }
        if self.sheen.max_element() > 0.0 {
            let color = self.sheen.to_array().map(fraction);
            add("sheen", json!({ "sheenColorFactor": color, "sheenRoughnessFactor": 0.5 }));
        }
        all
    }
}

/// What was written for earlier materials.
#[derive(Default)]
pub(crate) struct MaterialCache {
    textures: ImportedTextures,
    /// The material of faces that have none, by whether they have vertex colours.
    defaults: HashMap<bool, Index<Material>>,
}

/// Writes a material. It is double-sided, as these formats are in the programs that make them.
pub(crate) fn write(builder: &mut GltfBuilder<'_>, material: &MaterialDescription<'_>) -> Result<Index<Material>> {
    let maps = &material.maps;
    let base = maps::base_color(builder, material)?;
    let surface = maps::metallic_roughness(builder, material)?;
    let normal = maps::normal(builder, material)?;
    let occlusion = textures::unchanged(builder, maps.occlusion.as_ref())?;
    let emissive_texture = textures::unchanged(builder, maps.emissive.as_ref())?;

    let emissive = if material.emissive.is_finite() { material.emissive.max(Vec3::ZERO) } else { Vec3::ZERO };
    let emissive_strength = emissive.max_element().max(1.0);
    let others = material.extensions(emissive_strength);
    others.keys().for_each(|name| builder.use_extension(name));
    let color = if maps.base_color.is_some() { Vec3::ONE } else { material.base_color };
    let opacity = if maps.opacity.is_some() { 1.0 } else { fraction(material.opacity) };
    let normal_texture = normal.map(|info| NormalTexture {
        index: info.index,
        tex_coord: info.tex_coord,
        scale: if material.normal_scale.is_finite() { material.normal_scale } else { 1.0 },
        extensions: info.extensions.map(|own| extensions::material::NormalTexture { others: own.others }),
        extras: None,
    });
    let occlusion_texture = occlusion.map(|info| OcclusionTexture {
        index: info.index,
        tex_coord: info.tex_coord,
        strength: StrengthFactor(1.0),
        extensions: info.extensions.map(|own| extensions::material::OcclusionTexture { others: own.others }),
        extras: None,
    });
    Ok(builder.root.push(Material {
        name: Some(material.name.clone()),
        alpha_mode: Valid(if opacity < 1.0 { AlphaMode::Blend } else { base.alpha_mode }),
        double_sided: true,
        pbr_metallic_roughness: PbrMetallicRoughness {
            base_color_factor: PbrBaseColorFactor(color.extend(opacity).to_array().map(fraction)),
            base_color_texture: base.texture,
            metallic_factor: StrengthFactor(fraction(surface.metallic)),
            roughness_factor: StrengthFactor(fraction(surface.roughness)),
            metallic_roughness_texture: surface.texture,
            ..PbrMetallicRoughness::default()
        },
        normal_texture,
        occlusion_texture,
        emissive_texture,
        emissive_factor: EmissiveFactor((emissive / emissive_strength).to_array()),
        extensions: (!others.is_empty()).then_some(extensions::material::Material { others }),
        ..Material::default()
    }))
}

/// Gives primitives a material. With `None` they get a plain one, since glTF's default is a rough metal.
pub(crate) fn assign(
    builder: &mut GltfBuilder<'_>,
    primitives: &mut [Primitive],
    material: Option<Index<Material>>,
) -> Result<()> {
    for primitive in primitives {
        let material = match material {
            Some(material) => material,
            None => default_material(builder, primitive.attributes.contains_key(&Valid(Semantic::Colors(0))))?,
        };
        primitive.material = Some(material);
        // glTF requires the UV sets that the material's textures name.
        for set in 0..uv_set_count(&builder.root.materials[material.value()]) {
            if !primitive.attributes.contains_key(&Valid(Semantic::TexCoords(set))) {
                let positions = primitive.attributes[&Valid(Semantic::Positions)];
                let count = builder.root.accessors[positions.value()].count.0 as usize;
                let zeros = builder.attribute(std::iter::repeat_n([0.0_f32; 2], count))?;
                primitive.attributes.insert(Valid(Semantic::TexCoords(set)), zeros);
            }
        }
    }
    Ok(())
}

fn default_material(builder: &mut GltfBuilder<'_>, has_colors: bool) -> Result<Index<Material>> {
    if let Some(&known) = builder.materials.defaults.get(&has_colors) {
        return Ok(known);
    }
    let description = match has_colors {
        true => MaterialDescription { base_color: Vec3::ONE, ..MaterialDescription::named("Vertex colours") },
        false => MaterialDescription::named("Default"),
    };
    let material = write(builder, &description)?;
    builder.materials.defaults.insert(has_colors, material);
    Ok(material)
}

fn uv_set_count(material: &Material) -> u32 {
    let surface = &material.pbr_metallic_roughness;
    let infos = [&surface.base_color_texture, &surface.metallic_roughness_texture, &material.emissive_texture];
    let sets = infos.into_iter().flatten().map(|info| info.tex_coord);
    let sets = sets.chain(material.normal_texture.as_ref().map(|info| info.tex_coord));
    sets.chain(material.occlusion_texture.as_ref().map(|info| info.tex_coord)).max().map_or(0, |last| last + 1)
}

fn fraction(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(0.0, 1.0) }
}
