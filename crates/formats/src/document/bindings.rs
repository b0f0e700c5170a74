//! A binding names one node, material, image or clip of an asset in a way that survives re-exporting it.
//!
//! It holds only the match keys that were unique when it was made, and matches only where they still are. A binding
//! that matches nothing is an orphan; it is never given to a likely candidate.

use std::collections::HashSet;

use maquette_scene::Asset;
use serde::{Deserialize, Serialize};

use super::identities::{self, MATCH_KEY_KINDS, MatchKeys, hash, match_index, structure};
use super::references::Hex;
use super::values::is_default;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Node,
    Material,
    Image,
    Clip,
}

impl Subject {
    pub(super) const ALL: [Self; 4] = [Self::Node, Self::Material, Self::Image, Self::Clip];

    pub(crate) fn name(self) -> &'static str {
        ["node", "material", "image", "clip"][self as usize]
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Binding {
    #[serde(default, skip_serializing_if = "is_default")]
    name: Option<String>,
    /// The name is only a label, as others in the file had it too.
    #[serde(default, skip_serializing_if = "is_default")]
    name_is_shared: bool,
    index: u32,
    /// The file's names and hierarchy when `index` was right.
    file: Hex,
    #[serde(default, skip_serializing_if = "is_default")]
    id: Option<Hex>,
    #[serde(default, skip_serializing_if = "is_default")]
    path: Option<Hex>,
    #[serde(default, skip_serializing_if = "is_default")]
    content: Option<Hex>,
}

impl Binding {
    pub(crate) fn new(asset: &Asset, subject: Subject, index: u32) -> Self {
        let match_keys =
            match_index(asset, subject).map(|match_index| match_index.unique_keys(index)).unwrap_or_default();
        let [id, path, unique_name, content] = match_keys.map(|key| key.map(Hex));
        let name = identities::name(asset, subject, index as usize).map(str::to_owned);
        let name_is_shared = name.is_some() && unique_name.is_none();
        Self { name, name_is_shared, index, file: Hex(structure(asset, subject)), id, path, content }
    }

    /// Keys to store it under, best first. They depend only on the file, so two branches that bind the same node
    /// agree, and they start with a hash, so that different nodes scatter over the table.
    pub(super) fn keys(&self) -> impl Iterator<Item = String> + '_ {
        let label: String = self
            .name
            .iter()
            .flat_map(|name| name.chars())
            .filter(|&c| c.is_alphanumeric() || c == '_')
            .take(24)
            .collect();
        let hashes = std::iter::successors(Some(identities::mix(self.file.0, self.index.into())), |&last| {
            Some(identities::mix(last, 0))
        });
        hashes.map(move |hash| format!("{:08x}{}{label}", hash >> 32, if label.is_empty() { "" } else { "-" }))
    }

    /// Names the bound item for a message, such as `the node "Chair"`.
    pub(super) fn describe(&self, subject: Subject) -> String {
        let which = self.name.as_ref().map_or_else(|| format!("number {}", self.index), |name| format!("\"{name}\""));
        format!("the {} {which}", subject.name())
    }

    fn match_keys(&self) -> MatchKeys {
        let name = self.name.as_ref().filter(|_| !self.name_is_shared).map(hash);
        [self.id.map(|id| id.0), self.path.map(|path| path.0), name, self.content.map(|content| content.0)]
    }
}

/// The index that each binding now has in `asset`. Each rule is tried on all bindings before the next, weaker one.
pub(super) fn resolve(bindings: &[&Binding], asset: &Asset, subject: Subject) -> Vec<Option<u32>> {
    let version_1 = identities::version_1_structure(asset, subject);
    let by_index = |binding: &&Binding| {
        let is_in_range = (binding.index as usize) < identities::count(asset, subject);
        let is_same_file = binding.file.0 == structure(asset, subject) || Some(binding.file.0) == version_1;
        (is_in_range && is_same_file).then_some(binding.index)
    };
    let mut found: Vec<Option<u32>> = bindings.iter().map(by_index).collect();
    let Some(match_index) = found.contains(&None).then(|| match_index(asset, subject)).flatten() else { return found };
    let mut taken: HashSet<u32> = found.iter().flatten().copied().collect();
    let match_keys: Vec<MatchKeys> = bindings.iter().map(|binding| binding.match_keys()).collect();
    for kind in 0..MATCH_KEY_KINDS {
        for (found, match_keys) in found.iter_mut().zip(&match_keys).filter(|(found, _)| found.is_none()) {
            *found = match_keys[kind].and_then(|key| match_index.owner(kind, key)).filter(|&index| taken.insert(index));
        }
    }
    found
}

/// The bindings that these keys were made for, as far as `asset` is still the file that they were made from.
pub(super) fn recover(keys: &HashSet<String>, asset: &Asset, subject: Subject) -> Vec<(String, Binding)> {
    if keys.is_empty() {
        return Vec::new();
    }
    let all = (0..identities::count(asset, subject) as u32).map(|index| Binding::new(asset, subject, index));
    let with_key = |binding: Binding| {
        let key = binding.keys().next().filter(|key| keys.contains(key))?;
        Some((key, binding))
    };
    all.filter_map(with_key).collect()
}

/// Where node `index` of one version of a file is in another.
pub(crate) fn follow_node(old: &Asset, index: u32, new: &Asset) -> Option<u32> {
    if structure(old, Subject::Node) == structure(new, Subject::Node) {
        return Some(index);
    }
    resolve(&[&Binding::new(old, Subject::Node, index)], new, Subject::Node)[0]
}
