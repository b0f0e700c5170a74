//! Deleting, which takes along the groups that existed only for what is deleted.

use maquette_scene::{Edit, NodeId, NodeSource};

use crate::Editor;
use crate::refusal::{Outcome, Refusal, require};

impl Editor {
    pub(crate) fn require_deletable(&self) -> Outcome {
        self.require_selection()?;
        let scene = &self.scene;
        let goes = |id: NodeId| scene.lineage(id).any(|id| self.selection.contains(id));
        for skinned in scene.skinned_nodes().filter(|&skinned| !goes(skinned)) {
            if let Some(joint) = scene.joints(skinned).into_iter().find(|&joint| goes(joint)) {
                return Err(Refusal::new(format!(
                    "{} is a joint in use by {}",
                    scene.label(joint),
                    scene.label(skinned)
                )));
            }
        }
        Ok(())
    }

    pub(crate) fn delete(&mut self) -> Outcome {
        let doomed = self.scene.topmost(self.selection.nodes());
        require(!doomed.iter().any(|&id| self.scene.is_locked(id)), "the selection is locked")?;
        self.edit(
            "Delete",
            doomed.into_iter().map(|id| Edit::Remove(self.with_wrapper(self.with_carrier(id)))).collect(),
        )
    }

    /// The wrapper of an imported asset, for the only node in it: a click selects the node, but the piece is meant.
    pub(super) fn with_wrapper(&self, id: NodeId) -> NodeId {
        let scene = &self.scene;
        let holds_only_it = |parent: &NodeId| match (scene[*parent].origin, scene[id].origin) {
            (NodeSource::Wrapper(outer), NodeSource::Source { placement, .. }) => {
                outer == placement && scene.children(*parent).len() == 1
            }
            _ => false,
        };
        scene.parent(id).filter(holds_only_it).unwrap_or(id)
    }
}
