//! What is checked before anything is decoded: the version, the table sizes, every index, and the extensions.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Reader;
use crate::error::{Fallible, invalid, refused};
use crate::gltf::extensions::{is_known_extension, is_shown_extension};
use crate::gltf::references::each_reference;
use crate::gltf::tables::{Place, Table};
use crate::json::Json;
use crate::{ErrorKind, ProblemKind, limits};

pub(super) fn structure(reader: &Reader<'_>) -> Fallible<()> {
    version(reader)?;
    for table in Table::ALL {
        let list = reader.outline.get(table.path());
        if list.is_object() && list.members().next().is_none() {
            // Lua cannot tell the two apart.
            reader.wrong_value(table.name(), "an empty list is written as an object");
        } else if list.exists() && !list.text().starts_with('[') {
            return Err(invalid(table.name(), "it is not a list"));
        }
        if reader.outline[table].len() > limits::NODES {
            return Err(invalid(
                table.name(),
                format!("there are more than the limit of {} million", limits::NODES / 1_000_000),
            ));
        }
    }
    let first_fault = Table::ALL.into_iter().find_map(|table| {
        let elements = reader.outline[table].par_iter().enumerate().with_min_len(256);
        elements.find_map_first(|(index, &element)| element_fault(reader, table.at(index), element))
    });
    first_fault.map_or(Ok(()), Err)
}

fn version(reader: &Reader<'_>) -> Fallible<()> {
    let stated = reader.outline.get("asset/version");
    let version = stated.text().trim_matches('"');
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

fn element_fault(reader: &Reader<'_>, place: Place, element: Json<'_>) -> Option<ErrorKind> {
    if !element.is_object() {
        return Some(invalid(place, "it is not an object"));
    }
    let mut fault = None;
    each_reference(place.table, element, |target, value| {
        let length = reader.outline[target].len();
        if fault.is_some() || value.whole().is_some_and(|index| index < length) {
            return;
        }
        let place = format!("{place}{}", element.path_to(value));
        // Some exporters write these for "none".
        if matches!(value.text(), "-1" | "null") {
            reader.wrong_value(place, format!("{} is not an index, and was ignored", value.text()));
        } else if value.whole().is_none() {
            fault = Some(invalid(place, "an index must be a whole number from 0"));
        } else {
            let value: String = value.text().chars().take(40).collect();
            fault = Some(invalid(
                place,
                format!("the index {value} is out of range: there are {length} {}", target.name()),
            ));
        }
    });
    fault
}

/// Reports the extensions that are not shown, and returns those that are not even known.
pub(super) fn extensions(reader: &Reader<'_>, mut all: BTreeSet<String>) -> Vec<String> {
    let listed = |key| reader.outline.get(key).items().filter_map(|name| Some(name.string()?.into_owned()));
    let required: BTreeSet<String> = listed("extensionsRequired").collect();
    all.extend(listed("extensionsUsed").chain(required.iter().cloned()));
    for name in all.iter().filter(|name| !is_shown_extension(name)) {
        if required.contains(name) {
            let message = format!("the file requires {name}, which is kept but not shown, so it may look wrong");
            reader.findings.note(ProblemKind::RequiredExtension, "extensionsRequired", message);
        } else {
            reader.findings.note(ProblemKind::NotShown, "extensionsUsed", format!("{name} is kept but not shown"));
        }
    }
    all.into_iter().filter(|name| !is_known_extension(name)).collect()
}
