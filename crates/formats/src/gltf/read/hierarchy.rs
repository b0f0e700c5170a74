//! Makes a forest of the nodes' child lists and the scenes' root lists, which real files let disagree.

use std::ops::Range;

use maquette_scene::{AssetNode, FileScene};

use super::Reader;
use crate::ProblemKind;
use crate::error::{Fallible, invalid};
use crate::gltf::tables::Table;
use crate::json::Json;

/// Sets each node's parent, and returns the scenes and the one to show. Links that had to go are added to
/// `dropped_links`.
pub(super) fn link(
    reader: &Reader<'_>,
    nodes: &mut [AssetNode],
    dropped_links: &mut Vec<(u32, u32)>,
) -> Fallible<(Vec<FileScene>, u32)> {
    set_parents(nodes, dropped_links);
    let spans = spans(nodes);
    let is_within = |inner: u32, outer: u32| spans[outer as usize].contains(&spans[inner as usize].start);
    let looped = dropped_links.iter().find(|&&(parent, child)| is_within(parent, child)).map(|link| link.1 as usize);
    if let Some(index) = spans.iter().position(Range::is_empty).map(|below| on_cycle(nodes, below)).or(looped) {
        return Err(invalid(Table::Nodes.at(index), "the node is its own ancestor: the hierarchy has a cycle"));
    }
    for &(_, child) in dropped_links.iter() {
        let message = "it is listed as a child more than once, and only the first counts";
        reader.problems.note(ProblemKind::Hierarchy, Table::Nodes.at(child as usize), message);
    }
    let scene = |&text: &Json<'_>| FileScene {
        name: super::name(text),
        roots: text.get("nodes").items().filter_map(Json::index).collect(),
    };
    let mut scenes: Vec<FileScene> = reader.outline[Table::Scenes].iter().map(scene).collect();
    let shown = default_scene(reader, scenes.len());
    free_roots(reader, &scenes, shown, &spans, nodes, dropped_links);
    let mut last_listed_in = vec![usize::MAX; nodes.len()];
    for (index, scene) in scenes.iter_mut().enumerate() {
        let listed = scene.roots.len();
        let is_first = |root: usize, last: &mut [usize]| std::mem::replace(&mut last[root], index) != index;
        scene
            .roots
            .retain(|&root| nodes[root as usize].parent.is_none() && is_first(root as usize, &mut last_listed_in));
        if scene.roots.len() < listed {
            let message = "it lists nodes twice or that have a parent; each is shown in one place only";
            reader.problems.note(ProblemKind::Hierarchy, Table::Scenes.at(index), message);
        }
    }
    if scenes.is_empty() {
        let roots = (0..).zip(nodes.iter()).filter(|(_, node)| node.parent.is_none()).map(|entry| entry.0).collect();
        scenes.push(FileScene { name: None, roots });
    }
    Ok((scenes, shown))
}

fn set_parents(nodes: &mut [AssetNode], dropped_links: &mut Vec<(u32, u32)>) {
    for parent in 0..nodes.len() as u32 {
        let mut children = std::mem::take(&mut nodes[parent as usize].children);
        children.retain(|&child| {
            let is_free = nodes[child as usize].parent.is_none();
            if is_free {
                nodes[child as usize].parent = Some(parent)
            } else {
                dropped_links.push((parent, child))
            }
            is_free
        });
        nodes[parent as usize].children = children;
    }
}

/// The depth-first positions that each node's subtree covers. Empty for a node that no root reaches.
fn spans(nodes: &[AssetNode]) -> Vec<Range<u32>> {
    let mut spans = vec![0..0; nodes.len()];
    let mut stack: Vec<_> =
        (0..nodes.len()).filter(|&index| nodes[index].parent.is_none()).map(|root| (root, false)).collect();
    let mut position = 0;
    while let Some((index, is_leaving)) = stack.pop() {
        if is_leaving {
            spans[index].end = position;
        } else {
            spans[index].start = position;
            position += 1;
            stack.push((index, true));
            stack.extend(nodes[index].children.iter().map(|&child| (child as usize, false)));
        }
    }
    spans
}

/// Climbing as many steps as there are nodes, from one that hangs below a cycle, ends on that cycle.
fn on_cycle(nodes: &[AssetNode], below: usize) -> usize {
    nodes.iter().fold(below, |index, _| nodes[index].parent.map_or(index, |parent| parent as usize))
}

/// A scene's root that a node outside the scene lists as its child is a root, unless that would take it out of the
/// scene that is `shown`.
fn free_roots(
    reader: &Reader<'_>,
    scenes: &[FileScene],
    shown: u32,
    spans: &[Range<u32>],
    nodes: &mut [AssetNode],
    dropped_links: &mut Vec<(u32, u32)>,
) {
    let mut former_parents = Vec::new();
    let mut is_shown = vec![false; nodes.len()];
    let others = (0..).zip(scenes).filter(|(index, _)| *index != shown);
    for (index, scene) in scenes.get(shown as usize).map(|scene| (shown, scene)).into_iter().chain(others) {
        let mut roots = scene.roots.clone();
        roots.sort_unstable_by_key(|&root| spans[root as usize].start);
        let mut covered = 0;
        for root in roots {
            let span = spans[root as usize].clone();
            if span.start < covered || (is_shown[span.start as usize] && nodes[root as usize].parent.is_some()) {
                continue;
            }
            covered = span.end;
            if index == shown {
                is_shown[span.start as usize..span.end as usize].fill(true);
            }
            if let Some(parent) = nodes[root as usize].parent.take() {
                let message =
                    "it is a scene's root and also the child of a node outside that scene; it is shown as a root";
                reader.problems.note(ProblemKind::Hierarchy, Table::Nodes.at(root as usize), message);
                dropped_links.push((parent, root));
                former_parents.push(parent);
            }
        }
    }
    former_parents.sort_unstable();
    former_parents.dedup();
    for parent in former_parents {
        let mut children = std::mem::take(&mut nodes[parent as usize].children);
        children.retain(|&child| nodes[child as usize].parent.is_some());
        nodes[parent as usize].children = children;
    }
}

fn default_scene(reader: &Reader<'_>, count: usize) -> u32 {
    let stated = reader.outline.get("scene");
    match stated.whole() {
        Some(index) if index < count => return index as u32,
        Some(0) => reader.wrong_value("scene", "there are no scenes, so the root nodes are shown"),
        Some(index) => {
            reader.report_dangling("scene", &format!("the index {index} is out of range: there are {count} scenes"));
        }
        None if stated.exists() => reader.wrong_value("scene", "it is not an index, so the first scene is shown"),
        None => {}
    }
    0
}
