//! Keeps `extensionsUsed` and `extensionsRequired` true. A viewer refuses a file that requires an extension it lacks,
//! even if nothing in the file uses that extension any more.

use std::cell::LazyCell;

use glam::DMat4;
use gltf::json::accessor::{FLOAT, UNSIGNED_BYTE, UNSIGNED_SHORT};

use super::draft::Draft;
use crate::Report;
use crate::gltf::extensions::is_known_extension;
use crate::gltf::tables::Table;
use crate::json::{self, Json};

pub(super) const USED: &str = "extensionsUsed";
pub(super) const REQUIRED: &str = "extensionsRequired";
const SINGLE_ROOT: &str = "GODOT_single_root";

/// Removes the names of known extensions that the file does not use. `original` gives the first model as it was read:
/// a name that it already listed in vain stays, since no edit caused that.
pub(super) fn remove_unused<'a>(draft: &mut Draft<'_>, original: impl FnOnce() -> Draft<'a>, report: &mut Report) {
    note_transformed_root(draft, report);
    let original = LazyCell::new(original);
    let mut unused = [names(draft, USED), names(draft, REQUIRED)].concat();
    unused.sort_unstable();
    unused.dedup();
    unused.retain(|name| {
        is_known_extension(name)
            && !is_used(draft, name)
            && (is_used(&original, name) || !names(&original, USED).contains(name))
    });
    for name in &unused {
        if name == SINGLE_ROOT && is_used(&original, name) {
            report.note(format!("{SINGLE_ROOT} removed, since node 0 is no longer the only root"));
        }
        for key in [USED, REQUIRED] {
            let (removed, kept): (Vec<_>, Vec<_>) =
                Json::new(&draft.root).get(key).items().partition(|item| item.string().as_deref() == Some(name));
            if !removed.is_empty() {
                let list = (!kept.is_empty()).then(|| json::list(kept.into_iter().map(Json::text)));
                draft.root = json::put(&draft.root, key, list);
            }
        }
    }
}

pub(super) fn names(draft: &Draft<'_>, key: &str) -> Vec<String> {
    Json::new(&draft.root).get(key).items().filter_map(|name| Some(name.string()?.into_owned())).collect()
}

fn is_used(draft: &Draft<'_>, name: &str) -> bool {
    match name {
        SINGLE_ROOT => has_single_root(draft),
        "KHR_mesh_quantization" => has_quantized_attributes(draft),
        // Nodes are searched last, since they are the most.
        _ => {
            has_extension(Json::new(&draft.root_without_empty_tables()), name)
                || Table::ALL
                    .into_iter()
                    .rev()
                    .any(|table| draft[table].iter().any(|entry| has_extension(entry.1, name)))
        }
    }
}

/// Whether the extension occurs in `value` at any depth, other than within `extras`.
pub(super) fn has_extension(value: Json<'_>, name: &str) -> bool {
    let may_have = value.text().contains(name) || value.text().contains("\\u");
    may_have
        && (value.get("extensions").members().any(|(key, _)| key == name)
            || value.members().any(|(key, inner)| key != "extras" && has_extension(inner, name))
            || value.items().any(|item| has_extension(item, name)))
}

/// `GODOT_single_root` promises one scene, whose only root is node 0. Godot would lose any other root.
fn has_single_root(draft: &Draft<'_>) -> bool {
    let scenes = &draft[Table::Scenes];
    scenes.len() == 1 && scenes.get(0).get("nodes").items().map(Json::index).eq([Some(0)])
}

/// `GODOT_single_root` also wants the root without a transform. Removing the extension for that would give the scene
/// another hierarchy in Godot, which is more than the artist edited, so the report only says so.
fn note_transformed_root(draft: &Draft<'_>, report: &mut Report) {
    fn is_default<const N: usize>(value: Json<'_>, default: [f64; N]) -> bool {
        value.numbers().is_none_or(|numbers| numbers == default)
    }
    if report.moved == 0 || !names(draft, USED).iter().any(|name| name == SINGLE_ROOT) || !has_single_root(draft) {
        return;
    }
    let root = draft[Table::Nodes].get(0);
    let is_identity = is_default(root.get("translation"), [0.0; 3])
        && is_default(root.get("rotation"), [0.0, 0.0, 0.0, 1.0])
        && is_default(root.get("scale"), [1.0; 3])
        && is_default(root.get("matrix"), DMat4::IDENTITY.to_cols_array());
    if !is_identity {
        report.note(format!("the root has a transform, which {SINGLE_ROOT} forbids and Godot may override"));
    }
}

/// Whether any vertex attribute has a component type that core glTF does not allow for it.
fn has_quantized_attributes(draft: &Draft<'_>) -> bool {
    let is_quantized = |semantic: &str, accessor: Json<'_>, is_morph_target: bool| {
        let Some(accessor) = accessor.index().map(|index| draft[Table::Accessors].get(index)) else { return false };
        match accessor.get("componentType").index() {
            Some(FLOAT) => false,
            Some(UNSIGNED_BYTE | UNSIGNED_SHORT) if semantic.starts_with("TEXCOORD_") && !is_morph_target => {
                !accessor.get("normalized").is_true()
            }
            _ => semantic.starts_with("TEXCOORD_") || matches!(semantic, "POSITION" | "NORMAL" | "TANGENT"),
        }
    };
    draft[Table::Meshes].iter().flat_map(|(_, mesh)| mesh.get("primitives").items()).any(|primitive| {
        let mut morphed = primitive.get("targets").items().flat_map(Json::members);
        primitive.get("attributes").members().any(|(semantic, accessor)| is_quantized(&semantic, accessor, false))
            || morphed.any(|(semantic, accessor)| is_quantized(&semantic, accessor, true))
    })
}
