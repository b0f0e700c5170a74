//! Changes one value in JSON text and leaves every other byte, white space included.

use std::fmt::{Display, Write};
use std::ops::Range;

use super::Json;

/// The text with each range replaced. `ranges` are in order and do not overlap.
pub(crate) fn replace_ranges(text: &str, ranges: impl IntoIterator<Item = (Range<usize>, impl Display)>) -> String {
    let mut result = String::with_capacity(text.len().min(1 << 12) + 16);
    let mut done = 0;
    for (range, replacement) in ranges {
        let _ = write!(result, "{}{replacement}", &text[done..range.start]);
        done = range.end;
    }
    result + &text[done..]
}

/// Sets the value at a path of keys, making the objects on the way.
pub(crate) fn set(text: &str, path: &str, value: impl Display) -> String {
    let object = Json::new(text);
    if !object.is_object() {
        return set("{}", path, value);
    }
    let (key, rest) = path.split_once('/').map_or((path, None), |(key, rest)| (key, Some(rest)));
    let old = object.get(key);
    let value = value.to_string();
    let value = rest.map(|rest| set(old.text(), rest, value.as_str())).unwrap_or(value);
    if !old.text().is_empty() {
        return replace_ranges(text, [(old.range_in(text), value)]);
    }
    let open = object.range_in(text).start + 1;
    let (at, member) = match object.members().last() {
        Some((_, last)) => {
            let indent = &text[open..text.len() - text[open..].trim_ascii_start().len()];
            let gap = if indent.is_empty() { "" } else { " " };
            (last.range_in(text).end, format!(",{indent}\"{key}\":{gap}{value}"))
        }
        None => (open, format!("\"{key}\":{value}")),
    };
    replace_ranges(text, [(at..at, member)])
}

/// Removes the value at a path of keys, and the objects on the way that this leaves empty.
pub(crate) fn remove(text: &str, path: &str) -> String {
    let object = Json::new(text);
    if object.get(path).text().is_empty() {
        return text.to_owned();
    }
    let Some((key, rest)) = path.split_once('/') else { return remove_member(text, path) };
    let inner = remove(object.get(key).text(), rest);
    if Json::new(&inner).members().next().is_some() { set(text, key, inner) } else { remove_member(text, key) }
}

fn remove_member(text: &str, key: &str) -> String {
    let object = Json::new(text);
    let mut cuts = Vec::new();
    let mut start = object.range_in(text).start + 1;
    let mut any_kept = false;
    for (name, value) in object.members() {
        let end = value.range_in(text).end;
        if name == key {
            cuts.push((start..end, ""));
        } else if !std::mem::replace(&mut any_kept, true) && !cuts.is_empty() {
            let comma = start + text[start..].find(',').unwrap_or(0);
            cuts.push((start..comma + 1, ""));
        }
        start = end;
    }
    replace_ranges(text, cuts)
}

/// Sets a value, or with `None` removes it.
pub(crate) fn put(text: &str, path: &str, value: Option<impl Display>) -> String {
    value.map_or_else(|| remove(text, path), |value| set(text, path, value))
}

pub(crate) fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// The shortest text that reads back exactly, and never `-0`. JSON has no NaN or infinity, so those become zero and the
/// largest number that viewers can hold.
pub(crate) fn number(value: f64) -> String {
    if !value.is_finite() {
        return number(if value.is_nan() { 0.0 } else { f64::from(f32::MAX).copysign(value) });
    }
    if value == 0.0 || (1e-5..1e15).contains(&value.abs()) { (value + 0.0).to_string() } else { format!("{value:e}") }
}

pub(crate) fn numbers(values: &[f64]) -> String {
    list(values.iter().map(|&value| number(value)))
}

pub(crate) fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    format!("[{}]", joined(items))
}

pub(crate) fn object<'a>(members: impl IntoIterator<Item = (&'a str, impl Display)>) -> String {
    format!("{{{}}}", joined(members.into_iter().map(|(key, value)| format!("\"{key}\":{value}"))))
}

fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut text = String::new();
    for item in items {
        let _ = write!(text, "{}{item}", if text.is_empty() { "" } else { "," });
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn setting_keeps_the_layout() {
        assert_eq!(set("{\n  \"a\": 1.50\n}", "b/c", 2), "{\n  \"a\": 1.50,\n  \"b\": {\"c\":2}\n}");
        assert_eq!(set(r#"{"a": null, "b": 1}"#, "a/c", 2), r#"{"a": {"c":2}, "b": 1}"#);
    }

    #[test]
    fn removing_leaves_valid_text_wherever_the_member_was() {
        let text = r#"{"a":1 , "b":{"c":2},"a":3,"d":4}"#;
        assert_eq!(remove(text, "a"), r#"{ "b":{"c":2},"d":4}"#);
        assert_eq!(remove(text, "b/c"), r#"{"a":1,"a":3,"d":4}"#);
        assert_eq!(remove(text, "d"), r#"{"a":1 , "b":{"c":2},"a":3}"#);
        assert_eq!(remove(r#"{"a":1}"#, "a"), "{}");
    }
}
