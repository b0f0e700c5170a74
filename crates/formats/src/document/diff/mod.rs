//! Compares two scenes, and names each difference with the document's word for the field.

mod fields;
mod matching;
mod motion;

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use maquette_scene::{MaterialId, NodeId, Scene};
use serde_json::{Value, json};

use self::fields::{Fields, MeshSummaries};
use self::matching::Matching;

/// Numbers that are closer than this share of their size are equal, since glTF holds many in 32 bits.
const TOLERANCE: f64 = 1e-6;

/// One field that differs between two scenes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The name of the node or material, in the second scene if it is there.
    pub name: String,
    /// The field's name, such as `translation` or `light.intensity`. It is `added` or `removed` for the top of a whole
    /// subtree.
    pub field: String,
    /// The value in the first scene, or null.
    pub from: Value,
    /// The value in the second scene, or null.
    pub to: Value,
    /// The node in the first scene.
    pub old_node: Option<NodeId>,
    /// The node in the second scene.
    pub new_node: Option<NodeId>,
}

impl Difference {
    /// The field and its two values, for people.
    pub fn detail(&self) -> String {
        match self.field.as_str() {
            "added" | "removed" => self.field.clone(),
            field => format!("{field} {} → {}", shown(&self.from), shown(&self.to)),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.name, self.detail())
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "none".to_owned(),
        Value::Array(parts) => format!("({})", parts.iter().map(shown).collect::<Vec<_>>().join(", ")),
        _ => {
            value.as_f64().map_or_else(|| value.to_string(), |number| ((number * 1e6).round() / 1e6 + 0.0).to_string())
        }
    }
}

/// What changed from `old` to `new`: nodes in the order of the hierarchy, then materials, clips, variants and lighting.
pub fn diff(old: &Scene, new: &Scene) -> Vec<Difference> {
    let matching = Matching::new(old, new);
    let mut comparer = Comparer { old, new, matching: &matching, meshes: MeshSummaries::default(), found: Vec::new() };
    let mut materials = BTreeSet::new();
    // By parent: the counterpart of the last child that had one.
    let mut previous_siblings = HashMap::new();
    for id in new.walk_all() {
        match matching.old_of(id) {
            Some(before) => {
                let previous = previous_siblings.insert(new.parent(id), before);
                comparer.node(before, id, previous);
                materials.extend(comparer.assignments(before, id));
            }
            None if new.parent(id).is_some_and(|parent| matching.old_of(parent).is_none()) => {}
            None => comparer.subtree("added", None, Some(id)),
        }
    }
    let is_removed = |id: NodeId| matching.new_of(id).is_none();
    for id in old.walk_all().filter(|&id| is_removed(id) && !old.parent(id).is_some_and(is_removed)) {
        comparer.subtree("removed", Some(id), None);
    }
    for (before, after) in materials {
        let values = [fields::of_material(old, before), fields::of_material(new, after)];
        comparer.compare(&new.material_label(after), values, None);
    }
    comparer.compare("Scene", [old, new].map(motion::of_scene), None);
    comparer.compare("Lighting", [old, new].map(fields::of_lighting), None);
    comparer.found
}

/// A node's place among its siblings, which are sorted by their order.
fn sibling_position(scene: &Scene, id: NodeId) -> Option<usize> {
    let siblings = scene.siblings_under(scene.parent(id));
    let first = siblings.partition_point(|&sibling| scene[sibling].slot.order < scene[id].slot.order);
    Some(first + siblings[first..].iter().position(|&sibling| sibling == id)?)
}

struct Comparer<'a> {
    old: &'a Scene,
    new: &'a Scene,
    matching: &'a Matching,
    meshes: MeshSummaries,
    found: Vec<Difference>,
}

