//! Everything tied to the window and its graphics device. The work is in the [`Workbench`], so when the device is
//! lost this is simply thrown away and made again.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use maquette_editor::{Event, PointerCapture};
use winit::window::Window;

use super::input::Routing;
use super::presenter::SurfacePresenter;
use super::thumbnails::ThumbnailWorker;
use crate::config::Theme;
use crate::message;
use crate::state::{Level, Thumbnails};
use crate::ui::Shell;
use crate::workbench::{Waker, Workbench};

/// A device that keeps failing sooner than this after it was opened will not get better.
const HEALTHY_AFTER: Duration = Duration::from_secs(30);
const MAX_QUICK_FAILURES: u32 = 3;

pub(super) struct WindowState {
    pub(super) presenter: SurfacePresenter,
    pub(super) egui: egui::Context,
    pub(super) platform: egui_winit::State,
    pub(super) shell: Shell,
    pub(super) routing: Routing,
    pub(super) capture: PointerCapture,
    pub(super) thumbnails: ThumbnailWorker,
    pub(super) title: String,
    /// The theme that the title bar was last given.
    pub(super) theme: Option<Theme>,
    /// When the editor's animations last advanced, while any is running.
    pub(super) animated_at: Option<Instant>,
    pub(super) redraw_at: Option<Instant>,
    pub(super) rests_until: Instant,
    pub(super) asked_to_draw: bool,
    /// The panels as they are on screen, if that is known.
    pub(super) shown: Option<Vec<egui::epaint::ClippedShape>>,
    opened_at: Instant,
    quick_failures: u32,
    pub(super) window: Arc<Window>,
}

impl WindowState {
    pub(super) fn new(window: Arc<Window>, bench: &mut Workbench, waker: Waker) -> Result<Self> {
        let egui = egui::Context::default();
        let presenter = SurfacePresenter::new(window.clone(), &egui, waker.clone())?;
        let scale = Some(window.scale_factor() as f32);
        let largest_side = Some(presenter.largest_side() as usize);
        let mut platform =
            egui_winit::State::new(egui.clone(), egui::ViewportId::ROOT, &window, scale, window.theme(), largest_side);
        platform.egui_input_mut().focused = window.has_focus();
        bench.paths.dialog = Some(rfd::FileDialog::new().set_parent(&*window));
        bench.state.viewport.textures.clear();
        bench.state.viewport.adapter = presenter.viewports.gpu().name();
        bench.state.thumbnails = Thumbnails::default();
        let mut window_state = Self {
            shell: Shell::new(&egui),
            presenter,
            egui,
            platform,
            routing: Routing::default(),
            capture: PointerCapture::Free,
            thumbnails: ThumbnailWorker::new(waker, bench.folders().thumbnails.clone()),
            title: bench.title(),
            theme: None,
            animated_at: None,
            redraw_at: Some(Instant::now()),
            rests_until: Instant::now(),
            asked_to_draw: false,
            shown: None,
            opened_at: Instant::now(),
            quick_failures: 0,
            window,
        };
        // A scene is framed as it opens, which needs the viewport's size. The first pass settles the UI scale.
        window_state.lay_out(bench);
        window_state.lay_out(bench);
        Ok(window_state)
    }

    /// Starts again on a new device.
    pub(super) fn reopen(mut self, bench: &mut Workbench, waker: Waker) -> Result<Self> {
        self.send(Event::FocusLost, bench);
        bench.autosave_now();
        let cause = self.presenter.lost().unwrap_or_default().to_owned();
        let quick_failures = if self.opened_at.elapsed() < HEALTHY_AFTER { self.quick_failures + 1 } else { 1 };
        let window = self.window.clone();
        let modifiers = self.routing.modifiers;
        drop(self);

        let kept =
            if bench.state.editor.is_modified() { "Unsaved changes will be offered at the next start." } else { "" };
        if quick_failures > MAX_QUICK_FAILURES {
            bail!("the graphics device keeps failing: {cause}. {kept}");
        }
        message::report("maquette", &format!("the graphics device failed and is being restarted: {cause}"));
        bench.state.notify(Level::Warning, "The graphics device failed and was restarted. Nothing was lost.");
        match Self::new(window, bench, waker) {
            Ok(mut window_state) => {
                // The system will not tell again of keys that are still held.
                window_state.set_modifiers(modifiers, bench);
                Ok(Self { quick_failures, ..window_state })
            }
            Err(error) => bail!("the graphics device was lost, and {}", message::with_consequence(&error, kept)),
        }
    }

    /// Takes in whatever other threads have finished.
    pub(super) fn poll(&mut self, bench: &mut Workbench) {
        let has_pictures =
            self.presenter.collect_scene() | self.thumbnails.collect(&self.egui, &mut bench.state.thumbnails);
        if bench.poll(Instant::now()) | has_pictures {
            self.apply_effects(bench);
            self.redraw_after(Duration::ZERO);
        }
    }

    pub(super) fn redraw_after(&mut self, delay: Duration) {
        self.redraw_at = self.redraw_at.into_iter().chain(Instant::now().checked_add(delay)).min();
    }

    /// Asks for a frame that is due, or says when the next one will be.
    pub(super) fn next_frame(&mut self, now: Instant) -> Option<Instant> {
        self.redraw_at = self.redraw_at.map(|due| due.max(self.rests_until));
        if self.redraw_at.take_if(|due| *due <= now).is_some() {
            self.asked_to_draw = true;
            self.window.request_redraw();
        }
        self.redraw_at
    }
}
