//! Carries out what the editor asks of the outside world.

use glam::DVec2;
use maquette_editor::{Effect, Event, PointerCapture, Request, ViewId};
use winit::dpi::PhysicalPosition;
use winit::window::CursorGrabMode;

use super::input::viewport_corner;
use super::window_state::WindowState;
use crate::config::Theme;
use crate::state::Level;
use crate::workbench::Workbench;

impl WindowState {
    pub(super) fn send(&mut self, event: Event, bench: &mut Workbench) {
        bench.state.editor.handle(event);
        if self.apply_effects(bench) {
            // A menu or a field may have opened, and the very next key belongs to it.
            self.lay_out(bench);
        }
    }

    /// Carries out the editor's effects. Returns whether there was anything for the panels to show.
    pub(super) fn apply_effects(&mut self, bench: &mut Workbench) -> bool {
        let mut has_news = false;
        for effect in bench.state.editor.take_effects() {
            has_news |= matches!(effect, Effect::Notice(_) | Effect::Request(_));
            match effect {
                Effect::Notice(text) => bench.state.notify(Level::Info, text),
                // A pen stays where the hand holds it.
                Effect::WarpPointer(_) if self.routing.finger.is_down() => {}
                Effect::WarpPointer(to) => self.warp_pointer(viewport_corner(&bench.state) + to),
                Effect::Capture(capture) => self.capture_pointer(capture, bench),
                Effect::Request(request) => self.serve(request, bench),
                _ => {}
            }
        }
        self.update_title_bar(bench);
        has_news
    }

    fn update_title_bar(&mut self, bench: &Workbench) {
        let title = bench.title();
        let theme = bench.state.preferences.theme;
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        if self.theme.replace(theme) != Some(theme) {
            self.window.set_theme(match theme {
                Theme::Dark => Some(winit::window::Theme::Dark),
                Theme::Light => Some(winit::window::Theme::Light),
                Theme::System => None,
            });
        }
    }

    fn serve(&mut self, request: Request, bench: &mut Workbench) {
        match bench.serve(request) {
            Some(Request::Screenshot(path)) => {
                let active = ViewId::Viewport(bench.state.editor.viewports().active_index());
                bench.save_screenshot(self.presenter.viewports.read_pixels(active), path);
            }
            Some(request) => self.shell.request(request, &mut bench.state),
            None => {}
        }
    }

    /// Moves the pointer. Wayland refuses to move a visible pointer; the editor then goes on without wrapping.
    fn warp_pointer(&mut self, to: DVec2) {
        if self.routing.pointer.is_locked() {
            return self.routing.pointer.warp_locked(to);
        }
        let pixel = (to * f64::from(self.egui.pixels_per_point())).round();
        self.window.set_cursor_position(PhysicalPosition::new(pixel.x, pixel.y)).ok();
    }

    /// Locks a hidden pointer where the system can, and otherwise confines it. Gestures also work with neither.
    fn capture_pointer(&mut self, capture: PointerCapture, bench: &mut Workbench) {
        self.capture = capture;
        let was_locked = self.routing.pointer.is_locked();
        // A pen has no raw motion.
        let wants_lock = capture == PointerCapture::Hidden && !self.routing.finger.is_down();
        let is_locked = wants_lock && self.window.set_cursor_grab(CursorGrabMode::Locked).is_ok();
        self.routing.pointer.set_locked(is_locked);
        if is_locked {
            return;
        }
        self.window.set_cursor_grab(CursorGrabMode::None).ok();
        if capture != PointerCapture::Free {
            self.window.set_cursor_grab(CursorGrabMode::Confined).ok();
        } else if was_locked {
            self.report_pointer(bench);
        }
    }
}
