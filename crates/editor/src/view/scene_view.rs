//! What the host must draw in a frame: one picture for each viewport, and the preview of a selected camera.

use glam::DVec2;
use maquette_geom::{Camera, ClipPlanes, DrawList, Shading};
use maquette_scene::NodeId;

use super::scene_camera::SceneCamera;
use crate::{Editor, LensValues};

/// The preview's largest width, in points and as a share of the viewport area's shorter side.
const MAX_PREVIEW_WIDTH_PT: f64 = 320.0;
const MAX_PREVIEW_SHARE: f64 = 0.4;
/// A preview narrower than this would show nothing useful.
const MIN_PREVIEW_WIDTH_PT: f64 = 64.0;

/// Identifies a picture from frame to frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ViewId {
    /// The viewport with this index.
    Viewport(usize),
    /// The preview of the selected camera.
    CameraPreview,
}

/// One picture of the scene to draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneView {
    /// Which picture it is.
    pub id: ViewId,
    /// The camera, which also holds the picture's size in points.
    pub camera: Camera,
    /// The clip planes of the scene camera that is looked through, if one is.
    pub clip_planes: ClipPlanes,
    /// How surfaces are drawn.
    pub shading: Shading,
    /// Whether to draw the ground grid.
    pub grid: bool,
    /// Whether to outline the selection. The camera preview shows no editor aids.
    pub shows_aids: bool,
    /// The node under the pointer.
    pub hovered: Option<NodeId>,
    /// The handles, icons and markers to draw over the scene.
    pub draw_list: DrawList,
}

impl Editor {
    /// Every picture to draw in this frame: the viewports in reading order, then the camera preview if it is shown.
    pub fn views(&self) -> Vec<SceneView> {
        let viewports = self.viewports.iter().map(|(index, viewport)| SceneView {
            id: ViewId::Viewport(index),
            camera: viewport.camera(&self.scene),
            clip_planes: viewport.clip_planes(&self.scene),
            shading: viewport.display.shading,
            grid: viewport.display.grid,
            shows_aids: true,
            hovered: viewport.hover.node,
            draw_list: self.overlay(viewport, index == self.viewports.active_index()),
        });
        viewports.chain(self.camera_preview()).collect()
    }

    /// The small view through the active node, if that is a camera that no viewport looks through.
    pub fn camera_preview(&self) -> Option<SceneView> {
        let node = self.selection.active().filter(|_| self.display().camera_preview)?;
        let scene_camera = SceneCamera::of(&self.scene, node)?;
        let is_shown = self.viewports.iter().any(|(_, viewport)| viewport.looking_through(&self.scene) == Some(node));
        let width = (self.viewports.size().min_element() * MAX_PREVIEW_SHARE).min(MAX_PREVIEW_WIDTH_PT);
        if is_shown || width < MIN_PREVIEW_WIDTH_PT {
            return None;
        }
        let size = scene_camera.frame_size(DVec2::new(width, width / LensValues::USUAL_ASPECT)).round().max(DVec2::ONE);
        Some(SceneView {
            id: ViewId::CameraPreview,
            camera: scene_camera.camera(size, size.y),
            clip_planes: scene_camera.clip_planes(),
            shading: Shading::Lit,
            grid: false,
            shows_aids: false,
            hovered: None,
            draw_list: DrawList::default(),
        })
    }
}
