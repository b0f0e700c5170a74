//! What is under the pointer while nothing is happening, and the easing that shows it.

use glam::DVec2;
use maquette_geom::Camera;
use maquette_scene::{NodeId, Revision};

use super::pick::node_under;
use crate::context::Context;
use crate::operations::level::layers::scattered_part;
use crate::tools::{HandleId, InputMode, ToolStack};

const EASE_SECONDS: f64 = 0.09;

#[derive(Clone, Debug, Default)]
pub(crate) struct Hover {
    pub(crate) handle: Option<HandleId>,
    pub(crate) node: Option<NodeId>,
    /// The highlighted handles, each with the strength of its highlight.
    glows: Vec<(HandleId, f32)>,
    /// How far the handles that are not dragged have faded.
    pub(crate) others_faded: f32,
    /// What `node` was last looked up for.
    looked_up: Option<(DVec2, Camera, Revision)>,
    /// What an event looked `handle` up for since the last frame, so that the frame need not do it again.
    handle_inputs: Option<HandleInputs>,
}

/// What can move the handles between an event and its frame.
#[derive(Clone, Copy, Debug, PartialEq)]
struct HandleInputs {
    camera: Camera,
    scene: Revision,
    selection: u64,
    is_busy: bool,
}

impl HandleInputs {
    fn of(context: &Context) -> Self {
        Self {
            camera: context.camera(),
            scene: context.document.scene.revision(),
            selection: context.document.selection.revision(),
            is_busy: context.is_busy(),
        }
    }
}

impl Hover {
    pub(crate) fn glow(&self, handle: HandleId) -> f32 {
        self.glows.iter().find(|glow| glow.0 == handle).map_or(0.0, |glow| glow.1)
    }

    fn forget_node(&mut self) {
        self.node = None;
        self.looked_up = None;
    }

    /// Moves the highlights and the fade a step towards their goals, and says whether any has yet to arrive.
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

/// Finds the handle under the pointer. It runs after every event, so nodes are left to [`advance_hover`].
pub(crate) fn refresh_hover(context: &mut Context, tools: &ToolStack) {
    find_handle(context, tools);
    context.viewports.active_mut().hover.handle_inputs =
        context.session.is_interactive.then(|| HandleInputs::of(context));
}

fn find_handle(context: &mut Context, tools: &ToolStack) {
    context.viewports.active_mut().hover.node.take_if(|id| !context.document.scene.is_visible(*id));
    let is_free = !context.is_busy() && context.input.pointer.is_inside;
    let handle = is_free.then(|| tools.handle_at(context)).flatten();
    let active = context.viewports.active_index();
    for (index, viewport) in context.viewports.all_mut().iter_mut().enumerate() {
        viewport.hover.handle = handle.filter(|_| index == active);
        if index != active {
            viewport.hover.forget_node();
            viewport.hover.handle_inputs = None;
        }
    }
    if !context.session.is_interactive {
        ease_hover(context, 1.0);
    }
}

pub(crate) fn advance_hover(context: &mut Context, tools: &ToolStack, seconds: f64) -> bool {
    let inputs = HandleInputs::of(context);
    if context.viewports.active_mut().hover.handle_inputs.take() != Some(inputs) {
        find_handle(context, tools);
    }
    if context.session.is_interactive && !context.document.is_previewing() && !context.document.is_playing {
        context.document.picker.warm_up(&context.document.scene);
    }
    let is_idle = !context.is_busy() && !context.document.is_playing && !context.document.is_previewing();
    let is_on_scene = context.input.pointer.is_inside && context.viewports.active().hover.handle.is_none();
    let now = (context.pointer(), inputs.camera, inputs.scene);
    if !is_idle || !is_on_scene || !context.document.picker.is_ready(&context.document.scene) {
        context.viewports.active_mut().hover.forget_node();
    } else if context.viewports.active_mut().hover.looked_up.replace(now) != Some(now) {
        // Outlining a whole forest whenever the pointer crosses a tree would flicker, and cost as much as it has trees.
        let node = node_under(context, now.0).filter(|&id| scattered_part(&context.document.scene, id).is_none());
        context.viewports.active_mut().hover.node = node;
    }
    ease_hover(context, (seconds / EASE_SECONDS) as f32)
}

/// Returns whether any viewport's handles are still easing.
fn ease_hover(context: &mut Context, step: f32) -> bool {
    let is_dragging = matches!(context.input.modal, Some(InputMode::Grab { .. }));
    let viewports = context.viewports.all_mut().iter_mut();
    viewports.fold(false, |is_easing, viewport| is_easing | viewport.hover.ease(step, is_dragging))
}
