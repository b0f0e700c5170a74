//! Decides who gets each event: the running gesture, then a text field or menu, then the viewport.
//!
//! The panels run straight after each key or button they get, so the next event meets the focus that it left.

use std::time::Duration;

use glam::DVec2;
use maquette_editor::{Button, Chord, Event, Key, KeyPress, Modifiers};
use winit::event::{KeyEvent, MouseButton, WindowEvent};

use super::keys;
use super::pointer::{PointerTracker, scroll_event};
use super::touch::Finger;
use super::window_state::WindowState;
use crate::config::WindowShape;
use crate::state::{AppState, KeyCapture};
use crate::workbench::Workbench;

#[derive(Default)]
pub(super) struct Routing {
    pub(super) modifiers: Modifiers,
    pub(super) pointer: PointerTracker,
    /// The buttons that are down, by who saw the press. A release goes to the same side.
    held_by_editor: Vec<Button>,
    held_by_panels: Vec<MouseButton>,
    pub(super) finger: Finger,
}

impl WindowState {
    pub(super) fn handle(&mut self, event: &WindowEvent, bench: &mut Workbench) {
        match event {
            WindowEvent::KeyboardInput { event: key, is_synthetic, .. } => {
                // X11 replays the keys that are down when focus arrives, such as the Enter that closed a dialog.
                if !(*is_synthetic && key.state.is_pressed()) {
                    self.route_key(event, key, bench);
                }
            }
            WindowEvent::MouseInput { state, button, .. } if state.is_pressed() => self.press(event, *button, bench),
            WindowEvent::MouseInput { button, .. } => self.release(event, *button, bench),
            WindowEvent::MouseWheel { delta, .. } if self.editor_has_pointer(&bench.state) => {
                self.send(scroll_event(*delta, bench.state.preferences.scroll_device, self.pixels_per_point()), bench);
            }
            WindowEvent::Touch(touch) => {
                self.routing.finger.mouse_events(touch).iter().for_each(|event| self.handle(event, bench));
            }
            WindowEvent::PinchGesture { delta, .. } if self.editor_has_pointer(&bench.state) => {
                self.send(Event::Pinch(*delta), bench);
            }
            _ => {
                let repaint = self.platform.on_window_event(&self.window, event).repaint;
                self.observe(event, bench);
                if !repaint {
                    return;
                }
            }
        }
        bench.settings.schedule();
        self.redraw_after(Duration::ZERO);
    }

    /// Takes the mouse's raw motion, which moves the pointer while that is locked.
    pub(super) fn handle_raw_motion(&mut self, delta: DVec2, bench: &mut Workbench) {
        if self.routing.pointer.is_locked() {
            // Windows reports physical pixels, and macOS and Wayland logical ones.
            let per_point = if cfg!(windows) { self.pixels_per_point() } else { self.egui.zoom_factor().into() };
            self.routing.pointer.move_locked(delta / per_point);
            self.report_pointer(bench);
            self.redraw_after(Duration::ZERO);
        }
    }

