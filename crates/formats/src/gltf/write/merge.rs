//! Appends one asset to another: every table goes on the end of its like, and every index moves up to match.

use super::draft::{Draft, Payload};
use super::{extension_lists, variants};
use crate::error::Fallible;
use crate::gltf::pointer::POINTER;
use crate::gltf::references::renumbered;
use crate::gltf::source::Source;
use crate::gltf::tables::{PerTable, Table};
use crate::json::{self, Json};
use crate::{ErrorKind, Report};

/// Appends `other` to `draft`. Returns where its elements start, and the new index of each of its variants. Its scenes
/// are left out, as its placements say where it appears.
pub(super) fn append<'a>(
    draft: &mut Draft<'a>,
    mut other: Draft<'a>,
    source: &Source,
    accept_loss: bool,
    report: &mut Report,
) -> Fallible<(PerTable<u32>, Vec<u32>)> {
    let unknown = &source.unknown_extensions;
    if !unknown.is_empty() {
        if !accept_loss {
            return Err(ErrorKind::UnknownExtensions(unknown.clone()));
        }
        strip(&mut other, unknown);
        report.notes.push(format!("{} left out", unknown.join(", ")));
    }
    let offsets = PerTable::new(|table| draft[table].len());
    let variants = variants::merge(draft, &other);
    let new_index =
        |target, index| if target == Table::Variants { variants[index as usize] } else { index + offsets[target] };
    for table in Table::ALL.into_iter().filter(|table| !matches!(table, Table::Scenes | Table::Variants)) {
        for element in std::mem::take(other[table].items_mut()) {
            let shifted = renumbered(table, &element, new_index);
            draft[table].items_mut().push(shifted.map_or(element, Into::into));
        }
    }
    let foreign = |payload| Payload { is_native: false, ..payload };
    draft.buffers.extend(other.buffers.into_iter().map(foreign));
    draft.images.extend(other.images.into_iter().map(foreign));
    draft.light_profiles.extend(other.light_profiles.into_iter().map(foreign));
    let root = Json::new(&other.root);
    for key in [extension_lists::USED, extension_lists::REQUIRED] {
        let names = root.get(key).items().filter_map(Json::string);
        names
            .filter(|name| !unknown.iter().any(|unknown| unknown == name))
            .for_each(|name| draft.list_extension(key, &name));
    }
    add_copyright(draft, &root.get("asset/copyright").string().unwrap_or_default());
    report.merged += 1;
    Ok((offsets, variants))
}

fn add_copyright(draft: &mut Draft<'_>, notice: &str) {
    let all = Json::new(&draft.root).get("asset/copyright").string().unwrap_or_default();
    if !all.contains(notice) {
        let all = if all.is_empty() { notice.to_owned() } else { format!("{all}; {notice}") };
        draft.root = json::set(&draft.root, "asset/copyright", json::string(&all));
    }
}

fn strip(draft: &mut Draft<'_>, names: &[String]) {
    for table in Table::ALL.into_iter().filter(|&table| table != Table::Packets) {
        for element in draft[table].items_mut().iter_mut().filter(|element| element.contains("\"extensions\"")) {
            *element = without(Json::new(element), names).into();
        }
    }
    // A channel that pointed into one of them now has no target.
    let is_aimed = |channel: &Json<'_>| {
        !names.iter().any(|name| channel.get(POINTER).string().is_some_and(|pointer| pointer.contains(name)))
    };
    for animation in draft[Table::Animations].items_mut() {
        let channels = json::list(Json::new(animation).get("channels").items().filter(is_aimed).map(Json::text));
        *animation = json::set(animation, "channels", &channels).into();
    }
}

/// The value with these extensions removed at any depth, but not from within `extras`.
fn without(value: Json<'_>, names: &[String]) -> String {
    if value.text().starts_with('[') {
        return json::list(value.items().map(|item| without(item, names)));
    }
    if !value.is_object() {
        return value.text().to_owned();
    }
    json::object(value.raw_members().filter_map(|(key, inner)| match key {
        "extras" => Some((key, inner.text().to_owned())),
        "extensions" => {
            let known = inner.raw_members().filter(|(name, _)| !names.iter().any(|unknown| unknown == name));
            let known = json::object(known.map(|(name, extension)| (name, without(extension, names))));
            (known != "{}").then_some((key, known))
        }
        _ => Some((key, without(inner, names))),
    }))
}
