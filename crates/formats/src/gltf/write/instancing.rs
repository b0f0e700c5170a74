//! GPU instances that were scattered or erased, written as `EXT_mesh_gpu_instancing` or as a node each.

use bytemuck::cast_slice;
use glam::{DAffine3, DVec3, Quat, Vec3};
use gltf::json::accessor::{ComponentType, Type};
use maquette_scene::{Instance, InstanceChunk, Instances, NodeId, Property, Transform};
use rayon::prelude::*;

use super::draft::Draft;
use super::nodes::index_list;
use super::{Export, schema, transform};
use crate::error::{Fallible, refused};
use crate::gltf::extensions::INSTANCING;
use crate::gltf::layout::{AccessorLayout, view_range};
use crate::gltf::tables::Table;
use crate::json::{self, Json};
use crate::limits;

const ATTRIBUTES: &str = "extensions/EXT_mesh_gpu_instancing/attributes";

/// The attributes of the extension, each with its accessor.
type InstanceAccessors = Vec<(String, u32)>;

/// A source node's text without what cannot apply to scattered copies of its mesh.
pub(super) fn without_skin_and_lods(node: &str) -> String {
    json::remove(&json::remove(node, "skin"), "extensions/MSFT_lod")
}

impl Export<'_> {
    pub(super) fn write_instances(&mut self, as_nodes: bool) -> Fallible<()> {
        let scene = self.scene;
        let is_changed = |&id: &NodeId| (as_nodes || scene[id].details.instances.is_some()) && scene.mesh(id).is_some();
        let changed = self.plan.nodes.iter().copied().filter(is_changed);
        for (id, instances) in changed.filter_map(|id| Some((id, scene.gpu_instances(id)?))).collect::<Vec<_>>() {
            // Clips and skins refer to the node itself, so it must keep its mesh.
            let keeps_mesh = scene.skin(id).is_some() || scene.is_driven(id, Property::Weights);
            if as_nodes && keeps_mesh {
                self.report.note("the instances of skinned or morphing meshes stay GPU instances");
            }
            let index = self.plan.index(id);
            let old = self.attributes_of(index);
            self.released.extend(old.iter().map(|&(_, accessor)| (Table::Accessors, accessor)));
            let attributes = match instances.is_empty() {
                _ if (as_nodes || instances.is_once_in_place()) && !keeps_mesh => None,
                true if keeps_mesh => {
                    let nothing = Instance::from_matrix(&DAffine3::from_scale(DVec3::ZERO));
                    Some(add_attributes(&mut self.draft, &[nothing]))
                }
                true => None,
                false if scene[id].details.instances.is_none() => Some(old),
                false => self.new_attributes(id, instances, &old),
            };
            match attributes {
                Some(attributes) => {
                    let members = attributes.iter().map(|(name, accessor)| (name.as_str(), accessor.to_string()));
                    self.draft[Table::Nodes].set(index, ATTRIBUTES, json::object(members));
                    self.draft.declare(ATTRIBUTES);
                }
                None => self.write_as_nodes(id, instances)?,
            }
        }
        Ok(())
    }

    fn attributes_of(&self, node: u32) -> InstanceAccessors {
        let members = self.draft[Table::Nodes].get(node).get(ATTRIBUTES).raw_members();
        members.filter_map(|(name, accessor)| Some((name.to_owned(), accessor.index()?))).collect()
    }

    /// Writes the attributes of edited instances. `None` for sheared instances, which the extension cannot hold.
    fn new_attributes(
        &mut self,
        id: NodeId,
        instances: &Instances,
        old: &InstanceAccessors,
    ) -> Option<InstanceAccessors> {
        let file = self.scene.source_node(id).and_then(|node| node.instances.as_ref());
        let Some(kept) = file.and_then(|file| instances.indices_in(file)) else {
            let factored = factored(instances);
            if factored.is_none() {
                self.report.note("sheared instances written as nodes");
            }
            return Some(add_attributes(&mut self.draft, &factored?));
        };
        // The rows that are left keep their bytes, and custom attributes such as feature ids stay with them.
        let is_transform = |name: &str| matches!(name, "TRANSLATION" | "ROTATION" | "SCALE");
        let is_plain = |accessor| plain_rows(&self.draft, accessor).is_some();
        let copies_transforms = old.iter().all(|(name, accessor)| !is_transform(name) || is_plain(*accessor));
        let mut attributes = match copies_transforms {
            true => Vec::new(),
            false => add_attributes(&mut self.draft, &factored(instances)?),
        };
        for (name, accessor) in old.iter().filter(|(name, _)| copies_transforms || !is_transform(name)) {
            match add_selected_rows(&mut self.draft, *accessor, &kept) {
                Some(accessor) => attributes.push((name.clone(), accessor)),
                None => self.report.note(format!("the instance attribute {name} left out, as it is compressed")),
            }
        }
        Some(attributes)
    }

    /// Moves the node's mesh to a new child for each instance.
    fn write_as_nodes(&mut self, id: NodeId, instances: &Instances) -> Fallible<()> {
        let index = self.plan.index(id);
        let nodes = &mut self.draft[Table::Nodes];
        if instances.is_once_in_place() && instances.copy_from_mesh() == DAffine3::IDENTITY {
            nodes.remove(index, INSTANCING);
            return Ok(());
        }
        if nodes.len() as usize + instances.len() > limits::MAX_NODES {
            let label = self.scene.label(id);
            let limit = limits::MAX_NODES / 1_000_000;
            return Err(refused(format!("as nodes, the instances of {label} would pass the limit of {limit} million")));
        }
        let node = nodes.get(index);
        let moved = ["mesh", "weights"].into_iter().filter(|key| node.get(key).exists());
        let copy = json::object(moved.map(|key| (key, node.get(key).text())));
        self.released.extend(node.get("mesh").index().map(|mesh| (Table::Meshes, mesh)));
        let mut children: Vec<u32> = node.get("children").items().filter_map(Json::index).collect();
        for matrix in instances.matrices() {
            let whole = Transform::from_matrix(&matrix);
            let text = if transform::needs_shear_parent(&whole, None) {
                let (outer, inner) = transform::split(&whole);
                let inner = nodes.push(transform::write(&copy, None, &inner));
                transform::write(&json::set("{}", "children", json::list([inner])), None, &outer)
            } else {
                transform::write(&copy, None, &whole)
            };
            children.push(nodes.push(text));
        }
        ["mesh", "weights", INSTANCING].into_iter().for_each(|path| nodes.remove(index, path));
        nodes.put(index, "children", index_list(children.into_iter()));
        self.report.added += instances.len();
        Ok(())
    }
}

