//! Tools. Each is one file that takes events, and gives edits, shapes and hints.
//!
//! The *chosen* tool is the one in the toolbar; it is registered in `commands/tools.rs`. A *modal* tool, such as a drag
//! or a live simulation, is started by a command or by the chosen tool with [`Context::start_tool`], and gets all input
//! until it is confirmed or cancelled. Both implement [`Tool`].
//!
//! A tool changes the scene in a transaction: `begin`, then `stage` and `preview` on the document. The [`ToolStack`]
//! commits it on [`ToolResponse::Confirm`], and cancels it on Escape, a right click, a refusal or any interruption.

pub(crate) mod align;
pub(crate) mod attach;
pub(crate) mod cage;
pub(crate) mod combined;
pub(crate) mod detach;
pub(crate) mod faces;
mod ghost;
mod grips;
pub(crate) mod level;
pub(crate) mod measure;
pub(crate) mod mirror;
mod optics;
pub(crate) mod section;
pub(crate) mod select;
pub(crate) mod shear;
mod slider;
mod snapping;
mod stack;
pub(crate) mod transform;

use glam::DVec2;
use maquette_geom::{Camera, DrawList};
use maquette_gizmo::{Handle, Operation, Readout};
pub(crate) use stack::ToolStack;

use crate::context::Context;
use crate::input::hover::Hover;
use crate::refusal::Outcome;
use crate::{Button, Hint, KeyPress, PointerShape};

/// An entry of the registry of tools.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ToolChoice {
    /// The id of the command that chooses it.
    pub(crate) id: &'static str,
    pub(crate) create: fn() -> Box<dyn Tool>,
}

/// Input for a tool. The pointer's position and the modifiers are in the [`Context`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ToolEvent {
    PointerMoved,
    Press(Button),
    Release(Button),
    Key(KeyPress),
    /// The wheel turned by this many lines.
    Wheel(f64),
    /// The modifiers changed, or a command may have changed a setting.
    SettingsChanged,
    /// The camera moved, or the pointer did in order to move it.
    ViewMoved,
}

/// What a tool made of an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ToolResponse {
    /// The event has its usual meaning: it selects, zooms, runs a command or cancels.
    Ignored,
    Handled,
    /// The tool's transaction becomes an undo step, and a modal tool ends.
    Confirm,
    /// The tool's transaction is taken back, and a modal tool ends.
    Cancel,
}

/// How a modal tool holds the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InputMode {
    /// It waits for clicks. Meanwhile the view can be navigated, and any viewport can be used.
    Clicks,
    /// It follows a drag in one viewport.
    Drag,
    /// Like `Drag`, with the pointer confined. One that `wraps` comes back in at the opposite edge.
    Grab { wraps: bool },
}

/// Names a handle from frame to frame, so that its highlight can ease.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HandleId {
    Transform(Operation, Handle),
    /// The grip at this position in the list of the tool with this name.
    Grip(&'static str, usize),
}

/// The viewport that a tool is painted in.
pub(crate) struct ToolView<'a> {
    pub(crate) camera: Camera,
    pub(crate) hover: &'a Hover,
    /// Whether it is the viewport that has the input.
    pub(crate) is_active: bool,
}

/// A way of working with the pointer. Every method but [`Tool::handle`] does nothing by default.
pub(crate) trait Tool: Send + 'static {
    /// Takes one event. It should only note what changed, and leave costly work to [`Tool::update`].
    fn handle(&mut self, context: &mut Context, event: ToolEvent) -> Outcome<ToolResponse>;

    /// Brings the preview up to date: once a frame in a window, and after every event otherwise.
    fn update(&mut self, _context: &mut Context) {}

    /// Lets time pass before a frame, and says whether another frame is wanted.
    fn advance(&mut self, _context: &mut Context, _seconds: f64) -> bool {
        false
    }

    /// Forgets what is half done. The tool's transaction is cancelled afterwards.
    fn cancel(&mut self, _context: &mut Context) {}

    /// How it holds the input while it is modal.
    fn input_mode(&self, _context: &Context) -> InputMode {
        InputMode::Clicks
    }

    /// The handle under the pointer. It is asked after every event, so it must not touch the picker.
    fn handle_under_pointer(&self, _context: &Context) -> Option<HandleId> {
        None
    }

    /// Adds its shapes for one viewport.
    fn paint(&self, _context: &Context, _view: &ToolView, _list: &mut DrawList) {}

    /// Whether the chosen tool stays drawn while this one is modal.
    fn shows_chosen_tool(&self) -> bool {
        false
    }

    /// Whether the key of any command ends it while it waits for clicks, and then runs that command.
    fn yields_to_commands(&self) -> bool {
        false
    }

    /// The keys that work now, the most useful first. The chosen tool's come before the general ones.
    fn hints(&self, _context: &Context) -> Vec<Hint> {
        Vec::new()
    }

    fn pointer_shape(&self) -> PointerShape {
        PointerShape::Default
    }

    /// The values to show at the top of the viewport.
    fn readout(&self) -> Option<Readout> {
        None
    }

    /// The corners of a rectangle to draw in the active viewport.
    fn selection_box(&self, _context: &Context) -> Option<[DVec2; 2]> {
        None
    }
}
