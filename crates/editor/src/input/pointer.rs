//! The pointer, which wraps at the viewport's edge during a drag so that travel never runs out.
//!
//! A warp is only asked for, and counted when its jump is seen. So late events, and platforms that cannot warp,
//! do no harm.

use glam::DVec2;

use super::fly::is_flying;
use crate::context::Context;
use crate::tools::InputMode;
use crate::{Effect, PointerCapture};

/// The pointer wraps this far inside the edge, which it can reach even when the viewport touches the window's.
const EDGE_PT: f64 = 2.0;
const MIN_WRAPPING_SIZE_PT: f64 = 100.0;

#[derive(Debug, Default)]
pub(crate) struct Pointer {
    /// The position from the top left of the viewport area. Until it is known, the active viewport's centre is used.
    pub(crate) position: Option<DVec2>,
    pub(crate) is_inside: bool,
    /// What the wraps of this drag took away.
    pub(crate) wrapped: DVec2,
    expected_jump: Option<DVec2>,
    capture: PointerCapture,
}

pub(crate) fn activate_viewport_under_pointer(context: &mut Context) {
    let position = context.input.pointer.position.filter(|_| context.input.pointer.is_inside);
    if let Some(index) = position.and_then(|position| context.viewports.index_at(position)) {
        context.activate_viewport(index);
    }
}

/// Notes a new position, and returns how far the hand moved.
pub(crate) fn track_pointer(context: &mut Context, position: DVec2) -> DVec2 {
    let origin = context.viewports.active().origin();
    let size = context.viewports.active().size();
    let before = context.input.pointer.position.unwrap_or(origin + size * 0.5);
    let may_wrap = may_wrap(context) && size.min_element() >= MIN_WRAPPING_SIZE_PT;
    let pointer = &mut context.input.pointer;
    let mut travel = position - before;
    if let Some(jump) = pointer.expected_jump.take_if(|jump| travel.distance(*jump) < travel.length()) {
        travel -= jump;
        pointer.wrapped -= jump;
    }
    pointer.position = Some(position);

    let low = origin + EDGE_PT;
    let high = origin + size - EDGE_PT;
    let is_within = |point: DVec2| point.cmpge(low).all() && point.cmple(high).all();
    if is_within(position) {
        pointer.expected_jump = None;
    } else if may_wrap && is_within(before) {
        let landing = (low + (position - low).rem_euclid(high - low)).clamp(low + EDGE_PT, high - EDGE_PT).round();
        pointer.expected_jump = Some(landing - position);
        context.session.effects.push(Effect::WarpPointer(landing));
    }
    travel
}

pub(crate) fn update_capture(context: &mut Context) {
    let is_dragging = context.input.view_drag.as_ref().is_some_and(|drag| drag.has_moved);
    let capture = match context.input.modal {
        _ if is_flying(context) && is_dragging => PointerCapture::Hidden,
        Some(InputMode::Grab { .. }) if context.session.settings.hide_pointer => PointerCapture::Hidden,
        Some(InputMode::Grab { .. }) => PointerCapture::Confined,
        _ if is_dragging => PointerCapture::Confined,
        _ => PointerCapture::Free,
    };
    let pointer = &mut context.input.pointer;
    if capture == PointerCapture::Free {
        pointer.wrapped = DVec2::ZERO;
        pointer.expected_jump = None;
    }
    if std::mem::replace(&mut pointer.capture, capture) != capture && context.session.is_interactive {
        context.session.effects.push(Effect::Capture(capture));
    }
}

fn may_wrap(context: &Context) -> bool {
    let is_captured = context.input.pointer.capture != PointerCapture::Free;
    context.session.is_interactive && is_captured && context.input.modal != Some(InputMode::Grab { wraps: false })
}