    /// Handles an event that the panels see too.
    fn observe(&mut self, event: &WindowEvent, bench: &mut Workbench) {
        if !matches!(event, WindowEvent::CursorMoved { .. } | WindowEvent::AxisMotion { .. }) {
            // The system's own request to draw may come with this event, and be merged with ours.
            self.shown = None;
        }
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.routing.pointer.set_position(Some(DVec2::new(position.x, position.y) / self.pixels_per_point()));
                self.report_pointer(bench);
            }
            WindowEvent::CursorLeft { .. } if !self.editor_is_dragging(&bench.state) => {
                self.routing.pointer.set_position(None);
                self.report_pointer(bench);
            }
            WindowEvent::ModifiersChanged(modifiers) => self.set_modifiers(keys::modifiers(modifiers.state()), bench),
            WindowEvent::Focused(false) => {
                self.routing.held_by_editor.clear();
                self.routing.held_by_panels.clear();
                self.routing.finger = Finger::default();
                self.send(Event::FocusLost, bench);
            }
            WindowEvent::Focused(true) => bench.check_disk(),
            WindowEvent::Resized(_) => self.remember_shape(bench),
            WindowEvent::HoveredFile(_) => bench.state.file_hovering = true,
            WindowEvent::HoveredFileCancelled => bench.state.file_hovering = false,
            WindowEvent::DroppedFile(path) => bench.drop_file(path.clone()),
            WindowEvent::CloseRequested => {
                self.send(Event::FocusLost, bench);
                bench.quit();
            }
            _ => {}
        }
    }

    pub(super) fn set_modifiers(&mut self, modifiers: Modifiers, bench: &mut Workbench) {
        self.routing.modifiers = modifiers;
        self.send(Event::Modifiers(modifiers), bench);
    }

    fn remember_shape(&self, bench: &mut Workbench) {
        let size: [f64; 2] = self.window.inner_size().to_logical::<f64>(self.window.scale_factor()).into();
        if size.iter().all(|&side| side > 0.0) {
            let maximised = self.window.is_maximized();
            let before = bench.settings.config.window.filter(|_| maximised);
            bench.settings.config.window =
                Some(WindowShape { size: before.map_or(size, |before| before.size), maximised });
        }
    }

    fn give_to_panels(&mut self, event: &WindowEvent, bench: &mut Workbench) {
        let _ = self.platform.on_window_event(&self.window, event);
        self.lay_out(bench);
    }

    fn route_key(&mut self, event: &WindowEvent, key: &KeyEvent, bench: &mut Workbench) {
        if !key.state.is_pressed() {
            let _ = self.platform.on_window_event(&self.window, event);
            if let Some(position) = keys::position(key.physical_key) {
                self.send(Event::KeyUp { position }, bench);
            }
            return;
        }
        let press = keys::press(key, self.routing.modifiers);
        let held = self.routing.modifiers;
        let state = &mut bench.state;
        match press {
            Some(press) if state.key_capture == KeyCapture::Waiting => {
                let cancelled = press.key == Key::Escape;
                state.key_capture =
                    if cancelled { KeyCapture::Off } else { KeyCapture::Caught(Chord::of(press, held)) };
                self.lay_out(bench);
            }
            Some(press) if self.tool_wants(state) || !self.panels_want(press, state) => {
                self.send(Event::Key(press), bench);
            }
            Some(_) => self.give_to_panels(event, bench),
            None => drop(self.platform.on_window_event(&self.window, event)),
        }
    }

    /// Whether the running tool gets the keys. One that waits for clicks leaves them to a text field or menu that the
    /// artist has gone to meanwhile.
    fn tool_wants(&self, state: &AppState) -> bool {
        let is_in_panel = self.egui.text_edit_focused() || self.egui.any_popup_open() || state.prompt.is_some();
        state.editor.is_dragging() || (state.editor.is_busy() && !is_in_panel)
    }

    fn panels_want(&self, press: KeyPress, state: &AppState) -> bool {
        state.prompt.is_some() || self.shell.takes_key(&self.egui, press.key, self.routing.modifiers)
    }

    fn press(&mut self, event: &WindowEvent, button: MouseButton, bench: &mut Workbench) {
        // A press beside an open menu only closes it.
        let busy = bench.state.editor.is_dragging();
        let for_editor = busy || (self.editor_has_pointer(&bench.state) && !self.egui.any_popup_open());
        if !busy {
            self.routing.held_by_panels.push(button);
            self.give_to_panels(event, bench);
        }
        if let Some(button) = editor_button(button).filter(|_| for_editor) {
            self.routing.held_by_editor.push(button);
            self.report_pointer(bench);
            self.send(Event::Button { button, pressed: true }, bench);
        }
    }

    fn release(&mut self, event: &WindowEvent, button: MouseButton, bench: &mut Workbench) {
        self.routing.held_by_panels.retain(|&held| held != button);
        self.give_to_panels(event, bench);
        let held = &mut self.routing.held_by_editor;
        if let Some(at) = held.iter().position(|&held| Some(held) == editor_button(button)) {
            let button = held.remove(at);
            self.send(Event::Button { button, pressed: false }, bench);
        }
    }

    fn pixels_per_point(&self) -> f64 {
        egui_winit::pixels_per_point(&self.egui, &self.window).into()
    }

    fn editor_is_dragging(&self, state: &AppState) -> bool {
        state.editor.is_dragging() || !self.routing.held_by_editor.is_empty()
    }

    fn editor_has_pointer(&self, state: &AppState) -> bool {
        let over_viewport = |pointer: DVec2| {
            let pointer = egui::pos2(pointer.x as f32, pointer.y as f32);
            // The grips that resize panels reach into the viewport.
            let grip = self.egui.global_style().interaction.resize_grab_radius_side;
            let covered = self.egui.layer_id_at(pointer).is_some_and(|layer| layer.order != egui::Order::Background);
            state.viewport.rect.shrink(grip).contains(pointer) && !covered
        };
        let free = state.prompt.is_none() && (self.routing.held_by_panels.is_empty() || state.is_dragging_asset);
        self.editor_is_dragging(state) || (free && self.routing.pointer.position().is_some_and(over_viewport))
    }

    /// Tells the editor where the pointer is. It does so over the panels too, or a G pressed there would start with a
    /// jump.
    pub(super) fn report_pointer(&mut self, bench: &mut Workbench) {
        let is_under_menu = self.egui.any_popup_open() && !self.editor_is_dragging(&bench.state);
        let is_inside = self.editor_has_pointer(&bench.state) && !is_under_menu;
        let event = match self.routing.pointer.position().map(|pointer| pointer - viewport_corner(&bench.state)) {
            Some(position) if is_inside => Event::PointerMoved(position),
            Some(position) => Event::PointerMovedOutside(position),
            None => Event::PointerLeft,
        };
        self.send(event, bench);
    }
}

pub(super) fn viewport_corner(state: &AppState) -> DVec2 {
    DVec2::new(state.viewport.rect.min.x.into(), state.viewport.rect.min.y.into())
}

fn editor_button(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Some(Button::Left),
        MouseButton::Middle => Some(Button::Middle),
        MouseButton::Right => Some(Button::Right),
        _ => None,
    }
}
