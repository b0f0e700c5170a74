//! Draws the scene apart from the window, for software adapters.
//!
//! There one picture can take seconds, and a device draws what it is given in order. So the scene gets a device of its
//! own, another thread draws each picture, and the panels go on answering meanwhile.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread::JoinHandle;

use anyhow::Result;
use egui::{ColorImage, TextureHandle, TextureOptions};
use maquette_renderer::{Frame, Gpu, GpuError, Renderer, Report};
use maquette_scene::Pixels;

use crate::workbench::Waker;
use crate::{message, platform};

type Drawn = Result<(Report, ColorImage)>;

pub(super) struct Easel {
    gpu: Gpu,
    /// The drawing thread holds the lock.
    renderer: Arc<Mutex<Renderer>>,
    drawing: Option<(JoinHandle<()>, mpsc::Receiver<Drawn>)>,
    /// Of the last picture, until it is handed on.
    report: Option<Report>,
    picture: TextureHandle,
    waker: Waker,
}

impl Easel {
    pub(super) fn new(egui: &egui::Context, waker: Waker) -> Result<Self> {
        // The driver's threads take their priority from the one that opens it.
        let opening = std::thread::spawn(|| {
            platform::lower_thread_priority();
            Gpu::headless()
        });
        let gpu = opening.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        let blank = ColorImage::filled([1, 1], crate::ui::EMPTY_VIEWPORT);
        let picture = egui.load_texture("scene", blank, TextureOptions::NEAREST);
        Ok(Self {
            renderer: Arc::new(Mutex::new(Renderer::new(&gpu))),
            gpu,
            drawing: None,
            report: None,
            picture,
            waker,
        })
    }

    pub(super) fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub(super) fn texture(&self) -> egui::TextureId {
        self.picture.id()
    }

    pub(super) fn is_drawing(&self) -> bool {
        self.drawing.is_some()
    }

    /// Starts on `frame`, unless the last one is unfinished: frames are skipped, never queued. A report comes with the
    /// call after its picture was collected.
    pub(super) fn start(&mut self, frame: &Frame) -> Option<Report> {
        if self.is_drawing() {
            return None;
        }
        let mut renderer = lock(&self.renderer);
        if !renderer.follow(frame) {
            let mut report = renderer.draw();
            report.notices.extend(self.report.take().into_iter().flat_map(|earlier| earlier.notices));
            return Some(report);
        }
        let (renderer, waker, (sender, finished)) = (self.renderer.clone(), self.waker.clone(), mpsc::channel());
        let thread = std::thread::spawn(move || {
            platform::lower_thread_priority();
            let drawn = message::contain_panic(|| {
                let mut renderer = lock(&renderer);
                Ok((renderer.draw(), image_of(renderer.read_pixels()?)))
            });
            sender.send(drawn).ok();
            waker();
        });
        self.drawing = Some((thread, finished));
        self.report.take()
    }

    /// Returns whether the drawing has just ended.
    pub(super) fn collect(&mut self) -> Result<bool> {
        let Some(drawn) = self.drawing.as_ref().and_then(|(_, finished)| finished.try_recv().ok()) else {
            return Ok(false);
        };
        self.wait();
        let (report, image) = drawn?;
        self.report = Some(report);
        self.show(image);
        Ok(true)
    }

    fn show(&mut self, image: ColorImage) {
        if image.resolution() == self.picture.resolution() {
            self.picture.set_partial([0, 0], image, TextureOptions::NEAREST);
        } else {
            self.picture.set(image, TextureOptions::NEAREST);
        }
    }

    /// Waits for the picture in hand.
    pub(super) fn read_pixels(&self) -> Result<Pixels, GpuError> {
        lock(&self.renderer).read_pixels()
    }

    fn wait(&mut self) {
        self.drawing.take().map(|(thread, _)| thread.join());
    }
}

impl Drop for Easel {
    /// Drivers crash when the process exits under them.
    fn drop(&mut self) {
        self.wait();
    }
}

fn lock(renderer: &Mutex<Renderer>) -> MutexGuard<'_, Renderer> {
    renderer.lock().unwrap_or_else(PoisonError::into_inner)
}

fn image_of(pixels: Pixels) -> ColorImage {
    ColorImage::from_rgba_premultiplied([pixels.width as usize, pixels.height as usize], &pixels.rgba)
}
