//! Which passes a material goes through, and which parts of their shaders it needs.

use glam::DVec3;
use maquette_geom::Shading;
use maquette_scene::{AlphaMode, Material, TextureSlot};

pub(super) const CORE_TEXTURES: usize = 5;
/// The textures that one material can bind. With the five that lighting takes, this makes the sixteen textures that
/// every adapter allows.
pub(super) const MATERIAL_TEXTURES: usize = 11;

/// From this alpha up, a blended surface hides what is behind it. `gbuffer.wesl` has the same number.
const NEARLY_OPAQUE: f64 = 0.995;
/// Screen-space reflections fade out towards this roughness. `reflections.wesl` has the same number.
const MAX_GLOSSY_ROUGHNESS: f64 = 0.45;

/// The pass that shades a material, in drawing order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RenderQueue {
    /// Shaded from the G-buffer.
    Deferred,
    /// Opaque, with more than the G-buffer can hold.
    Forward,
    Transmissive,
    Blended,
}

/// What a pipeline must know about a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct MaterialFeatures {
    pub(crate) queue: RenderQueue,
    /// Whether it is drawn into the G-buffer. The opaque texels of a blended material are, since exporters mark whole
    /// solid models as blended.
    pub(crate) fills_gbuffer: bool,
    pub(crate) casts_shadows: bool,
    pub(crate) is_cut_out: bool,
    pub(crate) is_double_sided: bool,
    /// The value of `LAYERS` in `surface.wesl`.
    pub(crate) layers: u8,
    /// The value of `TEXTURES` in `material.wesl`.
    pub(crate) textures: u8,
    pub(crate) extra_textures: u8,
}

impl MaterialFeatures {
    pub(crate) fn of(material: &Material) -> Self {
        let strengths = [
            material.clearcoat,
            material.sheen_color.max_element(),
            material.transmission,
            material.anisotropy,
            material.iridescence,
            material.dispersion.min(material.transmission).min(material.thickness),
            material.diffuse_transmission,
        ];
        let layers = (0..).zip(strengths).map(|(bit, strength)| u8::from(strength > 0.0) << bit).sum();
        let bindings = || material.textures.keys().map(|&slot| core_binding(slot));
        let extra_textures = bindings().filter(Option::is_none).count().min(MATERIAL_TEXTURES - CORE_TEXTURES) as u8;
        let f0 = dielectric_f0(material);
        let is_tinted =
            f0.min_element() != f0.max_element() || material.textures.contains_key(&TextureSlot::SpecularGlossiness);
        let queue = match material.alpha_mode {
            _ if material.transmission > 0.0 => RenderQueue::Transmissive,
            AlphaMode::Blend => RenderQueue::Blended,
            _ if layers > 0 || extra_textures > 0 || is_tinted => RenderQueue::Forward,
            _ => RenderQueue::Deferred,
        };
        let is_solid_from = |alpha: f64| {
            queue <= RenderQueue::Forward || (queue == RenderQueue::Blended && material.base_color.w >= alpha)
        };
        Self {
            queue,
            fills_gbuffer: is_solid_from(NEARLY_OPAQUE),
            casts_shadows: is_solid_from(0.5),
            is_cut_out: material.alpha_mode != AlphaMode::Opaque,
            is_double_sided: material.double_sided,
            layers,
            textures: bindings().flatten().map(|binding| binding.min(1) as u8 + 1).max().unwrap_or(0),
            extra_textures,
        }
    }
}

/// Whether any of a material may be smooth enough for screen-space reflections.
pub(super) fn is_glossy(material: &Material) -> bool {
    let roughness = material.specular_glossiness.map_or(material.roughness, |specular| 1.0 - specular.w);
    let is_smooth = roughness < MAX_GLOSSY_ROUGHNESS
        || material.textures.contains_key(&TextureSlot::MetallicRoughness)
        || (material.clearcoat > 0.0 && material.clearcoat_roughness < MAX_GLOSSY_ROUGHNESS);
    is_smooth && !material.unlit && material.transmission == 0.0 && material.alpha_mode != AlphaMode::Blend
}

/// Which of the five fixed textures a slot is bound as. The extensions' slots share a few more.
pub(super) fn core_binding(slot: TextureSlot) -> Option<usize> {
    match slot {
        TextureSlot::BaseColor => Some(0),
        TextureSlot::MetallicRoughness | TextureSlot::SpecularGlossiness => Some(1),
        TextureSlot::Normal => Some(2),
        TextureSlot::Occlusion => Some(3),
        TextureSlot::Emissive => Some(4),
        _ => None,
    }
}

/// The non-metal reflectance head on, before the specular strength. A spec-gloss material is all non-metal.
pub(super) fn dielectric_f0(material: &Material) -> DVec3 {
    match material.specular_glossiness {
        Some(specular) => specular.truncate(),
        None => material.specular_color * ((material.ior - 1.0) / (material.ior + 1.0)).powi(2),
    }
}

/// The texture coordinates that the material's tangents must follow, if it needs any.
pub(super) fn tangent_uvs(material: &Material) -> Option<usize> {
    let slots = [TextureSlot::Normal, TextureSlot::ClearcoatNormal, TextureSlot::Anisotropy];
    let of_texture =
        slots.iter().find_map(|slot| material.textures.get(slot)).map(|texture| texture.uv_set.min(1) as usize);
    of_texture.or((material.anisotropy > 0.0).then_some(0))
}

/// The material as a shading mode shows it, with nothing that would not be seen.
pub(super) fn for_shading(material: &Material, shading: Shading) -> Material {
    let plain = |kept: &[TextureSlot]| {
        let is_kept = |slot: &TextureSlot| {
            kept.contains(slot) || (*slot == TextureSlot::BaseColor && material.alpha_mode != AlphaMode::Opaque)
        };
        Material {
            base_color: material.base_color,
            alpha_mode: material.alpha_mode,
            alpha_cutoff: material.alpha_cutoff,
            double_sided: material.double_sided,
            normal_scale: material.normal_scale,
            unlit: !matches!(shading, Shading::Solid | Shading::BackFaces),
            textures: material
                .textures
                .iter()
                .filter(|(slot, _)| is_kept(slot))
                .map(|(&slot, texture)| (slot, texture.clone()))
                .collect(),
            ..Material::clay("")
        }
    };
    match shading {
        Shading::Lit if !material.unlit => without_hidden_textures(material.clone()),
        Shading::Normals => plain(&[TextureSlot::Normal]),
        Shading::Solid => Material { roughness: 0.45, ..plain(&[]) },
        Shading::BackFaces => Material { double_sided: true, ..plain(&[]) },
        Shading::Wireframe | Shading::XRay => Material { double_sided: true, ..Material::clay("") },
        _ => plain(&[TextureSlot::BaseColor]),
    }
}

/// Drops the texture of the workflow that is not in use. A spec-gloss material may carry a metal-roughness fallback.
fn without_hidden_textures(mut material: Material) -> Material {
    let is_spec_gloss = material.specular_glossiness.is_some();
    material.textures.remove(if is_spec_gloss {
        &TextureSlot::MetallicRoughness
    } else {
        &TextureSlot::SpecularGlossiness
    });
    material
}
