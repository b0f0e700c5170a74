//! Finds the scene's lowest point, where the ground that catches shadows lies.

use maquette_scene::{Changes, NodeId, Revision, Scene};

/// The lowest vertex of the visible nodes. It is measured only while a view asks for it.
#[derive(Default)]
pub(crate) struct GroundLevel {
    revision: Revision,
    /// The node that reaches lowest, and the height that it reaches.
    lowest: Option<(NodeId, f64)>,
}

impl GroundLevel {
    /// The height of the ground, unless the scene shows nothing.
    pub(crate) fn height(&self) -> Option<f64> {
        self.lowest.map(|(_, height)| height)
    }

    pub(crate) fn sync(&mut self, scene: &Scene) {
        let is_lowest = |id: &NodeId| self.lowest.is_some_and(|(lowest, _)| lowest == *id);
        match scene.changes_since(std::mem::replace(&mut self.revision, scene.revision())) {
            // The ground stays put while a clip plays, or it would follow a jump.
            Changes::Some { altered: [], .. } if scene.playhead().is_some() && self.lowest.is_some() => {}
            Changes::Some { moved, altered, .. } if !moved.iter().chain(altered).any(is_lowest) => {
                self.lower_to(scene, moved.iter().chain(altered).copied());
            }
            _ => {
                self.lowest = None;
                self.lower_to(scene, scene.walk());
            }
        }
    }

    fn lower_to(&mut self, scene: &Scene, nodes: impl Iterator<Item = NodeId>) {
        for id in nodes.filter(|&id| scene.contains(id) && scene.is_visible(id)) {
            let height = self.height().unwrap_or(f64::INFINITY);
            // The loose box spares reading the vertices of most nodes.
            if scene.loose_bounds(id).min.y < height {
                let bottom = scene.exact_bounds([id]).min.y;
                if bottom < height {
                    self.lowest = Some((id, bottom));
                }
            }
        }
    }
}
