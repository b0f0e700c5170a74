//! The emissive triangles that are sampled as lights, in world space, each as likely as its power.
//!
//! Emission that is left out still lights the scene, through the paths that happen to hit it. It is only noisier.

use std::collections::BTreeMap;

use foldhash::HashMap;
use glam::{UVec4, Vec2, Vec3};
use maquette_scene::{AlphaMode, Geometry, TextureSlot};

use super::blas_cache::BlasCache;
use super::bvh::FloatBox;
use super::materials::{TracedMaterial, TracedMaterials};
use super::records::{Record, texel};
use super::tlas::{ONE_SIDED, TAKES_NO_LIGHT, TlasInstance};

/// Past this many triangles, the dimmest materials are left out.
const MAX_TRIANGLES: usize = 1 << 18;
/// A guess at an emissive texture's mean. Most are black but for a few lamps or windows.
const TEXTURE_MEAN: f32 = 0.1;

/// What shaders know of the emitters as a whole.
#[derive(Clone, Copy, Default)]
pub(super) struct EmitterSummary {
    pub(super) count: u32,
    /// The sum of each triangle's area times its material's weight.
    pub(super) power: f32,
    pub(super) centre: Vec3,
    pub(super) radius: f32,
}

#[derive(Default)]
pub(super) struct Emitters {
    pub(super) summary: EmitterSummary,
    /// Two records for each triangle, as `sample_emitter` in `light_sampling.wesl` reads them.
    pub(super) records: Vec<Record>,
    /// The weight of each material whose triangles are sampled.
    pub(super) weights: BTreeMap<u32, f32>,
}

/// How bright a material's triangles are taken to be. It is zero for those that cannot be sampled.
pub(super) fn emitter_weight(material: &TracedMaterial) -> f32 {
    let mean = if material.texture(TextureSlot::Emissive).is_some() { TEXTURE_MEAN } else { 1.0 };
    let is_solid = material.values.alpha_mode == AlphaMode::Opaque;
    if is_solid { material.emission().max_element() * mean } else { 0.0 }
}

impl Emitters {
    pub(super) fn gather(instances: &[TlasInstance], materials: &TracedMaterials, cache: &BlasCache) -> Self {
        let geometries: HashMap<u32, &Geometry> =
            cache.iter().map(|blas| (blas.range.start, &*blas.info.geometry)).collect();
        let mut users: BTreeMap<u32, Vec<&TlasInstance>> = materials
            .iter()
            .filter(|(_, material)| emitter_weight(material) > 0.0)
            .map(|(&number, _)| (number, Vec::new()))
            .collect();
        for instance in instances.iter().filter(|instance| instance.kind.flags & TAKES_NO_LIGHT == 0) {
            if let Some(users) = users.get_mut(&instance.kind.material) {
                users.push(instance);
            }
        }
        let mut brightest_first: Vec<_> =
            users.into_iter().map(|(number, users)| (emitter_weight(&materials[&number]), number, users)).collect();
        brightest_first.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut list = EmitterList { records: Vec::new(), powers: Vec::new(), bounds: FloatBox::EMPTY };
        let mut weights = BTreeMap::new();
        for (weight, number, users) in brightest_first {
            let triangles: usize = users.iter().map(|instance| geometries[&instance.kind.blas].triangle_count()).sum();
            if list.powers.len() + triangles <= MAX_TRIANGLES {
                weights.insert(number, weight);
                for instance in users {
                    list.add(instance, geometries[&instance.kind.blas], &materials[&number], weight);
                }
            }
        }
        list.finish(weights)
    }
}

struct EmitterList {
    records: Vec<Record>,
    powers: Vec<f64>,
    bounds: FloatBox,
}

impl EmitterList {
    fn add(&mut self, instance: &TlasInstance, geometry: &Geometry, material: &TracedMaterial, weight: f32) {
        let is_mirrored = instance.world_from_mesh.matrix3.determinant() < 0.0;
        let both_sides = f32::from(instance.kind.flags & ONE_SIDED == 0);
        let texture = material.texture(TextureSlot::Emissive);
        for &[a, b, c] in geometry.indices.as_chunks().0 {
            let vertices = (if is_mirrored { [a, c, b] } else { [a, b, c] }).map(|vertex| vertex as usize);
            let [a, b, c] = vertices.map(|vertex| {
                instance.world_from_mesh.transform_point3(geometry.positions[vertex].as_dvec3()).as_vec3()
            });
            let area = 0.5 * (b - a).cross(c - a).length();
            if !area.is_normal() {
                continue;
            }
            let uvs = vertices.map(|vertex| {
                texture.map_or(Vec2::ZERO, |texture| {
                    texture
                        .uv_from_set
                        .transform_point2(geometry.uvs[texture.uv_set].get(vertex).copied().unwrap_or_default())
                })
            });
            let placement = texture.map_or(UVec4::ZERO, |texture| texture.placement);
            self.records.extend([
                [
                    texel(a, 0),
                    texel(b, weight.to_bits()),
                    texel(c, both_sides.to_bits()),
                    texel(material.emission(), 0),
                ],
                [texel(uvs.map(|uv| uv.x), 0), texel(uvs.map(|uv| uv.y), 0), placement, UVec4::ZERO],
            ]);
            self.powers.push(f64::from(area) * f64::from(weight));
            self.bounds = self.bounds.union(FloatBox::of_points([a, b, c].map(Into::into)));
        }
    }

    /// Gives each triangle the probability of all those before it.
    fn finish(mut self, weights: BTreeMap<u32, f32>) -> Emitters {
        if self.powers.is_empty() {
            return Emitters::default();
        }
        let total: f64 = self.powers.iter().sum();
        let mut before = 0.0;
        for (record, power) in self.records.iter_mut().step_by(2).zip(&self.powers) {
            record[0].w = ((before / total) as f32).to_bits();
            before += power;
        }
        let FloatBox { min, max } = self.bounds;
        let summary = EmitterSummary {
            count: self.powers.len() as u32,
            power: total as f32,
            centre: min.midpoint(max).into(),
            radius: 0.5 * min.distance(max),
        };
        Emitters { summary, records: self.records, weights }
    }
}
