//! The values of nodes, materials and lighting as JSON, under the names that their records give them.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use maquette_scene::{MaterialId, Mesh, Node, Scene, StableId};
use serde::Serialize;
use serde_json::{Value, json};

use crate::document::capture::empty_node;
use crate::document::identities::{fingerprint, hash};
use crate::document::lighting_record::LightingRecord;
use crate::document::material_records::{MaterialRecord, TextureRecord};
use crate::document::node_records::NodeRecord;
use crate::paths;

/// The fields of a record inside a record have names like `light.color`.
pub(super) type Fields = serde_json::Map<String, Value>;

fn add(fields: &mut Fields, prefix: &str, value: Value) {
    match value {
        Value::Object(members) => {
            let dot = if prefix.is_empty() { "" } else { "." };
            members.into_iter().for_each(|(key, member)| add(fields, &format!("{prefix}{dot}{key}"), member));
        }
        _ => drop(fields.insert(prefix.to_owned(), value)),
    }
}

fn of_record(record: impl Serialize) -> Fields {
    let mut fields = Fields::new();
    add(&mut fields, "", serde_json::to_value(record).unwrap_or_default());
    fields
}

/// A node's fields, except its parent, order, mesh and materials.
pub(super) fn of_node(node: &Node) -> Fields {
    let transform = node.transform;
    let mut fields = of_record(json!({
        "translation": transform.translation.to_array(),
        "rotation": transform.rotation.to_array(),
        "shear": transform.shear.to_array(),
        "scale": transform.scale.to_array(),
        "visible": !node.details.invisible,
    }));
    fields.extend(of_record(NodeRecord::between(&empty_node(StableId::PRIMARY), node)));
    // A shape and the mesh that it was exported as are the same thing.
    fields.retain(|field, _| !matches!(field.as_str(), "order" | "shape"));
    if let Some(extras) = node.details.extras.as_deref().and_then(|text| serde_json::from_str(text).ok()) {
        fields.shift_remove("extras");
        add(&mut fields, "extras", extras);
    }
    fields
}

pub(super) fn of_material(scene: &Scene, id: MaterialId) -> Fields {
    let Some(material) = scene.material(id) else { return Fields::new() };
    let mut fields = of_record(MaterialRecord::of(material));
    for (slot, texture) in &material.textures {
        let prefix = format!("textures.{slot:?}");
        add(&mut fields, &prefix, json!(TextureRecord::of(texture)));
        // An image is told by its bytes, since an export may embed it or give it another name.
        fields.insert(format!("{prefix}.image"), format!("{:016x}", hash(texture.image.bytes())).into());
    }
    fields
}

pub(super) fn of_lighting(scene: &Scene) -> Fields {
    LightingRecord::whole(scene.lighting(), &paths::absolute(Path::new("."))).map(of_record).unwrap_or_default()
}

/// A short text for each mesh that differs when its vertices do. Shared meshes are read once.
#[derive(Default)]
pub(super) struct MeshSummaries(HashMap<*const Mesh, Arc<str>>);

impl MeshSummaries {
    pub(super) fn of(&mut self, mesh: &Arc<Mesh>) -> Arc<str> {
        let summary = || format!("{} triangles ({:08x})", mesh.triangle_count(), fingerprint(mesh) >> 32).into();
        self.0.entry(Arc::as_ptr(mesh)).or_insert_with(summary).clone()
    }
}
