//! Makes thumbnails one at a time, on a thread with a graphics device of its own, so a bad file cannot stall or
//! break the window's.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use glam::DVec2;
use maquette_editor::{Editor, Event};
use maquette_formats::OpenOptions;
use maquette_geom::Color;
use maquette_scene::{Image, Pixels};

use super::thumbnail_cache::ThumbnailCache;
use crate::config::Quality;
use crate::message;
use crate::picture::{Look, Offscreen, Overlays};
use crate::state::{Subject, Thumbnail, Thumbnails};
use crate::workbench::Waker;

/// In pixels: a tile of 96 points at twice the usual density.
const SIDE: u32 = 192;
/// A middle grey, against which both black and white pieces show.
const BACKDROP: Color = Color::hex(0x8d_92_9b);
/// How long the device is kept for another thumbnail. In software it holds about as much memory as the viewport.
const LINGER: Duration = Duration::from_secs(5);

pub(super) struct ThumbnailWorker {
    /// Both are there until it is dropped.
    running: Option<(mpsc::Sender<Subject>, JoinHandle<()>)>,
    cancel: Arc<AtomicBool>,
    results: mpsc::Receiver<(Subject, Result<Pixels>)>,
    busy: bool,
}

impl ThumbnailWorker {
    pub(super) fn new(waker: Waker, cache_folder: PathBuf) -> Self {
        let (requests, inbox) = mpsc::channel();
        let (outbox, results) = mpsc::channel();
        let cancel = Arc::new(AtomicBool::new(false));
        let cancelled = cancel.clone();
        let thread = std::thread::spawn(move || {
            let cache = std::cell::LazyCell::new(|| ThumbnailCache::open(cache_folder));
            let mut offscreen = None;
            let next = |offscreen: &mut Option<Offscreen>| {
                inbox.recv_timeout(LINGER).ok().or_else(|| {
                    *offscreen = None;
                    inbox.recv().ok()
                })
            };
            while let Some(subject) = next(&mut offscreen) {
                let picture = message::contain_panic(|| match &subject {
                    Subject::Asset(path) => match cache.get(path) {
                        Some(pixels) => Ok(pixels),
                        None => cache.insert_with(path, || of_asset(path, &cancelled, &mut offscreen)),
                    },
                    Subject::Image(image) => of_image(image),
                });
                outbox.send((subject, picture)).ok();
                waker();
            }
        });
        Self { running: Some((requests, thread)), cancel, results, busy: false }
    }

    /// Ignored while another is being made: the panels ask again for what they still show.
    pub(super) fn request(&mut self, subject: Subject) {
        self.busy = self.busy || self.running.as_ref().is_some_and(|(requests, _)| requests.send(subject).is_ok());
    }

    /// Returns whether one was finished.
    pub(super) fn collect(&mut self, egui: &egui::Context, thumbnails: &mut Thumbnails) -> bool {
        let Ok((subject, picture)) = self.results.try_recv() else { return false };
        self.busy = false;
        let thumbnail = match picture {
            Ok(Pixels { width, height, rgba }) => {
                let image = egui::ColorImage::from_rgba_unmultiplied([width as usize, height as usize], &rgba);
                Thumbnail::Ready(egui.load_texture("thumbnail", image, egui::TextureOptions::LINEAR))
            }
            Err(error) => Thumbnail::Failed(message::of_error(&error)),
        };
        thumbnails.insert(subject, thumbnail);
        true
    }
}

impl Drop for ThumbnailWorker {
    /// Drivers crash when the process exits under them, so the thread is waited for.
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
        if let Some((requests, thread)) = self.running.take() {
            drop(requests);
            thread.join().ok();
        }
    }
}

/// The picture, and the files that it shows. The renderer is put back only after a success, so a failed device is replaced.
fn of_asset(path: &Path, cancel: &AtomicBool, kept: &mut Option<Offscreen>) -> Result<(Pixels, Vec<PathBuf>)> {
    let mut editor = Editor::new(Default::default());
    editor.handle(Event::Resized(DVec2::splat(SIDE.into())));
    let mut options = OpenOptions::default();
    options.cancel = Some(cancel);
    editor.open(maquette_formats::open(path, &options)?.scene);
    let mut offscreen = kept.take().map_or_else(Offscreen::new, Ok)?;
    let mut look = Look::new(Quality::Low, None, Overlays::Hidden);
    look.set_background(BACKDROP);
    let (pixels, _) = offscreen.snapshot(&mut editor, &look)?;
    *kept = Some(offscreen);
    Ok((pixels, maquette_formats::watched_files(editor.scene())))
}

fn of_image(image: &Image) -> Result<Pixels> {
    image.with_pixels(shrink).map_err(|cause| anyhow!(cause))?
}

fn shrink(Pixels { width, height, rgba }: Pixels) -> Result<Pixels> {
    let full = image::RgbaImage::from_raw(width, height, rgba).context("the image is cut short")?;
    let small =
        if width.max(height) > SIDE { image::DynamicImage::from(full).thumbnail(SIDE, SIDE).into() } else { full };
    Ok(Pixels { width: small.width(), height: small.height(), rgba: small.into_raw() })
}
