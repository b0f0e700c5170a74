//! Tracks the pointer, from its position or, while it is hidden and locked, from the mouse's raw motion.
//!
//! Windows pins a hidden, confined pointer to one pixel, Wayland cannot warp a confined one, and macOS cannot confine
//! at all, so there a hidden pointer is locked. X11 refuses the lock, and keeps to positions and warps. That also
//! avoids its raw motion, which can arrive twice during a grab and holds absolute values for tablets.

use glam::DVec2;
use maquette_editor::Event;
use winit::event::MouseScrollDelta;

use crate::config::ScrollDevice;

/// The trackpad travel that one line of the wheel stands for.
const POINTS_PER_LINE: f64 = 40.0;

/// The pointer's position in points from the window's top left.
#[derive(Default)]
pub(super) struct PointerTracker {
    /// Where the system's pointer is, unless it is outside the window.
    real: Option<DVec2>,
    /// Where raw motion has taken the pointer since it was locked.
    locked: Option<DVec2>,
}

impl PointerTracker {
    pub(super) fn position(&self) -> Option<DVec2> {
        self.locked.or(self.real)
    }

    pub(super) fn set_position(&mut self, position: Option<DVec2>) {
        self.real = position;
    }

    pub(super) fn is_locked(&self) -> bool {
        self.locked.is_some()
    }

    pub(super) fn set_locked(&mut self, is_locked: bool) {
        self.locked = is_locked.then(|| self.position().unwrap_or_default());
    }

    /// Adds raw motion, which counts only while the pointer is locked.
    pub(super) fn move_locked(&mut self, travel: DVec2) {
        self.locked = self.locked.map(|position| position + travel);
    }

    /// Wraps a locked pointer without moving the system's.
    pub(super) fn warp_locked(&mut self, to: DVec2) {
        self.locked = self.locked.and(Some(to));
    }
}

/// The editor's event for a scroll. Windows and X11 report a trackpad in lines, like a wheel, so the user can say
/// which they have.
pub(super) fn scroll_event(delta: MouseScrollDelta, device: ScrollDevice, pixels_per_point: f64) -> Event {
    match (delta, device) {
        (MouseScrollDelta::LineDelta(x, y), ScrollDevice::Trackpad) => {
            Event::Scroll(DVec2::new(x.into(), y.into()) * POINTS_PER_LINE)
        }
        (MouseScrollDelta::LineDelta(_, lines), _) => Event::Wheel(lines.into()),
        (MouseScrollDelta::PixelDelta(pixels), ScrollDevice::Wheel) => {
            Event::Wheel(pixels.y / pixels_per_point / POINTS_PER_LINE)
        }
        (MouseScrollDelta::PixelDelta(pixels), _) => Event::Scroll(DVec2::new(pixels.x, pixels.y) / pixels_per_point),
    }
}

#[cfg(test)]
mod tests {
    use maquette_editor::{Editor, Effect, PointerCapture, parse_script};

    use super::*;

    /// Plays a system that pins the locked pointer to one pixel, as Windows does.
    #[test]
    fn a_locked_pointer_drags_without_end_and_returns_to_where_it_vanished() {
        let mut editor = Editor::new(maquette_scene::Scene::new());
        editor.set_interactive(true);
        editor.settings_mut().hide_pointer = true;
        for line in parse_script("run add-cube\ncamera 0 0 10 0 0 0 ortho 7.2\npointer 640 360\nkeys g x").unwrap() {
            editor.step(&line.step).unwrap();
        }
        let start = DVec2::new(640.0, 360.0);
        let mut pointer = PointerTracker::default();
        pointer.set_position(Some(start));
        for _ in 0..100 {
            for effect in editor.take_effects() {
                match effect {
                    Effect::Capture(capture) => pointer.set_locked(capture == PointerCapture::Hidden),
                    Effect::WarpPointer(to) => pointer.warp_locked(to),
                    _ => {}
                }
            }
            pointer.set_position(Some(start));
            pointer.move_locked(DVec2::X * 50.0);
            editor.handle(Event::PointerMoved(pointer.position().unwrap()));
        }
        editor.advance(0.0);
        let moved = editor.scene().world(editor.selection().active().unwrap()).translation.x;
        assert!((moved - 50.0).abs() < 1e-9, "5,000 points at 100 to a metre moved it by {moved} m");

        pointer.set_locked(false);
        pointer.move_locked(DVec2::ONE);
        assert_eq!(pointer.position(), Some(start));
    }

    #[test]
    fn the_preference_decides_between_zooming_and_orbiting() {
        let events = |delta| {
            [ScrollDevice::Auto, ScrollDevice::Wheel, ScrollDevice::Trackpad]
                .map(|device| scroll_event(delta, device, 2.0))
        };
        let wheel = Event::Wheel(1.0);
        let scroll = Event::Scroll(DVec2::new(20.0, 40.0));
        assert_eq!(events(MouseScrollDelta::LineDelta(0.5, 1.0)), [wheel, wheel, scroll]);
        assert_eq!(events(MouseScrollDelta::PixelDelta((40.0, 80.0).into())), [scroll, wheel, scroll]);
    }
}
