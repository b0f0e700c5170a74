//! Names for new nodes, numbered as in Blender (`Chair.001`) so that scripts can tell them apart.

use std::collections::HashMap;
use std::sync::Arc;

use maquette_scene::Scene;

/// The highest number in use for each stem of interest; the bare stem counts as 0.
pub(crate) struct UniqueNames(HashMap<String, Option<u64>>);

impl UniqueNames {
    /// Reads the scene's names once, however many are then asked for.
    pub(crate) fn for_stems<'a>(scene: &Scene, wanted: impl IntoIterator<Item = &'a str>) -> Self {
        let mut names = Self(wanted.into_iter().map(|name| (split(name).0.to_owned(), None)).collect());
        if !names.0.is_empty() {
            let alike = scene.nodes_named_like(names.0.keys().map(String::as_str));
            alike.into_iter().filter_map(|id| scene[id].name()).for_each(|name| names.note(name));
        }
        names
    }

    pub(crate) fn note(&mut self, name: &str) {
        let (stem, number) = split(name);
        if let Some(highest) = self.0.get_mut(stem) {
            *highest = (*highest).max(Some(number));
        }
    }

    pub(crate) fn unused(&mut self, wanted: &str) -> Arc<str> {
        let (stem, number) = split(wanted);
        let highest = self.0.entry(stem.to_owned()).or_default();
        let next = highest.map_or(number, |highest| highest + 1);
        match highest.replace(next) {
            None => wanted.into(),
            Some(_) => format!("{stem}.{next:03}").into(),
        }
    }
}

pub(crate) fn unused_name(scene: &Scene, wanted: &str) -> Arc<str> {
    UniqueNames::for_stems(scene, [wanted]).unused(wanted)
}

fn split(name: &str) -> (&str, u64) {
    let is_number =
        |digits: &str| (3..=9).contains(&digits.len()) && digits.bytes().all(|digit| digit.is_ascii_digit());
    let numbered = name.rsplit_once('.').filter(|(_, digits)| is_number(digits));
    numbered.map_or((name, 0), |(stem, digits)| (stem, digits.parse().unwrap_or(0)))
}
