//! What one side of a merge deleted and the other still needs.

use std::collections::{BTreeSet, HashSet};

use super::tree::{PrintedValue, literals};
use super::{Conflict, Versions};

/// A node that one side deleted and the other changed is a conflict. Their side is given our version of it, along
/// with our overrides inside it, so that no half of a placement is left.
pub(super) fn resolve_against_edits(versions: &mut Versions<PrintedValue>) -> Vec<Conflict> {
    let keys_of = |table| [&versions.base, &versions.ours].map(|version| version.entries(&[table]).map(|(key, _)| key));
    let records = ["nodes", "overrides"].map(|table| keys_of(table).into_iter().flatten().map(move |key| (table, key)));
    let records: BTreeSet<(&str, String)> = records.into_iter().flatten().map(|(at, key)| (at, key.clone())).collect();
    let mut conflicts = Vec::new();
    for (table, key) in records {
        let Versions { base, ours, theirs } = versions.at(&[table, &key]);
        let is_deleted = |record: Option<&PrintedValue>| match record {
            Some(record) => record.at(&["removed"]).is_some(),
            None => table == "nodes" && base.is_some(),
        };
        let we_deleted = is_deleted(ours);
        if is_deleted(base) || we_deleted == is_deleted(theirs) {
            continue;
        }
        let keeper = if we_deleted { &versions.theirs } else { &versions.ours };
        let inside = |version| overrides_inside(version, &key);
        if keeper.at(&[table, &key]) == base && inside(keeper).eq(inside(&versions.base)) {
            continue;
        }
        conflicts.push(Conflict {
            name: versions.name_of(table, &key),
            field: "removed".to_owned(),
            ours: if we_deleted { "deleted" } else { "changed" }.to_owned(),
            theirs: if we_deleted { "changed" } else { "deleted" }.to_owned(),
        });
        let inner = [&versions.ours, &versions.theirs].into_iter().flat_map(inside).map(|(key, _)| key.clone());
        let paths: Vec<(&str, String)> = inner.map(|key| ("overrides", key)).chain([(table, key.clone())]).collect();
        for (table, key) in paths {
            versions.theirs.set(&[table, &key], versions.ours.at(&[table, &key]).cloned());
        }
    }
    conflicts
}

/// The overrides of the placement whose record has this key.
fn overrides_inside<'a>(
    document: &'a PrintedValue,
    key: &str,
) -> impl Iterator<Item = (&'a String, &'a PrintedValue)> + use<'a> {
    let prefix = format!("{}/", key.trim_end_matches('"'));
    let from_prefix = document.at(&["overrides"]).map(|table| table.fields().range(prefix.clone()..));
    from_prefix.into_iter().flatten().take_while(move |(key, _)| key.starts_with(&prefix))
}

/// A save drops the made materials, recipes, assets and bindings that nothing uses. The other side may have begun to
/// use one.
pub(super) fn restore_used_records(merged: &mut PrintedValue, versions: &Versions<PrintedValue>) {
    let sides = [&versions.ours, &versions.theirs];
    // A recipe that is restored may start from another.
    while restore_table(merged, &sides, "meshes") {}
    for table in ["materials", "clips", "assets"] {
        restore_table(merged, &sides, table);
    }
    let used = mentioned_ids(merged);
    for (asset, record) in sides.iter().flat_map(|side| side.entries(&["assets"])) {
        for (table, bindings) in record.fields() {
            for (key, binding) in bindings.fields().iter().filter(|(_, entry)| matches!(entry, PrintedValue::Block(..)))
            {
                let path = ["assets", asset, table, key];
                let is_lost = merged.at(&path[..2]).is_some() && merged.at(&path).is_none();
                if is_lost && used.contains(key.trim_matches('"')) {
                    merged.set(&path, Some(binding.clone()));
                }
            }
        }
    }
}

/// Returns whether any record was restored.
fn restore_table(merged: &mut PrintedValue, sides: &[&PrintedValue], table: &str) -> bool {
    let used = mentioned_ids(merged);
    let mut has_restored = false;
    for (key, record) in sides.iter().flat_map(|side| side.entries(&[table])) {
        if used.contains(key.trim_matches('"')) && merged.at(&[table, key]).is_none() {
            merged.set(&[table, key], Some(record.clone()));
            has_restored = true;
        }
    }
    has_restored
}

/// Every id and binding key that the document's strings may refer to.
fn mentioned_ids(document: &PrintedValue) -> HashSet<String> {
    let text = document.to_string();
    literals(&text).flat_map(|literal| literal.trim_matches('"').split('/')).map(str::to_owned).collect()
}
