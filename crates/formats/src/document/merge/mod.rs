//! Merges two versions of a document by meaning, field by field.
//!
//! It reads no asset and leaves paths as written, because git hands a merge driver copies that lie elsewhere.

mod asset_ids;
mod deletions;
mod fields;
mod tree;

use std::fmt;
use std::path::Path;

use self::tree::PrintedValue;
use super::records::Document;
use super::syntax::{parse, print};
use crate::error::{Fallible, InFile, refused};
use crate::{Error, FileKind, OpenOptions, decode_text, disk, write_atomically};

/// A field that both sides of a [`merge`] changed, each in its own way.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict {
    /// The name of the node, material or asset.
    pub name: String,
    /// The document's word for the field. It is `removed` where one side deleted what the other changed.
    pub field: String,
    /// Our value, which was kept, as RON text.
    pub ours: String,
    /// Their value.
    pub theirs: String,
}

impl fmt::Display for Conflict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, field, ours, theirs } = self;
        write!(formatter, "\"{name}\", {field}: kept ours, {ours}, and not theirs, {theirs}")
    }
}

/// Writes to `output` the changes that `ours` and `theirs` each made to `base`. Where they conflict, ours is kept.
/// An empty `base` stands for a document that both sides added.
pub fn merge(base: &Path, ours: &Path, theirs: &Path, output: &Path) -> Result<Vec<Conflict>, Error> {
    let is_empty = base.metadata().is_ok_and(|file| file.is_file() && file.len() == 0);
    let base = if is_empty { tree_of(Document::default()).in_file(base)? } else { read(base).in_file(base)? };
    let ours = read(ours).in_file(ours)?;
    let theirs = read(theirs).in_file(theirs)?;
    let (merged, conflicts) = merge_trees(Versions { base, ours, theirs });
    let text = parse(&merged.to_string()).and_then(print).in_file(output)?;
    write_atomically(output, text.as_bytes())?;
    Ok(conflicts)
}

/// The three inputs of a merge.
#[derive(Clone, Copy)]
struct Versions<T> {
    base: T,
    ours: T,
    theirs: T,
}

impl Versions<PrintedValue> {
    fn at(&self, path: &[&str]) -> Versions<Option<&PrintedValue>> {
        Versions { base: self.base.at(path), ours: self.ours.at(path), theirs: self.theirs.at(path) }
    }

    /// The first that has a value at `path`, ours before theirs.
    fn any_at(&self, path: &[&str]) -> Option<&PrintedValue> {
        [&self.ours, &self.theirs, &self.base].into_iter().find_map(|version| version.at(path))
    }

    /// What people call the record with this key in a top-level table.
    fn name_of(&self, table: &str, key: &str) -> String {
        let id = tree::unquote(key).unwrap_or_else(|| key.to_owned());
        let bound_name = || {
            let binding = tree::quote(id.rsplit_once('/')?.1);
            let assets = [&self.ours, &self.theirs].into_iter().flat_map(|version| version.entries(&["assets"]));
            assets.flat_map(|(_, asset)| asset.fields().values()).find_map(|table| table.at(&[&binding, "name"]))
        };
        let name = self.any_at(&[table, key, "name"]).or_else(bound_name).or(self.any_at(&[table, key, "asset"]));
        name.and_then(PrintedValue::as_string).unwrap_or(id)
    }
}

fn merge_trees(mut versions: Versions<PrintedValue>) -> (PrintedValue, Vec<Conflict>) {
    asset_ids::reconcile(&mut versions);
    let mut conflicts = deletions::resolve_against_edits(&mut versions);
    let mut merged = fields::merge(&versions, &mut conflicts);
    deletions::restore_used_records(&mut merged, &versions);
    (merged, conflicts)
}

fn read(path: &Path) -> Fallible<PrintedValue> {
    let accept = |head: &[u8]| match FileKind::of_file(head, path)? {
        FileKind::Document => Ok(()),
        _ => Err(refused("it is a model, and only scene documents can be merged")),
    };
    let (bytes, _) = disk::read(path, &OpenOptions::default(), accept)?;
    tree_of(parse(&decode_text(&bytes))?)
}

/// Printing first makes equal values equal text, however they were typed.
fn tree_of(mut document: Document) -> Fallible<PrintedValue> {
    document.migrate();
    Ok(PrintedValue::parse(&print(document)?))
}
