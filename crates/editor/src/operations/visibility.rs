//! Hiding, locking, isolating and choosing among a file's scenes.

use std::collections::HashSet;

use maquette_scene::{NodeId, NodeProperties};

use crate::Editor;
use crate::refusal::{Outcome, Refusal, require};

impl Editor {
    /// Shows another of the first asset's scenes. It is not an undo step.
    pub fn show_scene(&mut self, index: u32) {
        self.interrupt();
        self.stop_looking_through();
        self.scene.isolate(None);
        self.scene.show_scene(index);
        self.drop_dead_references();
        let _ = self.frame_all();
    }

    pub(crate) fn show_scene_named(&mut self, name: &str) -> Outcome {
        let scenes = self.scene.primary_asset().map_or(&[][..], |asset| &asset.scenes);
        let by_number = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < scenes.len());
        let index = scenes.iter().position(|scene| scene.name.as_deref() == Some(name)).or_else(by_number);
        self.show_scene(index.ok_or_else(|| Refusal::new(format!("the file has no scene \"{name}\"")))? as u32);
        Ok(())
    }

    pub(crate) fn hide(&mut self) -> Outcome {
        self.transact("Hide", |editor| {
            editor.change_details("Hide", &editor.scene.topmost(editor.selection.nodes()), |details| {
                details.hidden = true
            })?;
            editor.selection.set(&[]);
            Ok(())
        })
    }

    /// Ancestors of the selection stay, since hiding them would hide it too.
    pub(crate) fn hide_others(&mut self) -> Outcome {
        let (scene, mut above) = (&self.scene, HashSet::new());
        for id in scene.topmost(self.selection.nodes()) {
            for ancestor in scene.ancestors(id) {
                if !above.insert(ancestor) {
                    break;
                }
            }
        }
        let beside = |id: &NodeId| scene.parent(*id).is_none_or(|parent| above.contains(&parent));
        let others = scene.walk().filter(beside).filter(|id| !above.contains(id) && !self.selection.contains(*id));
        self.change_details("Hide others", &others.collect::<Vec<_>>(), |details| details.hidden = true)
    }

    pub(crate) fn unhide(&mut self) -> Outcome {
        self.change_details("Unhide", &self.selection.snapshot(), |details| details.hidden = false)
    }

    pub(crate) fn reveal(&mut self) -> Outcome {
        let hidden: Vec<NodeId> = self.scene.walk().filter(|&id| self.scene[id].details.hidden).collect();
        self.transact("Reveal", |editor| {
            editor.change_details("Reveal", &hidden, |details| details.hidden = false)?;
            editor.selection.change(&hidden, crate::SelectMode::Add);
            Ok(())
        })
    }

    pub(crate) fn toggle_lock(&mut self) -> Outcome {
        let nodes = self.scene.topmost(self.selection.nodes());
        let locked = !nodes.iter().all(|&id| self.scene[id].details.locked);
        self.change_details(if locked { "Lock" } else { "Unlock" }, &nodes, |details| details.locked = locked)
    }

    pub(crate) fn unlock_all(&mut self) -> Outcome {
        let locked: Vec<NodeId> = self.scene.walk().filter(|&id| self.scene[id].details.locked).collect();
        self.change_details("Unlock all", &locked, |details| details.locked = false)
    }

    pub(crate) fn toggle_isolation(&mut self) -> Outcome {
        if self.scene.is_isolating() {
            self.scene.isolate(None);
            self.restore_views_after_isolation();
            return Ok(());
        }
        self.scene.isolate(Some(self.selection.nodes().iter().copied().collect()));
        self.frame_isolation()
    }

    /// Refuses unless some node of the shown scene has details like this.
    pub(crate) fn require_any(&self, has: fn(&NodeProperties) -> bool, otherwise: &str) -> Outcome {
        require(self.scene.walk().any(|id| has(&self.scene[id].details)), otherwise)
    }
}