/// Each instance with the mesh's offset multiplied in. `None` if any is sheared.
fn factored(instances: &Instances) -> Option<Vec<Instance>> {
    let offset = instances.copy_from_mesh();
    let factor = |matrix: DAffine3| {
        let whole = Transform::from_matrix(&(matrix * offset));
        let instance = Instance {
            translation: whole.translation.as_vec3(),
            rotation: whole.rotation.as_quat(),
            scale: whole.scale.as_vec3(),
        };
        (!transform::needs_shear_parent(&whole, None)).then_some(instance)
    };
    let of_chunk = |chunk: &InstanceChunk| -> Option<Vec<Instance>> {
        if offset == DAffine3::IDENTITY {
            Some(chunk.instances().collect())
        } else {
            chunk.matrices().map(factor).collect()
        }
    };
    Some(instances.chunks().par_iter().map(of_chunk).collect::<Option<Vec<_>>>()?.concat())
}

/// Writes the attributes that are not at their default for every instance.
fn add_attributes(draft: &mut Draft<'_>, instances: &[Instance]) -> InstanceAccessors {
    let mut attributes = Vec::new();
    let mut add = |name: &str, kind: Type, floats: Vec<f32>| {
        let view = draft.add_view(cast_slice(&floats).to_vec().into(), None);
        let accessor = schema::accessor(kind, ComponentType::F32, instances.len(), Some(view), None);
        attributes.push((name.to_owned(), draft[Table::Accessors].push(accessor)));
    };
    add("TRANSLATION", Type::Vec3, instances.iter().flat_map(|one| one.translation.to_array()).collect());
    if instances.iter().any(|one| one.rotation != Quat::IDENTITY) {
        add("ROTATION", Type::Vec4, instances.iter().flat_map(|one| one.rotation.to_array()).collect());
    }
    if instances.iter().any(|one| one.scale != Vec3::ONE) {
        add("SCALE", Type::Vec3, instances.iter().flat_map(|one| one.scale.to_array()).collect());
    }
    attributes
}

/// An accessor's bytes from its first element on, its stride and the size of an element. `None` if it is compressed
/// or sparse.
fn plain_rows<'d>(draft: &'d Draft<'_>, accessor: u32) -> Option<(&'d [u8], usize, usize)> {
    let layout = AccessorLayout::new(draft[Table::Accessors].get(accessor));
    let view = draft[Table::Views].get(layout.view.filter(|_| !layout.sparse.exists())? as u32);
    let (buffer, range) = view_range(view).filter(|_| !view.get("extensions").exists())?;
    let size = layout.component?.size() * layout.width?;
    let bytes = draft.buffers.get(buffer)?.parts.first()?.get(range)?.get(layout.offset..)?;
    Some((bytes, view.get("byteStride").whole().filter(|&stride| stride > 0).unwrap_or(size), size))
}

/// Appends an accessor with some of the elements of another.
fn add_selected_rows(draft: &mut Draft<'_>, accessor: u32, rows: &[u32]) -> Option<u32> {
    let (bytes, stride, size) = plain_rows(draft, accessor)?;
    let mut selected = Vec::with_capacity(rows.len() * size);
    for &row in rows {
        selected.extend_from_slice(bytes.get(row as usize * stride..)?.get(..size)?);
    }
    let view = draft.add_view(selected.into(), None);
    let text = json::set(draft[Table::Accessors].get(accessor).text(), "bufferView", view);
    let text = ["byteOffset", "min", "max"].into_iter().fold(text, |text, key| json::remove(&text, key));
    Some(draft[Table::Accessors].push(json::set(&text, "count", rows.len())))
}
