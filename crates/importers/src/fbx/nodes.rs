//! The hierarchy, with names, transforms, visibility and custom properties.

use glam::{Quat, Vec3};
use gltf::json::scene::UnitQuaternion;
use gltf::json::{Extras, Index, Node};
use serde_json::{Map, Value, json};
use ufbx::{PropFlags, PropType};

use super::{attachments, convert};
use crate::builder::GltfBuilder;

const NODE_VISIBILITY: &str = "KHR_node_visibility";
/// Custom properties that exporters add to every node for their own use.
const EXPORTER_PROPERTIES: [&str; 5] =
    ["currentUVSet", "MaxHandle", "lockInfluenceWeights", "filmboxTypeID", "mr displacement"];

/// The glTF node of each FBX node.
pub(super) struct NodeTable {
    /// The glTF index of each node, by `typed_id`. The root has none until a skin needs it.
    indices: Vec<Option<Index<Node>>>,
    /// The `typed_id` of each node's ancestor at the top of the scene, by `typed_id`.
    tops: Vec<u32>,
}

impl NodeTable {
    pub(super) fn get(&self, typed_id: u32) -> Option<Index<Node>> {
        self.indices.get(typed_id as usize).copied().flatten()
    }

    /// The glTF nodes of a skin's joints. glTF requires that they have a common ancestor, so the file's root becomes a
    /// node if they have no other.
    pub(super) fn joints(&mut self, joints: &[&ufbx::Node], builder: &mut GltfBuilder<'_>) -> Vec<Index<Node>> {
        let top = |joint: &ufbx::Node| self.tops[joint.element.typed_id as usize];
        let needs_root = joints.iter().any(|joint| joint.is_root || top(joint) != top(joints[0]));
        if let Some(root) = self.indices.first_mut().filter(|root| needs_root && root.is_none()) {
            let children = Some(std::mem::take(&mut builder.roots)).filter(|children| !children.is_empty());
            let node = Node { name: Some(builder.name.to_owned()), children, ..Node::default() };
            builder.roots.push(*root.insert(builder.root.push(node)));
        }
        joints.iter().filter_map(|joint| self.get(joint.element.typed_id)).collect()
    }
}

pub(super) fn write(scene: &ufbx::Scene, builder: &mut GltfBuilder<'_>) -> NodeTable {
    let mut table = NodeTable { indices: Vec::new(), tops: Vec::new() };
    // The root is first, and parents come before their children.
    for node in &scene.nodes {
        let parent = node.parent.as_deref().filter(|parent| !parent.is_root);
        let top = parent.and_then(|parent| table.tops.get(parent.element.typed_id as usize));
        table.tops.push(top.copied().unwrap_or(node.element.typed_id));
        let written = (!node.is_root).then(|| write_node(scene, node, builder));
        table.indices.push(written);
    }
    for node in &scene.nodes {
        let children: Vec<_> = node.children.iter().filter_map(|child| table.get(child.element.typed_id)).collect();
        match table.get(node.element.typed_id) {
            Some(index) => builder.root.nodes[index.value()].children = (!children.is_empty()).then_some(children),
            None => builder.roots = children,
        }
    }
    table
}

fn write_node(scene: &ufbx::Scene, source: &ufbx::Node, builder: &mut GltfBuilder<'_>) -> Index<Node> {
    let mut node =
        Node { extras: extras(&source.element), ..transformed(&source.element.name, &source.local_transform) };
    if let Some(camera) = &source.camera {
        node.camera = Some(attachments::camera(scene, camera, builder));
    }
    if let Some(light) = &source.light {
        let light = attachments::light(scene, light, &source.element.name, builder);
        node.extensions.get_or_insert_default().khr_lights_punctual = Some(light);
    }
    // Riggers hide skeletons, and mean only the bones.
    if !source.visible && source.bone.is_none() {
        builder.use_extension(NODE_VISIBILITY);
        node.extensions.get_or_insert_default().others.insert(NODE_VISIBILITY.to_owned(), json!({ "visible": false }));
    }
    builder.root.push(node)
}

/// A node with only a name and a transform. A rotation or scale that is only rounding error is left out.
pub(super) fn transformed(name: &str, transform: &ufbx::Transform) -> Node {
    let translation = convert::translation(&transform.translation);
    let rotation = convert::rotation(&transform.rotation);
    let scale = convert::scale(&transform.scale);
    Node {
        name: (!name.is_empty()).then(|| name.to_owned()),
        translation: (translation != Vec3::ZERO).then(|| translation.to_array()),
        rotation: (!rotation.abs_diff_eq(Quat::IDENTITY, 1e-7)).then(|| UnitQuaternion(rotation.to_array())),
        scale: (!scale.abs_diff_eq(Vec3::ONE, 2e-7)).then(|| scale.to_array()),
        ..Node::default()
    }
}

fn extras(element: &ufbx::Element) -> Extras {
    let is_custom = |property: &&ufbx::Prop| {
        property.flags.has_any(PropFlags::USER_DEFINED)
            && !EXPORTER_PROPERTIES.iter().any(|name| property.name.starts_with(name))
    };
    let member = |property: &ufbx::Prop| {
        let ufbx::Vec4 { x, y, z, w } = property.value_vec4;
        let value = match property.type_ {
            PropType::Boolean => json!(property.value_int != 0),
            PropType::Integer => json!(property.value_int),
            PropType::Number | PropType::Distance => json!(x),
            PropType::Vector | PropType::Color | PropType::Translation | PropType::Rotation | PropType::Scaling => {
                json!([x, y, z])
            }
            PropType::ColorWithAlpha => json!([x, y, z, w]),
            PropType::String | PropType::DateTime => json!(*property.value_str),
            _ => return None,
        };
        Some((property.name.to_string(), value))
    };
    let members: Map<String, Value> = element.props.props.iter().filter(is_custom).filter_map(member).collect();
    serde_json::value::to_raw_value(&members).ok().filter(|_| !members.is_empty())
}
