//! Gives primitives the vertex attributes that their edited or newly assigned materials require.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bytemuck::cast_slice;
use glam::{Vec3, Vec4};
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::Target;
use maquette_scene::{Geometry, Mesh, Topology};

use super::draft::Draft;
use super::meshes::edit_primitives;
use super::{Export, schema, textures};
use crate::error::Fallible;
use crate::gltf::extensions::{DRACO, PRIMITIVE_VARIANTS};
use crate::gltf::material_fields::UV_TRANSFORM;
use crate::gltf::tables::Table;
use crate::json::{self, Json};

/// The most sets of texture coordinates that are added to one primitive.
const MAX_UV_SETS: u32 = 8;

/// What a material requires of the primitives that use it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Requirements {
    uv_sets: u32,
    /// Set if primitives must have tangents, because the material has no normal texture from which viewers would
    /// generate them. It is the set of texture coordinates that they follow.
    tangent_uv_set: Option<u32>,
}

impl Requirements {
    pub(super) fn of(material: Json<'_>) -> Self {
        let uv_set = |info: Json<'_>| {
            let set = info.get(UV_TRANSFORM).get("texCoord").index().or(info.get("texCoord").index());
            set.unwrap_or(0).min(MAX_UV_SETS - 1)
        };
        let extensions = material.get("extensions").members().map(|(_, extension)| extension);
        let members =
            [material, material.get("pbrMetallicRoughness")].into_iter().chain(extensions).flat_map(Json::members);
        let infos = members.filter(|(key, info)| key.ends_with("Texture") && info.is_object());
        let anisotropy = material.get("extensions/KHR_materials_anisotropy");
        let clearcoat_normals = material.get("extensions/KHR_materials_clearcoat/clearcoatNormalTexture");
        let tangent_uv_set = match (clearcoat_normals.exists(), anisotropy.exists()) {
            _ if material.get("normalTexture").exists() => None,
            (true, _) => Some(uv_set(clearcoat_normals)),
            (false, true) => Some(uv_set(anisotropy.get("anisotropyTexture"))),
            (false, false) => None,
        };
        Self { uv_sets: infos.map(|(_, info)| uv_set(info) + 1).max().unwrap_or(0), tangent_uv_set }
    }
}

impl Export<'_> {
    pub(super) fn add_required_attributes(&mut self) -> Fallible<()> {
        for (material, uv_set) in self.add_tangents() {
            textures::add_flat_normal_texture(&mut self.draft, material, uv_set)?;
            self.report
                .note("a flat normal texture added, so that viewers generate the tangents that a material needs");
        }
        let uv_sets = self.requirements(|required| Some(required.uv_sets).filter(|&sets| sets > 0));
        add_uvs(&mut self.draft, &uv_sets);
        Ok(())
    }

    /// Picks one requirement of each material that was edited or given to other primitives.
    fn requirements(&self, pick: fn(Requirements) -> Option<u32>) -> BTreeMap<u32, u32> {
        let of = |&index: &u32| Some((index, pick(Requirements::of(self.draft[Table::Materials].get(index)))?));
        self.reassigned_materials.iter().filter_map(of).collect()
    }

    /// Returns the materials, each with its set of texture coordinates, that have a primitive whose tangents cannot be
    /// computed: it has no normals, or its decoded vertices may not be in the order of its accessors.
    fn add_tangents(&mut self) -> BTreeSet<(u32, u32)> {
        let uv_sets = self.requirements(|required| required.tangent_uv_set);
        let mut unserved = BTreeSet::new();
        let mut accessors = HashMap::new();
        if uv_sets.is_empty() {
            return unserved;
        }
        let mut meshes = BTreeMap::<u32, &Mesh>::new();
        for (&id, offsets) in &self.offsets {
            meshes.extend((offsets[Table::Meshes]..).zip(self.scene.asset(id).meshes.iter().map(|mesh| &**mesh)));
        }
        for &id in &self.plan.nodes {
            let index = self.draft[Table::Nodes].get(self.plan.index(id)).get("mesh").index();
            meshes.extend(index.zip(self.scene.mesh(id).map(|mesh| &**mesh)));
        }
        for (index, mesh) in meshes {
            let text = self.draft[Table::Meshes].get(index).text().to_owned();
            let text = edit_primitives(&text, |position, primitive| {
                let geometry = &*mesh.primitives.get(position as usize)?.geometry;
                let materials: Vec<(u32, u32)> =
                    materials_of(primitive).filter_map(|material| Some((material, *uv_sets.get(&material)?))).collect();
                let &(_, uv_set) = materials.first()?;
                if ["attributes/NORMAL", "attributes/TANGENT"].iter().all(|path| primitive.get(path).exists()) {
                    return None;
                }
                let count = vertex_count(&self.draft, primitive)?;
                if geometry.normals.len() != count || primitive.get(DRACO).exists() {
                    unserved.extend(materials);
                    return None;
                }
                let accessor = *accessors.entry((std::ptr::from_ref(geometry), uv_set)).or_insert_with(|| {
                    let bytes = cast_slice(&tangents(geometry, uv_set as usize)).to_vec();
                    let view = self.draft.add_view(bytes.into(), Some(Target::ArrayBuffer));
                    self.draft[Table::Accessors].push(schema::accessor(
                        Type::Vec4,
                        ComponentType::F32,
                        count,
                        Some(view),
                        None,
                    ))
                });
                self.report.note("tangents added where a material needs them");
                Some(json::set(primitive.text(), "attributes/TANGENT", accessor))
            });
            self.draft[Table::Meshes].replace(index, text);
        }
        unserved
    }
}

