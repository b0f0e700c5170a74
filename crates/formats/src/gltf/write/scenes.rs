//! The root lists of the file's scenes.

use maquette_scene::Asset;

use super::Export;
use super::nodes::index_list;
use crate::gltf::tables::Table;
use crate::json::{self, Json};

impl Export<'_> {
    /// `has_blanks` if deleted nodes will leave their slots.
    pub(super) fn write_scenes(&mut self, has_blanks: bool) {
        let (scene, primary) = (self.scene, self.scene.primary_asset());
        let roots = |file_scene: u32| {
            let all = scene.siblings_under(None).iter().filter(|&&root| scene.is_root_of(root, file_scene));
            all.map(|&root| self.plan.outer(root)).collect::<Vec<u32>>()
        };
        let Some(primary) = primary.filter(|_| self.draft[Table::Scenes].len() > 0) else {
            // Without scenes every root is shown, which is wrong once some are only unused data.
            if primary.is_none() || has_blanks || self.offsets.len() > 1 {
                let only = json::put("{}", "nodes", index_list(roots(0).into_iter()));
                *self.draft[Table::Scenes].items_mut() = vec![only.into()];
                self.draft.root = json::set(&self.draft.root, "scene", 0);
            }
            return;
        };
        let ranks = ranks(primary);
        let is_restructured = self.report.reparented + self.report.sheared + self.plan.deleted.len() > 0;
        for (index, source) in (0..).zip(&primary.scenes) {
            let mut unedited = source.roots.clone();
            unedited.sort_unstable_by_key(|&root| ranks[root as usize]);
            let listed = self.draft[Table::Scenes].get(index).get("nodes").items().filter_map(Json::index);
            let (roots, lists_others) = (roots(index), listed.count() != unedited.len());
            if roots != unedited || (lists_others && is_restructured) {
                self.draft[Table::Scenes].put(index, "nodes", index_list(roots.into_iter()));
            }
        }
    }
}

/// Each root's position among the roots of all scenes, which is the order that the editor shows.
fn ranks(asset: &Asset) -> Vec<u32> {
    let mut ranks = vec![0; asset.nodes.len()];
    (0..).zip(asset.all_roots()).for_each(|(rank, root)| ranks[root as usize] = rank);
    ranks
}
