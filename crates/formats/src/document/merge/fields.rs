//! The three-way merge of each field.

use std::collections::BTreeSet;

use super::tree::{Brackets, PrintedFields, PrintedValue, quote, unquote};
use super::{Conflict, Versions};
use crate::json::{self, Json};

/// Longer values are cut short in a conflict's message.
const MAX_SHOWN_CHARACTERS: usize = 80;

pub(super) fn merge(versions: &Versions<PrintedValue>, conflicts: &mut Vec<Conflict>) -> PrintedValue {
    let mut merger = FieldMerger { versions, path: Vec::new(), conflicts };
    merger.value(versions.at(&[])).unwrap_or_else(|| versions.ours.clone())
}

struct FieldMerger<'a> {
    versions: &'a Versions<PrintedValue>,
    /// The keys that lead to the value in hand.
    path: Vec<&'a str>,
    conflicts: &'a mut Vec<Conflict>,
}

impl<'a> FieldMerger<'a> {
    fn value(&mut self, values: Versions<Option<&'a PrintedValue>>) -> Option<PrintedValue> {
        let Versions { base, ours, theirs } = values;
        if ours == theirs || base == theirs {
            return ours.cloned();
        }
        if base == ours {
            return theirs.cloned();
        }
        let is_one_absent = ours.is_none() || theirs.is_none();
        match (self.path.as_slice(), ours.or(theirs)) {
            // An asset goes only for want of users, and a binding is made from its file, so neither is an edit.
            (["assets", _], _) if is_one_absent => ours.or(theirs).cloned(),
            (["assets", _, _, _], Some(PrintedValue::Block(Brackets::Record, _))) => ours.or(theirs).cloned(),
            (_, Some(&PrintedValue::Block(brackets, _))) if self.merges_by_field(values, brackets) => {
                let fields = self.fields(values);
                (!fields.is_empty() || !is_one_absent).then_some(PrintedValue::Block(brackets, fields))
            }
            ([.., "extras"], _) if !is_one_absent => self.extras(values).or_else(|| self.conflict(values)),
            _ => self.conflict(values),
        }
    }

    /// A missing table is an empty one. So is a missing record that holds only differences from a source.
    fn merges_by_field(&self, values: Versions<Option<&PrintedValue>>, brackets: Brackets) -> bool {
        let may_be_absent = match self.path.as_slice() {
            _ if brackets != Brackets::Record => true,
            ["overrides", ..] | ["lighting"] => true,
            ["materials" | "clips", key, ..] => key.contains('/'),
            _ => false,
        };
        [values.ours, values.theirs].into_iter().all(|value| match value {
            Some(PrintedValue::Block(own, _)) => *own == brackets,
            Some(PrintedValue::Leaf(_)) => false,
            None => may_be_absent,
        })
    }

    fn fields(&mut self, Versions { base, ours, theirs }: Versions<Option<&'a PrintedValue>>) -> PrintedFields {
        let keys: BTreeSet<&String> = ours.into_iter().chain(theirs).flat_map(|side| side.fields().keys()).collect();
        let mut merged = PrintedFields::new();
        for key in keys {
            let field = |block: Option<&'a PrintedValue>| block?.fields().get(key);
            self.path.push(key);
            let value = self.value(Versions { base: field(base), ours: field(ours), theirs: field(theirs) });
            self.path.pop();
            merged.extend(value.map(|value| (key.clone(), value)));
        }
        merged
    }

    /// Custom properties are one JSON text, and merge by name. `None` unless both sides are objects.
    fn extras(&mut self, values: Versions<Option<&PrintedValue>>) -> Option<PrintedValue> {
        let base = values.base.map_or(Some("{}".to_owned()), PrintedValue::as_string)?;
        let ours = values.ours?.as_string()?;
        let theirs = values.theirs?.as_string()?;
        if ![&base, &ours, &theirs].iter().all(|text| json::check(text, 0).is_ok() && Json::new(text).is_object()) {
            return None;
        }
        let object = |text: &str| serde_json::from_str::<serde_json::Map<_, _>>(text).ok();
        let base = object(&base)?;
        let mut merged = object(&ours)?;
        let theirs = object(&theirs)?;
        let names: Vec<&String> = theirs.keys().chain(base.keys().filter(|name| !theirs.contains_key(*name))).collect();
        for name in names.into_iter().filter(|&name| base.get(name) != theirs.get(name)) {
            if merged.get(name) == base.get(name) {
                match theirs.get(name) {
                    Some(value) => merged.insert(name.clone(), value.clone()),
                    None => merged.shift_remove(name),
                };
            } else if merged.get(name) != theirs.get(name) {
                self.report(Some(name), shown(merged.get(name)), shown(theirs.get(name)));
            }
        }
        Some(PrintedValue::Leaf(quote(&serde_json::Value::Object(merged).to_string())))
    }

    fn conflict(&mut self, values: Versions<Option<&PrintedValue>>) -> Option<PrintedValue> {
        self.report(None, shown(values.ours), shown(values.theirs));
        values.ours.cloned()
    }

    fn report(&mut self, last_key: Option<&str>, ours: String, theirs: String) {
        let (name, keys) = match self.path.as_slice() {
            [table, key, rest @ ..] if key.starts_with('"') => (self.versions.name_of(table, key), rest),
            all => ("Scene".to_owned(), all),
        };
        let words = keys.iter().map(|&key| unquote(key).unwrap_or_else(|| key.to_owned()));
        let field = words.chain(last_key.map(str::to_owned)).collect::<Vec<_>>().join(".");
        let field = if field.is_empty() { "removed".to_owned() } else { field };
        self.conflicts.push(Conflict { name, field, ours, theirs });
    }
}

fn shown(value: Option<&impl ToString>) -> String {
    let text = value.map_or_else(|| "none".to_owned(), ToString::to_string);
    match text.char_indices().nth(MAX_SHOWN_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
