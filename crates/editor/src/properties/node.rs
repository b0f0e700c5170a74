//! The properties that every node has, besides its transform.

use maquette_scene::{AssetNode, Edit, NodeId, NodeProperties, Scene};

use super::value::field;
use super::{PropertyDef, PropertyOwner, PropertyType};
use crate::Refusal;

/// With the levels of the glTF file around them, deeper extras would give a file that cannot be opened.
const MAX_EXTRAS_DEPTH: usize = 124;

type NodeProperty = PropertyDef<NodeProperties>;

const NODE: &[NodeProperty] = &[
    NodeProperty::new("name", "Name", PropertyType::Text, field!(|node| node.name)),
    NodeProperty::new(
        "visible",
        "Visible",
        PropertyType::Toggle,
        field!(|node| !node.invisible, |on: bool| node.invisible = !on),
    ),
    NodeProperty::new("hidden", "Hidden", PropertyType::Toggle, field!(|node| node.hidden)),
    NodeProperty::new("locked", "Locked", PropertyType::Toggle, field!(|node| node.locked)),
    NodeProperty::new("extras", "Custom properties", PropertyType::Json, field!(|node| node.extras)),
];

impl PropertyOwner for NodeProperties {
    type Id = NodeId;

    const PROPERTIES: &'static [NodeProperty] = NODE;

    fn current(scene: &Scene, id: NodeId) -> Option<Self> {
        scene.get(id).map(|node| node.details.clone())
    }

    fn source(scene: &Scene, id: NodeId) -> Option<Self> {
        scene.source_node(id).map(AssetNode::details)
    }

    fn edits(scene: &Scene, changed: Vec<(NodeId, Self)>) -> Result<Vec<Edit>, Refusal> {
        let is_new = |(id, node): &&(NodeId, Self)| scene.get(*id).is_some_and(|old| old.details.extras != node.extras);
        let mut new_extras = changed.iter().filter(is_new).filter_map(|(_, node)| node.extras.as_deref());
        if new_extras.any(|extras| json_depth(extras) > MAX_EXTRAS_DEPTH) {
            return Err(Refusal::new(format!("custom properties can be nested at most {MAX_EXTRAS_DEPTH} deep")));
        }
        Ok(changed.into_iter().map(|(id, details)| Edit::Details(id, Box::new(details))).collect())
    }

    fn label(scene: &Scene, id: NodeId) -> String {
        scene.label(id)
    }
}

/// How deeply the lists and objects of valid JSON are nested.
fn json_depth(json: &str) -> usize {
    let mut depth = 0_usize;
    let mut deepest = 0;
    let mut is_in_string = false;
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            b'[' | b'{' if !is_in_string => depth += 1,
            b']' | b'}' if !is_in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    deepest
}
