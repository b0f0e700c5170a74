//! The root lists of the file's scenes.

use maquette_scene::Asset;

use super::Export;
use super::nodes::index_list;
use crate::gltf::tables::Table;
use crate::json::{self, Json};

impl Export<'_> {
    /// Writes each scene's roots. Set `has_blanks` if deleted nodes will leave their slots.
    pub(super) fn write_scenes(&mut self, has_blanks: bool) {
        let scene = self.scene;
        let primary = self.scene.primary_asset();
        let mut all_roots = vec![Vec::new(); primary.map_or(1, |primary| primary.scenes.len().max(1))];
        for &root in scene.siblings_under(None) {
            for file_scene in scene.scenes_of_root(root) {
                all_roots[file_scene as usize].push(self.plan.outer(root));
            }
        }
        let Some(primary) = primary.filter(|_| self.draft[Table::Scenes].len() > 0) else {
            // Without scenes every root is shown, which is wrong once some are only unused data.
            if primary.is_none() || has_blanks || self.offsets.len() > 1 {
                let only = json::put("{}", "nodes", index_list(all_roots[0].iter().copied()));
                *self.draft[Table::Scenes].items_mut() = vec![only.into()];
                self.draft.root = json::set(&self.draft.root, "scene", 0);
            }
            return;
        };
        let ranks = ranks(primary);
        let is_restructured = self.report.reparented + self.report.sheared + self.plan.deleted.len() > 0;
        for ((index, source), mut roots) in (0..).zip(&primary.scenes).zip(all_roots) {
            let mut unedited = source.roots.clone();
            unedited.sort_unstable_by_key(|&root| ranks[root as usize]);
            let listed = || self.draft[Table::Scenes].get(index).get("nodes").items().filter_map(Json::index);
            let lists_others = listed().count() != unedited.len();
            if roots != unedited || (lists_others && is_restructured) {
                let mut borrowed: Vec<u32> = listed().filter_map(|node| self.borrowed(node, index)).collect();
                borrowed.sort_unstable();
                borrowed.dedup();
                roots.extend(borrowed);
                self.draft[Table::Scenes].put(index, "nodes", index_list(roots.into_iter()));
            }
        }
    }

    /// A selection lies in the scene that is shown, so a viewer must open that one. The others are empty now.
    pub(super) fn keep_only_shown_scene(&mut self, keeps_indices: bool) {
        let shown = self.scene.shown_scene();
        if self.draft[Table::Scenes].len() > shown.max(1) {
            self.draft.root = json::set(&self.draft.root, "scene", if keeps_indices { shown } else { 0 });
            if !keeps_indices {
                let scenes = self.draft[Table::Scenes].items_mut();
                *scenes = vec![scenes.swap_remove(shown as usize)];
            }
        }
    }

    /// The new index of a node that `file_scene` lists though it hangs, still as in the file, in another scene's tree.
    fn borrowed(&self, node: u32, file_scene: u32) -> Option<u32> {
        let scene = self.scene;
        let primary = self.scene.primary()?;
        let id = scene.placed_node(primary, node)?;
        let is_in_place = scene.parent(id)? == scene.placed_node(primary, scene.source_node(id)?.parent?)?;
        (is_in_place && !scene.is_root_of(scene.ancestors(id).last()?, file_scene)).then(|| self.plan.outer(id))
    }
}

/// Each root's position among the roots of all scenes, which is the order that the editor shows.
fn ranks(asset: &Asset) -> Vec<u32> {
    let mut ranks = vec![0; asset.nodes.len()];
    (0..).zip(asset.all_roots()).for_each(|(rank, root)| ranks[root as usize] = rank);
    ranks
}
