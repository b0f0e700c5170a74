//! Meshes: the editor's shapes, and materials assigned to single nodes.

use std::collections::BTreeMap;

use bytemuck::cast_slice;
use gltf::json::accessor::{ComponentType, Type};
use gltf::json::buffer::Target;
use gltf::json::mesh::Semantic;
use maquette_scene::{NodeId, Shape};

use super::draft::Draft;
use super::materials::Materials;
use super::variant_edits::NodeMappings;
use super::{Export, schema};
use crate::error::Fallible;
use crate::gltf::extensions::PRIMITIVE_VARIANTS;
use crate::gltf::tables::Table;
use crate::json::{self, Json};

impl Export<'_> {
    pub(super) fn write_meshes_and_materials(&mut self) -> Fallible<()> {
        self.write_shapes();
        self.write_variants();
        self.write_derived_meshes();
        self.release_merged_materials();
        let mut materials = Materials::new(self.scene, &self.offsets, &mut self.report);
        materials.write_edited(&mut self.draft)?;
        let mut assignments = Vec::new();
        let has_assignments =
            |id: NodeId| self.scene[id].details.assigned_materials().next().is_some() && self.scene.mesh(id).is_some();
        for &id in self.plan.nodes.iter().filter(|&&id| has_assignments(id)) {
            let mut assigned = BTreeMap::new();
            for &(primitive, material) in &self.scene[id].details.materials {
                assigned.extend(materials.index(&mut self.draft, material)?.map(|material| (primitive, material)));
            }
            let mut in_variants = NodeMappings::new();
            for entry in self.scene[id].details.variant_materials.iter() {
                if let Some(material) = materials.index(&mut self.draft, entry.material)? {
                    in_variants.entry(entry.primitive).or_default().insert(entry.variant.clone(), material);
                }
            }
            assignments.push((id, assigned, in_variants));
        }
        self.reassigned_materials.extend(materials.reassigned);
        self.released.extend(materials.released.into_iter().map(|texture| (Table::Textures, texture)));
        self.copies.extend(materials.copies);
        let with_assigned = |(id, assigned, in_variants): (NodeId, BTreeMap<u32, u32>, NodeMappings)| {
            let node = self.plan.index(id);
            let mesh = edit_primitives(self.element_of(node, "mesh", Table::Meshes), |at, primitive| {
                Some(json::set(&json::remove(primitive.text(), PRIMITIVE_VARIANTS), "material", assigned.get(&at)?))
            });
            (node, self.with_variant_materials(id, &mesh, &in_variants))
        };
        let wanted = assignments.into_iter().map(with_assigned).collect();
        self.give(Table::Meshes, "mesh", wanted);
        self.add_required_attributes()
    }

    fn write_shapes(&mut self) {
        let mut meshes = BTreeMap::new();
        for &id in &self.plan.nodes {
            if let Some(shape) = self.scene[id].details.shape.filter(|_| self.scene[id].details.mesh.is_none()) {
                let mesh = *meshes.entry(shape).or_insert_with(|| add_shape(&mut self.draft, shape));
                self.draft[Table::Nodes].set(self.plan.index(id), "mesh", mesh);
            }
        }
    }
}

/// Returns the mesh's text with some primitives replaced. `edit` gives the new text of those that change.
pub(super) fn edit_primitives(mesh: &str, mut edit: impl FnMut(u32, Json<'_>) -> Option<String>) -> String {
    let mut changes = Vec::new();
    for (position, primitive) in (0..).zip(Json::new(mesh).get("primitives").items()) {
        changes.extend(edit(position, primitive).map(|text| (primitive.range_in(mesh), text)));
    }
    json::replace_ranges(mesh, changes)
}

fn add_shape(draft: &mut Draft<'_>, shape: Shape) -> u32 {
    let primitive = &shape.mesh().primitives[0];
    let geometry = &primitive.geometry;
    let mut add_attribute = |kind: Type, floats: &[f32], bounds: Option<[&[f64]; 2]>| {
        let view = draft.add_view(cast_slice(floats).to_vec().into(), Some(Target::ArrayBuffer));
        let count = floats.len() / kind.multiplicity();
        draft[Table::Accessors].push(schema::accessor(kind, ComponentType::F32, count, Some(view), bounds))
    };
    let [min, max] = [primitive.bounds.min, primitive.bounds.max].map(|corner| corner.to_array());
    let attributes = [
        (Semantic::Positions, add_attribute(Type::Vec3, cast_slice(&geometry.positions), Some([&min, &max]))),
        (Semantic::Normals, add_attribute(Type::Vec3, cast_slice(&geometry.normals), None)),
        (Semantic::TexCoords(0), add_attribute(Type::Vec2, cast_slice(&geometry.uvs[0]), None)),
    ];
    let view = draft.add_view(cast_slice(&geometry.indices).to_vec().into(), Some(Target::ElementArrayBuffer));
    let indices = schema::accessor(Type::Scalar, ComponentType::U32, geometry.indices.len(), Some(view), None);
    let indices = draft[Table::Accessors].push(indices);
    draft[Table::Meshes].push(schema::mesh(shape.name(), attributes, indices))
}
