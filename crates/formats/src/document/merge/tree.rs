//! A printed document as a tree of named fields. Merging works on this, so it covers every kind of record.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::iter::Peekable;
use std::str::Lines;

/// The fields that hold sets, which merge item by item. Any other list is one value.
const SETS: [&str; 4] = ["without", "fixes", "scenes", "erased"];

/// A record's fields, by the key's text, with its quotes if it has any.
pub(super) type PrintedFields = BTreeMap<String, PrintedValue>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum PrintedValue {
    /// RON text that merges as a whole.
    Leaf(String),
    Block(Brackets, PrintedFields),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Brackets {
    Record,
    Table,
    /// Its items are its keys.
    Set,
}

impl PrintedValue {
    /// `text` is as RON's pretty printer lays it out, one field a line.
    pub(super) fn parse(text: &str) -> Self {
        let mut lines = text.lines().peekable();
        lines.next();
        Self::Block(Brackets::Record, parse_fields(&mut lines))
    }

    pub(super) fn fields(&self) -> &PrintedFields {
        static NONE: PrintedFields = PrintedFields::new();
        match self {
            Self::Block(_, fields) => fields,
            Self::Leaf(_) => &NONE,
        }
    }

    /// The value that these keys lead to.
    pub(super) fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |value, &key| value.fields().get(key))
    }

    /// The entries of the block at `path`, if there is one.
    pub(super) fn entries(&self, path: &[&str]) -> impl Iterator<Item = (&String, &Self)> + use<'_> {
        self.at(path).into_iter().flat_map(Self::fields)
    }

    /// Sets or removes the value at `path`. Blocks that are missing on the way become tables.
    pub(super) fn set(&mut self, path: &[&str], value: Option<Self>) {
        let (Self::Block(_, fields), Some((&key, rest))) = (self, path.split_first()) else { return };
        match value {
            None if rest.is_empty() => drop(fields.remove(key)),
            None => fields.get_mut(key).into_iter().for_each(|below| below.set(rest, None)),
            Some(value) if rest.is_empty() => drop(fields.insert(key.to_owned(), value)),
            Some(value) => {
                let table = || Self::Block(Brackets::Table, PrintedFields::new());
                fields.entry(key.to_owned()).or_insert_with(table).set(rest, Some(value));
            }
        }
    }

    /// The text of a string value.
    pub(super) fn as_string(&self) -> Option<String> {
        match self {
            Self::Leaf(text) => unquote(text),
            Self::Block(..) => None,
        }
    }
}

pub(super) fn unquote(literal: &str) -> Option<String> {
    ron::from_str(literal).ok()
}

pub(super) fn quote(text: &str) -> String {
    ron::to_string(text).unwrap_or_default()
}

impl Display for PrintedValue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (brackets, fields) = match self {
            Self::Leaf(text) => return formatter.write_str(text),
            Self::Block(brackets, fields) => (*brackets, fields),
        };
        let [open, close] = match brackets {
            Brackets::Record => ["(", ")"],
            Brackets::Table => ["{", "}"],
            Brackets::Set => ["[", "]"],
        };
        formatter.write_str(open)?;
        for (position, (key, value)) in fields.iter().enumerate() {
            let separator = if position == 0 { "" } else { ", " };
            match brackets {
                Brackets::Set => write!(formatter, "{separator}{key}")?,
                _ => write!(formatter, "{separator}{key}: {value}")?,
            }
        }
        formatter.write_str(close)
    }
}

/// Reads up to and including the line that closes the block.
fn parse_fields(lines: &mut Peekable<Lines<'_>>) -> PrintedFields {
    let mut fields = PrintedFields::new();
    while let Some((key, rest)) = lines.next().and_then(split_key) {
        let value = match rest {
            "(" => PrintedValue::Block(Brackets::Record, parse_fields(lines)),
            "{" => PrintedValue::Block(Brackets::Table, parse_fields(lines)),
            "()," => PrintedValue::Block(Brackets::Record, PrintedFields::new()),
            "{}," => PrintedValue::Block(Brackets::Table, PrintedFields::new()),
            "[" if SETS.contains(&key) => PrintedValue::Block(Brackets::Set, parse_set(lines)),
            _ => PrintedValue::Leaf(parse_leaf(rest, lines)),
        };
        fields.insert(key.to_owned(), value);
    }
    fields
}

/// `None` for a line that closes a block.
fn split_key(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    let key_end = if line.starts_with('"') { literals(line).next()?.len() } else { line.find(": ")? };
    Some((&line[..key_end], line[key_end..].strip_prefix(": ")?))
}

fn parse_set(lines: &mut Peekable<Lines<'_>>) -> PrintedFields {
    let items = lines.map(|line| line.trim().trim_end_matches(',')).take_while(|&item| item != "]");
    items.map(|item| (item.to_owned(), PrintedValue::Leaf(item.to_owned()))).collect()
}

/// A value that starts with `first` and may go on over more lines, which are indented further or close it.
fn parse_leaf(first: &str, lines: &mut Peekable<Lines<'_>>) -> String {
    let mut text = first.to_owned();
    if !first.ends_with(',') {
        let indentation = |line: &str| line.len() - line.trim_start().len();
        let inner = lines.peek().map_or(0, |line| indentation(line));
        for line in lines {
            text.push_str(line.trim_start());
            if indentation(line) < inner && line.ends_with(',') {
                break;
            }
        }
    }
    text.pop();
    text
}

/// Each string literal in `text`, with its quotes.
pub(super) fn literals(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let rest = &text[text.find('"')?..];
        let mut end = 1;
        loop {
            match rest.as_bytes().get(end)? {
                b'"' => break,
                b'\\' => end += 2,
                _ => end += 1,
            }
        }
        text = &rest[end + 1..];
        Some(&rest[..=end])
    })
}
