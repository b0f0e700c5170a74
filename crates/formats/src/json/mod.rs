//! JSON as slices of its own text.
//!
//! No tree is built: a value is read by scanning its slice, and changed by splicing text. That keeps every byte that
//! nobody touched, and costs no memory for the hundreds of thousands of values that nobody asks for.
//! The text has passed [`check`], but nothing here panics on any other.

mod repair;
mod scan;
mod splice;

use std::borrow::Cow;
use std::ops::Range;

use serde::de::IgnoredAny;

use crate::error::{Fallible, invalid};
pub(crate) use repair::{Repaired, repair};
use scan::Values;
pub(crate) use splice::{list, number, numbers, object, put, remove, replace_ranges, set, string};

/// Validates the syntax. `offset` is where the text starts in its file.
pub(crate) fn check(text: &str, offset: usize) -> Fallible<()> {
    serde_json::from_str::<IgnoredAny>(text).map(drop).map_err(|error| {
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let verdict = if error.is_eof() { "the JSON is cut short" } else { "the JSON is not valid" };
        invalid(format!("byte {}", offset + line_start + error.column()), format!("{verdict} ({error})"))
    })
}

/// One value. A missing one is empty, so lookups chain without unwrapping.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self(text.trim_ascii())
    }

    pub(crate) fn text(self) -> &'a str {
        self.0
    }

    /// Whether the value is neither missing nor `null`.
    pub(crate) fn exists(self) -> bool {
        !self.0.is_empty() && self.0 != "null"
    }

    pub(crate) fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    /// The value at a path of keys such as `extensions/KHR_lights_punctual/light`. Of repeated keys the last counts.
    pub(crate) fn get(self, path: &str) -> Self {
        let member = |object: Self, key: &str| object.members().filter(|member| member.0 == key).last();
        path.split('/').fold(self, |object, key| member(object, key).map_or_else(Self::default, |member| member.1))
    }

    /// An object's keys, unescaped, and values.
    pub(crate) fn members(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        self.raw_members().map(|(key, value)| (unescaped(key), value))
    }

    /// An object's keys as written between their quotes, for writing them again, and values.
    pub(crate) fn raw_members(self) -> impl Iterator<Item = (&'a str, Self)> {
        let mut values = Values { rest: self.0.strip_prefix('{').unwrap_or_default() };
        std::iter::from_fn(move || Some((values.next_key()?, values.next()?)))
    }

    /// Like [`Json::members`], with the first `max_items` items of each value that is a list.
    pub(crate) fn members_with_items(self, max_items: usize) -> impl Iterator<Item = (Cow<'a, str>, Self, Vec<Self>)> {
        let mut values = Values { rest: self.0.strip_prefix('{').unwrap_or_default() };
        std::iter::from_fn(move || {
            let key = unescaped(values.next_key()?);
            let (value, items) = values.next_with_items(max_items)?;
            Some((key, value, items))
        })
    }

    pub(crate) fn items(self) -> impl Iterator<Item = Self> + Clone + use<'a> {
        Values { rest: self.0.strip_prefix('[').unwrap_or_default() }
    }

    pub(crate) fn number(self) -> Option<f64> {
        self.0.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// A list of exactly `N` finite numbers.
    pub(crate) fn numbers<const N: usize>(self) -> Option<[f64; N]> {
        let mut numbers = [0.0; N];
        let mut items = self.items();
        for number in &mut numbers {
            *number = items.next()?.number()?;
        }
        items.next().is_none().then_some(numbers)
    }

    /// A whole number that is not negative. The digits of an index within an animation pointer may be escaped.
    pub(crate) fn whole(self) -> Option<usize> {
        let spelled_oddly = || self.number().filter(|number| *number >= 0.0 && number.fract() == 0.0);
        let escaped = || unescaped(self.0).parse().ok();
        self.0.parse().ok().or_else(|| spelled_oddly().map(|number| number as usize)).or_else(escaped)
    }

    pub(crate) fn index(self) -> Option<u32> {
        self.whole().and_then(|whole| whole.try_into().ok())
    }

    pub(crate) fn is_true(self) -> bool {
        self.0 == "true"
    }

    pub(crate) fn string(self) -> Option<Cow<'a, str>> {
        Some(unescaped(self.0.strip_prefix('"')?.strip_suffix('"')?))
    }

    /// Whether lists and objects nest more than `limit` deep in this value.
    pub(crate) fn is_deeper_than(self, limit: usize) -> bool {
        let mut inner = self.items().chain(self.raw_members().map(|member| member.1));
        self.0.starts_with(['[', '{']) && (limit == 0 || inner.any(|value| value.is_deeper_than(limit - 1)))
    }

    /// Whether `inner` is a slice of this value's text.
    pub(crate) fn contains(self, inner: Json<'_>) -> bool {
        self.0.as_bytes().as_ptr_range().contains(&inner.0.as_ptr())
    }

    /// Where this value lies in `text`, which it must be a slice of.
    pub(crate) fn range_in(self, text: &str) -> Range<usize> {
        let start = self.0.as_ptr().addr() - text.as_ptr().addr();
        start..start + self.0.len()
    }

    /// The path from here to a value inside, such as `.primitives[0].indices`.
    pub(crate) fn path_to(self, inner: Json<'_>) -> String {
        let holds = |value: Self| value.contains(inner);
        let mut path = String::new();
        let mut here = self;
        loop {
            let member = here.members().find(|member| holds(member.1)).map(|(key, value)| (format!(".{key}"), value));
            let item = || here.items().zip(0..).find(|item| holds(item.0)).map(|(item, at)| (format!("[{at}]"), item));
            let Some((step, value)) = member.or_else(item) else { return path };
            path += &step;
            here = value;
        }
    }
}

/// What the text between a string's quotes stands for.
#[inline]
pub(crate) fn unescaped(inner: &str) -> Cow<'_, str> {
    if !inner.bytes().any(|byte| byte == b'\\') {
        return Cow::Borrowed(inner);
    }
    serde_json::from_str(&format!("\"{inner}\"")).map_or(Cow::Borrowed(inner), Cow::Owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_found_past_strings_that_look_like_structure() {
        let root = Json::new(r#" {"a": "}\"],", "b" : {"c": [1, 2.0, {"d": "\u00e9"}]}} "#);
        let items: Vec<_> = root.get("b/c").items().collect();
        assert_eq!(root.get("a").string().unwrap(), "}\"],");
        assert_eq!((items[1].index(), items[2].get("d").string().unwrap().as_ref()), (Some(2), "é"));
        assert_eq!(root.path_to(items[2].get("d")), ".b.c[2].d");
        assert!(!root.get("b/x/y").exists());
    }
}
