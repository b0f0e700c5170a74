//! `MSFT_lod`: a node lists lower levels of detail, which replace it under its parent. They are usually in no scene, so
//! the artist never sees them. Here they are moved, copied and deleted with their node.

use std::collections::{BTreeSet, HashMap, HashSet};

use maquette_scene::{NodeId, Transform};

use super::nodes::index_list;
use super::{ElementCopy, Export, transform};
use crate::gltf::tables::Table;
use crate::json::{self, Json};

const LEVELS: &str = "extensions/MSFT_lod/ids";
/// The share of the screen from which the node, and then each level, is shown.
const COVERAGES: &str = "extras/MSFT_screencoverage";

fn indices(list: Json<'_>) -> impl Iterator<Item = u32> {
    list.items().filter_map(Json::index)
}

impl Export<'_> {
    pub(super) fn write_lods(&mut self) {
        if !self.uses_extension("MSFT_lod") {
            return;
        }
        let attached = self.attached_nodes();
        let detached_levels = |node: Json<'_>| -> Vec<u32> {
            indices(node.get(LEVELS)).filter(|level| !attached.contains(level)).collect()
        };
        let all_levels: BTreeSet<u32> =
            self.draft[Table::Nodes].iter().flat_map(|(_, node)| detached_levels(node)).collect();
        self.unlist_deleted_levels();
        let mut users = HashMap::<u32, usize>::new();
        for (index, node) in self.draft[Table::Nodes].iter().filter(|(index, _)| !self.plan.is_deleted(*index)) {
            for level in detached_levels(node) {
                // A copy is about to get levels of its own.
                *users.entry(level).or_default() += usize::from(index < self.plan.slots);
            }
        }
        // Copies come first, so that they start from levels that have not moved yet.
        let (in_place, copies): (Vec<NodeId>, Vec<NodeId>) =
            self.plan.nodes.iter().partition(|&&id| self.plan.is_in_place(id));
        for id in copies.into_iter().chain(in_place) {
            self.write_levels_of(id, &attached, &mut users);
        }
        self.delete_levels(all_levels.into_iter().filter(|level| users.get(level).is_none_or(|&count| count == 0)));
    }

    /// The nodes that a scene or a parent lists. A file without scenes shows all its nodes.
    fn attached_nodes(&self) -> HashSet<u32> {
        if self.draft[Table::Scenes].len() == 0 {
            return (0..self.draft[Table::Nodes].len()).collect();
        }
        let roots = self.draft[Table::Scenes].iter().flat_map(|(_, scene)| indices(scene.get("nodes")));
        roots.chain(self.draft[Table::Nodes].iter().flat_map(|(_, node)| indices(node.get("children")))).collect()
    }

    fn unlist_deleted_levels(&mut self) {
        for index in 0..self.draft[Table::Nodes].len() {
            let node = self.draft[Table::Nodes].get(index);
            let levels: Vec<u32> = indices(node.get(LEVELS)).collect();
            let is_deleted = |position: usize| levels.get(position).is_some_and(|&level| self.plan.is_deleted(level));
            if !(0..levels.len()).any(is_deleted) {
                continue;
            }
            let kept = levels.iter().copied().filter(|&level| !self.plan.is_deleted(level));
            let mut text = json::put(node.text(), LEVELS, index_list(kept));
            if node.get(COVERAGES).items().count() == levels.len() + 1 {
                // The level before a deleted one takes over its range.
                let kept = node.get(COVERAGES).items().enumerate().filter(|(position, _)| !is_deleted(*position));
                text = json::set(&text, COVERAGES, json::list(kept.map(|(_, coverage)| coverage.text())));
            }
            self.draft[Table::Nodes].replace(index, text);
        }
    }

    /// Moves or copies the levels of one node. `users` counts the nodes that list each level, other than copies.
    fn write_levels_of(&mut self, id: NodeId, attached: &HashSet<u32>, users: &mut HashMap<u32, usize>) {
        let index = self.plan.index(id);
        let scene = self.scene;
        let old_levels: Vec<u32> = indices(self.draft[Table::Nodes].get(index).get(LEVELS)).collect();
        let Some((asset_id, source)) = scene.source(id).filter(|_| !old_levels.is_empty()) else { return };
        let asset = scene.asset(asset_id);
        let offset = self.offsets[&asset_id][Table::Nodes];
        let old = &asset.nodes[source as usize].transform;
        let has_shear_parent = self.plan.shear_parents.contains_key(&id);
        let new = if has_shear_parent { transform::split(&scene[id].transform).1 } else { scene[id].transform };
        let is_copy = !self.plan.is_in_place(id);
        let mut levels = old_levels.clone();
        for level in levels.iter_mut().filter(|level| !attached.contains(level) && (is_copy || new != *old)) {
            let level_source = *level - offset;
            let level_transform = &asset.nodes[level_source as usize].transform;
            // An operation on the whole model may have transformed the level already.
            let placed = scene.primary().and_then(|primary| scene.placed_node(primary, level_source));
            let placed = placed.filter(|&placed| self.plan.index(placed) == *level);
            let is_edited = placed.is_some_and(|placed| scene[placed].transform != *level_transform);
            // A level without a transform, of a node with one, was made for viewers that show it where the node is.
            let is_placed_by_viewer = *level_transform == Transform::IDENTITY && *old != Transform::IDENTITY;
            let follows = new != *old && !is_placed_by_viewer && (is_copy || !is_edited);
            let count = users.entry(*level).or_default();
            if is_copy || (follows && *count > 1) {
                *count -= usize::from(!is_copy);
                *level = self.copy_subtree(*level, offset + source, index);
            }
            if follows {
                let text = transform::write(
                    self.draft[Table::Nodes].get(*level).text(),
                    None,
                    &moved(level_transform, old, &new),
                );
                self.draft[Table::Nodes].replace(*level, text);
            }
        }
        if levels != old_levels {
            self.draft[Table::Nodes].set(index, LEVELS, json::list(levels));
        }
    }

    /// Lists a node and its descendants, each once.
    fn subtree(&self, root: u32) -> Vec<u32> {
        let mut all = vec![root];
        let mut seen = HashSet::from([root]);
        let mut done = 0;
        while let Some(&node) = all.get(done) {
            for child in indices(self.draft[Table::Nodes].get(node).get("children")) {
                if seen.insert(child) {
                    all.push(child);
                }
            }
            done += 1;
        }
        all
    }

    /// Appends a copy of a level for the node `owner`, and returns its index. What had the skin of `original_owner`
    /// gets the skin of `owner`.
    fn copy_subtree(&mut self, level: u32, original_owner: u32, owner: u32) -> u32 {
        let originals = self.subtree(level);
        let nodes = &mut self.draft[Table::Nodes];
        let [old_skin, new_skin] = [original_owner, owner].map(|node| nodes.get(node).get("skin").index());
        let copy_of: HashMap<u32, u32> = originals.iter().copied().zip(nodes.len()..).collect();
        for original in originals {
            let node = nodes.get(original);
            let children = index_list(indices(node.get("children")).map(|child| copy_of[&child]));
            let mut text = json::put(node.text(), "children", children);
            if old_skin.is_some() && node.get("skin").index() == old_skin {
                text = json::put(&text, "skin", new_skin);
            }
            self.copies.push(ElementCopy { table: Table::Nodes, original, index: nodes.push(text) });
        }
        copy_of[&level]
    }

    fn delete_levels(&mut self, levels: impl Iterator<Item = u32>) {
        let deleted: Vec<u32> = levels.flat_map(|level| self.subtree(level)).collect();
        self.plan.delete(deleted);
        self.unlist_deleted_levels();
    }
}

/// Applies to a level's transform the change of its node's transform from `old` to `new`.
fn moved(level: &Transform, old: &Transform, new: &Transform) -> Transform {
    let only_translated = Transform { translation: new.translation, ..*old } == *new;
    if level == old {
        *new
    } else if only_translated {
        Transform { translation: level.translation + new.translation - old.translation, ..*level }
    } else {
        let moved = Transform::from_matrix(&(new.matrix() * old.matrix().inverse() * level.matrix()));
        if moved.is_finite() { moved } else { *new }
    }
}
