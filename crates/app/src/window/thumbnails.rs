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
use maquette_scene::{Asset, AssetNode, FileScene, Image, Material, Mesh, Pixels, Scene, Shape};

use super::thumbnail_cache::ThumbnailCache;
use crate::config::QualityPreference;
use crate::message;
use crate::picture::{Look, Offscreen, Overlays};
use crate::state::{Thumbnail, ThumbnailSubject, Thumbnails};
use crate::workbench::Waker;

/// A thumbnail's side in pixels: a tile of 96 points at twice the usual density.
const SIDE: u32 = 192;
/// A middle grey, against which both black and white pieces show.
const BACKDROP: Color = Color::hex(0x8d_92_9b);
/// A preview's side in pixels: the width of the inspector at twice the usual density.
const PREVIEW_SIDE: u32 = 560;
/// The camera step that fills the picture with a material's ball.
const BALL_CAMERA: &str = "camera 1 0.6 2 0 0 0 fov 30";
/// How long the device is kept for another thumbnail. In software it holds about as much memory as the viewport.
const DEVICE_IDLE_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct ThumbnailWorker {
    /// The channel of requests and the thread. Both are there until the worker is dropped.
    running: Option<(mpsc::Sender<ThumbnailSubject>, JoinHandle<()>)>,
    cancel: Arc<AtomicBool>,
    results: mpsc::Receiver<(ThumbnailSubject, Result<Pixels>)>,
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
                inbox.recv_timeout(DEVICE_IDLE_TIMEOUT).ok().or_else(|| {
                    *offscreen = None;
                    inbox.recv().ok()
                })
            };
            while let Some(subject) = next(&mut offscreen) {
                let picture = message::contain_panic(|| match &subject {
                    ThumbnailSubject::Asset(path) => match cache.get(path) {
                        Some(pixels) => Ok(pixels),
                        None => cache.insert_with(path, || of_asset(path, &cancelled, &mut offscreen)),
                    },
                    ThumbnailSubject::Image(image) => of_image(image, SIDE),
                    ThumbnailSubject::Preview(image, channel) => {
                        of_image(image, PREVIEW_SIDE).map(|pixels| opaque(pixels, *channel))
                    }
                    ThumbnailSubject::Material(material) => of_material(material, &mut offscreen),
                });
                outbox.send((subject, picture)).ok();
                waker();
            }
        });
        Self { running: Some((requests, thread)), cancel, results, busy: false }
    }

    /// Starts on a thumbnail, unless another is being made. The panels ask again for what they still show.
    pub(super) fn request(&mut self, subject: ThumbnailSubject) {
        if !self.busy
            && let Some((requests, _)) = &self.running
        {
            self.busy = requests.send(subject).is_ok();
        }
    }

    /// Takes in a finished thumbnail. Returns whether there was one.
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

/// The picture, and the files that it shows.
fn of_asset(path: &Path, cancel: &AtomicBool, kept: &mut Option<Offscreen>) -> Result<(Pixels, Vec<PathBuf>)> {
    let mut options = OpenOptions::default();
    options.cancel = Some(cancel);
    let scene = maquette_formats::open(path, &options)?.scene;
    let files = maquette_formats::watched_files(&scene);
    Ok((snapshot(framed(scene), kept)?, files))
}

fn of_material(material: &Arc<Material>, kept: &mut Option<Offscreen>) -> Result<Pixels> {
    let mut mesh = Mesh::clone(Shape::Sphere.mesh());
    mesh.primitives[0].material = Some(0);
    let ball = Asset {
        nodes: vec![AssetNode { mesh: Some(0), ..AssetNode::default() }],
        scenes: vec![FileScene { name: None, roots: vec![0] }],
        meshes: vec![Arc::new(mesh)],
        materials: vec![material.clone()],
        ..Asset::default()
    };
    let mut editor = framed(Scene::from_asset(Arc::new(ball))?);
    maquette_editor::parse_script(BALL_CAMERA)?.iter().try_for_each(|line| editor.step(&line.step))?;
    snapshot(editor, kept)
}

fn framed(scene: Scene) -> Editor {
    let mut editor = Editor::new(Scene::default());
    editor.handle(Event::Resized(DVec2::splat(SIDE.into())));
    editor.open(scene);
    editor
}

/// Draws the scene. The renderer is put back only after a success, so a failed device is replaced.
fn snapshot(mut editor: Editor, kept: &mut Option<Offscreen>) -> Result<Pixels> {
    let mut offscreen = kept.take().map_or_else(Offscreen::new, Ok)?;
    let mut look = Look::new(QualityPreference::Low, None, Overlays::Hidden);
    look.set_background(BACKDROP);
    let (pixels, _) = offscreen.snapshot(&mut editor, &look)?;
    *kept = Some(offscreen);
    Ok(pixels)
}

fn of_image(image: &Image, side: u32) -> Result<Pixels> {
    image.with_pixels(|pixels| shrink(pixels, side)).map_err(|cause| anyhow!(cause))?
}

fn shrink(Pixels { width, height, rgba }: Pixels, side: u32) -> Result<Pixels> {
    let full = image::RgbaImage::from_raw(width, height, rgba).context("the image is cut short")?;
    let small =
        if width.max(height) > side { image::DynamicImage::from(full).thumbnail(side, side).into() } else { full };
    Ok(Pixels { width: small.width(), height: small.height(), rgba: small.into_raw() })
}

/// The colours without their alpha, or one channel in grey.
fn opaque(mut pixels: Pixels, channel: Option<usize>) -> Pixels {
    for pixel in pixels.rgba.as_chunks_mut::<4>().0 {
        let [r, g, b] = [0, 1, 2].map(|own| pixel[channel.unwrap_or(own)]);
        *pixel = [r, g, b, u8::MAX];
    }
    pixels
}
