//! One pass over a glTF file's JSON that repairs what exporters get wrong, before a strict parser judges the rest.
//!
//! The same pass bounds the nesting and lists the extensions that really occur, declared or not.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use serde::de::IgnoredAny;

use super::scan::{string_end, word_end};
use super::{replace_ranges, unescaped};
use crate::error::{Fallible, invalid};
use crate::limits;

#[derive(Default)]
pub(crate) struct Repaired {
    /// The repaired text, or `None` if it needed no repair.
    pub(crate) text: Option<String>,
    /// Each fault's byte offset and description.
    pub(crate) faults: Vec<(usize, &'static str)>,
    /// Whether `NaN` or `Infinity` became `null`.
    pub(crate) had_non_numbers: bool,
    pub(crate) extensions: BTreeSet<String>,
}

const NOT_A_NUMBER: &str = "NaN and Infinity are not JSON";

/// Repairs the faults that exporters commonly make. `offset` is where the text starts in its file.
pub(crate) fn repair(text: &str, offset: usize) -> Fallible<Repaired> {
    let mut pass = Pass { text, ..Pass::default() };
    pass.run().map_err(|at| {
        invalid(
            format!("byte {}", offset + at),
            format!("the JSON is nested more than {} deep", limits::MAX_JSON_DEPTH),
        )
    })?;
    let Pass { changes, extensions, .. } = pass;
    let extensions = extensions.into_iter().map(Cow::into_owned).collect();
    let faults: Vec<_> =
        changes.iter().filter_map(|change| Some((offset + change.range.start, change.fault?))).collect();
    let had_non_numbers = faults.iter().any(|fault| fault.1 == NOT_A_NUMBER);
    let changes = changes.into_iter().map(|change| (change.range, change.replacement));
    let text = (changes.len() > 0).then(|| replace_ranges(text, changes));
    Ok(Repaired { text, faults, had_non_numbers, extensions })
}

struct JsonRepair {
    range: Range<usize>,
    replacement: String,
    fault: Option<&'static str>,
}

/// The innermost open list or object.
#[derive(Default)]
struct NestingLevel<'a> {
    /// The key of the present value. A list's items go by the list's own key.
    key: Cow<'a, str>,
    key_start: usize,
    /// The container is the value of an `extensions` key.
    is_extensions: bool,
    is_object: bool,
    /// Inside `extras` or an extension that is not from Khronos, where keys may mean anything.
    is_foreign: bool,
    is_extras: bool,
    has_value: bool,
}

#[derive(Default)]
struct Pass<'a> {
    text: &'a str,
    level: NestingLevel<'a>,
    outer: Vec<NestingLevel<'a>>,
    expects_key: bool,
    /// The comma since the last value that stays.
    comma: Option<usize>,
    changes: Vec<JsonRepair>,
    extensions: BTreeSet<Cow<'a, str>>,
}

