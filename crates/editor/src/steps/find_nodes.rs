//! The nodes that the words of a `select` step stand for.

use foldhash::HashMap;
use maquette_scene::{NodeId, NodeSource, PersistentId, Scene};
use wildmatch::WildMatchPattern;

use crate::refusal::{Outcome, Refusal};

/// A name pattern. Only `*` is special, since `?` and brackets are common in names. No name holds a NUL.
type Pattern = WildMatchPattern<'*', '\0'>;

/// Each word is `@N` for node N of the first asset, a unique name, `id:ID`, or a pattern with `*`, tried in that order.
pub(super) fn find_nodes(scene: &Scene, words: &[String]) -> Outcome<Vec<NodeId>> {
    let index_of = |word: &str| word.strip_prefix('@')?.parse::<u32>().ok();
    let persistent_id_of = |word: &str| PersistentId::parse(word.strip_prefix("id:")?);
    let names = words.iter().filter(|word| index_of(word).is_none());
    let mut by_name: HashMap<&str, Vec<NodeId>> = names.map(|name| (name.as_str(), Vec::new())).collect();
    let mut by_id: HashMap<PersistentId, Option<NodeId>> =
        words.iter().filter_map(|word| Some((persistent_id_of(word)?, None))).collect();
    if !by_name.is_empty() {
        for id in scene.walk() {
            if let Some(ids) = scene[id].name().and_then(|name| by_name.get_mut(name)) {
                ids.push(id);
            }
            if !by_id.is_empty() {
                by_id.entry(scene.persistent_id(id)).and_modify(|found| *found = Some(id));
            }
        }
    }
    let first_asset = scene.primary().or_else(|| scene.placements().next().map(|(id, _)| id));
    let mut found = Vec::new();
    for word in words {
        let missing = || Refusal::new(format!("the shown scene has no node {word}"));
        let named = by_name.get(word.as_str()).map_or(&[][..], Vec::as_slice);
        match (index_of(word), named, persistent_id_of(word)) {
            (Some(index), ..) => {
                let node = first_asset.and_then(|placement| scene.placed_node(placement, index));
                found.push(node.filter(|&id| scene.is_shown(id)).ok_or_else(missing)?);
            }
            (None, &[id], _) => found.push(id),
            // A placed piece often has the name of its own mesh.
            (None, [model, parts @ ..], _) if is_model_of(scene, *model, parts) => found.push(*model),
            (None, [], Some(id)) => found.push(by_id[&id].ok_or_else(missing)?),
            (None, [], None) if word.contains('*') => found.extend(matching(scene, word)?),
            (None, [], None) => return Err(Refusal::new(format!("no node is named \"{word}\""))),
            (None, several, _) => {
                let count = several.len();
                return Err(Refusal::new(format!("{count} nodes are named \"{word}\"; use @N or id:ID for one")));
            }
        }
    }
    Ok(found)
}

fn is_model_of(scene: &Scene, model: NodeId, parts: &[NodeId]) -> bool {
    let is_inside = |&part: &NodeId| scene.ancestors(part).any(|above| above == model);
    matches!(scene[model].origin, NodeSource::Wrapper(_)) && parts.iter().all(is_inside)
}

/// The nodes whose names match `pattern`, in the outliner's order.
fn matching(scene: &Scene, pattern: &str) -> Outcome<Vec<NodeId>> {
    let compiled = Pattern::new(pattern);
    let nodes: Vec<NodeId> = scene.walk().filter(|&id| compiled.matches(scene[id].name().unwrap_or(""))).collect();
    if nodes.is_empty() { Err(Refusal::new(format!("no node's name matches \"{pattern}\""))) } else { Ok(nodes) }
}
