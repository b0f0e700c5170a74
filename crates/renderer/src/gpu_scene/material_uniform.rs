//! A material's values as `material_data.wesl` reads them.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2, Vec3, Vec4};
use maquette_scene::{AlphaMode, Material, TextureSlot, TextureUse};

use super::material_features::{CORE_TEXTURES, MATERIAL_TEXTURES, core_binding, dielectric_f0};

/// The extensions' texture slots, in the order of the constants in `material_data.wesl`.
const EXTRA_SLOTS: [TextureSlot; 14] = [
    TextureSlot::Specular,
    TextureSlot::SpecularColor,
    TextureSlot::Clearcoat,
    TextureSlot::ClearcoatRoughness,
    TextureSlot::ClearcoatNormal,
    TextureSlot::SheenColor,
    TextureSlot::SheenRoughness,
    TextureSlot::Transmission,
    TextureSlot::Thickness,
    TextureSlot::Anisotropy,
    TextureSlot::Iridescence,
    TextureSlot::IridescenceThickness,
    TextureSlot::DiffuseTransmission,
    TextureSlot::DiffuseTransmissionColor,
];

/// A material's numbers, as both lit and traced shading read them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MaterialValues {
    base_color: Vec4,
    pub(crate) emission: Vec3,
    alpha_cutoff: f32,
    dielectric_f0: Vec3,
    specular: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    sheen_color: Vec3,
    sheen_roughness: f32,
    pub(crate) absorption: Vec3,
    thickness: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal_scale: f32,
    transmission: f32,
    anisotropy_direction: Vec2,
    anisotropy: f32,
    ior: f32,
    iridescence_thickness_nm: Vec2,
    iridescence: f32,
    iridescence_ior: f32,
    diffuse_transmission_color: Vec3,
    diffuse_transmission: f32,
    dispersion: f32,
    flags: u32,
    padding: [u32; 2],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MaterialUniform {
    values: MaterialValues,
    extra_of_slot: [u32; 16],
    uv_transforms: [[Vec4; 3]; MATERIAL_TEXTURES],
}

impl MaterialValues {
    pub(crate) fn new(material: &Material) -> Self {
        let share = |value: f64| (value as f32).clamp(0.0, 1.0);
        let glossiness = material.specular_glossiness.map(|specular| specular.w);
        let flags = [material.unlit, material.alpha_mode == AlphaMode::Blend, glossiness.is_some()];
        let optical_depth = material.attenuation_color.map(|part| -part.clamp(1e-6, 1.0).ln());
        Self {
            base_color: material.base_color.as_vec4(),
            emission: emission(material),
            alpha_cutoff: if material.alpha_mode == AlphaMode::Mask { material.alpha_cutoff as f32 } else { 0.0 },
            dielectric_f0: dielectric_f0(material).as_vec3().max(Vec3::ZERO),
            specular: share(material.specular),
            metallic: if glossiness.is_some() { 0.0 } else { share(material.metallic) },
            roughness: share(glossiness.map_or(material.roughness, |glossiness| 1.0 - glossiness)),
            normal_scale: material.normal_scale as f32,
            occlusion_strength: share(material.occlusion_strength),
            sheen_color: material.sheen_color.as_vec3().map(|part| part.clamp(0.0, 1.0)),
            sheen_roughness: share(material.sheen_roughness),
            absorption: (optical_depth / material.attenuation_distance.max(1e-12)).as_vec3(),
            thickness: material.thickness.max(0.0) as f32,
            clearcoat: share(material.clearcoat),
            clearcoat_roughness: share(material.clearcoat_roughness),
            clearcoat_normal_scale: material.clearcoat_normal_scale as f32,
            transmission: share(material.transmission),
            anisotropy_direction: Vec2::from_angle(material.anisotropy_rotation as f32),
            anisotropy: share(material.anisotropy),
            // Zero stands for an infinite index of refraction.
            ior: if material.ior == 0.0 { 1e3 } else { material.ior.max(1.0) as f32 },
            iridescence_thickness_nm: material.iridescence_thickness.map(|nm| nm as f32).into(),
            iridescence: share(material.iridescence),
            iridescence_ior: material.iridescence_ior.max(1.0) as f32,
            dispersion: material.dispersion.max(0.0) as f32,
            diffuse_transmission: share(material.diffuse_transmission),
            diffuse_transmission_color: material.diffuse_transmission_color.as_vec3().clamp(Vec3::ZERO, Vec3::ONE),
            flags: (0..).zip(flags).map(|(bit, is_set)| u32::from(is_set) << bit).sum(),
            padding: [0; 2],
        }
    }
}

impl MaterialUniform {
    /// The values with no texture attached. The values that white would make wrong are held back until
    /// [`Self::attach`].
    pub(super) fn new(material: &Material) -> Self {
        let mut values = MaterialValues { normal_scale: 0.0, ..MaterialValues::new(material) };
        if material.textures.contains_key(&TextureSlot::Emissive) {
            values.emission = Vec3::ZERO;
        }
        Self { values, extra_of_slot: [u32::MAX; 16], ..Self::zeroed() }
    }

    /// Takes a texture into use and returns which of the material's textures to bind it as, if any is left.
    pub(super) fn attach(&mut self, material: &Material, slot: TextureSlot, texture: &TextureUse) -> Option<usize> {
        let binding = core_binding(slot).or_else(|| {
            let extra = self.extra_of_slot.iter().filter(|&&extra| extra != u32::MAX).count();
            let position = EXTRA_SLOTS.iter().position(|&other| other == slot)?;
            (CORE_TEXTURES + extra < MATERIAL_TEXTURES).then(|| {
                self.extra_of_slot[position] = extra as u32;
                CORE_TEXTURES + extra
            })
        })?;
        self.uv_transforms[binding] = uv_transform(texture);
        match slot {
            TextureSlot::Normal => self.values.normal_scale = material.normal_scale as f32,
            TextureSlot::Emissive => self.values.emission = emission(material),
            _ => {}
        }
        Some(binding)
    }
}

fn emission(material: &Material) -> Vec3 {
    (material.emissive * material.emissive_strength).as_vec3().max(Vec3::ZERO)
}

/// A texture's UV transform. `KHR_texture_transform` turns anticlockwise as the image is seen, with v pointing down.
pub(crate) fn uv_from_set(texture: &TextureUse) -> Affine2 {
    let transform = texture.transform;
    Affine2::from_scale_angle_translation(transform.scale, -transform.rotation, transform.offset)
}

fn uv_transform(texture: &TextureUse) -> [Vec4; 3] {
    let transform = uv_from_set(texture);
    let rows = transform.matrix2.transpose();
    let in_set = |row: Vec2| Vec4::from(if texture.uv_set == 0 { (row, Vec2::ZERO) } else { (Vec2::ZERO, row) });
    [in_set(rows.x_axis), in_set(rows.y_axis), (transform.translation, Vec2::ZERO).into()]
}
