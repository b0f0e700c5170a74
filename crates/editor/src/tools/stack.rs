//! The running tools: the chosen one, and a modal one above it. It ends their transactions for them.

use maquette_geom::{Camera, DrawList};

use super::optics::{AimGrip, ValueGrips};
use super::section::SectionGrips;
use super::transform::TransformHandles;
use super::{HandleId, Tool, ToolEvent, ToolResponse, ToolView};
use crate::Hint;
use crate::context::Context;
use crate::input::pointer::update_capture;
use crate::refusal::Outcome;

pub(crate) struct ToolStack {
    chosen: Box<dyn Tool>,
    /// The id of the choice that `chosen` was made from.
    chosen_id: Option<&'static str>,
    /// The grips that show beside any chosen tool when they have something to show.
    aids: Vec<Box<dyn Tool>>,
    modal: Option<Box<dyn Tool>>,
    /// The camera that the modal tool last heard of.
    camera: Option<Camera>,
}

impl Default for ToolStack {
    fn default() -> Self {
        let aids: Vec<Box<dyn Tool>> = vec![
            Box::new(ValueGrips::LIGHT),
            Box::new(ValueGrips::CAMERA),
            Box::new(AimGrip),
            Box::new(SectionGrips::default()),
        ];
        Self { chosen: Box::new(TransformHandles), chosen_id: None, aids, modal: None, camera: None }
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
            self.aids.iter().chain([&self.chosen]).for_each(|tool| tool.paint(context, view, list));
        }
        if let Some(modal) = &self.modal {
            modal.paint(context, view, list);
        }
    }

    pub(crate) fn handle_at(&self, context: &Context) -> Option<HandleId> {
        [&self.chosen].into_iter().chain(&self.aids).find_map(|tool| tool.handle_under_pointer(context))
    }

    /// The hints of the modal tool, or else of the aid under the pointer, or else of the chosen tool.
    pub(crate) fn hints(&self, context: &Context) -> Vec<Hint> {
        self.aid_under_pointer(context).map_or(self.current(), |index| &*self.aids[index]).hints(context)
    }

    /// The position of the aid whose grip is under the pointer, unless a modal tool or a handle comes first.
    fn aid_under_pointer(&self, context: &Context) -> Option<usize> {
        let is_free = self.modal.is_none() && self.chosen.handle_under_pointer(context).is_none();
        self.aids.iter().position(|aid| is_free && aid.handle_under_pointer(context).is_some())
    }

    /// Gives the current tool an event, and says whether it took it. A refusal cancels the tool.
    pub(crate) fn send(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<bool> {
        let aid = matches!(event, ToolEvent::Press(_)).then(|| self.aid_under_pointer(context)).flatten();
        let response = match aid {
            Some(index) => self.aids[index].handle(context, event),
            None => self.current_mut().handle(context, event),
        };
        match response {
            Err(_) | Ok(ToolResponse::Cancel) => self.cancel(context),
            Ok(ToolResponse::Confirm) => {
                if context.document.has_tool_transaction() && context.starting_tool.is_none() {
                    context.document.commit();
                }
                self.modal = None;
            }
            Ok(ToolResponse::Ignored | ToolResponse::Handled) => {}
        }
        self.sync(context);
        Ok(response? != ToolResponse::Ignored)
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
            self.chosen = choice.map_or(Box::new(TransformHandles), |choice| (choice.create)());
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
        if self.modal.is_none() {
            self.aids.iter_mut().for_each(|aid| aid.update(context));
        }
    }

    /// Lets time pass and updates the preview. Says whether another frame is wanted.
    pub(crate) fn advance(&mut self, context: &mut Context, seconds: f64) -> bool {
        let wants_frame = self.current_mut().advance(context, seconds);
        self.update(context);
        wants_frame
    }
}
