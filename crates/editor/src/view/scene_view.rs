//! What the host must draw in a frame: one picture for each viewport, and the preview of a selected camera.

use glam::DVec2;
use maquette_geom::{Camera, ClipPlanes, DrawList, Shading};
use maquette_scene::{NodeId, Scene};

use super::scene_camera::SceneCamera;
use crate::LensValues;
use crate::context::Context;
use crate::overlay::overlay;
use crate::tools::ToolStack;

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
    /// The active viewport's view of an exported file. The editor has none, but a host may add it.
    ExportPreview,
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

impl SceneView {
    /// The lit picture of this size that a camera node sees, with no editor aids. It holds the camera's whole frame.
    pub fn through_camera(scene: &Scene, node: NodeId, size: DVec2) -> Option<Self> {
        let scene_camera = SceneCamera::of(scene, node)?;
        Some(Self {
            id: ViewId::CameraPreview,
            camera: scene_camera.camera(size, scene_camera.frame_size(size).y),
            clip_planes: scene_camera.clip_planes(),
            shading: Shading::Lit,
            grid: false,
            shows_aids: false,
            hovered: None,
            draw_list: DrawList::default(),
        })
    }
}

/// Every picture to draw in this frame: the viewports in reading order, then the camera preview if it is shown.
pub(crate) fn scene_views(context: &Context, tools: &ToolStack) -> Vec<SceneView> {
    let viewports = context.viewports.iter().map(|(index, viewport)| SceneView {
        id: ViewId::Viewport(index),
        camera: viewport.camera(&context.document.scene),
        clip_planes: viewport.clip_planes(&context.document.scene),
        shading: viewport.display.shading,
        grid: viewport.display.grid,
        shows_aids: true,
        hovered: viewport.hover.node,
        draw_list: overlay(context, tools, viewport, index == context.viewports.active_index()),
    });
    viewports.chain(camera_preview(context)).collect()
}

/// Implements [`crate::Editor::camera_preview`].
pub(crate) fn camera_preview(context: &Context) -> Option<SceneView> {
    let node = context.document.selection.active().filter(|_| context.display().camera_preview)?;
    let scene_camera = SceneCamera::of(&context.document.scene, node)?;
    let is_shown =
        context.viewports.iter().any(|(_, viewport)| viewport.looking_through(&context.document.scene) == Some(node));
    let width = (context.viewports.size().min_element() * MAX_PREVIEW_SHARE).min(MAX_PREVIEW_WIDTH_PT);
    if is_shown || width < MIN_PREVIEW_WIDTH_PT {
        return None;
    }
    let size = scene_camera.frame_size(DVec2::new(width, width / LensValues::USUAL_ASPECT)).round().max(DVec2::ONE);
    SceneView::through_camera(&context.document.scene, node, size)
}
