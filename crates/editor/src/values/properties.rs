//! Custom properties. Values are held as text, so that changing one never respells or rounds another.

use std::fmt;
use std::sync::Arc;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// A node's `extras` as names with JSON values, in the file's order.
///
/// ```
/// let mut properties = maquette_editor::Properties::parse(Some(r#"{"mass": 2.50}"#)).unwrap();
/// properties.set("note", "oak");
/// assert_eq!(properties.to_extras().as_deref(), Some(r#"{"mass":2.50,"note":"oak"}"#));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Properties(Vec<(String, String)>);

impl Properties {
    /// Reads a node's `extras`; `None` when it has some that are not a JSON object.
    pub fn parse(extras: Option<&str>) -> Option<Self> {
        serde_json::Deserializer::from_str(extras.unwrap_or("{}")).deserialize_map(InOrder).ok()
    }

    /// The text for a node's `extras`; `None` without any property.
    pub fn to_extras(&self) -> Option<Arc<str>> {
        let entries: Vec<String> = self.iter().map(|(name, json)| format!("{}:{json}", quoted(name))).collect();
        (!entries.is_empty()).then(|| format!("{{{}}}", entries.join(",")).into())
    }

    /// Each name with its value as JSON.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, json)| (name.as_str(), json.as_str()))
    }

    /// Whether a property has this name.
    pub fn contains(&self, name: &str) -> bool {
        self.iter().any(|(known, _)| known == name)
    }

    /// Changes a property in its place, or adds it last. `typed` is read by [`Properties::json_from_typed`].
    pub fn set(&mut self, name: &str, typed: &str) {
        let json = Self::json_from_typed(typed);
        // Of a name that stands twice, readers take the last.
        match self.0.iter_mut().rfind(|(known, _)| known == name) {
            Some((_, value)) => *value = json,
            None => self.0.push((name.to_owned(), json)),
        }
    }

    /// Renames a property in its place, unless `new` is taken.
    pub fn rename(&mut self, old: &str, new: &str) {
        if !self.contains(new) {
            self.0.iter_mut().filter(|(name, _)| name == old).for_each(|(name, _)| new.clone_into(name));
        }
    }

    /// Removes a property, if it is there.
    pub fn remove(&mut self, name: &str) {
        self.0.retain(|(known, _)| known != name);
    }

    /// What a person typed is JSON if it reads as JSON, and otherwise a string.
    pub fn json_from_typed(typed: &str) -> String {
        if is_json(typed) { typed.trim().to_owned() } else { quoted(typed) }
    }

    /// One line that [`Properties::json_from_typed`] reads as the same value. Strings lose their quotes where they can.
    pub fn typed_from_json(json: &str) -> String {
        let plain = serde_json::from_str::<String>(json).ok().filter(|text| !is_json(text) && !text.contains('\n'));
        plain.unwrap_or_else(|| json.lines().map(str::trim).collect::<Vec<_>>().join(" "))
    }
}

fn is_json(text: &str) -> bool {
    serde_json::from_str::<&RawValue>(text).is_ok()
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

struct InOrder;

impl<'de> Visitor<'de> for InOrder {
    type Value = Properties;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Properties, A::Error> {
        let mut entries = Vec::new();
        while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
            entries.push((name, value.get().to_owned()));
        }
        Ok(Properties(entries))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renaming_keeps_the_place_and_never_overwrites() {
        let mut properties = Properties::parse(Some(r#"{"a":1,"b":2}"#)).unwrap();
        properties.rename("a", "b");
        properties.rename("a", "c");
        assert_eq!(properties.to_extras().as_deref(), Some(r#"{"c":1,"b":2}"#));
    }

    #[test]
    fn a_shown_value_reads_back_the_same() {
        for json in [r#""oak""#, r#""12""#, r#""two\nlines""#, r#""""#, "1.10", "[1, 2]"] {
            assert_eq!(Properties::json_from_typed(&Properties::typed_from_json(json)), json);
        }
    }
}