impl Comparer<'_> {
    fn subtree(&mut self, field: &str, old_node: Option<NodeId>, new_node: Option<NodeId>) {
        let name = new_node.map(|id| self.new.label(id)).or(old_node.map(|id| self.old.label(id))).unwrap_or_default();
        let field = field.to_owned();
        self.found.push(Difference { name, field, from: false.into(), to: true.into(), old_node, new_node });
    }

    /// Compares a node with its counterpart. `previous` is the counterpart of the sibling that now comes before it.
    fn node(&mut self, before: NodeId, after: NodeId, previous: Option<NodeId>) {
        let Self { old, new, .. } = *self;
        let mut values = [Fields::new(), Fields::new()];
        if old[before].transform != new[after].transform || old[before].details != new[after].details {
            values = [fields::of_node(&old[before]), fields::of_node(&new[after])];
        }
        if motion::is_edited(old, before) || motion::is_edited(new, after) {
            values[0].extend(motion::of_node(old, before));
            values[1].extend(motion::of_node(new, after));
        }
        let mut add = |field: &str, from: Value, to: Value| {
            values[0].insert(field.to_owned(), from);
            values[1].insert(field.to_owned(), to);
        };
        let follows_later_sibling = previous.is_some_and(|previous| {
            old.parent(previous) == old.parent(before) && old[previous].slot.order > old[before].slot.order
        });
        if new.parent(after).map(|parent| self.matching.old_of(parent)) != old.parent(before).map(Some) {
            let [from, to] =
                [(old, before), (new, after)].map(|(scene, id)| json!(scene.parent(id).map(|up| scene.label(up))));
            // Two parents may have one name, so this is not left to the comparison of values.
            self.push(&new.label(after), "parent", [from, to], Some([before, after]));
        } else if follows_later_sibling {
            add("order", json!(sibling_position(old, before)), json!(sibling_position(new, after)));
        }
        let [from, to] = [old.mesh(before), new.mesh(after)].map(|mesh| mesh.map(|mesh| self.meshes.of(mesh)));
        if from != to {
            add("mesh", json!(from), json!(to));
        }
        let [from, to] = [old.instance_count(before), new.instance_count(after)];
        if from != to {
            add("instances", json!(from), json!(to));
        }
        let [from, to] = [motion::playing(old, before), motion::playing(new, after)];
        if from != to {
            add("playing", json!(from), json!(to));
        }
        if values.iter().any(|fields| !fields.is_empty()) {
            self.compare(&new.label(after), values, Some([before, after]));
        }
    }

    /// Reports the primitives that got another material, and returns the materials that stayed.
    fn assignments(&mut self, before: NodeId, after: NodeId) -> Vec<(MaterialId, MaterialId)> {
        let Self { old, new, .. } = *self;
        let count = |scene: &Scene, id| scene.mesh(id).map_or(0, |mesh| mesh.primitives.len());
        let mut kept = Vec::new();
        for primitive in 0..count(old, before).min(count(new, after)) {
            let [from, to] = [old.material_of(before, primitive), new.material_of(after, primitive)];
            let names = [from.map(|id| old.material_label(id)), to.map(|id| new.material_label(id))];
            if from == to || names[0] == names[1] {
                kept.extend(from.zip(to));
            } else {
                let field = format!("materials.{primitive}");
                self.push(&new.label(after), &field, names.map(|name| json!(name)), Some([before, after]));
            }
        }
        kept
    }

    fn compare(&mut self, name: &str, [old, new]: [Fields; 2], nodes: Option<[NodeId; 2]>) {
        for field in new.keys().chain(old.keys().filter(|field| !new.contains_key(*field))) {
            // A flag that a record leaves out is off.
            let is_flag = new.get(field).or(old.get(field)).is_some_and(Value::is_boolean);
            let absent = if is_flag { Value::Bool(false) } else { Value::Null };
            let values = [&old, &new].map(|fields| fields.get(field).unwrap_or(&absent).clone());
            if !is_close(&values[0], &values[1]) {
                self.push(name, field, values, nodes);
            }
        }
    }

    fn push(&mut self, name: &str, field: &str, [from, to]: [Value; 2], nodes: Option<[NodeId; 2]>) {
        let [old_node, new_node] = nodes.map_or([None; 2], |nodes| nodes.map(Some));
        self.found.push(Difference { name: name.to_owned(), field: field.to_owned(), from, to, old_node, new_node });
    }
}

fn is_close(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Array(one), Value::Array(other)) => {
            one.len() == other.len() && one.iter().zip(other).all(|(one, other)| is_close(one, other))
        }
        _ => match one.as_f64().zip(other.as_f64()) {
            Some((one, other)) => (one - other).abs() <= TOLERANCE * one.abs().max(other.abs()).clamp(0.1, 100.0),
            None => one == other,
        },
    }
}
