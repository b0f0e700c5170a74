//! Optional references that are out of range. The reader and the exporter work on text without them.

use crate::gltf::tables::Table;
use crate::json::{self, Json};

/// Members without which their object means nothing.
const REQUIRED_KEYS: [&str; 7] = ["index", "light", "mappings", "packet", "pointer", "target", "variants"];

/// Whether the model is still usable without this reference. Geometry and joints cannot be left out.
pub(super) fn is_optional(holder: Table, element: Json<'_>, target: Table, value: Json<'_>) -> bool {
    let is_joint = holder == Table::Skins && element.get("joints").contains(value);
    !is_joint && !matches!(target, Table::Accessors | Table::Views | Table::Buffers)
}

/// The element without these values, and without the objects and lists that only served them.
pub(super) fn removed(element: Json<'_>, mut values: Vec<Json<'_>>) -> String {
    values.sort_by_key(|value| value.text().as_ptr());
    without(element, &values).unwrap_or_else(|| "{}".to_owned())
}

/// `None` if nothing of `value` remains. `dangling` is in the order of the text.
fn without(value: Json<'_>, dangling: &[Json<'_>]) -> Option<String> {
    let next = dangling.partition_point(|other| other.text().as_ptr() < value.text().as_ptr());
    if !dangling.get(next).is_some_and(|&other| value.contains(other)) {
        return Some(value.text().to_owned());
    }
    if !value.is_object() {
        let items: Vec<String> = value.items().filter_map(|item| without(item, dangling)).collect();
        return (!items.is_empty()).then(|| json::list(items));
    }
    let mut members = Vec::new();
    for (key, inner) in value.raw_members() {
        match without(inner, dangling) {
            Some(text) => members.push((key, text)),
            None if is_required(value, key) => return None,
            None => {}
        }
    }
    (!members.is_empty()).then(|| json::object(members))
}

fn is_required(object: Json<'_>, key: &str) -> bool {
    match key {
        "material" => object.get("variants").exists(),
        "extensions" => object.get("path").string().as_deref() == Some("pointer"),
        _ => REQUIRED_KEYS.contains(&key),
    }
}
