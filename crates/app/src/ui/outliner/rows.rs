//! The outliner's tree as a flat list, so that a frame only touches the rows on screen.
//!
//! The list is rebuilt when the hierarchy, the search or what is unfolded changes. Moving nodes leaves it alone.

use maquette_scene::{Changes, NodeId, NodeMap, Revision, Scene};

use crate::ui::search::SearchQuery;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Row {
    pub(super) id: NodeId,
    pub(super) depth: u32,
    /// Whether the row matches the search. An ancestor that is only listed to show where a match is does not.
    pub(super) matches: bool,
}

#[derive(Default)]
pub(super) struct Rows {
    rows: Vec<Row>,
    /// Whether each node is unfolded, by node index.
    unfolded: Vec<bool>,
    any_unfolded: bool,
    query: String,
    seen: Revision,
    stale: bool,
}

impl Rows {
    pub(super) fn all(&self) -> &[Row] {
        &self.rows
    }

    pub(super) fn position(&self, id: NodeId) -> Option<usize> {
        self.rows.iter().position(|row| row.id == id)
    }

    pub(super) fn is_searching(&self) -> bool {
        !self.query.is_empty()
    }

    pub(super) fn is_unfolded(&self, id: NodeId) -> bool {
        self.is_searching() || self.unfolded.get(id.index()) == Some(&true)
    }

    pub(super) fn any_unfolded(&self) -> bool {
        self.any_unfolded
    }

    pub(super) fn set_unfolded(&mut self, ids: impl IntoIterator<Item = NodeId>, unfolded: bool) {
        for id in ids {
            if self.unfolded.len() <= id.index() {
                self.unfolded.resize(id.index() + 1, false);
            }
            self.stale |= std::mem::replace(&mut self.unfolded[id.index()], unfolded) != unfolded;
        }
    }

    pub(super) fn renumber(&mut self, nodes: &NodeMap) {
        let old = std::mem::take(&mut self.unfolded);
        self.set_unfolded(nodes.iter().filter(|(id, _)| old.get(id.index()) == Some(&true)).map(|(_, new)| new), true);
    }

    /// Unfolds a newly opened scene level by level, for as long as it still fits in about a screen.
    pub(super) fn start_over(&mut self, scene: &Scene) {
        const SCREENFUL: usize = 24;
        *self = Self::default();
        let mut level: Vec<NodeId> = scene.roots().collect();
        let mut listed = level.len();
        while !level.is_empty() {
            let below: Vec<NodeId> = level.iter().flat_map(|&id| scene.children(id)).copied().collect();
            listed += below.len();
            if listed > SCREENFUL && level.len() > 1 {
                break;
            }
            self.set_unfolded(std::mem::replace(&mut level, below), true);
            if listed > SCREENFUL {
                break;
            }
        }
    }

    pub(super) fn update(&mut self, scene: &Scene, query: &str) {
        let query = query.trim();
        let unchanged = matches!(scene.changes_since(self.seen), Changes::Some { altered: [], .. });
        self.seen = scene.revision();
        if unchanged && !self.stale && query == self.query {
            return;
        }
        self.query = query.to_owned();
        self.stale = false;
        let mut search = SearchQuery::new(query);
        let mut rows = std::mem::take(&mut self.rows);
        rows.clear();
        let mut stack: Vec<(NodeId, u32)> = scene.roots().rev().map(|id| (id, 0)).collect();
        while let Some((id, depth)) = stack.pop() {
            rows.push(Row { id, depth, matches: query.is_empty() || has_matching_label(scene, id, &mut search) });
            if self.is_unfolded(id) {
                stack.extend(scene.children(id).iter().rev().map(|&child| (child, depth + 1)));
            }
        }
        if self.is_searching() {
            keep_matches_and_their_ancestors(&mut rows);
        }
        self.any_unfolded = rows.iter().any(|row| row.depth > 0);
        self.rows = rows;
    }
}

fn has_matching_label(scene: &Scene, id: NodeId, search: &mut SearchQuery) -> bool {
    // Most labels are the node's own name, which need not be copied.
    match scene[id].name().filter(|name| !name.is_empty()) {
        Some(name) => search.matches(name),
        None => search.matches(&scene.label(id)),
    }
}

fn keep_matches_and_their_ancestors(rows: &mut Vec<Row>) {
    // Read backwards, the first row that is shallower than a kept one is its parent.
    let mut kept_depth = 0;
    rows.reverse();
    rows.retain(|row| {
        let keep = row.matches || row.depth < kept_depth;
        if keep {
            kept_depth = row.depth;
        }
        keep
    });
    rows.reverse();
}
