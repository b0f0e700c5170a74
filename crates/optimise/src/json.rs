//! The file's JSON as a tree. `extras` and unknown extensions are set aside as text, so that they come back digit for
//! digit and nothing here can mistake their content for glTF.

use std::collections::HashMap;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

/// The only key of the object that stands in for a text that was set aside.
const PLACEHOLDER: &str = "\0verbatim";

/// The texts that were set aside. Equal texts have equal placeholders.
#[derive(Default)]
pub(crate) struct Verbatim {
    texts: Vec<Box<RawValue>>,
    indices: HashMap<String, usize>,
}

impl Verbatim {
    /// Parses a file, and sets aside its `extras` and the values of the keys in `unknown`.
    pub(crate) fn parse(&mut self, text: &str, unknown: &[String]) -> serde_json::Result<Value> {
        let has_verbatim = text.contains("extras") || unknown.iter().any(|name| text.contains(name));
        match text.trim_ascii_start().as_bytes().first() {
            Some(b'{') if has_verbatim => {
                let mut object = Map::new();
                for (key, value) in serde_json::Deserializer::from_str(text).deserialize_map(RawMembers)? {
                    let is_verbatim = key == "extras" || unknown.contains(&key);
                    let value = if is_verbatim { self.set_aside(value)? } else { self.parse(value.get(), unknown)? };
                    object.insert(key, value);
                }
                Ok(object.into())
            }
            Some(b'[') if has_verbatim => {
                let items: Vec<&RawValue> = serde_json::from_str(text)?;
                items.into_iter().map(|item| self.parse(item.get(), unknown)).collect()
            }
            _ => {
                let mut value = serde_json::from_str(text)?;
                make_whole_numbers_integers(&mut value);
                Ok(value)
            }
        }
    }

    fn set_aside(&mut self, value: &RawValue) -> serde_json::Result<Value> {
        let text = minified(value.get());
        let index = *self.indices.entry(text.clone()).or_insert(self.texts.len());
        if index == self.texts.len() {
            self.texts.push(RawValue::from_string(text)?);
        }
        Ok(json!({ PLACEHOLDER: index }))
    }

    /// The text that a placeholder stands for.
    pub(crate) fn text(&self, placeholder: &Value) -> Option<&RawValue> {
        self.texts.get(index(&placeholder[PLACEHOLDER])?).map(Box::as_ref)
    }

    /// Writes a tree without spaces, with the texts back in their places.
    pub(crate) fn write(&self, root: &Value) -> serde_json::Result<Vec<u8>> {
        serde_json::to_vec(&Restored(root, self))
    }
}

struct RawMembers;

impl<'de> Visitor<'de> for RawMembers {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

struct Restored<'a>(&'a Value, &'a Verbatim);

impl Serialize for Restored<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(value, verbatim) = *self;
        match (verbatim.text(value), value) {
            (Some(text), _) => text.serialize(serializer),
            (_, Value::Array(items)) => serializer.collect_seq(items.iter().map(|item| Restored(item, verbatim))),
            (_, Value::Object(object)) => {
                serializer.collect_map(object.iter().map(|(key, value)| (key, Restored(value, verbatim))))
            }
            _ => value.serialize(serializer),
        }
    }
}

fn minified(text: &str) -> String {
    let mut is_in_string = false;
    let mut is_escaped = false;
    let mut kept = String::with_capacity(text.len());
    for character in text.chars() {
        is_in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        if is_in_string || !character.is_ascii_whitespace() {
            kept.push(character);
        }
    }
    kept
}

/// Turns whole floats into integers. `1.0` is longer than `1`, and some exporters write indices that way.
fn make_whole_numbers_integers(value: &mut Value) {
    match value {
        Value::Number(float) if float.is_f64() => *value = number(float.as_f64().unwrap_or_default()),
        Value::Array(items) => items.iter_mut().for_each(make_whole_numbers_integers),
        Value::Object(object) => object.values_mut().for_each(make_whole_numbers_integers),
        _ => {}
    }
}

/// A number, written without a fraction if it has none.
pub(crate) fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

/// The shortest number that reads back as this `f32`.
pub(crate) fn short_number(value: f32) -> Value {
    number(value.to_string().parse().unwrap_or_default())
}

pub(crate) fn index(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

/// A list's items, or none for any other value.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// An object's members, or none for any other value.
pub(crate) fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// The value at a path such as `extensions/KHR_materials_ior/ior`, or `null`.
pub(crate) fn get<'a>(value: &'a Value, path: &str) -> &'a Value {
    path.split('/').fold(value, |value, key| &value[key])
}

/// Sets the value at a path, and makes the objects on the way.
pub(crate) fn set(value: &mut Value, path: &str, new: impl Into<Value>) {
    let place = path.split('/').fold(value, |value, key| {
        if !value.is_object() {
            *value = json!({});
        }
        &mut value[key]
    });
    *place = new.into();
}

/// Removes the value at a path, and an `extensions` object that this leaves empty.
pub(crate) fn remove(value: &mut Value, path: &str) {
    let Some(object) = value.as_object_mut() else { return };
    let Some((key, rest)) = path.split_once('/') else {
        object.shift_remove(path);
        return;
    };
    if let Some(inner) = object.get_mut(key) {
        remove(inner, rest);
        if key == "extensions" && members(inner).next().is_none() {
            object.shift_remove(key);
        }
    }
}

/// Visits each value at a path in which `*` matches any text, and every item of a list.
pub(crate) fn visit_mut(value: &mut Value, pattern: &str, visit: &mut dyn FnMut(&mut Value)) {
    if pattern.is_empty() {
        return visit(value);
    }
    let (step, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
    match (value, step.split_once('*')) {
        (Value::Array(items), Some(_)) => items.iter_mut().for_each(|item| visit_mut(item, rest, visit)),
        (Value::Object(object), Some((start, end))) => {
            let matching = object.iter_mut().filter(|(key, _)| key.starts_with(start) && key.ends_with(end));
            matching.for_each(|(_, inner)| visit_mut(inner, rest, visit));
        }
        (Value::Object(object), None) => {
            object.get_mut(step).into_iter().for_each(|inner| visit_mut(inner, rest, visit))
        }
        _ => {}
    }
}

/// Visits every extension in the tree, with its name.
pub(crate) fn visit_extensions<'a>(value: &'a Value, visit: &mut dyn FnMut(&'a str, &'a Value)) {
    members(&value["extensions"]).for_each(|(name, extension)| visit(name, extension));
    members(value).map(|member| member.1).chain(items(value)).for_each(|inner| visit_extensions(inner, visit));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn extras_and_unknown_extensions_come_back_digit_for_digit() {
        let text = r#"{"nodes": [{"mesh": 1.0, "extras": {"id": 123456789012345678901234567890, "a b": "\" "},
            "extensions": {"ACME_x": [1e999, 1.0]}}]}"#;
        let mut verbatim = Verbatim::default();
        let root = verbatim.parse(text, &["ACME_x".to_owned()]).unwrap();
        let expected = concat!(
            r#"{"nodes":[{"mesh":1,"extras":{"id":123456789012345678901234567890,"a b":"\" "},"#,
            r#""extensions":{"ACME_x":[1e999,1.0]}}]}"#
        );
        assert_eq!(String::from_utf8(verbatim.write(&root).unwrap()).unwrap(), expected);
    }
}
