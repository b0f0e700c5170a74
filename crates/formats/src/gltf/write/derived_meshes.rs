//! Mended meshes. Each starts from the text of its source, so that it keeps its materials, variants and `extras`, and
//! gets new geometry. The source goes if nothing else uses it.

use std::collections::HashMap;
use std::sync::Arc;

use maquette_scene::{DerivedMesh, Geometry, Mesh, NodeId, NodeSource, SourceMesh};

use super::geometry::{GeometryMembers, add_geometry};
use super::{ElementCopy, Export};
use crate::gltf::extensions::DRACO;
use crate::gltf::tables::Table;
use crate::json::{self, Json};

const TARGET_NAMES: &str = "extras/targetNames";
/// An extension that lists vertices by index, so it is wrong for any other geometry.
const OUTLINE: &str = "extensions/CESIUM_primitive_outline";

/// A mesh's address and the sources of its primitives.
type MeshIdentity<'a> = (*const Mesh, &'a [Option<(SourceMesh, u32)>]);

/// What has been written, so that what the scene shares the file shares too.
#[derive(Default)]
struct WrittenMeshes<'a> {
    meshes: HashMap<MeshIdentity<'a>, u32>,
    geometries: HashMap<*const Geometry, GeometryMembers>,
    /// Each source cut into its text without primitives, and those. Thousands of pieces may have one source.
    sources: HashMap<SourceMesh, (String, Vec<String>)>,
}

impl<'a> Export<'a> {
    pub(super) fn write_derived_meshes(&mut self) {
        let scene = self.scene;
        let derived = self.plan.nodes.iter().filter_map(|&id| Some((id, scene[id].details.mesh.as_deref()?)));
        let mut written = WrittenMeshes::default();
        for (id, derived) in derived.collect::<Vec<_>>() {
            let mesh = scene.mesh(id).map(|_| self.index_of_derived(id, derived, &mut written));
            let node = self.plan.index(id);
            let old = self.draft[Table::Nodes].get(node).get("mesh").index();
            self.released.extend(old.map(|old| (Table::Meshes, old)));
            self.draft[Table::Nodes].put(node, "mesh", mesh);
            self.write_deformation(id);
        }
        match written.meshes.len() {
            0 => {}
            1 => self.report.note("1 mended mesh written"),
            count => self.report.note(format!("{count} mended meshes written")),
        }
    }

    fn index_of_source(&self, source: SourceMesh) -> u32 {
        self.offsets[&source.asset][Table::Meshes] + source.index
    }

    fn source_mesh(&self, source: SourceMesh) -> &'a Arc<Mesh> {
        &self.scene.asset(source.asset).meshes[source.index as usize]
    }

    fn index_of_derived(&mut self, id: NodeId, derived: &'a DerivedMesh, written: &mut WrittenMeshes<'a>) -> u32 {
        let first = derived.mesh_sources.first().copied();
        if let Some(source) = first.filter(|&source| Arc::ptr_eq(self.source_mesh(source), &derived.mesh)) {
            return self.index_of_source(source);
        }
        let key = (Arc::as_ptr(&derived.mesh), &derived.primitive_sources[..]);
        if let Some(&index) = written.meshes.get(&key) {
            return index;
        }
        let mut primitives = Vec::new();
        for position in 0..derived.mesh.primitives.len() {
            primitives.push(self.primitive_text(derived, position, written));
        }
        let mut text = first.map_or("{}", |source| &self.cut_source(source, written).0).to_owned();
        // The pieces of a mesh would otherwise all have its name.
        let own_name = self.scene[id].name().filter(|_| matches!(self.scene[id].origin, NodeSource::Made(_)));
        text = json::put(&text, "name", own_name.or(derived.mesh.name.as_deref()).map(json::string));
        let has_own_targets = first
            .is_some_and(|first| self.source_mesh(first).morph_target_count() == derived.mesh.morph_target_count());
        if !has_own_targets && derived.mesh.morph_target_count() > 0 {
            text = json::set(&text, "weights", json::list(derived.mesh.weights.iter()));
            text = json::set(&text, TARGET_NAMES, self.joined_target_names(derived));
        }
        let index = self.draft[Table::Meshes].push(json::set(&text, "primitives", json::list(primitives)));
        if let Some(source) = first.filter(|_| has_own_targets) {
            self.copies.push(ElementCopy { table: Table::Meshes, original: self.index_of_source(source), index });
        }
        written.meshes.insert(key, index);
        index
    }

    fn cut_source<'w>(&self, source: SourceMesh, written: &'w mut WrittenMeshes<'a>) -> &'w (String, Vec<String>) {
        written.sources.entry(source).or_insert_with(|| {
            let mesh = self.draft[Table::Meshes].get(self.index_of_source(source));
            let primitives = mesh.get("primitives").items().map(|primitive| primitive.text().to_owned());
            (json::set(mesh.text(), "primitives", "[]"), primitives.collect())
        })
    }

    fn primitive_text(&mut self, derived: &DerivedMesh, index: usize, written: &mut WrittenMeshes<'a>) -> String {
        let geometry = &derived.mesh.primitives[index].geometry;
        let mut text = "{}".to_owned();
        if let Some((source, position)) = derived.primitive_sources[index] {
            text.clone_from(&self.cut_source(source, written).1[position as usize]);
            let original = &self.source_mesh(source).primitives[position as usize].geometry;
            if Arc::ptr_eq(original, geometry) {
                return text;
            }
            if geometry.tangents.is_empty() && !original.tangents.is_empty() {
                self.reassigned_materials.extend(Json::new(&text).get("material").index());
            }
        }
        let members =
            written.geometries.entry(Arc::as_ptr(geometry)).or_insert_with(|| add_geometry(&mut self.draft, geometry));
        text = json::remove(&json::remove(&text, DRACO), OUTLINE);
        members.iter().fold(text, |text, (key, value)| json::put(&text, key, value.as_ref()))
    }

    /// The names of the morph targets of a join. Those that had none are named after their mesh.
    fn joined_target_names(&self, derived: &DerivedMesh) -> String {
        let mut names = Vec::new();
        for &source in &derived.mesh_sources {
            let mesh = self.source_mesh(source);
            let mut listed = self.draft[Table::Meshes].get(self.index_of_source(source)).get(TARGET_NAMES).items();
            for number in 1..=mesh.morph_target_count() {
                let fallback = || json::string(&format!("{} {number}", mesh.name.as_deref().unwrap_or("Target")));
                names.push(listed.next().map_or_else(fallback, |name| name.text().to_owned()));
            }
        }
        json::list(names)
    }
}
