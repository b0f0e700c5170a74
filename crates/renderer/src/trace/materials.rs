//! The table of materials that `trace/materials.wesl` reads: each one's values, and where its textures are in the
//! atlas.

use std::collections::BTreeMap;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, UVec2, UVec4, Vec3};
use maquette_scene::{AlphaMode, Filter, Material, TextureSlot, TextureUse, Wrap};

use super::atlas::Atlas;
use super::records::{Record, into_records, texel};
use super::tlas::{CUT_OUT, ONE_SIDED, TRANSMITS};
use crate::gpu_scene::{GpuScene, MaterialValues, is_srgb, uv_from_set};

/// The slots that tracing reads, in the order of the cases in `textures.wesl`.
const SLOTS: [TextureSlot; 18] = [
    TextureSlot::BaseColor,
    TextureSlot::MetallicRoughness,
    TextureSlot::Transmission,
    TextureSlot::Emissive,
    TextureSlot::Normal,
    TextureSlot::SpecularGlossiness,
    TextureSlot::Specular,
    TextureSlot::SpecularColor,
    TextureSlot::Clearcoat,
    TextureSlot::ClearcoatRoughness,
    TextureSlot::ClearcoatNormal,
    TextureSlot::SheenColor,
    TextureSlot::SheenRoughness,
    TextureSlot::Anisotropy,
    TextureSlot::Iridescence,
    TextureSlot::IridescenceThickness,
    TextureSlot::DiffuseTransmission,
    TextureSlot::DiffuseTransmissionColor,
];
/// The first slots, which decide what passes through a surface.
const COVERAGE_SLOTS: u32 = 3;

// The flags of a texture, above its slot. `textures.wesl` has the same numbers.
const SRGB: u32 = 256;
const NEAREST: u32 = 512;
const CLAMPS: u32 = 1024;
const MIRRORS: u32 = 4096;

/// One material, as `load_material` in `materials.wesl` reads it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MaterialRecord {
    values: MaterialValues,
    emitter_weight: f32,
    /// Where its textures start, in texels from the start of the table.
    first_texture: u32,
    texture_count: u32,
    coverage_texture_count: u32,
}

/// A texture of a material, as it lies in the atlas.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct AtlasTexture {
    slot: u32,
    /// Which set of texture coordinates it follows.
    pub(super) uv_set: usize,
    pub(super) uv_from_set: Affine2,
    /// Its corner, size and flags, as `sample_atlas` in `textures.wesl` takes them, and then its set.
    pub(super) placement: UVec4,
}

impl AtlasTexture {
    fn new(slot: u32, texture: &TextureUse, corner: UVec2, size: UVec2) -> Self {
        let wrap = |axis: usize| match texture.sampler.wrap[axis] {
            Wrap::Repeat => 0,
            Wrap::Clamp => CLAMPS << axis,
            Wrap::Mirror => MIRRORS << axis,
        };
        let encoding = if is_srgb(SLOTS[slot as usize]) { SRGB } else { 0 };
        let filter = if texture.sampler.magnify == Filter::Nearest { NEAREST } else { 0 };
        let flags = slot | encoding | filter | wrap(0) | wrap(1);
        let uv_set = texture.uv_set.min(1);
        let placement = UVec4::new(corner.x | corner.y << 16, size.x | size.y << 16, flags, uv_set);
        Self { slot, uv_set: uv_set as usize, uv_from_set: uv_from_set(texture), placement }
    }

    fn texels(&self) -> [UVec4; 3] {
        let row = |axis: usize| texel(self.uv_from_set.matrix2.row(axis).extend(self.uv_from_set.translation[axis]), 0);
        [row(0), row(1), self.placement]
    }
}

/// A material in use, with those of its textures that could be loaded.
#[derive(Clone, PartialEq)]
pub(super) struct TracedMaterial {
    pub(super) values: Material,
    textures: Vec<AtlasTexture>,
}

/// The materials in use, by their numbers in the GPU scene.
pub(super) type TracedMaterials = BTreeMap<u32, TracedMaterial>;

