//! Draws the views apart from the window.
//!
//! In software one picture can take seconds, and a device draws what it is given in order. So the scene gets a device
//! of its own, another thread draws each frame, and the panels go on answering meanwhile.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::JoinHandle;

use anyhow::Result;
use egui::{ColorImage, TextureHandle, TextureId, TextureOptions};
use maquette_editor::ViewId;
use maquette_renderer::{Frame, Gpu};
use maquette_scene::Pixels;

use crate::window::view_set::{Reports, ViewSet};
use crate::workbench::Waker;
use crate::{message, platform};

/// The reports of one frame, and the pictures that changed in it.
struct FinishedFrame {
    reports: Reports,
    images: Vec<(ViewId, ColorImage)>,
}

pub(in crate::window) struct BackgroundRenderer {
    gpu: Gpu,
    /// The views. The drawing thread holds the lock.
    views: Arc<Mutex<ViewSet>>,
    drawing: Option<(JoinHandle<()>, mpsc::Receiver<Result<FinishedFrame>>)>,
    /// The reports of the last frame, until they are handed on.
    reports: Reports,
    textures: BTreeMap<ViewId, TextureHandle>,
    egui: egui::Context,
    waker: Waker,
}

impl BackgroundRenderer {
    pub(in crate::window) fn new(egui: &egui::Context, waker: Waker) -> Result<Self> {
        // The driver's threads take their priority from the one that opens it.
        let opening = std::thread::spawn(|| {
            platform::lower_thread_priority();
            Gpu::headless()
        });
        let gpu = opening.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(Self {
            views: Arc::new(Mutex::new(ViewSet::new(&gpu))),
            gpu,
            drawing: None,
            reports: Vec::new(),
            textures: BTreeMap::new(),
            egui: egui.clone(),
            waker,
        })
    }

    pub(in crate::window) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub(in crate::window) fn textures(&self) -> BTreeMap<ViewId, TextureId> {
        self.textures.iter().map(|(&id, texture)| (id, texture.id())).collect()
    }

    pub(in crate::window) fn is_drawing(&self) -> bool {
        self.drawing.is_some()
    }

    /// Starts on `frames`, unless the last ones are unfinished: frames are skipped, never queued. Reports come with the
    /// call after their pictures were collected.
    pub(in crate::window) fn start(&mut self, frames: &[(ViewId, Frame)]) -> Reports {
        if self.is_drawing() {
            return Vec::new();
        }
        self.textures.retain(|id, _| frames.iter().any(|(shown, _)| shown == id));
        let mut reports = std::mem::take(&mut self.reports);
        let mut views = lock(&self.views);
        if !views.follow(frames) {
            // The earlier reports' wish for another frame is out of date.
            reports.iter_mut().for_each(|(_, report)| report.next_frame = None);
            reports.extend(views.draw());
            return reports;
        }
        let views = self.views.clone();
        let waker = self.waker.clone();
        let (sender, finished) = mpsc::channel();
        let thread = std::thread::spawn(move || {
            platform::lower_thread_priority();
            sender.send(message::contain_panic(|| draw(&mut lock(&views)))).ok();
            waker();
        });
        self.drawing = Some((thread, finished));
        reports
    }

    /// Returns whether the drawing has just ended.
    pub(in crate::window) fn collect(&mut self) -> Result<bool> {
        let Some(finished) = self.drawing.as_ref().and_then(|(_, finished)| finished.try_recv().ok()) else {
            return Ok(false);
        };
        self.wait();
        let FinishedFrame { reports, images } = finished?;
        self.reports = reports;
        for (id, image) in images {
            self.show(id, image);
        }
        Ok(true)
    }

    fn show(&mut self, id: ViewId, image: ColorImage) {
        match self.textures.get_mut(&id) {
            Some(texture) if texture.resolution() == image.resolution() => {
                texture.set_partial([0, 0], image, TextureOptions::NEAREST);
            }
            Some(texture) => texture.set(image, TextureOptions::NEAREST),
            None => {
                self.textures.insert(id, self.egui.load_texture("view", image, TextureOptions::NEAREST));
            }
        }
    }

    /// Reads a view's picture, after waiting for the frame in hand.
    pub(in crate::window) fn read_pixels(&self, id: ViewId) -> Result<Pixels> {
        lock(&self.views).read_pixels(id)
    }

    fn wait(&mut self) {
        if let Some((thread, _)) = self.drawing.take() {
            thread.join().ok();
        }
    }
}

impl Drop for BackgroundRenderer {
    /// Drivers crash when the process exits under them.
    fn drop(&mut self) {
        self.wait();
    }
}

fn draw(views: &mut ViewSet) -> Result<FinishedFrame> {
    let reports = views.draw();
    let mut images = Vec::new();
    for &(id, _) in reports.iter().filter(|(_, report)| report.redrawn) {
        let Pixels { width, height, rgba } = views.read_pixels(id)?;
        images.push((id, ColorImage::from_rgba_premultiplied([width as usize, height as usize], &rgba)));
    }
    Ok(FinishedFrame { reports, images })
}

fn lock(views: &Mutex<ViewSet>) -> MutexGuard<'_, ViewSet> {
    views.lock().unwrap_or_else(PoisonError::into_inner)
}
