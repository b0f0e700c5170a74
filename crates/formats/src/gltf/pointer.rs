//! What an animation channel targets. `KHR_animation_pointer` holds the target's index inside a string, such as
//! `"/materials/3/emissiveFactor"`, any character of which may be escaped.

use std::borrow::Cow;

use super::tables::Table;
use crate::json::{self, Json};

/// Where a channel keeps its pointer.
pub(super) const POINTER: &str = "target/extensions/KHR_animation_pointer/pointer";

/// The element and the property that a channel animates.
pub(super) struct ChannelTarget<'a> {
    pub(super) table: Table,
    pub(super) index: u32,
    /// The index as it is written in the channel, for replacing it.
    pub(super) digits: Json<'a>,
    /// The property's path within the element.
    pub(super) property: Cow<'a, str>,
}

impl<'a> ChannelTarget<'a> {
    /// Reads a channel's pointer, or else its node and path.
    pub(super) fn of(channel: Json<'a>) -> Option<Self> {
        Self::of_pointer(channel).or_else(|| {
            let digits = channel.get("target/node");
            let property = channel.get("target/path").string().unwrap_or_default();
            Some(Self { table: Table::Nodes, index: digits.index()?, digits, property })
        })
    }

    /// Returns `None` unless the channel has a pointer into one of the tables.
    pub(super) fn of_pointer(channel: Json<'a>) -> Option<Self> {
        let pointer = channel.get(POINTER).text().strip_prefix('"')?.strip_suffix('"')?;
        let (_, path) = split_at_slash(pointer)?;
        Table::ALL.into_iter().find_map(|table| {
            let rest = table.path().split('/').try_fold(path, |rest, key| {
                split_at_slash(rest).filter(|(step, _)| json::unescaped(step) == key).map(|(_, rest)| rest)
            })?;
            let (digits, property) = split_at_slash(rest)?;
            let digits = Json::new(digits);
            Some(Self { table, index: digits.index()?, digits, property: json::unescaped(property) })
        })
    }

    /// Whether the property is defined in `element`: it is present, or it has a default and its parent is present.
    pub(super) fn is_defined_in(&self, element: Json<'_>) -> bool {
        const WITHOUT_DEFAULT: [&str; 4] = ["aspectRatio", "attenuationDistance", "range", "zfar"];
        if self.property.starts_with("weights") {
            return self.table != Table::Nodes || element.get("mesh").exists();
        }
        let (parent, key) = self.property.rsplit_once('/').unwrap_or(("", &self.property));
        let parent = parent.split_terminator('/').fold(element, child);
        let has_default = !WITHOUT_DEFAULT.contains(&key) && !self.property.split('/').any(|step| step == "extras");
        child(parent, key).exists() || (has_default && parent.exists())
    }
}

/// Follows one step of a JSON pointer (RFC 6901).
fn child<'a>(parent: Json<'a>, step: &str) -> Json<'a> {
    let key = step.replace("~1", "/").replace("~0", "~");
    let member = parent.members().filter(|member| member.0 == key).last().map(|member| member.1);
    member.or_else(|| parent.items().nth(step.parse().ok()?)).unwrap_or_default()
}

/// Splits the inside of a JSON string at its first slash, however that is spelled.
fn split_at_slash(text: &str) -> Option<(&str, &str)> {
    text.char_indices().find_map(|(at, _)| {
        let after = ["/", "\\/", "\\u002f", "\\u002F"].iter().find_map(|slash| text[at..].strip_prefix(slash))?;
        Some((&text[..at], after))
    })
}
