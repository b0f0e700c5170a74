//! What is under the pointer while nothing is happening, and the easing that shows it.

use glam::DVec2;
use maquette_geom::Camera;
use maquette_gizmo::{Handle, Handles};
use maquette_scene::{NodeId, Revision};

use super::Gesture;
use crate::Editor;

const EASE_SECONDS: f64 = 0.09;

#[derive(Clone, Debug, Default)]
pub(crate) struct Hover {
    pub(crate) handle: Option<Handle>,
    pub(crate) node: Option<NodeId>,
    /// The handles that are gold at all, and how much.
    glows: Vec<(Handle, f32)>,
    /// How far the handles that are not dragged have faded.
    pub(crate) others_faded: f32,
    /// What `node` was last looked up for.
    looked_up: Option<(DVec2, Camera, Revision)>,
}

impl Hover {
    pub(crate) fn glow(&self, handle: Handle) -> f32 {
        self.glows.iter().find(|glow| glow.0 == handle).map_or(0.0, |glow| glow.1)
    }

    fn forget_node(&mut self) {
        self.node = None;
        self.looked_up = None;
    }

    /// Says whether anything is still on its way.
    fn ease(&mut self, step: f32, is_dragging: bool) -> bool {
        if let Some(handle) = self.handle.filter(|&handle| self.glows.iter().all(|glow| glow.0 != handle)) {
            self.glows.push((handle, 0.0));
        }
        let approach = |value: &mut f32, is_rising: bool| {
            *value = (*value + if is_rising { step } else { -step }).clamp(0.0, 1.0);
            *value != f32::from(u8::from(is_rising))
        };
        let mut is_easing = approach(&mut self.others_faded, is_dragging);
        for (handle, glow) in &mut self.glows {
            is_easing |= approach(glow, self.handle == Some(*handle));
        }
        self.glows.retain(|glow| glow.1 > 0.0);
        is_easing
    }
}

impl Editor {
    /// The node that a click would select.
    pub fn hovered(&self) -> Option<NodeId> {
        self.viewports.active().hover.node
    }

    pub(crate) fn handles(&self) -> Option<Handles> {
        Some(Handles::new(self.settings.tool, &self.setup()?))
    }

    /// Runs after every event, so it tests only the handles: nodes are looked up once a frame.
    pub(crate) fn refresh_hover(&mut self) {
        let is_free = !self.is_busy() && self.input.pointer.is_inside;
        let handle = is_free.then(|| self.handles()?.hit(self.pointer())).flatten();
        let active = self.viewports.active_index();
        for (index, viewport) in self.viewports.all_mut().iter_mut().enumerate() {
            viewport.hover.handle = handle.filter(|_| index == active);
            if index != active {
                viewport.hover.forget_node();
            }
        }
        if !self.is_interactive {
            self.ease_hover(1.0);
        }
    }

    pub(crate) fn advance_hover(&mut self, seconds: f64) -> bool {
        self.refresh_hover();
        if self.is_interactive && self.transaction.is_none() && !self.is_playing {
            self.picker.warm_up(&self.scene);
        }
        let is_calm = !self.is_busy() && !self.is_playing && self.transaction.is_none();
        let is_on_scene = self.input.pointer.is_inside && self.viewports.active().hover.handle.is_none();
        let now = (self.pointer(), self.camera(), self.scene.revision());
        if !is_calm || !is_on_scene || !self.picker.is_ready(&self.scene) {
            self.viewports.active_mut().hover.forget_node();
        } else if self.viewports.active_mut().hover.looked_up.replace(now) != Some(now) {
            self.viewports.active_mut().hover.node = self.node_under(now.0);
        }
        self.ease_hover((seconds / EASE_SECONDS) as f32)
    }

    /// Returns whether any viewport's handles are still easing.
    fn ease_hover(&mut self, step: f32) -> bool {
        let is_dragging = matches!(self.gesture, Gesture::Transform(_));
        let viewports = self.viewports.all_mut().iter_mut();
        viewports.fold(false, |is_easing, viewport| is_easing | viewport.hover.ease(step, is_dragging))
    }
}
