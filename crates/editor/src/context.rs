//! What commands and tools work on: a document, its viewports, the session and the state of the input devices.
//!
//! Its methods are small helpers that span those parts. A feature is a function in `operations/` or a tool.

use glam::DVec2;
use maquette_geom::{Camera, ClipPlanes};
use maquette_gizmo::GizmoConfig;
use maquette_picker::ScreenQuery;
use maquette_scene::NodeId;

use crate::document::Document;
use crate::input::InputState;
use crate::refusal::{Outcome, require};
use crate::session::Session;
use crate::settings::{HANDLE_SIZES_PT, within};
use crate::tools::{InputMode, Tool};
use crate::view::{CameraController, Orbit};
use crate::{Display, Effect, Request, Viewports};

pub(crate) struct Context {
    pub(crate) document: Document,
    pub(crate) viewports: Viewports,
    pub(crate) session: Session,
    pub(crate) input: InputState,
    /// The modal tool that takes over when the running command or event is done.
    pub(crate) starting_tool: Option<Box<dyn Tool>>,
}

impl Context {
    /// The active viewport's camera at this moment.
    pub(crate) fn camera(&self) -> Camera {
        self.viewports.active().camera(&self.document.scene)
    }

    pub(crate) fn clip_planes(&self) -> ClipPlanes {
        self.viewports.active().clip_planes(&self.document.scene)
    }

    /// Where the active viewport's view is at this moment.
    pub(crate) fn shown_orbit(&self) -> Orbit {
        self.viewports.active().shown_orbit(&self.document.scene)
    }

    /// The camera node that the active viewport looks through.
    pub(crate) fn looking_through(&self) -> Option<NodeId> {
        self.viewports.active().looking_through(&self.document.scene)
    }

    /// The controller that moves the active viewport's camera.
    pub(crate) fn camera_controller(&mut self) -> CameraController<'_> {
        let viewport = self.viewports.active_mut();
        CameraController { viewport, scene: &self.document.scene, navigation: &self.session.settings.navigation }
    }

    pub(crate) fn display(&self) -> &Display {
        self.viewports.active().display()
    }

    pub(crate) fn display_mut(&mut self) -> &mut Display {
        &mut self.viewports.active_mut().display
    }

    /// Makes a viewport the active one, unless a drag is running in another.
    pub(crate) fn activate_viewport(&mut self, index: usize) {
        if !self.is_bound_to_viewport() {
            self.viewports.activate(index);
        }
    }

    /// The pointer's position in the active viewport.
    pub(crate) fn pointer(&self) -> DVec2 {
        let viewport = self.viewports.active();
        self.input.pointer.position.map_or(viewport.size() * 0.5, |position| position - viewport.origin())
    }

    /// Where the pointer would be had it never wrapped at the viewport's edge.
    pub(crate) fn unwrapped_pointer(&self) -> DVec2 {
        self.pointer() + self.input.pointer.wrapped
    }

    /// Starts a query about what the active viewport shows of the nodes that pass `filter`.
    pub(crate) fn on_screen<'a>(&'a mut self, filter: &'a dyn Fn(NodeId) -> bool) -> ScreenQuery<'a> {
        let camera = self.camera();
        let clip = self.clip_planes();
        self.document.picker.on_screen(&self.document.scene, &camera, clip, filter)
    }

    /// What handles and transforms start from; `None` when nothing that can move is selected.
    pub(crate) fn gizmo_config(&self) -> Option<GizmoConfig> {
        let settings = &self.session.settings;
        Some(GizmoConfig {
            pivot: self.document.pivot_point(settings.pivot)?,
            camera: self.camera(),
            local_axes: self.document.axes_of(settings.space)?,
            space: settings.space,
            size_pt: self.handle_size_pt(),
            ring_follows_plane: settings.ring_follows_plane,
        })
    }

    /// The length of an arm and the radius of a ring.
    pub(crate) fn handle_size_pt(&self) -> f64 {
        within(self.session.settings.handle_size, HANDLE_SIZES_PT[0].into(), HANDLE_SIZES_PT[1].into())
    }

    /// Runs `tool` modally, in place of any other modal tool, until it is confirmed or cancelled.
    pub(crate) fn start_tool(&mut self, tool: impl Tool) -> Outcome {
        self.starting_tool = Some(Box::new(tool));
        Ok(())
    }

    /// Whether a modal tool or a drag of the view is under way.
    pub(crate) fn is_busy(&self) -> bool {
        self.input.modal.is_some() || self.input.view_drag.is_some()
    }

    /// Whether a drag is running, which keeps its viewport active wherever the pointer goes.
    pub(crate) fn is_bound_to_viewport(&self) -> bool {
        self.input.modal.is_some_and(|mode| mode != InputMode::Clicks) || self.input.view_drag.is_some()
    }

    /// Refuses while a modal tool waits to be confirmed.
    pub(crate) fn require_no_gesture(&self) -> Outcome {
        require(self.input.modal.is_none(), "a gesture is still open; confirm, release or cancel it first")
    }

    /// Asks the host for work that needs files or a UI.
    pub(crate) fn request(&mut self, request: Request) -> Outcome {
        self.flush_notices();
        self.session.effects.push(Effect::Request(request));
        Ok(())
    }

    /// Turns the document's notices into effects.
    pub(crate) fn flush_notices(&mut self) {
        self.session.effects.extend(self.document.notices.drain(..).map(Effect::Notice));
    }
}
