//! Meshes: the editor's shapes, the chosen variants, and materials assigned to single nodes.

use std::collections::BTreeMap;

use bytemuck::cast_slice;
use maquette_scene::{NodeId, Shape};

use super::Export;
use super::draft::Draft;
use super::materials::Materials;
use crate::error::Fallible;
use crate::gltf::extensions::PRIMITIVE_VARIANTS;
use crate::gltf::tables::Table;
use crate::json::{self, Json};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_BUFFER: u32 = 34962;
const INDEX_BUFFER: u32 = 34963;

impl Export<'_> {
    /// Returns the textures that edited materials no longer use.
    pub(super) fn write_meshes_and_materials(&mut self) -> Fallible<Vec<u32>> {
        self.write_shapes();
        self.write_variants();
        let mut materials = Materials::new(self.scene, &self.offsets);
        materials.write_edited(&mut self.draft)?;
        let mut wanted = Vec::new();
        let has_assignments =
            |id: NodeId| !self.scene[id].details.materials.is_empty() && self.scene.mesh(id).is_some();
        for &id in self.plan.nodes.iter().filter(|&&id| has_assignments(id)) {
            let mut assigned = BTreeMap::new();
            for &(primitive, material) in &self.scene[id].details.materials {
                assigned.extend(materials.index(&mut self.draft, material)?.map(|material| (primitive, material)));
            }
            let node = self.plan.index(id);
            let mesh = edit_primitives(self.element_of(node, "mesh", Table::Meshes), |at, primitive| {
                Some(json::set(&json::remove(primitive.text(), PRIMITIVE_VARIANTS), "material", assigned.get(&at)?))
            });
            wanted.push((node, mesh));
        }
        let Materials { uv_sets, written, released, .. } = materials;
        self.report.materials = written;
        self.give(Table::Meshes, "mesh", wanted);
        add_missing_uvs(&mut self.draft, &uv_sets);
        Ok(released)
    }

    fn write_shapes(&mut self) {
        let mut meshes = BTreeMap::new();
        for &id in &self.plan.nodes {
            if let Some(shape) = self.scene[id].details.shape {
                let mesh = *meshes.entry(shape).or_insert_with(|| add_shape(&mut self.draft, shape));
                self.draft[Table::Nodes].set(self.plan.index(id), "mesh", mesh);
            }
        }
    }

    /// glTF has no place for a chosen variant, so its materials become the primitives' own. The mappings stay.
    fn write_variants(&mut self) {
        for (&asset, offsets) in &self.offsets {
            let Some(variant) = self.scene.variant(asset) else { continue };
            for (index, mesh) in (offsets[Table::Meshes]..).zip(&self.scene.asset(asset).meshes) {
                let text = edit_primitives(self.draft[Table::Meshes].get(index).text(), |at, primitive| {
                    let &(_, material) =
                        mesh.primitives[at as usize].variants.iter().find(|entry| entry.0 == variant)?;
                    Some(json::set(primitive.text(), "material", offsets[Table::Materials] + material))
                });
                self.draft[Table::Meshes].replace(index, text);
            }
            let name = self.scene.asset(asset).variants.get(variant as usize);
            self.report.notes.extend(name.map(|name| format!("the variant \"{name}\" made the default")));
        }
    }
}

/// `edit` gives the new text of the primitives that change.
fn edit_primitives(mesh: &str, mut edit: impl FnMut(u32, Json<'_>) -> Option<String>) -> String {
    let primitives = (0..).zip(Json::new(mesh).get("primitives").items());
    json::replace_ranges(
        mesh,
        primitives.filter_map(|(at, primitive)| Some((primitive.range_in(mesh), edit(at, primitive)?))),
    )
}

fn accessor(kind: &str, component: u32, count: usize) -> String {
    json::object([("type", json::string(kind)), ("componentType", component.to_string()), ("count", count.to_string())])
}

fn add_shape(draft: &mut Draft<'_>, shape: Shape) -> u32 {
    let primitive = &shape.mesh().primitives[0];
    let (geometry, count) = (&primitive.geometry, primitive.geometry.positions.len());
    let mut add = |accessor: String, bytes: &[u8], target: u32| {
        let view = draft.add_view(bytes.to_vec().into());
        draft[Table::Views].set(view, "target", target);
        draft[Table::Accessors].push(json::set(&accessor, "bufferView", view))
    };
    let bounded = json::set(&accessor("VEC3", FLOAT, count), "min", json::numbers(primitive.bounds.min.as_ref()));
    let bounded = json::set(&bounded, "max", json::numbers(primitive.bounds.max.as_ref()));
    let attributes = json::object([
        ("POSITION", add(bounded, cast_slice(&geometry.positions), VERTEX_BUFFER)),
        ("NORMAL", add(accessor("VEC3", FLOAT, count), cast_slice(&geometry.normals), VERTEX_BUFFER)),
        ("TEXCOORD_0", add(accessor("VEC2", FLOAT, count), cast_slice(&geometry.uvs[0]), VERTEX_BUFFER)),
    ]);
    let indices =
        add(accessor("SCALAR", UNSIGNED_INT, geometry.indices.len()), cast_slice(&geometry.indices), INDEX_BUFFER);
    let primitive = json::object([("attributes", attributes), ("indices", indices.to_string())]);
    draft[Table::Meshes]
        .push(json::object([("name", json::string(shape.name())), ("primitives", json::list([primitive]))]))
}

/// A textured material on a primitive without texture coordinates is invalid. An accessor without data reads as
/// zeros, which is also how the editor shows it. `uv_sets` says how many sets each newly used material needs.
fn add_missing_uvs(draft: &mut Draft<'_>, uv_sets: &BTreeMap<u32, u32>) {
    if uv_sets.is_empty() {
        return;
    }
    for index in 0..draft[Table::Meshes].len() {
        let mesh = draft[Table::Meshes].get(index).text().to_owned();
        let mesh = edit_primitives(&mesh, |_, primitive| {
            let needed = *uv_sets.get(&primitive.get("material").index()?)?;
            let count =
                draft[Table::Accessors].get(primitive.get("attributes/POSITION").index()?).get("count").whole()?;
            let missing = (0..needed)
                .map(|set| format!("attributes/TEXCOORD_{set}"))
                .filter(|path| !primitive.get(path).exists());
            let zeros = |text: String, path: String| {
                json::set(&text, &path, draft[Table::Accessors].push(accessor("VEC2", FLOAT, count)))
            };
            Some(missing.fold(primitive.text().to_owned(), zeros))
        });
        draft[Table::Meshes].replace(index, mesh);
    }
}
