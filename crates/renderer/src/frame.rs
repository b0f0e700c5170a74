//! What goes into a frame and what comes out. The renderer works out for itself what changed since the last one.

use std::time::Duration;

use maquette_geom::{Camera, DrawList};
use maquette_scene::{NodeId, Scene};

use crate::Settings;

/// Everything that decides one picture.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub scene: &'a Scene,
    /// The picture is the camera's viewport times `pixels_per_point`, rounded.
    pub camera: Camera,
    pub pixels_per_point: f32,
    pub highlights: Highlights<'a>,
    /// The shapes to draw on top. The caller draws the labels, since it owns the fonts.
    pub draw_list: &'a DrawList,
    pub settings: &'a Settings,
}

/// The nodes to outline, each with its whole subtree.
#[derive(Clone, Copy, Debug, Default)]
pub struct Highlights<'a> {
    pub selected: &'a [NodeId],
    /// A number that must change whenever `selected` does, so that a long list need not be compared.
    pub selection_revision: u64,
    pub active: Option<NodeId>,
    pub hovered: Option<NodeId>,
}

/// The outcome of drawing a frame.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// When to render again though nothing changes: the picture is being refined, or textures, meshes or levels of
    /// detail are on their way. `None` once the picture is final.
    pub next_frame: Option<Duration>,
    /// Whether the picture differs from the last frame's.
    pub redrawn: bool,
    /// Whether the picture is in a new texture.
    pub resized: bool,
    /// What could not be drawn as asked, for people. Each is reported once.
    pub notices: Vec<String>,
    pub statistics: Statistics,
}

/// A picture in linear light, with the exposure applied and no tone mapping.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HdrPixels {
    pub width: u32,
    pub height: u32,
    /// Rows from the top. The colours are premultiplied by alpha, as OpenEXR expects.
    pub rgba: Vec<f32>,
}

/// Counts of what the scene holds and what drawing it took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// Visible primitives, counting each instance.
    pub instances: u64,
    /// The triangles of those instances at full detail.
    pub triangles: u64,
    /// The instances that were left after culling. With culling on the GPU, this and `drawn_triangles` can lag by a
    /// frame.
    pub drawn_instances: u64,
    /// The triangles that were left after culling and levels of detail.
    pub drawn_triangles: u64,
    /// Whether compute shaders did the culling.
    pub culled_on_gpu: bool,
    /// The draw calls of the last frame that drew the scene, shadows included.
    pub draw_calls: u64,
    pub lights: u64,
    /// Instance rows that this frame sent to the GPU.
    pub rows_written: u64,
    /// The bytes of those rows, and of the meshes and draw tables that this frame sent.
    pub bytes_written: u64,
    /// The bytes that meshes and textures hold on the GPU.
    pub gpu_bytes: u64,
    /// How many samples each pixel has gathered since the picture last changed.
    pub samples: u32,
    /// Meshes, textures and levels of detail still being prepared.
    pub pending_jobs: u64,
}