/// The loaded textures of a material that tracing reads, each with its position in [`SLOTS`].
pub(super) fn loaded_textures<'a>(
    scene: &'a GpuScene,
    material: &'a Material,
) -> impl Iterator<Item = (u32, &'a TextureUse, wgpu::Texture)> {
    (0..).zip(SLOTS).filter_map(|(position, slot)| {
        let texture = material.textures.get(&slot)?;
        Some((position, texture, scene.texture(slot, texture)?.texture().clone()))
    })
}

impl TracedMaterial {
    pub(super) fn new(scene: &GpuScene, values: &Material, atlas: &Atlas) -> Self {
        let in_atlas = |(slot, texture, image): (u32, &TextureUse, wgpu::Texture)| {
            atlas.rect(&image).map(|rect| AtlasTexture::new(slot, texture, rect.corner, rect.size))
        };
        Self { values: values.clone(), textures: loaded_textures(scene, values).filter_map(in_atlas).collect() }
    }

    pub(super) fn texture(&self, slot: TextureSlot) -> Option<&AtlasTexture> {
        self.textures.iter().find(|texture| SLOTS[texture.slot as usize] == slot)
    }

    pub(super) fn has_textures(&self) -> bool {
        !self.textures.is_empty()
    }

    /// The radiance that it gives off, before its texture. As in the viewport, a missing texture counts as black.
    pub(super) fn emission(&self) -> Vec3 {
        let slot = TextureSlot::Emissive;
        let lacks_texture = self.values.textures.contains_key(&slot) && self.texture(slot).is_none();
        let emission = (self.values.emissive * self.values.emissive_strength).as_vec3();
        if lacks_texture { Vec3::ZERO } else { emission.clamp(Vec3::ZERO, Vec3::splat(1e20)) }
    }

    /// Whether it would make an outline on an inside-out shell: opaque, one-sided and nearly black.
    pub(super) fn is_ink(&self) -> bool {
        const MAX_INK_ALBEDO: f64 = 0.05;
        let is_black =
            self.values.base_color.truncate().max_element() < MAX_INK_ALBEDO && self.emission() == Vec3::ZERO;
        is_black && self.instance_flags() == ONE_SIDED
    }

    /// The flags that its instances get.
    pub(super) fn instance_flags(&self) -> u32 {
        let values = &self.values;
        let transmits = values.transmission > 0.0;
        let has_inside = transmits && values.thickness > 0.0;
        let flags = [
            (ONE_SIDED, !values.double_sided && !has_inside),
            (CUT_OUT, values.alpha_mode != AlphaMode::Opaque),
            (TRANSMITS, transmits),
        ];
        flags.into_iter().filter(|&(_, is_set)| is_set).map(|(flag, _)| flag).sum()
    }

    fn record(&self, first_texture: usize, emitter_weight: f32) -> MaterialRecord {
        let mut values = MaterialValues::new(&self.values);
        values.emission = self.emission();
        if self.values.thickness <= 0.0 || self.values.transmission <= 0.0 {
            values.absorption = Vec3::ZERO;
        }
        MaterialRecord {
            values,
            emitter_weight,
            first_texture: first_texture as u32,
            texture_count: self.textures.len() as u32,
            coverage_texture_count: self.textures.iter().filter(|texture| texture.slot < COVERAGE_SLOTS).count() as u32,
        }
    }
}

/// A record for each number up to the greatest, and then the descriptions of the textures.
pub(super) fn material_table(materials: &TracedMaterials, emitter_weights: &BTreeMap<u32, f32>) -> Vec<Record> {
    const TEXELS: usize = size_of::<MaterialRecord>() / size_of::<UVec4>();
    let count = materials.last_key_value().map_or(0, |(&last, _)| last as usize + 1);
    let mut texels = vec![UVec4::ZERO; count * TEXELS];
    for (number, material) in materials {
        let record = material.record(texels.len(), emitter_weights.get(number).copied().unwrap_or(0.0));
        texels[*number as usize * TEXELS..][..TEXELS].copy_from_slice(bytemuck::cast_slice(&[record]));
        texels.extend(material.textures.iter().flat_map(AtlasTexture::texels));
    }
    into_records(texels)
}
