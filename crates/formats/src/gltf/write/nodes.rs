//! Each node's own fields: name, transform, children, visibility and extras. A node that equals its source is not
//! touched.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap};

use maquette_scene::{AssetNode, NodeId, NodeSource, Transform};
use rayon::prelude::*;

use super::{ElementCopy, Export, instancing, schema, transform};
use crate::error::{Fallible, refused};
use crate::gltf::extensions::NODE_VISIBLE;
use crate::gltf::source::Source;
use crate::gltf::tables::Table;
use crate::json::{self, Json};
use crate::limits;

/// How deep a node's `extras` may nest. They lie within the root, the list of nodes and the node, and `serde_json`, on
/// which other readers are built, stops one level short of our limit.
pub(super) const MAX_EXTRAS_DEPTH: usize = limits::MAX_JSON_DEPTH - 4;

impl Export<'_> {
    pub(super) fn write_nodes(&mut self) -> Fallible<()> {
        let texts =
            self.plan.nodes.par_iter().with_min_len(512).filter_map(|&id| Some((id, self.node_text(id).transpose()?)));
        let texts: Vec<(NodeId, Fallible<String>)> = texts.collect();
        self.count_changes();
        if self.plan.total > self.plan.slots {
            self.draft[Table::Nodes].items_mut().resize(self.plan.total as usize, Cow::Borrowed("{}"));
        }
        for (id, text) in texts {
            self.draft[Table::Nodes].replace(self.plan.index(id), text?);
            if self.scene[id].details.invisible {
                self.draft.declare(NODE_VISIBLE);
            }
            let is_animated_copy = !self.plan.is_in_place(id) && !self.scene.is_scattered(id);
            if let Some(original) = self.source_slot(id).filter(|_| is_animated_copy) {
                self.copies.push(ElementCopy { table: Table::Nodes, original, index: self.plan.index(id) });
            }
            if let Some(&parent) = self.plan.shear_parents.get(&id) {
                let text = schema::group(format!("{} (shear)", self.scene.label(id)), [self.plan.index(id)]);
                let (outer, _) = transform::split(&self.scene[id].transform);
                self.draft[Table::Nodes].replace(parent, transform::write(&text, None, &outer));
            }
        }
        self.remove_dropped_links();
        Ok(())
    }

    /// The index of the slot that holds the node's source.
    pub(super) fn source_slot(&self, id: NodeId) -> Option<u32> {
        self.scene.source(id).map(|(asset, index)| self.offsets[&asset][Table::Nodes] + index)
    }

    /// Where the nodes of the node's asset start.
    fn first_slot(&self, id: NodeId) -> u32 {
        self.scene.source(id).map_or(0, |(asset, _)| self.offsets[&asset][Table::Nodes])
    }

    /// A node's new text, or `None` if its slot holds the right text already.
    fn node_text(&self, id: NodeId) -> Fallible<Option<String>> {
        let node = &self.scene[id];
        let blank = AssetNode::default();
        let source = self.scene.source_node(id).unwrap_or(&blank);
        let is_in_place = self.plan.is_in_place(id);
        let mut text =
            Cow::Borrowed(self.source_slot(id).map_or("{}", |slot| self.draft[Table::Nodes].get(slot).text()));
        if self.scene.is_scattered(id) {
            text = instancing::without_skin_and_lods(&text).into();
        }
        if node.details.name != source.name {
            text = json::put(&text, "name", node.name().map(json::string)).into();
        }
        if self.plan.shear_parents.contains_key(&id) {
            text = transform::write(&text, None, &transform::split(&node.transform).1).into();
        } else if !is_in_place || node.transform != source.transform {
            let old: Option<&Transform> = is_in_place.then_some(&source.transform);
            text = transform::write(&text, old, &node.transform).into();
        }
        let offset = self.first_slot(id);
        let children = self.scene.children(id).iter().map(|&child| self.plan.outer(child));
        if !is_in_place || !children.clone().eq(source.children.iter().map(|child| child + offset)) {
            text = json::put(&text, "children", index_list(children)).into();
        }
        if node.details.invisible != source.invisible {
            // `true` is written out, since a clip may animate the value.
            text = json::set(&text, NODE_VISIBLE, !node.details.invisible).into();
        }
        if node.details.extras != source.extras {
            let extras = node.details.extras.as_deref();
            let checked = extras.map_or(Ok(()), check_extras);
            checked
                .map_err(|cause| refused(format!("in the custom properties of {}, {cause}", self.scene.label(id))))?;
            text = json::put(&text, "extras", extras).into();
        }
        Ok(if let Cow::Owned(text) = text { Some(text) } else { None })
    }

    /// A child list may name a node that the asset gave to another parent or made a root. That fault stays as long as
    /// the child does, and goes once it would become a second parent or a dangling index.
    fn remove_dropped_links(&mut self) {
        let occupants =
            LazyCell::new(|| self.plan.nodes.iter().map(|&id| (self.plan.index(id), id)).collect::<HashMap<_, _>>());
        let has_stayed =
            |slot: u32| occupants.get(&slot).is_some_and(|&id| self.plan.outer(id) == slot && !self.is_reparented(id));
        let mut lists = Vec::new();
        for (&id, offsets) in &self.offsets {
            let asset = self.scene.asset(id);
            let offset = offsets[Table::Nodes];
            let links = Source::of(asset).into_iter().flat_map(|source| &source.dropped_links);
            for parent in
                links.filter(|link| !has_stayed(link.1 + offset)).map(|link| link.0).collect::<BTreeSet<u32>>()
            {
                let children = match occupants.get(&(parent + offset)) {
                    Some(&id) => index_list(self.scene.children(id).iter().map(|&child| self.plan.outer(child))),
                    None => index_list(asset.nodes[parent as usize].children.iter().map(|child| child + offset)),
                };
                lists.push((parent + offset, children));
            }
        }
        lists.into_iter().for_each(|(parent, children)| self.draft[Table::Nodes].put(parent, "children", children));
    }

    fn is_reparented(&self, id: NodeId) -> bool {
        let offset = self.first_slot(id);
        let before = self.scene.source_node(id).and_then(|source| source.parent).map(|parent| parent + offset);
        before != self.scene.parent(id).map(|parent| self.plan.index(parent))
    }

    fn count_changes(&mut self) {
        let scene = self.scene;
        for &id in &self.plan.nodes {
            let Some(source) = scene.source_node(id).filter(|_| self.plan.is_in_place(id)) else {
                self.report.added += 1;
                continue;
            };
            let details = &scene[id].details;
            let parent = scene.parent(id);
            let is_as_imported = source.parent.is_none()
                && parent.is_some_and(|parent| matches!(scene[parent].origin, NodeSource::Wrapper(_)));
            let is_same = (&details.name, &details.extras, &details.light, &details.lens)
                == (&source.name, &source.extras, &source.light, &source.lens)
                && details.invisible == source.invisible;
            self.report.moved += usize::from(scene[id].transform != source.transform);
            self.report.reparented += usize::from(self.is_reparented(id) && !is_as_imported);
            self.report.altered +=
                usize::from(!is_same || !details.materials.is_empty() || details.instances.is_some());
        }
        self.report.sheared = self.plan.shear_parents.len();
    }
}

/// A JSON list of indices. `None` for an empty list, which glTF does not allow.
pub(super) fn index_list(indices: impl Iterator<Item = u32>) -> Option<String> {
    Some(json::list(indices)).filter(|list| list != "[]")
}

fn check_extras(extras: &str) -> Fallible<()> {
    json::check(extras, 0)?;
    if Json::new(extras).is_deeper_than(MAX_EXTRAS_DEPTH) {
        return Err(refused(format!("the JSON is nested more than {MAX_EXTRAS_DEPTH} deep")));
    }
    Ok(())
}
