//! Keeps skins right when their nodes are copied, moved in the hierarchy or deleted.

use std::collections::{BTreeSet, HashMap};

use super::nodes::index_list;
use super::{Export, schema};
use crate::error::{Fallible, refused};
use crate::gltf::tables::Table;
use crate::json::{self, Json};

/// Each node's parent, by index.
pub(super) struct Parents(Vec<Option<u32>>);

impl Parents {
    /// The node and its ancestors. The text may list a child twice, so the climb is bounded.
    fn lineage(&self, node: u32) -> impl Iterator<Item = u32> + '_ {
        std::iter::successors(Some(node), |&node| *self.0.get(node as usize)?).take(self.0.len().max(1))
    }

    fn tops(&self, joints: &[u32]) -> BTreeSet<u32> {
        joints.iter().filter_map(|&joint| self.lineage(joint).last()).collect()
    }

    fn is_above_all(&self, node: u32, joints: &[u32]) -> bool {
        joints.iter().all(|&joint| self.lineage(joint).any(|above| above == node))
    }
}

pub(super) fn joints(skin: Json<'_>) -> Vec<u32> {
    skin.get("joints").items().filter_map(Json::index).collect()
}

impl Export<'_> {
    /// The hierarchy as the text has it now. Only skins need it, so without any it is empty.
    pub(super) fn parents_if_skinned(&self) -> Parents {
        let nodes = &self.draft[Table::Nodes];
        let mut parents = vec![None; if self.draft[Table::Skins].len() > 0 { nodes.len() as usize } else { 0 }];
        for (parent, node) in nodes.iter().take(parents.len()) {
            node.get("children").items().filter_map(Json::whole).for_each(|child| parents[child] = Some(parent));
        }
        Parents(parents)
    }

    /// Keeps each skin valid in the edited hierarchy. The first `own_skins` came from the assets, the rest are copies.
    pub(super) fn check_skins(&mut self, own_skins: u32, before: &Parents) -> Fallible<()> {
        self.refuse_lost_joints()?;
        let mut after = self.parents_if_skinned();
        for skin in 0..self.draft[Table::Skins].len() {
            self.mend_skeleton(skin, (skin < own_skins).then_some(before), &mut after);
        }
        Ok(())
    }

    /// A skinned copy that came with its joints gets a skin that lists them.
    pub(super) fn copy_skins(&mut self) {
        let mut made = HashMap::new();
        for &id in self.plan.nodes.iter().filter(|&&id| !self.plan.is_in_place(id)) {
            let node = self.plan.index(id);
            let joints = self.scene.joints(id);
            let skin = self.draft[Table::Nodes].get(node).get("skin").index().filter(|_| !joints.is_empty());
            let (Some(skin), Some((placement, _))) = (skin, self.scene.deformer(id)) else { continue };
            // A part of a mesh is appended though its joints are in their places.
            if joints.iter().all(|&joint| self.plan.is_in_place(joint)) {
                continue;
            }
            let copy = *made.entry((placement, skin)).or_insert_with(|| {
                let text = self.draft[Table::Skins].get(skin);
                let offset = self.offsets[&self.scene.placement(placement).asset][Table::Nodes];
                let skeleton =
                    text.get("skeleton").index().and_then(|slot| self.scene.placed_node(placement, slot - offset));
                let text =
                    json::set(text.text(), "joints", json::list(joints.iter().map(|&joint| self.plan.index(joint))));
                self.draft[Table::Skins].push(json::put(&text, "skeleton", skeleton.map(|id| self.plan.index(id))))
            });
            self.draft[Table::Nodes].set(node, "skin", copy);
        }
    }

    fn refuse_lost_joints(&mut self) -> Fallible<()> {
        let is_broken =
            |(_, skin): &(u32, Json<'_>)| joints(*skin).into_iter().any(|joint| self.plan.is_deleted(joint));
        let broken: BTreeSet<u32> = self.draft[Table::Skins].iter().filter(is_broken).map(|entry| entry.0).collect();
        if broken.is_empty() {
            return Ok(());
        }
        let users = self.draft[Table::Nodes].iter().filter(|(index, node)| {
            !self.plan.is_deleted(*index) && node.get("skin").index().is_some_and(|skin| broken.contains(&skin))
        });
        let skinned: HashMap<u32, _> = self.scene.skinned_nodes().map(|id| (self.plan.index(id), id)).collect();
        for user in users.map(|entry| entry.0).collect::<Vec<u32>>() {
            if let Some(id) = skinned.get(&user).copied() {
                return Err(refused(format!("a joint that {} uses has been deleted", self.scene.label(id))));
            }
            self.draft[Table::Nodes].remove(user, "skin");
        }
        Ok(())
    }

    /// glTF wants a skin's joints under one root, and its `skeleton` above them all. What was so `before` stays so.
    fn mend_skeleton(&mut self, index: u32, before: Option<&Parents>, after: &mut Parents) {
        let skin = self.draft[Table::Skins].get(index);
        let joints = joints(skin);
        let skeleton = skin.get("skeleton").index();
        let is_invalidated = |node: u32| {
            !after.is_above_all(node, &joints) && before.is_none_or(|before| before.is_above_all(node, &joints))
        };
        if skeleton.is_some_and(|node| self.plan.is_deleted(node) || is_invalidated(node)) {
            self.draft[Table::Skins].remove(index, "skeleton");
        }
        let tops = after.tops(&joints);
        let is_alive = !joints.iter().any(|&joint| self.plan.is_deleted(joint));
        if tops.len() > 1 && is_alive && before.is_none_or(|before| before.tops(&joints).len() == 1) {
            let group = schema::group("Skeleton".to_owned(), tops.iter().copied());
            let group = self.draft[Table::Nodes].push(group);
            after.0.push(None);
            tops.iter().for_each(|&top| after.0[top as usize] = Some(group));
            self.replace_roots(&tops, group);
            self.report.note("a parent added to keep a skin's joints under one root");
        }
    }

    fn replace_roots(&mut self, old: &BTreeSet<u32>, new: u32) {
        for scene in 0..self.draft[Table::Scenes].len() {
            let listed = self.draft[Table::Scenes].get(scene).get("nodes").items().filter_map(Json::index);
            if listed.clone().any(|root| old.contains(&root)) {
                let roots = index_list(listed.filter(|root| !old.contains(root)).chain([new]));
                self.draft[Table::Scenes].put(scene, "nodes", roots);
            }
        }
    }
}
