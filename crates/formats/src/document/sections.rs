//! Divides a printed document's tables into sections, so that branches merge even while the tables are short.
//!
//! Git reports a conflict when two branches insert lines at the same place, and an empty table has only one place.
//! Comment lines that are always there give it eight. They are only layout: a reader skips them like any comment.

use super::identities::hash;

const EXPLANATION: &str = "    // The numbered lines keep new records apart, so that branches merge.\n";
/// What stands before each section: the first digit of the ids in it.
const DIVIDERS: [&str; 8] = ["", "// 2", "// 4", "// 6", "// 8", "// a", "// c", "// e"];
const INDENT: usize = 4;

/// `text` is a document as RON's pretty printer lays it out, one field a line.
pub(super) fn divided(text: &str) -> String {
    let mut out = "(\n".to_owned();
    let mut main = None;
    for field in entries(text) {
        match name(field) {
            "version" => out.extend([field, EXPLANATION]),
            "main" => {
                main = field.trim().strip_prefix("main: ").and_then(|id| id.strip_suffix(','));
                out.push_str(field);
            }
            "lighting" => out.push_str(field),
            "assets" => write_table(&mut out, field, |out, asset| write_asset(out, asset, main)),
            _ => write_table(&mut out, field, String::push_str),
        }
    }
    out + ")\n"
}

/// Only the main asset's bindings are divided. An import is mostly moved as a whole, and a scene may have hundreds.
fn write_asset(out: &mut String, asset: &str, main: Option<&str>) {
    let opening = asset.lines().next().unwrap_or_default();
    let is_main = opening.trim().strip_suffix(": (") == main;
    out.extend([opening, "\n"]);
    for field in entries(asset) {
        if is_main && matches!(name(field), "nodes" | "materials") {
            write_table(out, field, String::push_str);
        } else if !field.ends_with(": {},\n") {
            out.push_str(field);
        }
    }
    out.extend([indentation(asset), "),\n"]);
}

fn write_table(out: &mut String, table: &str, mut write_record: impl FnMut(&mut String, &str)) {
    let mut sections: [Vec<&str>; DIVIDERS.len()] = Default::default();
    entries(table).into_iter().for_each(|record| sections[section(record)].push(record));
    let indent = indentation(table);
    out.extend([indent, name(table), ": {\n"]);
    for (divider, records) in DIVIDERS.into_iter().zip(sections) {
        if !divider.is_empty() {
            out.extend([indent, &" ".repeat(INDENT), divider, "\n"]);
        }
        records.into_iter().for_each(|record| write_record(out, record));
    }
    out.extend([indent, "},\n"]);
}

/// By the first id in its key, so that a binding and its override go together. An asset's name is hashed instead.
fn section(record: &str) -> usize {
    let key = record.split('"').nth(1).unwrap_or_default();
    let id = key.split('/').find_map(|part| u32::from_str_radix(part.get(..8)?, 16).ok());
    (id.unwrap_or_else(|| hash(key) as u32) >> (u32::BITS - DIVIDERS.len().ilog2())) as usize
}

/// The fields of a record or the records of a table, each with all its lines.
fn entries(block: &str) -> Vec<&str> {
    let depth = indentation(block).len() + INDENT;
    let (mut entries, mut start, mut end) = (Vec::new(), 0, 0);
    for line in block.split_inclusive('\n') {
        end += line.len();
        let indent = indentation(line).len();
        if indent == depth && line.ends_with(",\n") {
            entries.push(&block[start..end]);
            start = end;
        } else if indent < depth {
            start = end;
        }
    }
    entries
}

fn name(field: &str) -> &str {
    field.trim_start().split(':').next().unwrap_or_default()
}

fn indentation(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(' ').len()]
}
