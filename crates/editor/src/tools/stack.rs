//! The running tools: the chosen one, and a modal one above it. It ends their transactions for them.

use maquette_geom::{Camera, DrawList};

use super::transform::TransformHandles;
use super::{HandleId, Response, Tool, ToolEvent, ToolView};
use crate::context::Context;
use crate::input::pointer::update_capture;
use crate::refusal::Outcome;

pub(crate) struct ToolStack {
    chosen: Box<dyn Tool>,
    /// The id of the choice that `chosen` was made from.
    chosen_id: Option<&'static str>,
    modal: Option<Box<dyn Tool>>,
    /// The camera that the modal tool last heard of.
    camera: Option<Camera>,
}

impl Default for ToolStack {
    fn default() -> Self {
        Self { chosen: Box::new(TransformHandles), chosen_id: None, modal: None, camera: None }
    }
}

impl ToolStack {
    /// The tool that gets the input.
    pub(crate) fn current(&self) -> &dyn Tool {
        self.modal.as_deref().unwrap_or(&*self.chosen)
    }

    fn current_mut(&mut self) -> &mut dyn Tool {
        self.modal.as_deref_mut().unwrap_or(&mut *self.chosen)
    }

    pub(crate) fn paint(&self, context: &Context, view: &ToolView, list: &mut DrawList) {
        if self.modal.as_ref().is_none_or(|modal| modal.shows_chosen_tool()) {
            self.chosen.paint(context, view, list);
        }
        if let Some(modal) = &self.modal {
            modal.paint(context, view, list);
        }
    }

    pub(crate) fn handle_at(&self, context: &Context) -> Option<HandleId> {
        self.current().handle_under_pointer(context)
    }

    /// Gives the current tool an event, and says whether it took it. A refusal cancels the tool.
    pub(crate) fn send(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<bool> {
        let response = self.current_mut().handle(context, event);
        match response {
            Err(_) | Ok(Response::Cancel) => self.cancel(context),
            Ok(Response::Confirm) => {
                if context.document.has_tool_transaction() && context.starting_tool.is_none() {
                    context.document.commit();
                }
                self.modal = None;
            }
            Ok(Response::Ignored | Response::Handled) => {}
        }
        self.sync(context);
        Ok(response? != Response::Ignored)
    }

    /// Ends the modal tool, or what the chosen one has half done, and takes back its preview.
    pub(crate) fn cancel(&mut self, context: &mut Context) {
        self.current_mut().cancel(context);
        self.modal = None;
        if context.document.has_tool_transaction() {
            context.document.cancel();
        }
        self.sync(context);
    }

    /// Starts the tools that the context asks for, and tells it how the input is held.
    pub(crate) fn sync(&mut self, context: &mut Context) {
        let choice = context.session.tool;
        if self.chosen_id != choice.map(|choice| choice.id) {
            self.chosen_id = choice.map(|choice| choice.id);
            self.chosen = choice.map_or_else(|| Self::default().chosen, |choice| (choice.create)());
        }
        if let Some(tool) = context.starting_tool.take() {
            self.modal = Some(tool);
            self.camera = Some(context.camera());
        }
        context.input.modal = self.modal.as_ref().map(|tool| tool.input_mode(context));
        update_capture(context);
    }

    /// Tells the modal tool if the camera has moved under it.
    pub(crate) fn follow_camera(&mut self, context: &mut Context) {
        let camera = self.modal.is_some().then(|| context.camera());
        let has_moved = std::mem::replace(&mut self.camera, camera) != camera && camera.is_some();
        if has_moved && let Err(refusal) = self.send(context, ToolEvent::ViewMoved) {
            context.document.notify(refusal.as_sentence());
        }
    }

    /// Brings the current tool's preview up to date, unless a field is showing its own.
    pub(crate) fn update(&mut self, context: &mut Context) {
        if !context.document.has_host_transaction() {
            self.current_mut().update(context);
        }
    }

    /// Lets time pass and updates the preview. Says whether another frame is wanted.
    pub(crate) fn advance(&mut self, context: &mut Context, seconds: f64) -> bool {
        let wants_frame = self.current_mut().advance(context, seconds);
        self.update(context);
        wants_frame
    }
}
