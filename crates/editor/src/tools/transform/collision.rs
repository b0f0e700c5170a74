//! Dragging with collisions on: a move slides along what is in its way.

use maquette_gizmo::Amount;
use maquette_physics::Slider;
use maquette_scene::NodeId;

use super::drag::TransformDrag;
use crate::context::Context;

impl TransformDrag {
    /// Shortens and deflects the move that was solved. A typed distance stays exact.
    pub(super) fn collide(&mut self, context: &mut Context) {
        let is_on = context.session.settings.collides && !self.manipulation.is_typing() && self.change.tilt.is_none();
        let axes = self.change.axes;
        if !is_on || !matches!(self.change.amount, Amount::Move(_)) || axes.determinant().abs() < 1e-9 {
            return;
        }
        let slider = self.slider.get_or_insert_with(|| {
            context.document.clear_preview();
            let scene = &context.document.scene;
            let moving: Vec<NodeId> = self.targets.nodes(scene).filter(|&id| scene.is_visible(id)).collect();
            Slider::new(scene, &moving)
        });
        let goal = self.change.amount.offset(&axes);
        let reached = slider.slide_to(goal);
        if reached != goal {
            self.change.amount = Amount::Move(axes.inverse() * reached);
        }
    }
}