impl<'a> Pass<'a> {
    /// Fails with the position at which the nesting gets too deep.
    fn run(&mut self) -> Result<(), usize> {
        let bytes = self.text.as_bytes();
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let mut end = at + 1;
            match byte {
                b'"' => {
                    end = string_end(bytes, at);
                    self.string(at..end);
                }
                b'{' | b'[' if self.outer.len() == limits::MAX_JSON_DEPTH => return Err(at),
                b'{' | b'[' => self.open(byte == b'{'),
                b'}' | b']' => self.close(),
                b',' => self.separate(at),
                0..=b' ' | b':' => {}
                _ => {
                    end = word_end(bytes, at);
                    self.word(at..end);
                }
            }
            at = end;
        }
        Ok(())
    }

    fn open(&mut self, is_object: bool) {
        self.saw_value();
        let key = self.level.key.clone();
        let is_extras = self.level.is_extras || key == "extras";
        let is_unknown_extension = self.level.is_extensions && !crate::gltf::is_known_extension(&key);
        let is_foreign = self.level.is_foreign || is_extras || is_unknown_extension;
        let is_extensions = key == "extensions";
        let inner =
            NestingLevel { key, key_start: 0, is_extensions, is_object, is_foreign, is_extras, has_value: false };
        self.outer.push(std::mem::replace(&mut self.level, inner));
        self.expects_key = is_object;
    }

    fn close(&mut self) {
        if let Some(comma) = self.comma.take() {
            self.change(comma..comma + 1, "", Some("a comma follows the last value"));
        }
        self.level = self.outer.pop().unwrap_or_default();
        self.expects_key = false;
    }

    fn separate(&mut self, at: usize) {
        let follows_dropped = self.changes.last().is_some_and(|last| {
            last.replacement.is_empty() && self.text[last.range.end..at].trim_ascii_start().is_empty()
        });
        if follows_dropped && !self.level.has_value {
            self.change(at..at + 1, "", None);
        } else {
            self.comma = Some(at);
        }
        self.expects_key = self.level.is_object;
    }

    fn saw_value(&mut self) {
        self.level.has_value = true;
        self.comma = None;
    }

    fn string(&mut self, range: Range<usize>) {
        if !std::mem::take(&mut self.expects_key) {
            self.escape(range);
            return self.saw_value();
        }
        let key = self.text.get(range.start + 1..range.end - 1).unwrap_or_default();
        self.level.key = unescaped(key);
        self.level.key_start = range.start;
        if self.level.is_extensions && !self.level.is_extras {
            self.extensions.insert(self.level.key.clone());
        }
    }

    /// A string that was written without escaping it, such as a Windows path, is taken literally.
    fn escape(&mut self, range: Range<usize>) {
        let quoted = self.text.get(range.clone()).unwrap_or_default();
        let is_plain = !quoted.bytes().fold(false, |any, byte| any | (byte < b' ') | (byte == b'\\'));
        if is_plain || quoted.contains('\n') || serde_json::from_str::<IgnoredAny>(quoted).is_ok() {
            return;
        }
        if let Some(inner) = quoted[1..].strip_suffix('"') {
            self.change(
                range,
                &super::string(inner),
                Some("a string's backslashes or control characters are not escaped"),
            );
        }
    }

    fn word(&mut self, range: Range<usize>) {
        let word = self.text.get(range.clone()).unwrap_or_default();
        let level = &self.level;
        if word == "null" && level.is_object && !level.is_foreign && is_list_key(&level.key) {
            let start = self.comma.take().unwrap_or(level.key_start);
            return self.change(start..range.end, "", Some("a list is written as null"));
        }
        self.saw_value();
        if is_non_number(word) {
            self.change(range, "null", Some(NOT_A_NUMBER));
        }
    }

    fn change(&mut self, range: Range<usize>, replacement: &str, fault: Option<&'static str>) {
        // Only broken text gives overlaps, and the strict parser will turn it down.
        if self.changes.last().is_none_or(|last| last.range.end <= range.start) {
            self.changes.push(JsonRepair { range, replacement: replacement.to_owned(), fault });
        }
    }
}

/// Whether a word is NaN or infinity, as JavaScript, Python and C print them.
fn is_non_number(word: &str) -> bool {
    let word = word.strip_prefix(['-', '+']).unwrap_or(word);
    matches!(word, "NaN" | "nan" | "nan(ind)" | "Infinity" | "inf")
}

#[rustfmt::skip]
fn is_list_key(key: &str) -> bool {
    matches!(key,
        "accessors" | "animations" | "buffers" | "bufferViews" | "cameras" | "children" | "extensionsRequired"
        | "extensionsUsed" | "images" | "lights" | "materials" | "matrix" | "meshes" | "nodes" | "rotation" | "samplers"
        | "scale" | "scenes" | "skins" | "targets" | "textures" | "translation" | "variants" | "weights")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn repaired(text: &str) -> String {
        repair(text, 0).unwrap().text.unwrap()
    }

    #[test]
    fn null_lists_go_wherever_they_stand() {
        assert_eq!(repaired(r#"{"skins":null,"images":null,"a":1,"meshes":null}"#), r#"{"a":1}"#);
        assert_eq!(repaired(r#"{"a":{"children":null},"skins":null,"b":2}"#), r#"{"a":{},"b":2}"#);
    }

    #[test]
    fn valid_numbers_and_the_content_of_extras_stay() {
        let text = r#"{"mesh":1.0,"scale":[1.0],"children":[2.0,],"extras":{"mesh":1.0,"skins":null,"x":NaN}}"#;
        let mended = r#"{"mesh":1.0,"scale":[1.0],"children":[2.0],"extras":{"mesh":1.0,"skins":null,"x":null}}"#;
        assert_eq!(repaired(text), mended);
    }
}