/// Lists a primitive's default material and those of its variants.
fn materials_of(primitive: Json<'_>) -> impl Iterator<Item = u32> {
    let mappings = primitive.get(PRIMITIVE_VARIANTS).get("mappings").items();
    [primitive].into_iter().chain(mappings).filter_map(|holder| holder.get("material").index())
}

fn vertex_count(draft: &Draft<'_>, primitive: Json<'_>) -> Option<usize> {
    draft[Table::Accessors].get(primitive.get("attributes/POSITION").index()?).get("count").whole()
}

/// Adds missing texture coordinates as accessors without data. They read as zeros, which is what the editor shows.
/// `uv_sets` says how many sets each material needs.
fn add_uvs(draft: &mut Draft<'_>, uv_sets: &BTreeMap<u32, u32>) {
    if uv_sets.is_empty() {
        return;
    }
    for index in 0..draft[Table::Meshes].len() {
        let mesh = draft[Table::Meshes].get(index).text().to_owned();
        let mesh = edit_primitives(&mesh, |_, primitive| {
            let needed = *materials_of(primitive).filter_map(|material| uv_sets.get(&material)).max()?;
            let count = vertex_count(draft, primitive)?;
            let mut text = primitive.text().to_owned();
            for path in (0..needed).map(|set| format!("attributes/TEXCOORD_{set}")) {
                if !primitive.get(&path).exists() {
                    let zeros = schema::accessor(Type::Vec2, ComponentType::F32, count, None, None);
                    text = json::set(&text, &path, draft[Table::Accessors].push(zeros));
                }
            }
            Some(text)
        });
        draft[Table::Meshes].replace(index, mesh);
    }
}

/// Averages the triangles' directions of growing U at each vertex (Lengyel 2001). MikkTSpace would split vertices,
/// which would change every other attribute. Where the texture coordinates give no direction, any will do.
fn tangents(geometry: &Geometry, uv_set: usize) -> Vec<Vec4> {
    let mut sums = vec![(Vec3::ZERO, Vec3::ZERO); geometry.positions.len()];
    let uvs = geometry.uvs.get(uv_set).filter(|uvs| !uvs.is_empty() && geometry.topology == Topology::Triangles);
    if let Some(uvs) = uvs {
        for triangle in geometry.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|vertex| geometry.positions[vertex as usize]);
            let [p, q, r] = triangle.map(|vertex| uvs[vertex as usize]);
            let sign = (q - p).perp_dot(r - p).signum();
            let along_u = ((b - a) * (r.y - p.y) - (c - a) * (q.y - p.y)) * sign;
            let along_v = ((c - a) * (q.x - p.x) - (b - a) * (r.x - p.x)) * sign;
            for &vertex in triangle {
                sums[vertex as usize].0 += along_u.normalize_or_zero();
                sums[vertex as usize].1 += along_v.normalize_or_zero();
            }
        }
    }
    let tangent = |((along_u, along_v), normal): ((Vec3, Vec3), &Vec3)| {
        let normal = normal.normalize_or(Vec3::Z);
        let tangent = along_u.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
        // The bitangent points up the image, and V runs down it.
        tangent.extend(if normal.cross(tangent).dot(along_v) > 0.0 { -1.0 } else { 1.0 })
    };
    sums.into_iter().zip(&geometry.normals).map(tangent).collect()
}
