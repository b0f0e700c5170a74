//! A document's text. Nothing in it is ever dropped: an unknown field or a repeated key is an error with its place.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};

use super::records::Document;
use crate::error::{Fallible, invalid, refused};

fn dialect() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

pub(crate) fn parse(text: &str) -> Fallible<Document> {
    let mut document: Document = dialect().from_str(text).map_err(|error| {
        let is_marker = |line: &str| ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker));
        match text.lines().position(is_marker) {
            Some(line) => {
                invalid(format!("line {}", line + 1), "it holds merge conflict markers; resolve the conflict first")
            }
            None => invalid(format!("line {}, column {}", error.span.start.line, error.span.start.col), error.code),
        }
    })?;
    document.decode_copies()?;
    Ok(document)
}

pub(crate) fn print(mut document: Document) -> Fallible<String> {
    document.encode_copies();
    let text = dialect().to_string_pretty(&document, PrettyConfig::new().new_line("\n"));
    Ok(text.map_err(refused)? + "\n")
}

/// Reads a map, refusing a key that comes twice, as it may after a conflict was resolved by keeping both sides.
pub(super) fn unique_keys<'de, D, K, V>(deserializer: D) -> Result<BTreeMap<K, V>, D::Error>
where
    D: Deserializer<'de>,
    K: Deserialize<'de> + Ord + fmt::Display,
    V: Deserialize<'de>,
{
    struct UniqueKeys<K, V>(PhantomData<(K, V)>);

    impl<'de, K: Deserialize<'de> + Ord + fmt::Display, V: Deserialize<'de>> Visitor<'de> for UniqueKeys<K, V> {
        type Value = BTreeMap<K, V>;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a map")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
            let mut map = BTreeMap::new();
            while let Some(key) = access.next_key()? {
                if map.contains_key(&key) {
                    return Err(de::Error::custom(format!("\"{key}\" has two records; join them into one")));
                }
                map.insert(key, access.next_value()?);
            }
            Ok(map)
        }
    }

    deserializer.deserialize_map(UniqueKeys(PhantomData))
}
