//! What is checked before anything is decoded: the version, the table sizes, every index, and the extensions.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Reader, dangling};
use crate::error::{Fallible, invalid, refused};
use crate::gltf::extensions::{is_known_extension, is_shown_extension};
use crate::gltf::references::each_reference;
use crate::gltf::source::Dangling;
use crate::gltf::tables::{Table, TableLocation};
use crate::json::Json;
use crate::{ProblemKind, limits};

/// Returns the elements that hold an optional reference which is out of range.
pub(super) fn structure(reader: &Reader<'_>) -> Fallible<Vec<Dangling>> {
    version(reader)?;
    min_version(reader);
    for table in Table::ALL {
        let list = reader.outline.get(table.path());
        if list.is_object() && list.members().next().is_none() {
            // Lua cannot tell the two apart.
            reader.wrong_value(table.name(), "an empty list is written as an object");
        } else if list.exists() && !list.text().starts_with('[') {
            return Err(invalid(table.name(), "it is not a list"));
        }
        if reader.outline[table].len() > limits::MAX_NODES {
            return Err(invalid(
                table.name(),
                format!("there are more than the limit of {} million", limits::MAX_NODES / 1_000_000),
            ));
        }
    }
    let mut dangling = Vec::new();
    for table in Table::ALL {
        let elements = reader.outline[table].par_iter().enumerate().with_min_len(256);
        let checked = elements.map(|(index, &element)| check_element(reader, table.at(index), element));
        // Collecting the errors too makes the first one win, whichever thread finds it.
        for finding in checked.filter_map(Result::transpose).collect::<Vec<_>>() {
            dangling.push(finding?);
        }
    }
    Ok(dangling)
}

fn version(reader: &Reader<'_>) -> Fallible<()> {
    let stated = reader.outline.get("asset/version");
    let version = stated.string().unwrap_or(stated.text().into());
    let is_keyed_by_name = reader.outline.get("nodes").is_object();
    match version.split('.').next() {
        Some("2") => Ok(()),
        Some("") if is_keyed_by_name => Err(refused("this is glTF 1.0, and only glTF 2.0 can be opened")),
        Some("") if reader.outline[Table::Nodes].is_empty() => {
            Err(refused("it is JSON, but not glTF: it has no asset.version"))
        }
        Some("") => {
            reader.wrong_value("asset.version", "it is missing, and 2.0 was assumed");
            Ok(())
        }
        _ => Err(invalid("asset.version", format!("this is glTF {version}, and only glTF 2.0 can be opened"))),
    }
}

/// Viewers must refuse a file whose `minVersion` is above their own. An editor opens it, and says so.
fn min_version(reader: &Reader<'_>) {
    let Some(version) = reader.outline.get("asset/minVersion").string() else { return };
    if version.parse::<f64>().is_ok_and(|version| version > 2.0) {
        let message = format!("the file needs glTF {version}; what is newer than 2.0 is kept but not shown");
        reader.problems.note(ProblemKind::NewerVersion, "asset.minVersion", message);
    }
}

/// Checks an element's indices. An optional one that is out of range is a problem, and any other is an error.
fn check_element(reader: &Reader<'_>, place: TableLocation, element: Json<'_>) -> Fallible<Option<Dangling>> {
    if !element.is_object() {
        return Err(invalid(place, "it is not an object"));
    }
    let mut faults = Vec::new();
    each_reference(place.table, element, |target, value| {
        if value.whole().is_none_or(|index| index >= reader.outline[target].len()) {
            faults.push((target, value));
        }
    });
    let mut out_of_range = Vec::new();
    for (target, value) in faults {
        let path = || format!("{place}{}", element.path_to(value));
        let message = || {
            let index: String = value.text().chars().take(40).collect();
            format!("the index {index} is out of range: there are {} {}", reader.outline[target].len(), target.name())
        };
        // Some exporters write these for "none".
        if matches!(value.text(), "-1" | "null") {
            reader.wrong_value(path(), format!("{} is not an index, and was ignored", value.text()));
        } else if value.whole().is_none() {
            return Err(invalid(path(), "an index must be a whole number from 0"));
        } else if !dangling::is_optional(place.table, element, target, value) {
            return Err(invalid(path(), message()));
        } else {
            if out_of_range.is_empty() {
                reader.report_dangling(path(), &message());
            }
            out_of_range.push(value);
        }
    }
    if out_of_range.is_empty() {
        return Ok(None);
    }
    Ok(Some(Dangling { place, original: element.text().to_owned(), pruned: dangling::removed(element, out_of_range) }))
}

/// Reports the extensions that are not shown, and returns those that are not even known.
pub(super) fn extensions(reader: &Reader<'_>, mut all: BTreeSet<String>) -> Vec<String> {
    let listed = |key| reader.outline.get(key).items().filter_map(|name| Some(name.string()?.into_owned()));
    let required: BTreeSet<String> = listed("extensionsRequired").collect();
    all.extend(listed("extensionsUsed").chain(required.iter().cloned()));
    for name in all.iter().filter(|name| !is_shown_extension(name)) {
        if required.contains(name) {
            let message = format!("the file requires {name}, which is kept but not shown, so it may look wrong");
            reader.problems.note(ProblemKind::RequiredExtension, "extensionsRequired", message);
        } else {
            reader.problems.note(ProblemKind::NotShown, "extensionsUsed", format!("{name} is kept but not shown"));
        }
    }
    // These lists of glTF 2.1 hold indices too, so they stop renumbering as an unknown extension does.
    let newer = ["externalAssets", "files"].into_iter().filter(|key| reader.outline.get(key).exists());
    all.into_iter().filter(|name| !is_known_extension(name)).chain(newer.map(str::to_owned)).collect()
}
