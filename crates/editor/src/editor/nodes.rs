//! The public operations on nodes: placing, reparenting and transforming them.

use std::sync::Arc;

use glam::DVec3;
use maquette_scene::{Asset, NodeId, Transform};

use super::Editor;
use crate::operations::{add, dimensions, fields, hierarchy};
use crate::{LastOperation, Refusal, last_operation};

impl Editor {
    /// Places an asset at `at`, or else at the 3D cursor, and selects the placement.
    pub fn import(&mut self, asset: Arc<Asset>, at: Option<DVec3>) -> Result<(), Refusal> {
        self.interrupt();
        add::import(&mut self.context.document, asset, at)
    }

    /// Puts an asset in the place of each selected subtree, with that node's transform.
    pub fn replace_selection(&mut self, asset: Arc<Asset>) -> Result<(), Refusal> {
        self.interrupt();
        add::replace_selection(&mut self.context.document, asset)
    }

    /// Puts `nodes` under `parent`, before the sibling `before` or else last, as one undo step.
    pub fn reparent(
        &mut self,
        nodes: &[NodeId],
        parent: Option<NodeId>,
        before: Option<NodeId>,
    ) -> Result<(), Refusal> {
        self.interrupt();
        hierarchy::reparent(&mut self.context.document, nodes, parent, before)
    }

    /// Why [`Editor::reparent`] would refuse, if it would.
    pub fn reparent_refusal(&self, nodes: &[NodeId], parent: Option<NodeId>) -> Option<Refusal> {
        hierarchy::reparent_refusal(&self.context.document, nodes, parent)
    }

    /// The transform that a node's fields show: its own, combined with that of its offset parent if it has one.
    pub fn local_transform(&self, id: NodeId) -> Option<Transform> {
        fields::shown_transform(&self.context.document, id)
    }

    /// Previews new values of [`Editor::local_transform`]. Joints, clips, cameras and lights follow as in a drag.
    pub fn preview_transforms(&mut self, transforms: Vec<(NodeId, Transform)>) -> Result<(), Refusal> {
        fields::preview_transforms(&mut self.context.document, transforms)
    }

    /// Previews new world transforms. Parts that match the node's present world transform keep their local values.
    pub fn preview_world_transforms(&mut self, transforms: Vec<(NodeId, Transform)>) -> Result<(), Refusal> {
        fields::preview_world_transforms(&mut self.context.document, transforms)
    }

    /// The size in metres of a node's subtree, or its whole character, along the node's own axes. It reads every vertex
    /// of a turned mesh.
    pub fn dimensions(&self, id: NodeId) -> Option<DVec3> {
        dimensions::dimensions(&self.context.document, id)
    }

    /// The local transform that gives a node these [`Editor::dimensions`]. A flat side stays as it is.
    pub fn transform_with_dimensions(&self, id: NodeId, size: DVec3) -> Option<Transform> {
        dimensions::transform_with_dimensions(&self.context.document, id, size)
    }

    /// Previews the selection scaled evenly about the median of its origins, so that its box grows by `factor`.
    pub fn preview_selection_scaled(&mut self, factor: f64) -> Result<(), Refusal> {
        dimensions::preview_selection_scaled(&mut self.context.document, factor)
    }

    /// Shows unit and up axis in the adjust panel, for a model that states neither and was just opened or imported.
    /// Nothing changes until one of them is adjusted.
    pub fn offer_unit_and_up_axis(&mut self) {
        last_operation::offer(&mut self.context, "unit-and-up-axis");
    }

    /// What was just done; `None` once the document or the selection has changed again.
    pub fn last_operation(&self) -> Option<LastOperation> {
        last_operation::last_operation(&self.context)
    }

    /// Does the last operation again with another value in field `index`.
    pub fn adjust_last_operation(&mut self, index: usize, value: f64) -> Result<(), Refusal> {
        if self.last_operation().is_some() {
            self.interrupt();
        }
        last_operation::adjust_last_operation(&mut self.context, index, value)
    }
}
