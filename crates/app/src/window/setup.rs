//! Connects to the display and opens the window, saying what to install when that fails.

use std::panic;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use winit::dpi::LogicalSize;
use winit::error::EventLoopError;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Icon, Window};

use crate::workbench::Workbench;

const ICON: &[u8] = include_bytes!("../../../../assets/icon.png");
const DEFAULT_SIZE: [f64; 2] = [1440.0, 900.0];
const MIN_SIZE: [f64; 2] = [640.0, 400.0];
/// How much of the screen the window may start with, to leave room for bars and its own frame.
const SCREEN_SHARE: f64 = 0.92;

const FREE_DESKTOP: bool = cfg!(all(unix, not(target_os = "macos")));
const HEADLESS_HINT: &str = "The subcommands (see maquette --help) need no display.";
const LIBRARY_HINT: &str = "Check that DISPLAY or WAYLAND_DISPLAY names a running desktop, and that its libraries are \
    installed (Debian and Ubuntu: sudo apt install libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0).";

pub(super) fn event_loop() -> Result<EventLoop<()>> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if FREE_DESKTOP && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set) {
        bail!(
            "there is no display: neither DISPLAY nor WAYLAND_DISPLAY is set. Start from a desktop, or install a \
             virtual one (Debian and Ubuntu: sudo apt install xvfb) and use xvfb-run. {HEADLESS_HINT}"
        );
    }
    connect().map_err(|cause| {
        let hint = if FREE_DESKTOP { LIBRARY_HINT } else { "" };
        anyhow!("the display cannot be opened: {}. {hint} {HEADLESS_HINT}", cause.trim_end_matches('.'))
    })
}

/// Builds the event loop, with a plain cause if that fails. winit panics when a keyboard library is missing, and puts
/// its own source location into other errors.
fn connect() -> Result<EventLoop<()>, String> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let connected = panic::catch_unwind(build_event_loop);
    panic::set_hook(hook);
    let without_location = |text: String| match text.split_once(": ") {
        Some((location, cause)) if location.starts_with("os error at") => cause.to_owned(),
        _ => text,
    };
    connected.map_err(crate::message::of_panic)?.map_err(|error| without_location(error.to_string()))
}

fn build_event_loop() -> Result<EventLoop<()>, EventLoopError> {
    let builder = &mut EventLoop::builder();
    // The default menu takes Cmd+H from the keymap, and its Cmd+Q ends the process without asking about changes.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
    builder.build()
}

pub(super) fn window(event_loop: &ActiveEventLoop, bench: &Workbench) -> Result<Arc<Window>> {
    let shape = bench.settings.config.window;
    let wanted = shape.map(|shape| shape.size).filter(|size| size.iter().all(|side| side.is_finite()));
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let screen: [f64; 2] =
        monitor.map_or([f64::MAX; 2], |monitor| monitor.size().to_logical::<f64>(monitor.scale_factor()).into());
    let side = |at: usize| wanted.unwrap_or(DEFAULT_SIZE)[at].min(screen[at] * SCREEN_SHARE).max(MIN_SIZE[at]);
    let attributes = Window::default_attributes()
        .with_title(bench.title())
        .with_window_icon(icon())
        .with_inner_size(LogicalSize::new(side(0).round(), side(1).round()))
        .with_min_inner_size(LogicalSize::<f64>::from(MIN_SIZE))
        .with_maximized(shape.is_some_and(|shape| shape.maximised));
    // The desktop finds its entry by this name. X11 shares the attribute.
    #[cfg(all(unix, not(target_os = "macos")))]
    let attributes =
        winit::platform::wayland::WindowAttributesExtWayland::with_name(attributes, "maquette", "maquette");
    Ok(Arc::new(event_loop.create_window(attributes).context("the window cannot be opened")?))
}

fn icon() -> Option<Icon> {
    // X11 sends the icon in one request of limited size.
    let picture = image::load_from_memory(ICON).ok()?.thumbnail(128, 128).into_rgba8();
    let (width, height) = picture.dimensions();
    Icon::from_rgba(picture.into_raw(), width, height).ok()
}
