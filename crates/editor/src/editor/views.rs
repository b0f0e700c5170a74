//! The public face of the viewports, and what the host draws in them.

use glam::{DVec2, DVec3};
use maquette_geom::{Camera, ClipPlanes, DrawList};
use maquette_gizmo::Readout;
use maquette_scene::NodeId;

use super::Editor;
use crate::input::{navigate, pick};
use crate::overlay::{hints, overlay};
use crate::view::{actions, scene_view};
use crate::{Display, Hint, PointerShape, SceneView, ViewportArrangement, Viewports};

impl Editor {
    /// Shows another of the first asset's scenes. It is not an undo step.
    pub fn show_scene(&mut self, index: u32) {
        self.interrupt();
        actions::show_scene(&mut self.context, index)
    }

    /// The small view through the active node, if that is a camera that no viewport looks through.
    pub fn camera_preview(&self) -> Option<SceneView> {
        scene_view::camera_preview(&self.context)
    }

    /// Orbits as a drag of `travel_pt` in the viewport would.
    pub fn orbit_by(&mut self, travel_pt: DVec2) {
        navigate::orbit_by(&mut self.context, travel_pt);
        self.finish_event();
    }

    /// The point on the geometry under `pointer`, else on the ground, else level with the view's target.
    pub fn surface_under(&mut self, pointer: DVec2) -> DVec3 {
        pick::surface_under(&mut self.context, pointer)
    }

    /// Every picture to draw in this frame: the viewports in reading order, then the camera preview if it is shown.
    pub fn views(&self) -> Vec<SceneView> {
        scene_view::scene_views(&self.context, &self.tools)
    }

    /// The viewports and their layout.
    pub fn viewports(&self) -> &Viewports {
        &self.context.viewports
    }

    /// Sets the layout, the dividers and the shadings. A change of layout cancels a running gesture.
    pub fn arrange_viewports(&mut self, arrangement: &ViewportArrangement) {
        if arrangement.layout != self.viewports().layout() {
            self.interrupt();
            self.context.input.view_drag = None;
        }
        self.context.viewports.arrange(arrangement, &self.context.document.scene);
    }

    /// Sends input and view commands to the viewport with this index, unless a drag is running in another.
    pub fn activate_viewport(&mut self, index: usize) {
        self.context.activate_viewport(index);
    }

    /// The active viewport's camera at this moment.
    pub fn camera(&self) -> Camera {
        self.context.camera()
    }

    /// The corners, in the active viewport, of what the camera that is looked through would record.
    pub fn camera_frame(&self) -> Option<[DVec2; 2]> {
        self.viewports().active().camera_frame(self.scene())
    }

    /// The clip planes of the camera that the active viewport looks through. The editor's own views clip nothing.
    pub fn clip_planes(&self) -> ClipPlanes {
        self.context.clip_planes()
    }

    /// What the active viewport shows.
    pub fn display(&self) -> &Display {
        self.context.display()
    }

    /// The active viewport's display options. Changes take effect with the next frame.
    pub fn display_mut(&mut self) -> &mut Display {
        self.context.display_mut()
    }

    /// Gives every viewport these display options.
    pub fn set_display(&mut self, display: Display) {
        self.context.viewports.all_mut().iter_mut().for_each(|viewport| viewport.display = display);
    }

    /// The node that a click would select.
    pub fn hovered(&self) -> Option<NodeId> {
        self.viewports().active().hover.node.filter(|&id| self.scene().is_visible(id))
    }

    /// Everything to draw over the scene in the active viewport in this frame.
    pub fn draw_list(&self) -> DrawList {
        overlay(&self.context, &self.tools, self.viewports().active(), true)
    }

    /// The corners of the box being dragged.
    pub fn selection_box(&self) -> Option<[DVec2; 2]> {
        self.tools.current().selection_box(&self.context)
    }

    /// The values of the running gesture.
    pub fn readout(&self) -> Option<Readout> {
        self.tools.current().readout()
    }

    /// The pointer's shape over the viewport.
    pub fn pointer_shape(&self) -> PointerShape {
        hints::pointer_shape(&self.context, self.tools.current())
    }

    /// The keys that work right now, the most useful first.
    pub fn hints(&self) -> Vec<Hint> {
        hints::hints(&self.context, &self.tools)
    }
}
