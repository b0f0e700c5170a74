//! The event loop. It sleeps until input, a finished job or a timer wakes it, so an idle window costs nothing.
//!
//! Input is handled as it arrives rather than once a frame, so its effect never depends on the frame rate.

mod effects;
mod frame;
mod input;
mod keys;
mod pointer;
mod presenter;
mod setup;
mod software;
mod thumbnail_cache;
mod thumbnails;
mod touch;
mod view_set;
mod viewport_renderer;
mod window_state;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use tracing::debug_span;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use self::window_state::WindowState;
use crate::config::Folders;
use crate::document::Permissions;
use crate::workbench::{Waker, Workbench};

pub(crate) fn run(files: Vec<PathBuf>, permissions: Permissions) -> Result<()> {
    crate::platform::return_large_blocks();
    let event_loop = setup::event_loop()?;
    let proxy = event_loop.create_proxy();
    let waker: Waker = Arc::new(move || proxy.send_event(()).unwrap_or_default());
    let mut bench = Workbench::new(Folders::of_user()?, permissions, waker.clone());
    bench.start(files);

    let mut app = App { bench, waker, window_state: None, outcome: Ok(()) };
    let ended = event_loop.run_app(&mut app).context("the connection to the display was lost");
    app.bench.finish();
    // Freeing a large scene piece by piece would only delay the exit.
    std::mem::forget(app.bench);
    app.outcome.and(ended)
}

struct App {
    bench: Workbench,
    waker: Waker,
    window_state: Option<WindowState>,
    outcome: Result<()>,
}

impl App {
    fn show(&mut self, window_state: Result<WindowState>, event_loop: &ActiveEventLoop) {
        match window_state {
            Ok(window_state) => self.window_state = Some(window_state),
            Err(error) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window_state.is_none() {
            let window = setup::window(event_loop, &self.bench);
            let window_state = window.and_then(|window| WindowState::new(window, &mut self.bench, self.waker.clone()));
            self.show(window_state, event_loop);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(window_state) = &mut self.window_state else { return };
        match event {
            WindowEvent::RedrawRequested => {
                debug_span!(target: "timing", "frame").in_scope(|| window_state.draw(&mut self.bench))
            }
            event => debug_span!(target: "timing", "input").in_scope(|| window_state.handle(&event, &mut self.bench)),
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(window_state), DeviceEvent::MouseMotion { delta }) = (&mut self.window_state, event) {
            window_state.handle_raw_motion(delta.into(), &mut self.bench);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(window_state) = self.window_state.take_if(|window_state| window_state.presenter.lost().is_some()) {
            let window_state = window_state.reopen(&mut self.bench, self.waker.clone());
            self.show(window_state, event_loop);
        }
        let Some(window_state) = &mut self.window_state else { return };
        debug_span!(target: "timing", "poll").in_scope(|| window_state.poll(&mut self.bench));
        if self.bench.has_quit() {
            return event_loop.exit();
        }
        let next_frame = window_state.next_frame(Instant::now());
        let wake_at = next_frame.into_iter().chain(self.bench.next_deadline()).min();
        event_loop.set_control_flow(wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// Wayland needs the surface and the clipboard gone before its connection closes.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.window_state = None;
        // Quitting from the Dock or logging out ends the process here, without returning from the event loop.
        if cfg!(target_os = "macos") {
            self.bench.finish();
        }
    }
}
