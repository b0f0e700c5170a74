//! An asset's id is its file's name, so two sides of a merge can give one id to two files, or two ids to one.

use std::collections::{HashMap, HashSet};

use super::Versions;
use super::tree::{PrintedValue, literals, quote, unquote};
use crate::paths;

/// Renames the assets that their side added, so that an id means the same file on both sides.
pub(super) fn reconcile(versions: &mut Versions<PrintedValue>) {
    let Versions { base, ours, theirs } = &*versions;
    let all_ids = [base, ours, theirs].into_iter().flat_map(|version| version.entries(&["assets"]));
    let mut taken: HashSet<String> = all_ids.map(|(id, _)| id.clone()).collect();
    let path_of = |asset: &PrintedValue| asset.at(&["path"]).and_then(PrintedValue::as_string);
    let our_ids: HashMap<_, _> = ours.entries(&["assets"]).map(|(id, asset)| (path_of(asset), id)).collect();
    let mut renames = Renames::default();
    for (id, asset) in theirs.entries(&["assets"]).filter(|(id, _)| base.at(&["assets", id]).is_none()) {
        let ours_is_the_same = ours.at(&["assets", id]).map(|other| path_of(other) == path_of(asset));
        let twin = our_ids.get(&path_of(asset)).filter(|twin| base.at(&["assets", twin]).is_none());
        let new_id = match (ours_is_the_same, twin) {
            (Some(true), _) | (None, None) => continue,
            (_, Some(&twin)) => twin.clone(),
            (Some(false), None) => {
                let label = unquote(id).unwrap_or_default();
                let mut numbered = (2..).map(|number| quote(&paths::with_number(&label, number)));
                numbered.find(|candidate| taken.insert(candidate.clone())).unwrap_or_default()
            }
        };
        renames.add(id, &new_id, asset);
    }
    if !renames.ids.is_empty() {
        versions.theirs = renames.apply("", &versions.theirs);
    }
}

/// Old and new string literals.
#[derive(Default)]
struct Renames {
    ids: HashMap<String, String>,
    /// Those of the form `"ASSET/BINDING"`.
    references: HashMap<String, String>,
}

impl Renames {
    fn add(&mut self, id: &str, new_id: &str, asset: &PrintedValue) {
        self.ids.insert(id.to_owned(), new_id.to_owned());
        let reference = |id: &str, key: &str| format!("{}/{}", &id[..id.len() - 1], &key[1..]);
        let keys = asset.fields().values().flat_map(|table| table.fields().keys()).filter(|key| key.starts_with('"'));
        self.references.extend(keys.map(|key| (reference(id, key), reference(new_id, key))));
    }

    /// `field` is the key that `value` is stored under.
    fn apply(&self, field: &str, value: &PrintedValue) -> PrintedValue {
        match value {
            PrintedValue::Block(brackets, fields) => {
                let renamed = if field == "assets" { &self.ids } else { &self.references };
                let entry =
                    |(key, below): (&String, _)| (renamed.get(key).unwrap_or(key).clone(), self.apply(key, below));
                PrintedValue::Block(*brackets, fields.iter().map(entry).collect())
            }
            PrintedValue::Leaf(text) if matches!(field, "asset" | "main") => {
                PrintedValue::Leaf(self.ids.get(text).unwrap_or(text).clone())
            }
            PrintedValue::Leaf(text) => PrintedValue::Leaf(self.apply_to_text(text)),
        }
    }

    fn apply_to_text(&self, text: &str) -> String {
        let mut renamed = String::new();
        let mut rest = text;
        for literal in literals(text) {
            let (before, after) = rest.split_once(literal).unwrap_or((rest, ""));
            let is_id = before.ends_with("Asset(") || before.ends_with("asset: ");
            let replacement = if is_id { self.ids.get(literal) } else { self.references.get(literal) };
            renamed.extend([before, replacement.map_or(literal, String::as_str)]);
            rest = after;
        }
        renamed + rest
    }
}
