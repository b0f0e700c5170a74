//! Writes each FBX mesh once, and gives it to its instances. Those with other materials share its vertices.

use std::collections::BTreeMap;

use foldhash::HashMap;
use glam::DAffine3;
use gltf::json::mesh::Primitive;
use gltf::json::{Index, Material, Mesh, Node};
use serde_json::json;

use super::geometry::{blend_channels, polygon_mesh};
use super::nodes::{self, NodeTable};
use super::{convert, materials, skins};
use crate::builder::GltfBuilder;
use crate::error::Result;
use crate::material;
use crate::mesh::{PolygonMesh, PrimitiveWriter};

/// A glTF node whose mesh has blend shapes.
pub(super) struct MorphedNode<'a> {
    pub(super) node: Index<Node>,
    pub(super) mesh: &'a ufbx::Mesh,
}

/// A mesh's primitives without materials, by material slot.
type FbxMeshParts = Vec<(usize, Vec<Primitive>)>;
/// The glTF material of each FBX material so far, by its `typed_id`.
type FbxMaterials = HashMap<u32, Index<Material>>;

pub(super) fn write<'a>(
    scene: &'a ufbx::Scene,
    nodes: &mut NodeTable,
    builder: &mut GltfBuilder<'_>,
) -> Result<Vec<MorphedNode<'a>>> {
    let mut morphed = Vec::new();
    let mut materials = FbxMaterials::default();
    for (done, mesh) in (&scene.meshes).into_iter().enumerate() {
        builder.host.progress(0.6 + 0.3 * done as f32 / scene.meshes.len() as f32)?;
        let with_node = |instance: &'a ufbx::Node| Some((instance, nodes.get(instance.element.typed_id)?));
        let instances: Vec<_> = (&mesh.element.instances).into_iter().filter_map(with_node).collect();
        let Some(&(first, _)) = instances.first().filter(|_| !mesh.vertices.is_empty()) else { continue };
        let name: &str = if mesh.element.name.is_empty() { &first.element.name } else { &mesh.element.name };
        // glTF has no transform that skips the children, so it goes into the vertices if all instances agree on it.
        let geometric = convert::affine(&first.geometry_to_node);
        let is_baked = instances.iter().all(|(instance, _)| convert::affine(&instance.geometry_to_node) == geometric);
        let mut polygons = polygon_mesh(mesh, if is_baked { geometric } else { DAffine3::IDENTITY }, name, builder)?;
        let skin = skins::read(mesh, first, is_baked, &mut polygons, builder);
        let parts = write_parts(mesh, polygons, name, builder)?;
        if parts.iter().all(|(_, primitives)| primitives.is_empty()) {
            continue;
        }
        let skin = skin.map(|skin| skin.write(name, nodes, builder)).transpose()?;
        let mut versions = HashMap::default();
        for (instance, node) in instances {
            let key: Vec<u32> = instance.materials.iter().map(|material| material.element.typed_id).collect();
            let version = match versions.get(&key) {
                Some(&known) => known,
                None => write_version(mesh, instance, name, &parts, &mut materials, builder)?,
            };
            versions.insert(key, version);
            // A node that is the instance of several meshes needs a child for each further one.
            let is_free = builder.root.nodes[node.value()].mesh.is_none();
            let holder = if is_baked && is_free { node } else { add_child(instance, node, is_baked, builder) };
            builder.root.nodes[holder.value()].mesh = version;
            builder.root.nodes[holder.value()].skin = skin;
            morphed.extend(blend_channels(mesh).next().map(|_| MorphedNode { node: holder, mesh }));
        }
    }
    Ok(morphed)
}

fn write_parts(
    source: &ufbx::Mesh,
    mut polygons: PolygonMesh,
    name: &str,
    builder: &mut GltfBuilder<'_>,
) -> Result<FbxMeshParts> {
    if polygons.face_ends.is_empty() {
        polygons.make_point_cloud();
    }
    let mut slots = BTreeMap::<usize, Vec<u32>>::new();
    for face in 0..polygons.face_count() {
        slots.entry(source.face_material.get(face).map_or(0, |&slot| slot as usize)).or_default().push(face as u32);
    }
    let mut writer = PrimitiveWriter::new(polygons);
    let mut parts = FbxMeshParts::new();
    for (slot, faces) in slots {
        parts.push((slot, writer.write(builder, name, faces.into_iter().map(|face| face as usize))?));
    }
    Ok(parts)
}

/// The mesh with the materials of one instance.
fn write_version(
    source: &ufbx::Mesh,
    instance: &ufbx::Node,
    name: &str,
    parts: &FbxMeshParts,
    known: &mut FbxMaterials,
    builder: &mut GltfBuilder<'_>,
) -> Result<Option<Index<Mesh>>> {
    let mut primitives = Vec::new();
    for (slot, part) in parts {
        let material = instance.materials.get(*slot).or(source.materials.get(*slot));
        if let Some(material) = material.filter(|material| !known.contains_key(&material.element.typed_id)) {
            let description = materials::describe(material, source, builder);
            known.insert(material.element.typed_id, material::write(builder, &description)?);
        }
        let mut part = part.clone();
        material::assign(builder, &mut part, material.map(|material| known[&material.element.typed_id]))?;
        primitives.append(&mut part);
    }
    let index = builder.mesh(name, primitives);
    if let Some(index) = index.filter(|_| blend_channels(source).next().is_some()) {
        let weight = |channel: &ufbx::BlendChannel| Some(channel.weight as f32).filter(|weight| weight.is_finite());
        // Maya puts the deformer's name before the shape's.
        let names = blend_channels(source).map(|channel| match channel.target_shape.as_deref() {
            Some(shape) if channel.element.name.ends_with(&format!(".{}", shape.element.name)) => &*shape.element.name,
            _ => &*channel.element.name,
        });
        let mesh = &mut builder.root.meshes[index.value()];
        mesh.weights = Some(blend_channels(source).map(|channel| weight(channel).unwrap_or(0.0)).collect());
        mesh.extras = serde_json::value::to_raw_value(&json!({ "targetNames": names.collect::<Vec<_>>() })).ok();
    }
    Ok(index)
}

/// Adds a child to hold an instance's mesh, with its geometric transform unless that is baked.
fn add_child(instance: &ufbx::Node, parent: Index<Node>, is_baked: bool, builder: &mut GltfBuilder<'_>) -> Index<Node> {
    let name = format!("{} geometry", instance.element.name);
    let child = builder.root.push(match is_baked {
        true => Node { name: Some(name), ..Node::default() },
        false => nodes::transformed(&name, &instance.geometry_transform),
    });
    builder.root.nodes[parent.value()].children.get_or_insert_default().push(child);
    child
}
