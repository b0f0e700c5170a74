//! [`Editor`], the crate's public face. Its methods only pass work on to the document, the viewports and the tools.

mod animation;
mod events;
mod level;
mod mending;
mod nodes;
mod properties;
mod run;
mod surfaces;
mod undo;
mod views;

use glam::DVec3;
use maquette_scene::{NodeId, Scene};

use crate::context::Context;
use crate::document::Document;
use crate::input::InputState;
use crate::input::fly::advance_flight;
use crate::input::hover::advance_hover;
use crate::playback::advance_playback;
use crate::session::Session;
use crate::settings::within;
use crate::tools::ToolStack;
use crate::view::pilot;
use crate::{Effect, Event, Keymap, SelectMode, Selection, Settings, Viewports};

/// A scene being edited, with its selection, history, views and whatever gesture is under way.
pub struct Editor {
    pub(crate) context: Context,
    pub(crate) tools: ToolStack,
}

impl Editor {
    /// An editor with default settings that frames the whole of `scene`.
    pub fn new(scene: Scene) -> Self {
        let session = Session::default();
        let mut viewports = Viewports::new(&session.settings.navigation);
        viewports.reset(&scene, &session.settings.navigation);
        let document = Document::new(scene);
        let context = Context { document, viewports, session, input: InputState::default(), starting_tool: None };
        Self { context, tools: ToolStack::default() }
    }

    /// Starts afresh on another scene, keeping settings, keymap and clipboard.
    pub fn open(&mut self, scene: Scene) {
        self.interrupt();
        self.context.flush_notices();
        let document = &mut self.context.document;
        // The picker keeps the trees of meshes that the two scenes share.
        let picker = std::mem::take(&mut document.picker);
        *document = Document::new(scene);
        document.picker = picker;
        self.context.viewports.reset(&document.scene, &self.context.session.settings.navigation);
    }

    /// Ends whatever is half done here, and gives `to` all that is the artist's rather than the document's: settings,
    /// keymap, clipboard, pointer and viewport size. A host with several documents calls it when it shows another.
    pub fn hand_over_session(&mut self, to: &mut Self) {
        let modifiers = self.context.input.modifiers;
        self.handle(Event::FocusLost);
        self.interrupt();
        self.context.flush_notices();
        to.context.session.take_over(&mut self.context.session);
        to.set_interactive(self.context.session.is_interactive);
        // Several viewports each keep their own shading.
        let arrangement = to.viewports().arrangement();
        to.set_display(*self.display());
        to.arrange_viewports(&arrangement);
        to.context.input.pointer = std::mem::take(&mut self.context.input.pointer);
        to.handle(Event::Resized(self.viewports().size()));
        to.handle(Event::Modifiers(modifiers));
    }

    /// Says whether there is a window. In one, views animate, the pointer wraps, nodes are hovered and drags catch up
    /// once a frame.
    pub fn set_interactive(&mut self, is_interactive: bool) {
        self.context.session.is_interactive = is_interactive;
        self.context.viewports.set_interactive(is_interactive);
    }

    /// Lets time pass; call it before each frame. Says whether another frame is wanted.
    pub fn advance(&mut self, seconds: f64) -> bool {
        let seconds = within(seconds, 0.0, 0.25);
        let context = &mut self.context;
        let mut wants_frame = context.viewports.advance(seconds, &context.session.settings.navigation);
        wants_frame |= advance_flight(context, seconds);
        wants_frame |= advance_playback(&mut context.document, seconds);
        wants_frame |= pilot::follow_view(context, seconds);
        self.tools.follow_camera(context);
        wants_frame |= self.tools.advance(context, seconds);
        wants_frame | advance_hover(context, &self.tools, seconds)
    }

    /// What the host has been asked to do since the last call, oldest first.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.context.flush_notices();
        std::mem::take(&mut self.context.session.effects)
    }

    /// The scene as it is shown, with any preview.
    pub fn scene(&self) -> &Scene {
        &self.context.document.scene
    }

    /// Remembers export choices with the scene. It is no undo step.
    pub fn set_export_settings(&mut self, settings: maquette_scene::ExportSettings) {
        self.context.document.scene.set_export_settings(Some(settings.into()));
    }

    /// The selected nodes.
    pub fn selection(&self) -> &Selection {
        &self.context.document.selection
    }

    /// Changes the selection, which is not an undo step. Nodes that are not in the shown scene are left out.
    pub fn select(&mut self, ids: &[NodeId], mode: SelectMode) {
        self.interrupt();
        self.context.document.select(ids, mode);
    }

    /// How the editor behaves.
    pub fn settings(&self) -> &Settings {
        &self.context.session.settings
    }

    /// The settings. Changes take effect with the next event or frame.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.context.session.settings
    }

    /// Which keys run which commands.
    pub fn keymap(&self) -> &Keymap {
        &self.context.session.keymap
    }

    /// Replaces the keymap.
    pub fn set_keymap(&mut self, keymap: Keymap) {
        self.context.session.keymap = keymap;
    }

    /// Where the 3D cursor is.
    pub fn cursor(&self) -> DVec3 {
        self.context.document.cursor
    }

    /// Ends whatever is half done, so that something else can change the scene or the selection.
    fn interrupt(&mut self) {
        self.tools.cancel(&mut self.context);
        self.context.document.commit();
    }
}
