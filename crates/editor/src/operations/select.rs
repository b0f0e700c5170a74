//! Selection commands. They pass over what is hidden or locked. Invisible nodes are part of the model, and are selected.

use std::collections::HashSet;
use std::sync::Arc;

use maquette_scene::{NodeId, NodeSource};

use crate::refusal::Outcome;
use crate::{Editor, SelectMode};

impl Editor {
    pub(crate) fn select_all(&mut self) -> Outcome {
        self.select_where(|_, _| true)
    }

    pub(crate) fn select_inverse(&mut self) -> Outcome {
        self.select_where(|editor, id| !editor.selection.contains(id))
    }

    pub(crate) fn select_same_mesh(&mut self) -> Outcome {
        let mesh = |editor: &Self, id| editor.scene.mesh(id).map(Arc::as_ptr);
        let meshes: HashSet<_> = self.selection.nodes().iter().filter_map(|&id| mesh(self, id)).collect();
        self.select_where(|editor, id| {
            editor.selection.contains(id) || mesh(editor, id).is_some_and(|mesh| meshes.contains(&mesh))
        })
    }

    /// A root stays selected, having no parent to give way to.
    pub(crate) fn select_parents(&mut self) -> Outcome {
        let parents: Vec<NodeId> =
            self.selection.nodes().iter().map(|&id| self.scene.parent(id).unwrap_or(id)).collect();
        self.select(&parents, SelectMode::Replace);
        Ok(())
    }

    pub(crate) fn select_models(&mut self) -> Outcome {
        let scene = &self.scene;
        let is_top = |id: &NodeId| scene.parent(*id).is_none() || matches!(scene[*id].origin, NodeSource::Wrapper(_));
        let model = |id: NodeId| scene.lineage(id).find(is_top);
        let models: Vec<NodeId> = scene.topmost(self.selection.nodes()).into_iter().filter_map(model).collect();
        self.select(&models, SelectMode::Replace);
        Ok(())
    }

    /// A leaf stays selected.
    pub(crate) fn select_children(&mut self) -> Outcome {
        let mut children = Vec::new();
        for &id in self.selection.nodes() {
            let count = children.len();
            children.extend(self.scene.children(id).iter().filter(|&&child| self.is_selectable(child)));
            children.extend((children.len() == count).then_some(id));
        }
        self.select(&children, SelectMode::Replace);
        Ok(())
    }

    fn is_selectable(&self, id: NodeId) -> bool {
        self.scene.is_shown(id) && !self.scene.is_hidden(id) && !self.scene.is_locked(id)
    }

    /// The active node stays active if it stays selected; otherwise the first in the outliner is.
    fn select_where(&mut self, is_wanted: impl Fn(&Self, NodeId) -> bool) -> Outcome {
        let is_chosen = |id: &NodeId| self.is_selectable(*id) && is_wanted(self, *id);
        let mut chosen: Vec<NodeId> = self.scene.walk().filter(is_chosen).collect();
        chosen.extend(self.selection.active().filter(is_chosen).or(chosen.first().copied()));
        self.selection.set(&chosen);
        Ok(())
    }
}
