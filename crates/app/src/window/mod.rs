//! The event loop. It sleeps until input, a finished job or a timer wakes it, so an idle window costs nothing.
//!
//! Input is handled as it arrives rather than once a frame, so its effect never depends on the frame rate.

mod canvas;
mod damage;
mod easel;
mod effects;
mod frame;
mod input;
mod keys;
mod painter;
mod pointer;
mod setup;
mod thumbnails;
mod timings;
mod touch;
mod view;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use self::view::View;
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

    let mut app = App { bench, waker, view: None, outcome: Ok(()) };
    let ended = event_loop.run_app(&mut app).context("the connection to the display was lost");
    app.bench.finish();
    // Freeing a large scene piece by piece would only delay the exit.
    std::mem::forget(app.bench);
    app.outcome.and(ended)
}

struct App {
    bench: Workbench,
    waker: Waker,
    view: Option<View>,
    outcome: Result<()>,
}

impl App {
    fn show(&mut self, view: Result<View>, event_loop: &ActiveEventLoop) {
        match view {
            Ok(view) => self.view = Some(view),
            Err(error) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.view.is_none() {
            let window = setup::window(event_loop, &self.bench);
            let view = window.and_then(|window| View::new(window, &mut self.bench, self.waker.clone()));
            self.show(view, event_loop);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(view) = &mut self.view else { return };
        match event {
            WindowEvent::RedrawRequested => timings::measure("frame", || view.draw(&mut self.bench)).0,
            event => timings::measure("input", || view.handle(&event, &mut self.bench)).0,
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(view), DeviceEvent::MouseMotion { delta }) = (&mut self.view, event) {
            view.handle_raw_motion(delta.into(), &mut self.bench);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(view) = self.view.take_if(|view| view.painter.lost().is_some()) {
            let view = view.revive(&mut self.bench, self.waker.clone());
            self.show(view, event_loop);
        }
        let Some(view) = &mut self.view else { return };
        timings::measure("chores", || view.catch_up(&mut self.bench));
        if self.bench.has_quit() {
            return event_loop.exit();
        }
        let next_frame = view.next_frame(Instant::now());
        let wake_at = next_frame.into_iter().chain(self.bench.next_deadline()).min();
        event_loop.set_control_flow(wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    /// Wayland needs the surface and the clipboard gone before its connection closes.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.view = None;
        // Quitting from the Dock or logging out ends the process here, without returning from the event loop.
        if cfg!(target_os = "macos") {
            self.bench.finish();
        }
    }
}
