//! The state of the keyboard and the pointer, and what they do apart from tools: navigating, hovering and picking.

pub(crate) mod fly;
pub(crate) mod hover;
pub(crate) mod models;
pub(crate) mod navigate;
pub(crate) mod pick;
pub(crate) mod pointer;

use self::navigate::ViewDrag;
use self::pick::Click;
use self::pointer::Pointer;
use crate::tools::InputMode;
use crate::view::pilot::PilotGesture;
use crate::{Button, Modifiers};

/// A press that strays further than this is a drag, not a click.
pub(crate) const CLICK_SLACK_PT: f64 = 4.0;

/// What is held, where the pointer is, and what has hold of it.
#[derive(Debug, Default)]
pub(crate) struct InputState {
    pub(crate) modifiers: Modifiers,
    pub(crate) pointer: Pointer,
    buttons: Vec<Button>,
    /// Whether V is held in the Maya preset, which snaps to vertices.
    pub(crate) is_vertex_key_held: bool,
    /// The navigation that is moving a piloted node.
    pub(crate) pilot_gesture: Option<PilotGesture>,
    /// The running drag of the view. It runs beside a modal tool, so the camera can move mid-drag.
    pub(crate) view_drag: Option<ViewDrag>,
    /// How the modal tool holds the input, if one is running.
    pub(crate) modal: Option<InputMode>,
    /// The last click that selected something.
    last_click: Option<Click>,
}

impl InputState {
    pub(crate) fn last_button_down(&self) -> Option<Button> {
        self.buttons.last().copied()
    }

    pub(crate) fn set_button(&mut self, button: Button, is_down: bool) {
        self.buttons.retain(|&other| other != button);
        self.buttons.extend(is_down.then_some(button));
    }

    /// Forgets every held key and button, as when the window loses the focus.
    pub(crate) fn release_all(&mut self) {
        self.buttons.clear();
        self.is_vertex_key_held = false;
        self.view_drag = None;
        self.modifiers = Modifiers::default();
    }
}
