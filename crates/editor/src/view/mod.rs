//! The viewports: their layout, their cameras, and the pictures that the host draws for them.
//!
//! Pointer events and resizes are about the whole viewport area. The editor finds the viewport under the pointer and
//! makes it the active one, so scripts and the window work in several viewports the same way.

mod controller;
mod layout;
mod orbit;
mod scene_camera;
mod scene_view;
mod subject;
mod viewport;
mod viewports;

use std::sync::Arc;

pub(crate) use controller::CameraController;
use glam::{DAffine3, DVec2, DVec3};
pub use layout::{ViewportArrangement, ViewportLayout};
use maquette_geom::{Camera, ClipPlanes};
use maquette_scene::{NodeId, Transform};
pub(crate) use orbit::Orbit;
use scene_camera::SceneCamera;
pub use scene_view::{SceneView, ViewId};
use subject::Subject;
pub use viewport::Viewport;
pub use viewports::Viewports;

use crate::Editor;
use crate::refusal::{Outcome, Refusal};

impl Editor {
    /// The viewports and their layout.
    pub fn viewports(&self) -> &Viewports {
        &self.viewports
    }

    /// Sets the layout, the dividers and the shadings. A change of layout cancels a running gesture.
    pub fn arrange_viewports(&mut self, arrangement: &ViewportArrangement) {
        if arrangement.layout != self.viewports.layout() {
            self.interrupt();
            self.input.view_drag = None;
        }
        self.viewports.arrange(arrangement, &self.scene);
    }

    /// Sends input and view commands to the viewport with this index, unless a drag is running in another.
    pub fn activate_viewport(&mut self, index: usize) {
        if !self.is_bound_to_viewport() {
            self.viewports.activate(index);
        }
    }

    /// The active viewport's camera at this moment.
    pub fn camera(&self) -> Camera {
        self.viewports.active().camera(&self.scene)
    }

    /// The corners, in the active viewport, of what the camera that is looked through would record.
    pub fn camera_frame(&self) -> Option<[DVec2; 2]> {
        self.viewports.active().camera_frame(&self.scene)
    }

    /// The clip planes of the camera that the active viewport looks through. The editor's own views clip nothing.
    pub fn clip_planes(&self) -> ClipPlanes {
        self.viewports.active().clip_planes(&self.scene)
    }

    /// The controller that moves the active viewport's camera.
    pub(crate) fn camera_controller(&mut self) -> CameraController<'_> {
        let viewport = self.viewports.active_mut();
        CameraController { viewport, scene: &self.scene, navigation: &self.settings.navigation }
    }

    /// Where the active viewport's view is at this moment.
    pub(crate) fn shown_orbit(&self) -> Orbit {
        self.viewports.active().shown_orbit(&self.scene)
    }

    /// The camera node that the active viewport looks through.
    pub(crate) fn looking_through(&self) -> Option<NodeId> {
        self.viewports.active().looking_through(&self.scene)
    }

    pub(crate) fn set_viewport_layout(&mut self, layout: ViewportLayout) -> Outcome {
        self.require_no_gesture()?;
        self.input.view_drag = None;
        self.viewports.set_layout(layout, &self.scene);
        Ok(())
    }

    /// Frames the selection, or else everything, in the active viewport alone.
    pub(crate) fn frame_in_active_viewport(&mut self, selection: &[NodeId]) {
        if let Some(subject) = Subject::of_selection(&self.scene, selection) {
            self.camera_controller().frame(&subject);
        }
    }

    /// Frames everything in every viewport.
    pub(crate) fn frame_all(&mut self) -> Outcome {
        self.frame_in_all_viewports(Subject::of_scene(&self.scene));
        Ok(())
    }

    /// Frames the selection, or else everything, in every viewport.
    pub(crate) fn frame_selection(&mut self) -> Outcome {
        self.frame_in_all_viewports(Subject::of_selection(&self.scene, self.selection.nodes()));
        Ok(())
    }

    /// A viewport that looks through a camera stays there, unless it is the only one.
    fn frame_in_all_viewports(&mut self, subject: Option<Arc<Subject>>) {
        let Some(subject) = subject else { return };
        let is_single = self.viewports.layout() == ViewportLayout::Single;
        for mut controller in self.viewports.control_all(&self.scene, &self.settings.navigation) {
            if is_single || controller.viewport.looking_through(&self.scene).is_none() {
                controller.frame(&subject);
            }
        }
    }

    /// Frames the isolated selection, and notes where each view was.
    pub(crate) fn frame_isolation(&mut self) -> Outcome {
        for controller in self.viewports.control_all(&self.scene, &self.settings.navigation) {
            controller.viewport.before_isolation = Some(controller.viewport.goal_orbit(&self.scene));
        }
        self.frame_selection()
    }

    /// Returns each view to where it was before the isolation.
    pub(crate) fn restore_views_after_isolation(&mut self) {
        let is_single = self.viewports.layout() == ViewportLayout::Single;
        for mut controller in self.viewports.control_all(&self.scene, &self.settings.navigation) {
            let follows = is_single || controller.viewport.looking_through(&self.scene).is_none();
            if let Some(orbit) = controller.viewport.before_isolation.take().filter(|_| follows) {
                controller.animate_to(orbit);
            }
        }
    }

    /// The active node if it is a camera, else the one looked through, else the scene's first.
    pub(crate) fn scene_camera(&self) -> Outcome<NodeId> {
        let is_camera = |id: &NodeId| SceneCamera::of(&self.scene, *id).is_some();
        let first = || self.icon_nodes().iter().copied().find(is_camera);
        let chosen = self.selection.active().filter(is_camera).or(self.looking_through());
        chosen.or_else(first).ok_or_else(|| Refusal::new("the scene has no camera"))
    }

    pub(crate) fn toggle_looking_through(&mut self) -> Outcome {
        let camera = self.scene_camera()?;
        self.camera_controller().toggle_looking_through(camera);
        Ok(())
    }

    /// Makes every viewport leave its scene camera without moving, before node ids lose their meaning.
    pub(crate) fn stop_looking_through(&mut self) {
        self.viewports.all_mut().iter_mut().for_each(|viewport| viewport.stop_looking_through(&self.scene));
    }

    pub(crate) fn camera_to_view(&mut self) -> Outcome {
        let id = self.scene_camera()?;
        let view = self.camera();
        let world = DAffine3::from_scale_rotation_translation(DVec3::ONE, view.orientation, view.eye);
        self.transact("Camera to view", |editor| {
            editor.preview_world_transforms(vec![(id, Transform::from_matrix(&world))])
        })?;
        self.viewports.active_mut().camera_node = Some(id);
        Ok(())
    }
}
