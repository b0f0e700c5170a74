//! The pointer, which wraps at the viewport's edge during a drag so that travel never runs out.
//!
//! A warp is only asked for, and counted when its jump is seen. So late events, and platforms that cannot warp,
//! do no harm.

use glam::DVec2;

use super::Gesture;
use crate::{Editor, Effect, PointerCapture};

/// The pointer wraps this far inside the edge, which it can reach even when the viewport touches the window's.
const EDGE_PT: f64 = 2.0;
const LEAST_WRAPPING_SIZE_PT: f64 = 100.0;

#[derive(Debug, Default)]
pub(crate) struct Pointer {
    /// Measured from the top left of the viewport area. Until it first moves, it is at the active viewport's centre.
    position: Option<DVec2>,
    pub(crate) is_inside: bool,
    /// What the wraps of this drag took away.
    wrapped: DVec2,
    expected_jump: Option<DVec2>,
    capture: PointerCapture,
}

impl Editor {
    /// The pointer's position in the active viewport.
    pub(crate) fn pointer(&self) -> DVec2 {
        let viewport = self.viewports.active();
        self.input.pointer.position.map_or(viewport.size() * 0.5, |position| position - viewport.origin())
    }

    pub(super) fn activate_viewport_under_pointer(&mut self) {
        let position = self.input.pointer.position.filter(|_| self.input.pointer.is_inside);
        if let Some(index) = position.and_then(|position| self.viewports.index_at(position)) {
            self.activate_viewport(index);
        }
    }

    /// Where the pointer would be had it never wrapped.
    pub(super) fn unwrapped_pointer(&self) -> DVec2 {
        self.pointer() + self.input.pointer.wrapped
    }

    /// Notes a new position, and returns how far the hand moved.
    pub(super) fn track_pointer(&mut self, position: DVec2) -> DVec2 {
        let origin = self.viewports.active().origin();
        let size = self.viewports.active().size();
        let before = self.input.pointer.position.unwrap_or(origin + size * 0.5);
        let may_wrap = self.may_wrap() && size.min_element() >= LEAST_WRAPPING_SIZE_PT;
        let pointer = &mut self.input.pointer;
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
            self.effects.push(Effect::WarpPointer(landing));
        }
        travel
    }

    pub(super) fn update_capture(&mut self) {
        let is_dragging = self.input.view_drag.as_ref().is_some_and(|drag| drag.has_moved);
        let capture = match self.gesture {
            _ if self.is_flying() && is_dragging => PointerCapture::Hidden,
            Gesture::Transform(_) if self.settings.hide_pointer => PointerCapture::Hidden,
            Gesture::Transform(_) => PointerCapture::Confined,
            _ if is_dragging => PointerCapture::Confined,
            _ => PointerCapture::Free,
        };
        let pointer = &mut self.input.pointer;
        if capture == PointerCapture::Free {
            (pointer.wrapped, pointer.expected_jump) = (DVec2::ZERO, None);
        }
        if std::mem::replace(&mut pointer.capture, capture) != capture && self.is_interactive {
            self.effects.push(Effect::Capture(capture));
        }
    }

    /// Snapping to geometry needs the real pointer over the target.
    fn may_wrap(&self) -> bool {
        self.is_interactive && self.input.pointer.capture != PointerCapture::Free && !self.is_snapping_to_geometry()
    }
}
